"""Which columns name a patient, and who has more than one row in a table that should have one each."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from mic_core.checks import check_choice
from mic_core.errors import InputError, Remedy, listed, plain, quoted
from mic_core.patients.filters import rows_with, varies_within
from mic_core.patients.visit_names import words_of
from mic_core.tables.columns import get_column
from mic_core.tables.headings import name_key
from mic_core.tables.row_labels import is_id_name
from mic_core.tables.table import locate
from mic_core.types import Array, Codes

RESHAPED_IDS = "reshaped_ids"
"""The entry of a reshaped frame's `attrs` that lists the columns that name a patient."""

_FEWEST_IDS = 10
_MOST_ROWS_TO_AN_UNNAMED_ID = 12
"""A first column with more rows to a value holds categories, unless its name says that it is an id."""
_SITE_NAME = re.compile(
    r"(study|trial)?(site|cent(er|re|ro|rum)|zentrum|clinic|klinik|hospital|institution|practice|cohort|study)"
    r"(id|no|nr|num|number|code|name)?"
)
_VISIT_WORDS = r"\b(a?visit|event|time|timepoint|week|month|wave|session)\b"
_MEASURE_WORDS = r"param|measure|\b(test|item|question|variable)\b"
_FEWEST_REPEATS = 3
_REPEATS_TO_LOOK_AT = 2_000


class RepeatedIdsError(InputError):
    """Ids repeat in a table that should have a row per patient. A page also offers to reshape it."""


def names_a_visit(name: object) -> bool:
    """Whether a column with this name says of which visit a row is."""
    return re.search(_VISIT_WORDS, words_of(name)) is not None


def names_a_measure(name: object) -> bool:
    """Whether a column with this name says which score a row holds, as PARAMCD does."""
    return re.search(_MEASURE_WORDS, words_of(name)) is not None


def is_site_name(name: object) -> bool:
    """Whether a column with this name says where a patient was recruited."""
    return _SITE_NAME.fullmatch(name_key(name)) is not None


def id_columns(frame: pd.DataFrame, stated: Sequence[str] = (), in_use: Collection[str] = ()) -> pd.DataFrame | None:
    """The columns that together name a patient, or None if the table has no ids.

    They are the `stated` ones, or those that the table was reshaped by. Failing both, one column is looked for, though
    not among those `in_use`.
    """
    reshaped_by = [name for name in frame.attrs.get(RESHAPED_IDS, ()) if name in frame.columns]
    if set(stated) <= set(reshaped_by):
        stated = reshaped_by
    if stated:
        return pd.concat([get_column(frame, name) for name in stated], axis=1)
    position = _position_of_id(frame, in_use)
    return None if position is None else frame.iloc[:, [position]]


def number_patients(ids: pd.DataFrame) -> Array:
    """Number the patients in the order of their first rows. A row with a gap in any of the columns gets -1."""
    numbers = ids.groupby(list(ids.columns), sort=False, observed=True).ngroup()
    return numbers.fillna(-1).to_numpy(int)


def patient_name(ids: pd.DataFrame, position: int) -> str:
    """The id in one row, such as "17", or "site 2, id 17"."""
    if ids.shape[1] == 1:
        return plain(ids.iat[position, 0])
    return ", ".join(f"{name} {plain(ids.iat[position, place])}" for place, name in enumerate(ids.columns))


def columns_that_part_rows(frame: pd.DataFrame, groups: Array, but_not: Collection[str]) -> list[str]:
    """The columns that best tell apart the rows of one group, as a site does whose ids start again at 1.

    Such a column has no gaps, and one group has most of its values. That is not so for an age or a score.
    """
    repeated_groups = np.flatnonzero(np.bincount(groups[groups >= 0]) > 1)[:_REPEATS_TO_LOOK_AT]
    if not len(repeated_groups):
        return []
    repeated = np.isin(groups, repeated_groups)
    rows_told_apart = {}
    for name in frame.columns.drop_duplicates(keep=False):
        if name in but_not or frame[name][repeated].isna().mean() > 0.01:
            continue
        values_each = frame[name][repeated].groupby(groups[repeated]).nunique()
        is_systematic = len(repeated_groups) >= _FEWEST_REPEATS and 2 * values_each.max() >= frame[name].nunique()
        if (values_each > 1).mean() >= 0.5 and (is_systematic or is_site_name(name)):
            rows_told_apart[name] = values_each.sum()
    return [name for name, count in rows_told_apart.items() if count == max(rows_told_apart.values())]


def sites_remedy(site: str, changes: dict[str, object]) -> Remedy:
    """The answer that each site numbers its own patients."""
    help = "The two columns together name a patient."
    return Remedy(f"The ids start again at each {quoted(site)}", help, changes)


def filtered_sites(frame: pd.DataFrame, where: Codes, people: Array, id: Collection[str]) -> list[str]:
    """The columns of a filter that may be sites whose ids start again. `people` numbers the ids.

    An id that such a filter leaves without a row is a patient of another site. By any other filter it is a dropout.
    """
    sites = []
    for name, values in where.items():
        kept_people = people[rows_with(frame, name, values)]
        loses_an_id = not np.isin(people[people >= 0], kept_people).all()
        is_shared = varies_within(pd.factorize(get_column(frame, name))[0], people)
        if not (loses_an_id and is_shared) or names_a_visit(name) or names_a_measure(name):
            continue
        if is_site_name(name) or _all_vary(frame, people, id):
            sites.append(name)
    return sites


def _all_vary(frame: pd.DataFrame, people: Array, id: Collection[str]) -> bool:
    """Whether nothing, such as the arm or the sex, shows that the rows of one id belong to one patient."""
    columns = (pd.factorize(column)[0] for name, column in frame.items() if name not in id)
    return all(varies_within(codes[codes >= 0], people[codes >= 0]) for codes in columns if codes.max() > 0)


def check_ids_across_sites(frame: pd.DataFrame, where: Codes, in_use: Collection[str]) -> None:
    """Ask whether an id that occurs at two sites is one patient, if a filter would hide that it does."""
    ids = id_columns(frame, in_use=[*in_use, *where])
    if ids is None or ids.shape[1] > 1:
        return
    (id,) = ids.columns
    for site in filtered_sites(frame, where, number_patients(ids), [id]):
        raise InputError(
            f"The same values of {quoted(id)} occur under different values of {quoted(site)}. The ids may start again "
            "at each, so that one id stands for several patients. Say what names a patient.",
            hint=f"patient_id={[site, id]} or patient_id={[id]}",
            remedies=[
                sites_remedy(site, {"patient_id": [site, id]}),
                Remedy("An id is always the same patient", "Wherever they were seen.", {"patient_id": [id]}),
            ],
        )


def repeated_rows(
    frame: pd.DataFrame,
    choice: str | None,
    *,
    among: Array | None = None,
    id: Sequence[str] = (),
    in_use: Collection[str] = (),
    id_field: str = "patient_id",
) -> Array:
    """Mark the rows to leave out because an earlier row has their id.

    `choice` is "first", "all", or None to ask if any id is repeated. Only the rows that `among` marks are compared.
    `id` and `in_use` are as for `id_columns`, and `id_field` is the field of the spec that holds `id`.
    """
    repeats = np.zeros(len(frame), bool)
    if choice is not None and check_choice(choice, "choice for repeated ids", ("first", "all")) == "all":
        return repeats
    if (ids := id_columns(frame, id, in_use)) is None:
        return repeats
    rows = np.arange(len(frame)) if among is None else np.flatnonzero(among)
    patients = number_patients(ids.iloc[rows])
    repeats[rows] = pd.Series(patients).duplicated().to_numpy() & (patients >= 0)
    if choice is None and repeats.any():
        first_repeated = patients[repeats[rows]][0]
        own_rows = rows[patients == first_repeated]
        where = listed((locate(frame, int(row)) for row in own_rows), most=3)
        parting = columns_that_part_rows(frame.iloc[rows], patients, but_not=[*ids.columns, *in_use])
        sites = [name for name in parting if not names_a_visit(name) and not names_a_measure(name)][:2]
        raise RepeatedIdsError(
            f"The id {quoted(patient_name(ids, own_rows[0]))} of {listed(map(quoted, ids.columns))} is in {where}. "
            f"Rows that repeat an earlier id: {repeats.sum():,} of {len(rows):,}. Someone who is counted twice makes "
            "the result look more certain than it is. Say what these rows are, or which of them count.",
            hint=f"repeated_ids='first' or 'all', to_wide, or {id_field}= if the ids start again at each site",
            remedies=[
                *(sites_remedy(site, {id_field: [site, *ids.columns]}) for site in sites),
                Remedy("Keep the first row of each id", "The others are left out.", {"repeated_ids": "first"}),
                Remedy("Keep all rows", "Each row is a case of its own, such as a knee.", {"repeated_ids": "all"}),
            ],
        )
    return repeats


def _position_of_id(frame: pd.DataFrame, in_use: Collection[str]) -> int | None:
    """Of the columns that are named like an id, the one that tells most rows apart. Failing those, the first column."""
    distinct = {
        position: frame.iloc[:, position].nunique()
        for position, name in enumerate(frame.columns)
        if is_id_name(name, first=position == 0) and name not in in_use
    }
    for position, count in sorted(distinct.items(), key=lambda entry: -entry[1]):
        # A "study id" with few values names the study, and with many it names the patient.
        names_a_site = is_site_name(frame.columns[position]) and count * _MOST_ROWS_TO_AN_UNNAMED_ID < len(frame)
        if count > 1 and not names_a_site:
            return position
    return 0 if frame.columns[0] not in in_use and _first_column_holds_ids(frame) else None


def _first_column_holds_ids(frame: pd.DataFrame) -> bool:
    """In any language: whether it holds codes that seldom repeat, or tells rows apart as well as all columns do."""
    first = frame.iloc[:, 0].dropna()
    distinct = first.nunique()
    if distinct == len(first) or distinct < max(_FEWEST_IDS, len(first) / _MOST_ROWS_TO_AN_UNNAMED_ID):
        return False
    if distinct >= 0.9 * len(first) and first.astype(str).str.fullmatch(r"[A-Za-z]+[-_ ]?\d[\d_-]*").all():
        return True
    return len(frame[frame.iloc[:, 0].notna()].drop_duplicates()) == distinct
