"""How often healthy people show reliable decline somewhere in a battery."""

import streamlit as st

from mic_core import InputError
from mic_core.ui import frame, show
from mic_core.ui.base_rates.controls import LINK, NoMatrix, base_rate_controls
from mic_core.ui.base_rates.views import VIEWS
from mic_core.words import battery_rates as words

frame.guard()
LINK.follow()

controls, results = st.columns([1, 2.9], gap="medium")
with controls:
    st.title("Battery base rates", anchor=False)
    with st.container(gap="xsmall"):
        battery = base_rate_controls()

with results:
    if isinstance(battery, InputError):
        (st.info if isinstance(battery, NoMatrix) else st.error)(show.message(battery))
    else:
        exact = isinstance(battery.correlation, float)
        show.answer(
            words.base_rate_sentence(battery.rates, battery.required),
            words.cutoff_sentence(battery.z),
            words.precision_sentence(battery.rates, battery.required, battery.z, exact=exact),
        )
        show.tabs(VIEWS, battery, **LINK.widget("show"))
