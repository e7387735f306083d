"""Take the columns that an analysis uses out of a table. Faults are raised here, so unused columns never block."""

import difflib
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import AmbiguousNumberError, InputError, Remedy, StrayTextError, listed, plain, quoted
from mic_core.tables.cells import is_number, read_cells, reads_two_ways
from mic_core.tables.codes import beyond_shared_scale, suspect_codes
from mic_core.tables.questions import SuspectCodesError
from mic_core.tables.table import locate
from mic_core.types import Array, Codes

_TRUTH = {"true": 1.0, "false": 0.0}
_MOST_TEXTS = 20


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
        raise InputError(f"Columns {where} have the duplicate name {quoted(name)}. Give each its own name in the file.")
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


def category_column(frame: pd.DataFrame, name: str, *, missing: Iterable[Any] = ()) -> Categories:
    codes, found = pd.factorize(get_column(frame, name))
    distinct = np.asarray(found, dtype=object)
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


def score_columns(
    frame: pd.DataFrame,
    names: Sequence[str],
    *,
    missing: Codes | None = None,
    real: Codes | None = None,
    signed: Collection[str] = (),
    one_scale: bool = False,
) -> Array:
    """The named columns as a (rows, columns) array of numbers, with NaN for gaps.

    `missing` lists the values to treat as gaps, and an empty list says that all of a column's values are real.
    `real` lists single values that look like codes but are not. Any other suspect value raises SuspectCodesError.
    Items of `one_scale` are also judged against each other.
    """
    declared, vouched = by_column(frame, missing, "missing"), by_column(frame, real, "real")
    scores = np.empty((len(frame), len(names)))
    for position, name in enumerate(names):
        scores[:, position] = number_column(frame, name, missing=declared.get(name, []))
    beyond = beyond_shared_scale(scores) if one_scale else [[] for _ in names]
    suspects: dict[str, list[float]] = {}
    for name, values, outside in zip(names, scores.T, beyond, strict=True):
        if declared.get(name) != []:
            found = {*suspect_codes(values, signed=name in signed), *outside}
            if codes := sorted(found.difference(category_keys(vouched.get(name, [])))):
                suspects[name] = codes
    if suspects:
        raise SuspectCodesError(
            _suspects_message(suspects, scores[:, list(names).index(next(iter(suspects)))]), suspects
        )
    return scores


def by_column(frame: pd.DataFrame, codes: Codes | None, argument: str) -> dict[str, list[Any]]:
    if codes is None:
        return {}
    if not isinstance(codes, Mapping):
        raise InputError(f"Codes differ between columns, so give them by column: {argument}={{'column': [999]}}.")
    for name in codes:
        if name not in frame.columns:
            get_column(frame, name)
    return {name: as_list(values) for name, values in codes.items()}


def number_column(frame: pd.DataFrame, name: str, *, missing: Iterable[Any] = ()) -> Array:
    """One column as numbers, without the search for codes."""
    column = get_column(frame, name)
    dropped = set(category_keys(missing))
    if pd.api.types.is_numeric_dtype(column):
        values = column.to_numpy(float, na_value=np.nan, copy=True)
    else:
        codes, distinct = pd.factorize(column)
        cells = read_cells(np.asarray(distinct, dtype=object))
        numbers = cells.numbers()
        unread = np.flatnonzero(np.isnan(numbers) & ~cells.gap)
        if dropped:
            unread = unread[[key not in dropped for key in category_keys(cells.text[unread])]]
        if len(unread):
            raise _unread_error(frame, name, np.isin(codes, unread), cells.text[unread].tolist())
        values = np.append(numbers, np.nan)[codes]
    values[np.isin(values, [key for key in dropped if isinstance(key, float)])] = np.nan
    if (huge := np.abs(values) > 1e15).any():
        row = int(huge.argmax())
        raise InputError(
            f"The column {quoted(name)} holds {plain(values[row])} in {locate(frame, row)}, which cannot be a score. "
            "Correct it, or declare it missing."
        )
    return values


def _unread_error(frame: pd.DataFrame, name: str, rows: Array, texts: list[str]) -> InputError:
    where = f"The column {quoted(name)} holds {quoted(texts[0])} in {locate(frame, int(rows.argmax()))}"
    if reads_two_ways(texts[0]):
        whole = texts[0].replace(".", "").replace(",", "")
        return AmbiguousNumberError(
            f"{where}, which could be a decimal number or {whole}. Say which decimal mark the file uses.",
            hint="decimal= in read_table",
            remedies=[
                Remedy(
                    "Decimal point", "1.234 is about 1, and 1,234 is over a thousand.", {"reading": {"decimal": "."}}
                ),
                Remedy(
                    "Decimal comma", "1,234 is about 1, and 1.234 is over a thousand.", {"reading": {"decimal": ","}}
                ),
            ],
        )
    others = f" In all, {rows.sum():,} cells hold text: {listed(map(quoted, texts), most=4)}." if rows.sum() > 1 else ""
    error = StrayTextError(
        f"{where}, which is text and not a number.{others} Correct the file, choose another column, or declare the "
        "text missing.",
        name,
        texts,
    )
    if len(texts) <= _MOST_TEXTS:
        error.remedies = (Remedy("Treat this text as missing", "These cells become gaps.", {"missing": {name: texts}}),)
    return error


def _suspects_message(suspects: dict[str, list[float]], values: Array) -> str:
    (name, codes), *others = suspects.items()
    rest = values[~np.isnan(values) & ~np.isin(values, codes)]
    also = listed(f"{quoted(other)} ({', '.join(map(plain, found))})" for other, found in others)
    return (
        f"The column {quoted(name)} holds {listed(map(plain, codes))} in {np.isin(values, codes).sum():,} of its rows, "
        f"while its other values run from {plain(rest.min())} to {plain(rest.max())}. That looks like a code for a "
        f"missing answer.{f' The same goes for {also}.' if also else ''} Say whether these values are missing or real."
    )
