"""The model-based MIC of many samples at once, for the simulator. NaN where a study would be given a Problem."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mic_core.mic.classic.counts import bincount_rows
from mic_core.mic.totals.classes import class_count, classify, rank_scores
from mic_core.mic.totals.latent_scores import Combinations
from mic_core.mic.totals.model import fit_tables
from mic_core.mic.totals.samples import SampleModels
from mic_core.types import Array

_VERY_LARGE = 1e6
"""Patients in a very large study. The penalty on the shape of change no longer matters at this size."""
_RAREST = 1e-3
"""A combination of scores with less than this times the mean share of the patients is too rare to matter."""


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
    fitted, mics = fit_tables(tables), np.full(len(tables), np.nan)
    if len(kept := fitted.kept):
        combinations = Combinations.of(places[:, kept], changed[kept], len(values))
        mics[kept] = (
            SampleModels.of(values, counts[kept], combinations, fitted.moments).mics(score_reliability).in_points
        )
    return mics


class Mixture(NamedTuple):
    """A population as a few kinds of patient. Within a kind, the baseline score is independent of all that follows."""

    first: Array
    second: Array
    """The ascending scores of each visit."""
    before: Array
    """(kinds, first): the chance of each baseline score."""
    after: Array
    """(2, kinds, second): the share of all patients, unchanged and then changed, with each follow-up score."""


def mics_of_mixtures(mixtures: Sequence[Mixture], score_reliability: float | None) -> Array:
    """From the counts that a very large study of each population is expected to have."""
    values = np.unique(np.concatenate([scores for mixture in mixtures for scores in (mixture.first, mixture.second)]))
    joint = [mixture.before.T @ mixture.after for mixture in mixtures]
    places = [(values.searchsorted(mixture.first), values.searchsorted(mixture.second)) for mixture in mixtures]
    pooled = np.zeros((len(mixtures), len(values)))
    for row, shares, (first, second) in zip(pooled, joint, places, strict=True):
        row[first] += shares.sum(axis=(0, 2))
        row[second] += shares.sum(axis=(0, 1))
    classes = classify(pooled, class_count(_VERY_LARGE))
    members = (classes[:, :, None] == np.arange(classes.max() + 1)).astype(float)
    tables = [
        member[first].T @ shares @ member[second]
        for member, shares, (first, second) in zip(members, joint, places, strict=True)
    ]
    fitted = fit_tables(np.rint(1e9 * np.array(tables)).transpose(0, 2, 3, 1))
    mics = np.full(len(mixtures), np.nan)
    if len(kept := fitted.kept):
        parts = [_expected_combinations(sample, joint[k], *places[k]) for sample, k in enumerate(kept)]
        combinations = Combinations(*map(np.concatenate, zip(*parts, strict=True)))
        mics[kept] = (
            SampleModels.of(values, pooled[kept], combinations, fitted.moments).mics(score_reliability).in_points
        )
    return mics


def _expected_combinations(sample: int, shares: Array, first: Array, second: Array) -> Combinations:
    """From one population's (2, first, second) shares. Those too rare to matter are left out."""
    is_seen = shares > _RAREST * shares.mean()
    changed, baseline, follow_up = (
        np.broadcast_to(places, shares.shape)[is_seen] for places in np.ix_(np.arange(2), first, second)
    )
    # There are many thousands of them, and single precision halves the work.
    patients = (_VERY_LARGE * shares[is_seen]).astype(np.float32)
    return Combinations(np.full(len(patients), sample), baseline, follow_up, changed, patients)
