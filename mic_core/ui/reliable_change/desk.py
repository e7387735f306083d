"""Assess reliable change: the editable table of tests, norms and scores."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.column_config import TextColumn

from mic_core.ui.editor import Editor
from mic_core.ui.reliable_change.sheet import TITLES, Sheet, as_row

Change = Callable[[Sheet], Sheet]

_LATE_EDIT_SECONDS = 0.35
_HELP = {
    "test": "Any name.",
    "better": "Type higher or lower: which way is better on this test.",
    "baseline": "The person's first score.",
    "mean_1": "The reference group's mean at its first test.",
    "sd_1": "The reference group's SD at its first test. Required.",
    "reliability": "The reference group's test-retest correlation, between 0 and 1. Required.",
    "mean_2": "Its mean at retest, which allows for practice. Optional.",
    "sd_2": "Its SD at retest. Optional.",
    "n": "The number of people in the reference group. Optional.",
}
_RETEST_HELP = "A later score. Leave it empty if they missed the test."


@dataclass(eq=False)
class Desk(Editor[Sheet]):
    answers: dict[Any, bool] = field(default_factory=dict)
    """What the user said about this person's implausible scores."""
    waiting: Callable[[], None] | None = None

    @property
    def has_work(self) -> bool:
        return self.sheet.has_work

    def change(self, change: Change) -> None:
        self.sheet, self.drawn = change(self.sheet), None

    def start_over(self, change: Change) -> None:
        """As `change`, with a way back."""
        if (new := change(self.sheet)) != self.sheet:
            self.put_aside(new)
        self.answers, self.note = {}, None

    def go_back(self) -> None:
        super().go_back()
        self.answers = {}

    def button(self, label: str, help: str, action: Callable[[], None], **look: Any) -> None:
        """The action waits for `take_edits`."""
        st.button(label, help=help, on_click=setattr, args=(self, "waiting", action), **look)

    def take_edits(self) -> None:
        if self.drawn and (edits := st.session_state.get(self.key)):
            rows = [{**row, **edits["edited_rows"].get(place, {})} for place, row in enumerate(self.drawn[0].rows)]
            rows = [row for place, row in enumerate(rows) if place not in edits["deleted_rows"]] + edits["added_rows"]
            self.sheet = replace(self.sheet, rows=[as_row(row) for row in rows])
        if action := self.waiting:
            self.waiting = None
            action()

    def edit(self, columns: Sequence[str], tests: Sequence[str] | None = None) -> None:
        """Draw the editor. With `tests`, those are its rows, and the user can neither rename nor add any."""
        self.sheet = self.sheet if tests is None else self.sheet.with_tests(tests)
        rows = self.begin((columns, tests)).rows[: len(tests) if tests else None]
        titles = TITLES | ({} if self.sheet.retests > 1 else {"retest 1": "Retest"})
        config = {name: TextColumn(titles[name], help=_HELP.get(name, _RETEST_HELP)) for name in columns}
        config["test"] = TextColumn(titles["test"], help=_HELP["test"], pinned=True, width=None if tests else 124)
        self.grid(
            pd.DataFrame(rows, columns=list(columns)),
            column_config=config,
            num_rows="fixed" if tests else "dynamic",
            disabled=["test"] if tests else False,
        )


def get_desk(name: str, start: Callable[[], Sheet] = Sheet) -> Desk:
    desks = st.session_state.setdefault("desks", {})
    if name not in desks:
        desks[name] = Desk(name, start())
    return desks[name]


def take_edits(layout: object) -> None:
    """Call before the tables are drawn. `layout` holds the choices that decide which of them is.

    A cell that is left by a click reaches the server a moment after that click. So a table that is about to be replaced
    stays for that moment, and a late edit starts this run again.
    """
    desks = st.session_state.get("desks", {}).values()
    if st.session_state.setdefault("table layout", layout) != layout or any(desk.waiting for desk in desks):
        time.sleep(_LATE_EDIT_SECONDS)
    st.session_state["table layout"] = layout
    for desk in desks:
        desk.take_edits()
