"""What the estimators give in a very large sample, by numerical integration of the patient model.

The result is a table of probabilities by observed change and anchor group, which goes through the ordinary estimators.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit

from mic_core.errors import InputError
from mic_core.mic.classic.counts import Counts
from mic_core.mic.fitting.batch import estimate_batch
from mic_core.mic.totals import Mixture, mics_of_mixtures
from mic_core.simulation.mixtures import score_mixtures
from mic_core.simulation.model import simulated_methods
from mic_core.simulation.population import Population
from mic_core.types import Array, Batch

CURVE_PROPORTIONS = (0.05, 0.95)

_VERY_LARGE = 1e9


@dataclass(frozen=True, eq=False)
class LargeSample:
    change: Array
    improved: Array
    not_improved: Array
    """The share of all patients with each observed change, by group."""
    estimates: dict[str, float]


def large_sample(population: Population, proportion: float) -> LargeSample:
    return _large_samples(population, [proportion])[0]


def _large_samples(population: Population, proportions: Sequence[float]) -> list[LargeSample]:
    mixtures = score_mixtures(population, [population.mean_change_for(proportion) for proportion in proportions])
    mics = mics_of_mixtures(mixtures, population.recorded_reliability)
    return [_by_change(population, mixture, float(mic)) for mixture, mic in zip(mixtures, mics, strict=True)]


def _by_change(population: Population, mixture: Mixture, model_based: float) -> LargeSample:
    change = np.arange(mixture.second[0] - mixture.first[-1], mixture.second[-1] - mixture.first[0] + 1)
    # The distribution of a difference is a convolution. Shares at the level of its rounding noise are none.
    size = next_fast_len(len(change), real=True)
    spectrum = (rfft(mixture.before[:, ::-1], size) * rfft(mixture.after[::-1], size)).sum(axis=1)
    shares = irfft(spectrum, size)[:, : len(change)]
    shares[shares < 1e-14] = 0
    if shares.sum(axis=0).max() > 0.99:
        raise InputError(
            "Nearly every patient has the same change, as happens when both visits sit at the floor or the ceiling. "
            "Move that limit away from the baseline mean."
        )
    batch = estimate_batch(
        Counts(change, _VERY_LARGE * shares[:1], _VERY_LARGE * shares[1:]), population.anchor_reliability
    )
    estimates = {key: float(values[0]) for key, values in batch.items()}
    # If the anchor runs against change, no cutoff beats chance, and the "best" is wherever the table happens to end.
    estimates["roc"] = _crossing(change, shares, estimates["roc"]) if estimates["correlation"] > 1e-9 else np.nan
    return LargeSample(change, shares[0], shares[1], estimates | {"model_based": model_based})


def large_sample_curves(population: Population) -> Batch:
    """Each estimator against the proportion improved. They bend so little that a spline through 7 points will do."""
    low, high = logit(CURVE_PROPORTIONS)
    knots, log_odds = (np.linspace(low, high, count) for count in (7, 41))
    points = [sample.estimates for sample in _large_samples(population, expit(knots))]
    curves = {"log_odds": log_odds, "proportion": expit(log_odds)}
    for key in simulated_methods():
        values = np.array([point[key] for point in points])
        smooth = np.isfinite(values).all()
        curves[key] = CubicSpline(knots, values)(log_odds) if smooth else np.interp(log_odds, knots, values)
    return curves


def _crossing(change: Array, shares: Array, cutoff: float) -> float:
    """Where the two groups' densities cross. The cutoff itself moves in whole steps, around this point."""
    excess = shares[0] / shares[0].sum() - shares[1] / shares[1].sum()
    above = int(np.searchsorted(change, cutoff))
    if not 0 < above < len(change) or not excess[above - 1] <= 0 < excess[above]:
        return cutoff
    return float(np.interp(0, excess[above - 1 : above + 1], change[above - 1 : above + 1]))
