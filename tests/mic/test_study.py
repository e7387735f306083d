import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.patients.scoring import compute_scores
from mic_core.specs.base import Scoring
from tests.support import (
    BACK_PAIN,
    FIRST,
    IMPROVED,
    ITEMS,
    MIDDLE,
    SECOND,
    SIMULATED,
    WORSE,
    codes,
    from_changes,
    simulated,
)


def test_every_row_is_counted_once(back_pain):
    flow = mc.estimate_mic(back_pain, **BACK_PAIN | {"unchanged": ["no change "]}, n_resamples=0).study.flow
    counts = back_pain.dropna()["global_rating"].value_counts()
    assert (flow.received, flow.no_score, flow.no_anchor) == (442, 4, 2)
    assert flow.left_out == counts.drop([*IMPROVED, "No change"]).to_dict()
    assert flow.used == counts[[*IMPROVED, "No change"]].sum()


def test_equal_changes_are_equal_despite_floating_point():
    frame = pd.DataFrame({"a": [0.1, 0.2, 0.7], "b": [0.3, 0.4, 0.9]})
    assert list(compute_scores(frame, Scoring(baseline="a", follow_up="b")).value) == [0.2] * 3


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [6, np.nan, np.nan]),
        ({"combine": "mean"}, [1.5, np.nan, np.nan]),
        ({"prorate": 0.75}, [6, 8, np.nan]),
        ({"prorate": 0.5, "combine": "mean"}, [1.5, 2, 4]),
        ({"reverse": ["a"]}, [10, np.nan, np.nan]),
    ],
)
def test_a_missing_item_is_never_zero(options, expected):
    first = pd.DataFrame([[0, 1, 2, 3], [1, 2, 3, np.nan], [4, 4, np.nan, np.nan]], columns=list("abcd"))
    frame = first.assign(**dict.fromkeys("wxyz", 1))
    scores = compute_scores(frame, Scoring(baseline=list("abcd"), follow_up=list("wxyz"), **options))
    np.testing.assert_array_equal(scores.visits[:, 0], expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"changed": ["Cured"]}, "changed group is empty.*“Cured” in “global_rating”"),
        ({"unchanged": []}, "not changed group is empty"),
        ({"unchanged": ["much improved"]}, "in both groups"),
        ({"higher_is_better": True}, "direction or the groups are probably reversed"),
        ({"higher_is_better": None}, "State whether"),
        ({"higher_is_better": "no"}, "State whether"),
        ({"direction": "better"}, "“improvement” or “deterioration”"),
        ({"baseline": "phase"}, "“phase” holds “Acute” in data row 1, which is text"),
        ({"baseline": "disability_follow_up"}, "chosen twice"),
        ({"follow_up": "copy"}, "no variation in the change from “disability_baseline” to “copy”"),
        ({"change": "copy"}, "Choose either"),
        ({"anchor_reliability": 0}, "anchor reliability must be above 0"),
        ({"score_reliability": 83}, "enter 0.83"),
        ({"anchor_reliability": float("nan")}, "must be a number"),
        ({"n_resamples": 10**7}, "from 0 to 100,000"),
        ({"confidence_level": 95}, "enter 0.95"),
        ({"missing": [999]}, "by column"),
    ],
)
def test_bad_input_names_the_cause(back_pain, change, message):
    with pytest.raises(mc.InputError, match=message):
        mc.estimate_mic(back_pain.assign(copy=back_pain["disability_baseline"]), **BACK_PAIN | change)


@pytest.mark.parametrize(
    ("settings", "options", "expected"),
    [
        ({}, {}, set()),
        ({"sd_change": 2}, {}, {"weak_anchor"}),
        ({"proportion": 0.9}, {}, {"extreme_proportion"}),
        ({"gmic": -3}, {}, {"wrong_sign"}),
        ({}, {"anchor_reliability": 0.4}, {"reliability_too_low"}),
        ({"ceiling": 68}, {}, {"ceiling"}),
        ({"ceiling": 60, "proportion": 0.7}, {}, {"ceiling"}),
        ({"floor": 31}, {}, {"floor"}),
        ({"skew": 1.5}, {}, {"skewed_change"}),
        ({"present_state_bias": 0.5}, {}, {"present_state_bias"}),
        ({"n": 40}, {}, {"small_group"}),
        ({"gmic": 8}, {"score_reliability": 0.8}, {"below_detectable"}),
    ],
)
def test_each_finding_appears_when_it_applies(settings, options, expected):
    assert (
        codes(mc.estimate_mic(simulated(**settings), **SIMULATED, **options, n_resamples=0)) - {"roc_ties"} == expected
    )


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ({"changed": ["Much improved"], "unchanged": ["Completely recovered", *MIDDLE, *WORSE]}, "groups_out_of_order"),
        ({"changed": ["Much improved", "Completly recovered"]}, "unseen_answers"),
        ({"follow_up": "disability_12m", "anchor": "gpe_3m"}, "anchor_from_other_visit"),
    ],
)
def test_likely_slips_in_the_anchor_are_pointed_out(back_pain, change, finding):
    table = back_pain.assign(disability_12m=back_pain["disability_follow_up"], gpe_3m=back_pain["global_rating"])
    table.loc[table["global_rating"].isin(MIDDLE), "disability_follow_up"] += 15
    slipped, right = (
        mc.estimate_mic(table, **arguments, n_resamples=0) for arguments in (BACK_PAIN | change, BACK_PAIN)
    )
    assert finding in codes(slipped) - codes(right)
    assert len(mc.explain(slipped)) == len(slipped.findings)


def test_an_unmarked_reversed_item_is_pointed_out(items):
    flipped = items.assign(**{name: 4 - items[name] for name in (FIRST[2], SECOND[2])})
    found = mc.estimate_mic(flipped, **ITEMS, n_resamples=0).findings
    assert [f.values for f in found if f.code == "items_against_rest"] == [{"items": [FIRST[2]]}]


def test_items_are_judged_against_each_other(items):
    with pytest.raises(mc.InputError, match="from 1 to 5, but the follow-up items from 0 to 4"):
        mc.estimate_mic(items.assign(**{name: items[name] + 1 for name in FIRST}), **ITEMS)
    assert "items_paired_oddly" in codes(mc.estimate_mic(items, **ITEMS | {"follow_up": SECOND[::-1]}, n_resamples=0))
    items.loc[0, SECOND[1]] = 6
    with pytest.raises(mc.InputError, match=f"“{SECOND[1]}” holds 6"):
        mc.estimate_mic(items, **ITEMS)
    assert mc.estimate_mic(items, **ITEMS, missing={SECOND[1]: [6]}, n_resamples=0).n == 799


def test_the_smallest_detectable_change():
    table = simulated(gmic=8)
    result = mc.estimate_mic(table, **SIMULATED, score_reliability=0.8, n_resamples=0)
    smallest, change = 1.959964 * np.sqrt(2 * 0.2) * table["baseline"].std(), table["follow_up"] - table["baseline"]
    found = result.detectability
    assert found.smallest == pytest.approx(smallest)
    assert (found.both, found.reliable_only) == ((change > smallest).mean(), 0)
    assert found.neither == (change < result.headline.estimate).mean()
    assert found.both + found.important_only + found.neither == pytest.approx(1)


def test_a_change_score_cannot_give_the_model_based_mic():
    result = from_changes([1, 2, 5], [3, 6, 7], score_reliability=0.8)
    assert "model_based" not in result.estimates and result.detectability is None
