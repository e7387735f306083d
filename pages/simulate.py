"""Sliders beside a simulated study."""

import streamlit as st

from mic_core.reports.simulation.sentences import LONGEST_BIAS_SENTENCE, bias_sentence
from mic_core.simulation.settings import Settings
from mic_core.ui import frame, show
from mic_core.ui.panel import side_by_side
from mic_core.ui.simulation.controls import LINK, chosen_values, simulation_controls
from mic_core.ui.simulation.views import VIEWS, Scene
from mic_core.ui.slider import steady

frame.guard()
LINK.follow()

controls, results = side_by_side()
with controls:
    st.title("Simulate a study", anchor=False)
    simulation_controls()

with results, show.problems():
    scene = Scene(Settings(**chosen_values()), LINK["sample"])
    with steady("headline", LONGEST_BIAS_SENTENCE):
        show.answer(bias_sentence(scene.settings, scene.large_sample_values))
    show.tabs(VIEWS, scene, **LINK.widget("view"))
