"""Analyse a study: the lists of a paper's scores, anchors, follow-ups and directions, and the buttons that add one."""

from functools import partial
from typing import Any, Literal

import streamlit as st

from mic_core.errors import quoted
from mic_core.reports.numbers import capital
from mic_core.several.paper import FollowUp
from mic_core.several.product import names_of
from mic_core.specs.study import DIRECTIONS
from mic_core.tables.table import Table
from mic_core.ui import show
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice
from mic_core.ui.mic.editor import PaperEditor

_NOUNS = {"score": "score", "anchor": "anchor", "follow_up": "follow-up", "direction": "direction"}
_ADDITIONS = {
    "score": ("Add a score", "It is analysed by every anchor, at every follow-up."),
    "anchor": ("Add an anchor", "Every score is analysed by it."),
    "follow_up": ("Add a follow-up", "Every score and anchor is looked for at that visit."),
    "direction": ("Add the other direction", "Such as deterioration. You tick the answers that count for it."),
}


def parts_form(editor: PaperEditor, table: Table) -> None:
    """A list for each kind of part. The form below them edits the parts that are chosen."""
    with st.container(border=True, gap=None, key="parts"):
        for part in _NOUNS:
            names = names_of(editor.paper, part, table)
            if part != "direction" or list(names) != [editor.open.direction]:
                _list(editor, table, part, names)
            else:
                _add_button(editor, table, part, "tertiary")


def _list(editor: PaperEditor, table: Table, part: str, names: dict[Any, str]) -> None:
    noun, opened = _NOUNS[part], getattr(editor.open, part)
    shown = {number: show.markdown(quoted(name), quotes=False) for number, name in names.items()}
    shown.setdefault(opened, opened if part == "direction" else f"New {noun}")

    def open_part(number: Any) -> None:
        at = editor.nearest(table, **{part: number})
        editor.grid_is_open |= at is None
        editor.show(at)

    choice = Choice(f"open {part} {id(editor)}", lambda: opened, lambda one: editor.later(partial(open_part, one)))
    with st.container(horizontal=True, gap=None, vertical_alignment="center"):
        st.markdown(f":small[**{capital(noun)}s**]", width="stretch")
        if part != "direction":
            _add_button(editor, table, part, "tertiary")
        with st.popover("Edit", type="tertiary", help=f"Rename or remove the chosen {noun}.", key=f"edit {part}"):
            if opened in names and part != "direction":
                _name_field(editor, part, names[opened])
            is_last = not editor.paper.can_do_without(opened) if part == "follow_up" else len(shown) == 1
            remove = partial(_remove, editor, table, part, opened)
            st.button(f"Remove this {noun}", disabled=is_last, on_click=editor.later, args=(remove,))
    fields.switch(choice, f"{capital(noun)} in the form", shown)


def _name_field(editor: PaperEditor, part: str, name: str) -> None:
    paper, number = editor.paper, getattr(editor.open, part)

    def rename(text: str) -> None:
        editor.later(partial(paper.rename, part, number, text.strip()))

    choice = Choice(f"name of {part} {number} {id(editor)}", partial(paper.given_name, part, number), rename)
    fields.text(choice, f"Name of this {_NOUNS[part]}", "The report uses it.", placeholder=name, max_chars=80)


def _remove(editor: PaperEditor, table: Table, part: str, number: Any) -> None:
    paper = editor.paper
    if number in (paper.directions if part == "direction" else paper.parts(part)):
        paper.remove(part, number)
    first = next(iter(names_of(paper, part, table)))
    editor.show(editor.nearest(table) or editor.open._replace(**{part: first}), everything=editor.shows_all)
    st.session_state[f"edit {part}"] = False


def add_buttons(editor: PaperEditor, table: Table) -> None:
    """For a paper of one result, which has no lists yet."""
    for part in _ADDITIONS:
        _add_button(editor, table, part, "secondary")


def _add_button(editor: PaperEditor, table: Table, part: str, kind: Literal["secondary", "tertiary"]) -> None:
    if part != "direction" or not editor.is_state:
        (label, help), add = _ADDITIONS[part], partial(_add, editor, table, part)
        st.button(label, help=help, type=kind, on_click=editor.later, args=(add,))


def _add(editor: PaperEditor, table: Table, part: str) -> None:
    """A score, an anchor or a direction is described in the form, and a follow-up in the grid."""
    paper = editor.paper
    # Whatever was being added before is given up.
    start = editor.nearest(table) or editor.open
    editor.grid_is_open = part == "follow_up"
    if part == "follow_up":
        if all(paper.is_in_use(number) for number in paper.follow_ups):
            paper.follow_ups[paper.new_number(part)] = FollowUp()
        editor.show(start, everything=True)
    elif part == "direction":
        other = next(direction for direction in DIRECTIONS if direction != start.direction)
        editor.show(start._replace(direction=other))
    else:
        new: dict[str, Any] = {part: paper.new_number(part)}
        editor.show(start._replace(**new))
