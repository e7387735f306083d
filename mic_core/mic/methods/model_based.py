"""The latent model of Terluin 2024 with the total score as its only indicator. mic/totals fits it."""

import numpy as np

from mic_core.mic.fitting.data import Input, StudyData
from mic_core.mic.fitting.method import Fit, Method


def _fit(evidence: StudyData) -> Fit:
    if (model := evidence.model) is None:
        return Fit(np.nan, lambda: None)
    estimate = model.estimate(evidence.spec.confidence_level)
    return Fit(model.mic, lambda: model.draws.get("mic"), (estimate.low, estimate.high))


METHOD = Method(key="model_based", rank=70, needs=frozenset({Input.SCORES}), fit=_fit, is_model=True)
