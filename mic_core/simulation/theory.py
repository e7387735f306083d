"""What the estimators give in a very large sample, by numerical integration of the patient model.

The result is a table of probabilities by observed change and anchor group, which goes through the ordinary estimators.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit, ndtr

from mic_core.errors import InputError
from mic_core.mic.classic.counts import Counts
from mic_core.mic.fitting.batch import estimate_batch
from mic_core.mic.totals import Mixture, mics_of_mixtures
from mic_core.simulation.model import SIMULATED_METHODS
from mic_core.simulation.normal import normal_nodes, skewed
from mic_core.simulation.settings import Population
from mic_core.types import Array, Batch

CURVE_PROPORTIONS = (0.05, 0.95)

_VERY_LARGE = 1e9
_BASELINE_NODES, _CHANGE_NODES = normal_nodes(45), normal_nodes(141)


@dataclass(frozen=True, eq=False)
class LargeSample:
    change: Array
    improved: Array
    not_improved: Array
    """The share of all patients with each observed change, by group."""
    estimates: dict[str, float]


@lru_cache(maxsize=64)
def large_sample(population: Population, proportion: float) -> LargeSample:
    return _large_samples(population, [proportion])[0]


def _large_samples(population: Population, proportions: Sequence[float]) -> list[LargeSample]:
    mixtures = _mixtures(population, [population.mean_change_for(proportion) for proportion in proportions])
    mics = mics_of_mixtures(mixtures, _VERY_LARGE, population.reliability)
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


@lru_cache(maxsize=16)
def large_sample_curves(population: Population) -> Batch:
    """Each estimator against the proportion improved. They bend so little that a spline through 7 points will do."""
    low, high = logit(CURVE_PROPORTIONS)
    knots, log_odds = (np.linspace(low, high, count) for count in (7, 41))
    points = [sample.estimates for sample in _large_samples(population, expit(knots))]
    curves = {"log_odds": log_odds, "proportion": expit(log_odds)}
    for key in SIMULATED_METHODS:
        values = np.array([point[key] for point in points])
        smooth = np.isfinite(values).all()
        curves[key] = CubicSpline(knots, values)(log_odds) if smooth else np.interp(log_odds, knots, values)
    return curves


def _mixtures(p: Population, mean_changes: Sequence[float]) -> list[Mixture]:
    """For each mean change, the recorded scores of the patients at each of a few true baselines."""
    (standard, baseline_weights), (normal, change_weights) = _BASELINE_NODES, _CHANGE_NODES
    own = skewed(normal, p.skew)
    kept = np.abs(own) < 12
    own, weights = own[kept], baseline_weights[:, None] * change_weights[kept]
    # Nothing may be sharper than the nodes are apart, or the nodes themselves would show.
    blur = 0.6 * p.sd_change * (normal[1] - normal[0])
    on_baseline, on_change, rest = p.margin_weights
    margin = on_baseline * standard[:, None] + on_change * own - p.gmic

    true_1 = p.baseline_mean + p.baseline_sd * standard
    true_2 = (true_1 + p.change_weights[0] * standard)[:, None] + p.change_weights[1] * own
    # Share each true follow-up score, less the mean change, between the two nearest points of an even grid.
    step = max(np.hypot(p.sd_change, p.sd_error) / 10, 0.1)
    place, part = np.divmod((true_2 - true_2.min()) / step, 1)
    size = int(place.max()) + 2
    cells = (place.astype(int) + size * np.arange(len(standard))[:, None]).ravel()

    def on_grid(mass: Array) -> Array:
        lower = np.bincount(cells, (mass * (1 - part)).ravel(), size * len(standard))
        return (lower + np.bincount(cells + 1, (mass * part).ravel(), len(lower))).reshape(-1, size)

    # The sharing has already added step² / 6 to the variance.
    error_2 = np.sqrt(max(p.sd_error**2 - step**2 / 6, blur**2, (0.6 * step) ** 2))
    first, kernel_1 = p.score_chances(true_1, max(p.sd_error, 0.01))
    mixtures = []
    for mean_change in mean_changes:
        improves = ndtr((mean_change + margin) / max(rest, blur))
        second, kernel_2 = p.score_chances(true_2.min() + mean_change + step * np.arange(size), error_2)
        groups = np.array([on_grid(weights * (1 - improves)), on_grid(weights * improves)])
        mixtures.append(Mixture(first, second, kernel_1, groups @ kernel_2))
    return mixtures


def _crossing(change: Array, shares: Array, cutoff: float) -> float:
    """Where the two groups' densities cross. The cutoff itself moves in whole steps, around this point."""
    excess = shares[0] / shares[0].sum() - shares[1] / shares[1].sum()
    above = int(np.searchsorted(change, cutoff))
    if not 0 < above < len(change) or not excess[above - 1] <= 0 < excess[above]:
        return cutoff
    return float(np.interp(0, excess[above - 1 : above + 1], change[above - 1 : above + 1]))
