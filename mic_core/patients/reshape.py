"""A long file, with a row per visit or per visit and measure, to a table with a row per patient."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError, Remedy, count_of, listed, plain, quoted
from mic_core.patients.filters import matching_rows, rows_of_chosen_patients, varies_within
from mic_core.patients.ids import RESHAPED_IDS, filtered_sites, number_patients, patient_name
from mic_core.patients.long_rows import LongRows
from mic_core.patients.repeated_visits import check_one_row_per_visit
from mic_core.patients.wide_names import RESHAPED_VISITS, wide_name
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.columns import Categories, category_column, get_column
from mic_core.tables.table import Table, as_table
from mic_core.types import Array, Codes


def to_wide(
    frame: pd.DataFrame,
    *,
    id: str | Sequence[str],
    visit: str,
    baseline: Any,
    follow_up: Any,
    measure: str | None = None,
    value: str | None = None,
    where: Codes | None = None,
    repeated_visits: str | None = None,
    similar_ids: str | None = None,
) -> pd.DataFrame:
    """Turn a table with a row per visit, or per visit and measure, into one with a row per person.

    Rows of one person and visit that fill different columns, as the forms of a REDCap export do, are joined. Where
    they disagree in a column, that is raised when the column is used. What never varies within a person, such as the
    arm, is filled in at both visits from any of their rows.

    Parameters
    ----------
    frame : DataFrame
        As `read_table` returns it.
    id : str or list of str
        The column that says whose row it is. If ids start again at each site, give both: ``["site", "id"]``.
    visit : str
        The column that says of which visit a row is.
    baseline, follow_up : value or list of values
        What the column `visit` calls the two visits. List several names for one visit only if each person has one or
        the other, as when each arm has its own event name. Give ``baseline=None`` if the file has a row per follow-up,
        with the baseline score in a column.
    measure, value : str, optional
        If a visit has a row for each measure, as in CDISC's ADaM: the column that names the measure, and the column
        that holds its value.
    where : dict, optional
        Use only the rows with these values, such as ``{"DTYPE": [None]}``. None stands for an empty cell. Someone who
        is left without a row stays in the table as a dropout, unless the column is the same in all of everyone's rows.
    repeated_visits : {"first", "last"}, optional
        Which value counts if a person has several at one visit. By default that is an error.
    similar_ids : {"same", "different"}, optional
        Whether 001 with only a baseline and 1 with only a follow-up are one person. By default that is an error.

    Returns
    -------
    DataFrame
        The id's columns, and every other column or measure twice, as "column (visit)" with the first name that was
        given for the visit. People who lack a visit keep their row. Without a baseline visit, a column that never
        varies within a person keeps its own name, and a measure's baseline is named as in "TOTAL (BASE)".

    Examples
    --------
    >>> long = pd.DataFrame({"id": ["a", "a"], "week": [0, 12], "score": [40, 52]})
    >>> to_wide(long, id="id", visit="week", baseline=0, follow_up=12).to_dict("list")
    {'id': ['a'], 'score (0)': [40], 'score (12)': [52]}
    """
    choices = Reshaping(id, visit, baseline, follow_up, measure, value, where, repeated_visits, similar_ids)
    return widen(as_table(frame), choices).labelled_frame()


def widen(table: Table, choices: Reshaping) -> Table:
    """As `to_wide`, carrying the labels over and counting the rows that are not used."""
    received, where = len(table.frame), choices.where or {}
    all_ids = pd.concat([get_column(table.frame, name) for name in choices.id_columns], axis=1)
    for name in choices.key_columns:
        get_column(table.frame, name)
    _check_rows_of_a_visit(table.frame, choices, number_patients(all_ids))
    of_chosen_patients = rows_of_chosen_patients(table.frame, where, number_patients(all_ids))
    frame = table.frame[of_chosen_patients]
    people = number_patients(all_ids[of_chosen_patients])
    ids = all_ids[of_chosen_patients].dropna().drop_duplicates().reset_index(drop=True)
    kept, visits = matching_rows(frame, where), category_column(frame, choices.visit)
    chosen = [_rows_of_visit(visits, names, kept, people, ids, choices.visit) for names in choices.visits]
    if len(chosen) == 2 and (chosen[0] & chosen[1]).any():
        raise InputError("Baseline and follow-up are the same visit. Choose two different visits.")
    if len(chosen) == 2 and choices.similar_ids != "different":
        people, ids = _join_spellings(people, ids, chosen, ask=choices.similar_ids is None)
    long = LongRows(frame, people, ids, visits, choices)
    parts, joined = [ids], 0
    if choices.baseline is None:
        parts.append(long.unvarying_columns(np.flatnonzero(kept & (people >= 0))))
    origin = {name: name for part in parts for name in part.columns}
    for (event, *_), rows in zip(choices.visits, chosen, strict=True):
        positions = np.flatnonzero(rows & (people >= 0))
        part = long.at_visit(positions, event)
        joined += long.count_repeats(positions)
        names = [wide_name(column, event) for column in part.columns]
        origin |= dict(zip(names, part.columns, strict=True))
        parts.append(part.set_axis(names, axis=1))
    used = chosen[0] | chosen[-1]
    note = f"Reshaped {count_of(received, 'row')} to {count_of(len(ids), 'person', 'people')}. "
    note += f"Rows outside the filter: {received - kept.sum():,}. " if where else ""
    note += f"Rows of other visits, or of none: {(kept & ~used).sum():,}. "
    note += f"Rows without an id: {(used & (people < 0)).sum():,}."
    if choices.measure is not None and (unnamed := (used & (people >= 0) & (long.measures.codes < 0)).sum()):
        note += f" Rows that name no measure: {unnamed:,}."
    if joined:
        rule = f", keeping the {choices.repeated_visits} value" if choices.repeated_visits else ""
        note += f" Rows joined to another of the same id and visit{rule}: {joined:,}."

    def renamed(labels: dict[str, Any]) -> dict[str, Any]:
        return {new: labels[old] for new, old in origin.items() if old in labels}

    wide = pd.concat(parts, axis=1)
    wide.attrs[RESHAPED_IDS] = choices.id_columns
    wide.attrs[RESHAPED_VISITS] = [plain(names[0]) for names in choices.visits]
    return replace(
        table,
        frame=wide,
        variable_labels=renamed(table.variable_labels),
        value_labels=renamed(table.value_labels),
        notes=(*table.notes, note),
    )


def _check_rows_of_a_visit(frame: pd.DataFrame, choices: Reshaping, people: Array) -> None:
    """A filter on the site would hide that its ids start again, so the other sites' rows are looked at too."""
    where = choices.where or {}
    sites = filtered_sites(frame, where, people, choices.id_columns)
    kept = matching_rows(frame, {name: values for name, values in where.items() if name not in sites})
    at_visits = category_column(frame, choices.visit).rows_with(name for names in choices.visits for name in names)
    check_one_row_per_visit(frame[kept & at_visits], choices)


def _rows_of_visit(
    visits: Categories, names: list[Any], kept: Array, people: Array, ids: pd.DataFrame, visit: str
) -> Array:
    """Marks the `kept` rows that have one of the visit's names."""
    if not names:
        raise InputError(f"Choose at least one value of {quoted(visit)} for each of the two visits.")
    for name in names:
        if not visits.rows_with([name]).any():
            held = listed(map(quoted, visits.values))
            raise InputError(f"No row has {quoted(name)} in the column {quoted(visit)}, which holds {held}.")
    rows = visits.rows_with(names) & kept
    if not rows.any():
        raise InputError(
            f"The filter leaves no row of the visit {quoted(names[0])}. Widen it, or choose another visit."
        )
    if len(names) > 1 and varies_within(visits.codes[rows], people[rows]):
        counts = pd.Series(visits.codes[rows]).groupby(people[rows]).nunique().drop(-1, errors="ignore")
        patient = patient_name(ids, counts.idxmax())
        raise InputError(
            f"The id {quoted(patient)} has rows of more than one of {listed(map(quoted, names))}, so "
            "these are different visits. Choose one of them. Several names can be one visit only if each patient has "
            "one or the other."
        )
    return rows


def _spelling(name: Any) -> str:
    """What is left of an id without case, spaces, leading zeros, and the zeros that a spreadsheet cuts from its end."""
    text = re.sub(r"(?<![\d.])0+(?=\d)", "", "".join(plain(name).casefold().split()))
    return text.rstrip("0").rstrip(".") if re.fullmatch(r"\d+\.\d+", text) else text


def _join_spellings(people: Array, ids: pd.DataFrame, chosen: list[Array], *, ask: bool) -> tuple[Array, pd.DataFrame]:
    """001 with only a baseline and 1 with only a follow-up are probably one person."""
    has_baseline, has_follow_up = (np.isin(np.arange(len(ids)), people[rows]) for rows in chosen)

    def by_spelling(marked: Array) -> dict[tuple[str, ...], int]:
        rows = ids[marked].itertuples(name=None)
        return {tuple(map(_spelling, parts)): number for number, *parts in rows}

    first = by_spelling(has_baseline & ~has_follow_up)
    second = by_spelling(has_follow_up & ~has_baseline)
    pairs = np.array([(first[key], second[key]) for key in first if key in second], int).reshape(-1, 2)
    if len(pairs) and ask:
        one, other = (quoted(patient_name(ids, number)) for number in pairs[0])
        raise InputError(
            f"The id {one} has only a baseline and {other} only a follow-up. "
            f"Such pairs, which differ only in case, spacing or zeros: {len(pairs):,}. Say whether each is one person.",
            hint="similar_ids='same' or 'different'",
            remedies=[
                Remedy("They are the same person", "Join each pair.", {"reshaping": {"similar_ids": "same"}}),
                Remedy("They are different people", "Each lacks a visit.", {"reshaping": {"similar_ids": "different"}}),
            ],
        )
    kept = np.ones(len(ids), bool)
    kept[pairs[:, 1]] = False
    recode = np.append(np.cumsum(kept) - 1, -1)
    recode[pairs[:, 1]] = recode[pairs[:, 0]]
    return recode[people], ids[kept].reset_index(drop=True)
