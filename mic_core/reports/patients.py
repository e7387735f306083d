"""Table 1 of a report: the patients, in groups, by their scores and by columns that the user picks."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from mic_core.errors import quoted
from mic_core.patients.characteristics import characteristic, numbers_to_average
from mic_core.patients.selection import Selection
from mic_core.patients.wording import labels_by_key
from mic_core.reports.names import column_name
from mic_core.reports.numbers import NOTHING, Scale, percent
from mic_core.reports.small_groups import is_described
from mic_core.specs.base import Spec
from mic_core.tables.columns import natural_order
from mic_core.tables.table import Table
from mic_core.trial.patients import TrialPatients
from mic_core.types import Array


def patients_table(
    selection: Selection | TrialPatients, spec: Spec, columns: Sequence[str], groups: Mapping[str, Array]
) -> pd.DataFrame:
    """`groups` marks the selected rows of each column of the table. Empty groups are left out."""
    groups = {name: rows for name, rows in groups.items() if rows.any()}
    rows = [["Patients", *(f"{marked.sum():,}" for marked in groups.values())]]
    if (visits := selection.scores.visits) is not None:
        names = ["Score"] if spec.is_state else ["Baseline score", "Follow-up score"]
        rows += [_means(name, scores, groups) for name, scores in zip(names, visits.T, strict=True)]
    for name in columns:
        rows += _describe(selection.table, name, spec, groups)
    return pd.DataFrame(rows, columns=["Characteristic", *groups])


def _describe(table: Table, name: str, spec: Spec, groups: Mapping[str, Array]) -> Iterator[list[str]]:
    column = characteristic(table, name, spec)
    title = column_name(table, name)
    categories = {}
    if (numbers := numbers_to_average(column)) is not None:
        yield _means(title, numbers, groups)
    else:
        labels = labels_by_key(table.value_labels.get(name, {}))
        categories = {
            code: quoted(labels.get(column.keys[code], column.values[code])) for code in natural_order(column)
        }
    described = [rows for rows in groups.values() if is_described(rows.sum())]
    for code, category in (categories | {-1: "missing"}).items():
        has_it = column.codes == code
        # A row of zeros would show that the category belongs to a patient who is not described.
        if any(has_it[rows].any() for rows in described):
            yield [f"{title}: {category}", *(_count(has_it[rows]) for rows in groups.values())]


def _count(marked: Array) -> str:
    return f"{marked.sum():,} ({percent(marked.mean())})" if is_described(len(marked)) else NOTHING


def _means(title: str, values: Array, groups: Mapping[str, Array]) -> list[str]:
    scale = Scale.of(float(np.nanstd(values)) or 1)
    cells = []
    for rows in groups.values():
        known = values[rows & ~np.isnan(values)]
        if not is_described(len(known)):
            cells.append(NOTHING)
            continue
        own_count = f", n = {len(known):,}" if len(known) < rows.sum() else ""
        cells.append(f"{scale(known.mean())} ({scale(known.std(ddof=1))}){own_count}")
    return [f"{title}, mean (SD)", *cells]
