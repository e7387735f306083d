"""The latent model of two totals and an anchor, fitted to a batch of tables of classes."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from mic_core.measurement import normal_density
from mic_core.mic.items.polychoric import FAR, correlation_influence, fit_correlations
from mic_core.mic.totals.margins import Margins, fit_margins, overlap
from mic_core.types import Array

LEAST_GROUP = 5
PERFECT_CORRELATION = 0.995

LARGEST_WEIGHT = 1.25


class Problem(StrEnum):
    SMALL_GROUP = "small_group"
    """Fewer than LEAST_GROUP patients are in one of the anchor's two groups."""
    FEW_VALUES = "few_values"
    """The scores have too few different values, or nearly all are the same."""
    NO_OVERLAP = "no_overlap"
    """The two visits' scores overlap too little to be put on one scale."""
    PERFECT_ORDER = "perfect_order"
    """A score splits the anchor's groups perfectly, or patients keep exactly their order between the visits."""
    NO_SIGNAL = "no_signal"
    """The anchor does not rise with the change, or with the score of a state."""
    NO_CONVERGENCE = "no_convergence"
    """The fit of the shapes of change and noise ran out of steps."""


class Solution(NamedTuple):
    latent_mic: Array
    """Infinite without a signal, which is its limit as the signal fades."""
    anchor_reliability: Array
    present_state_bias: Array
    has_signal: Array


class Outcome(NamedTuple):
    """What a study's model gives at one reliability of the score."""

    mic: float
    """In points. NaN if the fit did not converge."""
    solution: Solution
    latent_reliability: float
    mic_draws: Array | None = None
    drawn: Solution | None = None
    """Both have a row for each row of `Draws.reliabilities`."""


def solve(moments: Array, score_reliability: Array | float) -> Solution:
    """Step 4 of docs/model-based.md, which takes change to be normal. The reliability is that of the latent score.

    `moments` holds the follow-up's mean and log SD, the probit of the share who changed, and three correlations.
    Those are Fisher-transformed: between the visits, and of each visit with the anchor.
    """
    mean, log_sd, z, *fisher = moments
    sd = np.exp(log_sd)
    between, with_first, with_second = np.tanh(fisher)
    # s is the covariance matrix of the two true scores, and c holds their covariances with the anchor.
    s11 = score_reliability
    s12 = between * sd
    s22 = sd * sd - 1 + score_reliability
    c1 = with_first
    c2 = with_second * sd
    weight = baseline_weight(s11, s12, s22, c1, c2)
    variance = s22 - 2 * weight * s12 + weight * weight * s11
    signal = c2 - weight * c1
    has_signal = signal > 1e-9
    signal = np.where(has_signal, signal, 1)
    spread = np.maximum(variance / signal, signal)
    latent = np.where(has_signal, mean - z * spread, np.copysign(np.inf, -z))
    return Solution(latent, np.where(has_signal, signal / spread, 0), 1 - weight, has_signal)


def baseline_weight(s11: Array | float, s12: Array, s22: Array, c1: Array, c2: Array) -> Array:
    """How much of the baseline patients take off the follow-up when they rate their change: 1 less their bias.

    `s` is the covariance matrix of the two true scores, and `c` holds their covariances with the anchor.
    """
    # The anchor's loadings on the true scores, as the numerators of Cramer's rule: a singular matrix does no harm.
    on_baseline = s22 * c1 - s12 * c2
    on_follow_up = s11 * c2 - s12 * c1
    return np.clip(-on_baseline / np.maximum(on_follow_up, 1e-100), 0, LARGEST_WEIGHT)


@dataclass(frozen=True, eq=False)
class Fitted:
    problems: Array
    """For each table, a Problem or None. The signal is judged later, as it depends on the score's reliability."""
    kept: Array
    """The numbers of the tables without a problem. The other fields hold only these."""
    margins: Margins
    moments: Array
    """(6, kept), as `solve` takes them."""

    def influence(self) -> Array:
        """(6, classes, classes, 2): how a patient in each cell of the first kept table moves the moments."""
        limits, z, rho = self.margins.limits(), self.moments[2, 0], np.tanh(self.moments[3:, 0])
        by_class = self.margins.influence()[0]
        parameters = by_class[0][:, None] + by_class[1]
        first, second = np.einsum("vtp,abp->vabt", self.margins.limit_slopes(limits)[0], parameters)
        by_group = np.array([0, 1]) / normal_density(z)

        limits = np.clip(limits[0], -FAR, FAR)
        cell, by_h, by_k = correlation_influence(limits[:1], limits[1:], rho[:1])
        between = cell[0] + first @ by_h[0] + second @ by_k[0]
        cell, by_h, by_k = correlation_influence(limits, np.full((2, 1), -z), rho[1:])
        with_first = cell[0][:, None] + (first @ by_h[0])[..., None] - by_k[0] * by_group
        with_second = cell[1] + (second @ by_h[1])[..., None] - by_k[1] * by_group
        parts = parameters[..., -2:-1], parameters[..., -1:], by_group, between[..., None], with_first, with_second
        return np.array(np.broadcast_arrays(*parts)) / np.append(np.ones(3), 1 - rho**2)[:, None, None, None]


def fit_tables(tables: Array) -> Fitted:
    """Fit (samples, classes, classes, 2) counts, whose last axis is unchanged and changed."""
    groups = tables.sum(axis=(1, 2))
    shares = tables / groups.sum(axis=1)[:, None, None, None]
    by_visit = np.stack([shares.sum(axis=2), shares.sum(axis=1)], axis=1)
    visits = by_visit.sum(axis=3)
    problems = np.full(len(tables), None)
    problems[~overlap(visits)] = Problem.NO_OVERLAP
    problems[(visits.sum(axis=1) > 0).sum(axis=1) < 3] = Problem.FEW_VALUES
    problems[groups.min(axis=1) < LEAST_GROUP] = Problem.SMALL_GROUP
    kept = np.flatnonzero(~problems.astype(bool))
    if not len(kept):
        return Fitted(problems, kept, Margins(np.empty((0, 2)), np.empty((0, 0), bool)), np.empty((6, 0)))

    margins, converged = fit_margins(visits[kept])
    limits, z = np.clip(margins.limits(), -FAR, FAR), ndtri(groups[kept, 1] / groups[kept].sum(axis=1))
    between = fit_correlations(shares[kept].sum(axis=3), limits[:, 0], limits[:, 1])
    with_anchor = fit_correlations(
        by_visit[kept].reshape(2 * len(kept), -1, 2), limits.reshape(2 * len(kept), -1), np.repeat(-z, 2)[:, None]
    )
    correlations = np.vstack([between, with_anchor.reshape(-1, 2).T])
    problems[kept[np.abs(correlations).max(axis=0) > PERFECT_CORRELATION]] = Problem.PERFECT_ORDER
    problems[kept[~converged]] = Problem.NO_OVERLAP
    sound = ~problems[kept].astype(bool)
    moments = np.vstack([margins.parameters[:, -2:].T, z, np.arctanh(correlations)])
    return Fitted(problems, kept[sound], margins[sound], moments[:, sound])
