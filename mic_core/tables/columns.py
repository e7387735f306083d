"""Take the columns that an analysis uses out of a table. Faults are raised here, so unused columns never block."""

import difflib
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError, listed, quoted
from mic_core.tables.cells import is_number, read_cells
from mic_core.tables.questions import Clash
from mic_core.types import Array

_TRUTH = {"true": 1.0, "false": 0.0}


def get_column(frame: pd.DataFrame, name: str) -> pd.Series:
    if not isinstance(frame, pd.DataFrame):
        raise InputError("The data must be a pandas DataFrame, such as read_table returns.")
    if not isinstance(name, Hashable):
        raise InputError("Give a column by its name, not as a list or as its values.")
    positions = [place for place, column in enumerate(frame.columns.tolist()) if column == name]
    if len(positions) == 0:
        known = {str(column).casefold(): column for column in frame.columns}
        close = difflib.get_close_matches(str(name).casefold(), known, n=1)
        hint = f"Did you mean {quoted(known[close[0]])}?" if close else "Choose one of the file's columns."
        if len(known) == 1:
            hint = "The file was read as one column. Separate its cells with commas, semicolons or tabs."
        raise InputError(f"There is no column {quoted(name)}. {hint}")
    if len(positions) > 1:
        where = listed(str(position + 1) for position in positions)
        raise InputError(
            f"Columns {where} have the duplicate name {quoted(name)}. Give each its own name in the file or, if the "
            "names go on in the next row, choose both as header rows."
        )
    return frame.iloc[:, positions[0]]


def check_chosen_once(names: Iterable[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"The column {quoted(repeated[0])} is chosen twice. Choose each column once.")


def as_list(values: Any) -> list[Any]:
    """Accept one value where a list is expected."""
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def category_keys(values: Iterable[Any]) -> list[float | str | None]:
    """What makes two answers the same: their number, or their text without regard to case and spacing."""
    given = list(values)
    if all(is_number(value) and math.isfinite(value) for value in given):
        return [float(value) for value in given]
    cells = read_cells(np.array(given, dtype=object))
    keys: list[float | str | None] = []
    for text, gap, number in zip(cells.text, cells.gap, cells.numbers(usual="."), strict=True):
        folded = " ".join(unicodedata.normalize("NFKC", text).replace("\u2019", "'").casefold().split())
        keys.append(float(number) if np.isfinite(number) else None if gap or not folded else _TRUTH.get(folded, folded))
    return keys


@dataclass(frozen=True, eq=False)
class Categories:
    """A column of answers. Numbers come first, in order, then text in order of appearance."""

    codes: Array
    """Each row's position in `values`, or -1 for a gap."""
    values: list[Any]
    """Each answer in its most common spelling."""
    keys: list[float | str]

    @property
    def counts(self) -> Array:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.values))

    def rows_with(self, answers: Iterable[Any]) -> Array:
        wanted = set(category_keys(answers))
        return np.array([*(key in wanted for key in self.keys), False])[self.codes]


def natural_order(categories: Categories | Sequence[Any]) -> list[int]:
    """The positions of the categories in the order that a reader expects: "<40", "40 to 49", …, "100 and over"."""

    def place(value: Any) -> tuple[Any, ...]:
        if is_number(value):
            return False, float(value), 0, []
        text = str(value).casefold()
        parts = re.split(r"((?:(?<![\w.])-)?\d+(?:\.\d+)?)", text)
        bound = re.fullmatch(r"\s*(?:(<=?|≤|under|below|less than|up to)|(>=?|≥|over|above|more than))?\s*", parts[0])
        pieces = [float(part) if i % 2 else part for i, part in enumerate(parts)]
        if len(parts) > 1 and bound:
            return False, pieces[1], bool(bound[2]) - bool(bound[1]), pieces
        return True, 0, 0, pieces

    values = categories.values if isinstance(categories, Categories) else categories
    return sorted(range(len(values)), key=lambda position: place(values[position]))


def distinct_cells(column: pd.Series) -> tuple[Array, Array]:
    codes, cells = pd.factorize(column)
    distinct = np.asarray(cells, dtype=object)
    if column.dtype == object and (clash := next((cell for cell in distinct if isinstance(cell, Clash)), None)):
        raise clash.question()
    return codes, distinct


def category_column(frame: pd.DataFrame, name: str, *, missing: Iterable[Any] = ()) -> Categories:
    codes, distinct = distinct_cells(get_column(frame, name))
    keys = category_keys(distinct)
    dropped = set(category_keys(as_list(missing)))
    spelling: dict[Any, Any] = {}
    for position in np.argsort(-np.bincount(codes[codes >= 0], minlength=len(distinct)), kind="stable"):
        value = distinct[position]
        spelling.setdefault(keys[position], " ".join(value.split()) if isinstance(value, str) else value)
    kept = dict.fromkeys(key for key in keys if key is not None and key not in dropped)
    ordered: list[float | str] = [*sorted(key for key in kept if isinstance(key, float))]
    ordered += [key for key in kept if isinstance(key, str)]
    place: dict[Any, int] = {key: position for position, key in enumerate(ordered)}
    recode = np.array([*(place.get(key, -1) for key in keys), -1])
    return Categories(recode[codes], [spelling[key] for key in ordered], ordered)
