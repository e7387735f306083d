"""Excel and OpenDocument workbooks."""

import io
import re
import struct
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from mic_core.errors import InputError, listed, quoted
from mic_core.tables.grid import Grid, Row, grid_of_sheet
from mic_core.tables.limits import MAX_SHEET_CELLS, MAX_UNPACKED_WORKBOOK, MEGABYTE, check_sheet, check_size
from mic_core.tables.opendocument import OpenSheet, read_sheets
from mic_core.tables.questions import SheetChoiceError

_LARGE, _BLOCK_END = 20 * MEGABYTE, 50_000
_FILLED_CELL = re.compile(rb""" r=["']([A-Z]{1,3})([0-9]+)["'][^>/]*>""")
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\x00\x00..[\x00\x01]\x00.\x00.[\x00\x01])\x00\x00", re.DOTALL)


def read_workbook(data: bytes, sheet: str | int | None) -> Grid:
    if not data.startswith(b"PK"):
        _check_old_workbook(data)
        return _read_excel(data, sheet)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook", MAX_UNPACKED_WORKBOOK)
        if "content.xml" not in archive.namelist():
            _check_packed_workbook(archive)
            return _read_excel(data, sheet)
        sheets: dict[str, OpenSheet] = read_sheets(archive)
    with_data = [name for name, content in sheets.items() if _holds_data(content.rows())]
    name = _choose(sheet, list(sheets), with_data)
    grid = grid_of_sheet(sheets[name].rows(), sheets[name].width, sheets[name].merges)
    return replace(grid, sheet=name, sheets=tuple(with_data))


def _read_excel(data: bytes, sheet: str | int | None) -> Grid:
    """Sheets are loaded one at a time, and only one that can be the choice is kept."""
    kept, with_data = None, []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [meta.name for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet]
        for position, name in enumerate(names):
            loaded = book.get_sheet_by_name(name, load_merged_cells=True)
            if loaded.height > 1 and _holds_data(loaded.iter_rows()):
                with_data.append(name)
                if sheet in (name, position) or (sheet is None and kept is None):
                    kept = loaded
            del loaded
    except PasswordError as error:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from error
    except CalamineError as error:
        raise InputError(
            "The file cannot be opened as a workbook. It may be cut off, or of another kind. "
            "Open it in your spreadsheet program and save it again."
        ) from error
    name = _choose(sheet, names, with_data)
    assert kept is not None and kept.start is not None
    check_sheet(kept.height, kept.width)
    margin = kept.start[1]
    merges = [
        ((top, left - margin), (bottom, right - margin)) for (top, left), (bottom, right) in kept.merged_cell_ranges
    ]
    grid = grid_of_sheet(_rows(kept), kept.width, [merge for merge in merges if merge[0][1] >= 0])
    return replace(grid, sheet=name, sheets=tuple(with_data))


def _check_packed_workbook(archive: zipfile.ZipFile) -> None:
    """Refuse before loading: a sheet is held as a full rectangle, so one far-off cell can use up all memory."""
    if "xl/workbook.bin" in archive.namelist():
        raise InputError("This is a binary workbook (xlsb), which is not read. Save it as xlsx or CSV.")
    parts = [part for part in archive.infolist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part.filename)]
    # The ends of a large sheet's blocks show a far row in a fraction of the time that a full search takes.
    for part, stretch in [(p, _BLOCK_END) for p in parts if p.file_size > _LARGE] + [(p, _LARGE) for p in parts]:
        rows, columns, rest = 0, 0, b""
        with archive.open(part) as content:
            while block := content.read(4 * MEGABYTE):
                addresses, rest = _FILLED_CELL.findall((rest + block)[-stretch:]), block[-200:]
                if addresses:
                    letters, numbers = map(set, zip(*addresses, strict=True))
                    rows, columns = max(rows, *map(int, numbers)), max(columns, *map(_column_number, letters))
                    check_sheet(rows, columns)


def _check_old_workbook(data: bytes) -> None:
    """The sheets of an xls file are loaded all at once. Each states its extent in a record of its own."""
    extents = (struct.unpack("<IIHH", record) for record in _XLS_DIMENSIONS.findall(data))
    if sum(max(bottom - top, 0) * max(right - left, 0) for top, bottom, left, right in extents) > MAX_SHEET_CELLS:
        raise InputError(
            f"The sheets together span more cells than the limit of {MAX_SHEET_CELLS:,} for a workbook. Save a copy "
            "with only the sheet that holds the data."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _holds_data(rows: Iterable[Row]) -> bool:
    """A table has two rows of two cells at the least, which a cover note does not."""
    wide_rows = (row for row in rows if len(row) - row.count("") > 1)
    return len(list(islice(wide_rows, 2))) == 2


def _choose(sheet: str | int | None, names: list[str], with_data: list[str]) -> str:
    if not with_data:
        raise InputError("No sheet in the workbook holds a table with column names and rows of data.")
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        sheet = names[sheet]
    if sheet in with_data:
        return str(sheet)
    if sheet is None and len(with_data) == 1:
        return with_data[0]
    problem = "Several sheets hold data" if sheet is None else f"There is no sheet {quoted(sheet)} with data"
    choices = listed(map(quoted, with_data), most=30, last="or")
    raise SheetChoiceError(f"{problem}. Choose {choices}.", with_data)


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    """Dates and truth values become text, so that neither can pass for a score."""
    for row in sheet.iter_rows():
        yield [cell if type(cell) in (str, float, int) else str(cell) for cell in row]
