"""The table of counts by distinct change and anchor group, on which every change-based estimator depends."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mic_core.types import Array

_MOST_VALUES, _CLASSES = 200, 160


@dataclass(frozen=True, eq=False)
class Counts:
    """Samples over one ascending list of oriented changes. Counts are (samples, values), and may be weights."""

    values: Array
    changed: Array
    unchanged: Array

    @cached_property
    def total(self) -> Array:
        return self.changed + self.unchanged

    @cached_property
    def sizes(self) -> tuple[Array, Array]:
        """The number of changed patients in each sample, and of the others."""
        ones = np.ones(len(self.values))
        return self.changed @ ones, self.unchanged @ ones

    @cached_property
    def centre(self) -> float:
        return self._mean(self.values)

    @cached_property
    def unit(self) -> float:
        return math.sqrt(self._mean((self.values - self.centre) ** 2)) or 1.0

    @cached_property
    def powers(self) -> Array:
        """(3, values): 1, x and x², where x is standardised so that sums lose no precision on any scale."""
        x = (self.values - self.centre) / self.unit
        return np.stack([np.ones_like(x), x, x * x])

    @cached_property
    def sums(self) -> tuple[Array, Array]:
        """(samples, 3) sums of the powers in the changed group, and the same among all patients."""
        return self.changed @ self.powers.T, self.total @ self.powers.T

    def _mean(self, values: Array) -> float:
        return float(values @ self.total[0] / self.total[0].sum())


def tabulate(change: Array, changed: Array) -> Counts:
    """Count (samples, patients) arrays, or one sample."""
    values, cells = cell_numbers(change, changed)
    return count_cells(values, np.atleast_2d(cells))


def cell_numbers(change: Array, changed: Array) -> tuple[Array, Array]:
    """The list of changes, and each patient's cell: their place in that list, plus its length if they changed."""
    low, high = change.min(), change.max()
    if change.dtype.kind == "i" and high - low < change.shape[-1]:
        values, places = np.arange(low, high + 1), change - low
    else:
        values, places = np.unique(change, return_inverse=True)
    return values.astype(float), places.reshape(change.shape) + len(values) * changed


def narrow_cells(change: Array, changed: Array) -> tuple[Array, Array]:
    """As `cell_numbers`, but very many different changes are put into narrow classes, each at its patients' mean.

    Half of the limits are quantiles, for the dense middle, and half are evenly spaced, for the tails.
    """
    values, cells = cell_numbers(change, changed)
    if len(values) <= _MOST_VALUES:
        return values, cells
    places, ranks = cells % len(values), np.linspace(0, 1, _CLASSES // 2 + 1)[1:-1]
    counts = np.bincount(places, minlength=len(values))
    limits = np.append(
        values[np.searchsorted(np.cumsum(counts), ranks * len(change))], values[0] + ranks * np.ptp(values)
    )
    classes = np.unique(np.searchsorted(np.sort(limits), values), return_inverse=True)[1]
    means = np.bincount(classes, counts * values) / np.maximum(np.bincount(classes, counts), 1e-9)
    used = np.bincount(classes, counts) > 0
    return means[used], (np.cumsum(used) - 1)[classes[places]] + used.sum() * changed


def count_cells(values: Array, cells: Array) -> Counts:
    table = bincount_rows(cells, 2 * len(values))
    return Counts(values, table[:, len(values) :], table[:, : len(values)])


def bincount_rows(cells: Array, size: int) -> Array:
    """(rows, size): how often each row of `cells` holds each number under `size`."""
    length = size * len(cells)
    # Short cells stay short if they can, which is quicker.
    offsets = np.arange(0, length, size, dtype=np.uint16 if length < 2**16 else np.intp)
    counts = np.bincount((cells + offsets[:, None]).ravel(), minlength=length)
    return counts.reshape(-1, size).astype(float)
