"""The lines, markers, bars and labels of one panel."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from mic_core.charts.export.lettering import plain_text
from mic_core.types import Array

POINTS_PER_PIXEL = 0.65
INK = "#333333"

_DASHES = {"dot": ":", "dash": "--", "dashdot": "-.", "longdash": (0, (8, 3)), "longdashdot": (0, (8, 3, 1, 3))}
_STEPS = {"hv": "steps-post", "vh": "steps-pre", "hvh": "steps-mid"}
_SYMBOLS = {
    "square": "s",
    "diamond": "D",
    "cross": "P",
    "x": "X",
    "star": "*",
    "triangle-up": "^",
    "triangle-down": "v",
    "triangle-left": "<",
    "triangle-right": ">",
    "line-ns": "|",
    "line-ew": "_",
}


def colour(css: str | None, opacity: float | None = None) -> tuple[float, float, float, float]:
    if css and css.startswith("rgb"):
        red, green, blue, *alpha = map(float, css[css.index("(") + 1 : -1].split(","))
        rgba = (red / 255, green / 255, blue / 255, alpha[0] if alpha else 1.0)
    else:
        rgba = to_rgba(css or INK)
    return (*rgba[:3], rgba[3] * (1 if opacity is None else opacity))


def line_look(line: Any, opacity: float | None = None) -> dict[str, Any]:
    return {
        "color": colour(line.color, opacity),
        "linestyle": _DASHES.get(line.dash, "-"),
        "linewidth": (2 if line.width is None else line.width) * POINTS_PER_PIXEL,
    }


def write(
    axes: Axes, text: Any, at: tuple[float, float], shift: tuple[float, float], font: Any, **options: Any
) -> None:
    """`shift` is in pixels."""
    axes.annotate(
        plain_text(text),
        at,
        (shift[0] * POINTS_PER_PIXEL, shift[1] * POINTS_PER_PIXEL),
        textcoords="offset points",
        color=colour(_item(font.color, 0)),
        fontsize=(_item(font.size, 0) or 12) * 0.7,
        fontweight="bold" if str(text).startswith("<b>") or font.weight in ("bold", 600, 700) else "normal",
        **options,
    )


def draw_traces(axes: Axes, placed: Sequence[tuple[Any, Array, Array]], barmode: str | None) -> None:
    """Each trace comes with its x and y as numbers."""
    _draw_bars(axes, [entry for entry in placed if entry[0].type == "bar"], barmode or "group")
    below = None
    for trace, x, y in placed:
        if trace.type != "bar":
            _draw_scatter(axes, trace, x, y, below)
            below = x, y
        _draw_errors(axes, trace, x, y)


def legend_handle(trace: Any) -> Artist:
    if trace.type == "bar":
        return Patch(color=colour(_item(trace.marker.color, 0), _opacity(trace, 0)), linewidth=0)
    if trace.fill:
        return Patch(color=_fill_colour(trace), linewidth=0)
    line = line_look(trace.line, trace.opacity) if "lines" in _mode(trace) else {"linestyle": "none"}
    return Line2D([], [], **line, **(_marker_look(trace, 0) if "markers" in _mode(trace) else {}))


def _item(value: Any, place: int) -> Any:
    """Plotly takes most settings either for a whole trace or for each point."""
    if isinstance(value, tuple | list | np.ndarray):
        return value[place] if place < len(value) else None
    return value


def _mode(trace: Any) -> str:
    return trace.mode or "lines"


def _opacity(trace: Any, place: int) -> float:
    return float(np.prod([part for part in (trace.opacity, _item(trace.marker.opacity, place)) if part is not None]))


def _fill_colour(trace: Any) -> tuple[float, float, float, float]:
    return colour(trace.fillcolor, trace.opacity) if trace.fillcolor else colour(trace.line.color, 0.5)


def _marker_look(trace: Any, place: int) -> dict[str, Any]:
    """A symbol that Matplotlib lacks is a circle."""
    marker, opacity = trace.marker, _opacity(trace, place)
    symbol, is_open, _ = str(_item(marker.symbol, place)).partition("-open")
    face = colour(_item(marker.color, place) or trace.line.color, opacity)
    edge, width = _item(marker.line.color, place), _item(marker.line.width, place) or 0
    is_outline = is_open or symbol.startswith("line")
    return {
        "marker": _SYMBOLS.get(symbol, "o"),
        "markersize": (_item(marker.size, place) or 6) * POINTS_PER_PIXEL,
        "markerfacecolor": "none" if is_open else face,
        "markeredgecolor": face if is_open or not edge else colour(edge, opacity),
        "markeredgewidth": (width or (1.5 if is_outline else 0)) * POINTS_PER_PIXEL,
    }


def _draw_scatter(axes: Axes, trace: Any, x: Array, y: Array, below: tuple[Array, Array] | None) -> None:
    fill: dict[str, Any] = {"color": _fill_colour(trace), "linewidth": 0}
    if trace.fill == "toself":
        axes.fill(x, y, **fill)
    elif trace.fill == "tonexty" and below:
        axes.fill(np.append(x, below[0][::-1]), np.append(y, below[1][::-1]), **fill)
    elif trace.fill in ("tozeroy", "tonexty"):
        axes.fill_between(x, y, step=_STEPS.get(trace.line.shape, "").removeprefix("steps-") or None, **fill)  # type: ignore[arg-type]
    if "lines" in _mode(trace):
        steps = _STEPS.get(trace.line.shape, "default")
        axes.plot(x, y, drawstyle=steps, solid_capstyle="butt", **line_look(trace.line, trace.opacity))
    if "markers" in _mode(trace):
        marker = trace.marker
        varies = any(map(np.ndim, (marker.color, marker.size, marker.symbol, marker.opacity, marker.line.color)))
        for place in range(len(x) if varies else 1):
            part = slice(place, place + 1 if varies else None)
            axes.plot(x[part], y[part], linestyle="none", **_marker_look(trace, place))
    if "text" in _mode(trace):
        axes.plot(x, y, linestyle="none")
        for place in range(len(x)):
            gap = 3 + ((_item(trace.marker.size, place) or 6) / 2 if "markers" in _mode(trace) else 0)
            _label(axes, trace, place, (x[place], y[place]), _item(trace.textposition, place) or "", gap)


def _label(axes: Axes, trace: Any, place: int, at: tuple[float, float], side: str, gap: float) -> None:
    if np.isfinite(at).all() and (text := _item(trace.text, place)) is not None:
        right, up = ("right" in side) - ("left" in side), ("top" in side) - ("bottom" in side)
        ha, va = ("center", "left", "right")[right], ("center", "bottom", "top")[up]
        write(axes, text, at, (gap * right, gap * up), trace.textfont, ha=ha, va=va)


def _draw_errors(axes: Axes, trace: Any, x: Array, y: Array) -> None:
    for name, error in (("xerr", trace.error_x), ("yerr", trace.error_y)):
        if error.array is not None and error.visible is not False:
            reach = np.array([error.array if error.arrayminus is None else error.arrayminus, error.array], float)
            own = None if trace.type == "bar" else _item(trace.marker.color, 0)
            look: dict[str, Any] = {
                name: np.abs(reach),
                "ecolor": colour(error.color or own),
                "elinewidth": (error.thickness or 2) * POINTS_PER_PIXEL,
                "capsize": (4 if error.width is None else error.width) * POINTS_PER_PIXEL,
            }
            axes.errorbar(x, y, fmt="none", zorder=1.9, **look)


def _draw_bars(axes: Axes, placed: Sequence[tuple[Any, Array, Array]], barmode: str) -> None:
    spots = np.unique([spot for trace, x, y in placed for spot in (y if trace.orientation == "h" else x)])
    room = 0.8 * (np.diff(spots).min() if len(spots) > 1 else 1)
    piles: dict[tuple[float, bool], float] = defaultdict(float)
    for number, (trace, x, y) in enumerate(placed):
        flat = trace.orientation == "h"
        at, lengths = (y, x) if flat else (x, y)
        width, starts = room, np.zeros(len(at)) + (0 if trace.base is None else np.asarray(trace.base, float))
        if barmode == "group":
            width = room / len(placed)
            # The error bars, drawn later, must move too.
            at += (number - (len(placed) - 1) / 2) * width
        elif barmode != "overlay" and trace.base is None:
            for place, length in enumerate(np.nan_to_num(lengths)):
                pile = at[place], barmode == "relative" and length < 0
                starts[place] = piles[pile]
                piles[pile] += length
        colours = [colour(_item(trace.marker.color, place), _opacity(trace, place)) for place in range(len(at))]
        (axes.barh if flat else axes.bar)(
            at, lengths, width if trace.width is None else trace.width, starts, color=colours
        )
        for place, length in enumerate(lengths):
            position = _item(trace.textposition, place) or "auto"
            if position != "none":
                inside = position == "inside" or (position == "auto" and barmode in ("stack", "relative"))
                along = starts[place] + length / (2 if inside else 1)
                side = "" if inside else (("top", "bottom"), ("right", "left"))[flat][int(length < 0)]
                _label(axes, trace, place, (along, at[place]) if flat else (at[place], along), side, 3)
