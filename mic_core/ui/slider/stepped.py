"""One slider whose every stop is worked out beforehand. The browser follows it alone, and sends only where it ends."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from mic_core.ui.slider.ahead import listen_for_frames
from mic_core.ui.slider.link import SLIDERS
from mic_core.ui.slider.settings import Slider

_TAKEN = "moves taken"


def take_move(key: str, put: Callable[[float], None]) -> None:
    """Pass on the slider's latest value, once. A callback would be lost if a newer change interrupted its run."""
    taken = st.session_state.setdefault(_TAKEN, {})
    move = st.session_state.get(key, {}).get("move")
    if move and move["id"] != taken.get(key):
        put(float(move["values"]["value"]))
        taken[key] = move["id"]


def stepped_slider(key: str, slider: Slider, value: float | None, frames: Sequence[dict[str, Any]]) -> None:
    """Without a `value` it has only its box. Call `take_move` earlier in the run.

    A frame holds a stop's `value`, the `texts` of containers by their keys, and by chart the x of its last line
    as `lines`.
    """
    look = vars(slider) | {"name": "value", "whole": slider.whole, "mark": None}
    taken = st.session_state.get(_TAKEN, {}).get(key)
    about = {"group": key, "session": key, "resets": value, "taken": taken}
    data = {"rows": [{"slider": look, "value": value}], "frames": list(frames), **about}
    SLIDERS(key=key, data=data, on_move_change=lambda: None)
    listen_for_frames()
