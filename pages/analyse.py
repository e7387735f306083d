"""From a study file to the MIC."""

import streamlit as st

from mic_core.examples import BACK_PAIN, ITEMS, PAPER
from mic_core.specs.study import StudySpec
from mic_core.ui import frame
from mic_core.ui.files.upload import pick_file
from mic_core.ui.forms import questions
from mic_core.ui.forms.preview import SoFar, show_so_far
from mic_core.ui.mic.adding import follow_the_form
from mic_core.ui.mic.overview import show_overview, shows_overview, view_switch
from mic_core.ui.mic.result import show_study
from mic_core.ui.mic.study_form import study_form
from mic_core.ui.mic.version_1 import offer_default_for_list
from mic_core.ui.panel import side_by_side

frame.guard()

panel, main = side_by_side()
with panel:
    st.title("Analyse a study", anchor=False)
    label = "Upload your study, or open an example"
    upload = pick_file("study", label, [BACK_PAIN, ITEMS, PAPER], kind=StudySpec, details=main)

if (table := upload.table) is None:
    if upload.pending is None:
        main.markdown(
            "This page finds the smallest change in a score that patients feel is important, or the score at which "
            "they find their state acceptable. The file needs column names, each patient's score at two visits, and "
            "an **anchor**: their own rating of how they changed. For example:"
        )
        ratings = ["Much better", "No change", "A little better"]
        rows = {"Pain before": [7, 6, 8], "Pain after": [3, 6, 6], "Rating": ratings}
        main.table(rows, hide_index=True, width="content")
elif shows_overview(upload.draft):
    with main:
        view_switch(upload.draft)
        with st.container():
            offer_default_for_list(upload, table)
    show_overview(upload, table, panel, main)
else:
    spec, top = None, main.container(horizontal=True, gap="xsmall")
    so_far = SoFar(table)
    with questions.asking(upload, main):
        try:
            with panel:
                spec = study_form(upload, so_far)
        finally:
            follow_the_form(upload.draft, spec, table)
            with top:
                view_switch(upload.draft)
        with main:
            show_study(upload, table, spec, top, so_far)
        so_far.is_complete = True
    if not so_far.is_complete:
        with main:
            show_so_far(upload, so_far)
