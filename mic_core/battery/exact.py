"""The number of declines under one common correlation, by a single integral.

Given what the indices share, they are independent, so the count is binomial.
"""

from functools import cache

import numpy as np
from scipy.special import gammaln, log_ndtr, ndtr, roots_legendre

from mic_core.measurement import normal_density
from mic_core.types import Array

_REACH = 8.5


@cache
def _nodes() -> tuple[Array, Array]:
    return roots_legendre(200)


def shared_factor(z: float, rho: float, shift: float = 0.0) -> tuple[Array, Array]:
    """Probits of an unaffected index's chance to decline, and how likely each is.

    The nodes cover only the stretch where that chance, or an affected index's, is between 0 and 1. It is very short
    when the correlation is high.
    """
    if rho == 0:
        return np.array([-z]), np.ones(1)
    own = np.sqrt(max(1 - rho, 1e-12))
    mean, sd = -z / own, np.sqrt(rho) / own
    edges = np.unique([-_REACH - shift / own, min(_REACH - shift / own, -_REACH), -_REACH, _REACH])
    edges = np.clip(edges, mean - _REACH * sd, mean + _REACH * sd)
    nodes, weights = _nodes()
    half = np.diff(edges)[:, None] / 2
    probits = (edges[:-1, None] + half * (nodes + 1)).ravel()
    chances = (half * weights).ravel() * normal_density((probits - mean) / sd) / sd
    outside = ndtr([(edges[0] - mean) / sd, (mean - edges[-1]) / sd])
    return np.append(probits, edges[[0, -1]]), np.append(chances, outside)


def tail_sums(exactly: Array) -> Array:
    """From the amount at exactly each count to the amount at that count or more."""
    return np.cumsum(exactly[::-1])[::-1]


def binomial(k: int, probits: Array) -> Array:
    """(probits, k + 1) chances of each count."""
    count = np.arange(k + 1)
    ways = gammaln(k + 1) - gammaln(count + 1) - gammaln(k - count + 1)
    return np.exp(ways + log_ndtr(probits)[:, None] * count + log_ndtr(-probits)[:, None] * (k - count))


def exact_tails(k: int, z: float, rho: float, *, shift: float = 0.0, affected: int = 0) -> Array:
    """The chances of at least 0 to k declines, when `affected` indices have truly fallen by `shift` standard errors."""
    probits, weights = shared_factor(z, rho, shift if affected else 0.0)
    healthy = binomial(k - affected, probits)
    fallen = binomial(affected, probits + shift / np.sqrt(max(1 - rho, 1e-12))) * weights[:, None]
    totals = np.add.outer(np.arange(affected + 1), np.arange(k - affected + 1))
    chances = np.bincount(totals.ravel(), (fallen.T @ healthy).ravel())
    return tail_sums(chances) / chances.sum()
