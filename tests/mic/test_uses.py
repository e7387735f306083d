"""Which number serves which use, and that a number in doubt serves none."""

import numpy as np
import pytest
from scipy.stats import ttest_ind

import mic_core as mc
from mic_core.reports.mic.answer import rule
from mic_core.reports.mic.uses import uses_table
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
    expected = [np.ceil(result.headline.estimate / step), np.ceil(detectable)]
    assert (result.uses["value"].iloc[:2] / step).tolist() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_threshold_for_responders_comes_with_the_steps_that_the_interval_allows(sign):
    table = STUDY.assign(baseline=sign * STUDY["baseline"], follow_up=sign * STUDY["follow_up"])
    result = rated(table, higher_is_better=sign > 0)
    low, high = np.ceil(sorted(np.abs([result.headline.low, result.headline.high])))
    assert low < high and uses_table(result)["Use"][0].endswith(f"(95% CI {low:g} to {high:g})")
    assert "exceed measurement error" not in mc.report_text(result)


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
def test_pure_noise_seldom_gets_a_number_and_is_called_unrelated(kind):
    sentences, rng = [], np.random.default_rng(5)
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
            sentences.append(rule(result))
        except mc.InputError as error:
            sentences.append(error.message)
    assert np.mean(["average patient" in sentence for sentence in sentences]) < 0.06
    assert np.mean(["unrelated" in sentence for sentence in sentences]) > 0.93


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
def test_fewer_than_half_of_the_unchanged_reach_the_threshold_for_responders(sign):
    # Everyone's score rises by 8 more than they feel, and the unchanged are those just under the threshold.
    rating = np.array(WORDS)[np.digitize(FELT, [-30, 3, 5.5, 14])]
    table = STUDY.assign(rating=rating, baseline=sign * STUDY["baseline"], follow_up=sign * STUDY["follow_up"])
    table.loc[rating == "No change", "follow_up"] += sign * 4
    result = rated(table, higher_is_better=sign > 0, score_reliability=0.8)
    threshold = sign * result.uses.at["responders", "value"]
    unchanged = sign * (table["follow_up"] - table["baseline"])[rating == "No change"]
    assert (unchanged >= threshold).mean() < 0.5 <= (unchanged >= threshold - 1).mean()
    assert threshold > sign * result.headline.estimate + 1


def test_a_weak_anchor_gives_no_number_for_any_use():
    noisy = FELT + np.random.default_rng(3).normal(0, 35, len(STUDY))
    result = rated(STUDY.assign(rating=np.array(WORDS)[np.digitize(noisy, [-40, -10, 10, 40])]), score_reliability=0.8)
    assert 0.1 < result.correlation < 0.3
    assert result.uses.isna().all(axis=None)


def test_the_median_of_the_next_answer_stands_in_for_a_mic_in_doubt():
    rating = np.array(WORDS)[np.digitize(FELT, [-25, -15, -4, 14])]
    result = rated(STUDY.assign(rating=rating), score_reliability=0.8)
    assert result.headline.high < 0 and not result.cannot_tell
    assert result.uses.at["responders", "value"] == np.ceil(CHANGE[rating == "A little better"].median())


def test_a_stated_reliability_is_not_exact():
    large = mc.estimate_mic(simulated(n=200_000, proportion=0.8), **SIMULATED, score_reliability=0.8)
    ends = [large.evidence.model.at_reliability(reliability).mic for reliability in (0.78, 0.82)]
    assert large.headline.low < min(ends) < max(ends) < large.headline.high
