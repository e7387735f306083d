"""Workbooks are read back by two readers that share no code with XlsxWriter: openpyxl and calamine."""

import io
import tempfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

import mic_core as mc
from mic_core.tables.export import to_workbook


def opened(sheets):
    return openpyxl.load_workbook(io.BytesIO(to_workbook(sheets)))


def test_each_kind_of_cell_keeps_its_kind():
    frame = pd.DataFrame(
        {
            "number": [0.123456789012345, np.nan, -np.inf],
            "count": pd.array([3, None, 123456789012345678], "Int64"),
            "truth": [True, False, True],
            "mixed": [True, 1, None],
            "text": pd.array(["=1+1", None, " a <b> & c "], "str"),
            "group": pd.Categorical(["x", "y", None]),
        }
    )
    rows = list(opened({"Sheet": frame}).active.iter_rows(min_row=2))
    assert [[cell.value for cell in row] for row in rows] == [
        [0.123456789012345, 3, True, True, "=1+1", "x"],
        [None, None, False, 1, None, "y"],
        ["-inf", "123456789012345678", True, None, " a <b> & c ", None],
    ]
    assert [cell.data_type for cell in rows[0]] == ["n", "n", "b", "b", "s", "s"] and rows[1][3].data_type == "n"


@given(st.lists(st.text("a _x0D1\x01\r\n\t<&\"'=é😀", min_size=1) | st.just("_x0041_"), min_size=1, max_size=5))
def test_any_text_comes_back_whole(texts):
    book = CalamineWorkbook.from_filelike(io.BytesIO(to_workbook({"Sheet": pd.DataFrame({"text": texts})})))
    assert [row[0] for row in book.get_sheet_by_name("Sheet", load_merged_cells=False).to_python()] == ["text", *texts]


def test_any_title_becomes_one_that_excel_accepts():
    titles = ["a/b: [c]?", "", "'quoted'", "History", "Data", "DATA", "x" * 40, "x" * 41, 'R&D "1"', "😀" * 20]
    assert opened({title: pd.DataFrame({"a": [1]}) for title in titles}).sheetnames == [
        *["a b   c", "Sheet", "quoted", "History (2)", "Data", "DATA (2)"],
        *["x" * 31, "x" * 27 + " (2)", 'R&D "1"', "😀" * 15],
    ]


def test_empty_tables_and_repeated_headings():
    book = opened({"None": pd.DataFrame(), "Twice": pd.DataFrame([[1, "a"]], columns=["x", "x"])})
    assert not list(book["None"].values) and list(book["Twice"].values) == [("x", "x"), (1, "a")]


def test_a_long_table_is_whole_reports_progress_and_stays_off_the_disk(monkeypatch):
    monkeypatch.setattr(tempfile, "_mkstemp_inner", lambda *_: pytest.fail("A temporary file was opened."))
    frame, shares = pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 4)), columns=list("abcd")), []
    data = to_workbook({"Sheet": frame}, shares.append)
    np.testing.assert_allclose(mc.read_table(data), frame, rtol=1e-15)
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1


def test_a_table_too_long_for_excel_is_refused():
    with pytest.raises(mc.InputError, match="1,048,575 rows"):
        to_workbook({"Sheet": pd.DataFrame({"a": np.zeros(1_048_576)})})
