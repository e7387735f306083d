import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mic_core as mc
from mic_core.examples import TRIAL
from mic_core.reports.trial.sections import patient_list
from mic_core.tables.table import Table
from mic_core.trial.pipeline import count_responders, run_trial
from mic_core.trial.result import Caution
from scripts import make_trial
from tests.support import ROOT
from tests.trial.support import FROM_R, count, from_changes, from_counts

KNEES = ROOT.parent / "shared" / "data" / "nhs_knee_2018_19.csv"
CHANGES = st.lists(st.integers(-15, 15), min_size=1, max_size=25)


def assert_as_in_r(tally, case):
    arms, (gap,) = tally.arms.iloc[::-1], tally.differences.itertuples()
    assert (list(arms["responders"]), list(arms["n"])) == (case["responders"], case["n"])
    assert arms[["low", "high"]].to_numpy() == pytest.approx(np.array([case["treated"], case["control"]]), abs=1e-9)
    assert [gap.low, gap.high] == pytest.approx(case["difference"], abs=1e-9)


@pytest.mark.parametrize("case", FROM_R["tables"], ids=lambda case: str(case["responders"]))
def test_intervals_are_those_of_r(case):
    assert_as_in_r(count(from_counts(case["responders"], case["n"]), confidence_level=case["level"]), case)


def test_the_example_is_counted_as_in_r():
    table = mc.read_table(TRIAL.data)
    result = run_trial(TRIAL.spec, table)
    assert_as_in_r(result, FROM_R["complete"])
    assert_as_in_r(result.missing_as_no_response, FROM_R["everyone"])
    assert_as_in_r(run_trial(TRIAL.spec.replace(threshold=-30, change_as="percent"), table), FROM_R["percent"])
    state = count_responders(table, score="disability_follow_up", arm="arm", threshold=20, higher_is_better=False)
    assert_as_in_r(state, FROM_R["state"])
    assert result.findings == ("below_reliable_change",)


def test_the_example_is_what_its_script_makes():
    assert TRIAL.data.decode().splitlines() == make_trial.trial_text().splitlines()


@pytest.mark.skipif(not KNEES.exists(), reason="the outside data sets are absent")
def test_first_and_repeated_knee_operations():
    result = count_responders(
        mc.read_table(KNEES),
        baseline="Knee Replacement Pre-Op Q Score",
        follow_up="Knee Replacement Post-Op Q Score",
        where={"Post-Op Q Sucess": [1, 2, 3, 4, 5]},
        arm="Revision Flag",
        reference=1,
        threshold=10,
        higher_is_better=True,
    )
    assert result.arms[["responders", "n"]].to_numpy().tolist() == [[1028, 1610], [33696, 42470]]
    assert list(result.differences.loc[0, ["low", "high"]]) == pytest.approx([0.13146, 0.17897], abs=5e-6)


def test_the_number_needed_to_treat_is_one_over_the_difference():
    gaps = [count(from_counts(x, [10, 10])).differences.loc["treated", "nnt"] for x in ([7, 2], [2, 6], [3, 3])]
    assert gaps == pytest.approx([2, -2.5, np.inf])


@given(CHANGES, CHANGES, st.integers(0, 12), st.sampled_from([0.1, 1 / 3, 7, 1e-4]))
def test_scale_and_direction_leave_the_count_alone(first, second, threshold, step):
    frame = from_changes(a=first, b=second)
    expected = [sum(change >= threshold for change in changes) for changes in (first, second)]
    for sign in (1, -1):
        scaled = frame.assign(pre=sign * step * frame["pre"] + 0.7, post=sign * step * frame["post"] + 0.7)
        result = count(scaled, threshold=sign * step * threshold, higher_is_better=sign > 0)
        assert list(result.arms["responders"]) == expected
        worse = count(scaled, threshold=sign * step * threshold, higher_is_better=sign < 0, direction="deterioration")
        assert list(worse.arms["responders"]) == expected


@given(CHANGES, CHANGES)
def test_the_curve_is_the_result_at_each_threshold(first, second):
    frame = from_changes(a=first, b=second)
    curve = count(frame).curve.loc[["b"]]
    for row in curve[curve["threshold"] >= 0][::4].itertuples():
        there = count(frame, threshold=row.threshold).differences.loc["b"]
        assert (row.difference, row.low, row.high) == pytest.approx(tuple(there[["difference", "low", "high"]]))


def test_a_percentage_is_reached_exactly_and_undefined_from_zero():
    frame = pd.DataFrame({"pre": [0.3, 3, 10, 0, -2, 0, np.nan], "post": [0.2, 2, 7, 0, -4, np.nan, 3]})
    result = count(frame, arm=None, threshold=-100 / 3, higher_is_better=False, change_as="percent")
    assert list(result.people["responder"].iloc[:3]) == [True, True, False]
    assert result.people["responder"].iloc[3:].isna().all()
    counts = {"patients": 7, "no_follow_up": 1, "no_baseline": 1, "undefined": 2, "analysed": 3}
    assert result.dropouts.iloc[0].to_dict() == counts
    assert result.findings == (Caution.UNDEFINED_PERCENTAGE,)
    with pytest.raises(mc.InputError, match="baseline of 0"):
        count(frame.iloc[3:], arm=None, change_as="percent")


@pytest.mark.parametrize(
    "options",
    [
        {"threshold": 7.5, "higher_is_better": False},
        {"threshold": -7.5},
        {"threshold": 7.5, "direction": "deterioration"},
        {"threshold": 30, "higher_is_better": False, "change_as": "percent"},
    ],
)
def test_a_threshold_with_the_wrong_sign_is_refused(options):
    with pytest.raises(mc.InputError, match=f"Change its sign.*threshold={-options['threshold']}"):
        count(from_changes(a=[1, 9]), **options)


def test_every_row_is_counted_once():
    frame = from_changes(a=[9, 1, np.nan, 9], b=[9, np.nan, np.nan, 1]).assign(id=range(8), site=1)
    frame.loc[3, "arm"], frame.loc[7, "site"] = None, 2
    twice = pd.concat([frame.assign(post=np.nan).iloc[:1], frame, frame], ignore_index=True)
    result = count(twice, where={"site": [1]}, repeated_ids="first")
    assert result.patients.left_out == {"filtered": 2, "repeated": 8, "no_arm": 1}
    assert result.missing_as_no_response.arms[["responders", "n"]].to_numpy().tolist() == [[1, 3], [1, 3]]
    assert list(result.arms["n"]) == [2, 1]


def test_a_dropout_who_is_there_twice_raises_the_question():
    frame = from_changes(a=[9, 1, np.nan, np.nan]).assign(id=[1, 2, 3, 3])
    with pytest.raises(mc.InputError, match="repeat an earlier id"):
        count(frame)
    assert count(frame, repeated_ids="all").dropouts.loc["a", "no_follow_up"] == 2


def test_the_list_of_patients_names_them_by_the_chosen_column():
    frame = from_changes(a=[9, 1, 3]).assign(id=[1, 2, 3], screening=["S-7", "S-4", "S-9"])
    listed = pd.read_csv(io.BytesIO(patient_list([count(frame, id_column="screening")])))
    assert list(listed["screening"]) == ["S-7", "S-4", "S-9"] and "id" not in listed
    with pytest.raises(mc.InputError, match="hospital number"):
        count(frame, id_column="hospital number")


def test_a_patient_without_a_follow_up_row_is_a_dropout_of_their_arm():
    rows = [(1, 0, "a", 10), (1, 8, "a", 19), (2, 0, "a", 12), (3, 0, "b", 11), (3, 8, "b", 12), (4, 0, "b", 13)]
    long = pd.DataFrame(rows, columns=["id", "week", "arm", "score"])
    wide = mc.to_wide(long, id="id", visit="week", baseline=0, follow_up=8)
    arm = next(name for name in wide.columns if name.startswith("arm"))
    result = count(wide, baseline="score (0)", follow_up="score (8)", arm=arm, reference="a", missing=None)
    assert list(result.dropouts["no_follow_up"]) == [1, 1]


def test_the_reference_is_named_or_found():
    frame = from_changes(Drug=[9], Placebo=[1], Active=[9])
    assert list(count(frame).arms.index) == ["Placebo", "Active", "Drug"]
    assert list(count(frame, reference=" drug").differences.index) == ["Active", "Placebo"]
    coded = frame.assign(arm=[1, 2, 99])
    assert list(count(coded).arms.index) == [1, 2, 99]
    spec = count(coded, missing={"arm": [99], "post": []}).spec.replace(reference=None)
    labelled = run_trial(spec, replace(Table(coded), value_labels={"arm": {1: "Drug", 2: "Sham"}}))
    assert (labelled.patients.names, labelled.patients.left_out["no_arm"]) == (["Sham", "Drug"], 1)


def test_the_threshold_s_interval_shows_whether_it_matters():
    frame = from_changes(control=[0] * 20 + [9] * 20, treated=[6] * 20 + [9] * 20)
    result = count(frame, threshold_interval=(7, 4))
    assert result.across_interval.loc["treated"].to_dict() == {"least": 0, "most": 0.5, "steady": False}
    assert Caution.THRESHOLD_MATTERS in result.findings
    assert count(frame, threshold_interval=(1, 6)).findings == ()


def test_an_empty_arm_leaves_the_others_their_result():
    result = count(from_changes(a=[9, 1], b=[np.nan], c=[9, 9]))
    assert list(result.differences["difference"]) == pytest.approx([np.nan, 0.5], nan_ok=True)
    assert result.arms.loc["b", ["share", "low", "high"]].isna().all()
    assert result.findings == (Caution.EMPTY_ARM,)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reference": "c"}, "no patient has “c” in “arm”, which holds “a” and “b”"),
        ({"arm": "pre"}, "both a score and the arm"),
        ({"arm": "empty"}, "“empty” is empty"),
        ({"arm": "many"}, "14 different values"),
        ({"arm": "army"}, "Did you mean “arm”"),
        ({"arm": None, "reference": "a"}, "needs the column"),
        ({"threshold": "5"}, "must be a number"),
        ({"threshold": np.nan}, "must be a number"),
        ({"threshold_interval": (6, 8)}, "either side"),
        ({"higher_is_better": "yes"}, "True or False"),
        ({"healthy": (1, 2)}, "score reliability too"),
        ({"confidence_level": 95}, "enter 0.95"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    frame = from_changes(a=range(7), b=range(7)).assign(empty=np.nan, many=range(14))
    with pytest.raises(mc.InputError, match=message):
        count(frame, **options)


def test_choices_are_saved_and_loaded():
    spec = TRIAL.spec.replace(threshold_interval=(-12, -8.5), threshold_source="A paper", where={"site": [1]})
    assert mc.load_specs(mc.save_specs([spec])) == [spec]
