"""Step 6 of docs/model-based.md: each patient's latent score at both visits, for a batch of samples."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from mic_core.mic.totals.margins import mixture_quantiles
from mic_core.types import Array

_COMMON_SHARE = 0.05
"""A score that holds more of the pooled scores than this covers too wide a stretch for one latent value."""
_SPREAD = (np.arange(7) + 0.5) / 7
"""Such a score is spread over these equally likely quantiles."""
_LEAST_RESIDUAL_VARIANCE = 0.01
_FAR = 30.0
"""Stands for an open end of the scale. Its normal tail is still above the smallest number that can be stored."""
_MOST_EXACT_THRESHOLDS = 300
_PROBITS = np.linspace(-6, 6, 241)


class Combinations(NamedTuple):
    """The distinct combinations of sample, scores and group, in the order of their samples."""

    sample: Array
    baseline: Array
    follow_up: Array
    """The place of each score among the batch's ascending values."""
    changed: Array
    patients: Array
    """The points that are made from these have the same precision."""

    @classmethod
    def of(cls, places: Array, changed: Array, width: int) -> "Combinations":
        """From the (2, samples, patients) places among `width` values, and the (samples, patients) groups."""
        samples = np.arange(len(changed))[:, None]
        keys = ((samples * width + places[0]) * width + places[1]) * 2 + changed
        distinct, counts = np.unique(keys, return_counts=True)
        sample, baseline, follow_up, group = np.unravel_index(distinct, (len(changed), width, width, 2))
        return cls(sample, baseline, follow_up, group, counts.astype(float))


@dataclass(frozen=True, eq=False)
class LatentScores:
    """Each sample's patients as weighted points. Arrays are (samples, points), padded with points of weight 0."""

    baseline: Array
    follow_up: Array
    changed: Array
    weight: Array


class _Points(NamedTuple):
    """Points of all samples in one row, in each visit's own standard units."""

    sample: Array
    baseline: Array
    follow_up: Array
    changed: Array
    weight: Array


def score_limits(pooled: Array, mean: Array, sd: Array) -> Array:
    """(samples, values + 1): the thresholds around each score, from its (samples, values) pooled counts.

    `mean` and `sd` are those of each sample's latent follow-up score.
    """
    below = np.cumsum(pooled, axis=1)
    below = np.column_stack([np.zeros(len(below)), below / below[:, -1:]])
    is_inner = (below > 1e-12) & (below < 1 - 1e-12)
    probits = ndtri(np.where(is_inner, below, 0.5))
    if below.shape[1] <= _MOST_EXACT_THRESHOLDS:
        thresholds = mixture_quantiles(probits, mean, sd)
    else:
        on_grid = mixture_quantiles(np.tile(_PROBITS, (len(below), 1)), mean, sd)
        thresholds = np.array([np.interp(row, _PROBITS, known) for row, known in zip(probits, on_grid, strict=True)])
    return np.where(is_inner, thresholds, np.copysign(np.inf, below - 0.5))


def latent_scores(combinations: Combinations, pooled: Array, limits: Array, moments: Array) -> LatentScores:
    """`limits` come from `score_limits`, and `moments` is (6, samples), as `solve` takes it."""
    mean, sd = moments[0], np.exp(moments[1])
    standard_limits = np.clip([limits, (limits - mean[:, None]) / sd[:, None]], -_FAR, _FAR)
    is_end = np.isinf(limits[:, :-1]) | np.isinf(limits[:, 1:])
    is_spread = is_end | (pooled > _COMMON_SHARE * pooled.sum(axis=1, keepdims=True))
    first = _Scores(standard_limits[0], is_spread, combinations.sample, combinations.baseline)
    second = _Scores(standard_limits[1], is_spread, combinations.sample, combinations.follow_up)

    def between_visits(rows: Array) -> Array:
        return np.tanh(moments[3])[combinations.sample[rows]]

    is_plain = ~first.is_spread & ~second.is_spread
    at_medians = _Points(combinations.sample, first.median, second.median, combinations.changed, combinations.patients)
    parts = [_Points(*(part[is_plain] for part in at_medians))]

    rows = np.flatnonzero(first.is_spread & ~second.is_spread)
    spread = first.given_other_visit(rows, second.median[rows], between_visits(rows))
    parts.append(_weighted(combinations, rows, spread, second.median[rows, None], 0, moments))

    rows = np.flatnonzero(~first.is_spread & second.is_spread)
    spread = second.given_other_visit(rows, first.median[rows], between_visits(rows))
    parts.append(_weighted(combinations, rows, first.median[rows, None], spread, 0, moments))

    rows = np.flatnonzero(first.is_spread & second.is_spread)
    baseline = np.repeat(first.quantiles(rows), len(_SPREAD), axis=1)
    follow_up = np.tile(second.quantiles(rows), len(_SPREAD))
    dependence = _log_dependence(baseline, follow_up, between_visits(rows)[:, None])
    parts.append(_weighted(combinations, rows, baseline, follow_up, dependence, moments))

    baseline, follow_up, changed, weight = _by_sample(parts, len(pooled), combinations.patients.dtype)
    follow_up *= sd[:, None]
    follow_up += mean[:, None]
    return LatentScores(baseline, follow_up, changed, weight)


class _Scores:
    """One visit's score in each combination, in that visit's standard units."""

    def __init__(self, limits: Array, is_spread: Array, sample: Array, place: Array) -> None:
        self._limits, self._sample, self._place = limits, sample, place
        cell = sample * is_spread.shape[1] + place
        self.is_spread = is_spread.take(cell)
        self.median = _normal_quantiles(limits[:, :-1], limits[:, 1:], 0.5).take(cell)

    def _ends(self, rows: Array) -> tuple[Array, Array]:
        sample, place = self._sample[rows], self._place[rows]
        return self._limits[sample, place, None], self._limits[sample, place + 1, None]

    def quantiles(self, rows: Array) -> Array:
        """(rows, 7) equally likely latent values between the score's thresholds."""
        return _normal_quantiles(*self._ends(rows), _SPREAD)

    def given_other_visit(self, rows: Array, other: Array, correlation: Array) -> Array:
        """The same, for patients with this latent score at the other visit."""
        centre = (correlation * other)[:, None]
        sd = np.sqrt(1 - correlation**2)[:, None]
        low, high = self._ends(rows)
        start, end = np.clip([(low - centre) / sd, (high - centre) / sd], -_FAR, _FAR)
        standard = _normal_quantiles(start, end, _SPREAD)
        return np.clip(centre + sd * standard, low, high)


def _normal_quantiles(low: Array, high: Array, shares: Array | float) -> Array:
    """Of a standard normal variable between two limits. They are found in the lower tail, which keeps its precision."""
    side = np.where(low + high > 0, -1.0, 1.0)
    start, end = ndtr(side * low), ndtr(side * high)
    return side * ndtri(start + shares * (end - start))


def _log_dependence(first: Array, second: Array, correlation: Array) -> Array:
    """The log of the bivariate normal density over the product of its margins, up to a constant."""
    exponent = 2 * correlation * first * second - correlation**2 * (first**2 + second**2)
    return exponent / (2 * (1 - correlation**2))


def _weighted(
    combinations: Combinations, rows: Array, first: Array, second: Array, log_weight: Array | float, moments: Array
) -> _Points:
    """Share each combination's count among its (rows, points), by how well each point explains the patient's answer."""
    sample, changed = combinations.sample[rows, None], combinations.changed[rows, None]
    probit, between, with_first, with_second = moments[2][sample], *np.tanh(moments[3:])[:, sample]
    # The regression of the anchor's latent variable on the two standard latent scores.
    on_first = (with_first - between * with_second) / (1 - between**2)
    on_second = (with_second - between * with_first) / (1 - between**2)
    residual = np.maximum(1 - on_first * with_first - on_second * with_second, _LEAST_RESIDUAL_VARIANCE)
    towards_changed = (probit + on_first * first + on_second * second) / np.sqrt(residual)
    log_weight = log_weight + np.log(ndtr(np.maximum((2 * changed - 1) * towards_changed, -_FAR)))
    weight = np.exp(log_weight - log_weight.max(axis=1, keepdims=True))
    weight *= combinations.patients[rows, None] / weight.sum(axis=1, keepdims=True)
    return _Points(*(part.ravel() for part in np.broadcast_arrays(sample, first, second, changed, weight)))


def _by_sample(parts: list[_Points], samples: int, precision: np.dtype) -> Array:
    """(4, samples, points): all fields but `sample`, with a row for each sample. Each part is in order of sample."""
    sizes = np.array([np.diff(part.sample.searchsorted(np.arange(samples + 1))) for part in parts])
    ends = np.cumsum(sizes, axis=0)
    places = np.arange(ends[-1].max())
    padded = np.zeros((4, samples, len(places)), precision)
    for part, start, end in zip(parts, ends - sizes, ends, strict=True):
        if len(part.sample):
            is_its_place = (places >= start[:, None]) & (places < end[:, None])
            for field, values in zip(padded, part[1:], strict=True):
                field[is_its_place] = values
    return padded
