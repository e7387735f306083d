"""Resampling of patients, in chunks that bound memory, and percentile intervals."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mic_core.checks import check_between, check_count, check_seed
from mic_core.mic.counts import Counts, bincount_rows, cell_numbers, count_cells
from mic_core.mic.estimators import Batch, estimate_batch, join_batches
from mic_core.mic.multinomial import TableSampler
from mic_core.types import Array, Progress

MAX_RESAMPLES = 100_000

# Small enough for a chunk to stay in the processor's cache.
_CHUNK_CELLS = 50_000
_NOISE = 1e-12


@dataclass(frozen=True)
class Resampling:
    n_resamples: int = 2000
    confidence_level: float = 0.95
    seed: int = 0

    def __post_init__(self) -> None:
        object.__setattr__(self, "n_resamples", check_count(self.n_resamples, "number of resamples", 0, MAX_RESAMPLES))
        object.__setattr__(self, "seed", check_seed(self.seed))
        check_between(self.confidence_level, "confidence level", 0, 1, ends="()")

    def generator(self, *stream: int) -> np.random.Generator:
        """Each use has its own stream, so that adding an estimator leaves the other intervals as they were."""
        return np.random.default_rng([self.seed, *stream])


@dataclass(frozen=True, repr=False)
class Estimate:
    """A number with its confidence interval, unrounded.

    Attributes
    ----------
    estimate : float
        NaN when the data do not define it.
    low, high : float
        The ends of the interval, at the confidence level of the analysis. Both are NaN when there is none: no
        resamples were drawn, or the study is too small for an interval to be trusted.

    Examples
    --------
    >>> Estimate(12.66197, 12.5712, 12.7549)
    Estimate(12.66, low=12.57, high=12.75)
    """

    estimate: float
    low: float = np.nan
    high: float = np.nan

    def __repr__(self) -> str:
        interval = "" if np.isnan(self.low) else f", low={self.low:.4g}, high={self.high:.4g}"
        return f"Estimate({self.estimate:.4g}{interval})"


def with_interval(
    estimate: float, draws: Array | None, confidence_level: float, observed: Array | None = None
) -> Estimate:
    """Add the percentile interval, unless it has no width or fewer than half of the resamples are usable.

    An interval is stretched to hold its own estimate, which a narrow one of skewed draws can miss.

    For a cutoff, give the `observed` changes on the scale of the draws. If nearly all resamples choose one cutoff,
    its interval runs between the changes on either side, since any cutoff there sorts the patients alike.
    """
    if draws is None or np.isnan(estimate) or len(usable := draws[np.isfinite(draws)]) < max(len(draws) / 2, 2):
        return Estimate(float(estimate))
    usable.sort()
    tail = (1 - confidence_level) / 2 * (len(usable) - 1)
    low, high = np.interp([tail, len(usable) - 1 - tail], np.arange(len(usable)), usable).tolist()
    if math.isclose(low, high, abs_tol=_NOISE):
        if observed is None:
            return Estimate(float(estimate))
        low, high = observed[observed < low].max(), observed[observed > high].min()
    return Estimate(float(estimate), float(min(low, estimate)), float(max(high, estimate)))


def chunk_sizes(total: int, cells_each: int, progress: Progress | None, cells: int = _CHUNK_CELLS) -> Iterator[int]:
    size = max(cells // cells_each, 1)
    for start in range(0, total, size):
        yield min(size, total - start)
        if progress:
            progress(min(start + size, total) / total)


def part_of(progress: Progress | None, index: int, parts: int) -> Progress | None:
    """Report one of several equal steps as its share of the whole."""
    return None if progress is None else lambda share: progress((index + share) / parts)


def resample_change(
    change: Array, changed: Array, n_resamples: int, rng: np.random.Generator, progress: Progress | None = None
) -> Batch:
    """The change-based estimators on each resample. The order of the rows makes no difference."""
    values, cells = cell_numbers(change, changed)
    ordered, k = np.sort(cells), len(values)
    n = len(ordered)
    # A draw over the table costs about as much for each cell as drawing four patients does.
    sampler = TableSampler(ordered, 2 * k) if 4 * len(np.unique(ordered)) < n else None

    def draw(size: int) -> Counts:
        if sampler is None:
            return count_cells(values, ordered[rng.integers(n, size=(size, n))])
        table = sampler.draw(size, rng)
        return Counts(values, table[:, k:], table[:, :k])

    # A table's resample also draws about 2 sqrt(n) single patients.
    sizes = chunk_sizes(n_resamples, n if sampler is None else max(k, int(n**0.5)), progress)
    return join_batches([estimate_batch(draw(size)) for size in sizes])


def resample_sums(terms: Array, n_resamples: int, rng: np.random.Generator, progress: Progress | None) -> Array:
    """The sums of the (patients, terms) columns in each resample of whole patients."""
    n = len(terms)
    sizes = chunk_sizes(n_resamples, n, progress, 8 * _CHUNK_CELLS)
    return np.concatenate([bincount_rows(rng.integers(n, size=(size, n)), n) @ terms for size in sizes])
