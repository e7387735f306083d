"""The published figures beside ours."""

import streamlit as st

from mic_core.ui import frame, show
from mic_core.ui.replicate.link import LINK, SEED
from mic_core.ui.replicate.views import VIEWS

frame.guard()
LINK.follow()

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Replicate the papers", anchor=False)
    help = "Another seed runs every experiment again with new random numbers."
    st.number_input(SEED.label, SEED.low, SEED.high, help=help, width=150, **LINK.widget("seed"))
show.tabs(VIEWS, LINK["seed"], **LINK.widget("part"))
