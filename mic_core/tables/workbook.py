"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum

from mic_core.errors import InputError, listed, quoted
from mic_core.tables.grid import Options, build_table
from mic_core.tables.header import is_blank
from mic_core.tables.limits import MAX_UNPACKED_WORKBOOK, MEGABYTE, check_shape, check_size
from mic_core.tables.questions import SheetChoiceError
from mic_core.tables.table import Table

_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]+)"[^>/]*>')


def read_workbook(data: bytes, sheet: str | int | None, options: Options) -> Table:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [meta.name for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet]
        loaded = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    except PasswordError as error:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from error
    except CalamineError as error:
        raise InputError(
            "The file cannot be opened as a workbook. It may be damaged, cut off or of another kind. "
            "Open it in your spreadsheet program and save it again."
        ) from error
    with_data = [name for name in names if _holds_data(loaded[name])]
    chosen = _choose(sheet, names, with_data)
    check_shape(max(loaded[chosen].height - 1, 0), loaded[chosen].width)
    table = build_table(_rows(loaded[chosen]), options, usual_decimal="")
    return replace(table, sheet=chosen, sheets=tuple(with_data))


def check_packed_workbook(archive: zipfile.ZipFile) -> None:
    """Refuse before loading: a sheet is held as a full rectangle, so one far-off cell can use up all memory."""
    check_size(sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook", MAX_UNPACKED_WORKBOOK)
    cells = 0
    for name in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            rows = columns = 0
            with archive.open(name) as part:
                while block := part.read(8 * MEGABYTE):
                    if found := _FILLED_CELL.findall(block):
                        rows = max(rows, int(found[-1][1]))
                        columns = max(columns, *map(_column_number, {letters for letters, _ in found}))
            check_shape(rows, columns)
            cells += rows * columns
    check_shape(cells // 1000, 1000)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _holds_data(sheet: CalamineSheet) -> bool:
    """A table has two rows of two cells at the least, which a cover note does not."""
    if sheet.height < 2:
        return False
    wide_rows = (row for row in sheet.iter_rows() if sum(not is_blank(cell) for cell in row) > 1)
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


def _rows(sheet: CalamineSheet) -> Iterator[list[Any]]:
    """Dates and truth values become text, so that neither can pass for a score."""
    for row in sheet.iter_rows():
        yield [cell if type(cell) in (str, float, int) else str(cell) for cell in row]
