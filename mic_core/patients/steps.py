"""The steps in which a score moves, so that a threshold means the same whether it is printed, typed or sent.

A score in sixths of 100 moves by 16.666…, which is printed as 16.67. Stored to one decimal, it moves by 16.6 or 16.7.
All of these are one step, and a threshold must not fall between them.
"""

from dataclasses import dataclass

import numpy as np

from mic_core.types import Array

NEARLY_ALL = 0.9
"""A few scores, such as prorated ones, may lie between the scale's steps."""

_HALF = 0.5
_MOST_STORED_DECIMALS = 4
_COMMONEST = 8
"""The size of the step is read from this many of the most frequent values."""
_FEWEST_LEVELS = 4
"""As a single item has. Fewer prove no rounded steps, and `near_misses.py` then asks."""
_PATIENTS_PER_VALUE = 3
_LEEWAY = 1.3
"""A fitted line misses the true steps a little, so values may lie this many times their rounding error from it."""


@dataclass(frozen=True)
class ScoreSteps:
    """The changes, or the scores of a state, are `origin` plus a whole number of steps of this `size`."""

    size: float
    origin: float = 0.0
    share: float = 1.0
    """Of the patients who lie on a step."""
    error: float = 0.0
    """How far the file's rounding has moved them from it."""
    decimals: int | None = None
    """Those that the file has rounded the steps to, if it has."""

    def first_at_or_beyond(self, values: Array, sign: int) -> Array:
        """The first step that reaches each value. `sign` is 1 if beyond is higher, and otherwise -1."""
        # A step that this has rounded to the file's decimals must not be taken for one beyond itself.
        rounding = 0 if self.decimals is None else 0.5 * 10.0**-self.decimals
        count = np.ceil((sign * (values - self.origin) - rounding) / self.size - 1e-6)
        return np.round(self.origin + sign * count * self.size, 9 if self.decimals is None else self.decimals) + 0.0

    def meant_by(self, threshold: float) -> float | None:
        """The step that this threshold is a rounded form of, if there is one.

        16.67 and 16.7 both stand for a step of 100/6. A whole number is exact, and so is one whose last decimal is not
        small beside the step: 0.1 does not stand for 1/12.
        """
        step = self.origin + self.size * round((threshold - self.origin) / self.size)
        last_decimal = 10.0 ** -decimals_of(threshold)
        may_be_rounded = last_decimal < 1 and 10 * last_decimal <= self.size
        allowed = max(self.error, last_decimal / 2 if may_be_rounded else 0)
        return step if abs(threshold - step) <= allowed + 1e-9 * self.size else None

    def printed(self, step: float) -> float:
        """A step as a reader would type it: in full if it is short, and otherwise to four digits of the step's size."""
        enough = 3 - int(np.floor(np.log10(self.size)))
        return round(step, max(enough, 2)) if decimals_of(step) > _MOST_STORED_DECIMALS else step


def decimals_of(number: float) -> int:
    """How many decimals it takes to write the number."""
    return len(np.format_float_positional(round(number, 9), trim="-").partition(".")[2])


def stored_decimals(scores: Array) -> int | None:
    """How many decimals the file gives these scores, or None if it seems to store them in full."""
    enough = (n for n in range(_MOST_STORED_DECIMALS + 1) if np.allclose(np.round(scores, n), scores, 0, 1e-9))
    return next(enough, None)


def commonest_values(scores: Array) -> Array:
    """The distinct values that nearly all the scores have, in ascending order."""
    distinct, counts = np.unique(scores, return_counts=True)
    by_frequency = np.argsort(-counts, kind="stable")
    needed = np.searchsorted(np.cumsum(counts[by_frequency]), NEARLY_ALL * len(scores)) + 1
    return np.sort(distinct[by_frequency[: max(needed, _FEWEST_LEVELS)]])


def find_steps(values: Array, visits: Array | None, noise: float, *, is_state: bool) -> ScoreSteps | None:
    """The steps that most patients lie on, or None if the score is continuous.

    `values` are the changes, or the scores of a state, and may lie `noise` from their exact values. `visits` are the
    scores behind them, which show a rounded step more sharply than the changes do.
    """
    values = values[~np.isnan(values)]
    if len(np.unique(values)) < 2:
        return None
    scores = values if visits is None else visits[~np.isnan(visits)]
    return _rounded_steps(values, scores, is_state, are_changes=visits is None) or _exact_steps(values, noise, is_state)


def _exact_steps(values: Array, noise: float, is_state: bool) -> ScoreSteps | None:
    """The step is the smallest gap between the commonest values. Half of the patients must share steps with others."""
    distinct, counts = np.unique(values, return_counts=True)
    by_frequency = distinct[np.argsort(-counts, kind="stable")]
    origin = float(by_frequency[0]) if is_state else 0.0
    commonest = np.unique([origin, *by_frequency[:_COMMONEST]])
    candidates = []
    for size in np.unique(np.diff(commonest)):
        places = (values - origin) / size
        share = float(np.mean(np.abs(places - np.round(places)) < 1e-3 + noise / size))
        candidates.append(ScoreSteps(float(size), origin, share))
    best = max(candidates, key=lambda steps: (steps.share, steps.size))
    return best if best.share >= _HALF and counts[counts > 1].sum() >= _HALF * len(values) else None


def _rounded_steps(values: Array, scores: Array, is_state: bool, *, are_changes: bool) -> ScoreSteps | None:
    """Steps that the file's decimals cannot hold, found by fitting a line to the distinct scores."""
    distinct = np.unique(scores)
    if (decimals := stored_decimals(distinct)) is None or len(scores) < _PATIENTS_PER_VALUE * len(distinct):
        return None
    # A score is off by half a unit of its last decimal at most, and a difference of two by a whole unit.
    rounding = 10.0**-decimals * (1 if are_changes else 0.5)
    usual = commonest_values(scores)
    gaps = np.diff(usual)
    between_steps = gaps[gaps > 2.01 * rounding]
    if len(between_steps) < _FEWEST_LEVELS - 1 or between_steps.min() < 5.99 * rounding:
        return None
    places = np.append(0, np.cumsum(np.round(gaps / between_steps.min())))
    size, origin = np.polyfit(places, usual, 1)
    off_the_line = _distance_from_step(scores, size, origin)
    is_rounded = np.abs(usual - origin - size * places).max() > 1e-6 * size
    if not is_rounded or (share := np.mean(off_the_line <= _LEEWAY * rounding)) < NEARLY_ALL:
        return None
    origin = origin if is_state else 0.0
    errors = _distance_from_step(values, size, origin)
    error = errors[errors <= _LEEWAY * 10.0**-decimals].max(initial=0)
    return ScoreSteps(float(size), float(origin), float(share), float(error), decimals)


def _distance_from_step(values: Array, size: float, origin: float) -> Array:
    return np.abs(values - origin - size * np.round((values - origin) / size))


def recordable_steps(values: Array, found: ScoreSteps | None, *, is_percent: bool = False) -> ScoreSteps:
    """What a threshold is rounded up to: the score's own steps, or else its decimals.

    No step is finer than the third significant digit of the values' SD. A score without steps gets that digit, which
    is the last that a report prints, and a `share` of 0.
    """
    finest = float(10.0 ** (np.floor(np.log10(values.std())) - 2))
    if found and found.share >= NEARLY_ALL and found.size >= finest:
        return found
    for size in () if is_percent else (1, 0.5, 0.1, 0.01):
        if size >= finest and np.mean(_distance_from_step(values, size, 0) < 1e-3 * size) >= NEARLY_ALL:
            return ScoreSteps(size)
    return ScoreSteps(finest, share=0)
