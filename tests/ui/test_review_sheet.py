"""A paper that comes again is counted once, whatever was said about the headings in between."""

import pytest

import mic_core as mc
from mic_core.ui.review.sheet import ReviewSheet

WAY = "improvement"
SHEET = "Author,Year,MIC,SD\nSmith,2011,9,16\nLee,2015,11,18\n"
AUTHOR, YEAR = 0, 1


def adding(sheet, text):
    return sheet.adding(mc.read_file(text.encode(), as_text=True))


def stating(sheet, place, role):
    return sheet.read_as(sheet.source.with_role(place, role, WAY))


@pytest.mark.parametrize("place", [AUTHOR, YEAR])
@pytest.mark.parametrize("headings", ["Author,Year", "Study,Publication year"])
def test_a_corrected_sheet_replaces_its_papers(place, headings):
    first = adding(ReviewSheet(), SHEET)
    corrected = SHEET.replace(",9,", ",7,").replace("Author,Year", headings)
    said_before = adding(stating(first, place, None), corrected)
    said_after = stating(adding(first, corrected), place, None)
    for sheet in (said_before, said_after):
        assert sheet.texts(WAY)["mic"].tolist() == ["7", "11"]


def test_a_year_that_is_not_used_still_tells_papers_apart():
    sheet = stating(adding(ReviewSheet(), SHEET), YEAR, None)
    sheet = adding(sheet, "Author,Year,MIC,SD\nSmith,2020,5,16\nLee,2015,12,18\n")
    assert sheet.texts(WAY)[["paper", "mic"]].to_numpy().tolist() == [["Smith", "9"], ["Smith", "5"], ["Lee", "12"]]


def test_what_was_said_of_the_headings_holds_for_the_same_headings_only():
    text = "Paper,MIC,ROC MIC\nSmith,9,12\n"
    sheet = stating(adding(ReviewSheet(), text), 2, None)
    assert adding(sheet, text).texts(WAY)["mic"].tolist() == ["9"]
    assert adding(sheet, text.replace("Paper", "Study")).texts(WAY)["mic"].tolist() == ["12"]
