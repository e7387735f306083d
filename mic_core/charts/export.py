"""Draw a Plotly figure again with Matplotlib, which needs no browser, for PNG and SVG files and for reports."""

import html
import io
import threading
import warnings
from typing import TYPE_CHECKING, Any

from plotly.graph_objects import Figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DASHES = {"solid": "-", "dot": ":", "dash": "--", "dashdot": "-.", "longdash": (0, (8, 3))}
_SYMBOLS = {"circle": "o", "diamond": "D", "triangle-down": "v", "triangle-left": "<", "triangle-right": ">"}
_POINTS_PER_PIXEL = 0.65
_INK = "#333333"

# Matplotlib's font cache is shared, and each visitor has a thread.
_DRAWING = threading.Lock()


def to_image(figure: Figure, kind: str, *, titled: bool = False) -> bytes:
    """`kind` is "png", at 300 dots per inch, or "svg"."""
    from matplotlib.figure import Figure as Canvas

    figure = Figure(figure.data, figure.layout)
    layout, buffer = figure.layout, io.BytesIO()
    panels = sorted({trace.xaxis or "x" for trace in figure.data}) or ["x"]
    with _DRAWING, warnings.catch_warnings():
        # Such a warning would put the user's text in the log.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = Canvas(figsize=(3.5 + 3.5 * len(panels), layout.height / 115), layout="constrained")
        for name, axes in zip(panels, canvas.subplots(1, len(panels), squeeze=False)[0], strict=True):
            for trace in figure.data:
                if (trace.xaxis or "x") == name:
                    _draw(axes, trace)
            _style_axis(axes, "x", layout[f"xaxis{name[1:]}"])
            _style_axis(axes, "y", layout[f"yaxis{name[1:]}"])
            axes.spines[["top", "right"]].set_visible(False)
        named = [trace for trace in figure.data if trace.showlegend]
        if named:
            handles = [_handle(trace) for trace in named]
            columns = 3 if max(len(trace.name) for trace in named) > 14 else 5
            legend = canvas.legend(
                handles, ["-"] * len(named), loc="outside lower center", ncols=columns, frameon=False, fontsize=8
            )
            for text, trace in zip(legend.get_texts(), named, strict=True):
                text.set(text=_text(trace.name), parse_math=False)
        if titled:
            canvas.suptitle(
                _text(layout.title.text), x=0.01, ha="left", fontsize=11, fontweight="bold", parse_math=False
            )
        canvas.savefig(buffer, format=kind, dpi=300)
    return buffer.getvalue()


def _text(marked_up: str | None) -> str:
    text = html.unescape((marked_up or "").replace("<br>", "\n"))
    return "".join(character if character.isprintable() or character == "\n" else " " for character in text)


def _colour(colour: str) -> Any:
    if colour.startswith("#"):
        return colour
    red, green, blue, *opacity = map(float, colour[colour.index("(") + 1 : -1].split(","))
    return (red / 255, green / 255, blue / 255, *opacity)


def _line_options(trace: Any) -> dict[str, Any]:
    if trace.mode == "markers":
        marker = trace.marker
        shape = {"marker": _SYMBOLS[marker.symbol], "markersize": marker.size * _POINTS_PER_PIXEL, "markeredgewidth": 0}
        return {
            "linestyle": "none",
            "color": _colour(marker.color),
            "alpha": None if marker.opacity == 1 else marker.opacity,
        } | shape
    return {
        "color": _colour(trace.line.color),
        "linestyle": _DASHES[trace.line.dash],
        "linewidth": trace.line.width * _POINTS_PER_PIXEL,
        "drawstyle": "steps-post" if trace.line.shape == "hv" else "default",
        "solid_capstyle": "butt",
    }


def _draw(axes: "Axes", trace: Any) -> None:
    if trace.type == "bar":
        axes.bar(trace.x, trace.y, trace.width or 0.8, color=_colour(trace.marker.color))
        return
    if trace.fill:
        fill = axes.fill if trace.fill == "toself" else axes.fill_between
        fill(trace.x, trace.y, color=_colour(trace.fillcolor), linewidth=0)
    axes.plot(trace.x, trace.y, **_line_options(trace))


def _handle(trace: Any) -> Any:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    if trace.type == "bar" or trace.fill:
        return Patch(color=_colour(trace.marker.color if trace.type == "bar" else trace.fillcolor), linewidth=0)
    return Line2D([], [], **_line_options(trace))


def _style_axis(axes: "Axes", name: str, spec: Any) -> None:
    from matplotlib.ticker import PercentFormatter

    drawn = axes.xaxis if name == "x" else axes.yaxis
    if spec.type == "log":
        axes.set(**{f"{name}scale": "log"})
        axes.minorticks_off()
    limits = spec.range or tuple(drawn.get_view_interval())
    if spec.tickvals is not None:
        drawn.set_ticks(spec.tickvals, [_text(str(text)) for text in spec.ticktext or spec.tickvals], parse_math=False)
    elif (spec.tickformat or "").endswith("%"):
        drawn.set_major_formatter(PercentFormatter(1))
    if spec.range or spec.type == "log":
        axes.set(**{f"{name}lim": limits})
    drawn.set_label_text(_text(spec.title.text), fontsize=9, parse_math=False)
    drawn.set_tick_params(labelsize=8.5, colors=_INK)
    if spec.showgrid or (name == "y" and spec.showgrid is None):
        drawn.grid(color="#E6E6E6", linewidth=0.6)
        axes.set_axisbelow(True)
    if spec.visible is False:
        axes.set_axis_off()
