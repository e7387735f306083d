"""The ROC curve and its best cutoff (Youden 1950)."""

import numpy as np

from mic_core.mic.counts import Counts
from mic_core.types import Array


def best_cutoffs(counts: Counts) -> tuple[Array, Array]:
    """Every best cutoff in the batch, as the sample it belongs to and its value.

    A cutoff lies midway between two adjacent observed changes. Sensitivity plus specificity is compared as a whole
    number, multiplied by both group sizes, so that ties are exact.
    """
    ones, everyone = counts.sums
    n_1, n = ones[:, :1], everyone[:, :1]
    up_to = np.cumsum(counts.total, axis=1)
    youden = up_to * n_1 - np.cumsum(counts.changed, axis=1) * n
    youden[(counts.total == 0) | (up_to == n)] = -np.inf
    best = youden.max(axis=1, keepdims=True)
    best[np.isinf(best) | (n_1 == 0) | (n_1 == n)] = np.nan
    sample, below = np.nonzero(youden == best)
    above = below + 1
    while (unseen := counts.total[sample, above] == 0).any():
        above += unseen
    return sample, (counts.values[below] + counts.values[above]) / 2


def roc_mic(counts: Counts) -> Array:
    """The mean of each sample's best cutoffs."""
    sample, cutoffs = best_cutoffs(counts)
    size = len(counts.total)
    with np.errstate(invalid="ignore"):
        return np.bincount(sample, cutoffs, size) / np.bincount(sample, minlength=size)


def roc_curve(counts: Counts) -> tuple[Array, Array]:
    """1 - specificity and sensitivity of the first sample, from the strictest cutoff to the most lenient."""
    unchanged, changed = (np.append(0, np.cumsum(group[0, ::-1])) for group in (counts.unchanged, counts.changed))
    return unchanged / unchanged[-1], changed / changed[-1]


def area_under_curve(counts: Counts) -> float:
    false_positive, true_positive = roc_curve(counts)
    return float(np.trapezoid(true_positive, false_positive))


def accuracy_at(counts: Counts, cutoff: float) -> tuple[float, float]:
    """Sensitivity and specificity of the rule "`cutoff` or more" in the first sample."""
    positive = counts.values >= cutoff
    changed, unchanged = counts.changed[0], counts.unchanged[0]
    return float(changed[positive].sum() / changed.sum()), float(unchanged[~positive].sum() / unchanged.sum())
