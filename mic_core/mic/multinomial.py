"""Resample a table of counts, several times faster than numpy's multinomial.

Independent Poisson counts are multinomial given their total. They aim a little short of n, and single patients are
drawn to make up the rest. Every resample needs the same few Poisson distributions, so those are tabulated once.
"""

import numpy as np
from scipy.special import gammaln

from mic_core.types import Array

_GUIDES = 256


class TableSampler:
    def __init__(self, cells: Array, width: int) -> None:
        """`cells` holds each patient's cell, from 0 to `width` - 1. It needs at least five patients."""
        self._cells, self._width = cells, width
        self._occupied, sizes = np.unique(cells, return_counts=True)
        distinct, self._distribution = np.unique(sizes, return_inverse=True)
        counts, cumulative = [], []
        for place, mean in enumerate(distinct * (1 - 2 / np.sqrt(len(cells)))):
            reach = 8 * np.sqrt(mean) + 10
            counts.append(np.arange(max(int(mean - reach), 0), int(mean + reach) + 1))
            rising = np.cumsum(np.exp(counts[-1] * np.log(mean) - mean - gammaln(counts[-1] + 1)))
            cumulative.append(place + rising / rising[-1])
        # All distribution functions end to end: number i rises from i to i + 1.
        self._counts, self._cumulative = np.concatenate(counts).astype(float), np.concatenate(cumulative)
        self._guide = np.searchsorted(self._cumulative, np.arange(_GUIDES * len(distinct)) / _GUIDES, "right")

    def draw(self, size: int, rng: np.random.Generator) -> Array:
        """(size, width) counts, each row from n patients drawn with replacement."""
        n = len(self._cells)
        uniform = (rng.uniform(0, 1 - 1e-12, (size, len(self._occupied))) + self._distribution).ravel()
        places = self._guide[(uniform * _GUIDES).astype(np.intp)]
        beyond = np.flatnonzero(self._cumulative[places] <= uniform)
        places[beyond] = np.searchsorted(self._cumulative, uniform[beyond], "right")
        poisson = self._counts[places].reshape(size, -1)
        poisson[poisson.sum(axis=1) > n] = 0

        starts = np.repeat(self._width * np.arange(size), n - poisson.sum(axis=1).astype(int))
        singles = starts + self._cells[rng.integers(n, size=len(starts))]
        table = np.bincount(singles, minlength=size * self._width).reshape(size, -1).astype(float)
        table[:, self._occupied] += poisson
        return table
