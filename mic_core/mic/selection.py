"""From a file's table to the rows that a spec keeps, and their scores. Studies and trials both start here."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mic_core.errors import InputError, listed, quoted
from mic_core.mic.scoring import Scores, compute_scores
from mic_core.specs.base import Spec
from mic_core.tables.columns import category_column
from mic_core.tables.reshape import widen
from mic_core.tables.table import Table
from mic_core.types import Array


@dataclass(frozen=True, eq=False)
class Selection:
    table: Table
    """A row per person, with only the rows that `where` keeps."""
    scores: Scores
    """For each of those rows."""
    filtered: int
    """How many rows `where` left out."""

    @property
    def repeats(self) -> Array:
        """The rows that are left out because their id stands in an earlier one."""
        return np.zeros(len(self.scores.value), bool) if self.scores.repeats is None else self.scores.repeats

    @property
    def scored(self) -> Array:
        """The rows that can be analysed."""
        return ~np.isnan(self.scores.value) & ~self.repeats

    @property
    def undefined(self) -> Array:
        """The rows with both scores but no percentage change, since their baseline is 0 or less."""
        visits = self.scores.visits
        complete = False if visits is None else ~np.isnan(visits).any(axis=1)
        return complete & np.isnan(self.scores.value) & ~self.repeats


def as_table(data: Table | pd.DataFrame) -> Table:
    """A DataFrame is a table without labels or notes."""
    if not isinstance(data, Table | pd.DataFrame):
        raise InputError("The data must be a pandas DataFrame, such as read_table returns.")
    return data if isinstance(data, Table) else Table(data)


def select_rows(data: Table | pd.DataFrame, spec: Spec) -> Selection:
    """Reshape the table as it was read, keep the rows that `spec.where` asks for, and score them."""
    table = widen(as_table(data), **spec.reshaping) if spec.reshaping else as_table(data)
    kept = np.ones(len(table.frame), bool)
    for name, values in spec.where.items():
        column = category_column(table.frame, name)
        kept &= column.rows_with(values)
        if not kept.any():
            raise InputError(
                f"No row is left with {listed(map(quoted, values), last='or') or 'no value'} in {quoted(name)}, which "
                f"holds {listed(map(quoted, column.values)) or 'nothing'}. Widen the choice of patients."
            )
    if not kept.all():
        table = replace(table, frame=table.frame[kept])
    return Selection(table, compute_scores(table.frame, spec, table.value_labels), int((~kept).sum()))


def absent_columns(spec: Spec, table: Table) -> list[str]:
    """The columns that the spec needs and the table, before reshaping, lacks."""
    names = [str(name) for name in table.frame.columns]
    if not spec.reshaping:
        return spec.missing_columns(names)
    starts = tuple(f"{name} (" for name in names)
    absent = [spec.reshaping[part] for part in ("id", "visit") if spec.reshaping[part] not in names]
    return absent + [name for name in spec.missing_columns(names) if not name.startswith(starts)]
