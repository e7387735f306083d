"""The number of declines under any correlation matrix, from scrambled Sobol points."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import ndtr, ndtri

from mic_core.battery.exact import tail_sums
from mic_core.types import Array, Progress

TOLERANCE = 0.0005

_SCRAMBLES = 16
_STANDARD_ERRORS = 3.3
_BLOCK = 2**13
_MOST_POINTS = 2**20
_GRID = np.linspace(-8, 8, 4001)
_JUDGED_AT = np.linspace(-1, 3.5, 19)


def _normal_points(covariance: Array, seed: int) -> Iterator[Array]:
    """Endless blocks of points. The first, most even Sobol coordinates go to the largest components."""
    from scipy.stats.qmc import Sobol

    values, vectors = np.linalg.eigh(covariance)
    root = (vectors * np.sqrt(np.maximum(values, 0))).T[::-1]
    engine = Sobol(len(covariance), rng=seed)
    while True:
        yield ndtri(engine.random(_BLOCK) + 2.0**-31) @ root


@dataclass(frozen=True, eq=False)
class OrderedIndices:
    """At least m indices are below -z exactly when the m-th lowest is, so one sample serves every cutoff.

    A normal term with SD `shared` is common to all indices. It is integrated exactly, which removes much of the noise.
    """

    histograms: Array
    """(scrambles, k, grid) shares of the sorted indices, without the shared term."""
    shared: float

    def _by_scramble(self, z: Array) -> Array:
        return self.histograms @ ndtr((-z - _GRID[:, None]) / self.shared)

    def tails(self, z: float) -> Array:
        return np.append(1, np.minimum(self._by_scramble(np.array([z])).mean(axis=0)[:, 0], 1))

    @property
    def error(self) -> float:
        """A bound, from the spread between scrambles, on the error of any rate."""
        spread = self._by_scramble(_JUDGED_AT).std(axis=0, ddof=1).max()
        return float(_STANDARD_ERRORS * spread / np.sqrt(len(self.histograms)))


def ordered_indices(matrix: Array, shifts: Array) -> OrderedIndices:
    """`shifts` are true declines, in standard errors."""
    return _ordered_indices(np.ascontiguousarray(matrix, float).tobytes(), tuple(shifts))


@lru_cache(maxsize=8)
def _ordered_indices(matrix_bytes: bytes, shifts: tuple[float, ...]) -> OrderedIndices:
    k, step = len(shifts), _GRID[1] - _GRID[0]
    matrix = np.frombuffer(matrix_bytes).reshape(k, k)
    # The largest variance that can be taken from every cell while the rest remains a covariance matrix.
    common = 1 / np.linalg.solve(matrix + 1e-10 * np.eye(k), np.ones(k)).sum()
    streams = [_normal_points(matrix - common, seed) for seed in range(_SCRAMBLES)]
    counts, blocks = np.zeros((_SCRAMBLES, k * len(_GRID))), 0
    while True:
        for _ in range(more := max(blocks // 2, 1)):
            for row, stream in zip(counts, streams, strict=True):
                points = next(stream)
                for mirrored in (points, -points):
                    places = np.rint((np.sort(mirrored - shifts, axis=1) - _GRID[0]) / step).astype(np.int32)
                    row += np.bincount(
                        (places.clip(0, len(_GRID) - 1) + len(_GRID) * np.arange(k)).ravel(), None, len(row)
                    )
        blocks += more
        shares = counts.reshape(_SCRAMBLES, k, -1) / (2 * _BLOCK * blocks)
        sample = OrderedIndices(shares, max(float(np.sqrt(max(common, 0))), step))
        if sample.error <= TOLERANCE or blocks * _BLOCK >= _MOST_POINTS:
            return sample


def subset_tails(matrix: Array, z: float, subsets: Array, progress: Progress | None = None) -> list[Array]:
    """The chances of at least 0, 1, ... declines within each (subsets, k) choice of indices, to about 0.001.

    One sample of decline patterns serves all the subsets, however many there are.
    """
    bits = 1 << np.arange(len(matrix))
    stream = _normal_points(matrix, seed=0)
    patterns, counts = np.unique(np.concatenate([(next(stream) < -z) @ bits for _ in range(128)]), return_counts=True)
    shares, tails = counts / counts.sum(), []
    for subset in subsets:
        tails.append(tail_sums(np.bincount(np.bitwise_count(patterns & (subset @ bits)), shares, subset.sum() + 1)))
        if progress:
            progress(len(tails) / len(subsets))
    return tails
