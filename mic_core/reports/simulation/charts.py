"""Charts of a simulated study. Axes keep their range, and widen by whole steps only when something would leave them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure
from scipy.optimize import isotonic_regression
from scipy.special import logit

from mic_core.reports import style
from mic_core.reports.mic.charts import method_line
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.simulation.scale import PAPERS_SCALE, ScoreScale
from mic_core.reports.style import CHANGED, NEUTRAL, UNCHANGED, axis, figure, line, points
from mic_core.simulation.model import Patients
from mic_core.simulation.plan import Plan
from mic_core.simulation.settings import Settings
from mic_core.simulation.theory import LargeSample
from mic_core.types import Array, Batch

_HEIGHT = 400
# Ranges and widths here are in hundredths of the scale, which are the paper's points.
_CHANGE_RANGE = (-30, 60)
_BIN = 3
_FURTHEST = 40
"""The MIC axis follows a curve this far from the truth. A useless anchor can send one to infinity."""
_MARKED_PROPORTIONS = (0.05, 0.2, 0.5, 0.8, 0.95)
_NAME_HEIGHT = 0.09
"""The room for a line's name, as a share of a chart's height."""
_LOG_ODDS_TICKS = {
    "tickvals": logit(_MARKED_PROPORTIONS).tolist(),
    "ticktext": [f"{proportion:.0%}" for proportion in _MARKED_PROPORTIONS],
}


def _held(values: Any, low: float, high: float, step: float, unit: float = 1) -> list[float]:
    """From `low` to `high`, widened by whole steps to hold the values. Those three are multiplied by `unit`."""
    numbers, low, high, step = np.asarray(values, float), low * unit, high * unit, step * unit
    numbers = numbers[np.isfinite(numbers)]
    return [
        min(low, np.floor(numbers.min(initial=low) / step) * step),
        max(high, np.ceil(numbers.max(initial=high) / step) * step),
    ]


def _groups(scale: ScoreScale) -> tuple[tuple[str, str], ...]:
    """The name and the colour of the changed group, and of the others."""
    return (scale.changed.capitalize(), CHANGED), (f"Not {scale.changed}", UNCHANGED)


def _truth_line(x: Any, y: Any) -> dict[str, Any]:
    return line(x, y, "Genuine MIC", style.translucent(NEUTRAL, 0.45), width=8)


def _bin_edges(low: float, high: float, width: float, scale: ScoreScale) -> Array:
    """Every bin holds the same number of possible scores, and both `low` and `high` lie in a bin."""
    steps = max(round(width * scale.unit / scale.step), 1)
    first = np.floor(low / scale.step)
    last = np.round(high / scale.step)
    bins = (last - first) // steps + 1
    return scale.step * (first - 0.5 + steps * np.arange(bins + 1))


def _share_axis(scale: ScoreScale, **options: Any) -> dict[str, Any]:
    per = "point" if scale.step == 1 else f"{scale.step:.3g}"
    return axis(f"Patients, per {per}", tickformat=".1~%", **options)


def density_plot(
    truth: float, large: LargeSample, patients: Patients, mics: Mapping[str, float], scale: ScoreScale = PAPERS_SCALE
) -> style.LiveFigure:
    """Observed change by group, in a very large study and in one sample, with a line at each of `mics`.

    Both studies are counted in steps of the scale, and the MICs in points.
    """
    shares, step = (large.improved, large.not_improved), scale.step
    least = 0.04 * step / scale.unit / (1 if scale == PAPERS_SCALE else 2)
    top = least * 2 ** max(np.ceil(np.log2(np.max(shares) / least)), 0)
    reach = [step * (large.estimates["mean"] + side * 1.5 * large.estimates["sd"]) for side in (-1, 1)]
    low, high = _held(reach, *_CHANGE_RANGE, 30, scale.unit)

    seen = large.improved + large.not_improved > 1e-6
    groups = _groups(scale)
    traces = [style.area(step * large.change[seen], y[seen], *group) for y, group in zip(shares, groups, strict=True)]
    # Beyond the top, because the axis may be held at an earlier range during a drag.
    traces.append(_truth_line([truth] * 2, [0, 4 * top]))
    traces += [method_line([mic] * 2, [0, 4 * top], key) for key, mic in mics.items() if np.isfinite(mic)]
    names = [*_group_names(*traces[:2]), *_upright_names(traces[2:], low, high)]
    edges = _bin_edges(low, high, _BIN, scale)
    for improved, (_, colour) in zip((True, False), groups, strict=True):
        counts = np.histogram(step * patients.change[patients.improved == improved], edges)[0]
        heights = np.append(counts, 0) / patients.improved.size * step / (edges[1] - edges[0])
        traces.append(line(edges, heights, "", colour, width=1, shape="hv", hoverinfo="skip"))
    x, y = axis(scale.change("Observed"), range=[low, high]), _share_axis(scale, range=[0, top])
    return style.live_figure("Change in each group", traces, x, y, annotations=names)


def _group_names(changed: dict[str, Any], others: dict[str, Any]) -> list[dict[str, Any]]:
    """Each stands on the outer slope of its group, where that has fallen to half of its peak."""
    names = []
    for area, end, anchor in ((changed, -1, "left"), (others, 0, "right")):
        high_points = np.flatnonzero(area["y"] >= area["y"].max() / 2)
        names.append(style.line_label(area, high_points[end], xanchor=anchor, yanchor="bottom"))
    return names


def _upright_names(lines: list[dict[str, Any]], low: float, high: float) -> list[dict[str, Any]]:
    """The lines may coincide, so each name hangs at a height of its own, on the side away from the first line."""
    names = []
    for row, trace in enumerate(lines):
        place = np.clip(trace["x"][0], low, high)
        lies_to_the_left = place < lines[0]["x"][0] - (high - low) / 50
        look = {"yref": "paper", "xanchor": "right" if lies_to_the_left else "left", "yanchor": "top"}
        names.append(style.label(place, 1 - row * _NAME_HEIGHT, trace["name"], trace["line"]["color"], **look))
    return names


def _curve_names(curves: list[dict[str, Any]], end: int, x: Sequence[float], y: Sequence[float]) -> list[Any]:
    """Each name stands at the `end` of its curve, or as near as the others allow. `x` and `y` are the axes' ranges."""
    drawn = [curve for curve in curves if np.isfinite(curve["y"]).any()]
    wanted = np.array([curve["y"][np.isfinite(curve["y"])][end] for curve in drawn])
    gap = _NAME_HEIGHT * (y[1] - y[0])
    # With the gaps taken out, the nearest heights that keep their order are an isotonic regression.
    order = np.argsort(wanted.round(6), kind="stable")
    gaps = gap * np.arange(len(drawn))
    heights = np.empty(len(drawn))
    heights[order] = gaps + isotonic_regression(wanted[order] - gaps).x.clip(y[0] + gap / 2, y[1] - gap / 2 - gaps[-1])
    anchor = "left" if end == 0 else "right"
    return [
        style.label(x[end], height, curve["name"], curve["line"]["color"], xanchor=anchor, yanchor="middle")
        for curve, height in zip(drawn, heights, strict=True)
    ]


def with_pending(chart: style.LiveFigure, method: str) -> style.LiveFigure:
    """The chart with a note that this method's line is still to come."""
    look = PRESENTATION[method]
    corner = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    note = style.label(0, 0, f"{look.name}: pending…", look.colour, **corner)
    return style.LiveFigure(chart.data, chart.layout | {"annotations": [*chart.layout["annotations"], note]})


def curve_plot(
    settings: Settings,
    curves: Batch,
    sample: Mapping[str, float],
    against: str,
    scale: ScoreScale = PAPERS_SCALE,
    marked_proportion: float | None = None,
) -> style.LiveFigure:
    """Each method in `curves`, and a dot for its estimate in the sample. A triangle stands for a dot off the scale."""
    methods, position, truth = [key for key in curves if key in PRESENTATION], curves[against], settings.true_mic
    if against == "proportion":
        now, x = settings.proportion, axis(f"Proportion {scale.changed}", range=[0, 1], tickformat=".0%")
    else:
        now = logit(settings.proportion)
        x = axis(f"Proportion {scale.changed} (log-odds scale)", **_LOG_ODDS_TICKS)
        x["range"] = _held([sample.get(against, 0)], -3.5, 3.5, 0.5)
    furthest = _FURTHEST * scale.unit
    reach = np.clip([curves[key] for key in methods], truth - furthest, truth + furthest)
    low, high = _held(np.append(reach, truth), 0, 35, 5, scale.unit)

    traces = [
        _truth_line(position[[0, -1]], [truth] * 2),
        *(method_line(position, curves[key], key) for key in methods),
    ]
    for trace in traces:
        # A place on the log-odds axis is no proportion, although its ticks are.
        trace["hovertemplate"] = f"%{{y:.3g}}<extra>{trace['name']}</extra>"
    # The names keep clear of the sample's dots.
    names = _curve_names(traces, 0 if settings.proportion >= 0.35 else -1, x["range"], (low, high))
    traces.append(line([now, now], [low - furthest, high + furthest], "", NEUTRAL, dash="dot", width=1.5))
    if marked_proportion:
        place = marked_proportion if against == "proportion" else logit(marked_proportion)
        look: dict[str, Any] = {"cliponaxis": False, "hovertemplate": "Your study<extra></extra>"}
        traces.append(points([place], [low], "", NEUTRAL, size=14, symbol="triangle-up", **look))
    if sample:
        estimates, colours = np.array([sample[key] for key in methods]), [PRESENTATION[key].colour for key in methods]
        symbols = np.select([estimates > high, estimates < low], ["triangle-up", "triangle-down"], "circle").tolist()
        dots = points([sample[against]] * len(estimates), estimates.clip(low, high), "", NEUTRAL, cliponaxis=False)
        dots["marker"] |= {"color": colours, "symbol": symbols}
        traces.append(
            dots | {"customdata": estimates, "hovertemplate": "This sample: %{customdata:.3g}<extra></extra>"}
        )
    title = f"Each MIC, by the proportion {scale.changed}"
    return style.live_figure(title, traces, x, axis("MIC", range=[low, high]), annotations=names)


def scores_plot(patients: Patients, scale: ScoreScale = PAPERS_SCALE) -> Figure:
    true_follow_up = patients.true_baseline + patients.true_change
    above_lowest = np.quantile([patients.baseline, patients.follow_up], [0.005, 0.995]) - scale.lowest
    low, high = (scale.lowest + end for end in _held(above_lowest, 0, 100, 20, scale.unit))
    edges = _bin_edges(low, high, 4, scale)

    def histogram(values: Array, name: str, colour: str, dash: str = "solid") -> dict[str, Any]:
        shares = np.histogram(values, edges)[0] / values.size * scale.step / (edges[1] - edges[0])
        return line(edges, np.append(shares, 0), name, colour, dash=dash, shape="hv", width=1.8)

    traces = [
        histogram(patients.true_baseline, "True, baseline", UNCHANGED, "dot"),
        histogram(patients.baseline, "Observed, baseline", UNCHANGED),
        histogram(true_follow_up, "True, follow-up", CHANGED, "dot"),
        histogram(patients.follow_up, "Observed, follow-up", CHANGED),
    ]
    y = _share_axis(scale, range=_held([trace["y"] for trace in traces], 0, 0.05, 0.05))
    x = axis("Score", range=[edges[0], edges[-1]])
    return figure("Scores at both visits", traces, x, y, height=_HEIGHT + 40)


def individual_mic_plot(patients: Patients, scale: ScoreScale = PAPERS_SCALE) -> Figure:
    change, own, improved = (
        values[0, :2000] for values in (patients.true_change, patients.individual_mic, patients.improved)
    )
    traces = [
        points(change[rows], own[rows], *group, size=5, opacity=0.6)
        for rows, group in zip((improved, ~improved), _groups(scale), strict=True)
    ]
    span = _held(own, 0, 30, 10, scale.unit)
    traces.append(line(span, span, "Change equals own MIC", NEUTRAL, dash="dash", width=1.5))
    x = axis(scale.change("True"), range=_held(np.quantile(change, [0.05, 0.95]), *_CHANGE_RANGE, 30, scale.unit))
    return figure(
        "Change against each patient's own MIC", traces, x, axis("Individual MIC", range=span), height=_HEIGHT + 40
    )


def repeat_plot(estimates: pd.DataFrame, truth: float, scale: ScoreScale = PAPERS_SCALE) -> Figure:
    """A histogram for each estimator, one above the other."""
    low, high = np.nanquantile(np.append(estimates.to_numpy(), truth), [0.002, 0.998])
    edges = np.linspace(min(low, truth) - scale.unit, max(high, truth) + scale.unit, 91)
    traces = [_truth_line([truth] * 2, [-0.6, estimates.shape[1]])]
    for row, (key, values) in enumerate(estimates.items()):
        counts = np.histogram(values.dropna(), edges)[0]
        heights = np.repeat(0.85 * counts / max(counts.max(), 1), 2)
        outline = style.band(np.repeat(edges, 2)[1:-1], np.full(len(heights), row + 0.4), row + 0.4 - heights, "")
        traces.append(outline | {"fillcolor": style.translucent(PRESENTATION[key].colour, 0.75)})
    rows = style.rows_axis([PRESENTATION[key].name for key in estimates])
    return figure("Each estimator over the samples", traces, axis("Estimate", showgrid=True), rows)


def plan_plot(plan: Plan, width: float) -> Figure:
    sizes = plan.widths.index
    traces = [method_line(sizes, widths.where(widths > 0), key) for key, widths in plan.widths.items()]
    traces.append(line(sizes[[0, -1]], [width] * 2, "Your target", style.translucent(NEUTRAL, 0.55), width=6))
    x = axis("Patients", type="log", tickvals=list(sizes), ticktext=[f"{size:,}" for size in sizes])
    ticks = [digit * 10.0**power for power in range(-4, 5) for digit in (1, 2, 5)]
    y = axis("Width of the 95% range", type="log", tickvals=ticks, ticktext=[f"{tick:g}" for tick in ticks])
    return figure("Precision against sample size", traces, x, y)
