"""Table 1 of a report: the patients, in groups, by their scores and by columns that the user picks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError, quoted
from mic_core.patients.selection import Selection
from mic_core.patients.wording import labels_by_key
from mic_core.reports.numbers import NOTHING, Scale, percent
from mic_core.specs.base import Spec
from mic_core.tables.columns import category_column, natural_order
from mic_core.trial.patients import TrialPatients
from mic_core.types import Array

MOST_CATEGORIES = 12


def patients_table(
    selection: Selection | TrialPatients, spec: Spec, columns: Sequence[str], groups: Mapping[str, Array]
) -> pd.DataFrame:
    """`groups` marks the selected rows of each column of the table. Empty groups are left out."""
    groups = {name: rows for name, rows in groups.items() if rows.any()}
    rows = [["Patients", *(f"{marked.sum():,}" for marked in groups.values())]]
    names = ["Score"] if spec.is_state else ["Baseline score", "Follow-up score"]
    for name, scores in zip(names, () if selection.scores.visits is None else selection.scores.visits.T, strict=False):
        rows.append(_means(name, scores, groups))
    for name in columns:
        rows += _describe(selection, name, spec.missing.get(name, ()), groups)
    return pd.DataFrame(rows, columns=["Characteristic", *groups])


def _describe(
    selection: Selection | TrialPatients, name: str, missing: Iterable[Any], groups: Mapping[str, Array]
) -> Iterator[list[str]]:
    table = selection.table
    column, title = category_column(table.frame, name, missing=missing), quoted(table.variable_labels.get(name, name))
    if len(column.values) > MOST_CATEGORIES:
        if not all(isinstance(key, float) for key in column.keys):
            # Names or remarks would put single patients into the report.
            raise InputError(
                f"The column {quoted(name)} has text, and more than {MOST_CATEGORIES} different values. Describe the "
                "patients by numbers, or by columns with a few categories."
            )
        yield _means(title, np.array([*column.keys, np.nan])[column.codes], groups)
    else:
        labels = labels_by_key(table.value_labels.get(name, {}))
        for code in natural_order(column):
            answer = quoted(labels.get(column.keys[code], column.values[code]))
            yield [f"{title}: {answer}", *(_count(column.codes[rows] == code) for rows in groups.values())]
    if (column.codes < 0).any():
        yield [f"{title}: missing", *(_count(column.codes[rows] < 0) for rows in groups.values())]


def _count(marked: Array) -> str:
    return f"{marked.sum():,} ({percent(marked.mean())})"


def _means(title: str, values: Array, groups: Mapping[str, Array]) -> list[str]:
    scale, cells = Scale.of(float(np.nanstd(values)) or 1), []
    for rows in groups.values():
        known = values[rows & ~np.isnan(values)]
        # One or two patients' mean would be close to their own value.
        cells.append(f"{scale(known.mean())} ({scale(known.std(ddof=1))})" if len(known) > 2 else NOTHING)
    return [f"{title}, mean (SD)", *cells]
