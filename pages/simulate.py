"""Sliders beside a simulated study."""

import streamlit as st

from mic_core.reports.simulation.sentences import LONGEST_BIAS_SENTENCE, bias_sentence
from mic_core.ui import frame, show
from mic_core.ui.lessons.panel import show_step
from mic_core.ui.lessons.steps import MIC_LESSON
from mic_core.ui.panel import side_by_side
from mic_core.ui.simulation.controls import LINK, chosen_scale, chosen_settings, simulation_controls
from mic_core.ui.simulation.handover import show_origin
from mic_core.ui.simulation.views import VIEWS, Scene, lesson_view
from mic_core.ui.slider import steady

frame.guard()
LINK.follow()

controls, results = side_by_side()
with controls:
    if LINK["lesson"]:
        show_step(MIC_LESSON, LINK)
    else:
        st.title("Simulate a study", anchor=False)
        simulation_controls()

with results, show.problems():
    show_origin()
    scene = Scene(chosen_settings(), LINK["sample"], chosen_scale(), is_shared=not LINK.marks)
    with steady("headline", LONGEST_BIAS_SENTENCE):
        show.answer(bias_sentence(scene.settings, scene.large_sample_values, scene.scale))
    if LINK["lesson"]:
        lesson_view(scene)
    else:
        show.tabs(VIEWS, scene, **LINK.widget("view"))
