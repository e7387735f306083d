"""Slips in scores, controls and pairs of columns, each of which would hide a decline."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mic_core as mc
from mic_core.battery.pairing import columns_for_tests, names_of_tests
from tests.support import ROOT

RETEST_BATTERY = ROOT.parent / "shared" / "data" / "retest_battery.csv"


def assess(pairs, *norms, **options):
    """One person, with a (baseline, retest) pair and norms for each test."""
    battery = [mc.Measure(f"test {place}", False, mc.Norms(*given)) for place, given in enumerate(norms)]
    return mc.assess_battery([np.transpose(pairs)], battery, **options)


@pytest.mark.parametrize(
    ("pair", "norms", "message"),
    [
        ((0.412, 0.65), (430, 62, 0.7, 425, 62, 100), "0.412 and 0.65 on “test 0”, as if in another unit"),
        ((412, 0.65), (430, 200, 0.7), "0.65 on “test 0”, as if in another unit"),
        ((0.88, 0.54), (60, 25, 0.7), "0.88 and 0.54 on “test 0”, as if in another unit"),
        ((0.412, 0.65), (None, 62, 0.7), "tiny beside the norms' SD of 62"),
        ((412, 650), (None, 0.062, 0.7), "650 on “test 0”, over 5 SDs"),
        ((560, 561), (0.59, 0.07, 0.7), "560 and 561 on “test 0”, where the norms have a mean of 0.59"),
        ((412, 65), (430, 62, 0.7), "65 on"),
        ((412, 0), (430, 62, 0.7), "0 on"),
        ((412, 999), (430, 62, 0.7), "999 on"),
    ],
)
def test_an_implausible_score_is_questioned_until_it_is_confirmed(pair, norms, message):
    with pytest.raises(mc.InputError, match=message) as asked:
        assess([pair], norms)
    assert assess([pair], norms, **asked.value.remedies[0].changes).doubts


def test_in_the_right_unit_the_slower_reaction_is_a_decline():
    assert assess([(412, 650)], (430, 62, 0.7, 425, 62, 100)).people["declined"][0] == 1


@pytest.mark.parametrize(
    ("pair", "norms"),
    [
        ((24, 0), (20, 8, 0.8)),  # A depression score in full remission.
        ((3, 1), (60, 25, 0.7)),  # Whole numbers at the foot of a wide scale.
        ((0.02, -1.4), (0, 1, 0.7)),
        ((0.1, -1.4), (None, 1, 0.7)),
        ((100, 45), (100, 15, 0.8)),
    ],
)
def test_a_real_result_is_not_questioned(pair, norms):
    assert not assess([pair], norms).doubts


def test_a_visit_of_zeros_is_questioned():
    symptoms = (10, 8, 0.7)
    for pairs, visit in (([(12, 0), (9, 0), (5, np.nan)], "retest"), ([(0, 12), (0, 9), (0, 3)], "baseline")):
        with pytest.raises(mc.InputError, match=f"a {visit} of 0 on every test"):
            assess(pairs, *[symptoms] * 3)
    assert not assess([(12, 0), (9, 1)], symptoms, symptoms).doubts
    with pytest.raises(mc.InputError, match="a retest of 0 for everyone on “Pain”"):
        mc.assess_battery([[[12], [0]]] * 10, [mc.Measure("Pain", False, mc.Norms(*symptoms))])


def controls(seed, n=60):
    return np.random.default_rng(seed).multivariate_normal([50, 52], [[100, 78], [78, 100]], (n, 2)).transpose(0, 2, 1)


@given(seed=st.integers(0, 200), n=st.sampled_from([20, 60, 130]), visit=st.integers(0, 1), slips=st.integers(1, 2))
def test_slips_in_the_controls_are_found_even_in_pairs(seed, n, visit, slips):
    scores = controls(seed, n)
    without = mc.estimate_norms(scores[slips:], ["a", "b"], [True, True])
    scores[:slips, visit, 1] = 550
    with pytest.raises(mc.InputError, match="On “b”") as asked:
        mc.estimate_norms(scores, ["a", "b"], [True, True])
    dropped = mc.estimate_norms(scores, ["a", "b"], [True, True], **asked.value.remedies[0].changes)
    assert dropped.battery == without.battery and (dropped.received, dropped.dropped) == (n, slips)


def test_a_kept_outlier_is_in_the_norms_and_the_next_is_still_asked_about():
    scores = controls(0)
    scores[7, 1] = 150
    with pytest.raises(mc.InputError, match=r"On “b”.*keep=\{'b': \[7\]\}"):
        mc.estimate_norms(scores, ["a", "b"], [True, True], keep={"a": [7]})
    kept = mc.estimate_norms(scores, ["a", "b"], [True, True], keep={"a": [7], "b": [7]})
    assert kept.kept == 1 and kept.battery[0].norms.sd_2 == pytest.approx(pd.Series(scores[:, 1, 0]).std())


def test_visits_that_differ_in_unit_are_questioned():
    frame = pd.DataFrame(controls(0)[:, :, 0] * [1, 0.01], columns=["first", "second"])
    with pytest.raises(mc.InputError, match="different scales"):
        mc.paired_scores(frame, ["first"], ["second"])


@pytest.mark.skipif(not RETEST_BATTERY.exists(), reason="the outside data sets are absent")
def test_a_typing_error_in_real_controls():
    frame = mc.read_table(RETEST_BATTERY)
    names = [name[:-3] for name in frame if name.endswith("_t1")]
    scores = mc.paired_scores(frame, [f"{name}_t1" for name in names], [f"{name}_t2" for name in names])
    directions, ravens = ["avg_rt" not in name for name in names], names.index("ravens.score")
    found = mc.assess_battery(scores, mc.estimate_norms(scores, names, directions), model="temkin", z=1.282)
    assert list(found.rates["controls"][:4]) == [131, 67, 23, 6]
    scores[np.argmax((scores[:, 1, ravens] == 10) & ~np.isnan(scores).any(axis=(1, 2))), 1, ravens] = 55
    with pytest.raises(mc.InputError, match=r"ravens.score.*then 55.*reliability of 0.5\d.*reliability of 0.78"):
        mc.estimate_norms(scores, names, directions)


@pytest.mark.parametrize(
    ("baseline", "retest", "message"),
    [("forward_t1", "reverse_t2", "two different tests"), ("forward_t2", "forward_t1", "the retest came first")],
)
def test_a_pair_whose_names_speak_against_it_is_questioned(baseline, retest, message):
    frame = pd.DataFrame({name: [5, 6] for name in ("forward_t1", "forward_t2", "reverse_t1", "reverse_t2")})
    with pytest.raises(mc.InputError, match=message) as asked:
        mc.paired_scores(frame, [baseline], [retest])
    assert mc.paired_scores(frame, [baseline], [retest], **asked.value.remedies[0].changes).shape == (2, 2, 1)


def test_a_groups_columns_are_found_as_the_controls_are():
    columns = ["id", "pre_memory", "post_memory", "Ravens1", "Ravens2", "Trails 1 pre", "Trails 1 post"]
    pairs = [tuple(columns[start : start + 2]) for start in (1, 3, 5)]
    names = names_of_tests([first for first, _ in pairs])
    assert names == ["memory", "Ravens", "Trails 1"]
    assert columns_for_tests(names, columns) == pairs
    # The released version named these tests after their baseline columns, and saved norms still do.
    assert columns_for_tests(["pre_memory", "Ravens1", "Trails 2"], columns) == [*pairs[:2], None]
    assert columns_for_tests(["Ravens 1", "Ravens 2"], columns) == [None, None]
