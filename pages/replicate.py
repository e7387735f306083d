"""The published figures beside ours."""

import streamlit as st

from mic_core.ui import frame, show, state
from mic_core.ui.replicate.views import VIEWS

frame.guard()

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Replicate the papers", anchor=False)
    help = "Another seed runs every experiment again with new random numbers."
    seed = st.number_input("Seed", 0, 10**6, help=help, width=150, **state.linked("seed"))
show.tabs(VIEWS, seed, **state.linked("part"))
