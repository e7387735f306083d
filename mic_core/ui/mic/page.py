"""Analyse a study, once a file is open: the form goes into the paper, and then the page shows its results."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.tables.table import Table
from mic_core.ui.files.opened import Upload
from mic_core.ui.forms import questions
from mic_core.ui.forms.preview import SoFar, show_so_far
from mic_core.ui.mic.editor import editor_of
from mic_core.ui.mic.grid_form import grid_form
from mic_core.ui.mic.overview import show_overview, view_switch
from mic_core.ui.mic.parts_form import parts_form
from mic_core.ui.mic.result import show_study
from mic_core.ui.mic.running import Analyses
from mic_core.ui.mic.study_form import study_form


def show_paper(upload: Upload, table: Table, panel: DeltaGenerator, main: DeltaGenerator) -> None:
    """While the form needs something, its question stands in the place of any result."""
    editor, so_far, is_taken = editor_of(upload, table), SoFar(table), False
    lists = panel.container()
    top, grid = main.container(horizontal=True, gap="xsmall", vertical_alignment="center"), main.container()
    with questions.asking(upload, main):
        try:
            with panel:
                spec, left_out = study_form(upload, so_far, editor.goals)
            editor.take(spec, left_out, table)
            upload.work.paper, is_taken = editor, True
        finally:
            editor.make_edits(upload.draft, table)
            if editor.has_overview:
                with lists:
                    parts_form(editor, table)
            if editor.has_several:
                with grid:
                    grid_form(editor, table)
        analyses = Analyses(upload, table, editor.paper)
        if editor.has_overview:
            with top:
                view_switch(editor, analyses)
        with main:
            if editor.has_overview and editor.shows_all:
                show_overview(editor, analyses, top)
            else:
                show_study(editor, analyses, so_far)
        so_far.is_complete = True
    if editor.has_several and not is_taken:
        with main:
            st.caption("The paper takes the form's changes once it is complete. Opening another part gives them up.")
    if not so_far.is_complete:
        with main:
            show_so_far(upload, so_far)
