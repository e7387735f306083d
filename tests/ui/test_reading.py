"""How this file was read."""

import pandas as pd
import pyreadstat
import pytest

import mic_core as mc
from mic_core.ui.files.work import reading_for
from tests.support import workbook
from tests.tables.people import STUDY, rows_of, sheet_of, text_of
from tests.tables.test_as_the_sheet_shows import with_hidden_sheet, xlsx
from tests.tables.test_transport_portable import portable, two_datasets
from tests.ui.analysing import chosen

PANEL = "How this file was read"
HEADER, *PEOPLE = rows_of(STUDY)
MEAN = ["Mittel", *STUDY[["pre", "post"]].mean().round(2), None]


@pytest.fixture
def page(visit):
    return visit("analyse")


def roles(page):
    (frame,) = (table.value for table in page.app.dataframe if "⋮" in set(table.value.iloc[:, 0]))
    return dict(frame.iloc[:, :2].to_numpy())


def controls(page):
    return {box.label for box in page.app.selectbox} & {"Separator", "Encoding"}


def test_every_skipped_row_is_marked(page):
    page.upload(text_of([["Knee study"], HEADER, *PEOPLE[:30], HEADER, *PEOPLE[30:], MEAN])).click(PANEL)
    marked = {row: role for row, role in roles(page).items() if role != "Data" and row != "⋮"}
    assert marked == {
        "1": "Skipped: above the header",
        "2": "Header",
        "33": "Skipped: header again",
        "64": "Skipped: mean",
    }


def test_a_correction_is_shown_first_and_then_saved_with_the_choices(page):
    page.upload(text_of([HEADER, *PEOPLE])).set("Which way is better", True).tick("4", "5").click(PANEL)
    page.set("Last row of data", "56").set("Rows to leave out", "3, 10-11")
    assert roles(page)["10"] == "Skipped: your choice" and "60 rows, 4 columns" in page.text
    assert "52 rows, 4 columns" in page.click("Read it this way").text
    assert chosen(page).arguments()["reading"] == {"last_row": 56, "skip_rows": [3, 10, 11]}
    assert "60 rows, 4 columns" in page.click(PANEL).click("Start again").text


def test_a_slip_in_a_control_changes_nothing(page):
    page.upload(text_of([HEADER, *PEOPLE])).click(PANEL).set("Header rows", "top").click("Read it this way")
    assert "is no row" in page.text and "60 rows, 4 columns" in page.text


def test_a_file_in_doubt_can_be_seen_and_settled(page):
    page.upload(text_of([HEADER, ["week", 0, 12, 12], *PEOPLE])).click(PANEL)
    assert roles(page)["2"] == "In doubt"
    assert "60 rows, 4 columns" in page.set("First row of data", "3").click("Read it this way").text


def test_the_encoding_can_be_chosen(page):
    page.upload(text_of([["id", "début", "fin", "note"], *PEOPLE]).decode().encode("mac_roman")).click(PANEL)
    page.set("Encoding", "mac_roman").click("Read it this way")
    assert "début" in page.widget("Baseline score").options


def test_controls_are_offered_only_where_they_have_an_effect(visit, tmp_path):
    def spss(label):
        pyreadstat.write_sav(pd.DataFrame({"x": [1.0, 2.0]}), tmp_path / "a.sav", column_labels=[label])
        return (tmp_path / "a.sav").read_bytes()

    accented = [["id", "début", "fin", "note"], *PEOPLE]
    for data, offered in (
        (text_of([HEADER, *PEOPLE]), {"Separator"}),
        (text_of(accented), {"Separator", "Encoding"}),
        (sheet_of(accented), set()),
        (spss("Score"), set()),
        (spss("Début"), {"Encoding"}),
        (portable(tmp_path, "café"), set()),
    ):
        assert controls(visit("analyse").upload(data).click(PANEL)) == offered


def test_a_hidden_sheet_is_marked_before_and_after_the_choice(page):
    page.upload(with_hidden_sheet(Old=[HEADER, *PEOPLE[:9]], New=[HEADER, *PEOPLE]), "study.xlsx")
    assert page.widget("Several sheets").options == ["Old (hidden)", "New"]
    assert "is hidden in the workbook" in page.set("Several sheets", "Old").text
    assert page.widget("Sheet").options == ["Old (hidden)", "New"]


def test_a_dataset_is_chosen_and_changed(page, tmp_path):
    page.upload(two_datasets(tmp_path), "study.xpt")
    assert "3 rows, 2 columns" in page.set("Several datasets", "DM").text
    assert "60 rows, 4 columns" in page.set("Dataset", "SCORES").text


def test_formulas_without_results_wait_for_an_answer_that_is_saved(page):
    page.upload(xlsx([HEADER, [0, 40, "=B2+5", 4], *PEOPLE]), "study.xlsx")
    assert "never calculated: C2" in page.text and "61 rows" not in page.text
    page.click("Read these cells as empty").set("Which way is better", True).tick("4", "5")
    assert "read as empty: C2" in page.text
    assert chosen(page).arguments()["reading"] == {"skip_uncalculated": True}
    assert roles(page.click(PANEL))["2"] == "Data"


def test_another_sheet_can_be_chosen_after_a_refusal(page):
    page.upload(workbook(Scored=[HEADER, [1, 40, "=B2+5", 4]], Raw=[HEADER, *PEOPLE]), "study.xlsx")
    assert "never calculated" in page.set("Several sheets", "Scored").text
    assert "60 rows, 4 columns" in page.click("Choose another sheet").set("Several sheets", "Raw").text


def test_an_answer_about_uncalculated_formulas_holds_for_its_own_file_alone():
    reading = {"skip_uncalculated": True, "decimal": ","}
    spec = mc.TrialSpec(change="delta", higher_is_better=True, threshold=1, reading=reading, digest="first")
    assert (reading_for(spec, "first"), reading_for(spec, "corrected")) == (reading, {"decimal": ","})
