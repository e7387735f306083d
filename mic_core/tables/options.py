"""What the caller has said about a file. Rows are numbered as a spreadsheet shows them, from 1."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from mic_core.checks import check_choice, check_count
from mic_core.errors import InputError, Remedy, quoted
from mic_core.tables.columns import as_list
from mic_core.tables.limits import MAX_ROWS

ROW_OPTIONS = ("header_rows", "first_row", "last_row", "skip_rows", "keep_rows")
"""These hold for one file only. In a file with more patients, the same numbers are other rows."""

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Spaces"}


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keyword arguments of `read_file`, checked."""

    sheet: str | int | None = None
    decimal: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_rows: Any = None
    first_row: int | None = None
    last_row: int | None = None
    skip_rows: Any = ()
    keep_rows: Any = ()
    pad_short_rows: bool = False
    multiline: bool | None = None
    row_names: bool | None = None
    skip_uncalculated: bool = False
    header: bool = True
    as_text: bool = False

    def __post_init__(self) -> None:
        if self.decimal is not None:
            check_choice(self.decimal, "decimal mark", (".", ","))
        if not isinstance(self.sheet, str | Integral | None):
            raise InputError(f"The sheet must be a name or a position, but it is {quoted(self.sheet)}.")
        if not isinstance(self.encoding, str | None):
            raise InputError(f"The encoding must be a name such as “cp1252”, but it is {quoted(self.encoding)}.")
        mark = self.separator
        if mark is not None and not (isinstance(mark, str) and len(mark.encode()) == 1 and mark not in '"\r\n\0'):
            raise InputError(f"The separator must be one character, such as a comma, but it is {quoted(mark)}.")
        for name in ROW_OPTIONS:
            given = getattr(self, name)
            if name.endswith("rows") and (given is not None or name != "header_rows"):
                rows = {_row_number(row) for row in as_list(() if given is None else given)}
                object.__setattr__(self, name, tuple(sorted(rows)))
            elif given is not None:
                object.__setattr__(self, name, _row_number(given))
        if self.first_row and self.last_row and self.last_row < self.first_row:
            raise InputError(f"The last row of data, {self.last_row}, comes before the first, {self.first_row}.")
        if both := set(self.skip_rows) & set(self.keep_rows):
            raise InputError(f"Row {min(both)} is both skipped and kept. Choose one.")

    def skipping(self, label: str, rows: list[int]) -> Remedy:
        return reading_remedy(label, "Leave out, and count as skipped.", skip_rows=[*self.skip_rows, *rows])

    def keeping(self, label: str, rows: list[int]) -> Remedy:
        return reading_remedy(label, "Read as data, like the other rows.", keep_rows=[*self.keep_rows, *rows])


def reading_remedy(label: str, help: str, **options: Any) -> Remedy:
    return Remedy(label, help, {"reading": options})


def _row_number(value: Any) -> int:
    return check_count(value, "number of a row", 1, 2 * MAX_ROWS)
