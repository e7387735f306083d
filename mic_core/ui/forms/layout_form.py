"""The rows of a study: reshaping a file with a row per visit, and choosing some of the patients."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from mic_core.errors import InputError, listed, quoted
from mic_core.patients.baseline_columns import columns_with_baseline
from mic_core.patients.long_files import LikelyLayout, likely_layout
from mic_core.patients.reshape import widen
from mic_core.patients.visit_names import measure_name, visit_key
from mic_core.patients.wide_names import follow_up_columns, paired_columns, visits_of, wide_name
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
from mic_core.ui.forms.offers import Offer, Unfinished

_MOST_VALUES = 500
_BASELINE_PLACES = {False: "A visit", True: "A column"}
_SEVERAL_NAMES = "Choose several names only if each patient has one of them."


@dataclass(frozen=True, eq=False)
class PatientTable:
    """The table with a row per patient, and how it came about."""

    table: Table
    reshaping: dict[str, Any]
    pairs: dict[str, tuple[str, str]]
    """If the file was reshaped: each of its columns at baseline and at follow-up."""

    @property
    def kind(self) -> int:
        """How many visits the file was reshaped to. Each kind has columns of its own, and so choices of its own."""
        return len(visits_of(self.table.frame))

    @property
    def value_column(self) -> str | None:
        """The column that the measures' values come from, if the file has a row per measure."""
        return self.reshaping.get("value")

    def measure(self, column: str) -> Hashable:
        """What a column measures, whichever the visit. Values from another column are another measure."""
        name = next((name for name, pair in self.pairs.items() if column in pair), None)
        if name is None and self.reshaping:
            name = follow_up_columns(self.table.frame).get(column)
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


def _likely_layout(upload: Upload, table: Table) -> LikelyLayout:
    return state.remember(f"{upload.slot} layout", upload.identity, lambda _: likely_layout(table.frame))


def _is_long(upload: Upload, table: Table) -> bool:
    long = upload.draft.choice("long", start=_likely_layout(upload, table).is_long)
    return fields.toggle(long, "The file has a row per visit", "Switch this on if a patient has several rows.")


def one_visit_form(upload: Upload, table: Table, saved: Codes) -> dict[str, list[Any]]:
    """For scores that are judged alone: the filter that keeps one visit, if the file has a row per visit."""
    if not _is_long(upload, table):
        return {}
    names = list(dict.fromkeys(table.frame.columns))
    column = upload.draft.choice("visit column", start=next(iter(saved), _likely_layout(upload, table).visit))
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
    likely = _likely_layout(upload, table)
    left, right = st.columns(2, gap="xsmall")
    with left:
        help = "The same in all of a patient's rows. If ids start again at each site, choose the site's column too."
        person = fields.columns(_as_list(held.part("id", likely.id)), "Patient id", table, names, help)
    with right:
        column = _visit_column(held, likely.visit)
        visit = fields.column(column, "Visit column", table, names, "Says which visit a row is.")
    if visit is None and likely.visits:
        answers = {quoted(name): partial(column.set, name) for name in likely.visits}
        raise Offer("Which column says which visit a row is? If it is none of these, choose it in the form.", answers)
    if not person or visit is None:
        raise Unfinished("Choose the columns that hold the patient's id and the visit.")
    require_columns(table, [*person, visit])
    try:
        visits = _visits_form(upload, held, table, person, visit)
    finally:
        _measures_form(draft, held, table, [name for name in names if name not in (*person, visit)])
    stated = {name: value for name, value in held.get().items() if value is not None and value != {}}
    reshaping = stated | {"id": _one_or_list(person)} | visits
    choices = Reshaping(**reshaping)
    require_columns(table, [*choices.key_columns, *(choices.where or ())])
    check_values_chosen(choices.where or {}, "Only rows where")
    wide = state.remember(f"{upload.slot} wide", (upload.identity, reshaping), lambda _: widen(table, choices))
    show.caption(wide.notes[-1])
    _follow_visits(draft, wide)
    return PatientTable(wide, reshaping, paired_columns(wide.frame))


def _visits_form(upload: Upload, held: Choice, table: Table, person: list[str], visit: str) -> dict[str, Any]:
    """The reshaping's `baseline` and `follow_up`. The first is None if the baseline is in a column."""
    values, name = values_of(table, visit), value_name(table, visit)
    likely = state.remember(
        f"{upload.slot} baseline columns",
        (upload.identity, person, visit),
        lambda _: columns_with_baseline(table.frame, person, visit),
    )
    start = None if likely else False
    if "baseline" in held.get():
        start = held.get()["baseline"] is None
    in_column = upload.draft.choice("baseline in a column", visit, start)
    help = "Some files have a row for each follow-up only, and repeat the baseline score in a column of each row."
    if fields.radio(in_column, "The baseline is", _BASELINE_PLACES, help) is None:
        raise Offer(
            "No visit is named as the baseline, and a patient's rows all have the same "
            f"{listed(map(quoted, likely), most=4)}. Where is the baseline score?",
            {
                "In a column, so every row is a follow-up": partial(in_column.set, True),
                f"In the rows of one value of {quoted(visit)}": partial(in_column.set, False),
            },
        )
    baseline = None
    if not in_column.get():
        help = f"The visit that change is counted from. {_SEVERAL_NAMES}"
        baseline = fields.several(_as_list(held.part("baseline")), "Baseline visit", values, help, name)
    help = f"The later visit. {_SEVERAL_NAMES}"
    follow_up = fields.several(_as_list(held.part("follow_up")), "Follow-up visit", values, help, name)
    if baseline == [] or not follow_up:
        raise Unfinished(f"Choose the {'' if baseline is None else 'baseline visit and the '}follow-up visit.")
    return {"baseline": baseline and _one_or_list(baseline), "follow_up": _one_or_list(follow_up)}


def _one_or_list(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values


def _measures_form(draft: Draft, held: Choice, table: Table, others: list[str]) -> None:
    """The fields for a file with a row per measure, and the filter on its rows."""
    if "DTYPE" in others and "follow_up" not in held.get():
        # In CDISC's ADaM, DTYPE marks the rows that were carried forward or otherwise derived, and not observed.
        held.set({"where": {"DTYPE": [None]}} | held.get())
    in_use = any(held.get().get(name) for name in ("measure", "value", "where"))
    with st.expander("Several measures, or rows to leave out", in_use, key=draft.key("measures")):
        left, right = st.columns(2, gap="xsmall")
        with left:
            help = "If a visit has a row for each score or question: the column that names it, such as PARAMCD."
            fields.column(held.part("measure"), "Measure column", table, others, help, empty="None")
        with right:
            help = "The column that holds each measure's value, such as AVAL."
            fields.column(held.part("value"), "Value column", table, others, help, empty="None")
        help = "Such as the observed rows, without those that were carried forward. Patients left without a row stay."
        where_form(held.part("where"), table, others, "Only rows where", help, "All rows")


def _visit_column(held: Choice, start: str | None) -> Choice:
    """Choosing another visit column clears the chosen visits, which were values of the old one."""
    part = held.part("visit", start)
    return Choice(part.key, part.get, lambda name: held.set({"id": held.get().get("id"), "visit": name}))


def _as_list(choice: Choice) -> Choice:
    return Choice(choice.key, lambda: [] if choice.get() is None else as_list(choice.get()), choice.set)


def _follow_visits(draft: Draft, wide: Table) -> None:
    """With another visit the columns have other names, and the choices move to them.

    That a doubtful value or pair is right was said of one visit's values, and stays behind.
    """
    visits = tuple(visits_of(wide.frame))
    before = draft.choice("visits", len(visits), visits).get()
    if before != visits:
        moves = list(zip(before, visits, strict=True))
        names = follow_up_columns(wide.frame).values()
        new_names = {wide_name(name, old): wide_name(name, new) for old, new in moves for name in names}
        draft.rename(new_names, but_not=("real", "confirmed"))
        draft.choice("visits", len(visits)).set(visits)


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
