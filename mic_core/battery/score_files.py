"""From the file of the controls, or of a group, to each person's scores and name."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import pandas as pd

from mic_core.battery.norms import paired_scores, single_scores
from mic_core.errors import quoted
from mic_core.patients.filters import describe_wanted, matching_rows
from mic_core.patients.ids import patient_name, repeated_rows
from mic_core.patients.reshape import widen
from mic_core.specs.battery import ScoreFile
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.columns import get_column
from mic_core.tables.table import FILE_ROW, Table
from mic_core.types import Array


@dataclass(frozen=True, eq=False)
class FileScores:
    """The people of one file."""

    scores: Array
    """(people, visits, tests)."""
    rows: pd.DataFrame
    """A row for each person."""
    labels: list[Any]
    """Each person's id, such as 17 or "site 2, id 17". Someone who lacks any part of it is named by their row."""
    repeats: int
    """How many rows were left out for repeating an id."""
    note: str
    """If the file was reshaped or filtered: which of its rows were used, and how many were not."""


def file_scores(table: Table, file: ScoreFile) -> FileScores:
    """Take the scores as `file` says. The table may have a row per visit."""
    frame, note = _row_per_person(table, file)
    visits = list(zip(*file.columns.values(), strict=True))
    if len(visits) == 1:
        scores = single_scores(frame, visits[0], missing=file.missing, real=file.real)
    else:
        scores = paired_scores(frame, *visits, missing=file.missing, real=file.real, confirmed=file.confirmed)
    in_use = [name for visit in visits for name in visit]
    repeated = repeated_rows(frame, file.repeated_ids, id=file.id_columns, in_use=in_use, id_field="id")
    labels = list(compress(_labels(frame, file.id_columns), ~repeated))
    return FileScores(scores[~repeated], frame[~repeated], labels, int(repeated.sum()), note)


def _row_per_person(table: Table, file: ScoreFile) -> tuple[pd.DataFrame, str]:
    """The rows, and a note that counts those which reshaping and filtering leave out."""
    frame = table.frame
    notes = []
    if file.reshaping:
        wide = widen(table, Reshaping(**file.reshaping))
        frame = wide.frame
        notes.append(wide.notes[-1])
    if file.where:
        kept = matching_rows(frame, file.where)
        frame = frame[kept]
        wanted = " and ".join(f"{describe_wanted(values)} in {quoted(name)}" for name, values in file.where.items())
        notes.append(f"Only the rows with {wanted} were used. Other rows: {(~kept).sum():,}.")
    return frame, " ".join(notes)


def _labels(rows: pd.DataFrame, id_columns: list[str]) -> list[Any]:
    places = rows.index if rows.index.name == FILE_ROW else range(1, len(rows) + 1)
    row_names = [f"row {place}" for place in places]
    if not id_columns:
        return row_names
    ids = pd.concat([get_column(rows, name) for name in id_columns], axis=1)
    if len(id_columns) == 1:
        labels = [_whole_if_possible(value) for value in ids.iloc[:, 0].astype(object)]
    else:
        labels = [patient_name(ids, position) for position in range(len(ids))]
    has_gap = ids.isna().any(axis=1)
    return [name if gap else label for label, name, gap in zip(labels, row_names, has_gap, strict=True)]


def _whole_if_possible(value: Any) -> Any:
    """A column of whole numbers is read as decimals if it has a gap."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def is_synthetic(table: Table) -> bool:
    """The examples say so in a heading, which also holds if they are saved and uploaded."""
    return "synthetic_id" in table.frame.columns
