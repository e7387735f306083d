"""When a study is large enough for a percentile interval to be printed.

In small groups a 95% percentile interval holds its own large-sample value far less often than it claims. Each limit
here keeps that share at 88% or more in the simulation of scripts/interval_coverage.py. The functions judge the first
sample of `counts`.
"""

import math

from mic_core.mic.counts import Counts

SMALLEST_GROUP = 10
SMALLEST_OVERLAP = 5


def mean_interval_holds(n: int) -> bool:
    """For the mean change of `n` patients."""
    return bool(n >= SMALLEST_GROUP)


def logistic_interval_holds(counts: Counts) -> bool:
    """For the predictive MIC, its adjustments, and the correlation."""
    return min(_sizes(counts)) >= SMALLEST_GROUP


def auc_interval_holds(counts: Counts) -> bool:
    return logistic_interval_holds(counts) and overlap(counts) >= SMALLEST_OVERLAP


def roc_interval_holds(counts: Counts) -> bool:
    return min(_sizes(counts)) >= roc_group_needed(counts) and overlap(counts) >= SMALLEST_OVERLAP


def roc_group_needed(counts: Counts) -> int:
    """The size that the smaller group must have: 10 when the groups are equal, and 30 when they are 1 to 9.

    The cutoff clings to a patient in the smaller group's tail, and no resample reaches past the last of them.
    """
    smaller, larger = sorted(_sizes(counts))
    return math.ceil(SMALLEST_GROUP * math.sqrt(larger / max(smaller, 1)))


def overlap(counts: Counts) -> int:
    """The patients of one group who reach into the other's range of change, for the group that has fewer of them."""
    changed, unchanged = counts.changed[0], counts.unchanged[0]
    if not (changed.any() and unchanged.any()):
        return 0
    lowest, highest = changed.nonzero()[0][0], unchanged.nonzero()[0][-1]
    return round(min(changed[: highest + 1].sum(), unchanged[lowest:].sum()))


def _sizes(counts: Counts) -> list[int]:
    return [round(size[0]) for size in counts.sizes]
