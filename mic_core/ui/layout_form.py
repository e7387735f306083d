"""The rows of a study: reshaping a file with a row per visit, and choosing some of the patients."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from mic_core.errors import InputError, listed, plain, quoted
from mic_core.tables.columns import as_list, category_column
from mic_core.tables.reshape import widen
from mic_core.tables.suggest import likely_long_columns, looks_long, measure_name
from mic_core.tables.table import Table
from mic_core.types import Array
from mic_core.ui import fields, show, state
from mic_core.ui.draft import Choice, Draft
from mic_core.ui.opened import Upload
from mic_core.ui.questions import Unfinished
from mic_core.words.terms import answer_name

_MOST_VALUES = 500
_VISITS = {
    "baseline": (
        "Baseline visit",
        "The visit that change is counted from. Choose several names if they are one visit.",
    ),
    "follow_up": ("Follow-up visit", "The later visit. Choose several names if they are one visit, as in two arms."),
}


@dataclass(frozen=True, eq=False)
class Layout:
    """The table with a row per patient, and how it came about."""

    table: Table
    reshaping: dict[str, Any]
    pairs: dict[str, tuple[str, str]]
    """If the file was reshaped: each of its columns at baseline and at follow-up."""

    def measure(self, column: str) -> str:
        """What a column measures, whichever the visit."""
        return next((name for name, pair in self.pairs.items() if column in pair), None) or measure_name(column)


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


def layout_form(upload: Upload, table: Table) -> Layout:
    draft = upload.draft
    loaded = draft.loaded("reshaping")
    start = state.remember(f"{upload.slot} long", upload.identity, lambda _: looks_long(table))
    long = draft.choice("long", start=start if loaded is None else bool(loaded))
    held = draft.choice("reshaping")
    if not fields.toggle(long, "The file has a row per visit", "Switch this on if a patient has several rows."):
        return Layout(table, {}, {})
    names = list(dict.fromkeys(table.frame.columns))
    starts, (left, right) = likely_long_columns(names), st.columns(2, gap="xsmall")
    with left:
        person = fields.column(held.part("id", starts[0]), "Patient id", table, names, "The same in all of one's rows.")
    with right:
        column = _visit_column(held, starts[1])
        visit = fields.column(column, "Visit column", table, names, "Says which visit a row is.")
    if person is None or visit is None:
        raise Unfinished("Choose the columns that hold the patient's id and the visit.")
    require_columns(table, [person, visit])
    values, visits = values_of(table, visit), {}
    for name, (label, help) in _VISITS.items():
        visits[name] = fields.several(_as_list(held.part(name)), label, values, help, value_name(table, visit))
    if not all(visits.values()):
        raise Unfinished("Choose the baseline visit and the follow-up visit.")
    reshaping = held.get() | {name: found[0] if len(found) == 1 else found for name, found in visits.items()}
    wide = state.remember(f"{upload.slot} wide", (upload.identity, reshaping), lambda _: widen(table, **reshaping))
    show.caption(wide.notes[-1])
    first, second = (plain(found[0]) for found in visits.values())
    pairs = {name: (f"{name} ({first})", f"{name} ({second})") for name in names if name not in (person, visit)}
    _follow_visits(draft, (first, second), pairs)
    return Layout(wide, reshaping, {name: pair for name, pair in pairs.items() if pair[0] in wide.frame.columns})


def _visit_column(held: Choice, start: str | None) -> Choice:
    """The visits of one column mean nothing in another."""
    part = held.part("visit", start)
    return Choice(part.key, part.get, lambda name: held.set({"id": held.get().get("id"), "visit": name}))


def _as_list(choice: Choice) -> Choice:
    return Choice(choice.key, lambda: [] if choice.get() is None else as_list(choice.get()), choice.set)


def _follow_visits(draft: Draft, visits: tuple[str, str], names: Iterable[str]) -> None:
    """With another visit the columns have other names, and every choice moves to them."""
    before = draft.choice("visits", start=visits).get()
    if before != visits:
        moves = zip(before, visits, strict=True)
        draft.rename({f"{name} ({old})": f"{name} ({new})" for old, new in moves for name in names})
        draft.choice("visits").set(visits)


def where_form(draft: Draft, layout: Layout, names: list[str]) -> dict[str, list[Any]]:
    """Only patients where… `names` are the columns on offer."""
    held, table = draft.choice("where", bool(layout.reshaping)), layout.table

    def choose(columns: list[str]) -> None:
        held.set({name: (held.get() or {}).get(name, []) for name in columns})

    help = "Analyse part of the file, such as first operations. The other rows are counted and left out."
    chosen = Choice(held.key, lambda: list(held.get() or {}), choose)
    where = {}
    for name in fields.columns(chosen, "Only patients where", table, names, help, empty="Everyone"):
        values = values_of(table, name) if name in table.frame.columns else []
        label = show.markdown(f"{quoted(name)} is")
        where[name] = fields.several(held.part(name), label, values, "Any of these.", value_name(table, name))
    return where


def rows_where(table: Table, where: dict[str, list[Any]]) -> Array:
    if empty := [name for name, values in where.items() if not values]:
        raise Unfinished(f"Under Only patients where, choose the values of {quoted(empty[0])} to keep.")
    chosen = partial(category_column, table.frame)
    return np.all([np.ones(len(table.frame), bool), *(chosen(name).rows_with(where[name]) for name in where)], axis=0)
