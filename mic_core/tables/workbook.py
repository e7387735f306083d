"""Excel and OpenDocument workbooks."""

import io
import re
import struct
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)
from xlsxwriter.utility import xl_rowcol_to_cell

from mic_core.errors import InputError, listed, quoted
from mic_core.tables.cell_details import UNREADABLE, CellDetails, xls_details, xlsx_details
from mic_core.tables.grid import Grid, Position, Row, grid_of_sheet
from mic_core.tables.limits import MAX_SHEET_CELLS, MAX_UNPACKED_WORKBOOK, check_sheet, check_size
from mic_core.tables.opendocument import OpenSheet, read_sheets
from mic_core.tables.options import Options, reading_remedy
from mic_core.tables.percentages import Percentage
from mic_core.tables.questions import choose_sheet
from mic_core.tables.sheets import SheetList
from mic_core.tables.xlsx_parts import Parts

_MOST_CELLS_NAMED = 3
_MOST_COLUMNS_NAMED = 8
_PLAIN_TYPES = frozenset([str, float, int])
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\x00\x00..[\x00\x01]\x00.\x00.[\x00\x01])\x00\x00", re.DOTALL)


def read_workbook(data: bytes, options: Options) -> Grid:
    if not data.startswith(b"PK"):
        _check_old_workbook(data)
        return _read_excel(data, options, parts=None)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook", MAX_UNPACKED_WORKBOOK)
        if "content.xml" in archive.namelist():
            return _read_open_document(read_sheets(archive), options)
    with _opening():
        parts = Parts(data)
    return _read_excel(parts.with_usual_names(), options, parts)


def _read_open_document(sheets: dict[str, OpenSheet], options: Options) -> Grid:
    with_data = [
        name
        for name, sheet in sheets.items()
        if _holds_data(sheet.rows()) or _may_hold_data(sheet.uncalculated, options)
    ]
    hidden = frozenset(name for name, sheet in sheets.items() if sheet.hidden)
    sheet_list = SheetList(tuple(with_data), hidden)
    name = choose_sheet(options.sheet, sheet_list, list(sheets))
    sheet = sheets[name]
    _check_calculated(name, sheet.uncalculated, options)
    grid = grid_of_sheet(sheet.rows(), sheet.width, sheet.merges)
    return _described(grid, name, sheet_list, sheet.uncalculated)


def _read_excel(data: bytes, options: Options, parts: Parts | None) -> Grid:
    """Sheets are loaded one at a time, and only one that can be the choice is kept. An xls file has no `parts`."""
    kept, with_data = None, []
    with _opening():
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [meta.name for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet]
        for position, name in enumerate(names):
            details = xlsx_details(parts, name) if parts else CellDetails()
            sheet = book.get_sheet_by_name(name, load_merged_cells=details.may_have_merges)
            if _has_values(sheet) or _may_hold_data(details.uncalculated, options):
                with_data.append(name)
                if options.sheet in (name, position) or (options.sheet is None and kept is None):
                    kept = sheet, details
            del sheet, details
        hidden = frozenset(meta.name for meta in book.sheets_metadata if meta.visible != SheetVisibleEnum.Visible)
        sheet_list = SheetList(tuple(with_data), hidden)
        name = choose_sheet(options.sheet, sheet_list, names)
        assert kept is not None
        sheet, details = kept
        if parts is None:
            details = xls_details(data, name)
    _check_calculated(name, details.uncalculated, options)
    check_sheet(sheet.height, sheet.width)
    assert sheet.start is not None
    _, margin = sheet.start
    merged = sheet.merged_cell_ranges if details.may_have_merges else []
    merges = [
        ((top, left - margin), (bottom, right - margin)) for (top, left), (bottom, right) in merged if left >= margin
    ]
    grid = grid_of_sheet(_rows(sheet, margin, details), sheet.width, merges)
    return _described(grid, name, sheet_list, details.uncalculated)


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except PasswordError as error:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from error
    except (CalamineError, *UNREADABLE) as error:
        raise InputError(
            "The file cannot be opened as a workbook. It may be cut off, or of another kind. "
            "Open it in your spreadsheet program and save it again."
        ) from error


def _check_calculated(sheet_name: str, uncalculated: list[Position], options: Options) -> None:
    if not uncalculated or options.skip_uncalculated:
        return
    help = "Right if you do not need these cells. Whoever lacks a score as a result is counted as missing."
    raise InputError(
        f"The sheet {quoted(sheet_name)} has formulas that were never calculated: {_addresses(uncalculated)}. The "
        "program that wrote the file stored 0 or nothing in place of their results. Open the file in Excel, enable "
        "editing, and save it. In LibreOffice, choose Data > Calculate > Recalculate Hard before you save.",
        hint="skip_uncalculated=True to read them as empty",
        remedies=[reading_remedy("Read these cells as empty", help, skip_uncalculated=True)],
    )


def _addresses(cells: list[Position]) -> str:
    """The first cells of each column, so that a long column of formulas hides no other."""
    rows_by_column = defaultdict(list)
    for row, column in cells:
        rows_by_column[column].append(row)
    columns = []
    for column, rows in sorted(rows_by_column.items()):
        addresses = (xl_rowcol_to_cell(row, column) for row in rows)
        columns.append(listed(addresses, most=_MOST_CELLS_NAMED))
    if len(columns) > _MOST_COLUMNS_NAMED:
        columns[_MOST_COLUMNS_NAMED:] = ["and more in other columns"]
    return "; ".join(columns)


def _described(grid: Grid, name: str, sheet_list: SheetList, uncalculated: list[Position]) -> Grid:
    notes = []
    if name in sheet_list.hidden:
        notes.append(f"The sheet {quoted(name)} is hidden in the workbook.")
    if uncalculated:
        notes.append(f"Formulas that were never calculated, read as empty: {_addresses(uncalculated)}.")
    return replace(grid, sheet=name, sheet_list=sheet_list, notes=tuple(notes))


def _check_old_workbook(data: bytes) -> None:
    """The sheets of an xls file are loaded all at once. Each states its extent in a record of its own."""
    extents = (struct.unpack("<IIHH", record) for record in _XLS_DIMENSIONS.findall(data))
    if sum(max(bottom - top, 0) * max(right - left, 0) for top, bottom, left, right in extents) > MAX_SHEET_CELLS:
        raise InputError(
            f"The sheets together span more cells than the limit of {MAX_SHEET_CELLS:,} for a workbook. Save a copy "
            "with only the sheet that holds the data."
        )


def _has_values(sheet: CalamineSheet) -> bool:
    try:
        return sheet.height > 1 and _holds_data(sheet.iter_rows())
    except OverflowError:
        # The cell is named if this sheet is chosen, and blocks no other.
        return True


def _holds_data(rows: Iterable[Row]) -> bool:
    """A table has two rows of two cells at the least, which a cover note does not."""
    wide_rows = (row for row in rows if len(row) - row.count("") > 1)
    return len(list(islice(wide_rows, 2))) == 2


def _may_hold_data(uncalculated: list[Position], options: Options) -> bool:
    """A sheet of formulas without results looks empty. It is offered all the same, so that no other passes for it."""
    return len(uncalculated) > 1 and not options.skip_uncalculated


def _rows(sheet: CalamineSheet, margin: int, details: CellDetails) -> Iterator[Row]:
    """The rows as the sheet shows them. The library leaves out the `margin` of empty columns on the left."""
    uncalculated_columns = defaultdict(list)
    for position, column in details.uncalculated:
        uncalculated_columns[position].append(column)
    percent_factors: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for (column, factor), positions in details.percent_rows.items():
        for position in positions:
            percent_factors[position][column] = factor
    for position, row in enumerate(_plain_rows(sheet)):
        for column in uncalculated_columns.get(position, ()):
            if 0 <= column - margin < len(row):
                row[column - margin] = ""
        for column, factor in percent_factors.get(position, {}).items():
            place = column - margin
            if 0 <= place < len(row) and not isinstance(row[place], str):
                row[place] = Percentage.of(row[place], factor)
        yield row


def _plain_rows(sheet: CalamineSheet) -> Iterator[Row]:
    """Dates and truth values become text, so that neither can pass for a score."""
    rows_read = 0
    try:
        for row in sheet.iter_rows():
            rows_read += 1
            if _PLAIN_TYPES.issuperset(map(type, row)):
                yield row
            else:
                yield [cell if type(cell) in _PLAIN_TYPES else str(cell) for cell in row]
    except OverflowError as error:
        raise InputError(
            f"Row {rows_read + 1} of the sheet {quoted(sheet.name)} has a number that is formatted as a duration, but "
            "is too large to be one. Format that cell as a number, or empty it."
        ) from error
