"""Find the column names among the first rows of a sheet or text file."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mic_core.errors import InputError, plain
from mic_core.tables.cells import kind_of

Row = Sequence[Any]

_MOST_LABEL_ROWS = 2


@dataclass(frozen=True)
class Header:
    position: int
    """How many rows stand above the names."""
    names: list[str]
    label_rows: int
    """Rows of wording under the names, as survey tools export them."""


def is_blank(cell: Any) -> bool:
    return isinstance(cell, str) and not cell.strip()


def find_header(rows: Sequence[Row]) -> Header:
    """The header is the row with the most text, up to and including the first row that is as full as the data."""
    kinds = [[kind_of(cell) for cell in row] for row in rows]
    filled = [sum(not is_blank(cell) for cell in row) for row in rows]
    full = sorted(filled)[(len(filled) * 3) // 4]
    last = next(i for i, count in enumerate(filled) if count >= full)
    # A full row that mixes words and numbers, with a row of words alone under it, is a title.
    last += last + 1 < len(rows) and "number" in kinds[last] and set(kinds[last + 1]) == {"text"}
    position = max(range(last + 1), key=lambda i: (kinds[i].count("text"), filled[i], -i))
    names = [" ".join(plain(cell).replace("\ufeff", "").split()) for cell in rows[position]]

    below = kinds[position + 1 :]
    numeric = [j for j in range(len(names)) if _mostly_numbers([row[j] for row in below if j < len(row)])]
    if _is_data(rows, kinds, position, numeric):
        raise InputError(
            "The file seems to start with data and no column names. Add a first row that names each column."
        )

    label_rows = 0
    for row in below[:_MOST_LABEL_ROWS]:
        # An id in the first column has no wording.
        worded = [j for j in numeric if j or row[j] != "gap"]
        if len(worded) < 2 or len(row) < len(names) or any(row[j] != "text" for j in worded):
            break
        label_rows += 1
    return Header(position, names, label_rows)


def _mostly_numbers(kinds: list[str]) -> bool:
    return "number" in kinds and kinds.count("number") >= kinds.count("text")


def _is_data(rows: Sequence[Row], kinds: list[list[str]], position: int, numeric: list[int]) -> bool:
    """Names may be numbers, such as weeks 0 and 12, so some other sign is needed too."""
    if not numeric or any(kinds[position][j] == "text" for j in numeric):
        return False
    texts = [j for j, kind in enumerate(kinds[position]) if kind == "text"]
    return not texts or any(j < len(row) and row[j] == rows[position][j] for j in texts for row in rows[position + 1 :])
