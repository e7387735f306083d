"""Each choice against the same analysis done by hand on the table."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mic_core as mc
from mic_core.mic.details import curves, descriptives
from mic_core.mic.details.answers import median_with_interval
from mic_core.mic.details.cuts import every_cut
from mic_core.reports.mic.answer import rule
from tests.support import BACK_PAIN, BINARY, IMPROVED, MIDDLE, SIMULATED, WORSE, simulated

CHANGE = {"change": "delta", "missing": {"delta": []}, **BINARY}
STATE = {"score": "baseline", "anchor": "fine", "acceptable": [True], "unacceptable": [False], "higher_is_better": True}


@pytest.fixture
def changes(back_pain):
    return back_pain.dropna().eval("delta = disability_follow_up - disability_baseline")


def test_where_is_the_same_as_filtering_first_and_is_counted(back_pain):
    result = mc.estimate_mic(back_pain, **BACK_PAIN, where={"phase": "acute"})
    acute = back_pain[back_pain["phase"] == "Acute"]
    assert result.to_frame().equals(mc.estimate_mic(acute, **BACK_PAIN).to_frame())
    flow = result.study.flow
    assert (flow.received, flow.filtered, flow.used) == (442, 442 - len(acute), len(acute.dropna()))
    with pytest.raises(mc.InputError, match="No row is left with “Old” in “phase”"):
        mc.estimate_mic(back_pain, **BACK_PAIN, where={"phase": ["Old"]})


def test_percentage_change_leaves_out_and_counts_baselines_of_zero():
    table = simulated(n=400, baseline_mean=20)
    positive = table[table["baseline"] > 0].eval("delta = 100 * (follow_up - baseline) / baseline")
    result, by_hand = mc.estimate_mic(table, **SIMULATED, change_as="percent"), mc.estimate_mic(positive, **CHANGE)
    np.testing.assert_allclose(result.to_frame()["estimate"], by_hand.to_frame()["estimate"], atol=1e-6)
    assert result.study.flow.no_percentage == 400 - len(positive) > 0


def test_a_change_of_baseline_minus_follow_up_is_turned_round():
    table = simulated(n=200).eval("delta = follow_up - baseline")
    turned = mc.estimate_mic(table.eval("delta = -delta"), **CHANGE, change_reversed=True)
    assert turned.to_frame().equals(mc.estimate_mic(table, **CHANGE).to_frame())


def test_the_minimal_answer_matches_scipy(changes):
    result = mc.estimate_mic(changes, **BACK_PAIN)
    much = changes["delta"][changes["global_rating"] == "Much improved"]
    assert list(result.to_frame().loc["minimal_change"]) == pytest.approx(
        [much.mean(), *stats.ttest_1samp(much, 0).confidence_interval()]
    )
    with pytest.raises(mc.InputError, match="minimal answer must be one of its own group"):
        mc.estimate_mic(changes, **BACK_PAIN, minimal="No change")


def test_each_cut_is_the_analysis_with_those_groups(changes):
    result = mc.estimate_mic(changes, **BACK_PAIN, n_resamples=200)
    cuts = every_cut(result)
    assert len(cuts) == changes["global_rating"].nunique() - 1
    assert [sorted(cut.changed) for cut in cuts if cut.is_chosen] == [sorted(IMPROVED)]
    lenient = BACK_PAIN | {"changed": [*IMPROVED, MIDDLE[0]], "unchanged": [MIDDLE[1], *WORSE]}
    (cut,) = (cut for cut in cuts if len(cut.changed) == 3)
    assert cut.result.headline == mc.estimate_mic(changes, **lenient, n_resamples=200).headline


def test_the_reviewers_statistics(changes):
    result = mc.estimate_mic(changes, **BACK_PAIN, score_reliability=0.84)
    found, first, delta = descriptives.score_statistics(result), changes["disability_baseline"], changes["delta"]
    expected = {
        "mean_baseline": first.mean(),
        "sd_follow_up": changes["disability_follow_up"].std(),
        "floor_follow_up": (changes["disability_follow_up"] == changes["disability_follow_up"].min()).mean(),
        "effect_size": delta.mean() / first.std(),
        "srm": delta.mean() / delta.std(),
    }
    assert {key: found[key] for key in expected} == pytest.approx(expected)

    sizes = {"sd_0.5": first.std() / 2, "sem": 0.4 * first.std(), "sdc": 1.959964 * 2**0.5 * 0.4 * first.std()}
    assert result.triangulation["estimate"][list(sizes)].to_dict() == pytest.approx(sizes)

    anchor, improved = descriptives.anchor_statistics(result), changes["global_rating"].isin(IMPROVED)
    order = changes["global_rating"].map(delta.groupby(changes["global_rating"]).mean())
    assert result.anchor_correlation.estimate == pytest.approx(stats.spearmanr(order, delta).statistic)
    assert anchor["spearman_baseline"].estimate == pytest.approx(stats.spearmanr(order, first).statistic)
    assert result.correlation == pytest.approx(stats.pearsonr(-delta, improved).statistic)

    responds = delta <= result.uses.at["responders", "value"]
    for answer, row in result.by_answer.query("n > 10").iterrows():
        given = changes["global_rating"] == answer
        centiles = delta[given].quantile([0.1, 0.25, 0.5, 0.75, 0.9])
        assert list(row[["p10", "p25", "p50", "p75", "p90"]]) == pytest.approx(list(centiles))
        interval = stats.ttest_1samp(delta[given], 0).confidence_interval()
        assert list(row[["mean", "mean_low", "mean_high"]]) == pytest.approx([delta[given].mean(), *interval])
        assert (row["n"], row["reach"]) == (given.sum(), responds[given].mean())
        median = median_with_interval(delta[given].to_numpy(), 0.95)
        assert (median.low, median.high) == tuple(stats.quantile_test(delta[given]).confidence_interval())


def test_missing_scores_are_counted_at_each_visit(back_pain):
    found = descriptives.score_statistics(mc.estimate_mic(back_pain, **BACK_PAIN, n_resamples=0))
    assert [found["missing_baseline"], found["missing_follow_up"]] == [
        back_pain[f"disability_{visit}"].isna().sum() for visit in ("baseline", "follow_up")
    ]


def test_the_observed_shares_count_every_typical_patient_with_wilson_limits():
    table = simulated(n=600)
    shares = curves.observed_shares(mc.estimate_mic(table, **SIMULATED, n_resamples=0).study, typical=True)
    typical = table[(table["baseline"] - table["baseline"].mean()).abs() <= table["baseline"].std() / 2]
    assert shares.bands["n"].sum() == len(typical)
    assert shares.bands["n"] @ shares.bands["share"] == pytest.approx(typical["improved"].sum())
    for band in shares.bands.itertuples():
        wilson = stats.binomtest(round(band.share * band.n), band.n).proportion_ci(method="wilson")
        assert (band.low, band.high) == pytest.approx(tuple(wilson), abs=1e-9)


def states(n=3000):
    table = simulated(n=n)
    return table.assign(fine=table["true_baseline"] + np.random.default_rng(0).normal(0, 6, n) > 33.5)


def test_a_state_uses_the_same_estimators_on_the_score():
    table = states()
    state = mc.estimate_threshold(table, **STATE, score_reliability=0.8, missing={"baseline": []})
    groups = {"anchor": "fine", "changed": [True], "unchanged": [False], "higher_is_better": True}
    as_change = mc.estimate_mic(table, change="baseline", **groups, missing={"baseline": []}).to_frame()
    assert list(state.estimates) == ["roc", "predictive", "adjusted", "model_based"]
    pd.testing.assert_frame_equal(state.to_frame()[:3], as_change.loc[["roc", "predictive", "adjusted"]])
    model_based = state.sensitivity["model_based"]
    assert model_based.low < 33.5 < model_based.high < state.headline.low


@pytest.mark.parametrize(("sign", "sentence"), [(1, "a score of 36 or more"), (-1, "a score of −36 or less")])
def test_a_state_is_told_in_its_own_words(sign, sentence):
    table = states(100_000).eval(f"baseline = {sign} * baseline")
    arguments = STATE | {"higher_is_better": sign > 0, "missing": {"baseline": []}}
    state = mc.estimate_threshold(table, **arguments, score_reliability=0.8, n_resamples=50)
    assert rule(state).startswith("An acceptable state starts at a score of") and sentence in mc.report_text(state)
    text = mc.report_text(state).split("We used MIC Dashboard")[0]
    assert not any(word in text for word in ("MIC", "improve", " change", "follow-up minus"))
