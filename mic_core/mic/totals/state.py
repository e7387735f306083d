"""The model-based threshold for a state, such as an acceptable one: the same model with a single visit."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import ndtri

from mic_core.intervals import Estimate
from mic_core.measurement import normal_density
from mic_core.mic.items.polychoric import correlation_influence, fit_correlations
from mic_core.mic.totals.classes import classify, rank_scores
from mic_core.mic.totals.draws import ASSUMED_RELIABILITY, Draws, assumed, draw_errors, mic_interval
from mic_core.mic.totals.model import LEAST_GROUP, PERFECT_CORRELATION, Problem
from mic_core.mic.totals.scale import Steps, bundle_steps, expected_rise
from mic_core.types import Array

_CLASSES = 48
_LEAST_ERROR = 0.02
_CHUNK = 500


def _solve(z: Array | float, correlation: Array | float, reliability: Array | float) -> tuple[Array, Array, Array]:
    """The mean and SD of the latent score of a patient at the threshold, and the anchor's reliability."""
    anchor_reliability = np.minimum(np.maximum(correlation, 1e-9) ** 2 / reliability, 1)
    error = np.maximum(np.sqrt(1 - reliability), _LEAST_ERROR)
    return -z * np.sqrt(reliability / anchor_reliability), error, anchor_reliability


@dataclass(frozen=True, eq=False)
class _Basis:
    """All that does not depend on the score's reliability."""

    z: float
    correlation: float
    lowest: float
    heights: Array
    thresholds: Array
    draws: Draws | None

    def fit(self, reliability: float | None, error_factor: float = 1) -> "StateFit":
        mean, error, anchor_reliability = _solve(self.z, self.correlation, assumed(reliability))
        fit = StateFit(float(self._points(mean, error)), float(anchor_reliability), _basis=self)
        if self.draws is None:
            return fit
        z, fisher, shift = self.draws.scaled(error_factor).errors
        correlation = np.tanh(np.arctanh(self.correlation) + fisher)
        mean, error, drawn = _solve(self.z + z, correlation, self.draws.reliabilities(reliability))
        parts = [np.s_[:, start : start + _CHUNK] for start in range(0, len(z), _CHUNK)]
        points = np.hstack([self._points((mean - shift)[part], error[part]) for part in parts])
        return replace(fit, draws={"mic": points[0], "anchor_reliability": drawn[0]}, _mic_draws=points)

    def _points(self, mean: Array, error: Array) -> Array:
        return self.lowest + expected_rise(self.heights, self.thresholds, mean, error)


@dataclass(frozen=True, eq=False)
class StateFit:
    mic: float = np.nan
    """The threshold, in points. NaN when there is a problem."""
    anchor_reliability: float = np.nan
    problem: Problem | None = None
    draws: dict[str, Array] = field(default_factory=dict, repr=False)
    """All finite. A draw in which the anchor has no signal lies at the end of the scale, so it widens an interval."""
    _mic_draws: Array | None = field(default=None, repr=False)
    _basis: _Basis | None = field(default=None, repr=False)

    def estimate(self, confidence_level: float) -> Estimate:
        """The threshold with its interval."""
        return mic_interval(self.mic, self._mic_draws, confidence_level)

    def at_reliability(self, score_reliability: float | None, error_factor: float = 1) -> "StateFit":
        """The same fit at another reliability, with the sampling errors multiplied by `error_factor`."""
        return self._basis.fit(score_reliability, error_factor) if self._basis else self


def fit_state(
    scores: Array, acceptable: Array, score_reliability: float | None, n_draws: int, rng: np.random.Generator
) -> StateFit:
    """Fit one oriented score. An unknown reliability is assumed for the estimate, and varied in the draws."""
    n, accepted = len(scores), int(acceptable.sum())
    if min(accepted, n - accepted) < LEAST_GROUP:
        return StateFit(problem=Problem.SMALL_GROUP)
    values, places = rank_scores(scores)
    counts = np.bincount(places)
    classes = classify(counts[None], _CLASSES)[0]
    if classes[-1] < 2:
        return StateFit(problem=Problem.FEW_VALUES)
    cells = 2 * classes[places] + acceptable
    shares = np.bincount(cells, minlength=2 * classes[-1] + 2).reshape(1, -1, 2) / n
    z, limits = ndtri(accepted / n), ndtri(np.cumsum(shares.sum(axis=2), axis=1)[:, :-1])
    rho = fit_correlations(shares, limits, np.array([[-z]]))
    if rho[0] <= 1e-9:
        return StateFit(problem=Problem.NO_SIGNAL)
    if rho[0] > PERFECT_CORRELATION or places[~acceptable].max() <= places[acceptable].min():
        return StateFit(problem=Problem.PERFECT_ORDER)

    steps, draws = bundle_steps(values, counts), None
    if n_draws:
        by_cell, by_limit, by_anchor = (part[0] for part in correlation_influence(limits, np.array([[-z]]), rho))
        by_class = np.append(np.cumsum((by_limit / normal_density(limits[0]))[::-1])[::-1], 0)
        by_group = np.array([0, 1]) / normal_density(z)
        fisher = (by_cell + by_class[:, None] - by_anchor * by_group) / (1 - rho**2)
        influence = np.stack([by_group[cells % 2], fisher.ravel()[cells], _shift_influence(steps, z, rho[0])[places]])
        side = np.copysign(1, z)
        draws = draw_errors(influence, np.array([side, 1, side]), n_draws, rng)
    return _Basis(z, rho[0], values[0], steps.heights, steps.probits, draws).fit(score_reliability)


def _shift_influence(steps: Steps, z: float, correlation: float) -> Array:
    """How a score of each value moves the thresholds near the estimate, on average."""
    mean, error, _ = _solve(z, correlation, ASSUMED_RELIABILITY)
    nearness = normal_density((np.clip(mean, steps.probits[0], steps.probits[-1]) - steps.probits) / error)
    return steps.under(nearness / (steps.heights @ nearness) / normal_density(steps.probits))
