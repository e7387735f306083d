"""The adjustments, from the summary statistics of one paper or of many."""

import streamlit as st

from mic_core.ui import frame, show
from mic_core.ui.review.one_paper import one_paper
from mic_core.ui.review.whole_review import whole_review

frame.guard()

st.title("Adjust a published MIC", anchor=False)
show.tabs({"One paper": one_paper, "A whole review": whole_review}, key="papers")
