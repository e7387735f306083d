"""What reading a file gives."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

FILE_ROW = "file row"
"""Name of an index that holds row numbers as a spreadsheet would show them."""


@dataclass(frozen=True, eq=False)
class Table:
    """A file's data, with what a DataFrame has no place for."""

    frame: pd.DataFrame
    name: str = ""
    digest: str = ""
    """SHA-256 of the file's bytes."""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    """Every sheet of the workbook that holds data."""
    variable_labels: dict[str, str] = field(default_factory=dict)
    value_labels: dict[str, dict[Any, str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """What was skipped or reshaped on the way, with counts."""


def locate(frame: pd.DataFrame, position: int) -> str:
    """Name a row so that the user can find it."""
    return f"row {frame.index[position]}" if frame.index.name == FILE_ROW else f"data row {position + 1}"
