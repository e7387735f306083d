import doctest
import importlib

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import t

import mic_core as mc
from mic_core.battery.reliable_change import MODELS
from tests.support import FIXTURES

LARGE_NORMS = mc.Norms(mean_1=103, sd_1=10, reliability=0.76, mean_2=109, sd_2=8, n=100)
SMALL_NORMS = mc.Norms(mean_1=100, sd_1=15, reliability=0.6, mean_2=104, sd_2=15, n=20)

FROM_R = pd.read_csv(FIXTURES / "reliable_change_from_r.csv", index_col=["case", "quantity"])["value"]
"""From tests/fixtures/reliable_change.R."""


def change(first, second, norms, **options):
    return mc.reliable_change(first, second, norms=norms, **{"higher_is_better": True, **options})


def healthy(size, seed=0, mean_2=104, sd_2=15):
    first, noise = np.random.default_rng(seed).normal(size=(2, *size))
    return 100 + 15 * first, mean_2 + sd_2 * (0.6 * first + 0.8 * noise)


@pytest.mark.parametrize("model", MODELS)
def test_worked_cases(model):
    assert change(100, 120, LARGE_NORMS, model=model)["index"][0] == pytest.approx(
        FROM_R["large_norms", model], abs=1e-9
    )
    assert change(70, 62, SMALL_NORMS, model=model)["index"][0] == pytest.approx(FROM_R["small_norms", model], abs=1e-9)


def test_crawfords_cutoff_comes_from_t():
    found = change(70, 62, SMALL_NORMS, model="crawford", z=1.645).iloc[0]
    assert found["cutoff"] == pytest.approx(t.ppf(0.950015, 18), abs=1e-4)
    assert found["index"] < -1.645 and found["verdict"] == "unchanged"


@given(model=st.sampled_from(list(MODELS)), factor=st.sampled_from([-1, -0.001, 0.001]), top=st.integers(0, 300))
def test_mirroring_or_rescaling_keeps_every_verdict(model, factor, top):
    first, second = healthy((200,), sd_2=12)
    norms = mc.Norms(top + 100 * factor, 15 * abs(factor), 0.6, top + 104 * factor, 12 * abs(factor), 20)
    moved = change(top + factor * first, top + factor * second, norms, model=model, higher_is_better=factor > 0)
    verdicts = change(first, second, mc.Norms(100, 15, 0.6, 104, 12, 20), model=model)["verdict"]
    assert moved["verdict"].equals(verdicts) and verdicts.nunique() == 3


@pytest.mark.parametrize(
    ("model", "mean_2", "sd_2"),
    [
        ("jacobson_truax", 100, 15),
        ("chelune", 104, 15),
        ("iverson", 104, 15),
        ("temkin", 104, 22),
        ("mcsweeny", 104, 22),
    ],
)
def test_healthy_people_are_flagged_at_the_nominal_rate(model, mean_2, sd_2):
    found = change(*healthy((200_000,), 0, mean_2, sd_2), mc.Norms(100, 15, 0.6, mean_2, sd_2), model=model)
    assert list(found["verdict"].value_counts(normalize=True)[["declined", "improved"]]) == pytest.approx(
        [0.05] * 2, abs=0.002
    )


def test_crawford_keeps_its_rate_with_norms_from_ten_people():
    rates = []
    for x, y in zip(*healthy((1500, 210)), strict=True):
        if (r := np.corrcoef(x[:10], y[:10])[0, 1]) > 0:
            norms = mc.Norms(x[:10].mean(), x[:10].std(ddof=1), r, y[:10].mean(), y[:10].std(ddof=1), 10)
            rates.append(
                [
                    (change(x[10:], y[10:], norms, model=m)["verdict"] == "declined").mean()
                    for m in ("crawford", "mcsweeny")
                ]
            )
    assert np.mean(rates, axis=0)[0] == pytest.approx(0.05, abs=0.005)
    assert np.mean(rates, axis=0)[1] > 0.08


def test_people_in_another_order_are_refused():
    first = pd.Series([70, 100], index=["a", "b"])
    with pytest.raises(mc.InputError, match="same order"):
        change(first, first[::-1], SMALL_NORMS)


def test_the_default_is_the_most_complete_model():
    norms = [mc.Norms(100, 15, 0.6, *more) for more in ((), (104,), (104, 15), (104, 15, 20))]
    assert [n.best_model for n in norms] == ["jacobson_truax", "chelune", "mcsweeny", "crawford"]
    with pytest.raises(mc.InputError, match="needs the reference group's retest SD and size"):
        change(1, 2, norms[1], model="crawford")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"reliability": 83}, "enter 0.83"),
        ({"reliability": 1}, "below 1"),
        ({"sd_1": 0}, "SD must be above 0"),
        ({"n": 2}, "from 3"),
    ],
)
def test_impossible_norms(changes, message):
    with pytest.raises(mc.InputError, match=message):
        mc.Norms(**{"mean_1": 100, "sd_1": 15, "reliability": 0.6} | changes)


def test_a_missed_test_shrinks_that_persons_battery():
    battery = [mc.Measure(f"test {i}", True, mc.Norms(100, 15, 0.6)) for i in range(6)]
    retests = [[60, 60, 100, 100, 100, np.nan], [np.nan] * 6, [60, 140, *[np.nan] * 4]]
    people = mc.assess_battery(np.stack([np.full((3, 6), 100), retests], axis=1), battery, z=1.282).people
    assert people[["taken", "declined", "improved"]].to_numpy().tolist() == [[5, 2, 0], [0, 0, 0], [2, 1, 1]]
    assert list(people.loc[0, ["low", "high"]]) == pytest.approx([0.081, 0.114], abs=5e-4)
    assert np.isnan(people["high"][1]) and people["high"][2] == pytest.approx(1 - 0.90008**2, abs=1e-4)


def test_controls_give_norms_oriented_correlations_and_observed_rates():
    rng = np.random.default_rng(0)
    first = rng.normal(50, 10, (20_000, 3))
    gain = 4 * rng.normal(size=(20_000, 1)) + 4 * rng.normal(size=(20_000, 3))
    scores = np.stack([first, first + gain * [1, 1, -1]], axis=1)
    scores[:100, 1, 0] = np.nan
    controls = mc.estimate_norms(scores, ["a", "b", "time"], [True, True, False])
    found = mc.assess_battery(scores, controls, model="temkin", z=1.282)
    assert (controls.received, controls.battery[1].norms.n) == (20_000, 19_900)
    assert controls.battery[1].norms.sd_1 == pytest.approx(pd.Series(first[100:, 1]).std())
    np.testing.assert_allclose(found.correlations, np.where(np.eye(3), 1, 0.5), atol=0.02)
    np.testing.assert_allclose(found.rates["controls"] / 19_900, mc.base_rates(3, z=1.282, correlation=0.5), atol=0.006)
    short = found.people.query("taken == 2 and declined == 1")
    np.testing.assert_allclose(short[["low", "observed"]], mc.base_rate(2, 1, 1.282, 0.5), atol=0.006)


def test_improvement_is_decline_in_the_mirror():
    scores = np.stack(healthy((300, 3)), axis=1)
    scores[:20, 1, 0] = np.nan
    up, down = (
        mc.assess_battery(scores, mc.estimate_norms(scores, list("abc"), [better] * 3), z=1) for better in (True, False)
    )
    improved, declined = ["improved", "improved_low", "improved_observed"], ["declined", "low", "observed"]
    np.testing.assert_allclose(up.people[improved], down.people[declined])
    np.testing.assert_array_equal(
        up.rates[["people_improved", "controls_improved"]], down.rates[["people", "controls"]]
    )
    assert up.people["improved"].max() > 1


def test_skipping_a_test_keeps_the_norms_of_the_others():
    scores = np.stack(healthy((60, 3)), axis=1)
    controls = mc.estimate_norms(scores, list("abc"), [True] * 3)
    whole, part = mc.assess_battery(scores, controls), mc.assess_battery(scores[:, :, ::2], controls.only(["a", "c"]))
    np.testing.assert_allclose(part.oriented, whole.oriented[:, ::2])
    assert part.correlations[0, 1] == pytest.approx(whole.correlations[0, 2])


RECALL = mc.Measure("Recall", True, SMALL_NORMS)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: change(1, 2, {"sd_1": 15}), "not as a dict"),
        (lambda: mc.Measure("Recall", "higher", SMALL_NORMS), "True or False"),
        (lambda: mc.Measure("Recall", True, (100, 15, 0.6)), "not as a tuple"),
        (lambda: mc.Measure(None, True, SMALL_NORMS), "must be text"),
        (lambda: mc.assess_battery([[[100], [90]]], SMALL_NORMS), "a Measure for each test"),
        (lambda: mc.assess_battery([100, 90], [RECALL]), r"their shape is \(2,\)"),
        (lambda: mc.assess_battery([[["a"], ["b"]]], [RECALL]), "must be numbers"),
        (lambda: mc.assess_battery([[[100], [90]]], [RECALL], z="high"), "must be a number"),
        (lambda: mc.estimate_norms(pd.DataFrame({"a": range(20)}), ["a"], [True]), "as paired_scores gives"),
        (lambda: mc.estimate_norms(np.zeros((20, 2, 2)), ["a", "b"], True), "each of the 2 tests"),
        (lambda: mc.estimate_norms(np.zeros((20, 2, 1)), ["a"], [True], drop=[3]), "by the name of a test"),
        (lambda: mc.paired_scores("controls.csv", ["a"], ["b"]), "must be a pandas DataFrame"),
        (lambda: mc.base_rate("five"), "must be a number"),
        (lambda: mc.decision_rules(5, target="5%"), "must be a number"),
    ],
)
def test_a_wrong_type_is_explained(call, message):
    with pytest.raises(mc.InputError, match=message):
        call()


def test_a_result_prints_on_one_line():
    found = mc.assess_battery([[[100], [60]], [[100], [100]]], [RECALL])
    assert repr(found) == "Assessment(people=2, tests=1, z=1.645, any_declined=1, any_improved=0)"


@pytest.mark.parametrize("module", ["assessment", "base_rates", "norms", "reliable_change"])
def test_the_examples_in_the_docstrings_run(module):
    failed, tried = doctest.testmod(importlib.import_module(f"mic_core.battery.{module}"))
    assert tried and not failed
