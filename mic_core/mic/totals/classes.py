"""From scores to ranks, and from ranks to a few classes of about equal size."""

import numpy as np

from mic_core.types import Array

_NOISE = 1e-9


def rank_scores(scores: Array) -> tuple[Array, Array]:
    """The ascending values, and each score's place among them. Values that differ only by rounding noise are one."""
    if scores.dtype.kind == "i" and (high := int(scores.max())) - (low := int(scores.min())) < scores.size:
        return np.arange(low, high + 1.0), scores.astype(np.intp) - low
    values, places = np.unique(scores.astype(float, copy=False), return_inverse=True)
    distinct = np.append(True, np.diff(values) > _NOISE * (values[-1] - values[0]))
    return values[distinct], (np.cumsum(distinct) - 1)[places.reshape(scores.shape)]


def class_count(n: float) -> int:
    return int(np.clip(n // 12, 6, 12))


def classify(counts: Array, classes: int) -> Array:
    """The class of each value, from (samples, values) counts. Each cut is the one that lies nearest to its quantile.

    Of two that are equally near, the more central is taken, and at the median both, so that mirrored scores are cut
    in the same places.
    """
    samples, width = counts.shape
    below = np.cumsum(counts, axis=1)
    below = below / below[:, -1:]
    lower = np.arange(1, classes // 2 + 1) / classes + 1e-11
    # Laid end to end, sample i rises from 2 i to 2 i + 1. The ends are no cuts, so they are moved out of reach.
    offsets = 2.0 * np.arange(samples)[:, None]
    inner = (below > 0) & (below < 1)
    line = (np.where(inner, below, np.where(below > 0, 1.4, -0.4)) + offsets).ravel()
    targets = np.concatenate([lower, 1 - lower]) + offsets
    after = np.searchsorted(line, targets)
    before = np.maximum(after - 1, width * np.arange(samples)[:, None])
    usable = inner.ravel()
    nearer = usable[before] & (~usable[after] | (targets - line[before] < line[after] - targets))
    # Where values that nobody has repeat a share, the cut follows the first of them.
    chosen = np.searchsorted(line, line[np.where(nearer, before, after)])
    cuts = np.zeros(samples * width, bool)
    cuts[chosen] = usable[chosen]
    by_sample = cuts.reshape(samples, width)
    return np.cumsum(by_sample, axis=1) - by_sample
