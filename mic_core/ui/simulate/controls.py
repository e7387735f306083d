"""Simulate a study: the sliders and presets. Every setting is in the URL."""

from dataclasses import asdict, dataclass
from typing import Any

import streamlit as st

from mic_core.simulation.model import Settings
from mic_core.ui.slider import Choice, Link, Number, Slider, Switch, Text

_DEFAULTS = asdict(Settings())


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


def _sliders(**rows: tuple[str, float, float, float, str]) -> dict[str, Slider]:
    return {
        name: Slider(label, low, high, _DEFAULTS[name], step, help)
        for name, (label, low, high, step, help) in rows.items()
    }


_MAIN = _sliders(
    proportion=("Proportion improved", 0.05, 0.95, 0.01, "The share who say they improved. It sets the mean change."),
    gmic=("Genuine MIC (gMIC)", 1.0, 30.0, 0.5, "The mean of the patients' own thresholds: the true answer."),
    sd_change=("SD of change", 2.0, 25.0, 0.5, "How much true change differs between patients."),
    reliability=("Score reliability", 0.3, 1.0, 0.01, "The share of baseline variance that is not measurement error."),
    anchor_reliability=("Anchor reliability", 0.2, 1.0, 0.01, "At 1, patients judge their change without error."),
    present_state_bias=("Present-state bias", 0.0, 1.0, 0.05, "At 1, patients rate only how they are at follow-up."),
    n=("Sample size", 20, 5000, 10, "Patients in the simulated sample. The curves do not depend on it."),
)
_FURTHER = _sliders(
    baseline_mean=("Baseline mean", 10.0, 90.0, 1.0, "It matters only with a floor or a ceiling."),
    baseline_sd=("Baseline SD", 2.0, 25.0, 0.5, "With the reliability, it sets the measurement error."),
    sd_imic=("SD of individual MICs", 0.0, 10.0, 0.25, "How much patients differ in what they find important."),
    baseline_change_correlation=(
        "Correlation of baseline with change",
        -0.9,
        0.9,
        0.05,
        "Negative: the worst off gain most.",
    ),
    baseline_mic_correlation=(
        "Correlation of baseline with own MIC",
        -0.9,
        0.9,
        0.05,
        "Negative: the worst off need most.",
    ),
    skew=("Skew of change", -2.0, 2.0, 0.1, "0 is normal. Above 0, a few patients change a great deal."),
)
_LIMITS = {name: Number(name.capitalize(), -100, 300, None) for name in ("floor", "ceiling")}
_LAST_SAMPLE = 10**6

TABS = ("Live", "Behind the scores", "Repeat this study", "Plan a study")
AXES = {"log_odds": "Log-odds", "proportion": "Proportion"}
REPEATS = (100, 200, 500, 1000, 2000, 5000)
LINK = Link(
    "simulate",
    {
        **_MAIN,
        **_FURTHER,
        **_LIMITS,
        "sample": Number("Sample number", 0, _LAST_SAMPLE, 0),
        "view": Choice("the tab", TABS, aliases={"Play the sweep": "Live"}),
        "against": Choice("Horizontal axis", AXES, aliases={label: key for key, label in AXES.items()}),
        "all_methods": Switch("Show every method"),
        "repeats": Choice("Number of samples", REPEATS, 500),
        "width": Text("Target width", "4"),
    },
)
MODEL_SETTINGS = (*_MAIN, *_FURTHER, *_LIMITS)
_START = {name: _DEFAULTS[name] for name in MODEL_SETTINGS}


def _further_controls() -> None:
    LINK.sliders(*_FURTHER)
    for (name, limit), end in zip(_LIMITS.items(), ("lowest", "highest"), strict=True):
        help = f"The {end} score that can be observed."
        st.number_input(limit.label, limit.low, limit.high, None, placeholder="None", help=help, **LINK.widget(name))
    st.number_input("Sample number", 0, _LAST_SAMPLE, help="The seed of the random draws.", **LINK.widget("sample"))


def _apply_preset() -> None:
    LINK.set(_START | PRESETS[st.session_state["preset"]].changes)


def simulation_controls() -> tuple[dict[str, Any], int, str]:
    """The settings as they stand, the seed, and what to look at if they are a preset's."""
    values = {name: LINK[name] for name in MODEL_SETTINGS}
    current = next((name for name, preset in PRESETS.items() if _START | preset.changes == values), None)
    # A menu acts once. A box that kept its choice could send it again, and undo the moves made since.
    help = "Each sets all the sliders, and says what to look at."
    st.menu_button("Choose a preset", PRESETS, key="preset", help=help, on_click=_apply_preset, width="stretch")
    LINK.sliders(*_MAIN)
    st.button(
        "Draw a new sample",
        help="Sliders keep the same patients. This replaces them.",
        on_click=lambda: LINK.set({"sample": LINK["sample"] % _LAST_SAMPLE + 1}),
        width="stretch",
    )
    further = st.expander("Further controls", key="further controls", on_change="rerun")
    if further.open:
        with further:
            _further_controls()
    return values, LINK["sample"], f"**{current}.** {PRESETS[current].advice}" if current else ""
