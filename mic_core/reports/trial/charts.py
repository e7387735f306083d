"""Charts of a count of responders."""

from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from mic_core.reports import style
from mic_core.reports.numbers import OF_BASELINE, in_full, unquoted
from mic_core.reports.small_groups import described_values
from mic_core.reports.style import NEUTRAL, axis, band, figure, line, points
from mic_core.reports.trial import sentences as words
from mic_core.trial.jacobson import CATEGORIES, Classification
from mic_core.trial.result import TrialResult
from mic_core.types import Array

MOST_POINTS = 3000

_ARM_COLOURS = ("#B08B57", "#3A9BDC", "#009E73", "#CC79A7", "#D55E00", "#8F7BEA")
_CATEGORY_LOOKS = (
    ("#009E73", "diamond"),
    (style.IMPROVED, "triangle-up"),
    ("#999999", "circle"),
    ("#E69F00", "triangle-down"),
    (style.DECLINED, "square"),
)
# A band for each of more arms than this would hide the lines.
_MOST_BANDS = 3


def _arm_curves(result: TrialResult) -> list[tuple[int, pd.DataFrame]]:
    """Each arm's place and curve, from the strictest threshold on, so that a step holds until the next."""
    curves = (result.curve[result.curve.index == arm][:: -result.spec.sign] for arm in result.patients.arms)
    return [(place, curve) for place, curve in enumerate(curves) if curve["share"].notna().all()]


def arm_colour(place: int) -> str:
    return _ARM_COLOURS[place % len(_ARM_COLOURS)]


def arm_line(result: TrialResult, place: int, x: Any, y: Any, shape: str = "hv") -> dict[str, Any]:
    name = style.literal(result.patients.names[place])
    return line(x, y, name, arm_colour(place), dash="solid" if place < len(_ARM_COLOURS) else "dashdot", shape=shape)


def _threshold_marks(result: TrialResult, low: float, high: float) -> list[dict[str, Any]]:
    spec = result.spec
    name = f"Threshold, {in_full(spec.threshold)}"
    marks = [line([spec.threshold] * 2, [low, high], name, NEUTRAL, dash="dash", width=1.8)]
    if spec.threshold_interval:
        marks.append(band(spec.threshold_interval, [low] * 2, [high] * 2, "Its interval"))
    return marks


def _threshold_axis(result: TrialResult) -> dict[str, Any]:
    """A few wild values, as percentages of a small baseline are, do not squeeze the rest."""
    spec, values = result.spec, described_values(result)
    usual = np.quantile(values, [0.005, 0.995]) if len(values) else values
    ends = [*usual, spec.threshold, *spec.threshold_interval]
    unit = OF_BASELINE if spec.change_as == "percent" else style.literal(unquoted(words.unit(spec)))
    title = f"Score, in {unit}" if spec.is_state else f"Change (follow-up − baseline), in {unit}"
    return axis(title, range=_padded(np.array(ends)))


def _padded(values: Array) -> list[float]:
    margin = 0.04 * np.ptp(values) or 1
    return [float(values.min() - margin), float(values.max() + margin)]


def cumulative_plot(result: TrialResult, *, is_labelled: bool = False) -> Figure:
    """The height of each arm's curve at the threshold is its share of responders.

    The page's first chart `is_labelled`: it has each name on its line, in the place of a legend.
    """
    spec = result.spec
    traces = _threshold_marks(result, 0, 1)
    by_arm = []
    for place, curve in _arm_curves(result):
        x, y = curve["threshold"].to_numpy(), curve["share"].to_numpy()
        by_arm.append(arm_line(result, place, np.append(x[0], x), np.append(0, y)))
        traces += [by_arm[-1], points([spec.threshold], [result.arms["share"].iloc[place]], "", arm_colour(place))]
    what = "score" if spec.is_state else "change"
    beyond = "better" if spec.direction == "improvement" else "worse"
    y_axis = axis(f"Patients with this {what} or {beyond}", tickformat=".0%", range=[-0.02, 1.02])
    layout: dict[str, Any] = {}
    if is_labelled:
        threshold = style.line_label(traces[0], -1, yanchor="bottom")
        layout = style.labelled([threshold, *style.cumulative_labels(by_arm, spec.sign)])
        y_axis["range"] = style.ROOM_FOR_LABELS
    return figure(f"Cumulative distribution of {what}", traces, _threshold_axis(result), y_axis, **layout)


def difference_plot(result: TrialResult) -> Figure:
    """The reference has patients, and so has another arm."""
    curves, traces, heights = _arm_curves(result)[1:], [], [0.0]
    for place, curve in curves:
        x, (gap, low, high) = curve["threshold"].to_numpy(), 100 * curve[["difference", "low", "high"]].to_numpy().T
        drawn = arm_line(result, place, x, gap)
        colour, banded = drawn["line"]["color"], len(curves) <= _MOST_BANDS
        if banded:
            name = words.interval_name(result.spec) if len(curves) == 1 else ""
            traces.append(band(np.repeat(x, 2)[1:], np.repeat(low, 2)[:-1], np.repeat(high, 2)[:-1], name, colour))
        at = 100 * result.differences["difference"].iloc[place - 1]
        traces += [drawn, points([result.spec.threshold], [at], "", colour)]
        heights += [*low, *high] if banded else list(gap)
    x_axis, y_range = _threshold_axis(result), _padded(np.array(heights))
    x_axis["title"]["text"] = f"Threshold: {x_axis['title']['text'][0].lower()}{x_axis['title']['text'][1:]}"
    marks = [*_threshold_marks(result, *y_range), line(x_axis["range"], [0, 0], "", NEUTRAL, width=1, hoverinfo="skip")]
    y_axis = axis("Difference, in percentage points", range=y_range)
    return figure("The difference at every threshold", marks + traces, x_axis, y_axis)


def significance_plot(result: TrialResult, classes: Classification, place: int | None) -> Figure:
    """Baseline against follow-up, for the arm at `place` or for everyone. The axes are the same for each arm."""
    people = classes.people
    used = people["category"].notna().to_numpy()
    ends = np.array(_padded(np.append(people.loc[used, ["baseline", "follow_up"]].to_numpy(), classes.cutoff)))
    shown = people[used if place is None else used & (result.patients.arm == place)]
    if len(shown) > MOST_POINTS:
        shown = shown.sample(MOST_POINTS, random_state=0)
    cutoff, dashed = [classes.cutoff] * 2, {"dash": "dash", "width": 1.5}
    traces = [
        band(ends, ends - classes.reliable_change, ends + classes.reliable_change, "No reliable change"),
        line(ends, cutoff, "Cutoff", NEUTRAL, **dashed),  # type: ignore[arg-type]
        line(cutoff, ends, "", NEUTRAL, **dashed),  # type: ignore[arg-type]
    ]
    size = 8 if len(shown) < 500 else 5
    for name, (colour, symbol) in zip(CATEGORIES, _CATEGORY_LOOKS, strict=True):
        if len(part := shown[shown["category"] == name]):
            x, y = part["baseline"], part["follow_up"]
            traces.append(points(x, y, name.capitalize(), colour, size=size, symbol=symbol, opacity=0.75))
    title = "All patients" if place is None else style.literal(result.patients.names[place])
    x_axis, y_axis = (axis(f"{visit} score", range=list(ends)) for visit in ("Baseline", "Follow-up"))
    return figure(title, traces, x_axis, y_axis, height=440)
