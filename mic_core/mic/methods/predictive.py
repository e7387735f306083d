"""Terluin 2015: the change at which the odds of having changed equal the odds in the whole sample."""

import numpy as np

from mic_core.mic.counts import Counts
from mic_core.mic.method import Batch, Method
from mic_core.types import Array


def _formula(counts: Counts, batch: Batch) -> Array:
    crossing = counts.centre + (batch["log_odds"] - batch["log_odds_at_centre"]) / batch["slope"]
    return np.where(np.abs(batch["slope"]) * counts.unit > 1e-9, crossing, np.nan)


METHOD = Method(key="predictive", rank=40, formula=_formula)
