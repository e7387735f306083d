"""Several results in one figure, with a panel for each scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from plotly.graph_objects import Figure

from mic_core.mic.result import MicResult
from mic_core.reports import style
from mic_core.reports.mic.charts import Trace, interval_row, mic_axis, range_bar
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.terms import Terms


@dataclass(frozen=True)
class Panel:
    """Rows on one scale. The traces draw the first row at a height of 0, the next at 1, and so on."""

    name: str
    """It heads the axis, if there is one."""
    terms: Terms
    labels: Sequence[str]
    traces: Sequence[Trace]
    row_height: int = 48
    axis: Callable[[Terms], dict[str, Any]] = mic_axis

    @property
    def height(self) -> int:
        return self.row_height * len(self.labels) + _AXIS


_AXIS, _FRAME = 74, 100
_TALLEST = 950
"""In pixels: what fits a page of a report."""


def forest_plot(title: str, panels: Sequence[Panel]) -> Figure:
    """The panels under each other, each with its own axis."""
    axes: dict[str, Any] = {}
    traces, named = [], set()
    top = inside = sum(panel.height for panel in panels) - _AXIS
    for place, panel in enumerate(panels, 1):
        suffix = str(place) if place > 1 else ""
        for trace in panel.traces:
            shown = trace["showlegend"] and trace["name"] not in named
            named.add(trace["name"])
            traces.append(trace | {"showlegend": shown, "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"})
        across: dict[str, Any] = panel.axis(panel.terms) | {"anchor": f"y{suffix}"}
        across["title"] = {"text": ": ".join(filter(None, [panel.name, across["title"]["text"]])), "standoff": 6}
        domain = [(top - panel.row_height * len(panel.labels)) / inside, top / inside]
        down = style.rows_axis(list(panel.labels)) | {"anchor": f"x{suffix}", "domain": domain}
        axes |= {f"xaxis{suffix}": across, f"yaxis{suffix}": down}
        top -= panel.height
    # The key stands under the title, where it is in view however many panels follow.
    axes["legend"] = {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 1, "xanchor": "right"}
    axes["margin"] = {"l": 10, "r": 10, "t": 58, "b": 10}
    return style.figure(title, traces, axes.pop("xaxis"), axes.pop("yaxis"), height=inside + _AXIS + _FRAME, **axes)


def pages(panels: Sequence[Panel]) -> list[list[Panel]]:
    """The panels in as few figures as each fit a page."""
    figures: list[list[Panel]] = []
    for panel in panels:
        if not figures or _FRAME + sum(other.height for other in [*figures[-1], panel]) > _TALLEST:
            figures.append([])
        figures[-1].append(panel)
    return figures


def results_panel(rows: Sequence[tuple[str, MicResult]]) -> Panel:
    """Each labelled result's primary estimate above its sensitivity analysis. One without a MIC stays empty."""
    traces = []
    for row, (_, part) in enumerate(rows):
        if not part.has_mic:
            continue
        if part.plausible_range:
            traces.append(range_bar(part.plausible_range, row, "Range over anchor reliabilities"))
        for place, key in enumerate(keys := [part.headline_method, *part.sensitivity_methods]):
            height = row + 0.6 * (place - (len(keys) - 1) / 2) / len(keys)
            traces += interval_row(height, part.estimates[key], key, primary=not place, name=PRESENTATION[key].name)
    return Panel("", Terms.of(rows[0][1]), [label for label, _ in rows], traces)
