"""The columns that describe the patients in a report, such as age and sex."""

from collections.abc import Sequence

import numpy as np

from mic_core.errors import InputError, quoted
from mic_core.patients.codes import check_no_codes
from mic_core.specs.base import Spec
from mic_core.tables.columns import Categories, category_column
from mic_core.tables.table import Table
from mic_core.types import Array

MOST_CATEGORIES = 12
"""A column with more different values is described by its mean."""


def characteristic(table: Table, name: str, spec: Spec) -> Categories:
    """One column, without the values that the user has called missing."""
    return category_column(table.frame, name, missing=spec.missing.get(name, ()))


def numbers_to_average(column: Categories) -> Array | None:
    """Each row's number, or None if the column holds a few categories."""
    if len(column.values) <= MOST_CATEGORIES:
        return None
    return np.array([*column.keys, np.nan], float)[column.codes]


def check_characteristics(table: Table, names: Sequence[str], spec: Spec) -> None:
    """Refuse free text, and ask about codes such as 999 before they enter a mean."""
    for name in names:
        column = characteristic(table, name, spec)
        if len(column.values) > MOST_CATEGORIES and not all(isinstance(key, float) for key in column.keys):
            # Names or remarks would put single patients into the report.
            raise InputError(
                f"The column {quoted(name)} has text, and more than {MOST_CATEGORIES} different values. Describe the "
                "patients by numbers, or by columns with a few categories."
            )
        if (numbers := numbers_to_average(column)) is not None:
            check_no_codes(
                table.frame,
                [name],
                numbers[:, None],
                [[0]],
                missing=spec.missing,
                real=spec.real,
                labels=table.value_labels,
            )
