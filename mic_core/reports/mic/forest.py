"""Several results in one figure, with a panel for each scale."""

from collections.abc import Iterator, Sequence
from typing import Any

from plotly.graph_objects import Figure

from mic_core.mic.headline import LITERATURE
from mic_core.mic.result import MicResult
from mic_core.reports import style
from mic_core.reports.mic.charts import Trace, interval_row, mic_axis, range_bar
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.terms import Terms

Rows = Sequence[tuple[str, MicResult]]
"""Results on one scale, each with its label."""

_ROW, _AXIS, _FRAME = 48, 72, 100
_TALLEST = 950
"""In pixels: what fits a page of a report."""


def forest_plot(title: str, panels: Sequence[tuple[str, Rows]]) -> Figure:
    """Each result's headline, with the 2017 estimate under it. A panel's name, if it has one, heads its axis."""
    axes: dict[str, Any] = {}
    traces, named = [], set()
    top = inside = sum(map(_height, panels)) - _AXIS
    for place, (name, rows) in enumerate(panels, 1):
        suffix = str(place) if place > 1 else ""
        for trace in _traces(rows):
            shown = trace["showlegend"] and trace["name"] not in named
            named.add(trace["name"])
            traces.append(trace | {"showlegend": shown, "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"})
        across: dict[str, Any] = mic_axis(Terms.of(rows[0][1])) | {"anchor": f"y{suffix}"}
        across["title"] = {"text": ": ".join(filter(None, [name, across["title"]["text"]])), "standoff": 6}
        domain = [(top - _ROW * len(rows)) / inside, top / inside]
        down = style.rows_axis([label for label, _ in rows]) | {"anchor": f"x{suffix}", "domain": domain}
        axes |= {f"xaxis{suffix}": across, f"yaxis{suffix}": down}
        top -= _height((name, rows))
    return style.figure(title, traces, axes.pop("xaxis"), axes.pop("yaxis"), height=inside + _AXIS + _FRAME, **axes)


def pages(panels: Sequence[tuple[str, Rows]]) -> list[list[tuple[str, Rows]]]:
    """The panels in as few figures as each fit a page."""
    figures: list[list[tuple[str, Rows]]] = [[]]
    most = (_TALLEST - _FRAME - _AXIS) // _ROW
    for panel in ((name, rows[start : start + most]) for name, rows in panels for start in range(0, len(rows), most)):
        if figures[-1] and _FRAME + sum(map(_height, [*figures[-1], panel])) > _TALLEST:
            figures.append([])
        figures[-1].append(panel)
    return figures


def _height(panel: tuple[str, Rows]) -> int:
    return _ROW * len(panel[1]) + _AXIS


def _traces(rows: Rows) -> Iterator[Trace]:
    for row, (_, part) in enumerate(rows):
        if part.plausible_range:
            yield range_bar(part.plausible_range, row, "Range over anchor reliabilities")
        for place, key in enumerate(keys := dict.fromkeys([part.headline_method, LITERATURE])):
            height = row + 0.3 * (place - (len(keys) - 1) / 2)
            yield from interval_row(height, part.estimates[key], key, primary=not place, name=PRESENTATION[key].name)
