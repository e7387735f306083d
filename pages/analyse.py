"""From a study file to the MIC."""

import streamlit as st

from mic_core.errors import InputError
from mic_core.examples import BACK_PAIN, ITEMS
from mic_core.ui import frame, show
from mic_core.ui.analyse.study_form import study_form
from mic_core.ui.analyse.study_results import run_analysis, show_analysis
from mic_core.ui.upload import pick_file

frame.guard()

st.title("Analyse a study", anchor=False)
upload = pick_file("study", "Upload your study, or open an example", [BACK_PAIN, ITEMS])
if upload.table is None:
    st.markdown(
        "This page finds the smallest change in a score that patients feel is important. The file needs column names, "
        "each patient's score at two visits, and an **anchor**: their own rating of how they changed. For example:"
    )
    st.table(
        {"Pain before": [7, 6, 8], "Pain after": [3, 6, 6], "Rating": ["Much better", "No change", "A little better"]},
        hide_index=True,
        width="content",
    )
    st.stop()

with st.expander("Your choices: columns, groups and options", not upload.choices, key=upload.key("choices")):
    try:
        choices = study_form(upload, upload.table)
    except InputError as error:
        show.problem(error)
        choices = "Settle the message above to go on."
if isinstance(choices, str):
    st.info(choices)
else:
    with show.problems():
        show_analysis(run_analysis(upload, choices))
