"""What calamine leaves out of an Excel sheet: its percentages, and its formulas that have no result.

openpyxl gives formats too, but it is far slower, and cannot tell a formula without a result from one whose result is
empty text.
"""

import io
import struct
from array import array
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product
from xml.etree import ElementTree

import xlrd
from xlrd.compdoc import CompDocError

from mic_core.tables.grid import Position
from mic_core.tables.percentages import percent_factor
from mic_core.tables.xlsx_cells import Extent, Formulas, Stored, blocks, styled_cells
from mic_core.tables.xlsx_parts import Parts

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


@dataclass
class CellDetails:
    percent_rows: "defaultdict[tuple[int, int], array[int]]" = field(
        default_factory=lambda: defaultdict(lambda: array("q"))
    )
    """The rows that show a percentage, by their column and the factor that the stored number is multiplied by."""
    uncalculated: list[Position] = field(default_factory=list)
    may_have_merges: bool = True
    """To list the merged cells of an xlsx sheet, calamine reads it a second time."""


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
            details.percent_rows[column, factor].append(row)
    return details


def xlsx_details(parts: Parts, sheet_name: str) -> CellDetails:
    """Refuses a sheet that is too large to load.

    In place of a formula's result, openpyxl stores nothing. XlsxWriter stores 0, unless it is given the result. So in a
    file that awaits calculation, a 0 is real only if a formula in the same column has another result.
    """
    details = CellDetails(may_have_merges=False)
    factors = parts.percent_styles()
    extent, formulas = Extent(), Formulas()
    zeros, calculated_columns = [], set()
    with parts.open_sheet(sheet_name) as sheet:
        for block in blocks(sheet):
            extent.include(block)
            details.may_have_merges |= b"mergeCell" in block
            for (row, column), style in styled_cells(block, factors):
                details.percent_rows[column, factors[style]].append(row)
            for result in formulas.results(block):
                _, column = result.position
                if result.stored is Stored.NOTHING:
                    details.uncalculated.append(result.position)
                elif result.stored is Stored.ZERO:
                    zeros.append(result.position)
                # Given one result for an array formula, XlsxWriter fills the rest of its range with 0.
                elif not result.starts_array:
                    calculated_columns.add(column)
    if parts.awaits_calculation:
        details.uncalculated += [(row, column) for row, column in zeros if column not in calculated_columns]
        details.uncalculated.sort()
    return details
