"""The latent model of Terluin 2024 with the total score as its only indicator. mic/totals fits it."""

import numpy as np

from mic_core.mic.fitting.data import Input, StudyData
from mic_core.mic.fitting.method import Fit, Kind, Method


def _fit(evidence: StudyData) -> Fit:
    if (model := evidence.model) is None:
        return Fit(np.nan, lambda: None)
    estimate = model.estimate(evidence.spec.confidence_level)
    return Fit(model.mic, lambda: model.draws.get("mic"), (estimate.low, estimate.high))


METHOD = Method(
    key="model_based",
    rank=70,
    kind=Kind.ANCHOR_ERROR,
    needs=frozenset({Input.SCORES, Input.TOTALS_MODEL}),
    fit=_fit,
    # The model can allow for an entry rule only once the user has stated it.
    suits_design=lambda evidence: not evidence.baselines_look_cut_off,
    is_model=True,
)
