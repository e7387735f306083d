"""Charts and text that follow a slider without blinking or jumping. Streamlit would build its own charts anew."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st
from plotly.graph_objects import Figure
from streamlit.delta_generator import DeltaGenerator

from mic_core.ui import show
from mic_core.ui.component import component

_CHART = component(Path(__file__).with_name("chart.js"), isolated=False)
_BLANK = Figure(layout={"template": "none"})


def _plain(array: Any) -> Any:
    values = np.asarray(array)
    # JSON has no NaN, and Plotly takes null for a gap.
    gaps = values.dtype.kind == "f" and not np.isfinite(values).all()
    return (np.ma.masked_invalid(values) if gaps else values).tolist()


def as_json(figure: Figure) -> str:
    """Plotly's own `to_json` takes several times as long."""
    traces = [trace.to_plotly_json() for trace in figure.data]
    return json.dumps({"data": traces, "layout": figure.layout.to_plotly_json() | {"template": None}}, default=_plain)


def live_charts(figures: Mapping[str, Figure], widths: Sequence[float] | None = None) -> None:
    """Side by side, by name, as `show.charts` draws them. Each is redrawn in place when its figure changes.

    Figures from `style.live_figure` are the quickest.
    """
    for column, (name, figure) in zip(st.columns(widths or len(figures)), figures.items(), strict=False):
        with column, st.container(gap=None):
            _CHART(
                key=f"live chart {name}", data={"name": name, "figure": as_json(figure)}, height=figure.layout.height
            )
            show.save_figure(figure, name)
    # This hidden chart makes the browser load Streamlit's copy of Plotly, which the live ones draw with.
    st.plotly_chart(_BLANK, key=f"plotly-for-{next(iter(figures))}")


def steady(name: str, longest: str) -> DeltaGenerator:
    """A place for one heading or paragraph, as tall as `longest`, so that nothing below it moves during a drag."""
    text = f".st-key-{name} :is(h3, p)"
    st.html(
        f"<style>{text} {{ display: flow-root; }} {text}::before {{ content: {json.dumps(longest, ensure_ascii=False)};"
        " float: left; width: 100%; margin-right: -100%; visibility: hidden; }</style>"
    )
    return st.container(key=name)
