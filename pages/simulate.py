"""Sliders beside a simulated study."""

import streamlit as st

from mic_core.simulation.model import Settings
from mic_core.simulation.theory import large_sample
from mic_core.ui import frame, show
from mic_core.ui.simulate.controls import LINK, simulation_controls
from mic_core.ui.simulate.views import VIEWS, Scene
from mic_core.words.simulation import bias_sentence

frame.guard()
LINK.follow()

controls, results = st.columns([1, 3.4], gap="medium")
with controls:
    st.title("Simulate a study", anchor=False)
    with st.container(gap="xsmall"):
        values, seed, advice = simulation_controls()

with results, show.problems():
    settings = Settings(**values)
    show.answer(bias_sentence(settings, large_sample(settings.population, settings.proportion).estimates))
    show.tabs(VIEWS, Scene(settings, seed, advice), **LINK.widget("view"))
