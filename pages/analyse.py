"""From a study file to the MIC."""

import streamlit as st

from mic_core.examples import BACK_PAIN, ITEMS, PAPER
from mic_core.specs.study import StudySpec
from mic_core.ui import frame
from mic_core.ui.files.upload import pick_file
from mic_core.ui.mic.page import show_paper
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
else:
    show_paper(upload, table, panel, main)
