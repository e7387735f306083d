"""From a file's table to the rows that a spec keeps, and their scores. Studies and trials both start here."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mic_core.errors import plain
from mic_core.patients.filters import matching_rows, rows_of_chosen_patients
from mic_core.patients.ids import check_ids_across_sites, id_columns, number_patients
from mic_core.patients.reshape import widen
from mic_core.patients.scoring import Scores, compute_scores
from mic_core.patients.wording import labels_by_key
from mic_core.specs.base import Spec
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.columns import category_column, get_column
from mic_core.tables.row_labels import is_id_name
from mic_core.tables.table import Table, as_table
from mic_core.types import Array


@dataclass(frozen=True, eq=False)
class Selection:
    table: Table
    """A row per person, with only the rows that `where` keeps."""
    scores: Scores
    """For each of those rows."""
    filtered: int
    """How many rows `where` left out."""
    rows: Array
    """Marks the selected rows in the whole table, after any reshaping."""
    filters_patients: bool = True
    """Whether the rows that were left out are whole patients. In a file with a row per visit they need not be."""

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


def select_rows(data: Table | pd.DataFrame, spec: Spec) -> Selection:
    """Reshape the table as it was read, keep the rows that `spec.where` asks for, and score them."""
    table = as_table(data)
    if spec.reshaping:
        table = widen(table, Reshaping(**spec.reshaping))
    frame = table.frame
    kept = matching_rows(frame, spec.where)
    # An answer about repeated rows does not say whom a filter on the site leaves out.
    if spec.where and not spec.patient_id:
        check_ids_across_sites(frame, spec.where, spec.columns)
    people = None if kept.all() else _patients_of_long_file(frame, spec)
    if people is not None:
        frame, kept = _with_dropouts(frame, spec, kept, people)
    frame = frame if kept.all() else frame[kept]
    scores = compute_scores(frame, spec, table.value_labels)
    return Selection(_named(replace(table, frame=frame), spec), scores, int((~kept).sum()), kept, people is None)


def _named(table: Table, spec: Spec) -> Table:
    """The table with the user's names in the place of the file's own labels."""
    codes = {name: labels_by_key(table.value_labels.get(name, {}), own) for name, own in spec.value_names.items()}
    columns = table.variable_labels | dict(spec.column_names)
    return replace(table, variable_labels=columns, value_labels=table.value_labels | codes)


def _patients_of_long_file(frame: pd.DataFrame, spec: Spec) -> Array | None:
    """The number of each row's patient, if most patients have several rows."""
    if (ids := id_columns(frame, spec.patient_id, [*spec.columns, *spec.where])) is None:
        return None
    people = number_patients(ids)
    is_long = np.median(np.bincount(people[people >= 0], minlength=1)) > 1
    # A first column such as "surgeon_id" names no patient, if the user says that each row is a case of its own.
    names_patients = spec.repeated_ids != "all" or spec.patient_id or is_id_name(ids.columns[0])
    return people if is_long and names_patients else None


def _with_dropouts(frame: pd.DataFrame, spec: Spec, kept: Array, people: Array) -> tuple[pd.DataFrame, Array]:
    """In a long file, a filter on the visit leaves a dropout without a row. Each keeps one, emptied of its scores."""
    lost = rows_of_chosen_patients(frame, spec.where, people) & (people >= 0) & ~np.isin(people, people[kept])
    stand_ins = lost & ~pd.Series(np.where(lost, people, -1)).duplicated().to_numpy()
    frame = frame.copy(deep=False)
    for name in spec.columns:
        frame[name] = get_column(frame, name).mask(stand_ins)
    return frame, kept | stand_ins


def absent_columns(spec: Spec, table: Table) -> list[str]:
    """The columns that the spec needs and the table, before reshaping, lacks."""
    names = [str(name) for name in table.frame.columns]
    if not spec.reshaping:
        return spec.missing_columns(names)
    reshaping = Reshaping(**spec.reshaping)
    if absent := [name for name in (*reshaping.key_columns, *(reshaping.where or ())) if name not in names]:
        return absent
    measures = [] if reshaping.measure is None else category_column(table.frame, reshaping.measure).values
    starts = tuple(f"{plain(name)} (" for name in (*names, *measures))
    return [name for name in spec.missing_columns(names) if not name.startswith(starts)]
