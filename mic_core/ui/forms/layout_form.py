"""The rows of a study: reshaping a file with a row per visit, and choosing some of the patients."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from mic_core.errors import InputError, listed, plain, quoted
from mic_core.patients.ids import site_that_shares_ids
from mic_core.patients.reshape import widen
from mic_core.patients.suggest import likely_long_columns, likely_measure_columns, looks_long, measure_name, visit_key
from mic_core.reports.mic.terms import answer_name
from mic_core.specs.base import Scoring
from mic_core.specs.frozen import freeze
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.columns import as_list, category_column, get_column
from mic_core.tables.table import Table
from mic_core.types import Codes
from mic_core.ui import show, state
from mic_core.ui.files.opened import Upload
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.forms.questions import Unfinished

_MOST_VALUES = 500
_VISITS = {
    "baseline": (
        "Baseline visit",
        "The visit that change is counted from. Choose several names only if each patient has one of them.",
    ),
    "follow_up": ("Follow-up visit", "The later visit. Choose several names only if each patient has one of them."),
}


@dataclass(frozen=True, eq=False)
class PatientTable:
    """The table with a row per patient, and how it came about."""

    table: Table
    reshaping: dict[str, Any]
    pairs: dict[str, tuple[str, str]]
    """If the file was reshaped: each of its columns at baseline and at follow-up."""

    @property
    def value_column(self) -> str | None:
        """The column that the measures' values come from, if the file has a row per measure."""
        return self.reshaping.get("value")

    def measure(self, column: str) -> Hashable:
        """What a column measures, whichever the visit. Values from another column are another measure."""
        name = next((name for name, pair in self.pairs.items() if column in pair), None)
        return measure_name(column) if name is None else (name, self.value_column)

    def visits(self, scoring: Scoring) -> Hashable:
        """The visits that a score is from, whichever the instrument."""
        if self.reshaping:
            return freeze([self.reshaping[name] for name in ("visit", "baseline", "follow_up")])
        return (
            tuple(visit_key(columns[0]) for columns in (scoring.baseline, scoring.follow_up) if columns)
            or scoring.change
        )


def require_columns(table: Table, names: Iterable[str | None]) -> None:
    if absent := [name for name in dict.fromkeys(names) if name is not None and name not in table.frame.columns]:
        raise InputError(absent_message(absent))


def absent_message(names: list[str]) -> str:
    others = "another in its place" if len(names) == 1 else "others in their place"
    return f"This file has no column {listed(map(quoted, names), last='or')}. Choose {others}."


def value_name(table: Table, column: str) -> Callable[[Any], str]:
    """Names a column's values, with their labels if the file has any."""
    return partial(answer_name, labels=table.value_labels.get(column, {}))


def values_of(table: Table, column: str) -> list[Any]:
    """The different values of a column that the user is to choose among."""
    require_columns(table, [column])
    if len(values := category_column(table.frame, column).values) > _MOST_VALUES:
        raise InputError(
            f"The column {quoted(column)} has {len(values):,} different values. Choose one with {_MOST_VALUES} at most."
        )
    return values


def _is_long(upload: Upload, table: Table) -> bool:
    loaded = upload.draft.loaded("reshaping")
    start = state.remember(f"{upload.slot} long", upload.identity, lambda _: looks_long(table))
    long = upload.draft.choice("long", start=start if loaded is None else bool(loaded))
    return fields.toggle(long, "The file has a row per visit", "Switch this on if a patient has several rows.")


def one_visit_form(upload: Upload, table: Table, saved: Codes) -> dict[str, list[Any]]:
    """For scores that are judged alone: the filter that keeps one visit, if the file has a row per visit."""
    if not _is_long(upload, table):
        return {}
    names = list(dict.fromkeys(table.frame.columns))
    column = upload.draft.choice("visit column", start=next(iter(saved), likely_long_columns(names)[1]))
    if (visit := fields.column(column, "Visit column", table, names, "Says which visit a row is.")) is None:
        raise Unfinished("Choose the column that holds the visit.")
    values, chosen = values_of(table, visit), upload.draft.choice("one visit", visit, list(saved.get(visit, ())))
    help = "Choose several names only if each person has one of them."
    if not fields.several(chosen, "Visit to assess", values, help, value_name(table, visit)):
        raise Unfinished("Choose the visit to assess.")
    return {visit: chosen.get()}


def layout_form(upload: Upload, table: Table) -> PatientTable:
    draft, is_long = upload.draft, _is_long(upload, table)
    held = draft.choice("reshaping")
    if not is_long:
        return PatientTable(table, {}, {})
    names = list(dict.fromkeys(table.frame.columns))
    likely_id, likely_visit = likely_long_columns(names)
    left, right = st.columns(2, gap="xsmall")
    with left:
        start = None if "id" in (held.get() or {}) else _with_site(table, likely_id, likely_visit)
        help = "The same in all of a patient's rows. If ids start again at each site, choose the site's column too."
        person = fields.columns(_as_list(held.part("id", start)), "Patient id", table, names, help)
    with right:
        column = _visit_column(held, likely_visit)
        visit = fields.column(column, "Visit column", table, names, "Says which visit a row is.")
    if not person or visit is None:
        raise Unfinished("Choose the columns that hold the patient's id and the visit.")
    require_columns(table, [*person, visit])
    values, visits = values_of(table, visit), {}
    for name, (label, help) in _VISITS.items():
        visits[name] = fields.several(_as_list(held.part(name)), label, values, help, value_name(table, visit))
    measures = _measures_form(upload, held, table, person, visit)
    if not all(visits.values()):
        raise Unfinished("Choose the baseline visit and the follow-up visit.")
    lists = {"id": person, **visits}
    stated = held.get() | {name: chosen[0] if len(chosen) == 1 else chosen for name, chosen in lists.items()}
    reshaping = {name: value for name, value in stated.items() if value is not None and value != {}}
    choices = Reshaping(**reshaping)
    require_columns(table, [*choices.key_columns, *(choices.where or ())])
    check_values_chosen(choices.where or {}, "Only rows where")
    wide = state.remember(f"{upload.slot} wide", (upload.identity, reshaping), lambda _: widen(table, choices))
    show.caption(wide.notes[-1])
    first, second = (plain(chosen[0]) for chosen in visits.values())
    pairs = {name: (f"{name} ({first})", f"{name} ({second})") for name in (*measures, *names)}
    _follow_visits(draft, (first, second), pairs)
    present = set(wide.frame.columns)
    return PatientTable(wide, reshaping, {name: pair for name, pair in pairs.items() if present.issuperset(pair)})


def _with_site(table: Table, id: str | None, visit: str | None) -> list[str] | None:
    """The likely id, after the column of sites if one id has the same visit at two sites."""
    if id is None:
        return None
    site = None if visit in (None, id) else site_that_shares_ids(table.frame, [id, str(visit)])
    return [id] if site is None else [site, id]


def _measures_form(upload: Upload, held: Choice, table: Table, person: list[str], visit: str) -> list[str]:
    """The fields for a file with a row per measure, and the filter on its rows. Returns the names of the measures."""
    frame, draft = table.frame, upload.draft
    others = [name for name in dict.fromkeys(frame.columns) if name not in (*person, visit)]
    if visit not in person and "baseline" not in held.get():
        occasions = frame.groupby([*person, visit], dropna=False).ngroup().to_numpy
        likely = state.remember(
            f"{upload.slot} measures",
            (upload.identity, person, visit),
            lambda _: likely_measure_columns(frame[others], occasions()),
        )
        # In CDISC's ADaM, DTYPE marks the rows that were carried forward or otherwise derived, and not observed.
        starts = {"measure": likely[0], "value": likely[1], "where": {"DTYPE": [None]} if "DTYPE" in others else None}
        held.set({name: start for name, start in starts.items() if start} | held.get())
    in_use = any(held.get().get(name) for name in ("measure", "value", "where"))
    with st.expander("Several measures, or rows to leave out", in_use, key=draft.key("measures")):
        left, right = st.columns(2, gap="xsmall")
        with left:
            help = "If a visit has a row for each score or question: the column that names it, such as PARAMCD."
            measure = fields.column(held.part("measure"), "Measure column", table, others, help, empty="None")
        with right:
            help = "The column that holds each measure's value, such as AVAL."
            fields.column(held.part("value"), "Value column", table, others, help, empty="None")
        help = "Such as the observed rows, without those that were carried forward. Patients left without a row stay."
        where_form(held.part("where"), table, others, "Only rows where", help, "All rows")
    return [plain(name) for name in category_column(frame, measure).values] if measure in others else []


def _visit_column(held: Choice, start: str | None) -> Choice:
    """Choosing another visit column clears the chosen visits, which were values of the old one."""
    part = held.part("visit", start)
    return Choice(part.key, part.get, lambda name: held.set({"id": held.get().get("id"), "visit": name}))


def _as_list(choice: Choice) -> Choice:
    return Choice(choice.key, lambda: [] if choice.get() is None else as_list(choice.get()), choice.set)


def _follow_visits(draft: Draft, visits: tuple[str, str], names: Iterable[str]) -> None:
    """With another visit the columns have other names, and the choices move to them.

    That a doubtful value or pair is right was said of one visit's values, and stays behind.
    """
    before = draft.choice("visits", start=visits).get()
    if before != visits:
        moves = zip(before, visits, strict=True)
        new_names = {f"{name} ({old})": f"{name} ({new})" for old, new in moves for name in names}
        draft.rename(new_names, but_not=("real", "confirmed"))
        draft.choice("visits").set(visits)


def where_form(held: Choice, table: Table, names: list[str], label: str, help: str, empty: str) -> dict[str, list[Any]]:
    """A filter: some of the columns in `names`, and the values to keep in each."""

    def choose(columns: list[str]) -> None:
        held.set({name: (held.get() or {}).get(name, []) for name in columns})

    chosen = Choice(held.key, lambda: list(held.get() or {}), choose)
    where = {}
    for name in fields.columns(chosen, label, table, names, help, empty=empty):
        values = values_of(table, name) if name in table.frame.columns else []
        if name in table.frame.columns and get_column(table.frame, name).isna().any():
            values = [*values, None]
        question = show.markdown(f"{quoted(name)} is")
        where[name] = fields.several(held.part(name), question, values, "Any of these.", value_name(table, name))
    return where


def check_values_chosen(where: Codes, label: str) -> None:
    if empty := [name for name, values in where.items() if not values]:
        raise Unfinished(f"Under {label}, choose the values of {quoted(empty[0])} to keep.")
