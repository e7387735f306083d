"""Draws of what a fit rests on, from the normal distribution that each patient's influence implies."""

from dataclasses import dataclass

import numpy as np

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

    def reliability(self, stated: float | None) -> Array:
        if stated is None:
            return RELIABILITY_RANGE[0] + np.ptp(RELIABILITY_RANGE) * self.uniform
        return np.clip(stated + STATED_WITHIN * (2 * self.uniform - 1), 0.01, 0.99)

    def scaled(self, factor: float) -> "Draws":
        """The draws of a study whose sampling errors are this many times as large."""
        return Draws(factor * self.errors, self.uniform)


def assumed(reliability: float | None) -> float:
    return ASSUMED_RELIABILITY if reliability is None else reliability


def draw_errors(influence: Array, signs: Array, n_draws: int, rng: np.random.Generator) -> Draws:
    """`influence` is (quantities, patients). `signs` turn over with their quantities when the scores are mirrored.

    That makes the draws of mirrored scores the mirror of these, and not just alike in distribution.
    """
    return draw_normal(np.cov(influence) / influence.shape[1], n_draws, rng, signs)


def draw_normal(covariance: Array, n_draws: int, rng: np.random.Generator, signs: Array | float = 1) -> Draws:
    spreads, axes = np.linalg.eigh(covariance)
    root = axes * np.sqrt(np.maximum(spreads, 0)) @ axes.T
    return Draws(root * signs @ rng.standard_normal((len(root), n_draws)), rng.random(n_draws))
