"""A correlation matrix as people type, paste or save it: with or without labels, whole or as one triangle."""

import re
from numbers import Real

import numpy as np
import pandas as pd

from mic_core.errors import InputError
from mic_core.tables.reader import read_file
from mic_core.tables.typed import typed_number
from mic_core.types import Array

_LETTER = r"[^\W\d]"
_MOST_ROWS = 60


def typed_matrix(text: str) -> Array:
    if not text.strip():
        raise InputError("Type or paste the correlations, one row of the matrix on each line.")
    if not re.search("[\t;]", text):
        # A comma with a space after it separates cells. One without, between cells that spaces separate, is decimal.
        separator = r",? +|,$" if re.search(r"[\d,*] +\S", text) else ","
        lines = [line.strip() for line in text.splitlines()]
        # A row's label may be several words.
        lines = [
            re.sub(f"(?<={_LETTER}) +(?={_LETTER})", "_", line) if re.search(r"[\d-]", line) else line for line in lines
        ]
        text = "\n".join(re.sub(separator, "\t", line) for line in lines)
    return matrix_from_frame(read_file(text.encode(), header=False, encoding="utf-8", pad_short_rows=True).frame)


def matrix_from_frame(frame: pd.DataFrame) -> Array:
    """From a table that was read without a header. An empty triangle is the mirror image of the other."""
    if max(frame.shape) > _MOST_ROWS:
        raise InputError(
            "This table is too large to be a battery's correlation matrix. Check that it is the right one."
        )
    is_label = frame.map(lambda cell: isinstance(cell, str) and re.search(_LETTER, cell) is not None).to_numpy(bool)
    top = int(len(frame) > 1 and is_label[0].sum() >= max(frame.shape[1] - 1, 2))
    body = frame.iloc[top:, int(is_label[top:, 0].all()) :].to_numpy(object)
    if not body.size:
        raise InputError("The correlation matrix holds no numbers.")
    matrix = np.array([[_entry(cell, i, j) for j, cell in enumerate(row)] for i, row in enumerate(body)])
    size = len(matrix)
    if matrix.shape[1] == size:
        if size > 1 and np.array_equal(np.isnan(matrix), np.tri(size, k=-1, dtype=bool)[:, ::-1]):
            # An upper triangle whose rows were typed from the margin.
            typed, matrix = matrix[~np.isnan(matrix)], np.full_like(matrix, np.nan)
            matrix[np.triu_indices(size)] = typed
        for triangle in (np.triu_indices(size, 1), np.tril_indices(size, -1)):
            if np.isnan(matrix[triangle]).all():
                matrix[triangle] = matrix.T[triangle]
    return matrix


def _entry(cell: object, row: int, column: int) -> float:
    """Journals print a dash on the diagonal, and stars for significance. No correlation has a thousands mark."""
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, Real) else np.nan
    if cell in ("-", "–", "—"):
        return 1.0 if row == column else np.nan
    number = typed_number(cell.rstrip("*").replace(",", "."), f"Row {row + 1}, column {column + 1} of the matrix")
    return np.nan if number is None else number
