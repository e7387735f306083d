"""Draws of what a fit rests on, from the normal distribution that each patient's influence implies."""

from dataclasses import dataclass

import numpy as np

from mic_core.intervals import Estimate, with_interval
from mic_core.mic.totals.reliability import HIGHEST_RELIABILITY
from mic_core.types import Array

ASSUMED_RELIABILITY = 0.85
RELIABILITY_RANGE = (0.70, 0.95)
STATED_WITHIN = 0.05
"""A stated reliability, or an alpha, comes from some sample, so the true one may lie this far from it."""


@dataclass(frozen=True, eq=False)
class Draws:
    errors: Array
    """(quantities, draws) sampling errors."""
    uniform: Array
    """For each draw, a number from 0 to 1 that places its score reliability."""

    def reliabilities(self, known: float | None) -> Array:
        """(1, draws) around a known reliability. An unknown one has two more rows, at the ends of its range."""
        if known is not None:
            return np.clip(known + STATED_WITHIN * (2 * self.uniform[None] - 1), 0.01, HIGHEST_RELIABILITY)
        places = np.stack([self.uniform, np.zeros_like(self.uniform), np.ones_like(self.uniform)])
        return RELIABILITY_RANGE[0] + np.ptp(RELIABILITY_RANGE) * places

    def scaled(self, factor: float) -> "Draws":
        """The draws of a study whose sampling errors are this many times as large."""
        return Draws(factor * self.errors, self.uniform)


def assumed(reliability: float | None) -> float:
    return ASSUMED_RELIABILITY if reliability is None else reliability


def mic_interval(mic: float, draws: Array | None, confidence_level: float) -> Estimate:
    """The percentile interval of the first row of `draws`, widened by any further rows.

    Those are the draws at each end of an unknown reliability's range. The interval holds each of them too, but for
    twice its own tails. Without that it would miss too often when the truth lies at an end.
    """
    if draws is None:
        return Estimate(mic)
    estimate = with_interval(mic, draws[0], confidence_level)
    if len(draws) == 1 or np.isnan(estimate.low):
        return estimate
    tail = min(1 - confidence_level, 0.5)
    lows, highs = np.quantile(draws[1:], [tail, 1 - tail], axis=1)
    return Estimate(mic, float(min(estimate.low, *lows)), float(max(estimate.high, *highs)))


def draw_errors(influence: Array, signs: Array, n_draws: int, rng: np.random.Generator) -> Draws:
    """`influence` is (quantities, patients). `signs` turn over with their quantities when the scores are mirrored.

    That makes the draws of mirrored scores the mirror of these, and not just alike in distribution.
    """
    return draw_normal(np.cov(influence) / influence.shape[1], n_draws, rng, signs)


def draw_normal(covariance: Array, n_draws: int, rng: np.random.Generator, signs: Array | float = 1) -> Draws:
    spreads, axes = np.linalg.eigh(covariance)
    root = axes * np.sqrt(np.maximum(spreads, 0)) @ axes.T
    return Draws(root * signs @ rng.standard_normal((len(root), n_draws)), rng.random(n_draws))
