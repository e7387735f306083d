"""The model-based MIC of many samples at once, for the simulator. NaN where a study would be given a Problem."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from mic_core.mic.classic.counts import bincount_rows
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


class Mixture(NamedTuple):
    """A population as a few kinds of patient. Within a kind, the baseline score is independent of all that follows."""

    first: Array
    second: Array
    """The ascending scores of each visit."""
    before: Array
    """(kinds, first): the chance of each baseline score."""
    after: Array
    """(2, kinds, second): the share of all patients, unchanged and then changed, with each follow-up score."""


def mics_of_mixtures(mixtures: Sequence[Mixture], n: float, score_reliability: float | None) -> Array:
    """From the tables that `n` patients of each population are expected to fill."""
    values = np.unique(np.concatenate([scores for mixture in mixtures for scores in (mixture.first, mixture.second)]))
    shares = np.zeros((len(mixtures), len(values)))
    for pooled, (first, second, before, after) in zip(shares, mixtures, strict=True):
        pooled[values.searchsorted(first)] += after.sum(axis=(0, 2)) @ before
        pooled[values.searchsorted(second)] += after.sum(axis=(0, 1))
    classes = classify(shares, class_count(n))
    members = (classes[:, :, None] == np.arange(classes.max() + 1)).astype(float)
    tables = [
        (before @ member[values.searchsorted(first)]).T @ (after @ member[values.searchsorted(second)])
        for member, (first, second, before, after) in zip(members, mixtures, strict=True)
    ]
    return _mics(values, shares, np.rint(n * np.array(tables)).transpose(0, 2, 3, 1), score_reliability)


def _mics(values: Array, counts: Array, tables: Array, score_reliability: float | None) -> Array:
    fitted, mics = fit_tables(tables), np.full(len(tables), np.nan)
    if len(fitted.kept):
        solution = solve(fitted.moments, assumed(score_reliability))
        below = np.cumsum(counts[fitted.kept], axis=1)
        below = below[:, :-1] / below[:, -1:]
        inner = (below > 1e-12) & (below < 1 - 1e-12)
        thresholds = mixture_quantiles(ndtri(np.where(inner, below, 0.5)), fitted.margins.mean, fitted.margins.sd)
        points = rise_in_points(np.diff(values) * inner, thresholds, solution.latent_mic)
        mics[fitted.kept] = np.where(solution.has_signal, points, np.nan)
    return mics
