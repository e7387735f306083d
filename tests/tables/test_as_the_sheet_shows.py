"""Percentages, formulas and hidden sheets are read as the workbook's owner sees them."""

import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter
import xlwt

import mic_core as mc
from tests.support import workbook
from tests.tables.people import STUDY, assert_everyone, question, rows_of, text_of
from tests.tables.test_formats import open_document, zipped


def xlsx(rows, formats=None, *, top=0, left=0):
    """As XlsxWriter saves it, with number formats by column. A pair is a formula and its stored result."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Data")
        styles = {column: book.add_format({"num_format": code}) for column, code in (formats or {}).items()}
        for i, row in enumerate(rows):
            for j, cell in enumerate(row):
                if isinstance(cell, tuple):
                    sheet.write_formula(top + i, left + j, cell[0], styles.get(j), cell[1])
                else:
                    sheet.write(top + i, left + j, cell, styles.get(j))
    return buffer.getvalue()


def xls(rows, formats, *, top=0, left=0):
    book, buffer = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            sheet.write(top + i, left + j, cell, xlwt.easyxf(num_format_str=formats.get(j, "General")))
    book.save(buffer)
    return buffer.getvalue()


def edited(data, *replacements):
    """The workbook with pieces of its XML replaced, as another program would have written them."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in replacements:
        assert any(old in text for text in parts.values())
        parts = {name: text.replace(old, new) for name, text in parts.items()}
    return zipped(**parts)


def as_saved_by_excel(data, *replacements):
    return edited(data, (' fullCalcOnLoad="1"', ""), *replacements)


def study_in_percent():
    return rows_of(STUDY.assign(pre=STUDY["pre"] / 100, post=STUDY["post"] / 100))


@pytest.mark.parametrize("write", [xlsx, xls])
@pytest.mark.parametrize("as_text", [False, True])
def test_percentages_give_the_table_of_the_csv(write, as_text):
    csv = text_of(rows_of(STUDY.assign(pre=STUDY["pre"].map("{}%".format), post=STUDY["post"].map("{}%".format))))
    table = mc.read_table(write(study_in_percent(), {1: "0%", 2: "0.00%"}, top=2, left=3), as_text=as_text)
    expected = mc.read_table(csv, as_text=as_text)
    pd.testing.assert_frame_equal(table, expected, check_exact=True)
    assert table.attrs == expected.attrs


@pytest.mark.parametrize("write", [xlsx, xls])
@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("0.0%", "45%"),
        ("0.0\\ %;[Red]\\-0.0\\ %", "45%"),
        ('0.00"%"', "0.45%"),
        ("0.00\\%", "0.45%"),
        ("0.00_%", "0.45"),
        ('0.00" (95% CI)"', "0.45"),
    ],
)
def test_only_a_bare_percent_sign_in_a_format_multiplies(write, code, shown):
    data = write([["paper", "x"], ["A", 0.45], ["B", None], ["C", "none"]], {1: code})
    assert list(mc.read_table(data, as_text=True)["x"].fillna("")) == [shown, "", "none"]


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_a_percentage_keeps_its_hidden_digits_and_has_no_doubtful_mark(decimal):
    data = xlsx([["id", "x"], [1, 0.12345], [2, 1.5], [3, -0.07]], {1: "0%"})
    assert list(mc.read_table(data, decimal=decimal)["x"]) == [12.345, 150, -7]


def test_a_row_of_means_under_percentages_is_skipped():
    rows = study_in_percent()
    means = ["Mean", *np.mean(rows[1:], axis=0)[1:]]
    assert_everyone(mc.read_table(xlsx([*rows, means], {1: "0%", 2: "0%"})))


def test_open_document_percentages():
    def cell(kind, value, text):
        attributes = f'office:value-type="{kind}" office:value="{value}"'
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    data = open_document([1, "a", "b"], [1, cell("percentage", 0.456, "46 %"), cell("float", 30, "30%")])
    assert mc.read_table(data).to_dict("list") == {"a": [45.6], "b": [30]}
    assert mc.read_table(data, as_text=True).to_dict("list") == {"a": ["45.6%"], "b": ["30%"]}


def review_with_a_mic_in_percent():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    sheet.append(["Study", "MIC", "SD of change", "% improved", "r"])
    for row in (["A", 8, 17, 0.68, 0.5], ["B", 0.3, 16, 0.6, 0.4], ["C", 14, 15, 0.5, 0.5]):
        sheet.append(row)
    for address in ("B3", "D2", "D3", "D4"):
        sheet[address].number_format = "0%"
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("as_text", [False, True])
def test_a_review_refuses_a_mic_in_percent_and_takes_a_proportion(as_text):
    review = mc.adjust_review(mc.read_table(review_with_a_mic_in_percent(), as_text=as_text), higher_is_better=True)
    assert list(review.papers["published"]) == [8, 14]
    assert list(review.papers["proportion"]) == [0.68, 0.5]
    assert "MIC is “30%”, a percentage" in str(review.problems)


FORMULAS = [["id", "pre", "post"], [1, 40, "=B2+5"], [2, 0, 0], [3, 30, "=B4+5"]]
NEVER_CALCULATED = {
    "XlsxWriter": xlsx(FORMULAS),
    "openpyxl": workbook(Data=FORMULAS),
    "no value and no request to calculate": as_saved_by_excel(xlsx(FORMULAS), ("</f><v>0</v>", "</f>")),
    "prefixed tags": edited(
        xlsx(FORMULAS),
        ("<f>", '<x:f xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'),
        ("</f>", "</x:f>"),
    ),
    "no addresses": edited(xlsx(FORMULAS), (' r="C2"', ""), (' r="C4"', ""), (' r="4"', "")),
    "ods": open_document(
        [1, "id", "pre", "post"],
        [1, 1, 40, '<table:table-cell table:formula="of:=[.B2]+5"/>'],
        [1, 2, 0, 0],
        [1, 3, 30, '<table:table-cell table:formula="of:=[.B4]+5" office:value-type="float"/>'],
    ),
}


@pytest.mark.parametrize("writer", NEVER_CALCULATED)
def test_formulas_without_results_are_named_and_can_be_read_as_empty(writer):
    data = NEVER_CALCULATED[writer]
    answers = question("never calculated: C2 and C4.*Open the file in Excel", mc.read_table, data)
    table = mc.read_file(data, **answers["Read these cells as empty"]["reading"])
    np.testing.assert_array_equal(table.frame["post"], [np.nan, 0, np.nan])
    assert table.notes == ("Formulas that were never calculated, read as empty: C2 and C4.",)


def test_each_column_of_formulas_is_named_by_its_place_in_the_sheet():
    rows = [["id", "a", "b"], *([row, "=1", row] for row in range(10)), [10, 0, "=2"]]
    data = xlsx(rows, {1: "0%"}, top=1, left=2)
    question("calculated: D3, D4, D5 and 7 more; E13[.]", mc.read_table, data)
    np.testing.assert_array_equal(mc.read_table(data, skip_uncalculated=True)["b"], [*range(10), np.nan])


def test_every_cell_of_an_array_formula_is_named():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["pre", "post"])
        sheet.write_column("A2", [4, 5, 6])
        sheet.write_array_formula("B2:B4", "{=A2:A4+1}")
    question("B2, B3 and B4", mc.read_table, buffer)


def test_results_that_were_calculated_raise_no_question():
    rows = [["pre", "post"], [5, ("=A2-5", 0)], [7, ("=A3-5", 2)], [9, ('=""', "blank")]]
    excel = as_saved_by_excel(xlsx(rows), ("<v>blank</v>", "<v></v>"))
    formula = '<table:table-cell table:formula="of:=1" {}><text:p/></table:table-cell>'
    results = [formula.format('office:value="0"'), formula.format('office:value="2"'), formula.format("")]
    libre_office = open_document([1, "pre", "post"], *([1, *row] for row in zip([5, 7, 9], results, strict=True)))
    for data in (excel, libre_office):
        table = mc.read_file(data)
        np.testing.assert_array_equal(table.frame["post"], [0, 2, np.nan])
        assert table.notes == ()


def test_a_zero_among_other_results_is_real_although_the_file_asks_to_be_calculated():
    changes = [5, 0, 5, 0, -5]
    rows = [["id", "change"], *([row, ("=1", change)] for row, change in enumerate(changes))]
    table = mc.read_file(xlsx(rows))
    assert list(table.frame["change"]) == changes
    assert table.notes == ()


def test_results_in_one_column_do_not_vouch_for_the_zeros_of_another():
    data = xlsx([["given", "left out", "truth"], [("=1", 5), "=1", ("=1", False)], [("=1", 0), "=1", ("=1", False)]])
    question("never calculated: B2 and B3[.]", mc.read_table, data)
    assert list(mc.read_table(data, skip_uncalculated=True)["given"]) == [5, 0]


def test_the_first_result_of_an_array_formula_does_not_vouch_for_the_rest():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["pre", "post"])
        sheet.write_column("A2", [4, 5, 6])
        sheet.write_array_formula("B2:B4", "{=A2:A4+1}", None, 5)
    question("calculated: B3 and B4[.]", mc.read_table, buffer)


@pytest.mark.parametrize("write", [xlsx, xls])
def test_a_number_too_large_for_a_duration_is_named_by_its_row(write):
    data = write([["id", "time"], [1, 0.5], [2, 0.25], [3, 1e10]], {1: "[h]:mm:ss"}, top=2)
    with pytest.raises(mc.InputError, match="Row 6 of the sheet “Data” has a number that is formatted as a duration"):
        mc.read_table(data)


@pytest.mark.parametrize(
    ("stored", "seconds", "code"),
    [("PT00H01M15.5S", 75.5, "ss.00"), ("PT36H00M00S", 129_600, "[ss]"), ("-PT00H00M30S", -30, "[ss]")],
)
def test_an_open_document_time_is_read_as_in_xlsx_and_not_as_the_part_that_shows(stored, seconds, code):
    cell = f'<table:table-cell office:time-value="{stored}"><text:p>15.50</text:p></table:table-cell>'
    expected = mc.read_table(xlsx([["id", "time"], [1, seconds / 86_400]], {1: code}))
    pd.testing.assert_frame_equal(mc.read_table(open_document([1, "id", "time"], [1, 1, cell])), expected)


def test_an_open_document_percent_format_with_a_section_for_zero():
    """As LibreOffice stores 0%;-0%;"-": a format for numbers, which refers to one for percentages."""
    spaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in (("style", "style"), ("number", "datastyle"))
    )
    styles = (
        f'<office:automatic-styles {spaces}><number:percentage-style style:name="N1P0"/>'
        '<number:number-style style:name="N1"><style:map style:apply-style-name="N1P0"/></number:number-style>'
        '<style:style style:name="ce1" style:data-style-name="N1"/>'
        '<style:style style:name="ce2" style:parent-style-name="ce1"/></office:automatic-styles>'
    )
    columns = (
        '<table:table-column table:number-columns-repeated="2"/>'
        '<table:table-column table:default-cell-style-name="ce2"/>'
    )

    def row(value, text):
        cell = f'<table:table-cell {{}} office:value="{value}"><text:p>{text}</text:p></table:table-cell>'
        return [1, cell.format('table:style-name="ce1"'), value, cell.format("")]

    data = open_document([1, "own", "plain", "column"], row(0.45, "45%"), row(0.004, "0%"), row(-0.2, "(20%)"))
    data = edited(data, ('<table:table table:name="A">', f'{styles}<table:table table:name="A">{columns}'))
    expected = {"own": [45, 0.4, -20], "plain": [0.45, 0.004, -0.2], "column": [45, 0.4, -20]}
    assert mc.read_table(data).to_dict("list") == expected


def test_formulas_on_another_sheet_do_not_block_and_their_sheet_is_offered():
    data = workbook(Raw=rows_of(STUDY), Scored=[["pre", "post"], ["=Raw!B2*2", "=Raw!C2*2"]], Cover=[["=TODAY()"]])
    assert list(question("Several sheets", mc.read_table, data)) == ["“Raw”", "“Scored”"]
    assert_everyone(mc.read_table(data, "Raw"))
    question("“Scored” has formulas that were never calculated: A2; B2", mc.read_table, data, "Scored")


@pytest.mark.parametrize("name", ["Q&A <2>", " Données ", "a_x0041_b"])
def test_a_sheet_is_found_whatever_its_name(name):
    question("C2 and C4", mc.read_table, workbook(Cover=[["A study"]], **{name: FORMULAS}))


def with_hidden_sheet(state="hidden", **sheets):
    """The first sheet is hidden."""
    book, buffer = openpyxl.load_workbook(io.BytesIO(workbook(**sheets))), io.BytesIO()
    book.worksheets[0].sheet_state = state
    book.active = 1
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("state", ["hidden", "veryHidden"])
def test_a_hidden_sheet_is_marked(state):
    data = with_hidden_sheet(state, Old=rows_of(STUDY[:9]), New=rows_of(STUDY))
    assert list(question("“Old” [(]hidden[)] or “New”[.]", mc.read_table, data)) == ["“Old” (hidden)", "“New”"]
    assert mc.read_file(data, "Old").notes == ("The sheet “Old” is hidden in the workbook.",)
    assert mc.read_file(data, "New").notes == ()


def test_a_hidden_open_document_sheet_is_noted():
    style = (
        '<style:style xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0" style:name="ta2">'
        '<style:table-properties table:display="false"/></style:style>'
    )
    styles = f"<office:automatic-styles>{style}</office:automatic-styles>"
    hiding = ("<table:table ", f'{styles}<table:table table:style-name="ta2" ')
    data = edited(open_document([1, "a", "b"], [1, 1, 2]), hiding)
    assert mc.read_file(data).notes == ("The sheet “A” is hidden in the workbook.",)
