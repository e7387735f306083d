"""A sheet or text file as it stands, before any row is called a header or a person.

Each column is stored as codes into its distinct cells, so that memory and parsing follow the distinct values.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError
from mic_core.tables.cells import Cells, read_cells
from mic_core.tables.sheets import SheetList
from mic_core.types import Array

Row = list[Any]
Position = tuple[int, int]
"""A cell's row and column, from 0."""
Merge = tuple[Position, Position]
"""The first cell and the last."""

_CHUNK_CELLS = 250_000


@dataclass(frozen=True, eq=False)
class Column:
    codes: Array
    cells: Cells

    def take(self, rows: Array) -> "Column":
        """These rows, which ascend, without the cells that only other rows hold."""
        codes = self.codes[rows[0] : rows[-1] + 1] if rows[-1] - rows[0] + 1 == len(rows) else self.codes[rows]
        counts = np.bincount(codes, minlength=len(self.cells.gap))
        used, first = counts > 0, int(codes.min())
        # Mostly only the heading is dropped, and it has the first code. Subtracting is far quicker than looking up.
        renumbered = codes - first if used[first:].all() else (np.cumsum(used) - 1).astype(codes.dtype).take(codes)
        taken = Column(renumbered, self.cells.take(used))
        vars(taken)["counts"] = counts[used]
        return taken

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.codes, minlength=len(self.cells.gap))

    def cell(self, row: int) -> Any:
        """The text as it was typed, or the number that a workbook stored."""
        code = self.codes[row]
        return self.cells.text[code] or ("" if self.cells.gap[code] else float(self.cells.under["."][code]))


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[Column]
    widths: Array
    """How many cells each row has. Only in a text file can they differ."""
    separator: str | None = None
    encoding: str | None = None
    like_r: bool = False
    """Whether spaces separate the cells or rows start with a quoted one, as R writes them."""
    fault: InputError | None = None
    """A doubt about where the cells begin and end."""
    sheet: str | None = None
    sheet_list: SheetList = field(default_factory=SheetList)
    notes: tuple[str, ...] = ()
    """What the user should know about the sheet, whichever rows are data."""

    def __len__(self) -> int:
        return len(self.widths)

    def row(self, position: int) -> Row:
        return [column.cell(position) for column in self.columns[: self.widths[position]]]

    def copies(self, position: int, rows: Array) -> Array:
        """Those of `rows` that hold the same as the row at `position`."""
        for column in self.columns:
            if len(rows):
                cells, code = column.cells, column.codes[position]
                # Cells that differ only in the spaces around them have their own codes.
                same = cells.blank if cells.blank[code] else (cells.text == cells.text[code]) & (cells.text != "")
                rows = rows[same[column.codes[rows]] | (column.codes[rows] == code)]
        return rows

    def blank_rows(self, start: int = 0) -> Array:
        """Marks the rows that hold nothing from the column `start` on."""
        blank = np.ones(len(self), bool)
        for column in self.columns[start:]:
            blank[blank] = column.cells.blank[column.codes[blank]]
        return blank


def small_codes(codes: Array, distinct: int) -> Array:
    return codes.astype(np.min_scalar_type(-distinct - 1))


def grid_of_sheet(rows: Iterable[Row], width: int, merges: Iterable[Merge]) -> Grid:
    """From rows of `width` cells each. A merged cell fills its range."""
    pieces: list[list[tuple[Array, Array]]] = [[] for _ in range(width)]
    stream, height = _filled(rows, merges), 0
    while chunk := list(islice(stream, max(_CHUNK_CELLS // width, 500))):
        height += len(chunk)
        block = np.array(chunk, dtype=object)
        for j, piece in enumerate(pieces):
            codes, distinct = pd.factorize(block[:, j], use_na_sentinel=False)
            piece.append((small_codes(codes, len(distinct)), distinct))
    return Grid([_join(piece) for piece in pieces], np.full(height, width))


def _filled(rows: Iterable[Row], merges: Iterable[Merge]) -> Iterator[Row]:
    starting = defaultdict(list)
    for (top, left), (bottom, right) in merges:
        starting[top].append((left, right, bottom))
    open_ranges: list[tuple[int, int, int, Any]] = []
    for position, row in enumerate(rows):
        open_ranges = [merge for merge in open_ranges if merge[2] >= position]
        open_ranges += [(*merge, row[merge[0]]) for merge in starting.get(position, ()) if merge[0] < len(row)]
        for left, right, _, value in open_ranges:
            row[left : right + 1] = [value] * (min(right + 1, len(row)) - left)
        yield row


def _join(pieces: list[tuple[Array, Array]]) -> Column:
    recode, distinct = pd.factorize(np.concatenate([cells for _, cells in pieces]), use_na_sentinel=False)
    recode = small_codes(recode, len(distinct))
    starts = np.cumsum([0, *(len(cells) for _, cells in pieces[:-1])])
    codes = np.concatenate([recode[start + codes] for start, (codes, _) in zip(starts, pieces, strict=True)])
    return Column(codes, read_cells(distinct))
