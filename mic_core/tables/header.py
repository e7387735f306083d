"""Find the column names among the first rows of a sheet or text file."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from mic_core.errors import plain
from mic_core.tables.cells import kind_of, read_cells
from mic_core.tables.grid import Row

_MOST_WORDING_ROWS = 2
_SPANS = ((-1, 0), (0, 1), (-2, 0), (-1, 1), (0, 2))


def names_of(rows: Sequence[Row], width: int) -> list[str]:
    """Join header rows from the top down: "Baseline" above "Pain" is "Baseline Pain".

    A name that was merged across columns is saved in a text file over the first of them only. It goes on to the right
    over the names below that need it.
    """
    texts = [[_name(cell) for cell in row[:width]] + [""] * (width - len(row)) for row in rows]
    lowest = texts[-1] if texts else []
    repeated = {name for name, count in Counter(lowest).items() if name and count > 1}
    for upper in texts[:-1]:
        for j in range(1, width):
            if not upper[j] and lowest[j - 1] and lowest[j] and (lowest[j] in repeated or not repeated):
                upper[j] = upper[j - 1]
    return [" ".join(dict.fromkeys(row[j] for row in texts if row[j])) for j in range(width)]


def _name(cell: Any) -> str:
    return " ".join(plain(cell).replace("\ufeff", "").split())


class Head:
    """The first rows that are not empty."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows, self.width = rows, max(map(len, rows))
        kinds = {cell: kind_of(cell) for cell in set().union(*rows)}
        self.kinds = [[kinds[cell] for cell in row] + ["gap"] * (self.width - len(row)) for row in rows]

    def header(self) -> list[int]:
        """The positions of the rows that hold the names. None do, if the file starts with data."""
        # A text that is merged across columns counts once.
        runs = [[cell for cell, _ in groupby(row) if cell != ""] for row in self.rows]
        filled = [len(row) - row.count("") for row in self.rows]
        texts = [
            sum(kind == "text" and row[j - 1 : j] != [row[j]] for j, kind in enumerate(kinds))
            for row, kinds in zip(self.rows, self.kinds, strict=True)
        ]
        full = sorted(filled)[(len(filled) * 3) // 4]
        spanned = [
            len(run) < count and "number" not in kinds
            for run, count, kinds in zip(runs, filled, self.kinds, strict=True)
        ]
        last = next((i for i, count in enumerate(filled) if count >= full and not (spanned[i] and i < 3)), 0)
        # A full row that mixes words and numbers, with a row of words alone under it, is a title.
        last += last + 1 < len(filled) and "number" in self.kinds[last] and set(self.kinds[last + 1]) == {"text"}
        numeric = self.numeric(last + 1)
        titles = [len(run) == 1 < count for run, count in zip(runs, filled, strict=True)]
        # Without numbers below, only its place tells the header from a row of answers in words.
        if not numeric and filled[0] >= full and not titles[0]:
            last = 0
        position = max(range(last + 1), key=lambda i: (texts[i], filled[i], -i))
        if self._is_data(position):
            return []
        if not self.names_all([position]):
            for up, down in _SPANS:
                span = list(range(position + up, position + down + 1))
                fits = span[0] >= 0 and span[-1] < len(filled) - 1 and all(len(runs[i]) > 1 for i in span)
                if fits and self._can_join(span, position) and self.names_all(span):
                    return span
        return [position]

    def numeric(self, start: int) -> list[int]:
        """The columns that hold mostly numbers from this row on."""
        columns = zip(*self.kinds[start:], strict=True)
        return [j for j, kinds in enumerate(columns) if kinds.count("number") >= max(kinds.count("text"), 1)]

    def names_all(self, span: list[int]) -> bool:
        """Whether these rows give each column with data a name of its own. The first may be a nameless index."""
        names = names_of([self.rows[i] for i in span], self.width)
        below = self.kinds[span[-1] + 1 :]
        used = [name for j, name in enumerate(names) if any(row[j] != "gap" for row in below)]
        return len(set(used)) == len(used) and all(used[1:])

    def _can_join(self, span: list[int], position: int) -> bool:
        numeric = self.numeric(span[-1] + 1)
        lower = [self.kinds[i] for i in span if i > position]
        worded = all(kinds[j] != "number" for kinds in lower for j in numeric)
        return worded and all(any(kinds[j] == "text" for j in numeric) for kinds in lower)

    def wording(self, start: int) -> list[int]:
        """Rows under the names with text above every column of numbers, as survey tools export their questions."""
        numeric, found = self.numeric(start), []
        for i in range(start, min(start + _MOST_WORDING_ROWS, len(self.rows) - 1)):
            row, kinds = self.rows[i], self.kinds[i]
            # An id in the first column has no wording.
            worded = [j for j in numeric if j or kinds[j] != "gap"]
            if len(worded) < 2 or any(kinds[j] != "text" or self._recurs(i, j) for j in worded):
                break
            # "P1, refused, refused" is a person.
            if (
                len({row[j] for j in worded}) == 1
                and 0 not in numeric
                and kinds[0] != "gap"
                and row[0] != self.rows[0][0]
            ):
                break
            found.append(i)
        return found

    def _recurs(self, i: int, j: int) -> bool:
        return any(j < len(row) and row[j] == self.rows[i][j] for row in self.rows[i + 1 :])

    def _is_data(self, position: int) -> bool:
        """Names may be numbers, such as weeks 0 and 12, so some other sign is needed too."""
        numeric, kinds = self.numeric(position + 1), self.kinds[position]
        if not numeric or any(kinds[j] == "text" for j in numeric):
            return False
        texts = [j for j, kind in enumerate(kinds) if kind == "text"]
        if not texts or any(self._recurs(position, j) for j in texts):
            return True
        # P1 above P2 is an id among ids, and weeks rise from left to right and seldom lie among the scores.
        pattern = {str(row[texts[0]]).strip("0123456789") for row in self.rows[position:] if texts[0] < len(row)}
        values = [
            read_cells(np.array([row[j] for row in self.rows[position:] if j < len(row)], object)).numbers(usual=".")
            for j in numeric
            if kinds[j] == "number"
        ]
        among = all((column[0] >= column[1:]).any() and (column[0] <= column[1:]).any() for column in values)
        names = [column[0] for column in values]
        return len(pattern) == 1 or (len(texts) == 1 and bool(values) and (among or names != sorted(names)))
