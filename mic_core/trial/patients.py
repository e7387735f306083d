"""From a table to the patients of each arm, with every row that is not used counted."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError, Remedy, listed, plain, quoted
from mic_core.patients.ids import repeated_rows
from mic_core.patients.scoring import Scores
from mic_core.patients.selection import Selection, select_rows
from mic_core.patients.wording import labels_by_key
from mic_core.specs.trial import ArmsSpec, TrialSpec
from mic_core.tables.columns import Categories, category_column, category_keys, natural_order
from mic_core.tables.table import Table
from mic_core.types import Array

MOST_ARMS = 12
EVERYONE = "All patients"

_CONTROL = {"control", "controls", "ctrl", "placebo", "sham", "vehicle", "usual", "tau", "soc", "comparator"}
_CONTROL |= {"untreated", "waitlist", "waiting", "wait"}
_BESIDE_CONTROL = {"group", "arm", "care", "treatment", "as", "list", "only", "alone", "matching", "standard", "of"}
_CONTROL_PHRASES = {"standard care", "standard of care", "no treatment", "routine care"}


@dataclass(frozen=True, eq=False)
class TrialPatients:
    """Every array has an entry for each row of `table`."""

    table: Table
    """A row per person, with only the rows that `where` keeps."""
    scores: Scores
    arms: list[Any]
    """With the reference first."""
    names: list[str]
    """The arms as a reader knows them: by the file's labels, where it has them."""
    arm: Array
    """Each row's position in `arms`, or -1 if the row is left out."""
    left_out: dict[str, int]
    """Rows that are in no arm: "filtered" by `where`, "repeated" ids, and those with "no_arm"."""
    filters_patients: bool
    """Whether the filtered rows are whole patients."""

    def count(self, rows: Array) -> Array:
        """How many of the marked rows are in each arm."""
        return np.bincount(self.arm[rows & (self.arm >= 0)], minlength=len(self.arms))

    @property
    def index(self) -> pd.Index:
        """For a table with a row per arm."""
        return pd.Index(self.arms, name="arm", dtype=object)

    def to_frame(self) -> pd.DataFrame:
        """Each row's arm and scores, under the table's index."""
        arm = pd.Categorical.from_codes(self.arm, self.index.rename(None))
        visits = np.empty((len(arm), 0)) if self.scores.visits is None else self.scores.visits
        names = ("baseline", "follow_up") if visits.shape[1] == 2 else ("score",)
        return pd.DataFrame({"arm": arm, **dict(zip(names, visits.T, strict=False))}, index=self.table.frame.index)


def arm_names(table: Table, column: str, arms: list[Any]) -> list[str]:
    """The file's label for each arm, or else the value itself. Labels that repeat would merge arms, and are ignored."""
    labels = labels_by_key(table.value_labels.get(column, {}))
    names = [labels.get(key, plain(arm)) for arm, key in zip(arms, category_keys(arms), strict=True)]
    return names if len(set(names)) == len(names) else [plain(arm) for arm in arms]


def evident_control(names: list[str]) -> int | None:
    """The position of the arm that is evidently the control, or None unless there is exactly one.

    Its whole name has to say so: "Usual care" does, and "Exercise + usual care" does not. In a column of 0 and 1, or of
    no and yes, the control is the arm without the treatment.
    """
    folded = [name.casefold() for name in names]
    for without, with_it in (("0", "1"), ("no", "yes"), ("false", "true")):
        if set(folded) <= {without, with_it} and without in folded:
            return folded.index(without)
    controls = []
    for place, name in enumerate(folded):
        words = re.findall(r"[^\W\d_]+", name)
        only_control = set(words) & _CONTROL and set(words) <= _CONTROL | _BESIDE_CONTROL
        if only_control or " ".join(words) in _CONTROL_PHRASES:
            controls.append(place)
    return controls[0] if len(controls) == 1 else 0 if len(names) == 1 else None


def select_patients(data: Table | pd.DataFrame, spec: ArmsSpec) -> TrialPatients:
    """Sort the rows of a table, as it was read, into arms."""
    selection = select_rows(data, spec)
    table, repeats = selection.table, _repeats(selection, spec)
    arms, names, arm = [EVERYONE], [EVERYONE], np.zeros(len(repeats), int)
    if spec.arm is not None:
        column = category_column(table.frame, spec.arm, missing=spec.missing.get(spec.arm, ()))
        order = _arm_order(table, spec.arm, column, spec)
        arms = [column.values[place] for place in order]
        names = arm_names(table, spec.arm, arms)
        arm = np.append(np.argsort(order), -1)[column.codes]
        if not (selection.scored & (arm >= 0)).any():
            raise InputError(f"No patient has both an arm in {quoted(spec.arm)} and {spec.describe()}.")
    left_out = {"filtered": selection.filtered, "repeated": repeats.sum(), "no_arm": (~repeats & (arm < 0)).sum()}
    counts = {reason: int(count) for reason, count in left_out.items()}
    return TrialPatients(
        table, selection.scores, arms, names, np.where(repeats, -1, arm), counts, selection.filters_patients
    )


def _repeats(selection: Selection, spec: ArmsSpec) -> Array:
    """Marks the rows that repeat an id, dropouts included. Of an id's rows, the first with a score is kept."""
    frame, scored = selection.table.frame, selection.scored
    if (scored | selection.repeats).all():
        return selection.repeats
    order = np.argsort(~scored, kind="stable") if spec.repeated_ids else np.arange(len(frame))
    repeats = selection.repeats.copy()
    again = repeated_rows(
        frame.iloc[order], spec.repeated_ids, id=spec.patient_id, in_use=[*spec.columns, spec.arm or ""]
    )
    repeats[order] |= again & ~scored[order]
    return repeats


def _arm_order(table: Table, name: str, column: Categories, spec: ArmsSpec) -> list[int]:
    reference = spec.reference
    if not column.values:
        raise InputError(f"The column {quoted(name)} is empty, so it puts nobody in an arm. Choose another column.")
    if len(column.values) > MOST_ARMS:
        raise InputError(
            f"The column {quoted(name)} has {len(column.values):,} different values, and a trial can have at most "
            f"{MOST_ARMS} arms here. Choose the column that holds the treatment."
        )
    order = natural_order(column)
    names = arm_names(table, name, [column.values[place] for place in order])
    if reference is None:
        control = evident_control(names)
        # Jacobson and Truax's categories alone compare no arms.
        if control is None and isinstance(spec, TrialSpec):
            raise InputError(
                f"Which arm of {quoted(name)} is the reference, such as placebo or usual care? The others are compared "
                "with it.",
                hint="reference=",
                remedies=[
                    Remedy(quoted(arm), "Compare the other arms with this one.", {"reference": column.values[place]})
                    for place, arm in zip(order, names, strict=True)
                ],
            )
        first = order[control or 0]
    elif (key := category_keys([reference])[0]) in column.keys:
        first = column.keys.index(key)
    else:
        raise InputError(
            f"The reference arm is empty: no patient has {quoted(reference)} in {quoted(name)}, which holds "
            f"{listed(map(quoted, column.values), most=MOST_ARMS)}. Choose one of those."
        )
    return [first, *(place for place in order if place != first)]
