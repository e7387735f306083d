"""From the reliability of the recorded score, which a paper states, to that of the latent score, which the model uses.

Rounding, floors and ceilings all lower the first. On a scale of 1 to 5, a stated 0.78 is a latent 0.85.
"""

import numpy as np
from scipy.special import erfc, ndtr

from mic_core.measurement import normal_density
from mic_core.types import Array

HIGHEST_RELIABILITY = 0.99

_LATENT = np.linspace(0.01, HIGHEST_RELIABILITY, 99)
_TERMS = 40
_ORDERS = np.arange(1, _TERMS + 1)


def _weights_of_terms() -> Array:
    """(terms + 1, latent): what each term of the series is multiplied by, and last what all further terms are.

    The term of order k has the factor ρ^k. For a function with steps, the further terms fall as k^(-3/2), and the mean
    of their factors is then an integral with this closed form.
    """
    decay = -(_TERMS + 0.5) * np.log(_LATENT)
    further = np.exp(-decay) - np.sqrt(np.pi * decay) * erfc(np.sqrt(decay))
    return np.vstack([_LATENT ** _ORDERS[:, None], further])


_WEIGHTS = _weights_of_terms()


def latent_reliability(recorded: float, heights: Array, thresholds: Array) -> Array:
    """For each sample, the latent reliability at which two parallel recorded scores correlate by `recorded`.

    The score rises by `heights` at these `thresholds` of a standard normal latent score. Both are (samples, steps).
    """
    return np.array([np.interp(recorded, curve, _LATENT) for curve in parallel_correlations(heights, thresholds)])


def parallel_correlations(heights: Array, thresholds: Array) -> Array:
    """(samples, latent): the correlation of two recorded scores whose latent scores correlate by each of `_LATENT`.

    By Mehler's formula it is the sum of ρ^k times the share of the score's variance in its Hermite term of order k.
    """
    above = ndtr(-thresholds)
    mean = (heights * above).sum(axis=1)
    mean_square = (heights * (2 * np.cumsum(heights, axis=1) - heights) * above).sum(axis=1)
    variance = np.maximum(mean_square - mean**2, 1e-300)

    # Each step's height and density, times the orthonormal Hermite polynomial of order k - 1 at its threshold.
    terms = np.zeros((_TERMS + 1, *thresholds.shape))
    terms[1] = heights * normal_density(thresholds)
    for order in range(1, _TERMS):
        terms[order + 1] = (thresholds * terms[order] - (order - 1) ** 0.5 * terms[order - 1]) / order**0.5
    shares = terms[1:].sum(axis=2).T ** 2 / _ORDERS / variance[:, None]
    return np.column_stack([shares, np.maximum(1 - shares.sum(axis=1), 0)]) @ _WEIGHTS
