"""A figure's panels, one above the other, with their axes and one legend."""

import math
from typing import Any, BinaryIO

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Canvas
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter
from plotly.graph_objects import Figure

from mic_core.reports.markup import without_markup
from mic_core.reports.render.figures.lettering import families_for, inches
from mic_core.reports.render.figures.marks import draw_trace, legend_handle

_PIXELS_PER_INCH = 115
_WIDTH, _LABEL_ROOM = 7.0, 2.6
"""In inches. Labels that need more room make the figure wider."""


def draw_canvas(figure: Figure) -> Canvas:
    """Plotly names the axes of the first panel x and y, those of the second x2 and y2, and so on."""
    suffixes = list(dict.fromkeys((trace.yaxis or "y")[1:] for trace in figure.data)) or [""]
    y_axes = [figure.layout[f"yaxis{suffix}"] for suffix in suffixes]
    heights = [top - bottom for bottom, top in (axis.domain or (0, 1) for axis in y_axes)]
    canvas = Canvas(layout="constrained")
    panels = canvas.subplots(len(suffixes), squeeze=False, height_ratios=heights)[:, 0]
    for suffix, axes in zip(suffixes, panels, strict=True):
        for trace in figure.data:
            if (trace.yaxis or "y")[1:] == suffix:
                draw_trace(axes, trace)
        axes.spines[["top", "right"]].set_visible(False)
        for letter in "xy":
            _style_axis(axes, letter, figure.layout[f"{letter}axis{suffix}"])
    longest = max((inches(without_markup(label)) for axis in y_axes for label in axis.ticktext or ()), default=0)
    width = _WIDTH + max(longest - _LABEL_ROOM, 0)
    rows = _add_legend(canvas, [trace for trace in figure.data if trace.showlegend], width)
    # A chart's height allows for two rows of legend, unless the page shows it without one.
    further_rows = rows + 1 if figure.layout.showlegend is False else max(rows - 2, 0)
    canvas.set_size_inches(width, figure.layout.height / _PIXELS_PER_INCH + 0.17 * further_rows)
    texts = canvas.findobj(Text)
    families = families_for("".join(text.get_text() for text in texts))
    for text in texts:
        text.set_fontfamily(families)
    return canvas


def write_png(canvas: Canvas, file: BinaryIO, dots_per_inch: int) -> None:
    """This draws the canvas once, where `savefig` would draw it twice, and leaves it empty."""
    canvas.set_dpi(dots_per_inch)
    painter = FigureCanvasAgg(canvas)
    painter.print_png(file)
    # A canvas refers to itself, so its pixels would otherwise pile up while a long report is drawn.
    canvas.clear()
    del painter.renderer


def _style_axis(axes: Axes, letter: str, spec: Any) -> None:
    """`spec` is Plotly's description of the axis."""
    axis = axes.xaxis if letter == "x" else axes.yaxis
    if spec.type == "log":
        axes.set(**{f"{letter}scale": "log"})
        axes.minorticks_off()
    low, high = spec.range or axis.get_view_interval()
    if spec.tickformat or spec.tickvals is not None:
        is_share = (spec.tickformat or "").endswith("%")
        axis.set_major_formatter(FuncFormatter(lambda value, _: _tick_text(value, is_share)))
    if spec.tickvals is not None:
        axis.set_ticks(spec.tickvals, spec.ticktext and [without_markup(text) for text in spec.ticktext])
    axis.set_tick_params(colors="#333333")
    axis.set_label_text(without_markup(spec.title.text), fontsize=9)
    if spec.showgrid or (letter == "y" and spec.showgrid is None):
        axis.grid(color="#E6E6E6", linewidth=0.6)
    if spec.zeroline:
        (axes.axvline if letter == "x" else axes.axhline)(0, color="#999999", linewidth=0.8, zorder=0.8)
    if spec.visible is False:
        axis.set_visible(False)
        axes.spines["bottom" if letter == "x" else "left"].set_visible(False)
    axes.set(**{f"{letter}lim": (min(low, 0) if spec.rangemode == "tozero" else low, high)})


def _tick_text(value: float, is_share: bool) -> str:
    number = f"{round(value * (100 if is_share else 1), 10) + 0:,.10g}".replace("-", "−")
    return f"{number}%" if is_share else number


def _add_legend(canvas: Canvas, named: list[Any], width: float) -> int:
    """Returns its number of lines."""
    if not named:
        return 0
    names = [without_markup(trace.name) for trace in named]
    rows = math.ceil(len(names) / max(int(width / (max(map(inches, names)) * 0.9 + 0.5)), 1))
    columns = math.ceil(len(names) / rows)
    handles = [legend_handle(trace) for trace in named]
    # Matplotlib would drop a name that starts with an underscore.
    legend = canvas.legend(
        handles, ["-"] * len(names), loc="outside lower center", ncols=columns, frameon=False, fontsize=8
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    return rows
