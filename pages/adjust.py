"""The adjustments, from the summary statistics of one paper or of many."""

import streamlit as st

from mic_core.ui import frame
from mic_core.ui.adjust.paper import one_paper
from mic_core.ui.adjust.review import whole_review

frame.guard()

st.title("Adjust a published MIC", anchor=False)
one, many = st.tabs(["One paper", "A whole review"], on_change="rerun", key="papers")
if one.open:
    with one:
        one_paper()
with many:
    whole_review(is_open=bool(many.open))
