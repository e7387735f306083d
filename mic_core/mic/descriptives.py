"""Descriptive statistics and distributions of a study, for its tables and charts."""

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from scipy.special import expit

from mic_core.mic.result import MicResult
from mic_core.mic.study import Study
from mic_core.types import Array

_POINTS = 300


def describe(result: MicResult) -> dict[str, float]:
    """The statistics of Table 5 in Terluin 2017, and the accuracy of the ROC cutoff."""
    visits = result.study.scores.visits
    baseline = {} if visits is None else {"mean_baseline": visits[:, 0].mean(), "sd_baseline": visits[:, 0].std(ddof=1)}
    return {
        "n": result.n,
        **baseline,
        "mean_change": result.study.scores.value.mean(),
        "sd_change": result.sd_change,
        "correlation": result.correlation,
        "proportion": result.proportion,
        "log_odds": result.summary.log_odds,
        "auc": result.auc,
        "sensitivity": result.sensitivity,
        "specificity": result.specificity,
    }


def by_answer(study: Study) -> pd.DataFrame:
    """A row for each anchor answer that is used: numbers in order, and text by its mean change."""
    patients = pd.DataFrame({"change": study.scores.value, "changed": study.changed}).groupby(study.answers.codes)
    table = patients.agg(
        changed=("changed", "first"), n=("change", "size"), mean=("change", "mean"), sd=("change", "std")
    )
    table.insert(0, "answer", pd.Series(study.answers.values, dtype=object))
    is_text = any(isinstance(study.answers.keys[code], str) for code in table.index)
    return table.sort_values("mean", ascending=study.sign < 0) if is_text else table


def densities(study: Study) -> tuple[Array, Array, Array]:
    """Changes, and each group's density there. The smoothing is wide enough to bridge the steps of a coarse scale."""
    change = study.scores.value
    step = np.median(np.diff(np.unique(change)))
    groups = [change[study.changed], change[~study.changed]]
    widths = [max(0.9 * (group.std() or change.std()) * len(group) ** -0.2, 0.7 * step) for group in groups]
    edges = np.linspace(change.min() - 2 * max(widths), change.max() + 2 * max(widths), _POINTS + 1)
    changed, unchanged = (
        gaussian_filter1d(np.histogram(group, edges, density=True)[0], width / (edges[1] - edges[0]), mode="constant")
        for group, width in zip(groups, widths, strict=True)
    )
    return (edges[1:] + edges[:-1]) / 2, changed, unchanged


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


def fitted_chance(result: MicResult, change: Array) -> Array:
    summary = result.summary
    return expit(summary.log_odds + result.slope * summary.sign * (change - summary.predictive))


def observed_chance(study: Study) -> pd.DataFrame:
    """Mean change and the share changed, in up to 12 bands of about equal size."""
    change = study.scores.value
    bands = np.searchsorted(np.quantile(change, np.linspace(0, 1, min(study.n // 15, 12) + 2)[1:-1]), change)
    return pd.DataFrame({"change": change, "share": study.changed}).groupby(bands).mean()
