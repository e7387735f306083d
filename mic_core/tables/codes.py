"""Spot values that are probably codes for a missing answer. This only raises a question, and changes no data."""

import re

import numpy as np

from mic_core.errors import listed, plain, quoted
from mic_core.tables.questions import SuspectCodesError
from mic_core.types import Array

_CODE = re.compile(r"-1|-?(?:[789]|9+[6789]|8{2,}|7{2,}|6{3,}|5{3,}|9+\.9+)")
_MOST_CODES = 4
_LARGE = 77
_MOST_ANSWERS = 12


def looks_like_code(value: float) -> bool:
    return _CODE.fullmatch(f"{value:.12g}") is not None


def suspect_codes(values: Array, *, signed: bool = False) -> list[float]:
    """Values at either end of a column that stand apart from the rest. A `signed` column may well be negative."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    suspect = np.zeros(len(distinct), bool)
    if not signed and _negative_codes(distinct, counts):
        suspect |= distinct < 0
    # One answer from everyone else shows no range to stand apart from.
    large = np.array(
        [not -9 < value < _LARGE and looks_like_code(value) for value in distinct[: _MOST_CODES + 2]], bool
    )
    if len(large) == len(distinct) and (~large).sum() == 1 and counts[~large][0] >= 3:
        return distinct[large & ((distinct < 0) | (distinct > 3 * abs(distinct[~large][0])))].tolist()
    for side in (1, -1):
        order = np.flatnonzero(~suspect)[::side]
        # A large code at the other end would stretch the range and hide the gap at this one.
        while len(order) > 3 and abs(distinct[order[0]]) >= _LARGE and looks_like_code(distinct[order[0]]):
            order = order[1:]
        if found := _far_tail(side * distinct[order], counts[order], side):
            suspect[order[-found:]] = True
    return distinct[suspect].tolist()


def _negative_codes(distinct: Array, counts: Array) -> bool:
    """Whether a few negative values are codes, and not half of a scale around 0 or the thin tail of a bell curve."""
    negative = distinct < 0
    below, rest = distinct[negative], distinct[~negative]
    if not 0 < len(below) <= _MOST_CODES or len(rest) < 3:
        return False
    if not all(looks_like_code(value) or value in range(-9, 0) for value in below):
        return False
    if below[0] > -9 and -1 in below and rest[-1] <= 1 - below[0]:
        return False
    sd = np.sqrt(np.cov(rest, fweights=counts[~negative]))
    return bool(below[0] <= -9 or counts[: len(below) + 1].max() >= 3 or rest[0] - below[-1] > sd)


def beyond_shared_scale(items: Array) -> list[list[float]]:
    """For each of the (people, columns) items, the answers that only it has outside the range that most items fill."""
    answers = [np.unique(column[~np.isnan(column)], return_counts=True) for column in items.T]
    found: list[list[float]] = [[] for _ in answers]
    if len(answers) < 6 or not all(0 < len(values) <= _MOST_ANSWERS for values, _ in answers):
        return found
    for side in (1, -1):
        ends = np.array([(side * values).max() for values, _ in answers])
        usual, odd = np.median(ends), int(ends.argmax())
        if (ends > usual).sum() == 1 and (ends == usual).mean() >= 0.75:
            values, counts = answers[odd]
            beyond = side * values > usual
            if ends[odd] - usual >= 2 or counts[beyond].sum() >= 5:
                found[odd] += values[beyond].tolist()
    return found


def _far_tail(ascending: Array, counts: Array, side: int) -> int:
    """How many of the last values stand apart."""
    for size in range(min(_MOST_CODES, len(ascending) - 2), 0, -1):
        rest, rest_counts, tail = ascending[:-size], counts[:-size], ascending[-size:]
        gap, span, step = tail[0] - rest[-1], rest[-1] - rest[0], np.diff(rest).min()
        if rest_counts.sum() >= 20 and len(rest) >= 4 and gap >= 5 * span:
            return size
        if not all(looks_like_code(side * value) for value in tail):
            continue
        mean = np.average(rest, weights=rest_counts)
        sd = np.sqrt(np.average((rest - mean) ** 2, weights=rest_counts))
        large = abs(tail[0]) >= _LARGE
        far = gap >= 0.75 * span and gap >= 3 * step and (large or rest_counts.sum() >= 6)
        heaped = gap >= 0.25 * span and gap >= 2 * step and counts[-size:].sum() >= 3 and abs(tail).max() >= 9
        outlying = gap >= 0.25 * span and large and tail[0] - mean > 4 * sd
        piled = gap >= 3 * step and large and counts[-size:].sum() >= max(5, 2 * rest_counts[-5:].max())
        if far or heaped or outlying or piled:
            return size
    return 0


def codes_error(suspects: dict[str, list[float]], values: Array) -> SuspectCodesError:
    """`values` are those of the first column among the `suspects`."""
    (name, codes), *others = suspects.items()
    rest = values[~np.isnan(values) & ~np.isin(values, codes)]
    span = f"run from {plain(rest.min())} to {plain(rest.max())}" if np.ptp(rest) else f"are all {plain(rest[0])}"
    also = listed(f"{quoted(other)} ({', '.join(map(plain, found))})" for other, found in others)
    return SuspectCodesError(
        f"The column {quoted(name)} holds {listed(map(plain, codes))} in {np.isin(values, codes).sum():,} of its rows, "
        f"while its other values {span}. That looks like a code for a missing answer."
        f"{f' The same goes for {also}.' if also else ''} Say whether these values are missing or real.",
        suspects,
    )
