"""One look for every chart. The colours follow Okabe and Ito, at a lightness that suits light and dark pages."""

import html
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mic_core.errors import contained

NEUTRAL = "#808495"
CHANGED, UNCHANGED = "#5B7DB8", "#B08B57"
DECLINED, IMPROVED = "#D55E00", "#3A9BDC"
ROOM_FOR_LABELS = (-0.02, 1.1)
"""The range of an axis of proportions that has a label above 100%."""
_LABEL_HEIGHT = 0.11
"""On such an axis."""
SEQUENCE = ("#3A9BDC", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#8F7BEA", "#999999")


def literal(text: str) -> str:
    """Keep the user's text from being read as a tag, a link or a template."""
    short = text if len(text) <= 45 else f"{text[:30]}…{text[-14:]}"
    return html.escape(contained(short), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def translucent(colour: str, opacity: float) -> str:
    return f"rgba({int(colour[1:3], 16)},{int(colour[3:5], 16)},{int(colour[5:], 16)},{opacity})"


def axis(title: str, **options: Any) -> dict[str, Any]:
    """A point that is touched shows its value as a percentage if the axis does."""
    is_in_percent = options.get("tickformat", "").endswith("%")
    return {
        "title": {"text": title, "standoff": 14},
        "zeroline": False,
        "automargin": True,
        "exponentformat": "none",
        "hoverformat": ".3~p" if is_in_percent else ",.5~r",
        **options,
    }


def rows_axis(labels: list[str]) -> dict[str, Any]:
    """A vertical axis with the first label at the top. Row i is drawn at height i."""
    return axis("", tickvals=list(range(len(labels))), ticktext=labels, range=[len(labels) - 0.4, -0.6], showgrid=False)


@dataclass(frozen=True, eq=False)
class LiveFigure:
    """A figure as plain data. Building Plotly's own objects would take longer than a slider's statistics."""

    data: list[dict[str, Any]]
    layout: dict[str, Any]

    @classmethod
    def of(cls, chart: "go.Figure | LiveFigure") -> "LiveFigure":
        if isinstance(chart, LiveFigure):
            return chart
        return cls([trace.to_plotly_json() for trace in chart.data], chart.layout.to_plotly_json())


def _layout(title: str, x: dict[str, Any], y: dict[str, Any], height: int) -> dict[str, Any]:
    return {
        "title": {
            "text": title,
            "font": {"size": 15},
            "x": 0,
            "xref": "container",
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 6},
        },
        "xaxis": x,
        "yaxis": y,
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 34, "b": 10},
        "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0, "font": {"size": 12}},
        "hovermode": "closest",
        "dragmode": False,
    }


def figure(
    title: str, traces: list[dict[str, Any]], x: dict[str, Any], y: dict[str, Any], *, height: int = 380, **layout: Any
) -> go.Figure:
    # Plotly's checks are slow. Saving a figure still runs them, and so the tests do.
    return go.Figure({"data": traces, "layout": _layout(title, x, y, height) | layout}, _validate=False)


def live_figure(
    title: str, traces: list[dict[str, Any]], x: dict[str, Any], y: dict[str, Any], *, height: int = 350, **layout: Any
) -> LiveFigure:
    """A figure that is quick to make and to redraw. It has fixed margins and no legend: show `key`."""
    fixed = {"automargin": False}
    quick = {"margin": {"l": 62, "r": 16, "t": 34, "b": 52}, "showlegend": False}
    return LiveFigure(traces, _layout(title, x | fixed, y | fixed, height) | quick | layout)


def key(chart: LiveFigure) -> str:
    """The legend of a chart, as HTML."""
    entries = []
    for trace in (trace for trace in chart.data if trace["showlegend"]):
        stroke = trace.get("line") or trace["marker"]
        if trace.get("mode") == "lines" and "fill" not in trace:
            drawn = {"solid": "solid", "dot": "dotted"}.get(stroke["dash"], "dashed")
            look = f"border-top:{max(stroke['width'], 3)}px {drawn} {stroke['color']}"
        else:
            fill = trace.get("fillcolor", stroke["color"])
            look = f"height:12px;background:{fill};border:1px solid {stroke['color']}"
        mark = f'<span style="display:inline-block;width:26px;vertical-align:middle;{look}"></span>'
        entries.append(f'<span style="white-space:nowrap">{mark} {trace["name"]}</span>')
    return f'<div style="display:flex;flex-wrap:wrap;gap:2px 18px;font-size:0.9rem">{"".join(entries)}</div>'


def line(
    x: Any, y: Any, name: str, colour: str, *, dash: str = "solid", width: float = 2.2, **options: Any
) -> dict[str, Any]:
    style = {"color": colour, "dash": dash, "width": width, "shape": options.pop("shape", "linear")}
    return _trace("scatter", x, y, name, mode="lines", line=style, **options)


def label(x: float, y: float, text: str, colour: str, **options: Any) -> dict[str, Any]:
    """A name that stands on its line, framed in the line's colour. It can be read in either theme."""
    box = {"bgcolor": translucent("#FFFFFF", 0.85), "bordercolor": colour, "borderwidth": 1.5, "borderpad": 1}
    font = {"size": 11, "color": "#111111"}
    return {"x": float(x), "y": float(y), "text": text, "showarrow": False, "font": font, **box, **options}


def line_label(trace: dict[str, Any], point: int, **options: Any) -> dict[str, Any]:
    """The name of a line, at one of its points."""
    return label(trace["x"][point], trace["y"][point], trace["name"], trace["line"]["color"], **options)


def cumulative_labels(curves: list[dict[str, Any]], sign: int) -> list[dict[str, Any]]:
    """A name for each curve of proportions, which begins at the far end of the change whose `sign` is given.

    The further curves have their names in the upper corner, and the others in the lower. No curve enters those.
    """

    def crossing(curve: dict[str, Any], height: float) -> float:
        return sign * float(curve["x"][np.argmax(curve["y"] >= min(height, curve["y"][-1]))])

    in_order = sorted(curves, key=lambda curve: -crossing(curve, 0.5))
    spacing = min(_LABEL_HEIGHT, 1 / max(len(curves), 1))
    names = []
    for place, curve in enumerate(in_order):
        is_upper = place < len(curves) / 2
        height = 1 - (place + 1) * spacing if is_upper else (len(curves) - place) * spacing
        crossings = [crossing(other, height) for other in curves]
        edge, side = (max(crossings), sign) if is_upper else (min(crossings), -sign)
        corner = {"xanchor": "left" if side > 0 else "right", "yanchor": "bottom" if is_upper else "top"}
        names.append(label(sign * edge, height, curve["name"], curve["line"]["color"], xshift=4 * side, **corner))
    return names


def labelled(labels: list[dict[str, Any]], height: int = 310) -> dict[str, Any]:
    """The layout of a page's first chart. It is low enough for a laptop's screen, and only its files have a legend."""
    return {"height": height, "annotations": labels, "showlegend": False}


def area(x: Any, y: Any, name: str, colour: str, **options: Any) -> dict[str, Any]:
    return line(x, y, name, colour, width=1.5, fill="tozeroy", fillcolor=translucent(colour, 0.3), **options)


def band(x: Any, low: Any, high: Any, name: str, colour: str = NEUTRAL) -> dict[str, Any]:
    outline = np.concatenate([x, np.asarray(x)[::-1]]), np.concatenate([low, np.asarray(high)[::-1]])
    return line(*outline, name, colour, width=0, fill="toself", fillcolor=translucent(colour, 0.2), hoverinfo="skip")


def points(
    x: Any,
    y: Any,
    name: str,
    colour: str,
    *,
    size: float = 10,
    symbol: str = "circle",
    opacity: float = 1,
    **options: Any,
) -> dict[str, Any]:
    marker = {"color": colour, "size": size, "symbol": symbol, "opacity": opacity}
    return _trace("scatter", x, y, name, **{"mode": "markers", "marker": marker, **options})


def bars(x: Any, y: Any, name: str, colour: str, **options: Any) -> dict[str, Any]:
    return _trace("bar", x, y, name, marker={"color": colour}, **options)


def labels(x: Any, y: Any, texts: Iterable[str], colour: str) -> dict[str, Any]:
    """Each text stands to the right of its point."""
    look = {"textposition": "middle right", "textfont": {"color": colour, "size": 12}, "hoverinfo": "skip"}
    return _trace("scatter", x, y, "", mode="text", text=list(texts), **look)


def _trace(kind: str, x: Any, y: Any, name: str, **options: Any) -> dict[str, Any]:
    """A trace without a name stays out of the legend."""
    hover = {} if "hoverinfo" in options else {"hovertemplate": f"%{{x}}, %{{y}}<extra>{name}</extra>"}
    data = {"x": np.asarray(x, float), "y": np.asarray(y, float)}
    return {"type": kind, **data, "name": name, "showlegend": bool(name), **hover, **options}
