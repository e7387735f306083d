"""Run the formula-based methods on a batch of samples: one study, its bootstrap resamples, or simulated studies."""

import numpy as np

from mic_core.mic.classic.counts import Counts, bincount_rows, narrow_cells
from mic_core.mic.classic.statistics import batch_statistics
from mic_core.mic.fitting.data import Input
from mic_core.mic.methods import METHODS
from mic_core.progress import chunk_sizes
from mic_core.types import Array, Batch, Progress

# A multinomial draw costs as much for each cell of a table as drawing this many patients one by one.
_PATIENTS_PER_CELL = 17


def resample_change(
    change: Array, changed: Array, n_resamples: int, rng: np.random.Generator, progress: Progress | None = None
) -> Batch:
    """The change-based estimators on each resample. The order of the rows makes no difference."""
    values, cells = narrow_cells(change, changed)
    table = np.bincount(cells, minlength=2 * len(values))
    batches = []
    for size in chunk_sizes(n_resamples, len(values), progress):
        in_unchanged, in_changed = np.hsplit(resample_table(table, size, rng), 2)
        batches.append(estimate_batch(Counts(values, in_changed, in_unchanged), roughly=True))
    return join_batches(batches)


def resample_table(table: Array, size: int, rng: np.random.Generator) -> Array:
    """(size, cells) counts. Each row draws, with replacement, as many patients as the cells of `table` hold."""
    n, occupied = table.sum(), np.flatnonzero(table)
    if n > _PATIENTS_PER_CELL * len(occupied):
        drawn = np.zeros((size, len(table)))
        drawn[:, occupied] = rng.multinomial(n, table[occupied] / n, size)
        return drawn
    cells = np.repeat(occupied, table[occupied]).astype(np.min_scalar_type(len(table)))
    # Short random numbers come faster, until so many are needed that they are often rejected.
    kind = np.uint16 if n < 2**13 else np.int64
    patients = (rng.integers(n, size=(part, n), dtype=kind) for part in chunk_sizes(size, n, None))
    return np.concatenate([bincount_rows(cells.take(part), len(table)) for part in patients])


def estimate_batch(counts: Counts, anchor_reliability: float | Array | None = None, *, roughly: bool = False) -> Batch:
    """Estimates on the oriented change, and the statistics behind them. NaN where a sample does not define one.

    `roughly` settles for four digits of the logistic regression.
    """
    batch = batch_statistics(counts, roughly=roughly)
    if anchor_reliability is not None:
        batch["anchor_reliability"] = np.broadcast_to(anchor_reliability, len(counts.total))
    with np.errstate(divide="ignore", invalid="ignore"):
        for key, method in METHODS.items():
            if method.formula and (anchor_reliability is not None or Input.ANCHOR_RELIABILITY not in method.needs):
                batch[key] = method.formula(counts, batch)
    return batch


def join_batches(batches: list[Batch]) -> Batch:
    """The samples of several batches, end to end."""
    return {key: np.concatenate([batch[key] for batch in batches]) for key in batches[0]}
