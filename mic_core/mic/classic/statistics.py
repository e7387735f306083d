"""The statistics that the published formulas need, for each sample of a batch."""

import numpy as np

from mic_core.mic.classic.counts import Counts
from mic_core.mic.classic.logistic import fit_logistic
from mic_core.mic.classic.roc import area_under_curves
from mic_core.types import Array, Batch


@np.errstate(divide="ignore", invalid="ignore")
def batch_statistics(counts: Counts, *, roughly: bool = False) -> Batch:
    """All are of the oriented change, and NaN where a sample does not define them. `roughly` goes to `fit_logistic`."""
    (n_changed, sum_changed, _), (n, total, squares) = (sums.T for sums in counts.sums)
    intercept, slope = fit_logistic(counts, roughly=roughly).T
    proportion, mean = n_changed / n, total / n
    variance = squares / n - mean**2
    return {
        "proportion": proportion,
        "log_odds": np.log(n_changed / (n - n_changed)),
        "mean": counts.centre + counts.unit * mean,
        "sd": counts.unit * np.sqrt(variance * n / (n - 1)),
        "correlation": (sum_changed / n_changed - mean) * np.sqrt(proportion / (1 - proportion) / variance),
        "auc": area_under_curves(counts),
        "log_odds_at_centre": intercept,
        "slope": slope / counts.unit,
    }


@np.errstate(divide="ignore", invalid="ignore")
def predictive_mic(counts: Counts, batch: Batch) -> Array:
    """The change at which the fitted odds of having changed equal the odds in the whole sample."""
    crossing = counts.centre + (batch["log_odds"] - batch["log_odds_at_centre"]) / batch["slope"]
    return np.where(np.abs(batch["slope"]) * counts.unit > 1e-9, crossing, np.nan)
