import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mic_core as mc
from mic_core.mic.details.nearby import near_both
from mic_core.mic.primary import Doubt
from mic_core.reports.mic.answer import beside, rule
from tests.support import BINARY, ITEMS, SIMULATED, codes, from_changes, simulated

CHANGE = {"change": "delta", "missing": {"delta": []}, **BINARY}


def study(seed=0, **settings):
    return simulated(seed, **settings).eval("delta = follow_up - baseline")


@pytest.mark.parametrize(
    ("n", "arguments", "expected"),
    [
        (50, SIMULATED, "model_based"),
        (50, SIMULATED | {"anchor_reliability": 0.7}, "model_based"),
        (49, SIMULATED | {"anchor_reliability": 0.7}, "reliability_adjusted"),
        (49, SIMULATED, "adjusted"),
        (300, SIMULATED | {"lead": "roc"}, "roc"),
        (300, SIMULATED | {"change_as": "percent"}, "adjusted"),
        (300, CHANGE | {"anchor_reliability": 0.7}, "reliability_adjusted"),
        (300, CHANGE, "adjusted"),
    ],
)
def test_the_headline_is_the_first_rule_that_applies(n, arguments, expected):
    result = mc.estimate_mic(study(n=n), **arguments, n_resamples=0)
    assert result.headline_method == expected
    assert (result.plausible_range is not None) == (expected == "adjusted")


def test_the_item_level_mic_leads_unless_the_user_chooses(items):
    options = ITEMS | {"item_level": True, "item_resamples": 0, "n_resamples": 0}
    leads = [mc.estimate_mic(items, **options, lead=lead).headline_method for lead in (None, "adjusted")]
    assert leads == ["latent", "adjusted"]


def test_the_item_level_mic_does_not_lead_if_its_interval_misses_the_model_based_one():
    table = simulated(n=4000, items=8, skew=2, proportion=0.5, anchor_reliability=0.8, gmic=3)
    visits = {visit: list(table.filter(regex=f"item_.*_{visit}")) for visit in ("baseline", "follow_up")}
    result = mc.estimate_mic(table, **visits, **BINARY, item_level=True, entry_rule=False, n_resamples=200)
    latent, model_based = result.estimates["latent"], result.estimates["model_based"].estimate
    assert not latent.low <= model_based <= latent.high
    assert result.headline_method == "model_based"
    assert "It does not lead, because it takes change to be normally distributed" in beside(result)


@pytest.mark.parametrize("lead", ["model_based", "latent", "reliability_adjusted", "mean_change", "best"])
def test_a_method_without_its_inputs_cannot_lead(lead):
    with pytest.raises(mc.InputError, match="cannot lead"):
        mc.estimate_mic(study(n=100), **CHANGE, lead=lead)


def test_a_noisy_anchor_misleads_the_2017_formula_but_not_the_headline():
    result = mc.estimate_mic(
        study(n=20_000, proportion=0.8, anchor_reliability=0.5), **SIMULATED, score_reliability=0.8
    )
    assert result.headline.low < 15 < result.headline.high < 17 < result.estimates["adjusted"].low
    assert f"is a rise of {result.headline.estimate:.1f} points" in rule(result)
    assert f"adjusted MIC (2017) is a rise of {result.estimates['adjusted'].estimate:.1f}" in beside(result)
    assert "disagreement" in codes(result)


def test_the_check_without_a_model_counts_the_answers_near_each_estimate():
    table = study(n=20_000, proportion=0.8, anchor_reliability=0.5)
    result = mc.estimate_mic(table, **SIMULATED, score_reliability=0.8)
    found, baselines = near_both(result.study, result.headline.estimate, result.estimates["adjusted"].estimate)
    typical = table[table["baseline"].between(*baselines)]
    for nearby, method in zip(found, ("model_based", "adjusted"), strict=True):
        answers = typical.loc[typical["delta"].between(nearby.low, nearby.high), "improved"]
        assert nearby.low <= result.estimates[method].estimate <= nearby.high
        assert (nearby.n, nearby.changed) == (len(answers), answers.sum())


def test_a_method_that_the_user_chose_leads_with_its_own_number_and_is_named():
    result = mc.estimate_mic(study(n=400, gmic=3, proportion=0.8, anchor_reliability=0.5), **SIMULATED, lead="adjusted")
    assert result.plausible_range[0] < 0 < result.headline.low
    assert f"a rise of {result.headline.estimate:.1f} points" in rule(result)
    assert rule(result).endswith("by the adjusted MIC (2017).")


def test_estimates_that_agree_need_no_explanation():
    assert "differ" not in beside(mc.estimate_mic(study(n=20_000), **SIMULATED, n_resamples=0))


@pytest.mark.parametrize(
    ("settings", "arguments", "doubt", "words"),
    [
        ({"gmic": -6}, SIMULATED, Doubt.WRONG_SIGN, "^The median change.*wrong sign, because 80% of the 55"),
        ({"gmic": 4, "n": 100}, SIMULATED, Doubt.HOLDS_ZERO, "^The median change.*from a fall of .* to a rise of"),
        ({"n": 60, "proportion": 0.9}, SIMULATED, Doubt.TOO_FEW, r"cannot tell.*smaller group has \d patients"),
        ({"sd_change": 2}, SIMULATED, Doubt.WEAK_ANCHOR, "cannot tell.*the anchor is too weak"),
        ({}, CHANGE, Doubt.ONLY_CHANGE, r"a rise of [\d.]+ to [\d.]+ points: a change score alone"),
        ({}, CHANGE | {"anchor_reliability": 0.9}, Doubt.ONLY_CHANGE, r"[\d.]+ to [\d.]+ points"),
        ({"n": 45}, SIMULATED, Doubt.UNKNOWN_ANCHOR, r"[\d.]+ to [\d.]+ points.*reliability, which is unknown"),
    ],
)
def test_the_first_sentence_is_no_more_certain_than_the_evidence(settings, arguments, doubt, words):
    result = mc.estimate_mic(study(**settings), **arguments)
    assert result.doubt is doubt
    assert re.search(words, rule(result)) and "or more" not in rule(result)


def test_a_ceiling_that_hides_the_gap_is_not_taken_for_a_reversed_direction():
    settings = {"ceiling": 65, "anchor_reliability": 0.5, "present_state_bias": 0.5, "proportion": 0.85, "n": 300}
    samples = (study(seed, **settings) for seed in range(100))
    table = next(sample for sample in samples if sample["delta"].corr(sample["improved"]) < 0)
    assert mc.estimate_mic(table, **SIMULATED).doubt is not None
    assert mc.estimate_mic(table, **SIMULATED, lead="adjusted").doubt in (Doubt.UNRELATED, Doubt.WRONG_SIGN)
    assert mc.estimate_mic(table, **CHANGE).doubt is Doubt.UNRELATED


def test_one_changed_patient_gets_no_interval():
    result = from_changes(range(40), [30], n_resamples=500)
    assert result.to_frame()[["low", "high"]].isna().all(axis=None)
    assert "no_interval" in codes(result) and "cannot tell" in rule(result)


@given(st.integers(0, 999), st.sampled_from([0.15, 0.5, 0.85]), st.sampled_from([0, 200]), st.sampled_from([1, -1]))
def test_a_range_holds_its_headline_and_the_intervals_at_both_reliabilities(seed, proportion, n_resamples, sign):
    table = study(seed, n=200, proportion=proportion).eval(f"delta = {sign} * delta")
    arguments = CHANGE | {"n_resamples": n_resamples, "higher_is_better": sign > 0}
    result = mc.estimate_mic(table, **arguments)
    ends = [
        mc.estimate_mic(table, **arguments, anchor_reliability=a)
        for a in (1, result.summary.lowest_plausible_reliability)
    ]
    held = [value for e in (result.headline, *(end.headline for end in ends)) for value in (e.estimate, e.low, e.high)]
    assert result.plausible_range == pytest.approx((np.nanmin(held), np.nanmax(held)))
