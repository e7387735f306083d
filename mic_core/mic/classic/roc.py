"""The ROC curve and its best cutoff (Youden 1950)."""

import numpy as np

from mic_core.mic.classic.counts import Counts
from mic_core.types import Array

# Subtracting this rules a cutoff out, far faster than assigning through a mask does.
_NEVER = 1e300


def best_cutoffs(counts: Counts) -> tuple[Array, Array]:
    """Every best cutoff in the batch, as the sample it belongs to and its value.

    A cutoff lies midway between two adjacent observed changes. Sensitivity plus specificity is compared as a whole
    number, multiplied by both group sizes, so that ties are exact.
    """
    n_1, n_0 = counts.sizes
    seen = counts.total > 0
    youden = counts.unchanged * n_1[:, None]
    youden -= counts.changed * n_0[:, None]
    np.cumsum(youden, axis=1, out=youden)
    youden -= ~seen * _NEVER
    # No cutoff lies above the highest change. It is found by place, because sums of weights are not exact.
    youden[np.arange(len(seen)), -1 - seen[:, ::-1].argmax(axis=1)] = -_NEVER
    best = youden.max(axis=1)
    best[(best <= -_NEVER) | (n_1 == 0) | (n_0 == 0)] = np.nan
    sample, below = np.divmod(np.flatnonzero(youden == best[:, None]), seen.shape[1])
    above = below + 1
    while (unseen := ~seen[sample, above]).any():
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


def area_under_curves(counts: Counts) -> Array:
    """Each sample's chance that a changed patient has the larger change, a tie counting half. NaN without a group."""
    n_1, n_0 = counts.sizes
    reached = np.einsum("ij,ij->i", counts.changed, np.cumsum(counts.unchanged, axis=1))
    tied = np.einsum("ij,ij->i", counts.changed, counts.unchanged)
    with np.errstate(invalid="ignore"):
        return (reached - tied / 2) / (n_1 * n_0)


def accuracy_at(counts: Counts, cutoff: float) -> tuple[float, float]:
    """Sensitivity and specificity of the rule "`cutoff` or more" in the first sample."""
    positive = counts.values >= cutoff
    changed, unchanged = counts.changed[0], counts.unchanged[0]
    return float(changed[positive].sum() / changed.sum()), float(unchanged[~positive].sum() / unchanged.sum())
