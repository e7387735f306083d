"""Terluin 2017: the predictive MIC, corrected for the proportion changed."""

from mic_core.mic.adjustments import adjust_2017
from mic_core.mic.method import Method

METHOD = Method(
    key="adjusted",
    rank=50,
    formula=lambda _, batch: adjust_2017(batch["predictive"], batch["correlation"], batch["sd"], batch["log_odds"]),
)
