"""The lines, markers, bars and labels of one panel, as the functions of reports/style.py describe them."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from mic_core.reports.markup import without_markup

_POINTS_PER_PIXEL = 0.65
_DASHES = {"solid": "-", "dot": ":", "dash": "--", "dashdot": "-.", "longdash": (0, (8, 3))}
_SYMBOLS = {"circle": "o", "diamond": "D", "square": "s"}
_SYMBOLS |= {"triangle-up": "^", "triangle-down": "v", "triangle-left": "<", "triangle-right": ">"}


def draw_trace(axes: Axes, trace: Any) -> None:
    x, y = np.array(trace.x, float), np.array(trace.y, float)
    if trace.type == "bar":
        axes.bar(x, y, trace.width or 0.8, color=_colour(trace.marker.color))
    elif trace.mode == "lines":
        if trace.fill:
            fill = axes.fill if trace.fill == "toself" else axes.fill_between
            fill(x, y, color=_colour(trace.fillcolor), linewidth=0)
        steps = "steps-post" if trace.line.shape == "hv" else "default"
        axes.plot(x, y, drawstyle=steps, solid_capstyle="butt", **_line_look(trace.line))
    elif trace.mode == "markers":
        each_differs = np.ndim(trace.marker.color) > 0
        for place, part in enumerate(np.arange(len(x))[:, None] if each_differs else [slice(None)]):
            axes.plot(x[part], y[part], **_marker_look(trace.marker, place))
    else:
        axes.plot(x, y, linestyle="none")
        look: dict[str, Any] = {"color": _colour(trace.textfont.color), "fontsize": 0.7 * trace.textfont.size}
        for text, at in zip(trace.text, zip(x, y, strict=True), strict=True):
            axes.annotate(
                without_markup(text), at, (3 * _POINTS_PER_PIXEL, 0), textcoords="offset points", va="center", **look
            )


def legend_handle(trace: Any) -> Artist:
    if trace.type == "bar" or trace.fill:
        return Patch(color=_colour(trace.marker.color or trace.fillcolor), linewidth=0)
    return Line2D([], [], **(_line_look(trace.line) if trace.mode == "lines" else _marker_look(trace.marker, 0)))


def _colour(css: str, opacity: float = 1) -> tuple[float, float, float, float]:
    if not css.startswith("rgb"):
        return to_rgba(css, opacity)
    red, green, blue, alpha = [*map(float, css[css.index("(") + 1 : -1].split(",")), 1.0][:4]
    return red / 255, green / 255, blue / 255, alpha * opacity


def _line_look(line: Any) -> dict[str, Any]:
    return {"color": _colour(line.color), "linestyle": _DASHES[line.dash], "linewidth": line.width * _POINTS_PER_PIXEL}


def _marker_look(marker: Any, place: int) -> dict[str, Any]:
    """A trace has one colour and symbol, or one of each for every point. `place` is that of the point."""
    colour, symbol = (value if isinstance(value, str) else value[place] for value in (marker.color, marker.symbol))
    shape, is_open, _ = symbol.partition("-open")
    return {
        "linestyle": "none",
        "marker": _SYMBOLS[shape],
        "markersize": marker.size * _POINTS_PER_PIXEL,
        "markerfacecolor": "none" if is_open else _colour(colour, marker.opacity),
        "markeredgecolor": _colour(colour, marker.opacity),
        "markeredgewidth": 1.5 * _POINTS_PER_PIXEL if is_open else 0,
    }
