"""What the estimators give in a very large sample, by numerical integration of the patient model.

The result is a table of probabilities by observed change and anchor group, which goes through the ordinary estimators.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit

from mic_core.mic.classic.counts import Counts
from mic_core.mic.fitting.batch import estimate_batch
from mic_core.mic.totals import Mixture, mics_of_mixtures
from mic_core.simulation.mixtures import score_mixtures
from mic_core.simulation.model import simulated_methods
from mic_core.simulation.population import Population
from mic_core.types import Array, Batch

CURVE_PROPORTIONS = (0.05, 0.95)

_VERY_LARGE = 1e9
_LOWEST, _HIGHEST = logit(CURVE_PROPORTIONS)
_KNOTS = np.linspace(_LOWEST, _HIGHEST, 7)
_LOG_ODDS = np.linspace(_LOWEST, _HIGHEST, 41)
_SPLINE = CubicSpline(_KNOTS, np.eye(len(_KNOTS)))(_LOG_ODDS)
"""A spline is linear in its points, so this matrix takes the values at the knots to the whole curve."""


@dataclass(frozen=True, eq=False)
class LargeSample:
    change: Array
    improved: Array
    not_improved: Array
    """The share of all patients with each observed change, by group."""
    estimates: dict[str, float]
    """The MICs are NaN if nearly every patient has the same change."""

    @property
    def is_constant(self) -> bool:
        """Whether nearly every patient has the same change, as when both visits sit at the floor or the ceiling."""
        return bool((self.improved + self.not_improved).max() > 0.99)


def large_sample(population: Population, proportion: float, *, with_model: bool = True) -> LargeSample:
    """The model-based MIC takes most of the time. It is NaN unless `with_model`."""
    return _large_samples(population, [proportion], with_model)[0]


def _large_samples(population: Population, proportions: Sequence[float], with_model: bool) -> list[LargeSample]:
    mixtures = score_mixtures(population, [population.mean_change_for(proportion) for proportion in proportions])
    change, shares = _by_change(mixtures)
    counts = Counts(change, _VERY_LARGE * shares[:, 1], _VERY_LARGE * shares[:, 0])
    batch = estimate_batch(counts, population.anchor_reliability)
    batch["model_based"] = np.full(len(mixtures), np.nan)
    if with_model:
        batch["model_based"] = mics_of_mixtures(mixtures, population.recorded_reliability)

    samples = []
    for place, (not_improved, improved) in enumerate(shares):
        estimates = {key: float(values[place]) for key, values in batch.items()}
        sample = LargeSample(change, improved, not_improved, estimates)
        # If the anchor runs against change, no cutoff beats chance, and the "best" is wherever the table ends.
        estimates["roc"] = _crossing(sample) if estimates["correlation"] > 1e-9 else np.nan
        if sample.is_constant:
            estimates |= dict.fromkeys(simulated_methods(), np.nan)
        samples.append(sample)
    return samples


def _by_change(mixtures: Sequence[Mixture]) -> tuple[Array, Array]:
    """The possible changes, and the (mixtures, 2, changes) shares of patients: not improved, and then improved."""
    lowest = [mixture.second[0] - mixture.first[-1] for mixture in mixtures]
    highest = [mixture.second[-1] - mixture.first[0] for mixture in mixtures]
    change = np.arange(min(lowest), max(highest) + 1)
    shares = np.zeros((len(mixtures), 2, len(change)))
    # The distribution of a difference is a convolution. All the mixtures have the same baseline scores.
    size = next_fast_len(len(change), real=True)
    baseline_spectrum = rfft(mixtures[0].before[:, ::-1], size)
    for row, mixture, low, high in zip(shares, mixtures, lowest, highest, strict=True):
        spectrum = (baseline_spectrum * rfft(mixture.after, size)).sum(axis=1)
        row[:, (low <= change) & (change <= high)] = irfft(spectrum, size)[:, : int(high - low) + 1]
    # Shares at the level of the convolution's rounding noise are none.
    shares[shares < 1e-14] = 0
    return change, shares


def large_sample_curves(population: Population, *, with_model: bool = True) -> Batch:
    """Each estimator against the proportion improved. They bend so little that a spline through 7 points will do."""
    points = [sample.estimates for sample in _large_samples(population, expit(_KNOTS), with_model)]
    curves = {"log_odds": _LOG_ODDS, "proportion": expit(_LOG_ODDS)}
    for key in simulated_methods():
        values = np.array([point[key] for point in points])
        curves[key] = _SPLINE @ values if np.isfinite(values).all() else np.interp(_LOG_ODDS, _KNOTS, values)
    return curves


def _crossing(sample: LargeSample) -> float:
    """Where the two groups' densities cross. The cutoff itself moves in whole steps, around this point."""
    change, cutoff = sample.change, sample.estimates["roc"]
    excess = sample.improved / sample.improved.sum() - sample.not_improved / sample.not_improved.sum()
    above = int(np.searchsorted(change, cutoff))
    if not 0 < above < len(change) or not excess[above - 1] <= 0 < excess[above]:
        return cutoff
    return float(np.interp(0, excess[above - 1 : above + 1], change[above - 1 : above + 1]))
