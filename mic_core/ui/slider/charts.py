"""Charts and text that follow a slider without blinking or jumping. Streamlit would build its own charts anew."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st
from plotly.graph_objects import Figure
from streamlit.delta_generator import DeltaGenerator

from mic_core.reports.style import LiveFigure
from mic_core.ui import show
from mic_core.ui.component import component

_CHART = component(Path(__file__).with_name("chart.js"), isolated=False)
_DIGITS = 6
_BLANK = Figure(layout={"template": "none"})


def _plain(array: Any) -> Any:
    """An array as a list. Digits that no screen could show are dropped, which makes a frame a third of the size."""
    values = np.asarray(array)
    if values.dtype.kind != "f":
        return values.tolist()
    is_finite = np.isfinite(values)
    largest = np.abs(values[is_finite]).max(initial=1e-12)
    values = values.round(_DIGITS - 1 - int(np.floor(np.log10(largest))))
    # JSON has no NaN, and Plotly takes null for a gap.
    return (values if is_finite.all() else np.ma.masked_invalid(values)).tolist()


def as_json(figure: LiveFigure) -> str:
    """Plotly's own `to_json` takes several times as long."""
    return json.dumps({"data": figure.data, "layout": figure.layout | {"template": None}}, default=_plain)


def live_charts(figures: Mapping[str, Figure | LiveFigure], widths: Sequence[float] | None = None) -> None:
    """Side by side, by name, as `show.charts` draws them. Each is redrawn in place when its figure changes.

    Figures from `style.live_figure` are the quickest.
    """
    for column, (name, figure) in zip(st.columns(widths or len(figures)), figures.items(), strict=False):
        with column, st.container(gap=None):
            live_chart(LiveFigure.of(figure), name)
            show.save_figure(figure, name)
    load_plotly(next(iter(figures)))


def live_chart(figure: LiveFigure, name: str) -> None:
    """One chart without its button. The page must also `load_plotly`."""
    _CHART(key=f"live chart {name}", data={"name": name, "figure": as_json(figure)}, height=figure.layout["height"])


def load_plotly(name: str) -> None:
    """A hidden chart makes the browser load Streamlit's copy of Plotly, which the live ones draw with."""
    st.plotly_chart(_BLANK, key=f"plotly-for-{name}")


def steady(name: str, longest: str) -> DeltaGenerator:
    """A place for one heading or paragraph, as tall as `longest`, so that nothing below it moves during a drag."""
    text = f".st-key-{name} :is(h2, p)"
    st.html(
        f"<style>{text} {{ display: flow-root; }} {text}::before {{ content: {json.dumps(longest, ensure_ascii=False)};"
        " float: left; width: 100%; margin-right: -100%; visibility: hidden; }</style>"
    )
    return st.container(key=name)
