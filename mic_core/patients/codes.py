"""Find values that stand apart from the body of a score, whatever their digits. They raise a question, and no more.

Such a value is often a code for a missing answer, or the total of a blank form. The limits here were set on simulated
scores, so that about one clean study in 100 is asked. tests/patients/test_columns.py holds that.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import listed, plain, quoted
from mic_core.patients.numbers import by_column
from mic_core.patients.questions import SuspectCodesError
from mic_core.patients.wording import says_no_answer
from mic_core.tables.columns import category_keys
from mic_core.types import Array, Codes

MOST_ITEM_ANSWERS = 12

_MOST_CODES = 6
_LEAST_GAP = 0.15
"""As a share of the body's range."""
_EDGE_PATIENTS = 20
_LEAST_BODY_FOR_ONE_VALUE = 10
"""Fewer scores can lie close together by chance, so that a real change looks very far off."""
_USUAL_CEILINGS = (1, 10, 100)
"""Patients heap there, and full health, 1, is cut off from every other utility by design."""


def check_no_codes(
    frame: pd.DataFrame,
    names: Sequence[str],
    values: Array,
    groups: Iterable[Sequence[int]],
    *,
    missing: Codes | None = None,
    real: Codes | None = None,
    signed: bool = False,
    labels: Mapping[str, Mapping[Any, str]] | None = None,
    by_labels_only: bool = False,
    pass_outliers: bool = False,
) -> None:
    """Ask about values that stand apart, or whose label says that they are no answer.

    `values` holds the named columns of `frame`. Each of the `groups` lists the positions of columns that share a scale,
    and are judged together. `real` lists values that the user has vouched for, and an empty `missing` list vouches for
    a whole column. A `signed` score, such as a change, may well be negative. With `pass_outliers`, a value that one
    person has is left to the caller's own check, unless it is a whole number and very far from ten or more others.
    """
    declared, vouched = by_column(frame, missing, "missing"), by_column(frame, real, "real")
    suspects: dict[str, list[float]] = {}
    for group in groups:
        columns = values[:, list(group)]
        apart = [] if by_labels_only else values_apart(columns, signed=signed, pass_outliers=pass_outliers)
        for position in group:
            name = names[position]
            labelled = [code for code, label in (labels or {}).get(name, {}).items() if says_no_answer(label)]
            doubtful = {*apart, *category_keys(labelled)}.difference(category_keys(vouched.get(name, [])))
            numbers = np.array([value for value in doubtful if isinstance(value, float)])
            if declared.get(name) != [] and len(present := numbers[np.isin(numbers, values[:, position])]):
                suspects[name] = sorted(present.tolist())
    if suspects:
        name, codes = next(iter(suspects.items()))
        column = values[:, list(names).index(name)]
        raise SuspectCodesError(
            f"{describe_values(name, codes, column)}, while {_describe_rest(column, codes)}. That looks like a code "
            f"for a missing answer, or the total of a blank form.{describe_others(suspects)} Say whether these values "
            "are missing or real.",
            suspects,
        )


def describe_values(name: str, codes: list[float], column: Array) -> str:
    """The start of a question about these values of one column."""
    rows = np.isin(column, codes).sum()
    return f"The column {quoted(name)} holds {listed(map(plain, codes))} in {rows:,} of its rows"


def describe_others(suspects: Mapping[str, list[float]]) -> str:
    """A sentence on the columns after the first, if there are any."""
    others = [f"{quoted(name)} ({listed(map(plain, codes))})" for name, codes in suspects.items()][1:]
    return f" The same goes for {listed(others)}." if others else ""


def _describe_rest(column: Array, codes: list[float]) -> str:
    rest = column[~np.isnan(column) & ~np.isin(column, codes)]
    if not len(rest):
        return "it has no other values"
    if not np.ptp(rest):
        return f"its other values are all {plain(rest[0])}"
    return f"its other values run from {plain(rest.min())} to {plain(rest.max())}"


def values_apart(columns: Array, *, signed: bool = False, pass_outliers: bool = False) -> list[float]:
    """The values at either end that an unlikely gap cuts off. `columns` is (people, columns on one scale)."""
    distinct, counts = np.unique(columns[~np.isnan(columns)], return_counts=True)
    body = np.arange(len(distinct))
    while True:
        before = len(body)
        for side in (1, -1):
            outward = body[::side]
            if size := _tail_size(side * distinct[outward], counts[outward], side * columns, pass_outliers):
                body = np.sort(outward[:-size])
        if len(body) == before:
            break
    if not signed and _has_negative_codes(distinct[body], counts[body]):
        body = body[distinct[body] >= 0]
    return np.delete(distinct, body).tolist()


def _tail_size(ascending: Array, counts: Array, columns: Array, pass_outliers: bool) -> int:
    """How many of the highest values stand apart from those below them."""
    wide = np.flatnonzero(np.diff(ascending) >= _LEAST_GAP * (ascending[:-1] - ascending[:1])) + 1
    for start in wide[wide >= max(2, len(ascending) / 2)][::-1]:
        size = len(ascending) - start
        # A gap between one visit and the other is a large change, or another scale. It cuts off no codes.
        kept = (columns < ascending[start]).sum(axis=0) >= 0.1 * (~np.isnan(columns)).sum(axis=0)
        if size > 1 and not kept.all():
            continue
        gap, span = ascending[start] - ascending[start - 1], ascending[start - 1] - ascending[0]
        are_outliers = pass_outliers and counts[start:].max() == 1
        if are_outliers and (np.any(ascending[start:] % 1) or counts[:start].sum() < _LEAST_BODY_FOR_ONE_VALUE):
            continue
        if gap >= 5 * span and (start > 2 or counts[:start].sum() >= 6):
            return int(size)
        if not are_outliers and _gap_is_unlikely(ascending, counts, start):
            return int(size)
    return 0


def _gap_is_unlikely(ascending: Array, counts: Array, start: int) -> bool:
    """Whether the gap before `ascending[start]` is too wide to be the thin tail of the body."""
    body, tail = ascending[:start], ascending[start:]
    gap, span, step = tail[0] - body[-1], body[-1] - body[0], np.diff(body[-5:]).max()
    # Codes and blank totals are a few whole numbers close together. Other values, and a ceiling, must lie further off.
    few = len(tail) <= _MOST_CODES and np.ptp(tail) <= gap
    like_codes = few and not np.any(tail % 1) and tail[-1] not in _USUAL_CEILINGS
    if gap < 1.9 * step or (gap < span and not like_codes):
        return False
    if len(body) <= MOST_ITEM_ANSWERS and step == np.diff(body).min() and counts[:start].sum() >= 3 * len(body):
        # On a short scale, an unused answer should have about as many patients as the two beside it.
        expected = (gap / step - 1) * np.sqrt(counts[start - 1] * counts[start:].max())
        return bool(expected >= (4 if tail[0] > 0 and len(tail) <= 3 else 8) or gap >= max(span, 4 * step))
    chance = _chance_of_gap(ascending, counts, start, gap - np.diff(body).min())
    if counts[start:].max() >= 3:
        return bool(chance < 0.06)
    return bool(chance < (0.03 if gap >= 0.75 * span else 0.003 if gap >= 0.4 * span else 1e-5))


def _chance_of_gap(ascending: Array, counts: Array, start: int, empty: float) -> float:
    """The chance of so much `empty` room if the tail fell off exponentially.

    Each spacing between neighbours, times the number of patients beyond it, then has the same exponential distribution.
    So the gap's is compared with those of the patients at the edge of the body.
    """
    beyond = np.cumsum(counts[::-1])[::-1]
    first = max(int((beyond[:start] > beyond[start] + _EDGE_PATIENTS).sum()) - 1, 0)
    first = min(first, start - 2)
    edge = np.diff(ascending[first:start]) @ beyond[first + 1 : start]
    return float((edge / (edge + beyond[start] * empty)) ** (beyond[first + 1] - beyond[start]))


def _has_negative_codes(distinct: Array, counts: Array) -> bool:
    """Whether a few negative numbers are codes, and not half of a scale around 0 or the thin tail of a bell curve."""
    negative = distinct < 0
    below, rest = distinct[negative], distinct[~negative]
    if not 0 < len(below) <= _MOST_CODES or len(rest) < 3 or np.any(below % 1):
        return False
    sd = np.sqrt(np.cov(rest, fweights=counts[~negative]))
    if rest[0] - below[-1] > max(2 * sd, 2 * np.diff(rest[:5]).max()):
        return True
    if len(below) > 4 or below[0] < -9 or (below[0] > -9 and -1 in below and rest[-1] <= 1 - below[0]):
        return False
    return bool(below[0] == -9 or counts[: len(below) + 1].max() >= 3 or rest[0] - below[-1] > sd)
