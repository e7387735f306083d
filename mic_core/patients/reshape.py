"""A long file, with a row per visit or per visit and measure, to a table with a row per patient."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError, Remedy, count_of, listed, plain, quoted
from mic_core.patients.filters import matching_rows, rows_of_chosen_patients, value_per_patient, varies_within
from mic_core.patients.ids import (
    RESHAPED_IDS,
    number_patients,
    patient_name,
    shared_ids_message,
    site_that_shares_ids,
    sites_remedy,
)
from mic_core.patients.pairs import RESHAPED_VISITS
from mic_core.patients.suggest import likely_measure_columns
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.columns import Categories, as_list, category_column, get_column
from mic_core.tables.limits import MAX_COLUMNS
from mic_core.tables.questions import Clash
from mic_core.tables.table import Table, as_table, locate
from mic_core.types import Array, Codes

_MOST_ARM_CODES = 4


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
        the other, as when each arm has its own event name.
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
        given for the visit. People who lack a visit keep their row.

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
    _check_ids_across_sites(table.frame, choices)
    of_chosen_patients = rows_of_chosen_patients(table.frame, where, number_patients(all_ids))
    frame = table.frame[of_chosen_patients]
    people = number_patients(all_ids[of_chosen_patients])
    ids = all_ids[of_chosen_patients].dropna().drop_duplicates().reset_index(drop=True)
    kept, visits = matching_rows(frame, where), category_column(frame, choices.visit)
    events = [as_list(choices.baseline), as_list(choices.follow_up)]
    chosen = [_rows_of_visit(visits, names, kept, people, ids, choices.visit) for names in events]
    if (chosen[0] & chosen[1]).any():
        raise InputError("Baseline and follow-up are the same visit. Choose two different visits.")
    if choices.similar_ids != "different":
        people, ids = _join_spellings(people, ids, chosen, ask=choices.similar_ids is None)
    long = _LongRows(frame, people, ids, choices)
    if choices.measure is None:
        long.check_one_measure(chosen[0] | chosen[1], visits)
    facts = long.patient_facts(visits, events[0])
    parts, joined = [ids], 0
    origin = {name: name for name in choices.id_columns}
    for (event, *_), rows in zip(events, chosen, strict=True):
        positions = np.flatnonzero(rows & (people >= 0))
        part = long.at_visit(positions, event, facts)
        joined += long.count_repeats(positions)
        names = [f"{column} ({plain(event)})" for column in part.columns]
        origin |= dict(zip(names, part.columns, strict=True))
        parts.append(part.set_axis(names, axis=1))
    used = chosen[0] | chosen[1]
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
    wide.attrs[RESHAPED_VISITS] = [plain(names[0]) for names in events]
    return replace(
        table,
        frame=wide,
        variable_labels=renamed(table.variable_labels),
        value_labels=renamed(table.value_labels),
        notes=(*table.notes, note),
    )


def _check_ids_across_sites(frame: pd.DataFrame, choices: Reshaping) -> None:
    """Ask if one id has the same visit at two sites. A filter on the site would hide that, so all rows count."""
    if choices.repeated_visits is not None or len(choices.id_columns) > 1:
        return
    (id,) = choices.id_columns
    site = site_that_shares_ids(frame, [id, choices.visit])
    if site is not None and site != choices.measure:
        clash = Clash(shared_ids_message(id, site)).question()
        raise InputError(
            f"{shared_ids_message(id, site)} If they do not, say which of a patient's rows for one visit counts.",
            hint=f"id={[site, id]}, or {clash.hint}",
            remedies=[sites_remedy(site, {"reshaping": {"id": [site, id]}}), *clash.remedies],
        )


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


class _LongRows:
    """A long table's rows, with the number of the patient that each belongs to."""

    def __init__(self, frame: pd.DataFrame, people: Array, ids: pd.DataFrame, choices: Reshaping) -> None:
        self.frame, self.people, self.ids, self.choices = frame, people, ids, choices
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

    def check_one_measure(self, rows: Array, visits: Categories) -> None:
        """Refuse to join the rows of a visit if they hold different measures in one column."""
        rows = rows & (self.people >= 0)
        occasions = pd.factorize(self.people[rows] * len(visits.values) + visits.codes[rows])[0]
        measure, value = likely_measure_columns(self.others[rows], occasions)
        if measure is not None:
            names = listed(map(quoted, category_column(self.frame, measure).values), most=4)
            answer = {"reshaping": {"measure": measure, "value": value}}
            raise InputError(
                f"Each visit has a row for each value of {quoted(measure)}: {names}. Say which column names the "
                "measure and which holds its value, or use only the rows of one of them.",
                hint="measure= and value=, or where=, in to_wide",
                remedies=[Remedy(f"{quoted(measure)} names the measure", f"{quoted(value)} holds its value.", answer)],
            )

    def patient_facts(self, visits: Categories, baseline: list[Any]) -> dict[int, pd.Series]:
        """The columns that describe the patient, such as the arm, by position. Each has a value per patient.

        Such a column never varies within a patient. That is also true of a score or an anchor that was recorded at one
        visit only, which must not be copied to another. So a column that patients have once counts only if it holds
        categories, and was recorded no later than baseline.
        """
        visit_order = pd.factorize(visits.codes)[0]
        by_baseline = (visit_order <= visit_order[visits.rows_with(baseline)].max()) | (visits.codes < 0)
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

    def at_visit(self, positions: Array, event: Any, facts: dict[int, pd.Series]) -> pd.DataFrame:
        """A row for every patient, from the rows at these positions. Columns have their names in the long table."""
        everyone, by_measure = range(len(self.ids)), self.choices.measure is not None
        part = self.others.iloc[positions].set_axis(range(self.others.shape[1]), axis=1)
        if by_measure:
            # A column that differs between the measures of a visit belongs to none of them alone.
            part = part[[j for j in part if value_per_patient(part[j], self.people[positions]) is not None]]
            part = part.groupby(self.people[positions]).first()
        else:
            part = self._one_row_each(part, positions, event, may_be_unused=False)
        part = part.reindex(everyone)
        for position, values in facts.items():
            part[position] = values.reindex(everyone)
        parts = [part.set_axis(self.others.columns[part.columns.to_numpy(int)], axis=1)]
        if self.choices.value is not None:
            values = get_column(self.frame, self.choices.value)
            for code, name in enumerate(self.measures.values):
                rows = positions[self.measures.codes[positions] == code]
                one = self._one_row_each(values.iloc[rows].to_frame(plain(name)), rows, event, may_be_unused=True)
                parts.append(one.reindex(everyone).infer_objects())
        return pd.concat(parts, axis=1)

    def count_repeats(self, positions: Array) -> int:
        """How many of these rows have the patient and the measure of an earlier one."""
        return int(
            pd.MultiIndex.from_arrays([self.people[positions], self.measures.codes[positions]]).duplicated().sum()
        )

    def _one_row_each(self, part: pd.DataFrame, positions: Array, event: Any, *, may_be_unused: bool) -> pd.DataFrame:
        """Each column's value from whichever of a patient's rows has one. `part` holds the rows at `positions`."""
        part, keep = part.set_axis(self.people[positions]), self.choices.repeated_visits
        if not part.index.has_duplicates:
            return part

        def clash(rows: Array) -> Clash:
            person = part.index[rows.argmax()]
            where = listed(locate(self.frame, int(row)) for row in positions[rows & (part.index == person)])
            return Clash(
                f"The id {quoted(patient_name(self.ids, person))} has the visit {quoted(event)} more than once, in "
                f"{where}. If these are different patients, as when ids start again at each site, choose the column "
                "that tells them apart as part of the id."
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
