"""Terluin 2015: the change at which the odds of having changed equal the odds in the whole sample."""

from mic_core.mic.classic.statistics import predictive_mic
from mic_core.mic.fitting.method import Method

METHOD = Method(key="predictive", rank=40, formula=predictive_mic)
