"""Draws of what a fit rests on, from the normal distribution that each patient's influence implies."""

from dataclasses import dataclass

import numpy as np

from mic_core.types import Array

ASSUMED_RELIABILITY = 0.85
RELIABILITY_RANGE = (0.70, 0.95)


@dataclass(frozen=True, eq=False)
class Draws:
    errors: Array
    """(quantities, draws) sampling errors."""
    unknown_reliability: Array

    def reliability(self, known: float | None) -> Array | float:
        return self.unknown_reliability if known is None else known


def assumed(reliability: float | None) -> float:
    return ASSUMED_RELIABILITY if reliability is None else reliability


def draw_errors(influence: Array, signs: Array, n_draws: int, rng: np.random.Generator) -> Draws:
    """`influence` is (quantities, patients). `signs` turn over with their quantities when the scores are mirrored.

    That makes the draws of mirrored scores the mirror of these, and not just alike in distribution.
    """
    spreads, axes = np.linalg.eigh(np.cov(influence) / influence.shape[1])
    root = axes * np.sqrt(np.maximum(spreads, 0)) @ axes.T
    errors = root * signs @ rng.standard_normal((len(root), n_draws))
    return Draws(errors, rng.uniform(*RELIABILITY_RANGE, n_draws))
