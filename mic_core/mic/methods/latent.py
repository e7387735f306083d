"""Terluin 2024: the MIC from a factor model of the items. mic/items fits it."""

import numpy as np

from mic_core.mic.fitting.data import Input, StudyData
from mic_core.mic.fitting.method import Fit, Kind, Method


def _fit(evidence: StudyData) -> Fit:
    latent, sign = evidence.latent, evidence.spec.sign
    if latent is None:
        return Fit(np.nan, lambda: None)
    return Fit(sign * latent.mic, lambda: sign * latent.draws["latent"] if latent.draws else None)


METHOD = Method(
    key="latent",
    rank=80,
    kind=Kind.ANCHOR_ERROR,
    needs=frozenset({Input.ITEM_MODELS, Input.SCORES}),
    fit=_fit,
    suits_design=lambda evidence: not evidence.spec.has_entry_rule,
    is_model=True,
)
