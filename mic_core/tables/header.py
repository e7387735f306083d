"""Find the column names among the first rows of a sheet or text file."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from mic_core.errors import plain
from mic_core.tables.cells import kind_of
from mic_core.tables.grid import Row

_MOST_WORDING_ROWS = 2
_SPANS = ((0, 0), (-1, 0), (0, 1), (-2, 0), (-1, 1), (0, 2))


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
        self.kind = {cell: kind_of(cell) for cell in set().union(*rows)}
        self.kinds = [[self.kind[cell] for cell in row] + ["gap"] * (self.width - len(row)) for row in rows]

    def header(self) -> list[int]:
        """The positions of the rows that hold the names. None do, if the file starts with data."""
        # A text that is merged across columns counts once.
        runs = [[cell for cell, _ in groupby(row) if cell != ""] for row in self.rows]
        texts = [sum(self.kind[cell] == "text" for cell in run) for run in runs]
        filled = [len(row) - row.count("") for row in self.rows]
        full = sorted(filled)[(len(filled) * 3) // 4]
        spanned = [i < 3 and texts[i] == len(runs[i]) < filled[i] for i in range(len(runs))]
        last = next((i for i, count in enumerate(filled) if count >= full and not spanned[i]), 0)
        # A full row that mixes words and numbers, with a row of words alone under it, is a title.
        last += last + 1 < len(filled) and "number" in self.kinds[last] and set(self.kinds[last + 1]) == {"text"}
        # Without numbers below, only its place tells the header from a row of answers in words.
        if filled[0] >= full and len(runs[0]) > 1 and not self.numeric(last + 1):
            last = 0
        position = max(range(last + 1), key=lambda i: (texts[i], filled[i], -i))
        if self._is_data(position):
            return []
        for up, down in _SPANS:
            span = list(range(position + up, position + down + 1))
            if span[0] >= 0 and span[-1] < len(runs) - 1 and all(len(runs[i]) > 1 for i in span):
                below = [{self.kinds[i][j] for j in self.numeric(span[-1] + 1)} for i in span if i > position]
                if all(kinds - {"gap"} == {"text"} for kinds in below) and self._names_all(span):
                    return span
        return [position]

    def numeric(self, start: int) -> list[int]:
        """The columns that hold mostly numbers from this row on."""
        columns = zip(*self.kinds[start:], strict=True)
        return [j for j, kinds in enumerate(columns) if kinds.count("number") >= max(kinds.count("text"), 1)]

    def _names_all(self, span: list[int]) -> bool:
        """Whether these rows give each column with data a name of its own. The first may be a nameless index."""
        names = names_of([self.rows[i] for i in span], self.width)
        below = self.kinds[span[-1] + 1 :]
        used = [name for j, name in enumerate(names) if any(row[j] != "gap" for row in below)]
        return len(set(used)) == len(used) and all(used[1:])

    def wording(self, start: int) -> list[int]:
        """Rows under the names with text above every column of numbers, as survey tools export their questions."""
        numeric, positions = self.numeric(start), []
        for i in range(start, min(start + _MOST_WORDING_ROWS, len(self.rows) - 1)):
            row, kinds = self.rows[i], self.kinds[i]
            # An id in the first column has no wording.
            worded = [j for j in numeric if j or kinds[j] != "gap"]
            # "P1, refused, refused" is a person.
            person = len({row[j] for j in worded if j < len(row)}) == 1 and 0 not in numeric and kinds[0] != "gap"
            if len(worded) < 2 or person or any(kinds[j] != "text" or self._recurs(i, j) for j in worded):
                break
            positions.append(i)
        return positions

    def _recurs(self, i: int, j: int) -> bool:
        return any(j < len(row) and row[j] == self.rows[i][j] for row in self.rows[i + 1 :])

    def _is_data(self, position: int) -> bool:
        """Whether this row is data. Numbers alone do not show that, since weeks 0 and 12 can be column names."""
        numeric, kinds = self.numeric(position + 1), self.kinds[position]
        if not numeric or any(kinds[j] == "text" for j in numeric):
            return False
        texts = [j for j, kind in enumerate(kinds) if kind == "text"]
        return not texts or any(self._recurs(position, j) for j in texts)
