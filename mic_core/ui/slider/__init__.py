"""Sliders that the page follows while they are dragged, and the link that holds a page's settings."""

from mic_core.ui.slider.charts import live_charts
from mic_core.ui.slider.link import Link
from mic_core.ui.slider.settings import Choice, Number, Slider, Switch, Text
from mic_core.ui.slider.steady import steady

__all__ = ["Choice", "Link", "Number", "Slider", "Switch", "Text", "live_charts", "steady"]
