"""How the numbers in one row compare with their columns: whether they are rare, impossible, or a statistic of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mic_core.tables.grid import Column
from mic_core.types import Array

_RARE = 0.05
_MOST_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class NumberColumn:
    """A column that mostly holds numbers."""

    source: Column
    numbers: Array
    """The value of each distinct cell."""
    people: Array
    """Marks the rows that show what a person's numbers look like."""

    @cached_property
    def _of_people(self) -> Array:
        """The distinct values of those rows, with NaN for a gap or a text."""
        return self.numbers[np.bincount(self.source.codes[self.people], minlength=len(self.numbers)) > 0]

    @cached_property
    def _limits(self) -> tuple[float, float, int]:
        """The lowest and highest number that a person could well have, and the most decimals."""
        known = self._of_people[~np.isnan(self._of_people)]
        if not len(known):
            return -np.inf, np.inf, _MOST_DECIMALS
        margin = max(np.ptp(known), 1)
        return known.min() - margin, known.max() + margin, _decimals(known)

    @property
    def is_complete(self) -> bool:
        """Whether every person has a number."""
        return not np.isnan(self._of_people).any()

    def has_number(self, row: int) -> bool:
        """Whether the row's cell is neither a gap nor a text."""
        return not np.isnan(self.numbers[self.source.codes[row]])

    def is_rare(self, row: int) -> bool:
        """Whether the row has a number that at most one in twenty of the others share."""
        others = self.source.counts[self.numbers == self.numbers[self.source.codes[row]]].sum() - 1
        return self.has_number(row) and bool(others <= _RARE * self.source.counts[~np.isnan(self.numbers)].sum())

    def is_impossible(self, row: int) -> bool:
        """Whether no other row has this number, and it has more decimals than people's or lies far from theirs."""
        code = self.source.codes[row]
        if not self.has_number(row) or self.source.counts[code] > 1:
            return False
        low, high, decimals = self._limits
        return not low <= self.numbers[code] <= high or _decimals(self.numbers[code]) > decimals

    def statistics_repeated(self, row: int, others: Array) -> list[str]:
        """The statistics of the `others` that the row's number equals, to its own decimals and by either mark."""
        values = self.numbers[self.source.codes[others]]
        values = values[~np.isnan(values)]
        if len(values) < 2:
            return []
        statistics = {
            "mean": [values.mean()],
            "standard deviation": [values.std(ddof=1), values.std()],
            "sum": [values.sum()],
            "count": [len(values)],
            "median": [np.median(values)],
            "minimum": [values.min()],
            "maximum": [values.max()],
        }
        readings = np.array([numbers[self.source.codes[row]] for numbers in self.source.cells.under.values()])
        rounding = np.array([0.5 * 10.0 ** -_decimals(reading) + 1e-9 for reading in readings])
        return [
            name for name, exact in statistics.items() if (np.abs(np.subtract.outer(exact, readings)) <= rounding).any()
        ]


def number_columns(columns: list[Column], decimal: str | None, people: Array) -> list[NumberColumn]:
    """Those of the columns that hold more numbers than text."""
    return [NumberColumn(column, _numbers(column, decimal), people) for column in columns if _holds_numbers(column)]


def repeated_statistic(columns: list[NumberColumn], row: int, others: Array) -> str | None:
    """A statistic of the rows marked in `others` that every number of this row repeats."""
    names: list[str] = []
    for column in columns:
        if column.has_number(row):
            names = [name for name in column.statistics_repeated(row, others) if not names or name in names]
            if not names:
                return None
    return names[0] if names else None


def marked_by_decimals(columns: list[Column], decimal: str | None) -> Array:
    """Marks the rows with decimals in two columns that mostly hold whole numbers."""
    size = len(columns[0].codes)
    with_decimals = np.zeros(size, int)
    for column in filter(_holds_numbers, columns):
        has_decimals = _numbers(column, decimal) % 1 > 0
        if 0 < column.counts[has_decimals].sum() <= size / 4:
            with_decimals += has_decimals[column.codes]
    return with_decimals >= 2


def _holds_numbers(column: Column) -> bool:
    numeric = column.cells.numeric
    texts = column.counts[~numeric & ~column.cells.gap].sum()
    return bool(numeric.any() and column.counts[numeric].sum() >= texts)


def _numbers(column: Column, decimal: str | None) -> Array:
    numbers = column.cells.numbers(stated=decimal, usual=".")
    return np.where(np.isnan(numbers), column.cells.under["."], numbers)


def _decimals(values: Array) -> int:
    exact = (count for count in range(_MOST_DECIMALS) if np.all(np.abs(np.round(values, count) - values) < 1e-9))
    return next(exact, _MOST_DECIMALS)
