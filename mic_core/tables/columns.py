"""Take the columns that an analysis uses out of a table. Faults are raised here, so unused columns never block."""

import difflib
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mic_core.checks import check_number
from mic_core.errors import InputError, listed, plain, quoted
from mic_core.tables.cells import is_number, read_cells, reads_two_ways
from mic_core.tables.questions import Clash, decimal_error, text_error
from mic_core.tables.table import locate
from mic_core.tables.worded import MOST_WORDS, stated_points, words_error
from mic_core.types import Array, Codes

_TIME = re.compile(r"(-?\d+ days?, |1899-12-3[01] )?\d+(:\d\d){1,2}([.,]\d+)?")
_TRUTH = {"true": 1.0, "false": 0.0}


def get_column(frame: pd.DataFrame, name: str) -> pd.Series:
    if not isinstance(frame, pd.DataFrame):
        raise InputError("The data must be a pandas DataFrame, such as read_table returns.")
    if not isinstance(name, Hashable):
        raise InputError("Give a column by its name, not as a list or as its values.")
    positions = np.flatnonzero(frame.columns == name)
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


def _distinct(column: pd.Series) -> tuple[Array, Array]:
    codes, found = pd.factorize(column)
    distinct = np.asarray(found, dtype=object)
    if column.dtype == object and (clash := next((cell for cell in distinct if isinstance(cell, Clash)), None)):
        raise clash.question()
    return codes, distinct


def category_column(frame: pd.DataFrame, name: str, *, missing: Iterable[Any] = ()) -> Categories:
    codes, distinct = _distinct(get_column(frame, name))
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


def number_columns(
    frame: pd.DataFrame,
    names: Sequence[str],
    *,
    missing: Codes | None = None,
    points: Mapping[Any, float | None] | None = None,
) -> Array:
    """The named columns as a (rows, columns) array of numbers, with NaN for gaps and for the `missing` values.

    With `points`, even none, answers in words raise WordsError until each has its points.
    """
    declared = by_column(frame, missing, "missing")
    scores = np.empty((len(frame), len(names)))
    if points is not None:
        _check_words(frame, names, declared, points)
    for position, name in enumerate(names):
        scores[:, position] = number_column(frame, name, missing=declared.get(name, []), points=points)
    return scores


def readable_numbers(frame: pd.DataFrame, names: Sequence[str], missing: Codes | None = None) -> Array:
    """As `number_columns`, for a first look: a cell that raises a question is NaN."""
    values = np.full((len(frame), len(names)), np.nan)
    for position, name in enumerate(names):
        column, dropped = get_column(frame, name), (missing or {}).get(name, [])
        if pd.api.types.is_numeric_dtype(column):
            values[:, position] = column.mask(column.isin(dropped)).to_numpy(float, na_value=np.nan)
        else:
            with suppress(InputError):
                codes, numbers, _ = _read_numbers(column, dropped, {})
                values[:, position] = np.append(numbers, np.nan)[codes]
    return values


def by_column(frame: pd.DataFrame, codes: Codes | None, argument: str) -> dict[str, list[Any]]:
    if codes is None:
        return {}
    if not isinstance(codes, Mapping):
        raise InputError(f"Codes differ between columns, so give them by column: {argument}={{'column': [999]}}.")
    for name in codes:
        if name not in frame.columns:
            get_column(frame, name)
    return {name: as_list(values) for name, values in codes.items()}


def number_column(
    frame: pd.DataFrame, name: str, *, missing: Iterable[Any] = (), points: Mapping[Any, float | None] | None = None
) -> Array:
    """One column as numbers."""
    column, dropped = get_column(frame, name), list(missing)
    if pd.api.types.is_numeric_dtype(column) and not points:
        values = column.to_numpy(float, na_value=np.nan, copy=True)
    else:
        codes, numbers, unread = _read_numbers(column, dropped, points or {})
        if unread:
            where, texts = _first_unread(frame, name, codes, unread), list(unread.values())
            if reads_two_ways(texts[0]):
                raise decimal_error(where, texts[0])
            raise text_error(where, name, texts, int(np.isin(codes, list(unread)).sum()))
        values = np.append(numbers, np.nan)[codes]
    values[np.isin(values, [key for key in category_keys(dropped) if isinstance(key, float)])] = np.nan
    if (huge := np.abs(values) > 1e15).any():
        row = int(huge.argmax())
        raise InputError(
            f"The column {quoted(name)} holds {plain(values[row])} in {locate(frame, row)}, which cannot be a score. "
            "Correct it, or declare it missing."
        )
    return values


def _read_numbers(
    column: pd.Series, missing: Iterable[Any], points: Mapping[Any, float | None]
) -> tuple[Array, Array, dict[int, str]]:
    """Each row's code, each code's number, and the text of the codes that have none and are no gap."""
    codes, distinct = _distinct(column)
    cells = read_cells(distinct)
    numbers, worded = cells.numbers(), ~cells.gap & ~cells.numeric
    numbers[worded] = stated_points(cells.text[worded].tolist(), likely=not cells.numeric.any())
    unread = np.isnan(numbers) & ~cells.gap
    given = {
        key: np.nan if value is None else check_number(value, f"number of points for {quoted(word)}")
        for key, (word, value) in zip(category_keys(points), points.items(), strict=True)
    } | dict.fromkeys(category_keys(missing), np.nan)
    for code, key in enumerate(category_keys(distinct) if given else []):
        if key in given and key is not None:
            numbers[code], unread[code] = given[key], False
    return codes, numbers, {int(code): cells.text[code] for code in np.flatnonzero(unread)}


def _first_unread(frame: pd.DataFrame, name: str, codes: Array, unread: dict[int, str]) -> str:
    """The start of a question about text in a score. A time is refused at once, since no answer would mend it."""
    code, text = next(iter(unread.items()))
    where = f"The column {quoted(name)} holds {quoted(text)} in {locate(frame, int((codes == code).argmax()))}"
    if _TIME.fullmatch(text) and len(unread) > len(np.unique(codes)) / 2:
        raise InputError(
            f"{where}, which is a time and not a number. Convert the times to seconds or minutes in the file. In "
            "Excel, multiply them by 86400 for seconds, and format the cells as numbers."
        )
    return where


def _check_words(
    frame: pd.DataFrame, names: Sequence[str], missing: dict[str, list[Any]], points: Mapping[Any, float | None]
) -> None:
    """Ask once for all the columns that hold mostly words. A word among numbers is stray text."""
    lacking, answers, where = {}, [], ""
    for name in names:
        if not pd.api.types.is_numeric_dtype(column := get_column(frame, name)):
            found = category_column(frame, name, missing=missing.get(name, []))
            if 2 * found.counts[[isinstance(key, str) for key in found.keys]].sum() > found.counts.sum():
                answers.append(found)
                codes, _, unread = _read_numbers(column, missing.get(name, []), points)
                if unread:
                    lacking[name], where = list(unread.values()), where or _first_unread(frame, name, codes, unread)
    spelling = {key: value for found in answers[::-1] for key, value in zip(found.keys, found.values, strict=True)}
    keys = [key for key in spelling if isinstance(key, str)]
    if lacking and len(keys) <= MOST_WORDS and not any(reads_two_ways(texts[0]) for texts in lacking.values()):
        words = [str(spelling[key]) for key in keys]
        given = sum(
            np.array([*(np.equal(keys, str(key)) for key in found.keys), [0.0] * len(keys)])[found.codes]
            for found in answers
        )
        _, numbers, _ = _read_numbers(pd.Series(words), (), points)
        known = {word: float(number) for word, number in zip(words, numbers, strict=True) if not np.isnan(number)}
        raise words_error(where, words, np.asarray(given), known, lacking)
