"""The model-based MIC of many samples at once, for the simulator. NaN where a study would be given a Problem."""

import numpy as np
from scipy.special import ndtri

from mic_core.mic.counts import bincount_rows
from mic_core.mic.totals.classes import class_count, classify, rank_scores
from mic_core.mic.totals.draws import assumed
from mic_core.mic.totals.margins import mixture_quantiles
from mic_core.mic.totals.model import fit_tables, solve
from mic_core.mic.totals.scale import rise_in_points
from mic_core.types import Array


def count_tables(places: Array, changed: Array, width: int) -> tuple[Array, Array, Array]:
    """From (2, samples, patients) ranks: the pooled counts of each value, each patient's cell, and the class tables."""
    counts = bincount_rows(places[0], width) + bincount_rows(places[1], width)
    classes = classify(counts, class_count(changed.shape[1]))
    size = int(classes.max()) + 1
    first, second = classes.ravel()[places + width * np.arange(len(changed))[:, None]]
    cells = 2 * (size * first + second) + changed
    return counts, cells, bincount_rows(cells, 2 * size * size).reshape(-1, size, size, 2)


def mics_of_samples(baseline: Array, follow_up: Array, changed: Array, score_reliability: float | None) -> Array:
    """Each array is (samples, patients), and the samples share one short list of scores, such as whole numbers."""
    values, places = rank_scores(np.stack([baseline, follow_up]))
    counts, _, tables = count_tables(places, changed, len(values))
    return _mics(values, counts, tables, score_reliability)


def mics_of_tables(values: Array, joint: Array, score_reliability: float | None) -> Array:
    """`joint` holds (samples, 2, values, values) counts: unchanged and changed, by baseline and follow-up score."""
    everyone = joint.sum(axis=1)
    counts = everyone.sum(axis=2) + everyone.sum(axis=1)
    classes = classify(counts, class_count(everyone[0].sum()))
    members = (classes[:, None, :, None] == np.arange(classes.max() + 1)).astype(float)
    tables = members.transpose(0, 1, 3, 2) @ joint @ members
    return _mics(values, counts, tables.transpose(0, 2, 3, 1), score_reliability)


def _mics(values: Array, counts: Array, tables: Array, score_reliability: float | None) -> Array:
    fitted, mics = fit_tables(tables), np.full(len(tables), np.nan)
    if len(fitted.kept):
        solution = solve(fitted.moments, assumed(score_reliability))
        below = np.cumsum(counts[fitted.kept], axis=1)
        below = below[:, :-1] / below[:, -1:]
        inner = (below > 0) & (below < 1)
        thresholds = mixture_quantiles(ndtri(np.where(inner, below, 0.5)), fitted.margins.mean, fitted.margins.sd)
        points = rise_in_points(np.diff(values) * inner, thresholds, solution.latent_mic)
        mics[fitted.kept] = np.where(solution.has_signal, points, np.nan)
    return mics
