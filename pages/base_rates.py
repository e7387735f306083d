"""How often healthy people show reliable decline somewhere in a battery."""

import streamlit as st

from mic_core import InputError
from mic_core.reports.battery import rate_sentences as words
from mic_core.ui import frame, show
from mic_core.ui.battery.rate_controls import LINK, NoMatrix, base_rate_controls
from mic_core.ui.battery.rate_views import VIEWS, picture
from mic_core.ui.panel import side_by_side
from mic_core.ui.slider import steady

frame.guard()
LINK.follow()

controls, results = side_by_side()
with controls:
    battery = base_rate_controls()

with results:
    if isinstance(battery, InputError):
        (st.info if isinstance(battery, NoMatrix) else st.error)(show.message(battery))
    else:
        exact, (headline, details) = isinstance(battery.correlation, float), words.longest_sentences()
        precision = words.precision_sentence(battery.rates, battery.required, battery.z, exact=exact)
        with steady("headline", headline):
            show.answer(words.base_rate_sentence(battery.rates, battery.required))
        if LINK["lesson"]:
            picture(battery)
        else:
            with steady("details", details):
                show.text(f"{words.cutoff_sentence(battery.z)} {precision}")
            show.tabs(VIEWS, battery, **LINK.widget("show"))
