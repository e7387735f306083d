"""Sliders that the page follows while they are dragged, and the link that holds a page's settings."""

from mic_core.ui.slider.ahead import Drafts, Frame, send_ahead
from mic_core.ui.slider.charts import live_charts, steady
from mic_core.ui.slider.link import Link
from mic_core.ui.slider.settings import FreeText, Number, OneOf, Slider, Switch
