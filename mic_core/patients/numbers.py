"""The chosen columns as numbers. A cell that is no number raises a question here, so unused columns never block."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from mic_core.checks import check_number
from mic_core.errors import InputError, count_of, listed, plain, quoted
from mic_core.patients.points import MOST_WORDS, stated_points, words_error
from mic_core.patients.questions import decimal_error, text_error
from mic_core.tables.cells import read_cells, reads_two_ways
from mic_core.tables.columns import as_list, category_column, category_keys, distinct_cells, get_column
from mic_core.tables.table import locate
from mic_core.types import Array, Codes

_TIME = re.compile(r"(-?\d+ days?, |1899-12-3[01] )?\d+(:\d\d){1,2}([.,]\d+)?")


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


def mostly_numbers(column: pd.Series) -> bool:
    """Whether a column may be a score. A few cells of text do not rule that out: the user is asked about them."""
    if pd.api.types.is_numeric_dtype(column):
        return True
    return bool(column.dropna().head(100).astype(str).str.fullmatch(r"[-+−]?[\d.,]+").mean() > 0.5)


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
    codes, distinct = distinct_cells(column)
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
    if text.endswith("%"):
        _check_percent_signs(frame, name)
    where = f"The column {quoted(name)} holds {quoted(text)} in {locate(frame, int((codes == code).argmax()))}"
    if _TIME.fullmatch(text) and len(unread) > len(np.unique(codes)) / 2:
        raise InputError(
            f"{where}, which is a time and not a number. Convert the times to seconds or minutes in the file. In "
            "Excel, multiply them by 86400 for seconds, and format the cells as numbers."
        )
    return where


def _check_percent_signs(frame: pd.DataFrame, name: str) -> None:
    """If most cells are percentages, the fault lies with the few fractions among them, and not with the others."""
    codes, distinct = distinct_cells(get_column(frame, name))
    cells = read_cells(distinct)
    numbers = cells.numbers()
    sizes = np.abs(numbers)
    is_fraction = (sizes > 0) & (sizes < 1) & ~cells.percent
    rows = np.flatnonzero(np.isin(codes, np.flatnonzero(is_fraction)))
    if 0 < len(rows) < np.isin(codes, np.flatnonzero(cells.percent)).sum():
        where = listed((locate(frame, int(row)) for row in rows), most=10)
        example = plain(numbers[codes[rows[0]]])
        raise InputError(
            f"The column {quoted(name)} holds percentages, but {count_of(len(rows), 'cell has', 'cells have')} a "
            f"fraction such as {quoted(example)} without a percent sign: {where}. Write them as "
            "percentages too. In a spreadsheet, give the whole column the percent format."
        )


def _check_words(
    frame: pd.DataFrame, names: Sequence[str], missing: dict[str, list[Any]], points: Mapping[Any, float | None]
) -> None:
    """Ask once for all the columns that hold mostly words. A word among numbers is stray text."""
    lacking, answers, where = {}, [], ""
    for name in names:
        if not pd.api.types.is_numeric_dtype(column := get_column(frame, name)):
            categories = category_column(frame, name, missing=missing.get(name, []))
            if 2 * categories.counts[[isinstance(key, str) for key in categories.keys]].sum() > categories.counts.sum():
                answers.append(categories)
                codes, _, unread = _read_numbers(column, missing.get(name, []), points)
                if unread:
                    lacking[name], where = list(unread.values()), where or _first_unread(frame, name, codes, unread)
    spelling = {
        key: value
        for categories in answers[::-1]
        for key, value in zip(categories.keys, categories.values, strict=True)
    }
    keys = [key for key in spelling if isinstance(key, str)]
    if lacking and len(keys) <= MOST_WORDS and not any(reads_two_ways(texts[0]) for texts in lacking.values()):
        words = [str(spelling[key]) for key in keys]
        given = sum(
            np.array([*(np.equal(keys, str(key)) for key in categories.keys), [0.0] * len(keys)])[categories.codes]
            for categories in answers
        )
        _, numbers, _ = _read_numbers(pd.Series(words), (), points)
        known = {word: float(number) for word, number in zip(words, numbers, strict=True) if not np.isnan(number)}
        raise words_error(where, words, np.asarray(given), known, lacking)
