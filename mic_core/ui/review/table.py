"""The table of a review: typed, pasted or loaded. Whatever replaces rows can be undone."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import listed, quoted
from mic_core.reports.blocks import Text
from mic_core.reports.glossary import ANCHOR_RELIABILITY
from mic_core.reports.numbers import count_of
from mic_core.review.papers import HEADINGS
from mic_core.review.table import MOST_PAPERS, ROLES, as_texts
from mic_core.ui import show
from mic_core.ui.files.opened import OpenFile, get_upload
from mic_core.ui.files.upload import pick_file
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice
from mic_core.ui.forms.editor import Editor
from mic_core.ui.result import show_blocks
from mic_core.ui.review.one_paper import direction_choice
from mic_core.ui.review.pasting import block_with_headings
from mic_core.ui.review.sheet import ReviewSheet, Source

_BLANK_ROWS, _MOST_IN_VIEW, _MOST_HEADINGS = 3, 11, 60
_PASTED = "Pasted text"
_HELP = {
    "paper": "Any name, such as the first author and year.",
    "mic": "As the paper prints it, with or without its sign. Required.",
    "method": "Type predictive or ROC.",
    "sd_change": "In all patients together, not in one group. Required.",
    "proportion": "The proportion who improved (or deteriorated): 0.68, 68% or 68/100. Required.",
    "correlation": "Point-biserial, of change with the two-group anchor. Or give both means, or the AUC.",
    "mean_changed": "The mean change of those who improved (or deteriorated).",
    "mean_others": "The mean change of all the other patients.",
    "auc": "The area under the ROC curve. It is used if there is neither a correlation nor both means.",
    "anchor_reliability": f"{ANCHOR_RELIABILITY.definition} Leave it empty if it is unknown.",
}


def filled(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that hold anything."""
    return rows[(rows != "").any(axis=1)]


class Papers(Editor[ReviewSheet]):
    def __init__(self) -> None:
        super().__init__("review", ReviewSheet())

    @property
    def has_work(self) -> bool:
        return self.sheet.size > 0

    @property
    def direction(self) -> str:
        return direction_choice(self.sheet.draft).get()

    @property
    def texts(self) -> pd.DataFrame:
        return self.sheet.texts(self.direction)

    def clear(self) -> None:
        """The next review may be of another instrument, so its directions are asked for anew."""
        self.put_aside(ReviewSheet(), Text("The table is cleared. You can bring it back under Clear or undo.", "note"))

    def state_role(self, place: int, role: str | None) -> None:
        """Take the user's word for what a column of the latest source holds."""
        assert self.sheet.source is not None
        self.sheet = self.sheet.read_as(self.sheet.source.with_role(place, role, self.direction))
        self.drawn = None


def _numbered(cells: pd.DataFrame) -> pd.DataFrame:
    numbers = pd.RangeIndex(1, MOST_PAPERS + 1, name="Row")
    return cells.reindex(range(MOST_PAPERS), fill_value="").set_axis(numbers)


def _offer_paste(text: str) -> None:
    get_upload("review").offer(OpenFile(_PASTED, text.encode(), {"as_text": True}))


def _take_block_with_headings(papers: Papers, edited: pd.DataFrame) -> None:
    """Such a block is read by its own headings, as under Paste, and the cells that it covered are put back."""
    before = _numbered(papers.texts).loc[edited.index]
    if (block := block_with_headings(before, edited, papers.direction)) is not None:
        _offer_paste(block.to_csv(sep="\t", header=False, index=False))
        papers.drawn = None
        st.rerun()


def edit(papers: Papers) -> None:
    """The grid has every row that a review can hold, so that each has its number from the start."""
    config = {
        name: st.column_config.TextColumn(
            heading, help=_HELP[name], pinned=name == "paper", width=160 if name == "paper" else None
        )
        for name, heading in HEADINGS.items()
    }
    start = papers.begin(papers.direction)
    cells = start.texts(papers.direction)
    height = 38 + 35 * min(len(cells) + _BLANK_ROWS, _MOST_IN_VIEW)
    look: dict[str, Any] = {"num_rows": "delete", "height": height, "hide_index": False, "disabled": ["Row"]}
    edited = as_texts(papers.grid(_numbered(cells), column_config=config, **look))
    _take_block_with_headings(papers, edited)
    grid = {number - 1: row for number, row in edited.to_dict("index").items()}
    sheet = start.edited(grid, papers.direction)
    if len(edited) < MOST_PAPERS or sheet.size < papers.sheet.size:
        papers.put_aside(sheet, Text("A row was deleted. You can bring it back under Clear or undo.", "note"))
        st.rerun()
    papers.sheet = sheet


def headings_form(papers: Papers) -> None:
    """What came of the last file or paste, and what each of its headings was taken for, for the user to change."""
    if (source := papers.sheet.source) is None:
        return
    outcome = _outcome(papers.sheet, source, papers.direction)
    show_blocks([outcome])
    roles = source.roles(papers.direction)
    headings = [str(heading) for heading in source.headings[:_MOST_HEADINGS]]
    taken = [f"{quoted(name)} as {ROLES[roles[place]]}" for place, name in enumerate(headings) if place in roles]
    show.caption(f"Read: {'; '.join(taken) or 'no column'}.")
    needs_a_look = "changed" in roles.values() or outcome.role == "warning"
    key = f"review {papers.replacements} headings"
    with st.expander("Headings", needs_a_look, key=key), st.container(horizontal=True):
        for place, heading in enumerate(headings):
            choice = Choice(
                f"{key} {papers.direction} {place}", partial(roles.get, place), partial(papers.state_role, place)
            )
            label, help = show.markdown(quoted(heading)), "What this column holds."
            fields.select(choice, label, list(ROLES), help, ROLES.__getitem__, empty="Not used", width=200)


def _outcome(sheet: ReviewSheet, source: Source, direction: str) -> Text:
    name, reading = quoted(source.table.name), source.readings[direction]
    if problem := reading.problem or sheet.overflow:
        return Text(f"{name} was not added. {problem}", "warning")
    added = sum(row.source is source for row in sheet.shown)
    said = [f"{count_of(added, 'row')} added from {name}.", *source.table.notes]
    if replaced := sum(row.is_older and row.is_hidden for row in sheet.rows):
        said.append(f"This replaces {count_of(replaced, 'earlier row')} of the same name: see Clear or undo.")
    if unused := listed(map(quoted, reading.unused), most=12):
        said.append(f"These columns were not used, in some rows or all: {unused}.")
    return Text(" ".join(said), "note")


def table_buttons(papers: Papers, notes: DeltaGenerator) -> None:
    upload, key = get_upload("review"), f"pasted papers {papers.grids}"

    def paste() -> None:
        if text := st.session_state[key].strip("\r\n "):
            _offer_paste(text)
            st.session_state[f"{key} open"] = False

    help = "A file that Save table gave you, or one with the same headings. Its rows join those in the table."
    with st.popover("Load a file", help=help, key=f"review file {upload.uploader}"):
        pick_file("review", "File with a row per paper", details=notes, as_text=True)
    if (table := upload.table) is not None:
        papers.put_aside(papers.sheet.adding(table))
        upload.close()
        upload.forget_choices()
        st.rerun()
    help = "Rows copied from a spreadsheet or a Word table, with their headings. You can also paste into the cells."
    with st.popover("Paste", help=help, key=f"{key} open", on_change="rerun"), st.form(f"{key} form", border=False):
        st.text_area("Rows with their headings", key=key, help=help, max_chars=100_000, width=420)
        st.form_submit_button("Add to the table", help="The rows that are there already stay.", on_click=paste)
    with st.popover("Clear or undo", help="Nothing that you typed is lost.", key=f"review undo {papers.grids}"):
        st.button("Clear the table", help="You can bring it back.", on_click=papers.clear)
        help = "What the table held before it was cleared or added to, or lost a row. What it holds now is kept too."
        st.button("Bring back the earlier table", help=help, on_click=papers.go_back, disabled=not papers.earlier)
