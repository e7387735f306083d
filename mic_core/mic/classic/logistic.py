"""Logistic regression of the anchor on change, by Newton's method on a whole batch at once."""

import numpy as np

from mic_core.mic.classic.counts import Counts
from mic_core.types import Array

# Newton's method squares its error, so a step this small leaves an error near 1e-10.
_TOLERANCE = 1e-5
_CLOSE = 1e-2
_ROUGH_STEPS = 3
_FREE_STEPS = 8
_GUARDED_STEPS = 200


def overlaps(counts: Counts) -> Array:
    """False where one threshold splits the groups, ties at the threshold included. No finite fit exists there."""
    ends = []
    for group in (counts.changed > 0, counts.unchanged > 0):
        ends.append((group.argmax(axis=1), group.shape[1] - 1 - group[:, ::-1].argmax(axis=1), group.any(axis=1)))
    (low_1, high_1, any_1), (low_0, high_0, any_0) = ends
    return any_1 & any_0 & (low_1 < high_0) & (low_0 < high_1)


def fit_logistic(counts: Counts, *, roughly: bool = False) -> Array:
    """(samples, 2): the intercept and slope on the standardised change of `counts.powers`. NaN without overlap.

    They are right to about 1e-10, or `roughly` to 1e-4, which is plenty for the resamples behind an interval.
    """
    ones, everyone = counts.sums
    zeros = everyone - ones
    coefficients = np.full((len(ones), 2), np.nan)
    rows = np.flatnonzero(overlaps(counts))
    with np.errstate(all="ignore"):
        coefficients[rows], is_close = _approach(counts, rows, _discriminant(ones[rows], zeros[rows]))
        if roughly:
            rows = rows[~is_close]
        coefficients[rows] = _newton(counts, rows, coefficients[rows], guarded=False)

        failed = rows[np.isnan(coefficients[rows, 0])]
        flat = np.column_stack([np.log(ones[failed, 0] / zeros[failed, 0]), np.zeros(len(failed))])
        coefficients[failed] = _newton(counts, failed, flat, guarded=True)
    return coefficients


def _discriminant(ones: Array, zeros: Array) -> Array:
    """Linear discriminant analysis gives nearly the logistic fit when change is about normal."""
    mean_1, mean_0 = ones[:, 1] / ones[:, 0], zeros[:, 1] / zeros[:, 0]
    within = (ones[:, 2] + zeros[:, 2] - ones[:, 1] * mean_1 - zeros[:, 1] * mean_0) / (ones[:, 0] + zeros[:, 0])
    slope = (mean_1 - mean_0) / within
    return np.column_stack([np.log(ones[:, 0] / zeros[:, 0]) - slope * (mean_1 + mean_0) / 2, slope])


def _newton(counts: Counts, rows: Array, current: Array, *, guarded: bool) -> Array:
    result = np.full_like(current, np.nan)
    pending = np.arange(len(rows))
    total, observed = _data_of(counts, rows)
    powers = counts.powers
    for _ in range(_GUARDED_STEPS if guarded else _FREE_STEPS):
        if not len(pending):
            break
        step = _step(current, total, observed, powers)
        done = np.abs(step).max(axis=1) < _TOLERANCE
        current = current + (_shortened(step, current, total, observed, powers) if guarded else step)
        if done.any():
            result[pending[done]] = current[done]
            pending, current, total, observed = pending[~done], current[~done], total[~done], observed[~done]
    return result


def _approach(counts: Counts, rows: Array, current: Array) -> tuple[Array, Array]:
    """The first steps, in single precision, which takes a third of the time. Also says which rows have come close."""
    total, observed = _data_of(counts, rows)
    total = total.astype(np.float32)
    powers = counts.powers.astype(np.float32)
    for _ in range(_ROUGH_STEPS):
        step = _step(current, total, observed, powers)
        current = current + step
        is_close = np.abs(step).max(axis=1) < _CLOSE
        if is_close.all():
            break
    return current, is_close


def _data_of(counts: Counts, rows: Array) -> tuple[Array, Array]:
    """All patients by change, and the changed group's size and sum of changes. The likelihood needs nothing else."""
    total = counts.total if len(rows) == len(counts.total) else counts.total[rows]
    return total, counts.sums[0][rows, :2]


@np.errstate(over="ignore")
def fitted_chances(coefficients: Array, design: Array) -> Array:
    """The logistic function of `coefficients @ design`, in the design's precision. In place, it is far quicker."""
    chance = -coefficients.astype(design.dtype) @ design
    np.exp(chance, out=chance)
    chance += 1
    return np.reciprocal(chance, out=chance)


def _step(current: Array, total: Array, observed: Array, powers: Array) -> Array:
    chance = fitted_chances(current, powers[:2])
    expected = total * chance
    first = expected @ powers.T
    expected *= chance
    (h0, h1, h2), (g0, g1) = (first - expected @ powers.T).T, (observed - first[:, :2]).T
    return np.column_stack([h2 * g0 - h1 * g1, h0 * g1 - h1 * g0]) / (h0 * h2 - h1 * h1)[:, None]


def _shortened(step: Array, current: Array, total: Array, observed: Array, powers: Array) -> Array:
    """Halve each step until it no longer lowers the likelihood."""

    def likelihood(at: Array) -> Array:
        return (at * observed).sum(axis=1) - (total * np.logaddexp(0, at @ powers[:2])).sum(axis=1)

    floor = likelihood(current) - 1e-10 * total.sum(axis=1)
    for _ in range(40):
        if not (worse := likelihood(current + step) < floor).any():
            break
        step = np.where(worse[:, None], step / 2, step)
    return step
