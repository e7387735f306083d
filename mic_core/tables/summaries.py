"""Tell the rows that summarise other rows from people, by their numbers and in any language.

A summary repeats a statistic of the rows above it. It is left out only if a person would hardly ever do so by chance,
and a row with less evidence against it is asked about.
"""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from mic_core.tables.grid import Column
from mic_core.tables.row_labels import FITS, ODD, Labels
from mic_core.types import Array

_PROOF = 1e-5
_HINT = 1e-3
_RARE = 0.05
_COMMON = 0.25
_FEWEST_ROWS = 8
_TAIL_ROWS = 15
_MOST_RUNS = 30
_MOST_CELLS = 8
_MOST_DECIMALS = 6
_ORDER_STATISTICS = ("minimum", "maximum", "median", "quartile")
# A heading proves nothing, and leaves no row out. It only turns numbers that could be a coincidence into a question.
_HEADINGS = {"min": "minimum", "max": "maximum", "average": "mean", "sd": "standard deviation", "total": "sum"}
_HEADINGS |= {"n": "count"} | {name: name for name in (*_HEADINGS.values(), "median", "count")}


def is_summary_label(label: object) -> bool:
    return str(label).casefold().rstrip(".:") in (*_HEADINGS, "overall", "pooled", "range", "all")


def _decimals(values: Array) -> int:
    exact = (d for d in range(_MOST_DECIMALS) if (np.abs(np.round(values, d) - values) < 1e-9).all())
    return next(exact, _MOST_DECIMALS)


class _Sample:
    """One column's numbers in the rows that might have been summarised."""

    def __init__(self, numbers: Array, counts: Array) -> None:
        present = np.flatnonzero(~np.isnan(numbers) & (counts > 0))
        order = present[np.argsort(numbers[present])]
        self.values, self.counts, self.rows = numbers[order], counts[order], int(counts.sum())
        self.n = int(self.counts.sum())

    @cached_property
    def decimals(self) -> int:
        return _decimals(self.values)

    @cached_property
    def statistics(self) -> dict[str, list[float]]:
        n, total, ranks = self.n, self.values @ self.counts, np.cumsum(self.counts)
        squares = (self.values - total / n) ** 2 @ self.counts
        variances = [squares / max(n - 1, 1), squares / n]
        places = np.array([0.25, 0.5, 0.75]) * (n - 1)
        low, high = (self.values[np.searchsorted(ranks, side(places), "right")] for side in (np.floor, np.ceil))
        first, median, third = low + (high - low) * (places % 1)
        return {
            "mean": [total / n],
            "standard deviation": np.sqrt(variances).tolist(),
            "sum": [total],
            "count": [n],
            "minimum": [self.values[0]],
            "maximum": [self.values[-1]],
            "median": [median],
            "quartile": [first, third],
            "variance": variances,
            "standard error": [np.sqrt(variances[0] / n)],
        }

    def compare(self, value: float) -> tuple[set[str], float, bool]:
        """The statistics that `value` repeats, the chance of it for a person, and whether it is unlike the column."""
        decimals = _decimals(np.array([value]))
        tolerance = 0.5 * 10.0**-decimals + 1e-9
        names = {name for name, values in self.statistics.items() if any(abs(value - x) <= tolerance for x in values)}
        low, high = self.values[0], self.values[-1]
        # A value that no one else has is less likely on a fine scale than on a coarse one.
        unseen = min(1.0, 4 * self.n * tolerance / (high - low)) if high > low else 1.0
        chance = (self.counts[np.abs(self.values - value) <= tolerance].sum() + unseen) / (self.n + 1)
        finer = min(max(decimals - self.decimals, 0), 3)
        outside = int(max(low - value, value - high) > max(high - low, 1) * max(0.5, 8 / self.n))
        return names, chance * 0.1 ** (finer + outside), bool(finer or outside)


@dataclass(frozen=True)
class _Evidence:
    statistic: str | None = None
    chance: float = 1.0
    """That a person's row would look like this."""
    unlike: int = 0
    """Cells with more decimals than their column, or far outside its range."""


class _Search:
    def __init__(self, columns: list[Column], labels: Labels, decimal: str | None) -> None:
        self.labels, self.size = labels, len(labels.verdict)
        self.columns = [column for column in columns if column.cells.numeric.any() and _holds_numbers(column)]
        self.numbers = []
        for cells in (column.cells for column in self.columns):
            numbers = cells.numbers(stated=decimal, usual=".")
            self.numbers.append(np.where(np.isnan(numbers), cells.under["."], numbers))
        self.marked = (labels.verdict == ODD) | self._finer_rows()
        self.samples: dict[tuple[int, int, bool, int], _Sample] = {}

    def _finer_rows(self) -> Array:
        """Rows with decimals in two columns that otherwise hold whole numbers."""
        finer = np.zeros(self.size, int)
        for column, numbers in zip(self.columns, self.numbers, strict=True):
            broken = np.abs(numbers - np.round(numbers)) > 0
            if 0 < column.counts[broken].sum() <= self.size / 4:
                finer += broken[column.codes]
        return (finer > 1) & (self.labels.verdict != FITS)

    def _sample(self, start: int, stop: int, unmarked: bool, j: int) -> _Sample:
        if (key := (start, stop, unmarked, j)) not in self.samples:
            codes = self.columns[j].codes[start:stop]
            counts = np.bincount(codes[~self.marked[start:stop]] if unmarked else codes, minlength=len(self.numbers[j]))
            self.samples[key] = _Sample(self.numbers[j], counts)
        return self.samples[key]

    def evidence(self, block: range) -> dict[int, _Evidence]:
        """Each row against all the rows above the block, its own group of them, and all ordinary rows."""
        self.samples.clear()
        stop, marks = block.start, np.flatnonzero(self.marked[: block.start])
        references = [(0, stop, False)]
        if len(marks):
            references += [(0, stop, True), (int(marks[-1]) + 1, stop, False)]
        if block.stop < self.size and self.marked[stop]:
            references.append((0, self.size, True))
        return {
            row: min(
                (self._compare(row, *rows) for rows in references),
                key=lambda evidence: (evidence.chance, -evidence.unlike),
            )
            for row in block
        }

    def _compare(self, row: int, start: int, stop: int, unmarked: bool) -> _Evidence:
        odd, filled = self.labels.verdict[row] == ODD, self._filled(row)
        comparisons: list[tuple[set[str], float, bool]] = []
        for j in filled[:: -(-len(filled) // _MOST_CELLS) or 1]:
            sample, column = self._sample(start, stop, unmarked, j), self.columns[j]
            if sample.n >= (2 if odd else 4):
                readings = {values[column.codes[row]] for values in column.cells.under.values()}
                compared = (sample.compare(value) for value in readings if not np.isnan(value))
                comparisons.append(max(compared, key=lambda cell: (bool(cell[0]), cell[1])))
        statistic, best = None, 1.0
        for name in sorted({name for cell in comparisons for name in cell[0]}, key=lambda name: (name != "mean", name)):
            chances = sorted(chance for names, chance, _ in comparisons if name in names)
            # Scores go together, so common values and further columns add little.
            chance = prod(chance for chance in chances[:3] if chance < _COMMON) * (0.01 if odd else 0.9)
            enough = (
                0.75 * len(comparisons)
                if odd or (len(comparisons) > 4 and any(cell[2] for cell in comparisons))
                else len(comparisons)
            )
            if len(chances) >= enough and chance < best and (odd or name != "quartile"):
                statistic, best = name, chance
        return _Evidence(statistic, best, sum(cell[2] for cell in comparisons))

    def _filled(self, row: int) -> list[int]:
        return [j for j, column in enumerate(self.columns) if not np.isnan(self.numbers[j][column.codes[row]])]

    def block_at(self, start: int) -> range:
        fitting = np.flatnonzero(self.labels.verdict[start:] == FITS)
        return range(start, start + int(fitting[0]) if len(fitting) else self.size)

    def judge(self, by_row: dict[int, _Evidence], at_end: bool) -> tuple[dict[int, str], list[int]]:
        """The rows of one block that are proven summaries, with their statistics, and those that are doubtful."""
        odd = {row for row in by_row if self.labels.verdict[row] == ODD}
        matched = {row: one for row, one in by_row.items() if one.statistic}
        chance = prod(one.chance for one in matched.values())
        telling = any(one.unlike and one.statistic not in _ORDER_STATISTICS for one in matched.values())
        several = len({one.statistic for row, one in matched.items() if row in odd}) > 1
        # In the middle of a table, a row of means with an ordinary label may be a person whose gaps were filled in.
        placed = bool(odd) or (at_end and min(by_row) >= _FEWEST_ROWS)
        proven = chance <= _PROOF and (telling or several) and placed
        averages = at_end and any(one.statistic in ("mean", "sum") for one in matched.values())
        summaries: dict[int, str] = {}
        doubtful = []
        for row, one in by_row.items():
            follows = bool(at_end and summaries)
            worded = self.labels.worded[row]
            bar = _RARE if telling else 10 * _HINT if averages and worded else _HINT if averages or worded else 0
            hinted = (chance <= bar and (telling or len(matched) == len(by_row))) or (row in odd and at_end)
            beside_proof = follows or (proven and (row in matched or row not in odd))
            if row in matched and proven and (row in odd or one.unlike or (follows and one.chance < _RARE)):
                summaries[row] = matched[row].statistic or ""
            elif beside_proof or (row in matched and hinted) or self._looks_stale(row, one, at_end):
                doubtful.append(row)
        return summaries, doubtful

    def headed_as_found(self) -> dict[int, str]:
        """The last rows whose label names the very statistic that all their numbers repeat."""
        column, headed = self.labels.column, {}
        for row in reversed(range(max(self.size - _TAIL_ROWS, 2), self.size)):
            label = str(column.cells.text[column.codes[row]]).casefold().rstrip(".:")
            if label not in _HEADINGS or not self.labels.worded[row]:
                break
            if self.labels.verdict[row] != FITS:
                headed[row] = _HEADINGS[label]

        def repeats(row: int, stop: int) -> bool:
            cells = (
                (self._sample(0, stop, False, j), self.numbers[j][self.columns[j].codes[row]])
                for j in self._filled(row)
            )
            return {bool(sample.n) and headed[row] in sample.compare(value)[0] for sample, value in cells} == {True}

        return {row: name for row, name in headed.items() if any(repeats(row, stop) for stop in headed if stop <= row)}

    def _looks_stale(self, row: int, one: _Evidence, at_end: bool) -> bool:
        """Whether the row may be an outdated or partial summary: it repeats no statistic, but is unlike any person."""
        if self.labels.verdict[row] != ODD:
            return bool(self.labels.worded[row] and one.unlike > 1 and self.size > _FEWEST_ROWS and self.marked[row])
        filled = self._filled(row)
        complete = (
            j for j, column in enumerate(self.columns) if column.cells.numeric[column.codes[~self.marked]].all()
        )
        lacking = at_end and any(j not in filled and self.columns[j] is not self.labels.column for j in complete)
        return bool((one.unlike and self.size > _FEWEST_ROWS) or self.labels.apart[row] or lacking)


def _holds_numbers(column: Column) -> bool:
    cells = column.cells
    return bool(column.counts[cells.numeric].sum() >= column.counts[~cells.numeric & ~cells.gap].sum())


def find_summaries(
    columns: list[Column], labels: Labels, decimal: str | None, *, search_end: bool
) -> tuple[dict[int, str], dict[int, str | None]]:
    """The positions of the proven summaries and of the doubtful rows, each with the statistic that it repeats."""
    search = _Search(columns, labels, decimal)
    size, marked = search.size, search.marked.copy()
    summaries: dict[int, str] = {}
    doubtful: dict[int, str | None] = {}

    def settle(by_row: dict[int, _Evidence], at_end: bool) -> bool:
        proven, doubts = search.judge(by_row, at_end)
        summaries.update(proven)
        doubtful.update({row: by_row[row].statistic for row in doubts})
        return bool(proven or doubts)

    end = size
    starts = [row for row in range(max(size - _TAIL_ROWS, 1), size) if labels.verdict[row] != FITS]
    if search_end and starts:
        # The data end where most is explained by the fewest rows.
        tails = (search.evidence(search.block_at(start)) for start in starts)
        tail = min(tails, key=lambda by_row: prod(10 * one.chance for one in by_row.values()))
        if any(one.statistic for one in tail.values()) and settle(tail, size - 1 in tail):
            marked[list(tail)] = False
            end = min(tail) if size - 1 in tail else size
    in_vain = 0
    for start, stop in np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)[::-1].tolist():
        if stop - start <= 2 * _TAIL_ROWS and (search_end or stop < size):
            in_vain = 0 if settle(search.evidence(range(start, stop)), stop == end) else in_vain + 1
        if in_vain == _MOST_RUNS:
            break
    if search_end:
        doubtful |= {row: name for row, name in search.headed_as_found().items() if row not in summaries}
    return dict(sorted(summaries.items())), dict(sorted(doubtful.items()))
