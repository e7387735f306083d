"""The published figures beside ours."""

import streamlit as st

from mic_core.ui import frame, show
from mic_core.ui.simulation.replication import VIEWS
from mic_core.ui.simulation.replication_parts import LINK, SEED

frame.guard()
LINK.follow()

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Replicate the papers", anchor=False)
    help = "Another seed runs every experiment again with new random numbers."
    st.number_input(SEED.label, SEED.low, SEED.high, help=help, width=150, **LINK.widget("seed"))
show.tabs(VIEWS, LINK["seed"], **LINK.widget("part"))
