"""The way back from the latent scale to points: every step between two scores has a threshold."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from mic_core.types import Array

# Past this many steps, those within a grain of each other on the probit scale count as one. That bounds the work.
_MOST_STEPS, _GRAIN = 200, 0.04


@dataclass(frozen=True, eq=False)
class Steps:
    """The steps between one sample's scores, in at most a few hundred bundles."""

    heights: Array
    """In points."""
    probits: Array
    """The normal quantile of the share of scores under each bundle."""
    gaps: Array
    bundles: Array
    """Each single step's height, and its bundle."""

    def under(self, effects: Array) -> Array:
        """For each value, the sum of height times its bundle's effect over the steps that lie above it."""
        return np.append(np.cumsum((self.gaps * effects[self.bundles])[::-1])[::-1], 0)


def bundle_steps(values: Array, counts: Array) -> Steps:
    gaps, probits = np.diff(values), ndtri(np.cumsum(counts[:-1]) / counts.sum())
    places = np.rint(probits / _GRAIN) if np.count_nonzero(counts) > _MOST_STEPS else probits
    bundles = np.append(0, np.cumsum(np.diff(places) > 0))
    heights = np.bincount(bundles, gaps)
    return Steps(heights, np.bincount(bundles, gaps * probits) / heights, gaps, bundles)


def steps_between(values: Array, limits: Array) -> tuple[Array, Array]:
    """The (samples, steps) heights and thresholds of the steps between the ascending values, from `score_limits`.

    A step that lies beyond all of a sample's scores has no height. Very many steps are bundled by their thresholds.
    """
    is_inner = np.isfinite(limits[:, 1:-1])
    heights = np.diff(values) * is_inner
    thresholds = np.where(is_inner, limits[:, 1:-1], 0)
    if heights.shape[1] <= _MOST_STEPS:
        return heights, thresholds
    grains = np.rint(thresholds / _GRAIN).astype(np.intp)
    grains -= grains.min()
    size = int(grains.max()) + 1
    cells = (grains + size * np.arange(len(grains))[:, None]).ravel()
    bundled, moments = (
        np.bincount(cells, weights.ravel(), size * len(grains)).reshape(-1, size)
        for weights in (heights, heights * thresholds)
    )
    return bundled, moments / np.maximum(bundled, 1e-300)


def expected_rise(heights: Array, thresholds: Array, mean: Array | float, sd: Array | float = 1.0) -> Array:
    """The expected score, above the lowest one, of patients whose latent score is normal with this mean and SD."""
    return (heights * ndtr((np.asarray(mean)[..., None] - thresholds) / np.asarray(sd)[..., None])).sum(axis=-1)


def rise_in_points(heights: Array, thresholds: Array, latent: Array | float) -> Array:
    """The rise in the expected baseline score when the latent mean moves from 0 to `latent`."""
    return expected_rise(heights, thresholds, latent) - expected_rise(heights, thresholds, 0.0)
