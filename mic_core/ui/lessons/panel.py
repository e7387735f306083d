"""A lesson's step in the side panel of its page. The step and whether its answer shows are in the page's link."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from mic_core.errors import plain
from mic_core.ui.lessons.steps import Lesson
from mic_core.ui.slider import Link, Number, Slider, Switch
from mic_core.ui.slider.settings import Setting


def lesson_settings(lesson: Lesson) -> dict[str, Number | Switch]:
    return {"lesson": Number("the lesson's step", 1, len(lesson.steps), None), "answer": Switch("Show the answer")}


def step_sliders(lesson: Lesson, sliders: Mapping[str, Slider], values: Mapping[str, Any]) -> dict[str, Slider]:
    """The sliders that the open step starts elsewhere. So a link needs only the step's number."""
    starts = lesson.steps[values["lesson"] - 1].start if values["lesson"] else {}
    return {name: replace(sliders[name], start=start) for name, start in starts.items()}


def what_changed(lesson: Lesson, number: int, settings: Mapping[str, Setting]) -> str:
    """How this step begins otherwise than the last one ended. `settings` are the page's own."""
    if number == 1:
        return ""
    last, step = lesson.steps[number - 2], lesson.steps[number - 1]
    ended = last.start | {last.slider: last.to}
    changes = []
    for name, setting in settings.items():
        before, now = ended.get(name, setting.start), step.start.get(name, setting.start)
        if before != now:
            verb = "reset" if now == setting.start else "moved"
            changes.append(f"**{setting.label}** was {verb} from {plain(before)} to {plain(now)}.")
    return " ".join(changes) or "The settings are as the last step left them."


def show_step(lesson: Lesson, link: Link) -> None:
    number, count = link["lesson"], len(lesson.steps)
    step = lesson.steps[number - 1]
    with st.container(key="lesson", gap="xsmall"):
        st.title(f"{lesson.title} ({number}/{count})", anchor=False)
        with st.container(horizontal=True, gap="xsmall"):
            st.button("Back", disabled=number == 1, on_click=link.start_over, args=({"lesson": number - 1},))
            st.button("Next", disabled=number == count, on_click=link.start_over, args=({"lesson": number + 1},))
            st.button("Leave the lesson", on_click=link.start_over, args=({},), type="tertiary")
        st.container(key="lesson-changes").caption(what_changed(lesson, number, link.settings))
        st.markdown(step.scene)
        st.markdown(f"**Predict:** {step.question}")
        st.markdown(f"Then drag **{link.settings[step.slider].label}** to {plain(step.to)}.")
        with st.container(key="lesson-slider"):
            link.sliders(step.slider)
        # The answer quotes figures for one position of the slider.
        if link["answer"] and link[step.slider] == step.to:
            st.success(step.answer)
        else:
            st.button(
                "Show the answer", on_click=link.set, args=({step.slider: step.to, "answer": True},), type="primary"
            )
