import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mic_core as mc
from mic_core.patients.reshape import widen
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.export import guard_text, to_csv, to_workbook, unguard_text

LONG = b"id,visit,score\nb,Week 6,5\na,start,1\na,week 12,3\nb,Start,2\nb,week 12,8\nc,start,4\n,start,7\n"
VISITS = {"id": "id", "visit": "visit", "baseline": "start", "follow_up": "week 12"}
RISKY = ["=1+1", "+A1", "-A1", "@SUM(1)", " =1", "\t=1", "{=1}", "a;=1"]


def test_any_two_visits_are_joined_by_id():
    table = widen(mc.read_file(LONG), Reshaping(**VISITS))
    assert list(table.frame["id"]) == ["b", "a", "c"]
    np.testing.assert_array_equal(table.frame[["score (start)", "score (week 12)"]], [[2, 8], [1, 3], [4, np.nan]])
    assert table.notes[-1] == "Reshaped 7 rows to 3 people. Rows of other visits, or of none: 1. Rows without an id: 1."


def test_a_repeated_visit_says_where_but_only_if_it_is_used():
    with pytest.raises(mc.InputError, match="“a” has the visit “start” more than once, in row 3 and row 9"):
        widen(mc.read_file(LONG + b"a,start,2\n"), Reshaping(**VISITS))
    assert len(mc.to_wide(mc.read_table(LONG + b"b,week 6,2\n"), **VISITS)) == 3


def test_an_id_spelled_two_ways_is_a_question():
    with pytest.raises(mc.InputError, match="“c” has only a baseline and “C” only a follow-up"):
        widen(mc.read_file(LONG + b"C,week 12,2\n"), Reshaping(**VISITS))


def test_a_csv_holds_no_formula_and_keeps_negative_numbers():
    data = to_csv(pd.DataFrame({"=name": RISKY, "change": -2.5, "mixed": [-1, *RISKY[1:]]})).decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(data), quoting=csv.QUOTE_NONNUMERIC))
    assert not [cell for row in rows for cell in row if isinstance(cell, str) and cell.lstrip()[0] in "=+-@"]
    assert rows[1][1:] == [-2.5, -1]


def test_a_workbook_holds_text_as_text():
    data = to_workbook({"Sheet": pd.DataFrame({"=name": [*RISKY, "https://example.invalid"], "change": -2.5})})
    names, numbers = openpyxl.load_workbook(io.BytesIO(data)).active.columns
    assert [cell.value for cell in names][:-1] == ["=name", *RISKY]
    assert {(cell.data_type, cell.hyperlink) for cell in names} == {("s", None)}
    assert {cell.value for cell in numbers[1:]} == {-2.5}


@given(st.text("'=-a ", max_size=5))
def test_guarding_can_be_undone(text):
    assert unguard_text(guard_text(text)) == text
