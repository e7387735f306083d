"""The curves behind a study's charts, on the user's scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from scipy.special import expit

from mic_core.intervals import Estimate, wilson_interval
from mic_core.mic.details.nearby import typical_baselines
from mic_core.mic.result import MicResult
from mic_core.mic.study import Study
from mic_core.mic.totals import ASSUMED_RELIABILITY, RELIABILITY_RANGE
from mic_core.types import Array

_POINTS = 300
_MOST_BANDS = 24
_ENOUGH_IN_BAND = 60
_LEAST_TYPICAL = 40


@dataclass(frozen=True, eq=False)
class Shares:
    """The share of patients in the changed group, in bands of change."""

    bands: pd.DataFrame
    """A row per band: its mean `value`, `n`, `share`, and that share's Wilson limits `low` and `high`."""
    baselines: tuple[float, float] | None
    """The baselines of the patients who are counted. None if they all are."""


def observed_shares(study: Study, *, typical: bool) -> Shares:
    """With `typical`, among patients near the mean baseline, if there are baselines and enough such patients."""
    value, changed, baselines = study.scores.value, study.changed, None
    near = typical_baselines(study) if typical else None
    if near is not None and study.scores.visits is not None and near.sum() >= _LEAST_TYPICAL:
        baseline = study.scores.visits[near, 0]
        value, changed, baselines = value[near], changed[near], (baseline.min(), baseline.max())
    groups = pd.DataFrame({"value": value, "share": changed}).groupby(_bands(value))
    bands = groups.mean().assign(n=groups.size())
    low, high = wilson_interval(groups["share"].sum().to_numpy(), bands["n"].to_numpy(), study.spec.confidence_level)
    return Shares(bands.assign(low=low, high=high), baselines)


def _bands(value: Array) -> Array:
    """Each patient's band. Bands are equally wide, to show the tails, and one with few patients joins the next."""
    low, high = np.quantile(value, [0.002, 0.998])
    steps = np.searchsorted(np.linspace(low, high, _MOST_BANDS + 1)[1:-1], value)
    least, band, filled, left = min(1.5 * len(value) ** 0.5, _ENOUGH_IN_BAND), 0, 0, len(value)
    joined = []
    for size in np.bincount(steps):
        if min(filled, left) >= least:
            band, filled = band + 1, 0
        filled, left = filled + size, left - size
        joined.append(band)
    return np.array(joined)[steps]


def fitted_chance(result: MicResult, change: Array) -> Array:
    """By the logistic regression."""
    summary, slope = result.summary, result.evidence.point["slope"][0]
    return expit(summary.log_odds + slope * summary.sign * (change - summary.predictive))


def by_score_reliability(result: MicResult) -> dict[float, Estimate] | None:
    """The model-based estimate at several reliabilities, the one in use among them."""
    model = result.evidence.model
    if model is None or model.problem:
        return None

    grid = {*np.linspace(*RELIABILITY_RANGE, 6).round(2).tolist(), result.score_reliability or ASSUMED_RELIABILITY}
    return {reliability: model_based_at(result, reliability) for reliability in sorted(grid)}


def model_based_at(result: MicResult, reliability: float | None) -> Estimate:
    """The model-based estimate, had this reliability of the score been stated."""
    model = result.evidence.model
    assert model is not None
    estimate = model.at_reliability(reliability).estimate(result.spec.confidence_level).signed(result.spec.sign)
    return Estimate(estimate.estimate) if np.isnan(result.estimates["model_based"].low) else estimate


def densities(groups: Sequence[Array]) -> tuple[Array, list[Array]]:
    """Values from the lowest to the highest of all groups, and each group's density at them.

    The smoothing is wide enough to bridge the steps of a coarse scale. It is reflected at both ends, so that no curve
    runs past the end of the scale.
    """
    everyone = np.concatenate(groups)
    step = np.median(np.diff(np.unique(everyone)))
    edges = np.linspace(everyone.min(), everyone.max(), _POINTS + 1)
    curves = []
    for group in groups:
        # Silverman's rule of thumb.
        width = max(0.9 * (group.std() or everyone.std()) * len(group) ** -0.2, 0.7 * step)
        histogram = np.histogram(group, edges, density=True)[0]
        curves.append(gaussian_filter1d(histogram, width / (edges[1] - edges[0]), mode="reflect"))
    return (edges[1:] + edges[:-1]) / 2, curves


def cumulative(change: Array) -> tuple[Array, Array]:
    """Steps of the cumulative distribution, thinned to what a chart can show."""
    values, counts = np.unique(change, return_counts=True)
    shares = np.cumsum(counts) / len(change)
    kept = thinned(shares)
    return np.append(values[0], values[kept]), np.append(0, shares[kept])


def thinned(rising: Array) -> Array:
    """Positions that follow a rising sequence closely, with both ends."""
    if len(rising) <= 2 * _POINTS:
        return np.arange(len(rising))
    targets = np.linspace(rising[0], rising[-1], 2 * _POINTS)
    return np.unique(np.append(np.searchsorted(rising, targets), len(rising) - 1))
