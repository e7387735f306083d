"""Which number serves which use, and that a number in doubt serves none."""

import numpy as np
import pytest
from scipy.stats import binomtest, spearmanr, ttest_ind

import mic_core as mc
from mic_core.intervals import Estimate
from mic_core.mic.details.uses import threshold_from
from tests.support import SIMULATED, simulated

WORDS = ["Much worse", "A little worse", "No change", "A little better", "Much better"]
STUDY = simulated(n=1500, gmic=5.5, proportion=0.55)
FELT = STUDY["true_change"] + np.random.default_rng(1).normal(0, 4, len(STUDY))
STUDY["rating"] = np.array(WORDS)[np.digitize(FELT, [-12, -5.5, 5.5, 14])]
CHANGE = STUDY["follow_up"] - STUDY["baseline"]


def rated(table=STUDY, first=3, **changes):
    groups = {"anchor": "rating", "changed": WORDS[first:], "unchanged": WORDS[:first]}
    return mc.estimate_mic(table, **SIMULATED | groups | changes)


@pytest.mark.parametrize("step", [1, -1, 2.5, 100 / 48, 0.001])
def test_the_uses_are_changes_that_the_scale_can_record(step):
    table = STUDY.assign(baseline=step * STUDY["baseline"], follow_up=step * STUDY["follow_up"])
    result = rated(table, higher_is_better=step > 0, score_reliability=0.8)
    detectable = 1.959964 * np.sqrt(2 * 0.2) * STUDY["baseline"].std()
    expected = [np.ceil(result.headline.estimate / step - 0.05), np.ceil(detectable)]
    assert (result.uses["value"].iloc[:2] / step).tolist() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_threshold_for_responders_comes_with_the_steps_that_the_interval_allows(sign):
    table = STUDY.assign(baseline=sign * STUDY["baseline"], follow_up=sign * STUDY["follow_up"])
    result = rated(table, higher_is_better=sign > 0)
    low, high = np.ceil(np.sort(np.abs([result.headline.low, result.headline.high])) - 0.05)
    assert low < high and sorted(result.uses.loc["responders", ["low", "high"]].abs()) == [low, high]


@pytest.mark.parametrize("first", [3, 4])
def test_the_difference_between_groups_does_not_depend_on_the_ticks(first):
    little, same = (CHANGE[STUDY["rating"] == answer] for answer in ("A little better", "No change"))
    expected = [little.mean() - same.mean(), *ttest_ind(little, same, equal_var=False).confidence_interval()]
    assert rated(first=first).uses.loc["between_groups"].tolist() == pytest.approx(expected)
    assert np.isnan(rated(first=first).uses.at["one_patient", "value"])


@pytest.mark.parametrize("first", [3, 4])
def test_codes_without_labels_name_no_change_only_by_the_zero_of_a_signed_scale(first):
    def between_groups(codes, **stated):
        coded = STUDY.assign(rating=STUDY["rating"].map(dict(zip(WORDS, codes, strict=True))))
        return rated(coded, changed=codes[first:], unchanged=codes[:first], **stated).uses.at["between_groups", "value"]

    expected = CHANGE[STUDY["rating"] == "A little better"].mean() - CHANGE[STUDY["rating"] == "No change"].mean()
    assert np.isnan(between_groups([0, 1, 2, 3, 4]))
    assert between_groups([0, 1, 2, 3, 4], no_change=2) == pytest.approx(expected)
    assert between_groups([-2, -1, 0, 1, 2]) == pytest.approx(expected)


@pytest.mark.parametrize("kind", ["change", "state"])
def test_pure_noise_seldom_gets_a_number(kind):
    has_mic, rng = [], np.random.default_rng(5)
    groups = {"anchor": "coin", "higher_is_better": True, "n_resamples": 200, "missing": SIMULATED["missing"]}
    for seed in range(150):
        table = simulated(seed, n=150).assign(coin=rng.integers(0, 2, 150))
        try:
            if kind == "state":
                result = mc.estimate_threshold(table, score="follow_up", acceptable=[1], unacceptable=[0], **groups)
            else:
                result = mc.estimate_mic(
                    table, baseline="baseline", follow_up="follow_up", changed=[1], unchanged=[0], **groups
                )
            has_mic.append(result.has_mic)
        except mc.InputError:
            has_mic.append(False)
    assert np.mean(has_mic) < 0.01


def test_a_number_in_doubt_classifies_nobody_and_no_subgroups_differ_by_it():
    rng = np.random.default_rng(2)
    table = STUDY.assign(
        rating=rng.permutation(STUDY["rating"]), site=np.where(CHANGE + rng.normal(0, 15, len(STUDY)) > 6, "A", "B")
    )
    result = rated(table, score_reliability=0.8, subgroup="site")
    assert result.uses.isna().all(axis=None) and np.isnan(result.detectability.both)
    text = mc.report_text(result)
    assert not [
        claim
        for claim in ("appears to differ", "Reach the MIC", "important and reliable", "Sensitivity at")
        if claim in text
    ]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_threshold_that_most_of_the_unchanged_reach_is_a_finding_and_does_not_move(sign):
    # The unchanged are those just under the threshold, and their scores rise by 4 more than they feel.
    rating = np.array(WORDS)[np.digitize(FELT, [-30, 3, 5.5, 14])]
    table = STUDY.assign(rating=rating, baseline=sign * STUDY["baseline"], follow_up=sign * STUDY["follow_up"])
    table.loc[rating == "No change", "follow_up"] += sign * 4
    result = rated(table, higher_is_better=sign > 0, score_reliability=0.8)
    threshold = sign * result.uses.at["responders", "value"]
    unchanged = sign * (table["follow_up"] - table["baseline"])[rating == "No change"]
    assert result.finding("reached_by_unchanged").values["share"] == (unchanged >= threshold).mean() >= 0.5
    assert threshold == np.ceil(sign * result.headline.estimate - 0.05)


def test_a_weak_anchor_gives_no_number_for_any_use():
    noisy = FELT + np.random.default_rng(3).normal(0, 35, len(STUDY))
    result = rated(STUDY.assign(rating=np.array(WORDS)[np.digitize(noisy, [-40, -10, 10, 40])]), score_reliability=0.8)
    assert 0.1 < result.correlation < 0.3
    assert result.uses.isna().all(axis=None)


@pytest.mark.parametrize(("estimate", "expected"), [(7.5, 8), (8, 8), (8.04, 8), (8.06, 9), (0.01, 1)])
def test_an_estimate_a_hair_beyond_a_step_counts_as_that_step(estimate, expected):
    assert threshold_from(Estimate(estimate), rated(n_resamples=0).study).estimate == expected


@pytest.mark.parametrize(("threshold", "for_one_patient"), [(3, 15), (20, 20)])
def test_the_users_threshold_is_taken_as_typed_and_judged_by_wilsons_limits(threshold, for_one_patient):
    result = rated(threshold=threshold, score_reliability=0.8)
    assert 14 < 1.96 * np.sqrt(2 * 0.2) * STUDY["baseline"].std() < 15
    assert result.uses["value"].iloc[:2].tolist() == [threshold, for_one_patient]
    improved = STUDY["rating"].isin(WORDS[3:])
    for name, right in (("sensitivity", CHANGE[improved] >= threshold), ("specificity", CHANGE[~improved] < threshold)):
        expected = [right.mean(), *binomtest(right.sum(), len(right)).proportion_ci(method="wilson")]
        assert result.accuracy_at(threshold).loc[name].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    "groups", [{}, {"first": 4}, {"changed": ["A little better"], "unchanged": ["No change"]}], ids=str
)
@pytest.mark.parametrize("step", [1, 0.1])
def test_the_anchor_is_judged_by_spearmans_correlation_of_all_its_answers_whatever_the_ticks(groups, step):
    table = STUDY.assign(baseline=step * STUDY["baseline"], follow_up=step * STUDY["follow_up"])
    expected = spearmanr(STUDY["rating"].map(WORDS.index), CHANGE).statistic
    assert rated(table, **groups, n_resamples=0).anchor_correlation.estimate == pytest.approx(expected)


def test_answers_of_unknown_order_are_ranked_by_their_two_groups():
    names = dict(zip(WORDS, "qwert", strict=True))
    result = rated(STUDY.assign(rating=STUDY["rating"].map(names)), changed=["r", "t"], unchanged=["q", "w", "e"])
    expected = spearmanr(STUDY["rating"].isin(WORDS[3:]), CHANGE).statistic
    assert result.anchor_correlation.estimate == pytest.approx(expected)


def test_a_stated_reliability_is_not_exact():
    large = mc.estimate_mic(simulated(n=200_000, proportion=0.8), **SIMULATED, score_reliability=0.8)
    ends = [large.evidence.model.at_reliability(reliability).mic for reliability in (0.78, 0.82)]
    assert large.model_based.mic.low < min(ends) < max(ends) < large.model_based.mic.high
