"""The table of a review: typed, pasted or loaded. Whatever replaces rows can be undone."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import InputError, listed, quoted
from mic_core.reports.blocks import Text
from mic_core.reports.numbers import count_of
from mic_core.review.papers import HEADINGS, as_texts, check_size, paper_table
from mic_core.tables.table import Table
from mic_core.ui.files.opened import OpenFile, get_upload
from mic_core.ui.files.upload import pick_file
from mic_core.ui.forms.editor import Editor

_BLANK_ROWS = 3
_PASTED = "Pasted text"
_HELP = {
    "paper": "Any name, such as the first author and year.",
    "mic": "As the paper prints it, with or without its sign. Required.",
    "method": "Type predictive or ROC.",
    "sd_change": "In all patients together, not in one group. Required.",
    "proportion": "The share who improved (or deteriorated): 0.68 or 68%. Required.",
    "correlation": "Point-biserial, of change with the two-group anchor. Or give both means, or the AUC.",
    "mean_changed": "The mean change of those who improved (or deteriorated).",
    "mean_others": "The mean change of all the other patients.",
    "auc": "The area under the ROC curve. It is used if there is neither a correlation nor both means.",
    "anchor_reliability": "From 0 to 1. Leave it empty if it is unknown.",
}


def filled(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that hold anything."""
    return rows[(rows != "").any(axis=1)]


def _with_room(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.reset_index(drop=True).reindex(range(max(len(rows), _BLANK_ROWS)), fill_value="")


class Papers(Editor[pd.DataFrame]):
    """Its cells hold text."""

    def __init__(self) -> None:
        super().__init__("review", _with_room(pd.DataFrame(columns=list(HEADINGS), dtype=object)))

    @property
    def has_work(self) -> bool:
        return len(filled(self.sheet)) > 0

    def replace(self, rows: pd.DataFrame, note: str) -> None:
        self.put_aside(_with_room(rows), Text(note, "note"))

    def clear(self) -> None:
        self.replace(self.sheet[:0], "The table is cleared. You can bring it back under Clear or undo.")

    def add(self, table: Table) -> None:
        """A row takes the place of one with its name, so that a corrected file counts no paper twice."""
        new, unused = paper_table(table.frame)
        new, old = filled(new), filled(self.sheet)
        same = old.apply(tuple, axis=1).isin(set(new.itertuples(index=False, name=None))) if len(old) else False
        kept = old[~(old["paper"].isin(set(new["paper"]) - {""}) | same)]
        check_size(len(kept) + len(new))
        said = [f"{count_of(len(new), 'row')} added from {quoted(table.name)}.", *table.notes]
        if replaced := len(old) - len(kept):
            said.append(f"They replace {count_of(replaced, 'row')} for the same papers: see Clear or undo.")
        if unused:
            said.append(f"These columns were not used: {listed(map(quoted, unused), most=12)}.")
        self.replace(pd.concat([kept, new]), " ".join(said))


def edit(papers: Papers) -> None:
    config = {
        name: st.column_config.TextColumn(
            heading, help=_HELP[name], pinned=name == "paper", width=160 if name == "paper" else None
        )
        for name, heading in HEADINGS.items()
    }
    edited = papers.grid(papers.begin(), column_config=config, num_rows="dynamic")
    papers.sheet = as_texts(edited).reset_index(drop=True)


def table_buttons(papers: Papers, notes: DeltaGenerator) -> None:
    upload, key = get_upload("review"), f"pasted papers {papers.grids}"

    def paste() -> None:
        if text := st.session_state[key].strip("\r\n "):
            upload.offer(OpenFile(_PASTED, text.encode()))
            st.session_state[f"{key} open"] = False

    help = "A file that Save table gave you, or one with the same headings. Its rows join those in the table."
    with st.popover("Load a file", help=help, key=f"review file {upload.uploader}"):
        pick_file("review", "File with a row per paper", details=notes)
    if (table := upload.table) is not None:
        try:
            papers.add(table)
        except InputError as error:
            papers.note = Text(f"{quoted(table.name)} was not added. {error.message}", "warning")
        upload.close()
        st.rerun()
    help = "Rows copied from a spreadsheet or a Word table, with their headings. You can also paste into the cells."
    with st.popover("Paste", help=help, key=f"{key} open", on_change="rerun"), st.form(f"{key} form", border=False):
        st.text_area("Rows with their headings", key=key, help=help, max_chars=100_000, width=420)
        st.form_submit_button("Add to the table", help="The rows that are there already stay.", on_click=paste)
    with st.popover("Clear or undo", help="Nothing that you typed is lost.", key=f"review undo {papers.grids}"):
        st.button("Clear the table", help="You can bring it back.", on_click=papers.clear)
        help = "What the table held before it was cleared or added to. What it holds now is kept too."
        st.button("Bring back the earlier table", help=help, on_click=papers.go_back, disabled=not papers.earlier)
