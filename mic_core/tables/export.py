"""Tables to downloads in which text can never become a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError
from mic_core.types import Progress

MAX_WORKBOOK_CELLS = 10_000_000

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_NOT_IN_TITLE = re.compile("[][:*?/\\\\\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_SHEET_ROWS, _SHEET_COLUMNS, _LONGEST_TITLE, _WIDEST = 1_048_575, 16_384, 31, 90
_SHARE_BEFORE_PACKING = 0.5


def guard_text(cell: Any) -> Any:
    """A leading apostrophe makes a spreadsheet show the cell as text. Numbers are left alone."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguard_text(text: str) -> str:
    """Undo `guard_text`, for a download that is loaded again."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text[1:]) else text


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with a byte order mark, which Excel needs. Text is quoted, so no other separator can split it."""
    safe = frame.copy()
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(guard_text))
    safe.columns = [guard_text(str(name)) for name in frame.columns]
    return safe.to_csv(index=False, lineterminator="\r\n", quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig")


def to_workbook(sheets: Mapping[str, pd.DataFrame], progress: Progress | None = None) -> bytes:
    """An .xlsx file with a sheet for each table. A title that Excel would refuse is changed as little as it must be.

    It is built in memory, at about 200 bytes a cell. XlsxWriter's streaming mode would put patient data on the disk.
    """
    import xlsxwriter

    total = sum(frame.size for frame in sheets.values())
    if total > MAX_WORKBOOK_CELLS or any(len(f) > _SHEET_ROWS or f.shape[1] > _SHEET_COLUMNS for f in sheets.values()):
        raise InputError(
            f"A workbook holds at most {MAX_WORKBOOK_CELLS:,} cells, in sheets of up to {_SHEET_ROWS:,} rows and "
            f"{_SHEET_COLUMNS:,} columns. Download the CSV instead."
        )
    buffer, done = io.BytesIO(), 0
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        bold, wrapped = book.add_format({"bold": True}), book.add_format({"text_wrap": True, "valign": "top"})
        for title, frame in zip(_titles(sheets), sheets.values(), strict=True):
            sheet = book.add_worksheet(title)
            sheet.freeze_panes(1, 0)
            for column, (name, values) in enumerate(frame.items()):
                width = _width(name, values)
                sheet.set_column(column, column, min(width, _WIDEST), wrapped if width > _WIDEST else None)
                sheet.write_string(0, column, str(name), bold)
                _write_column(sheet, column, values)
                done += len(values)
                if progress and total:
                    progress(_SHARE_BEFORE_PACKING * done / total)
    if progress:
        progress(1)
    return buffer.getvalue()


def _write_column(sheet: Any, column: int, values: pd.Series) -> None:
    """Each cell is written as its own type, so no text is taken for a formula or a link."""
    for row, (cell, gap) in enumerate(zip(values.tolist(), values.isna().tolist(), strict=True), 1):
        if gap:
            continue
        if isinstance(cell, bool | np.bool_):
            sheet.write_boolean(row, column, bool(cell))
        elif isinstance(cell, float | int | np.number) and math.isfinite(cell) and not _is_long_id(cell):
            sheet.write_number(row, column, cell)
        else:
            sheet.write_string(row, column, str(cell))


def _is_long_id(cell: object) -> bool:
    """Excel would keep only its first 15 digits."""
    return isinstance(cell, int | np.integer) and abs(int(cell)) >= 10**15


def _width(name: object, values: pd.Series) -> int:
    lengths = [11] if pd.api.types.is_numeric_dtype(values) else [len(str(value)) for value in values.head(200)]
    return max([len(str(name)), *lengths]) + 2


def _titles(wanted: Iterable[str]) -> list[str]:
    """Excel demands short titles that differ in more than case, and keeps "History" for itself."""
    titles: dict[str, str] = {}
    for text in wanted:
        stem = _cut(_NOT_IN_TITLE.sub(" ", str(text)).strip("' "), _LONGEST_TITLE).rstrip("' ") or "Sheet"
        title, copy = stem, 1
        while title.casefold() in (*titles, "history"):
            copy += 1
            title = f"{_cut(stem, _LONGEST_TITLE - len(f' ({copy})'))} ({copy})"
        titles[title.casefold()] = title
    return list(titles.values())


def _cut(text: str, length: int) -> str:
    """Excel counts in UTF-16."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")
