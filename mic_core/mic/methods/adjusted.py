"""Terluin 2017: the predictive MIC, corrected for the proportion changed."""

from mic_core.mic.classic.adjustments import adjust_2017
from mic_core.mic.fitting.method import Method

METHOD = Method(
    key="adjusted",
    rank=50,
    formula=lambda _, batch: adjust_2017(batch["predictive"], batch["correlation"], batch["sd"], batch["log_odds"]),
)
