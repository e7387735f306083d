"""The model-based MIC of one study, with the draws behind its intervals."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import ndtr

from mic_core.measurement import normal_density
from mic_core.mic.totals.batch import count_tables
from mic_core.mic.totals.classes import rank_scores
from mic_core.mic.totals.draws import ASSUMED_RELIABILITY, Draws, assumed, draw_errors
from mic_core.mic.totals.entry import EntryModel, fit_entry
from mic_core.mic.totals.margins import mixture_quantiles
from mic_core.mic.totals.model import Problem, Solution, fit_tables, solve
from mic_core.mic.totals.scale import Steps, bundle_steps, expected_rise, rise_in_points
from mic_core.types import Array

# Draws are turned into points by interpolation between these latent MICs.
_NODES = np.sinh(np.linspace(-3.5, 3.5, 141))
_TRUE_SCORES = np.linspace(-4, 4, 161)
# Less error than this would make the expected score a staircase, which has no inverse.
_LEAST_ERROR = 0.2


@dataclass(frozen=True, eq=False)
class _Basis:
    """All that does not depend on the score's reliability."""

    moments: Array
    lowest: float
    heights: Array
    thresholds: Array
    draws: Draws | None

    def estimate(self, reliability: float | None) -> tuple[float, Solution, dict[str, Array]]:
        """The MIC in points, the solution behind it, and the draws."""
        solution, draws = solve(self.moments, assumed(reliability)), {}
        if self.draws and solution.has_signal:
            errors, unit_errors = self.draws.errors[:-1], self.draws.errors[-1]
            drawn = solve(self.moments[:, None] + errors, self.draws.reliability(reliability))
            points = np.interp(drawn.latent_mic, _NODES, rise_in_points(self.heights, self.thresholds, _NODES))
            reach = self.heights.sum()
            draws = {
                "mic": np.clip(points * np.exp(np.minimum(unit_errors, 20)), -reach, reach),
                **drawn.about_the_anchor,
            }
        return float(rise_in_points(self.heights, self.thresholds, solution.latent_mic)), solution, draws

    def scaled(self, factor: float) -> "_Basis":
        return replace(self, draws=self.draws and self.draws.scaled(factor))


@dataclass(frozen=True, eq=False)
class TotalsFit:
    mic: float = np.nan
    """In points. Like the next three, it is NaN when there is a problem."""
    latent_mic: float = np.nan
    """In SDs of the latent baseline score, measurement error included."""
    anchor_reliability: float = np.nan
    present_state_bias: float = np.nan
    problem: Problem | None = None
    draws: dict[str, Array] = field(default_factory=dict, repr=False)
    """All finite. A draw in which the anchor has no signal lies at the end of the scale, so it widens an interval."""
    score_reliability: float | None = field(default=None, repr=False)
    basis: _Basis | EntryModel | None = field(default=None, repr=False)

    @classmethod
    def of(cls, basis: _Basis | EntryModel, reliability: float | None) -> "TotalsFit":
        mic, (latent, anchor_reliability, bias, has_signal), draws = basis.estimate(reliability)
        if not has_signal:
            return cls(problem=Problem.NO_SIGNAL, basis=basis)
        return cls(mic, float(latent), float(anchor_reliability), float(bias), None, draws, reliability, basis)

    @property
    def entry(self) -> EntryModel | None:
        """The model of an entry rule, if the fit allows for one."""
        return self.basis if isinstance(self.basis, EntryModel) else None

    def at_reliability(self, score_reliability: float | None, error_factor: float = 1) -> tuple[float, Array | None]:
        """The MIC and its draws at this reliability, with the sampling errors multiplied by `error_factor`."""
        fit = self.of(self.basis.scaled(error_factor), score_reliability) if self.basis else self
        return fit.mic, fit.draws.get("mic")

    def needed_change(self, baselines: Array) -> Array:
        """The true change, in points, at which patients with each true baseline score say "changed" half the time."""
        if self.problem or not isinstance(basis := self.basis, _Basis):
            return np.full(np.shape(baselines), np.nan)
        error = max(np.sqrt(1 - assumed(self.score_reliability)), _LEAST_ERROR)
        needed = _TRUE_SCORES + self.latent_mic - self.present_state_bias * _TRUE_SCORES
        before, after = expected_rise(basis.heights, basis.thresholds, np.stack([_TRUE_SCORES, needed]), error)
        return np.interp(baselines, basis.lowest + before, after - before)


def fit_totals(
    visits: Array,
    changed: Array,
    score_reliability: float | None,
    n_draws: int,
    rng: np.random.Generator,
    entry_side: int = 0,
) -> TotalsFit:
    """Fit (patients, 2) oriented scores. An unknown reliability is assumed, and varied in the draws.

    `entry_side` is the end at which an entry rule cut off the baselines, if one did.
    """
    if entry_side:
        model = fit_entry(visits, changed, entry_side, n_draws, rng)
        return TotalsFit(problem=model) if isinstance(model, Problem) else TotalsFit.of(model, score_reliability)
    values, places = rank_scores(visits.T)
    counts, cells, tables = count_tables(places[:, None], changed[None], len(values))
    fitted = fit_tables(tables)
    if problem := fitted.problems[0]:
        return TotalsFit(problem=problem)
    moments, steps = fitted.moments[:, 0], bundle_steps(values, counts[0])
    thresholds = mixture_quantiles(steps.probits[None], fitted.margins.mean, fitted.margins.sd)[0]
    draws = None
    if n_draws:
        # A row for each of the six moments that `solve` takes, and one for the log of the points per latent unit.
        influence = np.empty((7, len(changed)))
        np.take(fitted.influence().reshape(6, -1), cells[0], axis=1, out=influence[:6], mode="clip")
        by_value, by_margins = _unit_influence(steps, thresholds, moments)
        influence[6] = by_value[places[0]] + by_value[places[1]] + by_margins @ influence[:2]
        # Mirroring the scores and the groups turns over two of these: the follow-up's mean, and the probit.
        signs = np.ones(len(influence))
        signs[[0, 2]] = np.copysign(1, moments[[0, 2]].sum())
        draws = draw_errors(influence, signs, n_draws, rng)
    return TotalsFit.of(_Basis(moments, values[0], steps.heights, thresholds, draws), score_reliability)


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
