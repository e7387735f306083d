"""A figure's panels, with their axes, annotations and legend."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MultipleLocator
from matplotlib.transforms import Transform, blended_transform_factory
from plotly.graph_objects import Figure, layout

from mic_core.charts.export.lettering import families_for, inches, plain_text
from mic_core.charts.export.marks import INK, colour, draw_traces, legend_handle, line_look, write
from mic_core.types import Array

_PIXELS_PER_INCH = 115
_LABEL_ROOM = 2.6


class _Axis:
    """One of Plotly's axes, such as "x" or "y2". Text on it is numbered in the order of its first use."""

    def __init__(self, figure: Figure, name: str) -> None:
        self.name, self.letter, key = name, name[0], f"{name[0]}axis{name[1:]}"
        self.spec = figure.layout[key] if key in figure.layout else layout.XAxis()
        self.domain = self.spec.domain or (0, 1)
        self._categories = {text: place for place, text in enumerate(self.spec.categoryarray or ())}

    def numbers(self, values: Any) -> Array:
        if self.spec.type == "category" or any(isinstance(value, str) for value in values[:1]):
            values = [self._categories.setdefault(value, len(self._categories)) for value in values]
        return np.array(values, float)

    def ticks(self) -> tuple[Any, list[str]]:
        spec = self.spec
        if spec.tickvals is None:
            return list(self._categories.values()) or None, [plain_text(text) for text in self._categories]
        return self.numbers(spec.tickvals), [
            plain_text(text) for text in (() if spec.ticktext is None else spec.ticktext)
        ]

    def _tick_text(self, value: float) -> str:
        is_share = (self.spec.tickformat or "").endswith("%")
        number = f"{round(value * (100 if is_share else 1), 10) + 0:,.10g}".replace("-", "−")
        return number + "%" * is_share + plain_text(self.spec.ticksuffix)

    def style(self, axes: Axes) -> None:
        spec, letter = self.spec, self.letter
        drawn = axes.xaxis if letter == "x" else axes.yaxis
        if spec.type == "log":
            axes.set(**{f"{letter}scale": "log"})
            axes.minorticks_off()
        limits = [-0.5, len(self._categories) - 0.5] if self._categories else list(drawn.get_view_interval())
        if spec.rangemode == "tozero":
            limits = [min(limits[0], 0), max(limits[1], 0)]
        for end, given in enumerate(spec.range or ()):
            if given is not None:
                limits[end] = 10**given if spec.type == "log" else given
        if spec.autorange == "reversed":
            limits.sort(reverse=True)

        places, labels = self.ticks()
        if spec.type == "log" or spec.ticksuffix or spec.tickformat or places is not None:
            drawn.set_major_formatter(FuncFormatter(lambda value, _: self._tick_text(value)))
        if places is not None:
            drawn.set_ticks(places, labels or None)
        elif isinstance(spec.dtick, int | float) and spec.type != "log":
            drawn.set_major_locator(MultipleLocator(spec.dtick, spec.tick0 or 0))
        drawn.set_tick_params(colors=INK, label1On=spec.showticklabels is not False)
        drawn.set_label_text(plain_text(spec.title.text), fontsize=9)
        if spec.showgrid or (letter == "y" and spec.showgrid is None):
            drawn.grid(color="#E6E6E6", linewidth=0.6)
        if spec.zeroline:
            (axes.axvline if letter == "x" else axes.axhline)(0, color="#999999", linewidth=0.8, zorder=0.8)
        if spec.visible is False:
            drawn.set_visible(False)
            axes.spines["bottom" if letter == "x" else "left"].set_visible(False)
        axes.set(**{f"{letter}lim": limits})


@dataclass(frozen=True)
class _Panel:
    x: _Axis
    y: _Axis
    axes: Axes


def draw_canvas(figure: Figure) -> Canvas:
    traces = [trace for trace in figure.data if trace.visible in (None, True)]
    canvas = Canvas(layout="constrained")
    panels = _panels(canvas, figure, list(dict.fromkeys(map(_axis_names, traces))) or [("x", "y")])
    for panel in panels:
        own = [trace for trace in traces if _axis_names(trace) == (panel.x.name, panel.y.name)]
        placed = [(t, panel.x.numbers(t.x), panel.y.numbers(t.y)) for t in own if t.x is not None and t.y is not None]
        draw_traces(panel.axes, placed, figure.layout.barmode)
    for shape in figure.layout.shapes:
        _draw_shape(panels, shape)
    for panel in panels:
        panel.axes.spines[["top", "right"]].set_visible(False)
        panel.x.style(panel.axes)
        panel.y.style(panel.axes)
    for note in figure.layout.annotations:
        _annotate(panels, note)

    longest = max((inches(label) for panel in panels for label in panel.y.ticks()[1]), default=0)
    width = 3.5 + 3.5 * len({panel.x.domain[0] for panel in panels}) + max(longest - _LABEL_ROOM, 0)
    rows = _add_legend(canvas, [trace for trace in traces if trace.name and trace.showlegend is not False], width)
    canvas.set_size_inches(width, (figure.layout.height or 450) / _PIXELS_PER_INCH + 0.17 * max(rows - 2, 0))

    texts = canvas.findobj(Text)
    families = families_for("".join(text.get_text() for text in texts))
    for text in texts:
        text.set_fontfamily(families)
    return canvas


def _axis_names(trace: Any) -> tuple[str, str]:
    return trace.xaxis or "x", trace.yaxis or "y"


def _panels(canvas: Canvas, figure: Figure, pairs: list[tuple[str, str]]) -> list[_Panel]:
    """A column starts wherever a panel's domain does, and so does a row. Matplotlib then makes room for the labels."""
    axis = {name: _Axis(figure, name) for pair in pairs for name in pair}
    columns, rows = (_spans([one.domain for one in axis.values() if one.letter == letter]) for letter in "xy")
    rows.reverse()
    widths, heights = ([end - start for start, end in spans] for spans in (columns, rows))
    grid = canvas.add_gridspec(len(rows), len(columns), width_ratios=widths, height_ratios=heights)

    def cells(spans: list[tuple[float, float]], name: str) -> slice:
        inside = [
            place for place, (start, _) in enumerate(spans) if axis[name].domain[0] <= start < axis[name].domain[1]
        ]
        return slice(inside[0], inside[-1] + 1)

    panels: list[_Panel] = []
    leaders: dict[str, Axes] = {}
    for x, y in pairs:
        x_like, y_like = (axis[name].spec.matches or name for name in (x, y))
        shared = {"sharex": leaders.get(x_like), "sharey": leaders.get(y_like)}
        axes = canvas.add_subplot(grid[cells(rows, y), cells(columns, x)], **shared)
        leaders = {x_like: axes, y_like: axes} | leaders
        panels.append(_Panel(axis[x], axis[y], axes))
    return panels


def _spans(domains: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """The shortest domain from each start, in rising order."""
    return [min(span for span in domains if span[0] == start) for start in sorted({start for start, _ in domains})]


def _locate(panels: list[_Panel], item: Any, xs: list[Any], ys: list[Any]) -> tuple[Axes, Transform, Array, Array]:
    """The panel of a shape or an annotation, and its coordinates there. On "paper" it belongs to the nearest."""
    references = item.xref or "x", item.yref or "y"

    def distance(axis: _Axis, reference: str, at: Any) -> float:
        if reference == "paper":
            return max(axis.domain[0] - at, at - axis.domain[1], 0)
        return 0 if reference.split()[0] == axis.name else math.inf

    def place(axis: _Axis, reference: str, values: list[Any]) -> tuple[Transform, Array]:
        if reference == "paper":
            return panel.axes.transAxes, (np.array(values) - axis.domain[0]) / (axis.domain[1] - axis.domain[0])
        if reference.endswith("domain"):
            return panel.axes.transAxes, np.array(values, float)
        return panel.axes.transData, axis.numbers(values)

    panel = min(panels, key=lambda p: distance(p.x, references[0], xs[0]) + distance(p.y, references[1], ys[0]))
    (across, x), (up, y) = place(panel.x, references[0], xs), place(panel.y, references[1], ys)
    return panel.axes, blended_transform_factory(across, up), x, y


def _draw_shape(panels: list[_Panel], shape: Any) -> None:
    axes, transform, x, y = _locate(panels, shape, [shape.x0, shape.x1], [shape.y0, shape.y1])
    look: dict[str, Any] = line_look(shape.line, shape.opacity) | {"transform": transform, "zorder": 0.9}
    if shape.type == "line":
        axes.add_line(Line2D(x, y, **look))
    else:
        look["edgecolor"], look["facecolor"] = look.pop("color"), colour(shape.fillcolor or "none", shape.opacity)
        axes.add_patch(Rectangle((x[0], y[0]), x[1] - x[0], y[1] - y[0], **look))


def _annotate(panels: list[_Panel], note: Any) -> None:
    axes, transform, x, y = _locate(panels, note, [note.x], [note.y])
    shift = (note.xshift or 0, note.yshift or 0)
    options: dict[str, Any] = {
        "ha": note.xanchor if note.xanchor in ("left", "right") else "center",
        "va": note.yanchor if note.yanchor in ("top", "bottom") else "center",
    }
    if note.showarrow is not False:
        shift = (-10 if note.ax is None else note.ax, 30 if note.ay is None else -note.ay)
        options["arrowprops"] = {"arrowstyle": "-", "color": colour(note.arrowcolor), "linewidth": 0.7}
    write(
        axes, note.text, (x[0], y[0]), shift, note.font, xycoords=transform, rotation=-(note.textangle or 0), **options
    )


def _add_legend(canvas: Canvas, named: list[Any], width: float) -> int:
    """Returns its number of lines."""
    if not named:
        return 0
    names = [plain_text(trace.name) for trace in named]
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
