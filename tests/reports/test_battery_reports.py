import io

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core import examples
from mic_core.battery.person import Person
from mic_core.reports.battery.sections import battery_report
from mic_core.reports.render.word import word_report
from mic_core.reports.render.workbook import workbook
from mic_core.reports.text import plain_text
from tests.samples.battery_cases import battery_of_a_group_with_no_baseline, battery_of_one_person
from tests.support import word_text

# The standard error of change is 10 √(2 × 0.5) = 10, so each index is a tenth of the change.
SIMPLE = mc.Norms(50, 10, 0.5)
PAIR = [mc.Measure("Recall", True, SIMPLE), mc.Measure("Errors", False, SIMPLE)]


def battery_sections(*parts, **more):
    return battery_report(mc.BatteryResult(*parts, **more)).sections


def sheets_of(sections):
    return pd.read_excel(io.BytesIO(workbook(sections)), sheet_name=None, engine="openpyxl")


def test_one_persons_word_report_and_workbook():
    result = battery_of_one_person()
    sections = battery_report(result).sections
    assert "A-17" in word_text(word_report("Reliable change", sections))
    assert list(sheets_of(sections)["Tests"]["verdict"] == "declined") == [True, False, False, True, False]


@pytest.mark.parametrize(
    ("retest", "sentence"),
    [
        ([50, 50], "0 of 2 scores declined and none improved"),
        (
            [70, 70],
            "1 of 2 scores declined and 1 improved; 9% to 10% of healthy people show at least that many declines.",
        ),
    ],
)
def test_a_persons_improvement_is_reported(retest, sentence):
    assert sentence in plain_text(battery_sections(mc.assess_battery([[[50, 50], retest]], PAIR), Person()))


def test_several_retests_are_each_set_against_the_baseline():
    scores = [[[50, 50], retest] for retest in ([30, 70], [32, 55], [np.nan, 48])]
    sections = battery_sections(mc.assess_battery(scores, PAIR), Person(retests=((1, ""), (2, "May"), (4, ""))))
    np.testing.assert_allclose(sheets_of(sections)["Tests"]["index"], [-2, 2, -1.8, 0.5, np.nan, -0.2])
    assert "Retest 2, May" in word_text(word_report("Reliable change", sections))


def test_a_trial_in_which_half_improved_says_so():
    scores = [[[60], [35]]] * 200 + [[[60], [58]]] * 196 + [[[60], [80]]] * 4
    sections = battery_sections(mc.assess_battery(scores, PAIR[1:]), range(400))
    assert "4 of 400 people (1%) declined and 200 (50%) improved; 5% of healthy people" in plain_text(sections)
    assert list(sheets_of(sections)["Tests"].iloc[0]) == ["Errors", "lower", 4, 196, 200]
    assert "first 300 of 400" in word_text(word_report("Group", sections))
    assert list(sections[1].blocks[0].shown["Person"][3:5]) == ["“399”", "“0”"]
    assert len(sections[1].blocks[0].shown) == len(sheets_of(sections)["People"]) == 400


def test_a_large_groups_workbook_keeps_everyone_and_says_what_it_lacks(monkeypatch):
    assessment = mc.assess_battery([[[50, 50], [30, 25]]] * 3, PAIR)
    assert "Recall: se" in sheets_of(battery_sections(assessment, "abc"))["People"]
    monkeypatch.setattr("mic_core.reports.battery.sections.MOST_CELLS", 10)
    sheets = sheets_of(battery_sections(assessment, "abc"))
    assert sheets["People"].iloc[:, -2:].to_numpy().tolist() == [["Recall", "Errors"]] * 3
    assert sheets["Text"]["text"].str.contains("CSV of results").any()


def test_a_groups_report():
    controls, squad = (mc.read_file(example.data) for example in (examples.CONTROLS, examples.SQUAD))
    columns = controls.frame.columns[1::2], controls.frame.columns[2::2]
    norms = mc.estimate_norms(mc.paired_scores(controls.frame, *columns), list("abcde"), [True] * 3 + [False] * 2)
    assessment, ids = mc.assess_battery(mc.paired_scores(squad.frame, *columns), norms), [f"=P{i}" for i in range(24)]
    sections = battery_sections(assessment, ids, files={"Controls": controls, "Group": squad})
    text = word_text(word_report("Reliable change", sections))
    for expected in (controls.digest, squad.digest, "=P23"):
        assert expected in text
    assert list(sheets_of(sections)["People"]["person"]) == ids


def test_a_workbook_with_no_baseline_keeps_the_direction_apart_from_the_verdict():
    tests = sheets_of(battery_report(battery_of_a_group_with_no_baseline()).sections)["Tests"]
    assert list(tests["better"]) == list(examples.CONTROLS_BETTER)
    assert list(tests[["worse_scores", "ordinary_scores", "better_scores"]].sum(axis=1)) == [24, 24, 24, 24, 22]
