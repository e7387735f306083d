"""Charts that follow a slider. Streamlit's own are built anew for each change, which is slow and makes them blink."""

from collections.abc import Mapping, Sequence

import streamlit as st
from plotly.graph_objects import Figure
from plotly.io.json import to_json_plotly

from mic_core.ui import show
from mic_core.ui.slider.component import component

_CHART = component("chart", isolated=False)
_BLANK = Figure(layout={"template": "none"})


def live_charts(figures: Mapping[str, Figure], widths: Sequence[float] | None = None) -> None:
    """Side by side, by name, as `show.charts` draws them. Each is redrawn in place when its figure changes."""
    for column, (name, figure) in zip(st.columns(widths or len(figures)), figures.items(), strict=False):
        with column, st.container(gap=None):
            drawn = figure.to_dict()
            drawn["layout"].pop("template", None)
            _CHART(key=f"live chart {name}", data={"figure": to_json_plotly(drawn)}, height=drawn["layout"]["height"])
            show.save_figure(figure, name)
    # This hidden chart makes the browser load Streamlit's copy of Plotly, which the live ones draw with.
    st.plotly_chart(_BLANK, key=f"plotly-for-{next(iter(figures))}")
