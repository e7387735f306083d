"""Turn the distinct cells of one column into numbers, text and gaps, without guessing a decimal mark."""

import re
from dataclasses import dataclass
from functools import cached_property
from math import isnan, nan
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mic_core.tables.percentages import Percentage
from mic_core.types import Array

_SPREADSHEET_ERRORS = ("#n/a", "#na", "#nv", "#null!", "#div/0!", "#value!", "#wert!", "#num!", "#ref!", "#name?")
GAPS = frozenset(["", ".", "na", "n/a", "n.a.", "nan", "<na>", "null", *_SPREADSHEET_ERRORS])

_BLANKS = "\0 \t\r\n\u00a0\u202f\u2009\u3000\u200b\ufeff"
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


_NUMBERS = {mark: re.compile(f"{_WHOLE}|{_pattern(mark)}") for mark in _OTHER_MARK}
_TO_FLOAT = {mark: str.maketrans(mark, ".", other + _SPACERS[1:-1]) for mark, other in _OTHER_MARK.items()}
# Most of a large file: numbers that can be read in one way only, and ids such as P001.
_SIMPLE = r"^-?[0-9]{1,15}(?:[.,](?:[0-9]{1,2}|[0-9]{4,20}))?$"
_SIMPLE_TEXT = "^[A-Za-z].*[0-9]$"
_MANY = 100
_LONGEST_NUMBER = 100


def is_number(cell: Any) -> bool:
    return isinstance(cell, int | float | np.integer | np.floating) and not isinstance(cell, bool)


def _read(cell: Any) -> tuple[str, bool, float, float]:
    """A cell's text, whether it is a gap, and its value if the decimal mark is a point and if it is a comma."""
    if type(cell) is float or (not isinstance(cell, str) and is_number(cell)):
        return "", False, cell, cell
    if isinstance(cell, Percentage):
        return str(cell), False, cell.shown, cell.shown
    text = str(cell).strip(_BLANKS)
    plain = "" if len(text) > _LONGEST_NUMBER else text if text.isascii() else text.translate(_TO_ASCII)
    if plain.endswith("%"):
        plain = plain[:-1].rstrip(_BLANKS)
    point = float(plain.translate(_TO_FLOAT["."])) if _NUMBERS["."].fullmatch(plain) else nan
    comma = float(plain.translate(_TO_FLOAT[","])) if _NUMBERS[","].fullmatch(plain) else nan
    return text, text.lower() in GAPS, point, comma


def kind_of(cell: Any) -> str:
    """Class one cell as "gap", "number" or "text"."""
    _, gap, point, comma = _read(cell)
    return "gap" if gap else "text" if isnan(point) and isnan(comma) else "number"


def reads_two_ways(text: str) -> bool:
    _, _, point, comma = _read(text)
    return abs(point - comma) > 0


@dataclass(frozen=True, eq=False)
class Cells:
    """Distinct cells, with each one's value under either decimal mark. NaN where it has none."""

    text: Array
    gap: Array
    under: dict[str, Array]

    def take(self, positions: Array) -> "Cells":
        under = {mark: values[positions] for mark, values in self.under.items()}
        return Cells(self.text[positions], self.gap[positions], under)

    @property
    def blank(self) -> Array:
        """Empty, unlike a gap that is written out, such as NA."""
        blank = self.gap.copy()
        blank[blank] = self.text[blank] == ""
        return blank

    @property
    def numeric(self) -> Array:
        """A number under either mark."""
        return ~(np.isnan(self.under["."]) & np.isnan(self.under[","]))

    @property
    def two_ways(self) -> Array:
        """A number such as 1,234, whose value depends on the mark."""
        return np.abs(self.under["."] - self.under[","]) > 0

    @property
    def percent(self) -> Array:
        """A number with a percent sign."""
        return self.numeric & pc.ends_with(self._strings, "%").to_numpy(zero_copy_only=False)

    @cached_property
    def _strings(self) -> pa.Array:
        return pa.array(self.text, pa.string())

    def match(self, pattern: str) -> Array:
        """Whether each cell's whole text fits the pattern."""
        if len(self.text) < _MANY:
            return np.array([re.fullmatch(pattern, text) is not None for text in self.text], bool)
        return pc.match_substring_regex(self._strings, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves: 0,435 proves the comma, and 1,234 proves nothing."""
        unread = {mark: np.isnan(values) for mark, values in self.under.items()}
        return {mark for mark, other in _OTHER_MARK.items() if (unread[other] & ~unread[mark]).any()}

    def numbers(self, *, stated: str | None = None, elsewhere: frozenset[str] = frozenset(), usual: str = "") -> Array:
        """Each cell's value, and NaN for gaps, text, and numbers that could still be read two ways.

        A cell such as 1.234 follows the `stated` mark, then the mark that its own column proves. Failing those, its
        mark is decimal if that is the one proven `elsewhere` in the file, or the `usual` one for the kind of file.
        Beside a cell such as 987, which is how thousands look, neither is enough.
        """
        point, comma = self.under["."], self.under[","]
        values = np.where(np.isnan(point), comma, point)
        # 41% is 41, but beside 0.45 it might as well be 0.41.
        if (fractions := (values != 0) & (np.abs(values) < 1)).any():
            percent = self.percent
            values[percent & (fractions & ~percent).any()] = np.nan
        open_cells = self.two_ways
        if not open_cells.any():
            return values
        own = self.marks
        if stated or len(own) == 1:
            return np.where(open_cells, self.under[stated or own.pop()], values)
        like_thousands = bool((np.abs(values[~open_cells]) >= 100).any())
        likely = set() if like_thousands else set(elsewhere) or set(usual)
        values[open_cells] = np.nan
        if not own and len(likely) == 1:
            mark = likely.pop()
            as_decimal = open_cells & (np.abs(self.under[mark]) < np.abs(self.under[_OTHER_MARK[mark]]))
            values[as_decimal] = self.under[mark][as_decimal]
        return values


def read_cells(distinct: Array) -> Cells:
    """Read an object array of distinct cells. Numbers that a workbook stored as numbers pass through."""
    read = np.fromiter(
        map(_read, distinct), [("text", object), ("gap", bool), (".", float), (",", float)], len(distinct)
    )
    return Cells(read["text"], read["gap"], {mark: read[mark] for mark in _OTHER_MARK})


def read_texts(distinct: pa.Array) -> Cells:
    """As `read_cells`, for cells that are all text. The simple ones among them are read in one go."""
    text = distinct.to_numpy(zero_copy_only=False, writable=True)
    if len(text) < _MANY:
        return read_cells(text)
    is_simple = pc.match_substring_regex(distinct, _SIMPLE)
    simple, numbers = is_simple.to_numpy(zero_copy_only=False), distinct.filter(is_simple)
    values = pc.replace_substring(numbers, ",", ".").cast(pa.float64()).to_numpy()
    rest = ~simple & ~pc.match_substring_regex(distinct, _SIMPLE_TEXT).to_numpy(zero_copy_only=False)
    others = read_cells(text[rest])
    gap, under = np.zeros(len(text), bool), {mark: np.full(len(text), nan) for mark in _OTHER_MARK}
    text[rest], gap[rest] = others.text, others.gap
    for mark, other in _OTHER_MARK.items():
        has_other = pc.match_substring(numbers, other).to_numpy(zero_copy_only=False)
        under[mark][simple], under[mark][rest] = np.where(has_other, nan, values), others.under[mark]
    return Cells(text, gap, under)
