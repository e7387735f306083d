"""Terluin 2022: the predictive MIC, corrected for the proportion changed and the anchor's reliability."""

import numpy as np

from mic_core.mic.classic.adjustments import adjust_2022
from mic_core.mic.fitting.data import Input, StudyData
from mic_core.mic.fitting.method import Fit, Kind, Method
from mic_core.types import Array, Batch


def reliability_adjusted(batch: Batch, anchor_reliability: float | Array) -> Array:
    """From the statistics of a batch, at any reliability."""
    with np.errstate(invalid="ignore"):
        statistics = batch["predictive"], batch["correlation"], batch["sd"], batch["log_odds"]
        return adjust_2022(*statistics, anchor_reliability)


def _fit(evidence: StudyData) -> Fit:
    known, latent = evidence.anchor_reliability, evidence.latent

    def draws() -> Array | None:
        if latent and latent.draws and evidence.spec.anchor_reliability is None:
            # The item model's draws carry the uncertainty of the reliability too.
            return evidence.spec.sign * latent.draws["reliability_adjusted"]
        return reliability_adjusted(evidence.resampled, known) if evidence.resampled and known else None

    return Fit(float(evidence.point["reliability_adjusted"][0]), draws)


METHOD = Method(
    key="reliability_adjusted",
    rank=60,
    kind=Kind.ANCHOR_ERROR,
    needs=frozenset({Input.ANCHOR_RELIABILITY}),
    formula=lambda _, batch: reliability_adjusted(batch, batch["anchor_reliability"]),
    fit=_fit,
)
