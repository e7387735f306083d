"""Sliders beside a simulated study."""

from functools import partial

import streamlit as st

from mic_core.reports.simulation.sentences import LONGEST_BIAS_SENTENCE
from mic_core.ui import frame, show, state
from mic_core.ui.lessons.panel import show_step
from mic_core.ui.lessons.steps import MIC_LESSON
from mic_core.ui.panel import side_by_side
from mic_core.ui.simulation.controls import LINK, TABS, simulation_controls
from mic_core.ui.simulation.handover import show_origin
from mic_core.ui.simulation.possible import possible_settings
from mic_core.ui.simulation.scene import SHARED_CACHE, Scene, new_cache
from mic_core.ui.simulation.views import VIEWS, lesson_view
from mic_core.ui.slider import Drafts, send_ahead, steady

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
    scene_at = partial(Scene.of, marks=LINK.marks, cache=cache)
    scene = scene_at(LINK.values(LINK.settings))
    _, concessions = possible_settings(LINK.values(LINK.settings))
    with steady("headline", LONGEST_BIAS_SENTENCE):
        show.answer(scene.headline)
    with st.empty():
        show.caption(" ".join(concessions))
    if LINK["lesson"]:
        lesson_view(scene, MIC_LESSON.steps[LINK["lesson"] - 1])
    else:
        show.tabs(VIEWS, scene, **LINK.widget("view"))
    if LINK["lesson"] or LINK["view"] == TABS[0]:
        drafts = Drafts(lambda values: scene_at(values).is_slow, lambda values: scene_at(values).draft.frame)
        send_ahead(LINK, lambda values: scene_at(values).frame, drafts)
