import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mic_core as mc
from mic_core.examples import TRIAL
from mic_core.reports.render.word import word_report
from mic_core.reports.render.workbook import workbook
from mic_core.reports.text import plain_text
from mic_core.reports.trial import prose
from mic_core.reports.trial import sentences as words
from mic_core.reports.trial.cautions import caution
from mic_core.reports.trial.manuscript import trial_report
from mic_core.reports.trial.sections import patient_list, trial_sections
from mic_core.trial.pipeline import run_trial
from mic_core.trial.result import Caution
from tests.support import word_text
from tests.trial.support import FROM_R, count, from_changes, from_counts

CHANGES = st.lists(st.sampled_from([-9, 0, 5, 12, np.nan]), min_size=1, max_size=5)


def test_the_answer_has_the_rule_the_shares_the_difference_and_the_number_needed():
    # R gives 0.0524 to 0.3339 for the difference.
    assert words.answer(count(from_counts([56, 48], [70, 80]))) == (
        "A rise of 5 points or more was reached by 80.0% in “treated” and 60.0% in “control”: a difference of "
        "20.0 percentage points (95% CI 5.2 to 33.4), in favour of “treated”. The number needed to treat for one "
        "more patient to reach the threshold was 5.0 (95% CI 3.0 to 19.1)."
    )


@pytest.mark.parametrize(
    ("responders", "n", "options", "expected"),
    [
        ([5, 0], [56, 29], {}, "11.2 for benefit (5.2 or more for benefit, or 26.2 or more for harm)"),
        ([0, 0], [10, 20], {}, "infinite (3.6 or more for benefit, or 6.2 or more for harm)"),
        ([56, 48], [70, 80], {"reference": "treated"}, "5.0 for harm (3.0 to 19.1)"),
        (
            [56, 48],
            [70, 80],
            {"direction": "deterioration", "higher_is_better": False},
            "5.0 for harm (3.0 to 19.1)",
        ),
    ],
)
def test_the_number_needed_says_benefit_or_harm_and_is_no_plain_range_across_zero(responders, n, options, expected):
    result = count(from_counts(responders, n), **options)
    assert expected in mc.report_text(result)
    sentence = f"one {'fewer' if 'reference' in options else 'more'} patient to reach the threshold was 5.0 (95% CI 3.0"
    assert (sentence in words.answer(result)) == ("or more" not in expected)


@pytest.mark.parametrize(
    ("responders", "n", "options", "expected"),
    [
        ([56, 48], [70, 80], {}, "20.0 percentage points higher in “treated” (95% CI 5.2 to 33.4)"),
        (
            [56, 48],
            [70, 80],
            {"reference": "treated"},
            "20.0 percentage points lower in “control” (95% CI 5.2 to 33.4)",
        ),
        ([5, 0], [56, 29], {}, "8.9 percentage points higher in “treated” (95% CI 3.8 points lower to 19.3 higher)"),
        ([0, 0], [10, 20], {}, "the same in “treated” (95% CI 16.1 points lower to 27.8 higher)"),
    ],
)
def test_the_abstract_says_which_arm_was_higher(responders, n, options, expected):
    # The limits are those of Newcombe 1998, Table II.
    assert prose.abstract([count(from_counts(responders, n), **options)]).endswith(f"the proportion was {expected}.")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("", "The authors specified this threshold"),
        ("a pilot study.", "threshold is “a pilot study”. "),
    ],
)
def test_a_manuscript_says_where_its_threshold_came_from(source, expected):
    result = count(from_counts([56, 48], [70, 80]), threshold_source=source, threshold_interval=(4, 6))
    assert expected in mc.report_text(result)


@pytest.mark.parametrize(
    ("changes", "rule"),
    [
        ({}, "a fall of 10 points or more"),
        ({"threshold": -30, "change_as": "percent", "instrument": "ODI"}, "a fall in ODI of 30% of baseline or more"),
        ({"threshold": 0.074, "higher_is_better": True, "unit": "units"}, "a rise of 0.074 units or more"),
        ({"threshold": 1, "direction": "deterioration"}, "a rise of 1 point or more"),
        ({"threshold": 0}, "no change or a fall"),
        ({"score": "post", "baseline": (), "follow_up": (), "threshold": 7}, "a score of 7 or less"),
    ],
)
def test_the_rule_is_stated(changes, rule):
    assert words.rule(TRIAL.spec.replace(score_reliability=None, healthy=(), **changes)) == rule


CAUTIONS = {
    Caution.ONE_ARM: ({"a": [1, 9]}, {}, "Every patient is in arm “a”"),
    Caution.EMPTY_ARM: ({"a": [np.nan], "b": [1, 9], "c": [1]}, {}, "No patient in arm “a”.*Choose another reference"),
    Caution.NOBODY: ({"a": [-2, 3, 0], "b": [1, 1, 2]}, {}, "Changes run from −2 to 3"),
    Caution.EVERYBODY: ({"a": [5, 6, 6], "b": [9, 7, 8]}, {}, "Changes run from 5 to 9"),
    Caution.TINY_PERCENTAGE: ({"a": [0, 9], "b": [1]}, {"threshold": 0.3, "change_as": "percent"}, "give 30"),
    Caution.UNDEFINED_PERCENTAGE: ({"a": [0, 9], "b": [1, 3]}, {"change_as": "percent"}, "for 1 patient with"),
    Caution.DROPOUTS_MATTER: ({"a": [9, 1] * 20, "b": [9] * 20 + [np.nan] * 20}, {}, "Report both"),
    Caution.THRESHOLD_MATTERS: ({"a": [0] * 20, "b": [6] * 20}, {"threshold_interval": (4, 7)}, "its own interval"),
    Caution.CUTOFF_OUT_OF_REACH: ({"a": [0, 1], "b": [1, 5]}, {"score_reliability": 0.8}, "Give the mean and SD"),
    Caution.ANALYSES_DISAGREE: ({"a": [4, 4, 4, 3] * 10, "b": [5, 5, 5, 0] * 10}, {}, "Report both"),
    # The baseline's SD is 25 or so, and a reliable change is about 31.
    Caution.BELOW_RELIABLE_CHANGE: ({"a": [0, 1], "b": [1, 5]}, {"score_reliability": 0.8}, "less than a reliable"),
}


@pytest.mark.parametrize("found", Caution)
def test_every_finding_arises_and_has_words(found):
    arms, options, expected = CAUTIONS[found]
    frame = from_changes(**arms)
    if found in (Caution.UNDEFINED_PERCENTAGE, Caution.CUTOFF_OUT_OF_REACH, Caution.BELOW_RELIABLE_CHANGE):
        frame.loc[0, "pre"] = 0
    result = count(frame, **options)
    assert found in result.findings
    assert re.search(expected, caution(found, result).in_full)
    assert caution(found, result).text in plain_text(trial_sections(result))


@settings(max_examples=25)
@given(st.lists(CHANGES, min_size=1, max_size=6), st.booleans())
def test_any_small_trial_is_told_without_a_gap_in_its_words(arms, ranged):
    frame = from_changes(**{f"arm {place}": changes for place, changes in enumerate([*arms, [1, 2]])})
    frame["pre"] += np.arange(len(frame)) % 2
    report = trial_report(count(frame, score_reliability=0.8, threshold_interval=(2, 7) * ranged))
    text = plain_text(report.sections)
    assert not {"nan", "inf", "None", "nan%"} & set(text.replace("None needed", "").replace("(", " ").split())


def test_the_report_and_the_workbook_hold_the_result_and_no_patient():
    parts = trial_sections(run_trial(TRIAL.spec, mc.read_file(TRIAL.data)))
    text, sheets = (
        word_text(word_report("Trial", parts)),
        pd.read_excel(io.BytesIO(workbook(parts)), None, engine="openpyxl"),
    )
    complete, everyone = FROM_R["complete"], FROM_R["everyone"]
    assert f"{complete['responders'][0]} of {everyone['n'][0]}" in text
    assert f"cutoff of {FROM_R['cutoff']:.1f}" in text and "Jacobson" in text
    gaps = sheets["Differences"][["low", "high"]].to_numpy()
    assert gaps == pytest.approx(np.array([complete["difference"], everyone["difference"]]))
    assert "T001" not in text + "".join(sheet.to_csv() for sheet in sheets.values())


def test_a_manuscript_cites_the_appendix_by_its_own_numbers():
    text = mc.report_text(mc.run([TRIAL.spec, TRIAL.spec.replace(threshold=-20)], TRIAL.data))
    for citation, caption in [
        ("the missing results (Table A1)", "Table A1. Patients with and without a result"),
        ("in full (Tables A3 and A4)", "Table A3. Patients with a fall of 20 points or more"),
        ("categories are in Table A5 and Figures A2 and A3", "Table A5. Clinical significance"),
        ("Table 3 compares the thresholds", "Table 3. The patients who reached each threshold"),
        ("Table 4 gives the means", "Table 4. Mean (SD) scores"),
    ]:
        assert citation in text and caption in text


@pytest.mark.parametrize("visits", [["post"], ["early", "post"]])
def test_a_further_threshold_is_analysed_as_if_it_were_the_only_one(visits):
    frame = from_changes(a=[9, 1] * 20, b=[9] * 20 + [np.nan] * 20)
    frame["early"] = frame["pre"] + 6
    spec = count(frame).spec
    specs = [spec.replace(threshold=threshold, follow_up=visit) for threshold in (20, 5) for visit in visits]
    report = trial_report(*mc.run(specs, frame))

    # At a rise of 5, 20 of 40 respond in arm a. In arm b, all 20 with a result do, which is also 20 of 40.
    where = "for a rise of 5 points or more" + (" at “post”" if len(visits) > 1 else "")
    for text in (plain_text(report.sections), plain_text(report.document())):
        assert re.search(r"Responders: Arm b +20 of 20, 100.0% \(.*\) +20 of 40, 50.0%", text)
        assert re.search(r"Number needed to treat: Arm b +2.0 for benefit \(.*\) +infinite", text)
    assert f"The missing results matter, {where}." in plain_text(report.sections)
    assert f"F{where[1:]}, whether the arms differ depends on how" in plain_text(report.document())
    sheets = pd.read_excel(io.BytesIO(workbook(report.document())), None, engine="openpyxl")
    differences = sheets["Differences" if len(visits) == 1 else "post differences"]
    assert differences[["threshold", "difference"]].to_numpy().tolist() == [[20, 0], [20, 0], [5, 0.5], [5, 0]]


def test_the_list_of_patients_names_each_and_keeps_text_as_text():
    data = b"id,arm,pre,post,note\n=A1,a,30,10,x\nA2,a,20,,y\nA3,b,25,24,z\nA4,b,35,50,z\n"
    spec = count(mc.read_table(data), higher_is_better=False, threshold=-5, score_reliability=0.9).spec
    listed = pd.read_csv(io.BytesIO(patient_list([run_trial(spec, mc.read_file(data))])), keep_default_na=False)
    assert list(listed["id"]) == ["'=A1", "A2", "A3", "A4"] and "note" not in listed
    assert list(listed["responder"]) == ["yes", "", "no", "no"]
    assert list(listed["category"]) == ["recovered", "", "unchanged", "deteriorated"]
