"""Simulate a study: the controls. Every setting is in the link."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import streamlit as st

from mic_core.errors import plain
from mic_core.reports import glossary
from mic_core.reports.simulation.scale import PAPERS_SCALE, ScoreScale
from mic_core.simulation.questionnaire import ITEM_LIMITS
from mic_core.simulation.settings import Settings
from mic_core.tables.typed import required_number
from mic_core.ui import show
from mic_core.ui.forms.fields import number_field
from mic_core.ui.lessons.panel import lesson_settings, step_sliders
from mic_core.ui.lessons.steps import MIC_LESSON
from mic_core.ui.simulation.presets import PRESETS
from mic_core.ui.simulation.scales import SCALE_SETTINGS, moved_to, on_scale, scale_of
from mic_core.ui.slider import FreeText, Link, Number, OneOf, Slider, Switch

_EXAMPLE = asdict(Settings())
_SIZES = (
    *range(20, 100, 5),
    *range(100, 200, 10),
    *range(200, 500, 25),
    *range(500, 1000, 50),
    *range(1000, 2000, 100),
    *range(2000, 5001, 500),
)


def _slider(name: str, label: str, low: float, high: float, step: float, help: str, **more: Any) -> dict[str, Slider]:
    return {name: Slider(label, low, high, _EXAMPLE[name], step, help, **more)}


def _limit(name: str, end: str, track: tuple[int, int], empty_at: int) -> dict[str, Slider]:
    help = f"The {end} score that can be recorded. At the end of the slider there is no {name}."
    return _slider(name, name.capitalize(), -100, 300, 1, help, track=track, empty_at=empty_at)


MAIN = {
    **_slider(
        "proportion", "Proportion improved", 0.05, 0.95, 0.01, "The proportion who say so. It sets the mean change."
    ),
    **_slider("gmic", "Genuine MIC", 1.0, 30.0, 0.5, glossary.GENUINE_MIC.definition),
    **_slider("anchor_reliability", "Anchor reliability", 0.2, 1.0, 0.01, glossary.ANCHOR_RELIABILITY.definition),
    **_slider("present_state_bias", "Present-state bias", 0.0, 1.0, 0.01, glossary.PRESENT_STATE_BIAS.definition),
    **_limit("ceiling", "highest", (45, 100), 100),
    **_slider("sd_change", "SD of change", 2.0, 25.0, 0.25, "How much true change differs between patients."),
    **_slider("reliability", "Score reliability", 0.3, 1.0, 0.01, glossary.SCORE_RELIABILITY.definition),
    **_slider(
        "n",
        "Sample size",
        20,
        5000,
        10,
        "Patients in the simulated sample. The curves do not depend on it.",
        stops=_SIZES,
    ),
}
FURTHER = {
    **_slider("skew", "Skew of change", -2.0, 2.0, 0.05, "0 is normal. Above 0, a few patients change a great deal."),
    **_limit("floor", "lowest", (-10, 44), -10),
    **_slider("baseline_mean", "Baseline mean", 10.0, 90.0, 1.0, "It matters only with a floor or a ceiling."),
    **_slider("baseline_sd", "Baseline SD", 2.0, 25.0, 0.5, "With the reliability, it sets the measurement error."),
    **_slider("sd_imic", "SD of individual MICs", 0.0, 10.0, 0.1, "How much patients differ in what matters to them."),
    **_slider(
        "baseline_change_correlation",
        "Correlation of baseline with change",
        *(-0.9, 0.9, 0.02),
        "Below 0, the worst off gain most.",
    ),
    **_slider(
        "baseline_mic_correlation",
        "Correlation of baseline with own MIC",
        *(-0.9, 0.9, 0.02),
        "Below 0, the worst off need most.",
    ),
    **_slider(
        "items",
        "Questionnaire items",
        *ITEM_LIMITS,
        1,
        "Makes the score a sum of this many five-answer items. With none, its error is normal, as in the paper.",
        track=(ITEM_LIMITS[0] - 1, ITEM_LIMITS[1]),
        empty_at=ITEM_LIMITS[0] - 1,
    ),
}
_START = {name: setting.start for name, setting in (MAIN | FURTHER | SCALE_SETTINGS).items()}
_LAST_SAMPLE = 10**6
VIEW_SETTINGS = ("sample", "view", "against", "all_methods", "repeats")
"""How the study is looked at. These stay when the study is replaced."""

TABS = ("Live", "Behind the scores", "Repeat this study", "Plan a study")
AXES = {"log_odds": "Log-odds", "proportion": "Proportion"}
REPEATS = (100, 200, 500, 1000, 2000, 5000)


def sliders_for(scale: ScoreScale) -> dict[str, Slider]:
    sliders = MAIN | FURTHER
    sliders["proportion"] = replace(sliders["proportion"], label=f"Proportion {scale.changed}")
    return sliders if scale == PAPERS_SCALE else {name: on_scale(name, one, scale) for name, one in sliders.items()}


def _adapted(values: Mapping[str, Any]) -> dict[str, Slider | FreeText]:
    scale = scale_of(values)
    sliders, width = sliders_for(scale), FreeText("Target width", scale.usual_width)
    return {**sliders, **step_sliders(MIC_LESSON, sliders, values), "width": width}


LINK = Link(
    "simulate",
    {
        **MAIN,
        **FURTHER,
        **SCALE_SETTINGS,
        **lesson_settings(MIC_LESSON),
        "sample": Number("Sample number", 0, _LAST_SAMPLE, 0),
        "view": OneOf("the tab", TABS),
        "against": OneOf("Horizontal axis", AXES),
        "all_methods": Switch("Show every method"),
        "repeats": OneOf("Number of samples", REPEATS, 500),
        "width": FreeText("Target width", "4"),
    },
    _adapted,
)


def chosen_scale() -> ScoreScale:
    return scale_of(LINK.values(SCALE_SETTINGS))


def preset_advice() -> str:
    """What to look at, if the settings are a preset's."""
    values = LINK.values(_START)
    fitting = (f"**{name}.** {preset.advice}" for name, preset in PRESETS.items() if _START | preset.changes == values)
    return next(fitting, "")


def _choose_preset() -> None:
    view = LINK.values(VIEW_SETTINGS)
    LINK.start_over(view | PRESETS[st.session_state["preset"]].changes)


def simulation_controls() -> None:
    # A menu acts once. A box that kept its choice could send it again, and undo the moves made since.
    st.menu_button(
        "Choose a preset",
        PRESETS,
        key="preset",
        help="Each sets all the sliders, and says what to look at.",
        on_click=_choose_preset,
        width="stretch",
    )
    if (scale := chosen_scale()) != PAPERS_SCALE:
        st.caption(f"Scale: {scale}.")
    LINK.sliders(*MAIN)
    st.button(
        "Draw a new sample",
        help="Sliders keep the same patients. This replaces them.",
        on_click=lambda: LINK.set({"sample": LINK["sample"] % _LAST_SAMPLE + 1}),
        width="stretch",
    )
    further = st.expander("Further controls", key="further controls", on_change="rerun")
    if further.open:
        with further:
            LINK.sliders(*FURTHER)
            st.number_input("Sample number", 0, _LAST_SAMPLE, help="The seed of the draws.", **LINK.widget("sample"))
            _scale_form()
    elif moved := [
        f"{one.label.lower()} {plain(LINK[name])}" for name, one in FURTHER.items() if LINK[name] != one.start
    ]:
        st.caption(f"Set in there: {'; '.join(moved)}.")


def _scale_form() -> None:
    scale = chosen_scale()
    with st.form(f"scale {scale!r}"):
        texts = {
            name: number_field(SCALE_SETTINGS[name].label, getattr(scale, name), help)
            for name, help in (
                ("lowest", "It becomes the floor, to the nearest step."),
                ("highest", "It becomes the ceiling, to the nearest step."),
                ("step", "1 for whole numbers, or 0.01 for a utility."),
            )
        }
        higher_is_better = st.toggle("Higher is better", scale.better == "higher", help="Turn it off for pain.")
        if not st.form_submit_button("Change the scale", help="The other settings move with it.", width="stretch"):
            return
    with show.problems():
        ends = {name: required_number(text, SCALE_SETTINGS[name].label) for name, text in texts.items()}
        values = LINK.values(_START)
        rises = higher_is_better != scale.deterioration
        values |= moved_to(values, ScoreScale(**ends, higher_is_better=rises, deterioration=scale.deterioration))
        was_private = LINK.is_private
        LINK.start_over(values | LINK.values(VIEW_SETTINGS))
        if was_private:
            LINK.set_from_data(LINK.values(LINK.starts))
        st.rerun()
