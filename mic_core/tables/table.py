"""What reading a file gives."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from mic_core.errors import InputError
from mic_core.tables.sheets import SheetList

FILE_ROW = "file row"
"""Name of an index that holds row numbers as a spreadsheet would show them."""


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A file's data, with what a DataFrame has no place for. `read_file` returns it.

    Attributes
    ----------
    frame : DataFrame
        The data. For a sheet or text file, the index holds each row's number in it. If columns had percent signs,
        ``frame.attrs["percent_columns"]`` names them.
    name : str
        The file's name, without its folder.
    digest : str
        SHA-256 of the file's bytes.
    sheet : str or None
        The sheet that was read, or the dataset of a SAS transport file that has several.
    sheets : tuple of str
        Every sheet or dataset that holds data.
    sheet_list : SheetList
        Those names, with the ones that are `hidden`.
    variable_labels : dict
        By column: its label in an SPSS, Stata or SAS file, or a survey tool's wording of the question.
    value_labels : dict
        By column: the label of each code.
    notes : tuple of str
        What was skipped or reshaped on the way, with counts.

    Examples
    --------
    >>> Table(pd.DataFrame({"score": [40, 35]}), name="study.csv")
    Table(name='study.csv', rows=2, columns=1)
    """

    frame: pd.DataFrame
    name: str = ""
    digest: str = ""
    sheet: str | None = None
    sheet_list: SheetList = field(default_factory=SheetList)
    variable_labels: dict[str, str] = field(default_factory=dict)
    value_labels: dict[str, dict[Any, str]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def sheets(self) -> tuple[str, ...]:
        return self.sheet_list.names

    def __repr__(self) -> str:
        sheet = "" if self.sheet is None else f", sheet={self.sheet!r}"
        return f"Table(name={self.name!r}{sheet}, rows={len(self.frame)}, columns={self.frame.shape[1]})"

    def labelled_frame(self) -> pd.DataFrame:
        """The data alone. The value labels go along in ``attrs``, since they can settle a scale or an order."""
        frame = self.frame.reset_index(drop=True)
        frame.attrs.pop("value_labels", None)
        if self.value_labels:
            frame.attrs["value_labels"] = self.value_labels
        return frame


def as_table(data: Table | pd.DataFrame) -> Table:
    """A DataFrame becomes a table without notes, with the value labels that `read_table` left in it."""
    if isinstance(data, Table):
        return data
    if not isinstance(data, pd.DataFrame):
        raise InputError("The data must be a pandas DataFrame, such as read_table returns.")
    # pandas would copy the labels for every column that is taken from the frame.
    frame = data.copy(deep=False)
    return Table(frame, value_labels=frame.attrs.pop("value_labels", {}))


def locate(frame: pd.DataFrame, position: int) -> str:
    """Name a row so that the user can find it."""
    return f"row {frame.index[position]}" if frame.index.name == FILE_ROW else f"data row {position + 1}"
