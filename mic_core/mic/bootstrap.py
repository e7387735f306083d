"""Resampling of patients, in chunks that bound memory, and percentile intervals."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mic_core.mic.counts import Counts, bincount_rows, cell_numbers
from mic_core.mic.estimators import estimate_batch, join_batches
from mic_core.mic.method import Batch
from mic_core.types import Array, Progress

# Small enough for a chunk to stay in the processor's cache.
_CHUNK_CELLS = 50_000
# A multinomial draw costs as much for each cell of a table as drawing this many patients one by one.
_PATIENTS_PER_CELL = 17
_NOISE = 1e-12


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
    table, k = np.bincount(cells, minlength=2 * len(values)), len(values)
    tables = (resample_table(table, size, rng) for size in chunk_sizes(n_resamples, k, progress))
    return join_batches([estimate_batch(Counts(values, drawn[:, k:], drawn[:, :k])) for drawn in tables])


def resample_table(table: Array, size: int, rng: np.random.Generator) -> Array:
    """(size, cells) counts. Each row draws, with replacement, as many patients as the cells of `table` hold."""
    n, occupied = table.sum(), np.flatnonzero(table)
    if n > _PATIENTS_PER_CELL * len(occupied):
        drawn = np.zeros((size, len(table)))
        drawn[:, occupied] = rng.multinomial(n, table[occupied] / n, size)
        return drawn
    cells = np.repeat(occupied, table[occupied])
    # Short random numbers come faster, until so many are needed that they are often rejected.
    kind = np.uint16 if n < 2**13 else np.int64
    patients = (rng.integers(n, size=(part, n), dtype=kind) for part in chunk_sizes(size, n, None))
    return np.concatenate([bincount_rows(cells.take(part), len(table)) for part in patients])
