"""An xlsx file reads the same however the program that wrote it names its parts and spells its XML."""

import io
import re
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter.utility import xl_rowcol_to_cell

import mic_core as mc
from mic_core.tables import xlsx_cells
from tests.support import workbook
from tests.tables.test_as_the_sheet_shows import xlsx
from tests.tables.test_formats import zipped

ROWS = [["arm", "p", "seen", "total"], *(["Drug", n / 100, 45_000, "=1" if n in (7, 30) else n] for n in range(1, 31))]
BOOK = xlsx(ROWS, {1: "0%", 2: "yyyy-mm-dd"})


def rewritten(data, names=(), xml=()):
    """The workbook after substitutions in the names of its parts, and in their XML."""

    def substituted(text, substitutions):
        for pattern, replacement in substitutions:
            text = re.sub(pattern, replacement, text)
        return text

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    changed = {substituted(name, names): substituted(text, xml) for name, text in parts.items()}
    assert changed != parts
    return zipped(**changed)


def renamed(old, new):
    return {"names": [(re.escape(old), new)], "xml": [(re.escape(old), new)]}


SHEET_TAGS = "worksheet|sheetData|row|c|f|v"
OTHER_WRITERS = {
    "parts at the root": renamed("xl/", ""),
    "backslashes": {"names": [("/", r"\\")]},
    "capitals": {"names": [("styles", "Styles"), ("workbook", "Workbook"), ("sheet1", "Sheet1")]},
    "another name for the styles": renamed("styles.xml", "look.xml"),
    "another name for the texts": renamed("sharedStrings.xml", "words.xml"),
    "another name for the workbook": renamed("workbook.xml", "book.xml"),
    "another folder for the sheets": renamed("worksheets/", "tabs/"),
    "absolute links": {"xml": [('Target="(worksheets|styles)', r'Target="/xl/\1')]},
    "no addresses": {"xml": [(' r="[A-Z]*[0-9]+"', "")]},
    "some addresses": {"xml": [(' r="[A-Z]*2[0-9]"', "")]},
    "addresses last": {"xml": [('<c( r="\\w+")([^>]*)>', r"<c\2\1>")]},
    "single quotes": {"xml": [(' ([rs])="(\\w+)"', r" \1='\2'")]},
    "indented": {"xml": [("<(row|c|f|v)\\b", r"\n  <\1"), ("</(row|c)>", r"\n</\1>")]},
    "prefixes": {"xml": [("<worksheet xmlns=", "<worksheet xmlns:x="), (f"<(/?)({SHEET_TAGS})\\b", r"<\1x:\2")]},
    "shared formulas": {"xml": [("<f>1</f>", '<f t="shared" si="0"/>')]},
}


@pytest.mark.parametrize("block_bytes", [300, 1_000_000])
@pytest.mark.parametrize("writer", OTHER_WRITERS)
def test_percentages_dates_and_formulas_are_found(monkeypatch, writer, block_bytes):
    monkeypatch.setattr(xlsx_cells, "_BLOCK_BYTES", block_bytes)
    table = mc.read_file(rewritten(BOOK, **OTHER_WRITERS[writer]), skip_uncalculated=True)
    assert list(table.frame["p"]) == list(range(1, 31))
    assert set(table.frame["seen"]) == {"2023-03-15"}
    assert set(table.frame["arm"]) == {"Drug"}
    assert table.notes == ("Formulas that were never calculated, read as empty: D8 and D31.",)


def test_cells_without_a_style_have_the_first_one():
    data = xlsx([["a", "b"], [0.5, 0.5]], {1: "0.00"})
    data = rewritten(data, xml=[('(<cellXfs[^>]*><xf numFmtId=)"0"', r'\1"9"')])
    assert mc.read_table(data).to_dict("list") == {"a": [50], "b": [0.5]}


@pytest.mark.parametrize("writer", ["parts at the root", "backslashes", "addresses last", "prefixes"])
def test_a_far_off_cell_is_refused_however_it_is_written(writer):
    data = workbook(Data=[["a", "b"], [1, 2], *[[]] * 5_000, {4_500: 1}])
    with pytest.raises(mc.InputError, match="row 5,003 and column 4,500"):
        mc.read_table(rewritten(data, **OTHER_WRITERS[writer]))


@given(st.lists(st.tuples(st.integers(0, 12_000), st.integers(0, 800), st.booleans()), min_size=1, max_size=8))
def test_the_extent_is_that_of_the_filled_cells_in_any_order(cells):
    tags = [f'<c r="{xl_rowcol_to_cell(row, column)}"{">" if filled else "/>"}' for row, column, filled in cells]
    extent = xlsx_cells.Extent()
    for tag in tags:
        extent.include(tag.encode().ljust(10_000))
    assert extent.rows == max((row + 1 for row, _, filled in cells if filled), default=0)
    assert extent.columns == max((column + 1 for _, column, filled in cells if filled), default=0)


def test_a_binary_workbook_is_named():
    with pytest.raises(mc.InputError, match="binary workbook"):
        mc.read_table(rewritten(BOOK, **renamed("workbook.xml", "workbook.bin")))
