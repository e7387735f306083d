"""Run the change-based estimators on a batch of samples. One sample is a batch of one."""

import numpy as np

from mic_core.mic.counts import Counts
from mic_core.mic.logistic import fit_logistic
from mic_core.mic.method import Batch, Input
from mic_core.mic.methods import METHODS
from mic_core.mic.roc import area_under_curves
from mic_core.types import Array


def estimate_batch(counts: Counts, anchor_reliability: float | Array | None = None) -> Batch:
    """Estimates on the oriented change, and the statistics behind them. NaN where a sample does not define one."""
    ones, everyone = counts.sums
    n, unit = everyone[:, 0], counts.unit
    intercept, slope = fit_logistic(counts).T
    with np.errstate(divide="ignore", invalid="ignore"):
        proportion, mean = ones[:, 0] / n, everyone[:, 1] / n
        variance = everyone[:, 2] / n - mean**2
        batch = {
            "proportion": proportion,
            "log_odds": np.log(ones[:, 0] / (n - ones[:, 0])),
            "mean": counts.centre + unit * mean,
            "sd": unit * np.sqrt(variance * n / (n - 1)),
            "correlation": (ones[:, 1] / ones[:, 0] - mean) * np.sqrt(proportion / (1 - proportion) / variance),
            "auc": area_under_curves(counts),
            "log_odds_at_centre": intercept,
            "slope": slope / unit,
        }
        if anchor_reliability is not None:
            batch["anchor_reliability"] = np.broadcast_to(anchor_reliability, n.shape)
        for key, method in METHODS.items():
            if method.formula and (anchor_reliability is not None or Input.ANCHOR_RELIABILITY not in method.needs):
                batch[key] = method.formula(counts, batch)
    return batch


def join_batches(batches: list[Batch]) -> Batch:
    """The samples of several batches, end to end."""
    return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}
