"""Tables to downloads in which text can never become a formula."""

import csv
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError
from mic_core.tables.xlsx_writer import write_xlsx
from mic_core.types import Progress

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_CELLS = 1_048_575, 16_384, 25_000_000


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
    """An .xlsx file with a sheet for each table. A title that Excel would refuse is changed as little as it must be."""
    if any(
        np.greater([*frame.shape, frame.size], [_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_CELLS]).any()
        for frame in sheets.values()
    ):
        raise InputError(
            f"A sheet holds at most {_SHEET_ROWS:,} rows, {_SHEET_COLUMNS:,} columns and {_SHEET_CELLS:,} cells. "
            "Download the CSV instead."
        )
    return write_xlsx(sheets or {"Sheet": pd.DataFrame()}, progress)
