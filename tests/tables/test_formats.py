import datetime
import io
import tempfile
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mic_core as mc
from mic_core.patients.numbers import number_column
from mic_core.tables import delimited, limits
from tests.support import FIXTURES, workbook

ROWS = [["pre", "post"], [1, 2], [3, 4.5]]


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["synthetic.xls", "synthetic.ods"])
def test_older_and_open_workbooks(name):
    expected = pd.DataFrame({"pre": [10, -3, 8], "post": [12.5, 7, np.nan], "rating": ["better", "None", "same"]})
    pd.testing.assert_frame_equal(mc.read_table(FIXTURES / name), expected)


def test_the_only_sheet_with_data_is_found():
    table = mc.read_file(
        workbook(Cover=[["A study"]], Empty=[], Data=[[], [None, "Title"], *([None, *r] for r in ROWS)])
    )
    assert table.sheet == "Data"
    assert table.frame.to_dict("index") == {4: {"pre": 1, "post": 2}, 5: {"pre": 3, "post": 4.5}}


def test_several_sheets_are_named_and_not_guessed():
    data = workbook(Codebook=[["name", "meaning"], ["pre", "before"]], Data=ROWS)
    with pytest.raises(mc.InputError, match="“Codebook” or “Data”"):
        mc.read_table(data)
    with pytest.raises(mc.InputError, match="no sheet “Dta”"):
        mc.read_table(data, sheet="Dta")
    assert list(mc.read_table(data, sheet="Data")["post"]) == list(mc.read_table(data, sheet=1)["post"]) == [2, 4.5]


def test_a_score_that_excel_made_a_date_is_not_a_number():
    table = mc.read_table(workbook(Data=[*ROWS, [5, datetime.date(2024, 5, 1)]]))
    with pytest.raises(mc.InputError, match="2024-05-01"):
        number_column(table, "post")


def test_spss_missing_values_and_labels(tmp_path):
    frame = pd.DataFrame({"pre": [1, 999, -8, 4], "rating": [1, 2, 9, 1]}, dtype=float)
    pyreadstat.write_sav(
        frame,
        tmp_path / "a.sav",
        column_labels={"pre": "Score before"},
        variable_value_labels={"rating": {1: "Better", 2: "Same"}},
        missing_ranges={"pre": [999, {"lo": -9, "hi": -1}], "rating": [9]},
    )
    table = mc.read_file(tmp_path / "a.sav")
    np.testing.assert_array_equal(table.frame, [[1, 1], [np.nan, 2], [np.nan, np.nan], [4, 1]])
    assert table.variable_labels == {"pre": "Score before"}
    assert table.value_labels == {"rating": {1: "Better", 2: "Same"}}


def test_stata_extended_missing_values():
    buffer = io.BytesIO()
    pd.DataFrame({"pre": np.int16([5, 11111, 22222, 4])}).to_stata(buffer, write_index=False, byteorder="<")
    data = buffer.getvalue()
    # In a two-byte column, Stata stores .a as 32742 and .z as 32767.
    for stand_in, code in ((11111, 32742), (22222, 32767)):
        data = data.replace(stand_in.to_bytes(2, "little"), code.to_bytes(2, "little"))
    np.testing.assert_array_equal(mc.read_table(data)["pre"], [5, np.nan, np.nan, 4])


@pytest.mark.parametrize("version", [114, 118])
def test_stata_floats_are_the_decimals_that_were_typed(version):
    buffer = io.BytesIO()
    frame = pd.DataFrame({"x": np.float32([0.1, 0.435]), "code": np.int8([1, 2])})
    frame.to_stata(buffer, write_index=False, version=version, value_labels={"code": {1: "Better"}})
    table = mc.read_file(buffer)
    assert table.frame.to_dict("list") == {"x": [0.1, 0.435], "code": [1, 2]}
    assert table.value_labels["code"] == {1: "Better"}


def test_sas():
    table = mc.read_file(FIXTURES / "synthetic.sas7bdat")
    np.testing.assert_array_equal(table.frame["pre"], [10, 12.5, np.nan])
    assert list(table.frame["rating"].fillna("gap")) == ["better", "same", "gap"]
    assert table.variable_labels["pre"] == "Score before"


@pytest.mark.parametrize(
    ("name", "data"), [("a/b.csv", b"pre,post\n1,2\n3,4.5\n"), ("b.xlsx", workbook(Data=ROWS))], ids=["csv", "xlsx"]
)
def test_a_zip_with_one_data_file(name, data):
    assert list(mc.read_table(zipped(**{name: data, "__MACOSX/._b.csv": b"x", "README.txt": b"x"}))["post"]) == [2, 4.5]


REFUSED = {
    "empty": (b"", "is empty"),
    "blank": (b" \n\n", "is empty"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not a kind of file"),
    "pdf": (b"%PDF-1.4\n1 0 obj\n", "not a"),
    "html": (b"<html><body>a,b</body></html>", "not a"),
    "cut workbook": (workbook(Data=ROWS)[:2000], "cut off"),
    "cut xls": ((FIXTURES / "synthetic.xls").read_bytes()[:1500], "cut off"),
    "cut sas": ((FIXTURES / "synthetic.sas7bdat").read_bytes()[:1500], "cut off"),
    "word": (zipped(**{"[Content_Types].xml": "<a/>", "word/document.xml": "<a/>"}), "another kind"),
    "two files": (zipped(**{"a.csv": "a,b", "b.csv": "a,b"}), "“a.csv” and “b.csv”"),
    "nested zip": (zipped(**{"a.zip": zipped(**{"a.csv": "a,b"})}), "another zip"),
    "wide": ((",".join(f"c{i}" for i in range(5001)) + "\n").encode() * 2, "limit is 5,000"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refusals_name_the_cause(case):
    with pytest.raises(mc.InputError, match=REFUSED[case][1]):
        mc.read_table(REFUSED[case][0])


def test_a_cut_spss_file_is_refused_and_not_shortened(tmp_path):
    pyreadstat.write_sav(pd.DataFrame({"x": np.arange(500.0)}), tmp_path / "a.sav")
    with pytest.raises(mc.InputError, match="cut off"):
        mc.read_table((tmp_path / "a.sav").read_bytes()[:-800])


def test_size_limits(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(mc.InputError, match="limit of 200 MB"):
        mc.read_table(tmp_path / "big.csv")
    with pytest.raises(mc.InputError, match="Unpacked, the file is larger"):
        mc.read_table(zipped(**{"a.csv": bytes(limits.MAX_BYTES + 1)}))
    with pytest.raises(mc.InputError, match="limit of 2,000,000"):
        mc.read_table(b"a,b\n" + b"1,2\n" * 2_100_000)


def test_one_far_off_cell_is_refused_before_the_sheet_is_loaded():
    with pytest.raises(mc.InputError, match="more cells"):
        mc.read_table(workbook(Data=[*ROWS, *[[]] * 60_000, {4000: 1}]))


def test_reading_opens_no_temporary_file(monkeypatch):
    files = [zipped(**{"a.xlsx": workbook(Data=ROWS)}), (FIXTURES / "synthetic.sas7bdat").read_bytes()]
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    assert [len(mc.read_table(data)) for data in files] == [2, 3]


@given(st.binary(max_size=200) | st.text('ab1,;\t"\n .-', max_size=60).map(str.encode))
def test_any_bytes_give_a_table_or_a_message(data):
    try:
        assert len(mc.read_table(data)) > 0
    except mc.InputError as error:
        assert str(error).endswith(".")


def spss_with(tmp_path, remark):
    pyreadstat.write_sav(pd.DataFrame({"x": [1.0, 2.0], "remark": ["caf#", "fine"]}), tmp_path / "a.sav")
    return (tmp_path / "a.sav").read_bytes().replace(b"caf#", remark)


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "cp850"])
def test_a_wrong_letter_in_an_spss_file_is_about_the_encoding(tmp_path, encoding):
    data = spss_with(tmp_path, "éclo".encode(encoding))
    with pytest.raises(mc.InputError, match="not in the encoding that it declares") as asked:
        mc.read_table(data)
    assert "damaged" not in str(asked.value)
    assert list(mc.read_table(data, encoding=encoding)["remark"]) == ["éclo", "fine"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32", "no such encoding"])
def test_an_encoding_that_no_spss_file_has_is_refused(tmp_path, encoding):
    with pytest.raises(mc.InputError, match=f"not in the encoding “{encoding}”"):
        mc.read_table(spss_with(tmp_path, b"cafe"), encoding=encoding)


def test_an_impossible_date_blocks_nothing():
    buffer = io.BytesIO()
    pd.DataFrame({"x": [1.0, 2.0], "seen": [9999999.0, 366.0]}).to_stata(buffer, write_index=False, version=114)
    before, _, after = buffer.getvalue().rpartition(b"%10.0g")
    frame = mc.read_table(before + b"%td\0\0\0" + after)
    assert frame.to_dict("list") == {"x": [1, 2], "seen": [None, datetime.date(1961, 1, 1)]}


def test_spss_dates_are_dates(tmp_path):
    times = pd.DataFrame({"day": [datetime.date(2024, 5, 1)], "time": [datetime.datetime(2024, 5, 1, 9, 30)]})
    pyreadstat.write_sav(times, tmp_path / "a.sav")
    assert mc.read_table(tmp_path / "a.sav").to_dict("list") == times.to_dict("list")


def open_document(*rows):
    def cell(value):
        if isinstance(value, str) and value.startswith("<"):
            return value
        kind = 'office:value-type="string"' if isinstance(value, str) else f'office:value="{value}"'
        return f"<table:table-cell {kind}><text:p>{value}</text:p></table:table-cell>"

    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{repeats}">{"".join(map(cell, cells))}</table:table-row>'
        for repeats, *cells in rows
    )
    content = (
        f'<office:document-content {names}><table:table table:name="A">{body}</table:table></office:document-content>'
    )
    return zipped(**{"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content})


def test_open_document_errors_merges_and_padding():
    error = '<table:table-cell office:value="0"><text:p>#N/A</text:p></table:table-cell>'
    merged = '<table:table-cell office:value="4" table:number-rows-spanned="2"><text:p>4</text:p></table:table-cell>'
    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    rows = [1, "a", "b", padding], [1, merged, error], [1, "<table:covered-table-cell/>", 0], [2, 5, 6]
    frame = mc.read_table(open_document(*rows, [1_048_000, padding]))
    np.testing.assert_array_equal(frame, [[4, np.nan], [4, 0], [5, 6], [5, 6]])


def test_a_far_off_cell_is_refused_by_the_memory_that_it_would_take():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["CL1048576"] = "a", "x"
    book.save(buffer)
    far = open_document([1, "a", "b"], [1_000_000], [1, '<table:table-cell table:number-columns-repeated="89"/>', "x"])
    for data in (buffer.getvalue(), far):
        with pytest.raises(mc.InputError, match="column 90, which spans more cells than the limit of 20,000,000"):
            mc.read_table(data)


def test_too_many_cells_are_refused_before_the_text_is_decoded(monkeypatch):
    monkeypatch.setattr(delimited, "chardet", None)
    with pytest.raises(mc.InputError, match="limit of 100,000,000"):
        mc.read_table((b"1" + b"," * 999 + b"\n") * 101_000)


def test_a_wrong_kind_of_source():
    with pytest.raises(mc.InputError, match="not a DataFrame"):
        mc.read_table(pd.DataFrame())
