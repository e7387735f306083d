"""Spot values that are probably codes for a missing answer. This only raises a question, and changes no data."""

import re

import numpy as np

from mic_core.types import Array

_CODE = re.compile(r"-1|-?(?:[789]|9+[6789]|8{2,}|7{2,}|6{3,}|5{3,}|9+\.9+)")
_MOST_CODES = 4
_LARGE = 77


def looks_like_code(value: float) -> bool:
    return _CODE.fullmatch(f"{value:.12g}") is not None


def suspect_codes(values: Array, *, signed: bool = False) -> list[float]:
    """Values at either end of a column that stand apart from the rest. A `signed` column may well be negative."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    suspect = np.zeros(len(distinct), bool)
    negative = distinct < 0
    few_negative_codes = 0 < negative.sum() <= _MOST_CODES and all(map(looks_like_code, distinct[negative]))
    if not signed and few_negative_codes and (~negative).sum() > 2:
        suspect |= negative
    for side in (1, -1):
        order = np.flatnonzero(~suspect)[::side]
        # A large code at the other end would stretch the range and hide the gap at this one.
        while len(order) > 3 and abs(distinct[order[0]]) >= _LARGE and looks_like_code(distinct[order[0]]):
            order = order[1:]
        if found := _far_tail(side * distinct[order], counts[order], side):
            suspect[order[-found:]] = True
    return distinct[suspect].tolist()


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
