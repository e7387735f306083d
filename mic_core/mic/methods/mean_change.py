"""The mean change of the whole changed group. It describes that group, and is no threshold."""

from mic_core.mic.classic.counts import Counts
from mic_core.mic.classic.coverage import mean_interval_holds
from mic_core.mic.fitting.data import Input
from mic_core.mic.fitting.method import Kind, Method
from mic_core.types import Array, Batch


def _formula(counts: Counts, _: Batch) -> Array:
    changed = counts.sums[0]
    return counts.centre + counts.unit * changed[:, 1] / changed[:, 0]


METHOD = Method(
    key="mean_change",
    rank=10,
    kind=Kind.DESCRIPTION,
    needs=frozenset({Input.CHANGE}),
    formula=_formula,
    interval_holds=lambda evidence: mean_interval_holds(int(evidence.study.changed.sum())),
)
