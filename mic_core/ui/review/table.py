"""The table of a review: typed, pasted or loaded. Whatever replaces rows can be undone."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import InputError, listed, quoted
from mic_core.reports.blocks import Text
from mic_core.reports.numbers import count_of
from mic_core.review.papers import HEADINGS
from mic_core.review.table import MOST_PAPERS, ROLES, as_texts, check_size, column_roles, paper_table
from mic_core.tables.table import Table
from mic_core.ui import show
from mic_core.ui.files.opened import OpenFile, get_upload
from mic_core.ui.files.upload import pick_file
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice
from mic_core.ui.forms.editor import Editor

_BLANK_ROWS, _MOST_IN_VIEW, _MOST_HEADINGS = 3, 11, 60
_PASTED = "Pasted text"
_HELP = {
    "paper": "Any name, such as the first author and year.",
    "mic": "As the paper prints it, with or without its sign. Required.",
    "method": "Type predictive or ROC.",
    "sd_change": "In all patients together, not in one group. Required.",
    "proportion": "The share who improved (or deteriorated): 0.68, 68% or 68/100. Required.",
    "correlation": "Point-biserial, of change with the two-group anchor. Or give both means, or the AUC.",
    "mean_changed": "The mean change of those who improved (or deteriorated).",
    "mean_others": "The mean change of all the other patients.",
    "auc": "The area under the ROC curve. It is used if there is neither a correlation nor both means.",
    "anchor_reliability": "From 0 to 1. Leave it empty if it is unknown.",
}


def filled(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that hold anything."""
    return rows[(rows != "").any(axis=1)]


@dataclass
class Source:
    """The table that rows were last added from, with what its headings were taken for."""

    table: Table
    stated: dict[str, str | None] = field(default_factory=dict)
    roles: dict[int, str] | None = None
    """Those that the rows were added with."""
    rows: pd.DataFrame | None = None


def _without(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    gone = set(others.itertuples(index=False, name=None))
    return rows.loc[[row not in gone for row in rows.itertuples(index=False, name=None)]]


class Papers(Editor[pd.DataFrame]):
    """Its cells hold text."""

    source: Source | None = None

    def __init__(self) -> None:
        super().__init__("review", pd.DataFrame(columns=list(HEADINGS), dtype=object))

    @property
    def has_work(self) -> bool:
        return len(filled(self.sheet)) > 0

    def replace(self, rows: pd.DataFrame, note: str) -> None:
        self.put_aside(rows.reset_index(drop=True), Text(note, "note"))

    def clear(self) -> None:
        self.source = None
        self.replace(self.sheet[:0], "The table is cleared. You can bring it back under Clear or undo.")

    def go_back(self) -> None:
        self.source = None
        super().go_back()

    def follow_source(self, direction: str) -> bool:
        """Add the source's rows, or add them anew if its headings now mean something else. Whether it did either."""
        if (source := self.source) is None:
            return False
        roles = column_roles(list(source.table.frame.columns), direction, source.stated)
        if roles == source.roles:
            return False
        source.roles = roles
        try:
            self._add(source, direction)
        except InputError as error:
            self.note = Text(f"{quoted(source.table.name)} was not added. {error.message}", "warning")
        return True

    def _add(self, source: Source, direction: str) -> None:
        """A row takes the place of one with its name, so that a corrected file counts no paper twice."""
        new, unused = paper_table(source.table.frame, direction, source.stated)
        new, old = filled(new), filled(self.sheet if source.rows is None else _without(self.sheet, source.rows))
        kept = _without(old[~old["paper"].isin(set(new["paper"]) - {""})], new)
        check_size(len(kept) + len(new))
        said = [f"{count_of(len(new), 'row')} added from {quoted(source.table.name)}.", *source.table.notes]
        if replaced := len(old) - len(kept):
            said.append(f"They replace {count_of(replaced, 'row')} for the same papers: see Clear or undo.")
        if unused:
            said.append(f"These columns were not used, in some rows or all: {listed(map(quoted, unused), most=12)}.")
        source.rows = new
        self.replace(pd.concat([kept, new]), " ".join(said))


def edit(papers: Papers) -> None:
    """The grid has every row that a review can hold, so that each has its number from the start."""
    config = {
        name: st.column_config.TextColumn(
            heading, help=_HELP[name], pinned=name == "paper", width=160 if name == "paper" else None
        )
        for name, heading in HEADINGS.items()
    }
    start, before = papers.begin(), papers.sheet
    numbered = start.reindex(range(MOST_PAPERS), fill_value="").set_axis(pd.RangeIndex(1, MOST_PAPERS + 1, name="Row"))
    height = 38 + 35 * min(len(start) + _BLANK_ROWS, _MOST_IN_VIEW)
    look: dict[str, Any] = {"num_rows": "delete", "height": height, "hide_index": False, "disabled": ["Row"]}
    edited = as_texts(papers.grid(numbered, column_config=config, **look)).reset_index(drop=True)
    used = edited[: filled(edited).index.to_numpy().max(initial=-1) + 1]
    if len(edited) < MOST_PAPERS or len(filled(used)) < len(filled(before)):
        papers.replace(used, "A row was deleted. You can bring it back under Clear or undo.")
        st.rerun()
    papers.sheet = used


def headings_form(papers: Papers) -> None:
    """What each heading of the last file or paste was taken for, for the user to change."""
    if (source := papers.source) is None or source.roles is None:
        return
    roles, headings = source.roles, [str(heading) for heading in source.table.frame.columns[:_MOST_HEADINGS]]

    def state(heading: str, role: str | None) -> None:
        source.stated = {name: held for name, held in source.stated.items() if held != role or held is None}
        source.stated[heading] = role

    taken = [f"{quoted(name)} as {ROLES[roles[place]]}" for place, name in enumerate(headings) if place in roles]
    show.caption(f"Read: {'; '.join(taken) or 'no column'}.")
    needs_a_look = "changed" in roles.values() or source.rows is None
    with st.expander("Headings", needs_a_look, key=f"headings {id(source)}"), st.container(horizontal=True):
        for place, heading in enumerate(headings):
            choice = Choice(f"heading {id(source)} {place}", partial(roles.get, place), partial(state, heading))
            label, help = show.markdown(quoted(heading)), "What this column holds."
            fields.select(choice, label, list(ROLES), help, ROLES.__getitem__, empty="Not used", width=200)


def table_buttons(papers: Papers, direction: str, notes: DeltaGenerator) -> None:
    upload, key = get_upload("review"), f"pasted papers {papers.grids}"

    def paste() -> None:
        if text := st.session_state[key].strip("\r\n "):
            upload.offer(OpenFile(_PASTED, text.encode(), {"as_text": True}))
            st.session_state[f"{key} open"] = False

    help = "A file that Save table gave you, or one with the same headings. Its rows join those in the table."
    with st.popover("Load a file", help=help, key=f"review file {upload.uploader}"):
        pick_file("review", "File with a row per paper", details=notes, as_text=True)
    if (table := upload.table) is not None:
        papers.source = Source(table)
        upload.close()
    if papers.follow_source(direction):
        st.rerun()
    help = "Rows copied from a spreadsheet or a Word table, with their headings. You can also paste into the cells."
    with st.popover("Paste", help=help, key=f"{key} open", on_change="rerun"), st.form(f"{key} form", border=False):
        st.text_area("Rows with their headings", key=key, help=help, max_chars=100_000, width=420)
        st.form_submit_button("Add to the table", help="The rows that are there already stay.", on_click=paste)
    with st.popover("Clear or undo", help="Nothing that you typed is lost.", key=f"review undo {papers.grids}"):
        st.button("Clear the table", help="You can bring it back.", on_click=papers.clear)
        help = "What the table held before it was cleared or added to, or lost a row. What it holds now is kept too."
        st.button("Bring back the earlier table", help=help, on_click=papers.go_back, disabled=not papers.earlier)
