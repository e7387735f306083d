"""Assess reliable change: the editable table of tests, norms and scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.column_config import TextColumn

from mic_core.errors import InputError
from mic_core.reports.blocks import Text
from mic_core.specs.comparisons import Comparison
from mic_core.ui.battery.pasting import ShownTable, with_paste
from mic_core.ui.battery.sheet import Sheet, as_row
from mic_core.ui.files.opened import get_upload
from mic_core.ui.forms.editor import Editor, Paste

Change = Callable[[Sheet], Sheet]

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
_RETEST_HELP = "The score to judge. Leave it empty if they missed the test."


@dataclass(eq=False)
class Desk(Editor[Sheet]):
    @property
    def has_work(self) -> bool:
        return self.sheet.has_work

    def change(self, change: Change) -> None:
        self.sheet, self.drawn = change(self.sheet), None

    def start_over(self, change: Change) -> None:
        """As `change`, with a way back. Answers about the last person's scores end here."""
        if (new := change(self.sheet)) != self.sheet:
            self.put_aside(new)
        self.note = None
        get_upload("person").forget_choices()

    def go_back(self) -> None:
        super().go_back()
        get_upload("person").forget_choices()

    def take_edits(self) -> None:
        if self.drawn and (edits := st.session_state.get(self.key)):
            rows = [{**row, **edits["edited_rows"].get(place, {})} for place, row in enumerate(self.drawn[0].rows)]
            rows = [row for place, row in enumerate(rows) if place not in edits["deleted_rows"]] + edits["added_rows"]
            self.sheet = replace(self.sheet, rows=[as_row(row) for row in rows])

    def take_paste(self, paste: Paste, shown: ShownTable) -> None:
        """A block that cannot be placed changes nothing, and the note says why."""
        self.take_edits()
        try:
            sheet, note = with_paste(self.sheet, paste, shown)
        except InputError as error:
            self.note = Text(f"Nothing was pasted. {error.message}", "warning")
        else:
            self.put_aside(sheet, note)

    def edit(self, columns: Sequence[str], comparison: Comparison, tests: Sequence[str] | None = None) -> None:
        """Draw the editor. With `tests`, those are its rows, and the user can neither rename nor add any."""
        self.sheet = self.sheet if tests is None else self.sheet.with_tests(tests)
        rows = self.begin((columns, tests)).rows[: len(tests) if tests else None]
        titles = self.sheet.titles(comparison)
        config = {name: TextColumn(titles[name], help=_HELP.get(name, _RETEST_HELP)) for name in columns}
        config["test"] = TextColumn(titles["test"], help=_HELP["test"], pinned=True, width=None if tests else 124)
        self.grid(
            pd.DataFrame(rows, columns=list(columns)),
            on_paste=partial(self.take_paste, shown=ShownTable(columns, tests)),
            column_config=config,
            num_rows="fixed" if tests else "dynamic",
            disabled=["test"] if tests else False,
        )


def get_desk(name: str, start: Callable[[], Sheet] = Sheet) -> Desk:
    desks = st.session_state.setdefault("desks", {})
    if name not in desks:
        desks[name] = Desk(name, start())
    desks[name].take_edits()
    return desks[name]


def next_person() -> None:
    """Each source of norms has a table of its own, and the last person leaves both."""
    for desk in st.session_state["desks"].values():
        desk.start_over(Sheet.for_next_person)
