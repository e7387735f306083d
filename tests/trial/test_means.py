"""Mean differences, risk ratios and several visits."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.specs.reshaping import Reshaping
from mic_core.trial.visits import at_visit, in_order_of_time, visits_in_file_order
from tests.trial.support import count, from_changes

THREE_ARMS = pd.DataFrame(
    {
        "arm": np.repeat(["placebo", "low", "high"], 15),
        "pre": np.fromstring(
            "34 27 29 33 26 31 32 18 15 20 20 33 34 14 24 32 16 31 16 24 31 20 21 "
            "20 29 19 35 23 24 25 26 26 25 35 31 31 29 27 21 35 24 18 32 17 32",
            sep=" ",
        ),
        "post": np.fromstring(
            "27 23 nan 16 19 24 26 11 13 14 15 30 23 14 24 20 12 22 13 nan 22 20 9 "
            "18 21 12 32 20 13 18 19 16 19 22 22 25 16 18 12 23 11 9 19 15 25",
            sep=" ",
        ),
    }
)


def test_three_arms_match_r():
    result = count(THREE_ARMS, threshold=-7, higher_is_better=False)
    # f <- lm(post ~ pre + arm); cbind(coef(f), confint(f))
    from_lm = [-2.90527320, -5.49490681, -0.31563959, -0.97242993, -3.60395381, 1.65909394]
    assert result.mean_differences.loc[["high", "low"]].to_numpy().ravel() == pytest.approx(from_lm, abs=1e-7)
    # g <- glm(post - pre <= -7 ~ arm, binomial("log")); exp(cbind(coef(g), confint.default(g)))
    from_glm = [1.866667, 0.968995, 3.595938, 1.333333, 0.626009, 2.839860]
    ratios = result.differences.loc[["high", "low"], ["ratio", "ratio_low", "ratio_high"]]
    assert ratios.to_numpy().ravel() == pytest.approx(from_glm, rel=1e-4)
    assert result.means.at["high", "follow_up"] == pytest.approx(THREE_ARMS["post"][30:].mean())


def test_the_threshold_sorts_patients_into_improved_stable_and_worsened():
    frame = from_changes(control=[5, 4, -4, -5, -9, np.nan], treated=[6, 5, 0])
    expected = [[1, 2, 2], [2, 1, 0]]
    assert count(frame).changes.to_numpy().tolist() == expected
    assert count(frame, threshold=-5, direction="deterioration").changes.to_numpy().tolist() == expected


@pytest.mark.parametrize(
    ("gain", "matters", "verdict"),
    [
        (10, 5, "shows a benefit that is important"),
        (10, 10, "shows a benefit that may or may not be important"),
        (10, 15, "shows a benefit that is too small"),
        (-10, 5, "shows a harm that is important"),
        (0, 5, "rules out an important difference either way"),
        (1, 2, "an important benefit, and rules out an important harm"),
        (0, 1, "rules out neither"),
    ],
)
@pytest.mark.parametrize("sign", [1, -1])
def test_the_interval_is_judged_against_the_difference_that_matters(gain, matters, verdict, sign):
    """The interval reaches 1.6 points to either side of the gain."""
    noise = np.tile([-3.0, 3.0], 15)
    frame = from_changes(control=sign * noise, treated=sign * (noise + gain))
    assert verdict in mc.report_text(
        count(frame, threshold=sign * 5, higher_is_better=sign > 0, between_groups=matters)
    )


def test_analyses_that_disagree_are_named():
    frame = from_changes(control=np.tile([4, 4, 4, 3], 10), treated=np.tile([5, 5, 5, 0], 10))
    assert "analyses_disagree" in count(frame).findings
    assert (
        "analyses_disagree"
        not in count(from_changes(control=np.tile([0, 1], 20), treated=np.tile([5, 6], 20))).findings
    )


def test_an_interval_with_the_wrong_signs_is_told_so():
    with pytest.raises(mc.InputError, match="wrong signs"):
        count(THREE_ARMS, threshold=-7, higher_is_better=False, threshold_interval=(5, 9))


def test_the_visits_of_a_long_file_are_those_of_the_wide_one():
    wide = THREE_ARMS.assign(late=THREE_ARMS["post"][::-1].to_numpy() - 2, id=range(45))
    long = wide.melt(["id", "arm"], ["pre", "post", "late"], "visit", "pain").dropna()
    reshaping = {"id": "id", "visit": "visit", "baseline": "pre", "follow_up": "post"}
    rule = {"threshold": -7, "higher_is_better": False}
    spec = mc.TrialSpec(baseline="pain (pre)", follow_up="pain (post)", arm="arm (pre)", reshaping=reshaping, **rule)
    results = [mc.run(visit, long) for visit in (spec, at_visit(spec, "late", []))]
    alone = mc.count_responders(wide, baseline="pre", follow_up="late", arm="arm", **rule)
    pd.testing.assert_frame_equal(results[1].mean_differences, alone.mean_differences)
    pd.testing.assert_frame_equal(results[1].dropouts, alone.dropouts)
    assert "“late”, the last of 2 follow-up" in mc.report_text(results)
    with pytest.raises(mc.InputError, match="differ in more than"):
        mc.report_text([results[0], mc.run(results[1].spec.replace(where={"arm (pre)": ["placebo", "low"]}), long)])


@pytest.mark.parametrize(
    ("in_file", "expected"),
    [
        (["Month 3", "Week 26", "Week 6"], ["Week 6", "Month 3", "Week 26"]),
        (["12-month follow-up", "3-month follow-up"], ["3-month follow-up", "12-month follow-up"]),
        ([12, 0, 4], [0, 4, 12]),
        (["Besuch 10", "Besuch 2"], ["Besuch 2", "Besuch 10"]),
        (["Post-treatment", "3-month follow-up", "12-month follow-up"], None),
        (["Semaine 6", "Mois 3", "Mois 12"], None),
        (["pain_post", "pain_6m"], None),
    ],
)
def test_visits_have_an_order_only_if_their_names_give_times(in_file, expected):
    assert in_order_of_time(in_file) == expected


def test_a_missed_visit_does_not_upset_the_files_order():
    rows = [("a", "Start"), ("a", "Late"), ("b", "Start"), ("b", "Early"), ("b", "Late"), ("c", "Extra")]
    long = pd.DataFrame(rows, columns=["id", "visit"])
    assert visits_in_file_order(long, Reshaping("id", "visit", "Start", "Late")) == ["Start", "Early", "Late", "Extra"]
