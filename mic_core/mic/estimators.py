"""The change-based MIC estimators, each written once for a batch. One sample is a batch of one."""

import numpy as np

from mic_core.mic.adjustments import adjust_2017, adjust_2022
from mic_core.mic.counts import Counts
from mic_core.mic.logistic import fit_logistic
from mic_core.mic.roc import roc_mic
from mic_core.types import Array

Batch = dict[str, Array]

METHODS = ("mean_change", "roc", "predictive", "adjusted", "reliability_adjusted", "model_based", "latent")


def estimate_batch(counts: Counts, anchor_reliability: float | Array | None = None) -> Batch:
    """Estimates on the oriented change, and the statistics behind them. NaN where a sample does not define one."""
    ones, everyone = counts.sums
    n, centre, unit = everyone[:, 0], counts.centre, counts.unit
    intercept, slope = fit_logistic(counts).T
    with np.errstate(divide="ignore", invalid="ignore"):
        proportion = ones[:, 0] / n
        log_odds = np.log(ones[:, 0] / (n - ones[:, 0]))
        mean, mean_changed = everyone[:, 1] / n, ones[:, 1] / ones[:, 0]
        variance = everyone[:, 2] / n - mean**2
        sd = unit * np.sqrt(variance * n / (n - 1))
        correlation = (mean_changed - mean) * np.sqrt(proportion / (1 - proportion) / variance)
        # Terluin 2015: the change at which the odds of having changed equal the odds in the whole sample.
        predictive = np.where(np.abs(slope) > 1e-9, centre + unit * (log_odds - intercept) / slope, np.nan)
        batch = {
            "proportion": proportion,
            "log_odds": log_odds,
            "mean": centre + unit * mean,
            "sd": sd,
            "correlation": correlation,
            "slope": slope / unit,
            "mean_change": centre + unit * mean_changed,
            "roc": roc_mic(counts),
            "predictive": predictive,
            "adjusted": adjust_2017(predictive, correlation, sd, log_odds),
        }
    if anchor_reliability is not None:
        batch["reliability_adjusted"] = reliability_adjusted(batch, anchor_reliability)
    return batch


def reliability_adjusted(batch: Batch, anchor_reliability: float | Array) -> Array:
    with np.errstate(invalid="ignore"):
        return adjust_2022(
            batch["predictive"], batch["correlation"], batch["sd"], batch["log_odds"], anchor_reliability
        )


def join_batches(batches: list[Batch]) -> Batch:
    return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}
