"""Join a long table's rows into one for each patient, and mark the cells in which they disagree."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError, listed, plain, quoted
from mic_core.patients.filters import value_per_patient
from mic_core.patients.ids import patient_name
from mic_core.patients.long_files import NEARLY_ALL, share_constant
from mic_core.patients.visit_names import names_the_baseline
from mic_core.patients.wide_names import wide_name
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.columns import Categories, category_column, get_column
from mic_core.tables.limits import MAX_COLUMNS
from mic_core.tables.questions import Clash
from mic_core.tables.table import locate
from mic_core.types import Array

_MOST_ARM_CODES = 4


class LongRows:
    """A long table's rows, with the number of the patient that each belongs to."""

    def __init__(
        self, frame: pd.DataFrame, people: Array, ids: pd.DataFrame, visits: Categories, choices: Reshaping
    ) -> None:
        self.frame, self.people, self.ids, self.visits, self.choices = frame, people, ids, visits, choices
        self.others = frame.loc[:, ~frame.columns.isin(choices.key_columns)]
        if choices.measure is None:
            self.measures = Categories(np.zeros(len(frame), int), [], [])
        else:
            self.measures = category_column(frame, choices.measure)
        if len(self.measures.values) > MAX_COLUMNS // 2:
            raise InputError(
                f"The column {quoted(choices.measure)} names {len(self.measures.values):,} measures, and the limit is "
                f"{MAX_COLUMNS // 2:,}. Choose the column that says which score or question a row holds."
            )

    @cached_property
    def facts(self) -> dict[int, pd.Series]:
        """The columns that describe the patient, such as the arm, by position. Each has a value per patient.

        Such a column never varies within a patient. That is also true of a score or an anchor that was recorded at one
        visit only, which must not be copied to another. So a column that patients have once counts only if it holds
        categories, and was recorded no later than the baseline visit.
        """
        visits = self.visits
        by_baseline = visits.codes < 0
        if self.choices.baseline is not None:
            visit_order = pd.factorize(visits.codes)[0]
            by_baseline |= visit_order <= visit_order[visits.rows_with(self.choices.visits[0])].max()
        facts = {}
        for position, (_, column) in enumerate(self.others.items()):
            if (values := value_per_patient(column, self.people)) is None:
                continue
            filled = column.notna().to_numpy()
            is_category = not pd.api.types.is_numeric_dtype(column) or values.nunique() <= _MOST_ARM_CODES
            visits_each = pd.Series(visits.codes[filled]).groupby(self.people[filled]).nunique()
            if (visits_each > 1).mean() >= 0.25 or (is_category and by_baseline[filled].all()):
                facts[position] = values
        return facts

    def unvarying_columns(self, positions: Array) -> pd.DataFrame:
        """For a baseline in a column: each patient's one value, from any of the rows at these positions.

        So someone who lacks the follow-up visit keeps their baseline and their arm.
        """
        parts = []
        for position, (name, column) in enumerate(self.others.items()):
            if position in self.facts:
                parts.append(self.facts[position].rename(name))
            elif names_the_baseline(name) and self.choices.measure is not None:
                for code, measure in enumerate(self.measures.values):
                    rows = positions[self.measures.codes[positions] == code]
                    parts.append(self._one_value_each(column, rows).rename(wide_name(plain(measure), name)))
            elif share_constant(column.iloc[positions], self.people[positions]) >= NEARLY_ALL:
                parts.append(self._one_value_each(column, positions).rename(name))
        everyone = range(len(self.ids))
        return pd.concat([pd.DataFrame(index=everyone), *(part.reindex(everyone) for part in parts)], axis=1)

    def _one_value_each(self, column: pd.Series, positions: Array) -> pd.Series:
        fault = f"has more than one value of {quoted(column.name)}"
        return self._one_row_each(column.iloc[positions].to_frame(), positions, fault, may_be_unused=True).iloc[:, 0]

    def at_visit(self, positions: Array, event: Any) -> pd.DataFrame:
        """A row for every patient, from the rows at these positions. Columns have their names in the long table."""
        everyone, by_measure = range(len(self.ids)), self.choices.measure is not None
        fault = f"has the visit {quoted(event)} more than once"
        part = self.others.iloc[positions].set_axis(range(self.others.shape[1]), axis=1)
        if by_measure:
            # A column that differs between the measures of a visit belongs to none of them alone.
            part = part[[j for j in part if value_per_patient(part[j], self.people[positions]) is not None]]
            part = part.groupby(self.people[positions]).first()
        else:
            part = self._one_row_each(part, positions, fault, may_be_unused=False)
        part = part.reindex(everyone)
        if self.choices.baseline is None:
            part = part.drop(columns=list(self.facts), errors="ignore")
        else:
            for position, values in self.facts.items():
                part[position] = values.reindex(everyone)
        parts = [part.set_axis(self.others.columns[part.columns.to_numpy(int)], axis=1)]
        if self.choices.value is not None:
            values = get_column(self.frame, self.choices.value)
            for code, name in enumerate(self.measures.values):
                rows = positions[self.measures.codes[positions] == code]
                one = self._one_row_each(values.iloc[rows].to_frame(plain(name)), rows, fault, may_be_unused=True)
                parts.append(one.reindex(everyone).infer_objects())
        return pd.concat(parts, axis=1)

    def count_repeats(self, positions: Array) -> int:
        """How many of these rows have the patient and the measure of an earlier one."""
        return int(
            pd.MultiIndex.from_arrays([self.people[positions], self.measures.codes[positions]]).duplicated().sum()
        )

    def _one_row_each(self, part: pd.DataFrame, positions: Array, fault: str, *, may_be_unused: bool) -> pd.DataFrame:
        """Each column's value from whichever of a patient's rows has one.

        `part` holds the rows at `positions`, and `fault` says what is wrong with a patient whose rows disagree.
        """
        part, keep = part.set_axis(self.people[positions]), self.choices.repeated_visits
        if not part.index.has_duplicates:
            return part

        def clash(rows: Array) -> Clash:
            person = part.index[rows.argmax()]
            where = listed(locate(self.frame, int(row)) for row in positions[rows & (part.index == person)])
            return Clash(
                f"The id {quoted(patient_name(self.ids, person))} {fault}, in {where}. If these are different "
                "patients, as when ids start again at each site, choose the column that tells them apart as part of "
                "the id."
            )

        groups = part.groupby(level=0)
        merged = groups.last() if keep == "last" else groups.first()
        if keep is not None:
            return merged
        filled = groups.count()
        common = filled.loc[:, (filled > 0).mean() >= 0.5]
        # With none of the usual columns to tell them apart, the rows are the same visit twice.
        if not may_be_unused and common.size and (common > 1).any().all():
            raise clash(part.index == (common > 1).sum(axis=1).idxmax()).question()
        for name in filled.columns[(filled > 1).any()]:
            if (differ := groups[name].nunique() > 1).any():
                cells = merged[name].to_numpy(object, copy=True)
                cells[differ.to_numpy()] = clash(part.index.isin(differ.index[differ]) & part[name].notna().to_numpy())
                merged[name] = pd.Series(cells, merged.index, dtype=object)
        return merged
