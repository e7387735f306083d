import logging

import pandas as pd
import pyreadstat
import pytest

import mic_core as mc
from mic_core import examples
from mic_core.ui import faults
from mic_core.ui.analyse import study_results
from mic_core.ui.show import markdown
from tests.support import FIRST, FROM_R, SECOND, SIMULATED, simulated, workbook

STUDY = simulated(n=200, proportion=0.7, floor=0)[["baseline", "follow_up", "improved"]]
TABS = ("Distributions", "ROC and logistic curves", "Statistics", "Measurement error", "Methods and script")


def csv(table):
    return table.to_csv(index=False).encode()


def expected(table):
    return f"a rise of {mc.estimate_mic(table, **SIMULATED, n_resamples=0).headline.estimate:.1f} points"


@pytest.fixture
def page(visit):
    return visit("analyse")


@pytest.fixture
def analysed(page):
    return page.upload(csv(STUDY)).set("Which way is better", "higher")


def test_the_example_opens_in_one_click_with_every_view(page, saved_charts):
    page.click("Back pain example")
    assert f"a fall of {-FROM_R['improvement']['values']['adjusted']:.1f} points" in page.answer
    for name in (*TABS, "Subgroups"):
        page.tab("analysis view", name)
    assert "“Chronic” minus that of “Acute”" in page.text
    assert len(saved_charts) == 7


def test_the_direction_is_never_guessed(page):
    page.upload(csv(STUDY))
    assert not page.answer and "Say whether higher or lower" in page.text
    assert "probably reversed" in page.set("Which way is better", "lower").errors
    assert expected(STUDY) in page.set("Which way is better", "higher").answer


def test_a_corrected_file_of_the_same_name_gives_fresh_results(analysed):
    corrected = STUDY.assign(follow_up=STUDY["follow_up"] + 3)
    assert expected(corrected) in analysed.upload(csv(corrected)).answer
    assert expected(STUDY) in analysed.upload(csv(STUDY.assign(remark="x"))).answer


def test_the_last_result_does_not_pass_for_a_workbook_that_waits_for_its_sheet(analysed):
    rows = [list(STUDY), *STUDY[50:].to_numpy().tolist()]
    assert not analysed.upload(workbook(Notes=[["a", "b"], [1, 2]], Data=rows), "study.xlsx").answer
    assert not analysed.set("Several sheets", "Notes").answer
    assert expected(STUDY[50:]) in analysed.set("Sheet", "Data").answer


def test_a_binary_anchor_is_not_assumed_to_mean_deterioration(analysed):
    assert "mark the answers" in analysed.set("Find the MIC for", "deterioration").text


def test_a_subgroup_code_starts_left_out(analysed):
    analysed.upload(csv(STUDY.assign(sex=[9] * 10 + [1, 2] * 95))).set("Split by subgroup", "sex")
    assert "value in “sex”: 10 patients" in analysed.tab("analysis view", "Subgroups").text


def test_a_refused_file_and_a_change_of_page_keep_the_table_and_choices(analysed):
    assert "is empty" in analysed.upload(b"\n", "empty.csv").errors
    assert expected(STUDY) in analysed.answer
    assert expected(STUDY) in analysed.go("home").go("analyse").answer
    assert not analysed.click("Close file").answer


def test_a_bad_reliability_is_a_message(analysed):
    assert "enter 0.83" in analysed.set("Score reliability", "83").errors
    assert "smallest detectable change is" in analysed.set("Score reliability", "0,83").text


@pytest.mark.parametrize(("cell", "button"), [(999, "Treat as missing"), ("unknown", "Treat this text as missing")])
def test_one_click_settles_a_code(analysed, cell, button):
    coded = STUDY.astype(object)
    coded.loc[:9, "follow_up"] = cell
    analysed.upload(csv(coded))
    assert not analysed.answer and str(cell) in analysed.text
    assert expected(STUDY[10:]) in analysed.click(button).answer
    assert "10 with no change score" in analysed.text
    assert not analysed.click("Undo").answer


def test_one_click_settles_a_thousands_mark(analysed):
    large = STUDY.assign(baseline=STUDY["baseline"] + 960, follow_up=STUDY["follow_up"] + 960)
    analysed.upload(large.map("{:,}".format).to_csv(index=False, sep=";").encode())
    assert not analysed.answer
    assert expected(STUDY) in analysed.click("Decimal point").answer


def test_a_sheet_is_asked_for_and_long_data_are_reshaped(page):
    long = STUDY.rename_axis("id").reset_index().melt(["id", "improved"], var_name="visit", value_name="score")
    page.upload(workbook(Notes=[["a", "b"], [1, 2]], Data=[list(long), *long.to_numpy().tolist()]), "study.xlsx")
    page.set("Several sheets", "Data").set("The file has a row per visit", True).set("Patient id", "id")
    page.set("Visit column", "visit").set("Baseline visit", "baseline").set("Follow-up visit", "follow_up")
    assert expected(STUDY) in page.set("Which way is better", "higher").answer


def test_value_labels_are_shown_and_a_code_starts_left_out(page, tmp_path):
    coded = STUDY.assign(improved=[9, *(2 - STUDY["improved"][1:])])
    pyreadstat.write_sav(coded, tmp_path / "a.sav", variable_value_labels={"improved": {1: "Better", 2: "Same"}})
    page.upload((tmp_path / "a.sav").read_bytes(), "a.sav").set("Which way is better", "higher")
    assert expected(STUDY[1:]) in page.set("Group for “1 Better”", "changed").answer
    assert "1 with the answer “9”, left out" in page.text


def test_item_level_results_and_their_faults(page, items, saved_charts):
    page.click("Item-level example")
    assert f"anchor reliability of {FROM_R['items']['anchor_reliability']:.2f}, estimated from the items" in page.text
    assert "SRMR is 0.017" in page.tab("analysis view", "Items").text
    assert "not peer reviewed" in page.tab("analysis view", "Measurement error").text
    assert "model-based-by-score-reliability" in saved_charts

    page.upload(csv(items.assign(**{name: 4 - items[name] for name in (FIRST[0], SECOND[0])})))
    page.set("Which way is better", "higher").set("Item-level analysis", True)
    assert "against the other items" in page.errors and "An important improvement" in page.answer
    assert not page.set("Reverse-keyed items", [FIRST[0]]).errors


def test_separation_leaves_every_view_working(page):
    page.upload(csv(pd.DataFrame({"change": range(8), "improved": [0] * 4 + [1] * 4})))
    page.set("Which way is better", "higher")
    for name in TABS:
        assert "a rise of 3.50 points" in page.tab("analysis view", name).answer
    assert "No predictive MIC" in page.text


def test_an_unexpected_error_shows_and_logs_no_data(page, monkeypatch, caplog):
    def fail(table, *_):
        raise KeyError(table.source.data)

    monkeypatch.setattr(study_results, "run_analysis", fail)
    with caplog.at_level(logging.ERROR):
        page.widget(examples.BACK_PAIN.title).click().run()
    assert page.errors == faults.UNEXPECTED
    assert "KeyError" in caplog.text and "Much improved" not in caplog.text


def test_the_users_text_goes_into_code_spans():
    assert markdown("In “![a](b)”, “x `y`” and “Much better”") == "In “` ![a](b) `”, “`` x `y` ``” and “Much better”"
