"""The largest input that is read."""

from mic_core.errors import InputError

MEGABYTE = 1024 * 1024
MAX_BYTES = 200 * MEGABYTE
MAX_UNPACKED_WORKBOOK = 600 * MEGABYTE
MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 100_000_000
MAX_SHEET_CELLS = 20_000_000
"""The workbook library holds a sheet as a full rectangle at 32 bytes a cell, so this is 640 MB."""

_REMEDY = "Save a copy with only the rows and columns that the analysis needs."


def check_size(size: int, what: str = "The file", limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise InputError(f"{what} is larger than the limit of {limit // MEGABYTE} MB. {_REMEDY}")


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"The file has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. {_REMEDY}")
    if rows > MAX_ROWS:
        raise InputError(f"The file has more rows than the limit of {MAX_ROWS:,}. {_REMEDY}")
    if rows * columns > MAX_CELLS:
        raise InputError(f"The file spans more cells than the limit of {MAX_CELLS:,}. {_REMEDY}")


def check_sheet(rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet reaches to row {rows:,} and column {columns:,}, which spans more cells than the limit of "
            f"{MAX_SHEET_CELLS:,} for a workbook. If a stray cell lies far from the data, delete it. Otherwise save "
            "the sheet as CSV."
        )
    check_shape(rows, columns)
