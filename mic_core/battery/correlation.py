"""Check the correlations between a battery's indices. A matrix is refused with the reason, and never repaired."""

from typing import Any

import numpy as np

from mic_core.checks import check_between, check_count
from mic_core.errors import InputError, count_of, plain
from mic_core.types import Array

MAX_INDICES = 50

_ROUNDING = 1e-8


def check_correlation(correlation: Any, n_indices: int | None) -> tuple[int, float | Array]:
    """The number of indices, and either one common correlation of 0 or more, or a full matrix."""
    try:
        given = np.asarray(correlation, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError("The correlation must be a number, or a square matrix with a number in every cell.") from error
    if given.ndim == 0:
        k = check_count(n_indices, "number of indices", 1, MAX_INDICES)
        rho = check_between(float(given), "correlation", -1, 1)
        if rho >= 0 or k == 1:
            return k, max(rho, 0.0)
        if rho < -1 / (k - 1) - _ROUNDING:
            raise InputError(
                f"It is impossible for {k} indices all to correlate by {plain(rho)}. The lowest is {-1 / (k - 1):.3f}."
            )
        return k, np.where(np.eye(k), 1, rho)
    _check_matrix(given)
    if n_indices is not None and n_indices != len(given):
        raise InputError(
            f"The matrix is for {count_of(len(given), 'index', 'indices')}, not {plain(n_indices)}. "
            "Change one to fit the other."
        )
    off_diagonal = given[~np.eye(len(given), dtype=bool)]
    if len(given) == 1 or (np.ptp(off_diagonal) == 0 and off_diagonal[0] >= 0):
        return len(given), float(off_diagonal.max(initial=0))
    return len(given), given


def _check_matrix(matrix: Array) -> None:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        shape = " by ".join(map(str, matrix.shape))
        raise InputError(
            f"The correlation matrix must be square, and it is {shape}. Give a row and a column per index."
        )
    check_count(len(matrix), "number of indices", 1, MAX_INDICES)
    for faulty, problem in (
        (np.isnan(matrix), "Fill in every cell."),
        (np.abs(matrix) > 1 + _ROUNDING, "That is out of range: a correlation lies between -1 and 1."),
        (np.diag(np.abs(np.diag(matrix) - 1) > _ROUNDING), "The diagonal must be 1."),
    ):
        if faulty.any():
            raise InputError(
                f"{_cell(matrix, *np.argwhere(faulty)[0]).capitalize()} of the correlation matrix. {problem}"
            )
    if (unequal := np.abs(matrix - matrix.T) > _ROUNDING).any():
        row, column = np.argwhere(unequal)[0]
        raise InputError(
            f"The correlation matrix is not symmetric: {_cell(matrix, row, column)}, but {_cell(matrix, column, row)}. "
            "Make the two equal."
        )
    if (smallest := np.linalg.eigvalsh(matrix)[0]) < -_ROUNDING:
        raise InputError(
            "These correlations are impossible together: no data could have them all. The matrix is not positive "
            f"semi-definite (its smallest eigenvalue is {smallest:.3g}). Look for a wrong sign or a typing error, or "
            "for correlations taken from different samples."
        )


def _cell(matrix: Array, row: int, column: int) -> str:
    value = "nothing" if np.isnan(matrix[row, column]) else plain(matrix[row, column])
    return f"{value} stands in row {row + 1}, column {column + 1}"
