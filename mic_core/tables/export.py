"""Tables to downloads in which text can never become a formula."""

import csv
import io
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError
from mic_core.types import Progress

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_SHEET_ROWS = 1_048_575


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
    import xlsxwriter

    if any(len(frame) > _SHEET_ROWS for frame in sheets.values()):
        raise InputError(f"A sheet holds at most {_SHEET_ROWS:,} rows. Download the CSV instead.")
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for done, (title, frame) in enumerate(sheets.items(), 1):
            sheet = book.add_worksheet(title)
            for column, (name, values) in enumerate(frame.items()):
                sheet.write_string(0, column, str(name), bold)
                for row, cell in enumerate(values, 1):
                    if isinstance(cell, int | float | np.number) and not isinstance(cell, bool):
                        if np.isfinite(cell):
                            sheet.write_number(row, column, cell)
                    elif not pd.isna(cell):
                        sheet.write_string(row, column, str(cell))
            sheet.freeze_panes(1, 0)
            sheet.autofit(600)
            if progress:
                progress(done / len(sheets))
    return buffer.getvalue()
