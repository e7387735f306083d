"""How often healthy people show reliable decline somewhere in a battery."""

import streamlit as st

from mic_core import InputError, base_rates
from mic_core.ui import frame, show, state
from mic_core.ui.base_rates.controls import base_rate_controls
from mic_core.ui.base_rates.views import VIEWS
from mic_core.words import battery as words

frame.guard()

controls, results = st.columns([1, 2.9], gap="medium")
with controls:
    st.title("Battery base rates", anchor=False)
    with st.container(gap="xsmall"):
        battery = base_rate_controls()

with results:
    if isinstance(battery, InputError):
        show.problem(battery)
        st.stop()
    with st.spinner("Calculating…"):
        rates = base_rates(battery.n_indices, z=battery.z, correlation=battery.correlation)
    show.answer(
        words.base_rate_sentence(rates[battery.required], battery.n_indices, battery.required),
        words.cutoff_sentence(battery.z),
        words.precision_sentence(rates, battery.required, battery.z, exact=isinstance(battery.correlation, float)),
    )
    show.tabs(VIEWS, battery, rates, **state.linked("show"))
