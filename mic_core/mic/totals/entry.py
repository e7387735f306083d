"""The model-based MIC of a study that admitted only patients past a baseline score. docs/model-based.md describes it.

The baseline is then cut off, and part of the change is regression to the mean. So the model is fitted as that of an
unselected population, of which only those below a threshold of the latent baseline score are seen.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri, roots_legendre

from mic_core.measurement import normal_density
from mic_core.mic.items.polychoric import FAR, bivariate_normal_cdf
from mic_core.mic.totals.classes import class_count, classify, rank_scores
from mic_core.mic.totals.draws import ASSUMED_RELIABILITY, Draws, draw_normal
from mic_core.mic.totals.model import LEAST_GROUP, Outcome, Problem, Solution, solve
from mic_core.mic.totals.reliability import latent_reliability
from mic_core.mic.totals.scale import Steps, bundle_steps, expected_rise
from mic_core.types import Array

_USUAL_THRESHOLD = 0.3
"""The fit is drawn a little towards this threshold, which admits 62%. That steadies it in small studies."""
_NODES, _WEIGHTS = (roots_legendre(6)[0] + 1) / 2, roots_legendre(6)[1] / 2
_LATENT_MICS = np.sinh(np.linspace(-3.5, 3.5, 61))
_GRID = np.linspace(-8, 12, 401)
_STEP, _MOST_STEPS = 1e-5, 60


class Cutoff(NamedTuple):
    """Where an entry rule cut off the baselines. The limit itself was admitted."""

    limit: float
    side: int
    """1 if the higher scores were turned away, and -1 if the lower."""


class _Parameters(NamedTuple):
    """Of the unselected population, each with a value for every member of a batch. The latent baseline is N(0, 1)."""

    intercept: Array
    slope: Array
    log_sd: Array
    """The latent follow-up score is intercept + slope × baseline, plus a normal residual with this log SD."""
    anchor: Array
    anchor_on_baseline: Array
    anchor_on_follow_up: Array
    """The probit regression of saying "changed" on the two latent scores."""
    entry: Array
    """Those with a latent baseline below this threshold are admitted."""

    @property
    def follow_up_sd(self) -> Array:
        return np.hypot(self.slope, np.exp(self.log_sd))

    def solve(self, reliability: Array | float) -> Solution:
        """The usual solution, with the latent MIC moved from the population's mean baseline to that of the admitted."""
        sd, g1, g2 = self.follow_up_sd, self.anchor_on_baseline, self.anchor_on_follow_up
        with_baseline, with_follow_up = g1 + self.slope * g2, self.slope * g1 + sd**2 * g2
        spread = np.sqrt(g1 * with_baseline + g2 * with_follow_up + 1)
        correlations = np.clip([self.slope / sd, with_baseline / spread, with_follow_up / spread / sd], -0.9999, 0.9999)
        probit = (self.anchor + g2 * self.intercept) / spread
        solution = solve(np.array([self.intercept, np.log(sd), probit, *np.arctanh(correlations)]), reliability)
        mean_admitted = -normal_density(self.entry) / np.maximum(ndtr(self.entry), 1e-12)
        return solution._replace(
            latent_mic=solution.latent_mic - solution.present_state_bias * reliability * mean_admitted
        )

    def thresholds(self, steps: Steps) -> Array:
        """The latent threshold of each step between scores: a quantile of both visits pooled, among the admitted."""
        sd = self.follow_up_sd
        follow_up = bivariate_normal_cdf(self.entry, (_GRID - self.intercept) / sd, self.slope / sd)
        pooled = (ndtr(np.minimum(_GRID, self.entry)) + follow_up) / (2 * ndtr(self.entry))
        return np.interp(steps.probits, np.maximum.accumulate(ndtri(np.clip(pooled, 1e-9, 1 - 1e-9))), _GRID)

    def points(self, steps: Steps, latent: Array, reliability: float) -> Array:
        """The mean rise in an admitted patient's expected retest score, when their latent score rises by `latent`."""
        thresholds, sd = self.thresholds(steps), max(np.sqrt(1 - reliability**2), 0.2)
        retests = reliability * ndtri(ndtr(self.entry) * _NODES)
        scores = expected_rise(steps.heights, thresholds, np.append(latent, 0)[:, None] + retests, sd) @ _WEIGHTS
        return scores[:-1] - scores[-1]


@dataclass(frozen=True, eq=False)
class EntryModel:
    """All that does not depend on the score's reliability. The scores are mirrored if the cut is at the bottom."""

    side: int
    parameters: Array
    steps: Steps
    draws: Draws | None

    @property
    def admitted(self) -> float:
        return float(ndtr(_Parameters(*self.parameters).entry))

    @property
    def unselected_sd(self) -> float:
        """The SD of the baseline score among everyone, admitted or not."""
        thresholds = _Parameters(*self.parameters).thresholds(self.steps)
        scores, shares = np.append(0, np.cumsum(self.steps.heights)), np.diff(ndtr(thresholds), prepend=0, append=1)
        return float(np.sqrt(shares @ (scores - shares @ scores) ** 2))

    def estimate(self, recorded_reliability: float | None, error_factor: float) -> Outcome:
        fitted = _Parameters(*self.parameters)
        reliability = ASSUMED_RELIABILITY
        if recorded_reliability is not None:
            thresholds = fitted.thresholds(self.steps)
            reliability = float(latent_reliability(recorded_reliability, self.steps.heights[None], thresholds[None])[0])
        solution = fitted.solve(reliability)
        latent = np.clip(solution.latent_mic, _LATENT_MICS[0], _LATENT_MICS[-1])
        mic = self.side * float(fitted.points(self.steps, latent, reliability)[0])
        solution = solution._replace(latent_mic=self.side * solution.latent_mic)
        if self.draws is None or not solution.has_signal:
            return Outcome(mic, solution, reliability)

        errors = self.draws.scaled(error_factor).errors
        reliabilities = self.draws.reliabilities(None if recorded_reliability is None else reliability)
        drawn = _Parameters(*(self.parameters[:, None] + errors)).solve(reliabilities)
        points = np.interp(drawn.latent_mic, _LATENT_MICS, fitted.points(self.steps, _LATENT_MICS, reliability))
        points *= np.exp(np.minimum(self._log_unit_slopes(latent, reliability) @ errors, 20))
        reach = self.steps.heights.sum()
        return Outcome(mic, solution, reliability, self.side * np.clip(points, -reach, reach), drawn)

    def _log_unit_slopes(self, latent: Array, reliability: float) -> Array:
        """How the log of the points per latent unit moves with each parameter, near this latent MIC."""
        at = np.copysign(np.clip(np.abs(latent), 0.01, 3), latent)
        nudged = self.parameters + _STEP * np.eye(len(self.parameters) + 1, len(self.parameters))
        units = np.log(np.abs([_Parameters(*row).points(self.steps, at, reliability)[0] for row in nudged]) + 1e-300)
        return (units[:-1] - units[-1]) / _STEP


def fit_entry(
    visits: Array, changed: Array, cutoff: Cutoff, n_draws: int, rng: np.random.Generator
) -> EntryModel | Problem:
    """Fit (patients, 2) oriented scores whose baselines all lie within the cutoff."""
    side = cutoff.side
    if min(changed.sum(), (~changed).sum()) < LEAST_GROUP:
        return Problem.SMALL_GROUP
    values, places = rank_scores(side * visits.T)
    counts = np.bincount(places.ravel(), minlength=len(values))
    cuts = np.flatnonzero(np.diff(classify(counts[None], class_count(len(changed)))[0]))
    if len(cuts) < 2:
        return Problem.FEW_VALUES
    edge = max(np.searchsorted(values, side * cutoff.limit, "right") - 1, places[0].max())
    below = np.cumsum(counts)
    cuts[np.abs(below[cuts] - below[edge]).argmin()] = edge
    cuts = np.unique(cuts)
    first, second = np.searchsorted(cuts, places)
    table = np.zeros((np.searchsorted(cuts, edge) + 1, len(cuts) + 1, 2))
    np.add.at(table, (first, second, (changed == (side > 0)).astype(int)), 1)
    if len(table) < 2 or (fit := _maximise(table)) is None:
        return Problem.NO_OVERLAP
    estimates, covariance = fit
    wanted = [*range(len(cuts), len(estimates)), len(table) - 1]
    draws = draw_normal(covariance[np.ix_(wanted, wanted)], n_draws, rng) if n_draws else None
    return EntryModel(side, estimates[wanted], bundle_steps(values, counts), draws)


# A row of parameters holds the thresholds of the classes, and then the first six of `_Parameters`.
_THRESHOLDS, _REGRESSIONS = slice(None, -6), slice(-6, None)


def _cell_chances(batch: Array, shape: tuple[int, ...]) -> Array:
    """(batch, cells) for rows of parameters."""
    thresholds = np.pad(batch[:, _THRESHOLDS], ((0, 0), (1, 1)), constant_values=(-FAR, FAR))
    intercept, slope, log_sd, anchor, on_baseline, on_follow_up = batch[:, _REGRESSIONS].T[:, :, None, None, None]
    # The axes are: batch, baseline class, its node, follow-up class, and its node.
    limits = ndtr(thresholds[:, : shape[0] + 1])
    baseline = ndtri(limits[:, :-1, None] + np.diff(limits)[..., None] * _NODES)[..., None]
    mean, sd = intercept + slope * baseline, np.exp(log_sd)
    later = ndtr((thresholds[:, None, None] - mean) / sd)
    residual = ndtri(np.clip(later[..., :-1, None] + np.diff(later)[..., None] * _NODES, 1e-15, 1 - 1e-15))
    probit = (anchor + on_baseline * baseline + on_follow_up * mean)[..., None] + (on_follow_up * sd)[
        ..., None
    ] * residual
    says_changed = ndtr(probit) @ _WEIGHTS
    by_node = np.diff(later)[..., None] * np.stack([1 - says_changed, says_changed], axis=-1)
    chances = np.einsum("ba,k,bakcg->bacg", np.diff(limits) / limits[:, -1:], _WEIGHTS, by_node)
    return np.maximum(chances.reshape(len(batch), -1), 1e-300)


def _maximise(table: Array) -> tuple[Array, Array] | None:
    """Fisher scoring on (baseline class, follow-up class, group) counts. Gives the estimates and their covariance."""
    counts, entry, now = table.ravel(), len(table) - 1, _start(table)

    def likelihood(at: Array) -> float:
        if np.any(np.diff(at[_THRESHOLDS]) <= 0) or np.abs(at).max() > 30 or np.abs(at[: entry + 1]).max() > 6:
            return -np.inf
        return float(counts @ np.log(_cell_chances(at[None], table.shape)[0]) - (at[entry] - _USUAL_THRESHOLD) ** 2)

    reached = likelihood(now)
    for _ in range(_MOST_STEPS):
        chances, *nudged = _cell_chances(now + _STEP * np.eye(len(now) + 1, len(now), -1), table.shape)
        scores = np.log(nudged / chances) / _STEP
        gradient, information = scores @ counts, counts.sum() * (scores * chances) @ scores.T
        gradient[entry] -= 2 * (now[entry] - _USUAL_THRESHOLD)
        information[entry, entry] += 2
        covariance = np.linalg.pinv(information, hermitian=True)
        step = covariance @ gradient
        if gradient @ step < 1e-3:
            return now + step, covariance
        for _ in range(12):
            if (trial := likelihood(now + step)) > reached:
                break
            step /= 2
        else:
            return (now, covariance) if gradient @ covariance @ gradient < 0.1 else None
        now, reached = now + step, trial
    return None


def _start(table: Array) -> Array:
    """The baselines give the thresholds up to the cut, and the follow-up scores those beyond it."""
    baseline, follow_up = (
        (np.cumsum(counts) + 0.5 * np.arange(1, len(counts) + 1)) / (counts.sum() + 0.5 * len(counts))
        for counts in (table.sum(axis=(1, 2)), table.sum(axis=(0, 2)))
    )
    admitted, later = ndtri(baseline * ndtr(_USUAL_THRESHOLD)), ndtri(follow_up[:-1])
    shift, slope = admitted[-1] - later[len(admitted) - 1], 0.5
    intercept = shift + slope * normal_density(_USUAL_THRESHOLD) / ndtr(_USUAL_THRESHOLD)
    anchor = ndtri(table[..., 1].sum() / table.sum())
    return np.concatenate([admitted, later[len(admitted) :] + shift, [intercept, slope, 0, anchor, 0, 0]])
