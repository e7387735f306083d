"""Columns that do not seem to belong together. Each doubt has a name that holds its columns, and can be dismissed."""

import hashlib
from collections.abc import Collection, Sequence

import numpy as np

from mic_core.errors import InputError, Remedy, plain, quoted, significant
from mic_core.patients.questions import TotalError
from mic_core.types import Array

MIXED_SCALES = "mixed scales"

_FEWEST_ROWS = 5
_MOST_ROWS = 20_000
_EXPLAINED = 0.95


def doubt_name(kind: str, columns: Sequence[str]) -> str:
    """The same doubt about other columns has another name, so dismissing it does not outlive them."""
    if len(columns) <= 2:
        return f"{kind}: {', '.join(map(str, columns))}"
    return f"{kind}: {columns[0]} and others {hashlib.sha256(repr(sorted(map(str, columns))).encode()).hexdigest()[:8]}"


def check_no_total(items: Array, columns: Sequence[str], confirmed: Collection[str]) -> None:
    """Ask if a visit's items determine one of them. `items` is (people, visits, items), in the order of `columns`."""
    name, names = doubt_name("no total", columns), np.array(columns, object).reshape(items.shape[1:])
    if name in confirmed:
        return
    for visit, answers in enumerate(items.transpose(1, 0, 2)):
        if (j := _total(answers[~np.isnan(answers).any(axis=1)][:_MOST_ROWS])) is not None:
            both = [name, doubt_name(MIXED_SCALES, columns)]
            raise TotalError(
                f"{quoted(names[visit, j])} follows from the other chosen items, so it seems to be their total. Adding "
                "it to them would count every answer twice. Take it out of the items, or choose the totals alone.",
                names[:, j].tolist(),
                hint=f"confirmed={both} if it is an item",
                remedies=[Remedy("It is an item", "Add it to the others as it stands.", {"confirmed": both})],
            )


def _total(answers: Array) -> int | None:
    people, count = answers.shape
    if count < 3 or people < _FEWEST_ROWS:
        return None
    distinct = np.array([len(np.unique(column)) for column in answers.T])
    others = answers.sum(axis=1, keepdims=True) - answers
    is_total = ((np.abs(answers - others) < 1e-6).mean(axis=0) >= 0.9) & (distinct > 3)
    varies = distinct > 1
    if people >= count + 10 and varies.sum() > 2:
        # Regression also finds a mean, a subscale, and a total that is rescaled or has reversed items.
        correlation = np.corrcoef(answers[:, varies].T) + 1e-9 * np.eye(varies.sum())
        unexplained = (people - 1) / (people - count) / np.diag(np.linalg.inv(correlation))
        is_total[varies] |= (unexplained < 1 - _EXPLAINED) & (distinct[varies] > 1.5 * np.median(distinct))
        is_total[varies] |= (unexplained < 1e-3) & (distinct[varies] == distinct.max()) & (distinct.max() > 15)
    if not is_total.any():
        return None
    sums = np.abs(np.corrcoef(answers[:, is_total].T, answers.sum(axis=1) + 1e-9 * np.arange(people))[-1, :-1])
    return int(np.flatnonzero(is_total)[sums.argmax()])


def check_same_scale(first: Array, second: Array, columns: Sequence[str], confirmed: Collection[str]) -> None:
    """Ask if one visit's values are many times the other's. `columns` are the baseline ones, then the follow-up."""
    name = doubt_name("same scale", columns)
    visits = [values[~np.isnan(values)] for values in (first, second)]
    if name in confirmed or min(map(len, visits)) < _FEWEST_ROWS or not all(map(np.ptp, visits)):
        return
    small, large = sorted((np.abs(values) for values in visits), key=np.max)
    typical = np.median(large[large > 0]) / np.median(small[small > 0])
    if large.max() >= 5 * small.max() and large.std() >= 3 * small.std() and typical >= 3:
        ranges = [f"from {significant(values.min())} to {plain(round(values.max(), 4))}" for values in visits]
        more = " and the items with it run" if len(columns) > 2 else " runs"
        raise InputError(
            f"{quoted(columns[0])}{more} {ranges[0]}, but {quoted(columns[len(columns) // 2])}{more} {ranges[1]}. They "
            "seem to be on different scales, and the difference would pass for change. Choose the same score at both "
            "visits, or convert one in the file.",
            hint=f"confirmed={[name]} if they are on one scale",
            remedies=[Remedy("They are on the same scale", "The change really is that large.", {"confirmed": [name]})],
        )
