"""The published figures beside ours."""

import streamlit as st

from mic_core.ui import frame, show
from mic_core.ui.simulation.replication import VIEWS
from mic_core.ui.simulation.replication_parts import LINK, SEED

frame.guard()
LINK.follow()

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Replicate the papers", anchor=False)
    help = "The number that starts the random draws. Type another to run every simulation again with new patients."
    st.number_input(SEED.label, SEED.low, SEED.high, help=help, width=150, **LINK.widget("seed"))
show.caption(
    "This dashboard is built on two papers: Terluin 2017, on the MIC, and Nelson 2015, on test batteries. "
    "This page runs their simulations again, so that you can check our results against theirs. "
    "The model-based MIC is in neither paper, and is tested in the last tab."
)
show.tabs(VIEWS, LINK["seed"], **LINK.widget("part"))
