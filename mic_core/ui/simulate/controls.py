"""Simulate a study: the sliders and presets. Every setting is in the URL."""

from dataclasses import asdict, dataclass
from typing import Any

import streamlit as st

from mic_core.simulation.model import Settings
from mic_core.ui import state

_DEFAULTS = asdict(Settings())
_START = _DEFAULTS | {"sample": 0}


@dataclass(frozen=True)
class Preset:
    changes: dict[str, Any]
    advice: str


PRESETS = {
    "The paper's example": Preset(
        {},
        "Half of the patients improve, so the two groups mirror each other and every method finds the genuine MIC. "
        "Now drag the proportion improved, and watch which lines leave the grey one.",
    ),
    "Most patients improve": Preset(
        {"proportion": 0.85},
        "The treatment got better, and the patients' standards did not change. Yet the ROC and predictive MICs rose: "
        "they lie about midway between the groups, and both groups moved up. The adjusted MIC stays close.",
    ),
    "Few improve": Preset(
        {"proportion": 0.15},
        "Both groups moved down, and took the ROC and predictive MICs along. A weak treatment makes a small change "
        "look important. The bias is nearly a straight line in log-odds, which is what the adjustment uses.",
    ),
    "A noisy anchor": Preset(
        {"proportion": 0.8, "anchor_reliability": 0.5},
        "Half of each rating is noise, as in many real studies. The groups overlap more and every line is steeper. "
        "The 2017 formula now removes only part of the bias, and the 2022 formula nearly all of it.",
    ),
    "Present-state bias": Preset(
        {"proportion": 0.8, "present_state_bias": 0.8},
        "Patients mostly rate how they are now. That does no harm when half improve, but elsewhere it adds bias that "
        "neither published formula removes. The model-based line, which is not peer reviewed, stays flat.",
    ),
    "A ceiling": Preset(
        {"proportion": 0.7, "ceiling": 60},
        "Scores stop at 60, so many patients cannot show all of their change. Every estimate falls short of the "
        "genuine MIC, even when half improve. No formula here repairs that.",
    ),
}

_MAIN: dict[str, tuple[str, float, float, float, str]] = {
    "proportion": (
        "Proportion improved",
        0.05,
        0.95,
        0.01,
        "The share who say they improved. It sets the mean change.",
    ),
    "gmic": ("Genuine MIC (gMIC)", 1.0, 30.0, 0.5, "The mean of the patients' own thresholds: the true answer."),
    "sd_change": ("SD of change", 2.0, 25.0, 0.5, "How much true change differs between patients."),
    "reliability": (
        "Score reliability",
        0.3,
        1.0,
        0.01,
        "The share of baseline variance that is not measurement error.",
    ),
    "n": ("Sample size", 20, 5000, 10, "Patients in the simulated sample. The curves do not depend on it."),
}
_FURTHER: dict[str, tuple[str, float, float, float, str]] = {
    "anchor_reliability": ("Anchor reliability", 0.2, 1.0, 0.01, "At 1, patients judge their change without error."),
    "present_state_bias": ("Present-state bias", 0.0, 1.0, 0.05, "At 1, patients rate only how they are at follow-up."),
    "baseline_mean": ("Baseline mean", 10.0, 90.0, 1.0, "It matters only with a floor or a ceiling."),
    "baseline_sd": ("Baseline SD", 2.0, 25.0, 0.5, "With the reliability, it sets the measurement error."),
    "sd_imic": ("SD of individual MICs", 0.0, 10.0, 0.25, "How much patients differ in what they find important."),
    "baseline_change_correlation": (
        "Correlation of baseline with change",
        -0.9,
        0.9,
        0.05,
        "Negative: the worst off gain most.",
    ),
    "baseline_mic_correlation": (
        "Correlation of baseline with own MIC",
        -0.9,
        0.9,
        0.05,
        "Negative: the worst off need most.",
    ),
    "skew": ("Skew of change", -2.0, 2.0, 0.1, "0 is normal. Above 0, a few patients change a great deal."),
}


def _sliders(specs: dict[str, tuple[str, float, float, float, str]]) -> dict[str, Any]:
    return {
        name: st.slider(label, low, high, _DEFAULTS[name], step, "%g", help=help, **state.linked(name))
        for name, (label, low, high, step, help) in specs.items()
    }


def _further_controls() -> dict[str, Any]:
    values = _sliders(_FURTHER)
    for name, end in (("floor", "lowest"), ("ceiling", "highest")):
        help = f"The {end} score that can be observed."
        values[name] = st.number_input(
            name.capitalize(), -100, 300, None, placeholder="None", help=help, **state.linked(name)
        )
    values["sample"] = st.number_input(
        "Sample number", 0, 10**6, help="The seed of the random draws.", **state.linked("sample")
    )
    return values


def _current_preset() -> str | None:
    now = {name: st.session_state.get(name, default) for name, default in _DEFAULTS.items()}
    return next((name for name, preset in PRESETS.items() if _DEFAULTS | preset.changes == now), None)


def simulation_controls() -> tuple[dict[str, Any], int, str]:
    """The settings as they stand, the seed, and what to look at if they are a preset's."""

    def apply_preset() -> None:
        if chosen := st.session_state["preset"]:
            state.set_values(_DEFAULTS | PRESETS[chosen].changes)

    def draw_again() -> None:
        state.set_values({"sample": st.session_state.get("sample", 0) % 10**6 + 1})

    preset_place = st.container()
    values = _sliders(_MAIN)
    st.button(
        "Draw a new sample",
        help="Sliders keep the same patients. This replaces them.",
        on_click=draw_again,
        width="stretch",
    )
    further = {name: _START[name] for name in _START if name not in _MAIN}
    # Drawing these would slow every move of the main sliders, so they wait until one of them matters.
    in_use = any(
        name in st.query_params or st.session_state.get(name, start) != start for name, start in further.items()
    )
    expander = st.expander("Further controls", key="further controls", on_change="rerun")
    if expander.open or in_use:
        with expander:
            values |= _further_controls()
    else:
        # A preset's value reaches the URL only if the session already held one.
        state.set_values(further)
        values |= further
    seed = values.pop("sample")
    st.session_state["preset"] = current = _current_preset()
    help = "Each sets all the sliders, and says what to look at."
    preset_place.selectbox(
        "Preset", PRESETS, None, key="preset", placeholder="Your own setting", help=help, on_change=apply_preset
    )
    return values, seed, PRESETS[current].advice if current else ""
