"""Terluin 2024: the MIC from a factor model of the items. mic/items fits it."""

import numpy as np

from mic_core.mic.fitting.data import Input, StudyData
from mic_core.mic.fitting.method import Fit, Method


def _fit(evidence: StudyData) -> Fit:
    latent, sign = evidence.latent, evidence.spec.sign
    if latent is None:
        return Fit(np.nan, lambda: None)
    return Fit(sign * latent.mic, lambda: sign * latent.draws["latent"] if latent.draws else None)


METHOD = Method(key="latent", rank=80, needs=frozenset({Input.ITEM_MODELS, Input.SCORES}), fit=_fit, is_model=True)
