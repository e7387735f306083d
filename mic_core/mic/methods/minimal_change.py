"""Jaeschke 1989: the mean change of those who gave the least answer that counts as changed."""

from mic_core.mic.classic.coverage import mean_interval_holds
from mic_core.mic.fitting.data import Input, StudyData
from mic_core.mic.fitting.method import Fit, Kind, Method


def _fit(evidence: StudyData) -> Fit:
    mean = evidence.neighbours.minimal_mean
    return Fit(
        mean.value,
        lambda: mean.draws(evidence.spec.n_resamples, evidence.generator("minimal")),
        mean.limits(evidence.spec.confidence_level),
    )


METHOD = Method(
    key="minimal_change",
    rank=20,
    kind=Kind.MINIMAL_ANSWER,
    needs=frozenset({Input.CHANGE}),
    fit=_fit,
    interval_holds=lambda evidence: mean_interval_holds(evidence.neighbours.size),
)
