"""What if…: from a real study to the simulator."""

from dataclasses import asdict

import streamlit as st

from mic_core.errors import listed
from mic_core.mic.result import MicResult
from mic_core.reports.mic.answer import with_sensitivity
from mic_core.simulation.settings import Settings
from mic_core.ui import frame, show
from mic_core.ui.files.opened import get_upload
from mic_core.ui.simulation.controls import LINK, VIEW_SETTINGS, sliders_for
from mic_core.ui.simulation.scales import scale_of

_NOTE = "note on the simulated study"
_EXAMPLE = "example that was simulated"
"""None if the study is the user's own file."""


def simulate_study(result: MicResult) -> None:
    """Open the simulator with the study marked. Its settings stay out of the address."""
    settings = Settings.like(result)
    assert settings.floor is not None and settings.ceiling is not None
    values = asdict(settings) | {"lowest": settings.floor, "highest": settings.ceiling}
    values["deterioration"] = result.direction != "improvement"
    sliders = sliders_for(scale_of(values))
    nearest = {name: slider.nearest(values[name]) for name, slider in sliders.items() if values[name] is not None}
    moved = [sliders[name].label.lower() for name, value in nearest.items() if value != values[name]]
    has_rule = result.spec.has_entry_rule
    notes = [
        _why_the_mics_differ(result),
        "The simulator has no entry rule, so its genuine MIC can be far from the study's." if has_rule else "",
        f"The sliders stop short of the study's {listed(moved)}." if moved else "",
    ]
    st.session_state[_NOTE] = " ".join(filter(None, notes))
    st.session_state[_EXAMPLE] = get_upload("study").example
    LINK.set_from_data(LINK.starts | values | nearest | {"width": scale_of(values).usual_width})
    st.switch_page(frame.path("simulate"))


def _why_the_mics_differ(result: MicResult) -> str:
    if not result.has_mic:
        return "Your study gives no MIC, so the one here is only one that fits."
    return (
        f"Your study's MIC is {with_sensitivity(result)}. The genuine MIC here can differ: it is the one that gives "
        "your study's means, SDs and correlations if change is normally distributed."
    )


def show_origin() -> None:
    """While a study is marked: what the settings are, and buttons to go back to it, to reset them and to share them."""
    if not (study := LINK.marks):
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        show.caption(f"Synthetic patients that resemble your study, which ▲ marks. {st.session_state.get(_NOTE, '')}")
        if st.button("Back to my study", help="Opens its result on Analyse a study."):
            get_upload("study").go_back(st.session_state.get(_EXAMPLE))
            st.switch_page(frame.path("analyse"))
        fitted = {name: value for name, value in study.items() if name not in VIEW_SETTINGS}
        st.button("Reset the sliders", help="Puts each back at its ▲.", on_click=LINK.set, args=(fitted,))
        if LINK.is_private:
            help = "Puts these settings in the address bar. They were fitted to your patients, and hold no row."
            st.button("Make a link", help=help, on_click=LINK.publish)
