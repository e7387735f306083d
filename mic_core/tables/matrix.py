"""A correlation matrix as people type, paste or save it: with or without labels, whole or as one triangle."""

import re

import numpy as np
import pandas as pd

from mic_core.errors import InputError
from mic_core.tables.cells import kind_of
from mic_core.tables.columns import number_column
from mic_core.tables.reader import read_file
from mic_core.types import Array


def typed_matrix(text: str) -> Array:
    if not text.strip():
        raise InputError("Type or paste the correlations, one row of the matrix on each line.")
    if not re.search("[\t;]", text):
        # A comma with a space after it separates cells. One without, between cells that spaces separate, is decimal.
        spaced = re.search(r"\S +\S", text)
        text = "\n".join(re.sub(r",? +|,$" if spaced else ",", "\t", line.strip()) for line in text.splitlines())
    return matrix_from_frame(read_file(text.encode(), header=False, encoding="utf-8", pad_short_rows=True).frame)


def matrix_from_frame(frame: pd.DataFrame) -> Array:
    """From a table that was read without a header. An empty triangle is the mirror image of the other."""
    is_text = frame.map(lambda cell: isinstance(cell, str) and kind_of(cell) == "text").to_numpy(bool)
    top = int(len(frame) > 1 and is_text[0].sum() >= max(frame.shape[1] - 1, 2))
    left = int(is_text[top:, 0].all())
    body = frame.iloc[top:, left:]
    if body.empty:
        raise InputError("The correlation matrix holds no numbers.")
    # No correlation has a thousands mark.
    body = body.map(lambda cell: cell.replace(",", ".") if isinstance(cell, str) else cell)
    matrix = np.column_stack([number_column(body, name) for name in body.columns])
    if matrix.shape[0] == matrix.shape[1]:
        for triangle in (np.triu_indices(len(matrix), 1), np.tril_indices(len(matrix), -1)):
            if np.isnan(matrix[triangle]).all():
                matrix[triangle] = matrix.T[triangle]
    return matrix
