"""The primary estimate, its sensitivity analysis, and when a study gives no MIC."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mic_core as mc
from mic_core.mic.details.nearby import near_both
from mic_core.mic.primary import Doubt
from mic_core.reports.mic.answer import rule
from tests.support import BINARY, ITEMS, SIMULATED, codes, from_changes, simulated

CHANGE = {"change": "delta", "missing": {"delta": []}, **BINARY}


def study(seed=0, **settings):
    return simulated(seed, **settings).eval("delta = follow_up - baseline")


@pytest.mark.parametrize(
    ("n", "arguments", "primary", "sensitivity"),
    [
        (49, SIMULATED, "adjusted", {"model_based"}),
        (300, SIMULATED | {"anchor_reliability": 0.7}, "adjusted", {"reliability_adjusted", "model_based"}),
        (300, SIMULATED | {"model_based": False}, "adjusted", set()),
        (300, SIMULATED | {"lead": "roc"}, "roc", {"model_based"}),
        (300, SIMULATED | {"lead": "model_based"}, "model_based", {"adjusted"}),
        (300, SIMULATED | {"change_as": "percent"}, "adjusted", set()),
        (300, CHANGE | {"anchor_reliability": 0.7}, "adjusted", {"reliability_adjusted"}),
        (300, CHANGE, "adjusted", set()),
    ],
)
def test_the_users_method_leads_and_never_stands_alone(n, arguments, primary, sensitivity):
    result = mc.estimate_mic(study(n=n), **arguments, n_resamples=0)
    assert (result.headline_method, set(result.sensitivity)) == (primary, sensitivity)
    assert (result.plausible_range is None) == bool(sensitivity)


def test_the_item_level_mic_joins_the_sensitivity_analysis(items):
    result = mc.estimate_mic(items, **ITEMS, item_level=True, item_resamples=0, n_resamples=0)
    assert result.headline_method == "adjusted"
    assert set(result.sensitivity) == {"latent", "reliability_adjusted", "model_based"}


def test_the_roc_cutoff_leads_if_it_separates_the_groups():
    result = from_changes(range(20), range(24, 44))
    assert (result.headline_method, result.headline.estimate) == ("roc", 21.5)


@pytest.mark.parametrize("lead", ["model_based", "latent", "reliability_adjusted", "mean_change", "best"])
def test_a_method_without_its_inputs_cannot_lead(lead):
    with pytest.raises(mc.InputError, match="cannot be the primary one"):
        mc.estimate_mic(study(n=100), **CHANGE, lead=lead)


def test_a_noisy_anchor_misleads_the_2017_formula_and_the_first_sentence_shows_it():
    table = study(n=20_000, proportion=0.8, anchor_reliability=0.5)
    result = mc.estimate_mic(table, **SIMULATED, score_reliability=0.8)
    model_based = result.sensitivity["model_based"]
    assert model_based.low < 15 < model_based.high < 17 < result.headline.low
    assert result.span == (model_based.low, result.headline.high)
    assert f"{result.headline.estimate:.1f} points" in rule(result) and f"or {model_based.estimate:.1f}" in rule(result)
    assert "disagreement" in codes(result)


def test_the_check_without_a_model_counts_the_answers_near_each_estimate():
    table = study(n=20_000, proportion=0.8, anchor_reliability=0.5)
    result = mc.estimate_mic(table, **SIMULATED, score_reliability=0.8)
    found, baselines = near_both(result.study, result.headline.estimate, result.estimates["model_based"].estimate)
    typical = table[table["baseline"].between(*baselines)]
    for nearby, method in zip(found, ("adjusted", "model_based"), strict=True):
        answers = typical.loc[typical["delta"].between(nearby.low, nearby.high), "improved"]
        assert nearby.low <= result.estimates[method].estimate <= nearby.high
        assert (nearby.n, nearby.changed) == (len(answers), answers.sum())


def test_a_sensitivity_analysis_with_the_wrong_sign_leaves_the_primary_estimate_standing():
    result = mc.estimate_mic(study(n=5000, gmic=-2, proportion=0.85, anchor_reliability=0.4), **SIMULATED)
    assert result.sensitivity["model_based"].estimate < 0 < result.headline.low
    assert result.doubt is None and "wrong_sign" in codes(result)
    assert result.threshold > 0 and result.sensitivity_thresholds == []


def test_estimates_that_agree_need_no_explanation():
    assert "disagreement" not in codes(mc.estimate_mic(study(n=1000), **SIMULATED))


@pytest.mark.parametrize(
    ("settings", "options", "doubt", "has_mic"),
    [
        ({"gmic": -6}, {}, Doubt.WRONG_SIGN, False),
        ({"n": 60, "proportion": 0.9}, {}, Doubt.TOO_FEW, False),
        ({"sd_change": 2}, {}, Doubt.WEAK_ANCHOR, False),
        ({"gmic": 1, "n": 100}, {}, Doubt.HOLDS_ZERO, True),
        ({}, {"n_resamples": 0}, Doubt.NO_INTERVAL, True),
    ],
)
def test_a_doubt_leaves_no_threshold_and_only_a_mic_can_be_given_one(settings, options, doubt, has_mic):
    result, typed = (mc.estimate_mic(study(**settings), **SIMULATED, **options, threshold=own) for own in (None, 4))
    assert result.doubt is doubt and np.isnan(result.threshold)
    assert result.has_mic == has_mic == (typed.threshold == 4)
    assert rule(result).startswith("This study gives no MIC") != has_mic


def test_a_ceiling_that_hides_the_gap_is_not_taken_for_a_reversed_direction():
    settings = {"ceiling": 65, "anchor_reliability": 0.5, "present_state_bias": 0.5, "proportion": 0.85, "n": 300}
    samples = (study(seed, **settings) for seed in range(100))
    table = next(sample for sample in samples if sample["delta"].corr(sample["improved"]) < 0)
    assert mc.estimate_mic(table, **SIMULATED).doubt is mc.estimate_mic(table, **CHANGE).doubt is Doubt.WEAK_ANCHOR


def test_one_changed_patient_gets_no_interval():
    result = from_changes(range(40), [30], n_resamples=500)
    assert result.to_frame()[["low", "high"]].isna().all(axis=None)
    assert "no_interval" in codes(result) and result.doubt is Doubt.TOO_FEW


@given(st.integers(0, 999), st.sampled_from([0.15, 0.5, 0.85]), st.sampled_from([0, 200]), st.sampled_from([1, -1]))
def test_a_range_holds_its_headline_and_the_intervals_at_both_reliabilities(seed, proportion, n_resamples, sign):
    table = study(seed, n=200, proportion=proportion).eval(f"delta = {sign} * delta")
    arguments = CHANGE | {"n_resamples": n_resamples, "higher_is_better": sign > 0}
    result = mc.estimate_mic(table, **arguments)
    ends = [
        mc.estimate_mic(table, **arguments, anchor_reliability=a)
        for a in (1, result.summary.lowest_plausible_reliability)
    ]
    others = [end.estimates["reliability_adjusted"] for end in ends]
    held = [value for e in (result.headline, *others) for value in (e.estimate, e.low, e.high)]
    assert result.plausible_range == pytest.approx((np.nanmin(held), np.nanmax(held)))
