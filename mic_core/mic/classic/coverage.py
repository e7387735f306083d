"""When a study is large enough for a percentile interval to be printed.

In small groups a 95% percentile interval holds its own large-sample value far less often than it claims. Each limit
here keeps that share at 88% or more in the simulation of scripts/interval_coverage.py. The functions judge the first
sample of `counts`.
"""

from mic_core.mic.classic.counts import Counts
from mic_core.mic.classic.roc import area_under_curves

SMALLEST_GROUP = 10
SMALLEST_OVERLAP = 3
_AUC_GROUP, _AUC_OVERLAP = 20, 5
_ROC_TAIL = 7.5


def mean_interval_holds(n: int) -> bool:
    """For the mean change of `n` patients."""
    return bool(n >= SMALLEST_GROUP)


def logistic_interval_holds(counts: Counts) -> bool:
    """For the predictive MIC, its adjustments, and the correlation.

    When only one or two patients keep the groups from being separated, the fit rests on them alone.
    """
    return min(_sizes(counts)) >= SMALLEST_GROUP and _overlap(counts) >= SMALLEST_OVERLAP


def auc_interval_holds(counts: Counts) -> bool:
    """For the AUC. If the groups barely overlap, every resample has an area near 1, whatever the true one is."""
    return min(_sizes(counts)) >= _AUC_GROUP and _overlap(counts) >= _AUC_OVERLAP


def roc_interval_holds(counts: Counts) -> bool:
    """For the ROC MIC, which depends on the few patients in the smaller group's tail. No resample goes past them.

    That tail is thinner when the groups are unequal or far apart. At an AUC of 0.8, the smaller group needs 10
    patients when the groups are equal, and 19 when they are 1 to 9. At an AUC of 0.95 it needs 13 and 37.
    """
    if not logistic_interval_holds(counts):
        return False
    smaller, larger = sorted(_sizes(counts))
    return bool(smaller**2 * (1 - area_under_curves(counts)[0]) >= _ROC_TAIL * larger / smaller)


def _overlap(counts: Counts) -> int:
    """The patients of one group who reach into the other's range of change, for the group that has fewer of them."""
    changed, unchanged = counts.changed[0], counts.unchanged[0]
    lowest, highest = changed.nonzero()[0][0], unchanged.nonzero()[0][-1]
    return round(min(changed[: highest + 1].sum(), unchanged[lowest:].sum()))


def _sizes(counts: Counts) -> list[int]:
    return [round(size[0]) for size in counts.sizes]
