"""Youden 1950: the cutoff with the highest sensitivity plus specificity."""

from mic_core.mic.classic.coverage import roc_interval_holds
from mic_core.mic.classic.roc import roc_mic
from mic_core.mic.fitting.method import Method

METHOD = Method(
    key="roc",
    rank=30,
    formula=lambda counts, _: roc_mic(counts),
    interval_holds=lambda evidence: roc_interval_holds(evidence.counts),
    is_cutoff=True,
)
