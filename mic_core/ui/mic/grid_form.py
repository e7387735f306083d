"""Analyse a study: what each follow-up is. In a wide file, that is a column for each score and anchor."""

from functools import partial
from typing import Any

import streamlit as st

from mic_core.errors import quoted
from mic_core.patients.visit_names import pair_by_name
from mic_core.several.paper import FollowUp, MeasurePart
from mic_core.several.product import names_of
from mic_core.tables.columns import as_list
from mic_core.tables.table import Table
from mic_core.ui import show
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice
from mic_core.ui.forms.layout_form import value_name, values_of
from mic_core.ui.mic.editor import PaperEditor

_NOT_MEASURED = "Not measured"


def grid_form(editor: PaperEditor, table: Table) -> None:
    """It opens by itself when a follow-up is added, and whenever the columns' names have filled in a cell."""
    paper, key = editor.paper, f"grid {id(editor)}"
    if paper.is_long and len(paper.follow_ups) == 1:
        return

    def toggled() -> None:
        editor.grid_is_open = st.session_state[key]

    st.session_state[key] = editor.grid_is_open
    title = "The visit of each follow-up" if paper.is_long else "The columns at each follow-up"
    box = st.expander(title, key=key, on_change=toggled)
    if not editor.grid_is_open:
        return
    follow_ups = names_of(paper, "follow_up", table)
    with box, st.container(gap="xxsmall"):
        headings = st.columns(len(follow_ups) + 1, gap="xsmall", vertical_alignment="bottom")
        for place, (number, name) in zip(headings[1:], follow_ups.items(), strict=True):
            with place.container(horizontal=True, vertical_alignment="center"):
                st.markdown(show.markdown(f"**{quoted(name)}**", quotes=False))
                if not paper.is_in_use(number) and paper.can_do_without(number):
                    remove = partial(paper.remove, "follow_up", number)
                    st.button("Remove", key=f"{key} {number}", type="tertiary", on_click=editor.later, args=(remove,))
        if paper.is_long:
            _row("Visit", [partial(_visit_cell, editor, table, *follow_up) for follow_up in follow_ups.items()])
            return
        for part in ("score", "anchor"):
            for number, name in names_of(paper, part, table).items():
                cell = partial(_column_cell, editor, table, paper.parts(part)[number], name)
                _row(quoted(name), [partial(cell, *follow_up) for follow_up in follow_ups.items()])
        st.caption("Check each column. Choose one at a new follow-up, and the others are filled in by their names.")


def _row(name: str, cells: list[Any]) -> None:
    first, *places = st.columns(len(cells) + 1, gap="xsmall", vertical_alignment="center")
    with first:
        st.markdown(show.markdown(name, quotes=False))
    for place, draw in zip(places, cells, strict=True):
        with place:
            draw()


def _visit_cell(editor: PaperEditor, table: Table, number: int, name: str) -> None:
    paper = editor.paper
    column, follow_up = paper.common["reshaping"]["visit"], paper.follow_ups[number]
    if column not in table.frame.columns:
        return
    others = [other.visit for other in paper.follow_ups.values() if other is not follow_up]
    taken = [value for visit in (paper.common["reshaping"]["baseline"], *others) for value in as_list(visit)]
    held = [] if follow_up.visit is None else as_list(follow_up.visit)

    def choose(values: list[Any]) -> None:
        if not values and not paper.can_do_without(number):
            return
        # Another name for the same visit keeps what was said about it.
        chosen = follow_up if set(held) & set(values) else FollowUp()
        chosen.visit = values[0] if len(values) == 1 else values or None
        paper.follow_ups[number] = chosen

    choice = Choice(f"visit {number} {id(editor)}", lambda: held, lambda new: editor.later(partial(choose, new)))
    free = [value for value in values_of(table, column) if value not in taken]
    label = show.markdown(f"Visit of {quoted(name)}", quotes=False)
    fields.several(choice, label, free, "", value_name(table, column), label_visibility="collapsed")


def _column_cell(
    editor: PaperEditor, table: Table, measure: MeasurePart, name: str, follow_up: int, visit: str
) -> None:
    held = measure.columns.get(follow_up, [])
    elsewhere = [cell for number, cell in measure.columns.items() if cell and number != follow_up]
    items = next(iter(elsewhere), held)
    taken = {*measure.choices.get("baseline", []), *(column for cell in elsewhere for column in cell)}
    free = [column for column in dict.fromkeys(table.frame.columns) if column not in taken]

    def choose(columns: list[str]) -> None:
        measure.columns[follow_up] = pair_by_name(items, columns) if len(items) > 1 else columns

    choice = Choice(f"cell {id(measure)} {follow_up}", lambda: held, lambda new: editor.later(partial(choose, new)))
    label = show.markdown(f"{quoted(name)} at {quoted(visit)}", quotes=False)
    look: dict[str, Any] = {"empty": _NOT_MEASURED, "label_visibility": "collapsed"}
    if measure.size > 1:
        fields.columns(choice, label, table, free, "", **look)
    else:
        fields.column(fields.single(choice), label, table, free, "", **look)
