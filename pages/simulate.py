"""Sliders beside a simulated study."""

import streamlit as st

from mic_core.reports.simulation.sentences import LONGEST_BIAS_SENTENCE
from mic_core.ui import frame, show, state
from mic_core.ui.lessons.panel import show_step
from mic_core.ui.lessons.steps import MIC_LESSON
from mic_core.ui.panel import side_by_side
from mic_core.ui.simulation.controls import LINK, TABS, simulation_controls
from mic_core.ui.simulation.handover import show_origin
from mic_core.ui.simulation.scene import SHARED_CACHE, Scene, new_cache
from mic_core.ui.simulation.views import VIEWS, lesson_view
from mic_core.ui.slider import send_ahead, steady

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
    cache = state.remember("own frames", LINK.marks, lambda _: new_cache()) if LINK.marks else SHARED_CACHE
    scene = Scene.of(LINK.values(LINK.settings), LINK.marks, cache)
    with steady("headline", LONGEST_BIAS_SENTENCE):
        show.answer(scene.headline)
    if LINK["lesson"]:
        lesson_view(scene)
    else:
        show.tabs(VIEWS, scene, **LINK.widget("view"))
    if LINK["lesson"] or LINK["view"] == TABS[0]:
        send_ahead(LINK, lambda values: Scene.of(values, LINK.marks, cache).frame)
