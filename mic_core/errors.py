"""Errors that the user can mend. The subclasses carry what a page needs to offer the remedy in one click."""

from collections.abc import Iterable
from numbers import Real

_LONGEST_QUOTE = 80


class InputError(ValueError):
    """Something in the file or the choices stops the analysis. The message gives the cause and the remedy."""


class SuspectCodesError(InputError):
    """Columns hold values that look like undeclared codes for a missing answer."""

    def __init__(self, message: str, codes: dict[str, list[float]]) -> None:
        super().__init__(message)
        self.codes = codes


class StrayTextError(InputError):
    """A column that should hold numbers also holds text."""

    def __init__(self, message: str, column: str, texts: list[str]) -> None:
        super().__init__(message)
        self.column = column
        self.texts = texts


class AmbiguousNumberError(InputError):
    """A number such as 1,234 could be read with a decimal mark or a thousands mark."""


class SheetChoiceError(InputError):
    """The caller has to say which sheet of a workbook to read."""

    def __init__(self, message: str, sheets: list[str]) -> None:
        super().__init__(message)
        self.sheets = sheets


class ShortRowsError(InputError):
    """Rows of a text file have fewer cells than its header."""


class ExtremeScoresError(InputError):
    """Scores lie so far from their norms that they are probably typing errors, or in another unit."""


def plain(value: object) -> str:
    """A cell as the user would type it: 3, not 3.0."""
    if isinstance(value, Real) and not isinstance(value, bool):
        return f"{float(value):.15g}"
    return str(value)


def quoted(value: object) -> str:
    """Mark text that came from the user. Pages show whatever stands between these quotes literally."""
    text = " ".join(plain(value).replace("“", '"').replace("”", '"').split())
    return f"“{text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + '…'}”"


def listed(words: Iterable[str], *, most: int = 6, last: str = "and") -> str:
    """Join words as a sentence does, counting those past `most`."""
    parts = list(words)
    if len(parts) > most:
        parts = [*parts[:most], f"{len(parts) - most:,} more"]
    return "".join(parts) if len(parts) < 2 else f"{', '.join(parts[:-1])} {last} {parts[-1]}"
