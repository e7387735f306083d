"""A few patients as they are analysed, for the user to check. It is patient data, so no report holds it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mic_core.errors import plain
from mic_core.patients.ids import id_columns
from mic_core.patients.scoring import Scores
from mic_core.specs.base import Scoring
from mic_core.tables.table import FILE_ROW
from mic_core.types import Array

AT_EACH_END = 3


@dataclass(frozen=True, eq=False)
class Preview:
    """The first and the last few patients."""

    columns: list[tuple[str, list[str]]]
    """Each heading with its cells as text. A row of "…" stands for the patients between."""
    patients: int
    without_result: int


def preview_patients(
    frame: pd.DataFrame,
    scoring: Scoring,
    scores: Scores,
    *,
    before: Mapping[str, Array],
    after: Mapping[str, Array],
) -> Preview:
    """`frame` has a row for each of the `scores`. So have the columns `before` and `after` them, such as the arm."""
    rows = np.arange(len(frame)) if scores.repeats is None else np.flatnonzero(~scores.repeats)
    is_cut = len(rows) > 2 * AT_EACH_END
    shown = np.concatenate([rows[:AT_EACH_END], rows[-AT_EACH_END:]]) if is_cut else rows
    columns = []
    for heading, values in (*_ids(frame, scoring), *before.items(), *_scores(scoring, scores), *after.items()):
        cells = ["" if pd.isna(value) else plain(value) for value in np.asarray(values[shown], object)]
        columns.append((heading, [*cells[:AT_EACH_END], "…", *cells[AT_EACH_END:]] if is_cut else cells))
    return Preview(columns, len(rows), int(np.isnan(scores.value[rows]).sum()))


def _ids(frame: pd.DataFrame, scoring: Scoring) -> list[tuple[str, Array]]:
    ids = id_columns(frame, scoring.patient_id, scoring.columns)
    if ids is not None:
        return [(str(name), column.array) for name, column in ids.items()]
    return [("Row", frame.index.to_numpy() if frame.index.name == FILE_ROW else np.arange(1, len(frame) + 1))]


def _scores(scoring: Scoring, scores: Scores) -> list[tuple[str, Array]]:
    """Each visit's score under the name of its column, and then the change."""
    visits = [columns for columns in (scoring.baseline, scoring.follow_up, scoring.score) if columns]
    columns = []
    for place, names in enumerate(visits):
        assert scores.visits is not None
        heading = str(names[0]) if len(names) == 1 else f"{scoring.combine.capitalize()} of {names[0]}, …"
        columns.append((heading, scores.visits[:, place].round(4)))
    if scoring.is_state:
        return columns
    heading = "Change, % of baseline" if scoring.change_as == "percent" else "Change"
    if scoring.change is not None:
        heading = f"Change, from {scoring.change}"
    return [*columns, (heading, scores.value.round(4))]
