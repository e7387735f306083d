"""The model-based MIC of one study, with the draws behind its intervals."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtr

from mic_core.intervals import Estimate
from mic_core.measurement import normal_density
from mic_core.mic.totals.batch import count_tables
from mic_core.mic.totals.classes import rank_scores
from mic_core.mic.totals.draws import ASSUMED_RELIABILITY, Draws, draw_errors, mic_interval
from mic_core.mic.totals.entry import Cutoff, EntryModel, fit_entry
from mic_core.mic.totals.latent_scores import Combinations
from mic_core.mic.totals.margins import mixture_quantiles
from mic_core.mic.totals.model import Fitted, Outcome, Problem, Solution, fit_tables, solve
from mic_core.mic.totals.samples import SampleMics, SampleModels
from mic_core.mic.totals.scale import Steps, bundle_steps, rise_in_points
from mic_core.types import Array

# Draws are turned into points by interpolation between these latent MICs.
_NODES = np.sinh(np.linspace(-3.5, 3.5, 141))
_TRUE_SCORES = np.linspace(-4, 4, 161)
# Less error than this would make the expected score a staircase, which has no inverse.
_LEAST_ERROR = 0.2

# The rows of a study's sampling errors.
_MOMENTS = slice(0, 6)
_MEAN, _PROBIT = 0, 2
_LOG_POINTS_PER_UNIT = 6
_SHAPE = 7
"""A standard normal error, for what is not known about the shapes of change and noise."""


@dataclass(frozen=True, eq=False)
class _Basis:
    """All that does not depend on the score's reliability."""

    models: SampleModels
    lowest: float
    draws: Draws | None
    _by_reliability: dict[float | None, SampleMics] = field(default_factory=dict)
    """A plan asks for the same reliability at many sizes."""

    def estimate(self, recorded_reliability: float | None, error_factor: float) -> Outcome:
        if recorded_reliability not in self._by_reliability:
            self._by_reliability[recorded_reliability] = self.models.mics(recorded_reliability)
        mics = self._by_reliability[recorded_reliability]
        reliability = float(mics.reliability[0])
        solution = Solution(*(part[0] for part in mics.normal._replace(latent_mic=mics.shape.latent_mic)))
        if self.draws is None or not solution.has_signal:
            return Outcome(float(mics.in_points[0]), solution, reliability)

        errors = self.draws.scaled(error_factor).errors
        reliabilities = self.draws.reliabilities(None if recorded_reliability is None else reliability)
        drawn = solve(self.models.moments + errors[_MOMENTS], reliabilities)
        # Step 9: the draws take change to be normal, so they are moved by what its real shape makes of the estimate.
        shift = mics.shape.latent_mic - mics.normal.latent_mic
        latent = drawn.latent_mic + shift + mics.shape.added_error * errors[_SHAPE]
        heights, thresholds = self.models.heights[0], self.models.thresholds[0]
        points = np.interp(latent, _NODES, rise_in_points(heights, thresholds, _NODES))
        points *= np.exp(np.minimum(errors[_LOG_POINTS_PER_UNIT], 20))
        points = np.clip(points, -heights.sum(), heights.sum())
        return Outcome(float(mics.in_points[0]), solution, reliability, points, drawn)


@dataclass(frozen=True, eq=False)
class TotalsFit:
    mic: float = np.nan
    """In points. Like the next four, it is NaN when there is a problem."""
    latent_mic: float = np.nan
    """In SDs of the latent baseline score, measurement error included."""
    anchor_reliability: float = np.nan
    present_state_bias: float = np.nan
    latent_reliability: float = np.nan
    problem: Problem | None = None
    draws: dict[str, Array] = field(default_factory=dict, repr=False)
    """All finite. A draw in which the anchor has no signal lies at the end of the scale, so it widens an interval."""
    _mic_draws: Array | None = field(default=None, repr=False)
    basis: _Basis | EntryModel | None = field(default=None, repr=False)

    @classmethod
    def of(cls, basis: _Basis | EntryModel, reliability: float | None, error_factor: float = 1) -> "TotalsFit":
        """The reliability is that of the recorded score. The sampling errors are multiplied by `error_factor`."""
        mic, solution, latent_reliability, mic_draws, drawn = basis.estimate(reliability, error_factor)
        if not solution.has_signal:
            return cls(problem=Problem.NO_SIGNAL, basis=basis)
        if np.isnan(mic):
            return cls(problem=Problem.NO_CONVERGENCE, basis=basis)
        draws = {}
        if mic_draws is not None and drawn is not None:
            draws["mic"] = mic_draws[0]
            draws["anchor_reliability"] = drawn.anchor_reliability[0]
            draws["present_state_bias"] = drawn.present_state_bias[0]
        about_the_anchor = float(solution.anchor_reliability), float(solution.present_state_bias)
        return cls(
            mic, float(solution.latent_mic), *about_the_anchor, latent_reliability, None, draws, mic_draws, basis
        )

    @property
    def entry(self) -> EntryModel | None:
        """The model of an entry rule, if the fit allows for one."""
        return self.basis if isinstance(self.basis, EntryModel) and not self.problem else None

    def estimate(self, confidence_level: float) -> Estimate:
        """The MIC with its interval."""
        return mic_interval(self.mic, self._mic_draws, confidence_level)

    def at_reliability(self, score_reliability: float | None, error_factor: float = 1) -> "TotalsFit":
        """The same fit at another reliability, with the sampling errors multiplied by `error_factor`."""
        return self.of(self.basis, score_reliability, error_factor) if self.basis else self


def fit_totals(
    visits: Array,
    changed: Array,
    score_reliability: float | None,
    n_draws: int,
    rng: np.random.Generator,
    cutoff: Cutoff | None = None,
) -> TotalsFit:
    """Fit (patients, 2) oriented scores. An unknown reliability is assumed, and varied in the draws.

    `cutoff` is where an entry rule cut off the baselines, if one did. No patient lies past it.
    """
    if cutoff:
        model = fit_entry(visits, changed, cutoff, n_draws, rng)
        return TotalsFit(problem=model) if isinstance(model, Problem) else TotalsFit.of(model, score_reliability)
    values, places = rank_scores(visits.T)
    counts, cells, tables = count_tables(places[:, None], changed[None], len(values))
    fitted = fit_tables(tables)
    if problem := fitted.problems[0]:
        return TotalsFit(problem=problem)
    combinations = Combinations.of(places[:, None], changed[None], len(values))
    models = SampleModels.of(values, counts, combinations, fitted.moments)
    draws = _draw(fitted, cells[0], places, bundle_steps(values, counts[0]), n_draws, rng) if n_draws else None
    return TotalsFit.of(_Basis(models, values[0], draws), score_reliability)


def _draw(fitted: Fitted, cells: Array, places: Array, steps: Steps, n_draws: int, rng: np.random.Generator) -> Draws:
    """The sampling errors that each patient's influence implies. A patient has one of `cells`, and two `places`."""
    moments = fitted.moments[:, 0]
    thresholds = mixture_quantiles(steps.probits[None], fitted.margins.mean, fitted.margins.sd)[0]
    influence = np.empty((_LOG_POINTS_PER_UNIT + 1, len(cells)))
    np.take(fitted.influence().reshape(len(moments), -1), cells, axis=1, out=influence[_MOMENTS], mode="clip")
    by_value, by_margins = _unit_influence(steps, thresholds, moments)
    mean_and_log_sd = influence[:2]
    influence[_LOG_POINTS_PER_UNIT] = by_value[places[0]] + by_value[places[1]] + by_margins @ mean_and_log_sd
    # Mirroring the scores and the groups turns over the follow-up's mean, the probit and the latent MIC.
    side = np.copysign(1, moments[_MEAN] + moments[_PROBIT])
    signs = np.ones(len(influence))
    signs[[_MEAN, _PROBIT]] = side
    draws = draw_errors(influence, signs, n_draws, rng)
    return Draws(np.vstack([draws.errors, side * rng.standard_normal(n_draws)]), draws.uniform)


def _unit_influence(steps: Steps, thresholds: Array, moments: Array) -> tuple[Array, Array]:
    """How the log of the points per latent unit moves with a score of each value, and with the mean and log SD."""
    latent = np.clip(solve(moments, ASSUMED_RELIABILITY).latent_mic, -3, 3)
    latent = np.copysign(np.maximum(np.abs(latent), 1e-3), latent)
    mean, sd = moments[0], np.exp(moments[1])
    second = (thresholds - mean) / sd
    points = steps.heights @ (ndtr(latent - thresholds) - ndtr(-thresholds))
    by_threshold = (normal_density(thresholds) - normal_density(latent - thresholds)) / points
    by_share = by_threshold / np.maximum(normal_density(thresholds) + normal_density(second) / sd, 1e-12)
    pull = steps.heights * by_share * normal_density(second)
    return steps.under(by_share), np.array([pull.sum() / sd, pull @ second])
