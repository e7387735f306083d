"""How often healthy people show reliable decline somewhere in a battery."""

import streamlit as st

from mic_core import InputError
from mic_core.reports.battery import rate_sentences as words
from mic_core.ui import frame, show
from mic_core.ui.battery.rate_controls import LINK, SLIDERS, TABS, NoMatrix, base_rate_controls
from mic_core.ui.battery.rate_views import VIEWS, picture, sentences, shared_frame
from mic_core.ui.panel import side_by_side
from mic_core.ui.slider import send_ahead, steady

frame.guard()
LINK.follow()

controls, results = side_by_side()
with controls:
    battery = base_rate_controls()

with results:
    if isinstance(battery, InputError):
        (st.info if isinstance(battery, NoMatrix) else st.error)(show.message(battery))
    else:
        said, (headline, details) = sentences(battery), words.longest_sentences()
        with steady("headline", headline):
            show.answer(said["headline"])
        if LINK["lesson"]:
            picture(battery)
        else:
            with steady("details", details):
                show.text(said["details"])
            show.tabs(VIEWS, battery, **LINK.widget("show"))
        if LINK["lesson"] or (LINK["show"] == TABS[0] and LINK["correlations"] == "common"):
            send_ahead(LINK, lambda values: shared_frame(**{name: values[name] for name in SLIDERS}))
