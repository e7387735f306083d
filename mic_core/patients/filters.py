"""Keep the rows that have certain values, without losing sight of the patients who have no such row."""

import numpy as np
import pandas as pd

from mic_core.errors import InputError, listed, quoted
from mic_core.tables.columns import as_list, category_column
from mic_core.types import Array, Codes


def rows_with(frame: pd.DataFrame, name: str, values: object) -> Array:
    """Marks the rows that have one of these values in the column. None stands for an empty cell."""
    column, wanted = category_column(frame, name), as_list(values)
    answers = [value for value in wanted if not pd.isna(value)]
    return column.rows_with(answers) | ((column.codes < 0) & (len(answers) < len(wanted)))


def matching_rows(frame: pd.DataFrame, where: Codes) -> Array:
    """Marks the rows that meet every condition. Raises InputError if there are none."""
    kept = np.ones(len(frame), bool)
    for name, values in where.items():
        kept &= rows_with(frame, name, values)
        if not kept.any():
            held = listed(map(quoted, category_column(frame, name).values)) or "nothing"
            raise InputError(
                f"No row is left with {describe_wanted(values) or 'no value'} in {quoted(name)}, which holds {held}. "
                "Widen the choice of patients."
            )
    return kept


def describe_wanted(values: object) -> str:
    """The values of one condition, for a sentence."""
    return listed(("an empty cell" if pd.isna(value) else quoted(value) for value in as_list(values)), last="or")


def rows_of_chosen_patients(frame: pd.DataFrame, where: Codes, people: Array) -> Array:
    """Marks the rows that meet the conditions about the patient, such as their sex. `people` numbers the patients.

    A condition on a column that differs between a patient's rows, such as the visit, only chooses among those rows.
    """
    about_patients = {
        name: values for name, values in where.items() if not varies_within(category_column(frame, name).codes, people)
    }
    return matching_rows(frame, about_patients)


def varies_within(codes: Array, groups: Array) -> bool:
    """Whether two rows of one group have different codes. Groups are numbered from 0, and -1 is no group."""
    codes, groups = codes[groups >= 0], groups[groups >= 0]
    any_code = np.empty(groups.max(initial=0) + 1, codes.dtype)
    any_code[groups] = codes
    return bool((any_code[groups] != codes).any())


def value_per_patient(column: pd.Series, people: Array) -> pd.Series | None:
    """Each patient's value, by their number, if the column never has two values for one patient."""
    codes, _ = pd.factorize(column)
    filled = (codes >= 0) & (people >= 0)
    if varies_within(codes[filled], people[filled]):
        return None
    values = column[filled].set_axis(people[filled])
    return values[~values.index.duplicated()]
