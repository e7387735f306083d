from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import assume, given
from hypothesis import strategies as st

import mic_core as mc
from mic_core.mic.classic.counts import tabulate
from mic_core.mic.details.regression import fit_regression
from mic_core.mic.fitting.batch import estimate_batch
from tests.support import BACK_PAIN, SIMULATED, codes, from_changes, simulated

GROUP = st.lists(st.integers(-6, 6), min_size=2, max_size=25)


def by_statsmodels(change, changed):
    return sm.Logit(changed, sm.add_constant(change)).fit(disp=0, maxiter=500, tol=1e-12)


def predictive(fit, changed):
    return (np.log(changed.sum() / (~changed).sum()) - fit.params[0]) / fit.params[1]


@pytest.mark.parametrize("draw", ["normal", "standard_cauchy", "lognormal"])
def test_each_sample_of_a_batch_matches_statsmodels(draw):
    rng = np.random.default_rng(1)
    change = getattr(rng, draw)(size=(20, 80)).clip(-100, 100)
    changed = change + rng.logistic(size=change.shape) > 0.8
    expected = [predictive(by_statsmodels(x, y), y) for x, y in zip(change, changed, strict=True)]
    np.testing.assert_allclose(estimate_batch(tabulate(change, changed))["predictive"], expected, atol=1e-7)


def test_groups_that_barely_overlap_still_get_the_finite_fit():
    change, changed = np.r_[np.arange(-50, 1), 0.02, 0.01, np.arange(1, 30)], np.arange(82) >= 52
    result = from_changes(change[~changed], change[changed])
    assert result.summary.predictive == pytest.approx(predictive(by_statsmodels(change, changed), changed), abs=1e-6)


def test_reported_coefficients_match_a_fit_to_the_patients(back_pain):
    result = mc.estimate_mic(back_pain, **BACK_PAIN, n_resamples=0)
    fit, ours = (
        by_statsmodels(result.study.scores.value, result.study.changed),
        fit_regression([result.evidence]).coefficients,
    )
    np.testing.assert_allclose(ours[["estimate", "se"]].T, [fit.params, fit.bse], rtol=1e-5)


@given(GROUP, GROUP)
def test_the_roc_mic_is_the_mean_of_the_best_midpoints(unchanged, changed):
    assume(np.mean(changed) > np.mean(unchanged) + 1e-6)
    scores = {
        (a + b) / 2: Fraction(sum(x >= b for x in changed), len(changed))
        + Fraction(sum(x <= a for x in unchanged), len(unchanged))
        for a, b in pairwise(sorted({*changed, *unchanged}))
    }
    best = [cutoff for cutoff, score in scores.items() if score == max(scores.values())]
    result = from_changes(unchanged, changed)
    ties = result.finding(mc.FindingCode.ROC_TIES)
    assert (ties and ties.values["cutoffs"]) == (best if len(best) > 1 else None)
    assert result.estimates["roc"].estimate == pytest.approx(np.mean(best))
    assert result.auc == pytest.approx(np.mean([(x > y) + (x == y) / 2 for x in changed for y in unchanged]))


@given(seed=st.integers(0, 99), factor=st.sampled_from([-1000, -1, -0.1, 0.001, 7]), shift=st.integers(-20, 20))
def test_estimates_follow_the_scale(seed, factor, shift):
    table = simulated(seed, n=150, proportion=0.65, anchor_reliability=0.6)
    moved = table.assign(baseline=factor * table["baseline"], follow_up=factor * (table["follow_up"] + shift))
    options = SIMULATED | {"anchor_reliability": 0.6, "score_reliability": 0.8, "n_resamples": 40}
    before, after = (
        mc.estimate_mic(table, **options),
        mc.estimate_mic(moved, **options | {"higher_is_better": factor > 0}),
    )
    # The model ties both visits to one scale, so it does not follow a shift of one visit alone.
    keys = [key for key in before.estimates if not shift or key != "model_based"]
    expected = factor * (before.to_frame().loc[keys] + shift)
    expected = expected if factor > 0 else expected[["estimate", "high", "low"]]
    np.testing.assert_allclose(after.to_frame().loc[keys], expected, rtol=1e-6, atol=1e-8)


def test_deterioration_mirrors_improvement(back_pain):
    mirrored = BACK_PAIN | {"higher_is_better": True, "direction": "deterioration"}
    assert mc.estimate_mic(back_pain, **BACK_PAIN).to_frame().equals(mc.estimate_mic(back_pain, **mirrored).to_frame())


def test_the_seed_fixes_the_intervals_whatever_the_row_order(back_pain):
    first = mc.estimate_mic(back_pain, **BACK_PAIN, seed=3).to_frame()
    np.testing.assert_allclose(first, mc.estimate_mic(back_pain[::-1], **BACK_PAIN, seed=3).to_frame(), rtol=1e-9)
    assert not first.equals(mc.estimate_mic(back_pain, **BACK_PAIN, seed=4).to_frame())


def test_resampling_the_table_gives_the_textbook_standard_error():
    table = simulated(n=5000)
    result, progress = mc.estimate_mic(table, **SIMULATED, progress=(shares := []).append), shares
    change = result.study.scores.value[result.study.changed]
    assert result.draws["mean_change"].std() == pytest.approx(change.std() / np.sqrt(len(change)), rel=0.06)
    assert progress == sorted(progress) and progress[-1] == 1


@pytest.mark.parametrize("changed", [[4, 5, 6], [3, 5, 6]])
def test_separation_gives_no_predictive_mic(changed):
    result = from_changes([1, 2, 3], changed, n_resamples=100)
    assert result.to_frame().loc[["predictive", "adjusted"]].isna().all(axis=None)
    assert np.isnan(result.headline.low)
    assert result.headline_method == "roc" and "separation" in codes(result)


def test_unusable_resamples_are_counted():
    # With two changed patients among 20, a resample lacks that group with a chance of 0.9 ** 20.
    result = from_changes(range(18), [9, 30], n_resamples=4000)
    (found,) = (finding.values for finding in result.findings if finding.code == "unusable_resamples")
    assert found["counts"]["mean_change"] / 4000 == pytest.approx(0.9**20, abs=0.02)
    assert found["counts"]["predictive"] == np.isnan(result.draws["predictive"]).sum() > found["counts"]["mean_change"]


@pytest.mark.parametrize(("mic", "sd", "log_odds", "expected"), [(15.6, 19.3, 1.55, 11.8), (9.0, 16.0, 0.15, 8.7)])
@pytest.mark.parametrize("sign", [1, -1])
def test_table_5_of_the_paper(mic, sd, log_odds, expected, sign):
    proportion = 1 / (1 + np.exp(-log_odds))
    result = mc.adjust_published(
        sign * mic, sd_change=sd, correlation=0.36, proportion=proportion, higher_is_better=sign > 0
    )
    assert result.headline.estimate == pytest.approx(sign * expected, abs=0.05)


def test_the_range_runs_down_to_the_squared_biserial_correlation():
    table = simulated(n=200_000, proportion=0.7, anchor_reliability=0.7)
    options = {"n_resamples": 0, "model_based": False}
    result = mc.estimate_mic(table, **SIMULATED, **options)
    # Observed change (variance 150) shares 100 with perceived change minus the own MIC (variance 100 / 0.7 + 4).
    lowest = result.summary.lowest_plausible_reliability
    assert lowest == pytest.approx(100**2 / 150 / (100 / 0.7 + 4), abs=0.01)
    ends = [mc.estimate_mic(table, **SIMULATED, **options, anchor_reliability=a).to_frame() for a in (lowest, 1)]
    assert result.plausible_range == pytest.approx(
        [ends[0]["estimate"]["reliability_adjusted"], ends[1]["estimate"][["adjusted", "reliability_adjusted"]].max()]
    )
