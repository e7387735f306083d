"""Headers, merged cells, quotation marks and ids, and the arguments that overrule the proposal."""

import json

import numpy as np
import pytest

import mic_core as mc
from mic_core.patients.numbers import number_column
from tests.tables.people import CODES, STUDY, assert_everyone, question, rows_of, sheet_of, text_of

HEADER, *PEOPLE = rows_of(STUDY)
VISITS = [["ID", "Baseline", None, "Follow-up", None, "Rating"], [None, "Pain", "Function", "Pain", "Function", None]]
TWO_SCORES = [[who, 1, pre, 2, post, rating] for who, pre, post, rating in PEOPLE]


@pytest.mark.parametrize(
    "data",
    [
        sheet_of([*VISITS, *TWO_SCORES], "A1:A2", "B1:C1", "D1:E1", "F1:F2"),
        sheet_of([["Knee study"], *VISITS, *TWO_SCORES], "A1:F1", "B2:C2", "D2:E2"),
        text_of([*VISITS, *TWO_SCORES]),
        text_of([[None, *VISITS[0][1:5], None], ["ID", *VISITS[1][1:5], "Rating"], *TWO_SCORES]),
    ],
    ids=["merged", "merged title", "saved as text", "names below"],
)
def test_header_rows_are_joined(data):
    frame = mc.read_table(data)
    assert list(frame)[:3] == ["ID", "Baseline Pain", "Baseline Function"]
    assert_everyone(frame, ["Baseline Function", "Follow-up Function", "Rating"])


def test_a_merged_title_is_no_header():
    assert mc.read_table(sheet_of([["Knee study"], HEADER, *PEOPLE], "A1:D1")).equals(STUDY)


def test_a_second_header_row_of_numbers_is_a_question():
    data = text_of([HEADER, ["week", 0, 12, 12], *PEOPLE])
    remedies = question("Row 2, “week”, does not start like", mc.read_table, data)
    assert mc.read_table(data, **remedies["Leave it out"]["reading"]).equals(STUDY)
    assert_everyone(
        mc.read_table(data, **remedies["It is part of the names"]["reading"]), ["pre 0", "post 12", "rating 12"]
    )
    assert len(mc.read_table(data, **remedies["It is a person"]["reading"])) == 61
    assert mc.read_table(data, first_row=3).equals(STUDY)


def test_a_file_without_names_does_not_lose_its_first_patient():
    data = text_of(PEOPLE)
    remedies = question("no column names", mc.read_table, data)
    assert_everyone(
        mc.read_table(data, **remedies["There are no column names"]["reading"]), ["Column 2", "Column 3", "Column 4"]
    )


def test_a_first_patient_without_answers_is_no_row_of_wording():
    assert len(mc.read_table(text_of([HEADER, ["P0", *["refused"] * 3], *rows_of(STUDY.assign(id=CODES))[1:]]))) == 61


@pytest.mark.parametrize("margin", [0, 2])
def test_cells_merged_down_a_column_fill_their_range(margin):
    ordered = STUDY.sort_values("rating", kind="stable", ignore_index=True)
    letter = "DEF"[margin]
    merges = [
        f"{letter}{rows[0] + 2 + margin}:{letter}{rows[-1] + 2 + margin}"
        for rows in ordered.groupby("rating").indices.values()
    ]
    rows = [[]] * margin + [[None] * margin + row for row in rows_of(ordered)]
    table = mc.read_file(sheet_of(rows, *merges))
    assert table.frame.reset_index(drop=True).equals(ordered)
    assert table.frame.index[0] == 2 + margin


def with_remarks(**remarks):
    return text_of(rows_of(STUDY.assign(remark=[remarks.get(code) for code in CODES])))


@pytest.mark.parametrize("closing", ['said "fine"', '5 ft 10"', None])
def test_loose_quotation_marks_swallow_no_rows(closing):
    data = with_remarks(P10='"better', P40=closing, P50='"well, yes"')
    remedies = question("Row 11 opens a quotation mark", mc.read_table, data)
    frame = mc.read_table(data, **remedies["Every line is a row"]["reading"])
    assert_everyone(frame)
    assert list(frame["remark"].dropna()) == [text for text in ('"better', closing, "well, yes") if text]


def test_a_remark_may_run_over_several_lines():
    table = mc.read_file(with_remarks(P10='"Better, mostly.\nWalks 2 km, slowly."'))
    assert_everyone(table.frame)
    assert table.frame.index[-1] == 61


@pytest.mark.parametrize(
    "data",
    [
        text_of([HEADER, *PEOPLE], "|"),
        text_of([HEADER, *PEOPLE], " "),
        text_of([[f"{cell:>8}" for cell in row] for row in (HEADER, *PEOPLE)], ""),
        text_of([[f'"{name}"' for name in HEADER], *([f'"{row[0]}"', *row] for row in PEOPLE)], " "),
        text_of([[f'"{name}"' for name in HEADER], *([f'"{row[0]}"', *row] for row in PEOPLE)], "\t"),
        text_of([HEADER, *([who, f"{pre}%", f"{post} %", rating] for who, pre, post, rating in PEOPLE)]),
        text_of([HEADER, *([f'"{cell}"' for cell in row] for row in PEOPLE)], ", "),
    ],
    ids=["bars", "spaces", "aligned", "R", "R with tabs", "percent signs", "space before quotes"],
)
def test_other_ways_to_write_text(data):
    assert mc.read_table(data)[HEADER].equals(STUDY)


def test_one_cell_too_many_in_every_row_is_not_taken_for_row_names():
    data = text_of([HEADER, *([row[0], *row] for row in PEOPLE)])
    remedies = question("Row 2 has 5 cells", mc.read_table, data)
    assert_everyone(mc.read_table(data, **remedies["The first cell names the row"]["reading"]))


def test_a_percent_sign_beside_a_fraction_is_not_guessed():
    with pytest.raises(mc.InputError, match="“41%”"):
        number_column(mc.read_table(b"id,x\n1,41%\n2,0.45\n"), "x")


@pytest.mark.parametrize("month", ["03.2021", "11.2021"])
@pytest.mark.parametrize("first", ["987", "1.020"])
def test_a_month_proves_no_decimal_mark(month, first):
    data = f"id;month;x\n1;{month};{first}\n2;{month};1.004\n".encode()
    remedies = question("decimal mark", number_column, mc.read_table(data), "x")
    assert mc.read_table(data, **remedies["Decimal comma"]["reading"])["x"][1] == 1004


@pytest.mark.parametrize(
    "ids",
    [
        ["1.1", "1.10", "1.2"],
        ["1.9", "1.10", "1.11"],
        ["007", "7", "08"],
        ["12E3", "12A3", "12B3"],
        ["123456789012345678", "123456789012345679", "1"],
    ],
)
@pytest.mark.parametrize("name", ["id", "Proband"])
@pytest.mark.parametrize("write", [text_of, sheet_of])
def test_ids_stay_as_typed(ids, name, write):
    long = mc.read_table(write([[name, "week", "x"], *([who, week, 5] for who in ids for week in (0, 12))]))
    assert list(mc.to_wide(long, id=name, visit="week", baseline=0, follow_up=12)[name]) == ids


def test_the_caller_overrules_the_proposal():
    data = text_of([["a", "b", "c", "d"], HEADER, *PEOPLE], ":")
    options = {"separator": ":", "header_rows": 2, "first_row": 5, "last_row": 10, "skip_rows": [7]}
    table = mc.read_file(data, **json.loads(json.dumps(options)))
    assert list(table.frame["id"]) == [3, 4, 6, 7, 8]
    assert table.notes == ("Rows above the column names, skipped: 1.", "Rows left out by choice, skipped: 55.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"header_rows": 0}, "whole number from 1"),
        ({"header_rows": "top"}, "must be a number"),
        ({"first_row": 500}, "ends at row 61"),
        ({"first_row": 9, "last_row": 3}, "comes before"),
        ({"header_rows": 4, "first_row": 2}, "names reach to row 4"),
        ({"header_rows": 61}, "no rows of data"),
        ({"separator": "||"}, "one character"),
        ({"skip_rows": [3], "keep_rows": 3}, "both skipped and kept"),
        ({"encoding": "klingon"}, "“klingon”"),
    ],
)
def test_impossible_options_say_why(options, message):
    with pytest.raises(mc.InputError, match=message):
        mc.read_table(text_of([HEADER, *PEOPLE]), **options)


def test_many_rows_read_as_few_do():
    """Long columns take another path through the parser, and long files come in several blocks."""
    cells = [f"{n / 8:g}" for n in range(-300, 300)] + [" 7 ", "NA", "1e3", "+4"]
    rows = [["x", "note"], *([cell, "word " * 400] for cell in cells), ["5"]]
    expected = [np.nan if cell == "NA" else float(cell) for cell in [*cells, "5"]]
    np.testing.assert_array_equal(mc.read_table(text_of(rows), pad_short_rows=True)["x"], expected)


def test_a_table_shows_no_data_in_its_repr():
    assert repr(mc.read_file(text_of([HEADER, *PEOPLE]))) == "Table(name='', rows=60, columns=4)"
