"""What the workbook library leaves out of an Excel sheet: its percentages, and its formulas that have no result.

An xlsx file's XML is read directly. openpyxl cannot tell a formula without a result from one whose result is empty
text, and it reports that a workbook awaits calculation even if LibreOffice has just calculated it.
"""

import io
import posixpath
import struct
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import xlrd
from xlrd.compdoc import CompDocError
from xlsxwriter.utility import xl_cell_to_rowcol

from mic_core.tables.grid import Position
from mic_core.tables.limits import MEGABYTE, check_sheet
from mic_core.tables.percentages import percent_factor

UNREADABLE = (
    ElementTree.ParseError,
    xlrd.XLRDError,
    CompDocError,
    struct.error,
    AssertionError,
    LookupError,
    ValueError,
)
"""What is raised here for a damaged workbook."""

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
# A formula closes with </f>, or with a prefix as in </x:f>. Other tags that end so only cost time.
_CLOSING_FORMULA_TAG = b"f>"


@dataclass
class CellDetails:
    percent_factors: defaultdict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    """By row and then column, from 0: what the stored number is multiplied by to show it as a percentage."""
    uncalculated: list[Position] = field(default_factory=list)


def xls_details(data: bytes, sheet_name: str) -> CellDetails:
    """xlrd shows formats but no formulas. It loads the sheet only if the workbook has a percent format."""
    details = CellDetails()
    # Without a log of its own, xlrd prints its warnings, which can quote the file.
    book = xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, ignore_workbook_corruption=True, logfile=io.StringIO()
    )
    factors = {}
    for style in book.xf_list:
        factor = percent_factor(book.format_map[style.format_key].format_str or "")
        if factor and not style.is_style:
            factors[style.xf_index] = factor
    if not factors:
        return details
    sheet = book.sheet_by_name(sheet_name)
    for row, column in product(range(sheet.nrows), range(sheet.ncols)):
        factor = factors.get(sheet.cell_xf_index(row, column))
        if factor and sheet.cell_type(row, column) == xlrd.XL_CELL_NUMBER:
            details.percent_factors[row][column] = factor
    return details


def xlsx_details(data: bytes, sheet_name: str) -> CellDetails:
    """The sheet's cells are gone through only if it has a formula, or the workbook has a percent format."""
    details = CellDetails()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        part = _sheet_part(archive, book, sheet_name)
        factors = _percent_styles(archive)
        if not factors and not _may_have_formulas(archive, part):
            return details
        zero_is_placeholder = _awaits_calculation(book)
        in_array_formula: set[Position] = set()
        for position, cell, namespace in _cells(archive, part):
            if factor := factors.get(cell.get("s", "0")):
                row, column = position
                details.percent_factors[row][column] = factor
            formula = cell.find(f"{namespace}f")
            if formula is not None and formula.get("t") == "array":
                in_array_formula.update(_positions_in(formula.get("ref", "")))
            if formula is None and position not in in_array_formula:
                continue
            if _lacks_result(cell, namespace, zero_is_placeholder):
                details.uncalculated.append(position)
    return details


def _awaits_calculation(book: Element) -> bool:
    """A program that cannot calculate asks the next one to. Excel and LibreOffice drop that request when they save."""
    return any(settings.get("fullCalcOnLoad") in ("1", "true") for settings in book.iterfind("{*}calcPr"))


def _lacks_result(cell: Element, namespace: str, zero_is_placeholder: bool) -> bool:
    """XlsxWriter stores 0 in place of a formula's result, and openpyxl stores nothing."""
    stored = cell.findtext(f"{namespace}v")
    kind = cell.get("t", "n")
    if stored is None:
        return cell.find(f"{namespace}is") is None
    if stored == "":
        # A formula such as IF(A2="", "", A2) really has empty text as its result.
        return kind != "str"
    return zero_is_placeholder and kind == "n" and stored in ("0", "0.0")


def _sheet_part(archive: zipfile.ZipFile, book: Element, sheet_name: str) -> str:
    """The name of the file in the archive that holds this sheet."""
    sheets = {sheet.get("name"): sheet for sheet in book.iterfind("{*}sheets/{*}sheet")}
    link_ids = [value for name, value in sheets[sheet_name].items() if name.endswith("}id")]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return posixpath.normpath(posixpath.join("/xl", targets[link_ids[0]])).lstrip("/")


def _percent_styles(archive: zipfile.ZipFile) -> dict[str, int]:
    """The factor of each style that shows a percentage, by the number with which cells refer to it."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = dict(_BUILT_IN_FORMATS)
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        formats[custom.get("numFmtId", "")] = custom.get("formatCode", "")
    factors = {}
    for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        if factor := percent_factor(formats.get(style.get("numFmtId", ""), "")):
            factors[str(number)] = factor
    return factors


def _may_have_formulas(archive: zipfile.ZipFile, part: str) -> bool:
    """Searching the bytes takes a small share of the time that parsing them does."""
    last_byte = b""
    with archive.open(part) as content:
        while block := content.read(MEGABYTE):
            if _CLOSING_FORMULA_TAG in last_byte + block:
                return True
            last_byte = block[-1:]
    return False


def _cells(archive: zipfile.ZipFile, part: str) -> Iterator[tuple[Position, Element, str]]:
    """Each filled cell, with the namespace of its tags. A row or cell without an address follows the one before."""
    row = -1
    with archive.open(part) as content:
        for _, element in ElementTree.iterparse(content):
            if not element.tag.endswith("}row"):
                continue
            namespace = element.tag.removesuffix("row")
            row = int(element.get("r", row + 2)) - 1
            column = -1
            for cell in element:
                address = cell.get("r")
                column = column_position(address.rstrip("0123456789")) if address else column + 1
                if len(cell):
                    yield (row, column), cell, namespace
            element.clear()


@cache
def column_position(letters: str) -> int:
    """Column A is 0."""
    _, column = xl_cell_to_rowcol(f"{letters.upper()}1")
    return column


def _positions_in(cell_range: str) -> Iterator[Position]:
    """The cells of a range such as C2:C61. Only the first cell of an array formula holds the formula itself."""
    first, _, last = cell_range.upper().partition(":")
    top, left = xl_cell_to_rowcol(first)
    bottom, right = xl_cell_to_rowcol(last or first)
    check_sheet(bottom + 1, right + 1)
    return product(range(top, bottom + 1), range(left, right + 1))
