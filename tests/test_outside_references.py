"""Results from R on public data sets. The data are not part of the project, so these tests skip without them."""

import json
from dataclasses import astuple
from functools import cache

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.mic.details.curves import observed_shares
from mic_core.mic.details.nearby import near_both
from tests.support import ROOT, codes

SHARED = ROOT.parent / "shared"
pytestmark = pytest.mark.skipif(not (SHARED / "reference").is_dir(), reason="the outside data sets are absent")


def cases(name):
    path = SHARED / "reference" / name
    return json.loads(path.read_text()) if path.exists() else {}


@cache
def table(name):
    return mc.read_table(SHARED / "data" / name)


def run(name, **options):
    case = cases("mic.json")[name]
    return mc.estimate_mic(
        table(case["file"]), **case["arguments"], **{"n_resamples": 0, "entry_rule": False} | options
    )


@pytest.mark.parametrize("name", cases("mic.json"))
def test_mic(name):
    result = run(name, anchor_reliability=0.5, n_resamples=4000)
    frame = result.to_frame().rename({"reliability_adjusted": "reliability_adjusted_at_0.5"})
    for key, expected in cases("mic.json")[name]["expected"].items():
        if key.endswith("_ci"):
            assert list(frame.loc[key[:-3], ["low", "high"]]) == pytest.approx(
                expected, abs=0.05 * (expected[1] - expected[0])
            )
        else:
            assert (frame["estimate"][key] if key in frame.index else getattr(result, key)) == pytest.approx(
                expected, abs=1e-5
            )


@pytest.mark.parametrize(
    ("name", "finding"),
    [
        ("knee_vas", "weak_anchor"),
        ("knee_any", "extreme_proportion"),
        *((name, "wrong_sign") for name in ("knee_worse", "knee_vas", "pa")),
        ("knee_much", "present_state_bias"),
    ],
)
def test_findings(name, finding):
    assert finding in codes(run(name))


def test_a_reliability_that_the_data_rule_out():
    assert "reliability_too_low" in codes(run("knee_any", anchor_reliability=0.5))


@pytest.fixture(scope="module")
def knee():
    """Any "better" counts as improved."""
    return run("knee_any", no_change=3, score_reliability=0.885, n_resamples=2000)


def test_the_knees_primary_estimate_and_its_sensitivity_analysis(knee):
    assert (knee.n, knee.headline_method, knee.sensitivity_methods) == (44_080, "adjusted", ("model_based",))
    assert astuple(knee.headline) == pytest.approx((8.0, 7.8, 8.2), abs=0.05)
    assert astuple(knee.sensitivity["model_based"]) == pytest.approx((2.8, 2.1, 3.5), abs=0.1)
    assert knee.doubt is None and "disagreement" in codes(knee)


def test_the_knees_rank_correlations(knee):
    satisfaction = mc.run(knee.spec.replace(anchor="Post-Op Q Satisfaction", n_resamples=0), knee.study.selection.table)
    found = [result.anchor_correlation.estimate for result in (knee, satisfaction)]
    assert found == pytest.approx([0.5307, 0.5316], abs=5e-5)


def test_the_knees_estimates_side_by_side(knee):
    expected = {"minimal_change": 11.0697, "minimal_median": 11, "adjusted": 7.9972, "between_groups": 4.9867}
    expected |= {"sd_0.2": 1.5503, "sd_0.3": 2.3255, "sd_0.5": 3.8758, "sem": 2.6287}
    found = knee.triangulation["estimate"]
    assert found[list(expected)].to_dict() == pytest.approx(expected, abs=5e-5)
    assert found["sdc"] == pytest.approx(7.29, abs=0.005)
    assert list(found.index[knee.triangulation["low"].isna()]) == ["sd_0.2", "sd_0.3", "sd_0.5", "sem", "sdc"]


def test_the_knees_thresholds(knee):
    assert knee.uses["value"].tolist() == pytest.approx([8, 8, 4.9867], abs=5e-5)
    assert knee.sensitivity_thresholds == [3]
    expected = [[0.8952, 0.8922, 0.8982], [0.7092, 0.6954, 0.7226]]
    np.testing.assert_allclose(knee.accuracy_at(8), expected, atol=5e-5)
    assert knee.by_answer.at[3, "reach"] == pytest.approx(0.3967, abs=5e-5)


def test_the_knees_check_without_a_model(knee):
    found, baselines = near_both(knee.study, knee.sensitivity["model_based"].estimate, knee.headline.estimate)
    assert baselines == (16, 22)
    assert [(part.low, part.high, round(part.proportion, 2)) for part in found] == [(2, 4, 0.55), (7, 9, 0.78)]


@pytest.mark.parametrize(("name", "crossing"), [("knee_much", 10), ("knee_any", 1.5)])
def test_half_of_the_typical_patients_say_changed_near_the_model_based_mic(name, crossing):
    bands = observed_shares(run(name).study, typical=True).bands.query("0.3 < share < 0.7")
    assert np.interp(0.5, bands["share"], bands["value"]) == pytest.approx(crossing, abs=0.7)


@pytest.mark.parametrize(
    ("file", "acceptable", "expected"),
    [
        ("knee", [1, 2, 3], (0.929, 31.154, 28.540, 21.60)),
        ("knee", [1, 2], (0.929, 35.479, 34.642, 32.96)),
        ("mict", [1], (0.704, 15.847, 16.277, 21.05)),
    ],
)
def test_thresholds_for_a_state(file, acceptable, expected):
    case = next(case for case in cases("latent_mic.json").values() if file in case["file"])
    frame, arguments = table(case["file"]), case["arguments"]
    anchor, answers = ("Post-Op Q Satisfaction", {1, 2, 3, 4, 5}) if file == "knee" else ("trat", {0, 1})
    complete = frame[(frame[arguments["baseline"] + arguments["follow_up"]] != 9).all(axis=1)]
    groups = {"anchor": anchor, "acceptable": acceptable, "unacceptable": answers - set(acceptable)}
    state = mc.estimate_threshold(complete, score=arguments["follow_up"], **groups, higher_is_better=True)
    found = [state.score_reliability, *state.to_frame()["estimate"][["predictive", "adjusted"]]]
    assert found == pytest.approx(expected[:3], abs=0.002)
    assert state.sensitivity["model_based"].estimate == pytest.approx(expected[3], abs=0.4)


@pytest.mark.parametrize("name", cases("latent_mic.json"))
def test_latent_mic(name):
    case = cases("latent_mic.json")[name]
    latent = mc.estimate_latent_mic(table(case["file"]), **case["arguments"])
    assert {key: getattr(latent, key) for key in case["expected"]} == pytest.approx(case["expected"], abs=1e-4)


def test_base_rates():
    for row in pd.read_csv(SHARED / "reference" / "base_rates_common_correlation.csv").itertuples():
        assert mc.base_rate(row.k, row.at_least, row.z, row.rho) == pytest.approx(row.probability, abs=1e-6)


def test_retest_battery():
    frame = table("retest_battery.csv")
    names = [name[:-3] for name in frame if name.endswith("_t1")]
    scores = mc.paired_scores(frame, [f"{name}_t1" for name in names], [f"{name}_t2" for name in names])
    controls = mc.estimate_norms(scores, names, ["avg_rt" not in name for name in names])
    rates = mc.assess_battery(scores, controls, model="temkin", z=1.282).rates
    assert list(rates["controls"][:4]) == [131, 67, 23, 6]
    assert list(rates["low"][1:4]) == pytest.approx([0.589, 0.230, 0.065], abs=0.001)
