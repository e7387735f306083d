"""Turn the distinct cells of one column into numbers, text and gaps, without guessing a decimal mark."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mic_core.types import Array

GAPS = frozenset(
    ["", ".", "na", "n/a", "n.a.", "nan", "<na>", "null", "#n/a", "#na", "#null!", "#div/0!", "#value!", "#num!", "#nv"]
)

_BLANKS = " \t\r\n\u00a0\u202f\u2009\u3000\u200b\ufeff"
# Typographic minus signs, and the full-width digits and marks of East Asian keyboards.
_TO_ASCII = dict.fromkeys([0x2212, 0x2013, 0x2010, 0x2011], ord("-")) | {
    wide: wide - 0xFEE0 for wide in range(0xFF0B, 0xFF1A)
}
_SPACERS = "[ \u00a0\u202f\u2009'\u2019]"
_EXPONENT = "(?:[eE][+-]?[0-9]{1,2}|[eE]-[0-9]{3})?"
_LEAD = "[1-9][0-9]{0,2}"
_WHOLE = f"[+-]?(?:[0-9]+{_EXPONENT}|{_LEAD}(?:{_SPACERS}[0-9]{{3}})+)"
_OTHER_MARK = {".": ",", ",": "."}


def _pattern(mark: str) -> str:
    """Numbers that are not whole, or that use a thousands mark, where `mark` is the decimal mark."""
    grouped = f"{_LEAD}(?:(?:[{_OTHER_MARK[mark]}]|{_SPACERS})[0-9]{{3}})+(?:[{mark}][0-9]+)?"
    return f"[+-]?(?:(?:[0-9]+[{mark}][0-9]*|[{mark}][0-9]+){_EXPONENT}|{grouped})"


_ANY_NUMBER = re.compile(f"{_WHOLE}|{_pattern('.')}|{_pattern(',')}")
_TWO_WAYS = re.compile(f"[+-]?{_LEAD}[.,][0-9]{{3}}")


def kind_of(cell: Any) -> str:
    """Class one cell as "gap", "number" or "text"."""
    if not isinstance(cell, str):
        return "number"
    text = cell.strip(_BLANKS).translate(_TO_ASCII)
    return "gap" if text.lower() in GAPS else "number" if _ANY_NUMBER.fullmatch(text) else "text"


def reads_two_ways(text: str) -> bool:
    return _TWO_WAYS.fullmatch(text.translate(_TO_ASCII)) is not None


@dataclass(frozen=True, eq=False)
class Cells:
    """Distinct cells, with each one's value under either decimal mark. NaN where it has none."""

    text: Array
    gap: Array
    under: dict[str, Array]

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves: 0,435 proves the comma, and 1,234 proves nothing."""
        unread = {mark: np.isnan(values) for mark, values in self.under.items()}
        return {mark for mark, other in _OTHER_MARK.items() if (unread[other] & ~unread[mark]).any()}

    def numbers(self, *, stated: str | None = None, elsewhere: frozenset[str] = frozenset(), usual: str = "") -> Array:
        """Each cell's value, and NaN for gaps, text, and numbers that could still be read two ways.

        A cell such as 1.234 follows the `stated` mark, then the mark that its own column proves. Failing those, its
        mark is decimal if that is the one proven `elsewhere` in the file, or the `usual` one for the kind of file.
        """
        point, comma = self.under["."], self.under[","]
        values = np.where(np.isnan(point), comma, point)
        open_cells = ~np.isnan(point) & ~np.isnan(comma) & (point != comma)
        if not open_cells.any():
            return values
        own = self.marks
        if stated or len(own) == 1:
            return np.where(open_cells, self.under[stated or own.pop()], values)
        # 987 beside 1.234 is how thousands look.
        like_thousands = bool((np.abs(values[~open_cells]) >= 100).any())
        likely = set(elsewhere) or ({usual} if usual and not like_thousands else set())
        values[open_cells] = np.nan
        if not own and len(likely) == 1:
            mark = likely.pop()
            as_decimal = open_cells & (np.abs(self.under[mark]) < np.abs(self.under[_OTHER_MARK[mark]]))
            values[as_decimal] = self.under[mark][as_decimal]
        return values

    @property
    def identifiers(self) -> bool:
        """Whether turning the cells into numbers would lose leading zeros or digits."""
        return bool(pd.Series(self.text, dtype="str").str.fullmatch("0[0-9]+|[0-9]{16,}").any())


def read_cells(distinct: Array) -> Cells:
    """Read an object array of distinct cells. Numbers that a workbook stored as numbers pass through."""
    stored = np.fromiter((is_number(cell) for cell in distinct), bool, len(distinct))
    text = pd.Series(np.where(stored, "", distinct), dtype=object).map(str).astype("str").str.strip(_BLANKS)
    signed = text if text.str.isascii().all() else text.str.translate(_TO_ASCII)
    under = {}
    for mark, other in _OTHER_MARK.items():
        fits = signed.str.fullmatch(f"{_WHOLE}|{_pattern(mark)}").to_numpy(bool)
        digits = signed[fits].str.replace(f"[{other}]|{_SPACERS}", "", regex=True).str.replace(mark, ".")
        under[mark] = np.full(len(distinct), np.nan)
        under[mark][fits] = digits.to_numpy(object).astype(float)
        under[mark][stored] = distinct[stored].astype(float)
    return Cells(text.to_numpy(object), text.str.lower().isin(GAPS).to_numpy(bool) & ~stored, under)


def is_number(cell: Any) -> bool:
    return isinstance(cell, int | float | np.integer | np.floating) and not isinstance(cell, bool)
