"""The figures of the two papers, drawn from our own runs."""

from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from mic_core.battery import nelson
from mic_core.battery.base_rates import USUAL_CUTOFFS
from mic_core.reports.battery import rate_charts as battery
from mic_core.reports.mic.charts import method_line
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.style import CHANGED, NEUTRAL, UNCHANGED, axis, figure, line, points
from mic_core.simulation.model import Patients
from mic_core.simulation.published import trend
from mic_core.types import Array

_MIC_SHRINK = 5


def _density(values: Array, name: str, colour: str, dash: str = "solid", share: float = 1) -> dict[str, Any]:
    """A normal kernel with Scott's bandwidth."""
    width = values.std() * values.size**-0.2
    grid = np.linspace(values.min() - 2 * width, values.max() + 2 * width, 150)
    heights = np.exp(-0.5 * ((grid[:, None] - values.ravel()) / width) ** 2).mean(axis=1) / (width * np.sqrt(2 * np.pi))
    return line(grid, share * heights, name, colour, dash=dash)


def example_plots(patients: Patients, mic: float) -> list[Figure]:
    """The three panels of Terluin's Figure 2. True values are dotted, and observed ones solid."""

    def pair(true: Array, observed: Array, name: str, colour: str) -> list[dict[str, Any]]:
        return [_density(true, f"True {name}", colour, "dot"), _density(observed, f"Observed {name}", colour)]

    def panel(title: str, traces: list[dict[str, Any]], x: str) -> Figure:
        return figure(f"Figure 2{title}", traces, axis(x), axis("Density", rangemode="tozero"), height=420)

    scores = pair(patients.true_baseline, patients.baseline, "baseline", UNCHANGED)
    scores += pair(patients.true_baseline + patients.true_change, patients.follow_up, "follow-up", CHANGED)
    change = pair(patients.true_change, patients.change, "change", CHANGED)
    name = f"Individual MICs (height ÷ {_MIC_SHRINK})"
    change.append(_density(patients.individual_mic, name, NEUTRAL, "dash", 1 / _MIC_SHRINK))
    groups = pair(patients.true_change[patients.improved], patients.change[patients.improved], "improved", CHANGED)
    groups += pair(
        patients.true_change[~patients.improved], patients.change[~patients.improved], "not improved", UNCHANGED
    )
    top = max(trace["y"].max() for trace in groups)
    groups.append(method_line([mic, mic], [0, top], "predictive") | {"name": "Predictive MIC"})
    return [
        panel("A: scores", scores, "Score"),
        panel("B: change and individual MICs", change, "Change"),
        panel("C: change in each group", groups, "Change"),
    ]


def _cloud(samples: pd.DataFrame, against: str, method: str) -> dict[str, Any]:
    colour = PRESENTATION[method].colour
    return points(samples[against], samples[method], "", colour, size=3, opacity=0.35, hoverinfo="skip")


def _span(values: pd.DataFrame) -> list[float]:
    """Holds every sample. The panels of a figure share it."""
    return [np.floor(values.min().min() - 0.2), np.ceil(values.max().max() + 0.2)]


def against_gmic(samples: pd.DataFrame, methods: tuple[str, ...], number: int) -> list[Figure]:
    span, panels = _span(samples[["gmic", *methods]]), []
    for method in methods:
        look = PRESENTATION[method]
        traces = [
            _cloud(samples, "gmic", method),
            line(span, span, "Equal to the genuine MIC", NEUTRAL, dash="dash", width=1.5),
            line(*trend(samples, "gmic", method, 1), "Fitted line", look.colour),
        ]
        x, y = axis("Genuine MIC", range=span), axis(f"MIC: {look.name}", range=span)
        panels.append(figure(f"Figure {number}: {look.name}", traces, x, y))
    return panels


def against_proportion(samples: pd.DataFrame, method: str, against: str) -> Figure:
    cubic, look = against == "proportion", PRESENTATION[method]
    x, fitted = trend(samples, against, method, 3 if cubic else 1)
    traces = [
        _cloud(samples, against, method),
        line(x[[0, -1]], [15, 15], "Genuine MIC", NEUTRAL, dash="dash", width=1.5),
        line(x, fitted, "Fitted cubic" if cubic else "Fitted line", look.colour),
    ]
    title = "Proportion improved" if cubic else "Log-odds of improvement"
    y = axis(f"MIC: {look.name}", range=_span(samples[["predictive", "roc"]]))
    return figure(f"Figure 4: {look.name}", traces, axis(title), y, height=330)


def present_state_plot(bias: pd.DataFrame, proportion: float) -> Figure:
    rows = bias.loc[proportion]
    traces = [method_line(rows.index, rows[key], key) for key in ("roc", "predictive", "adjusted", "model_based")]
    reach = 1.1 * bias[["roc", "predictive"]].abs().max().max()
    y = axis("Bias, in points", range=[-reach, reach])
    return figure(
        f"{proportion:.0%} improved", traces, axis(f"Present-state bias, with {proportion:.0%} improved"), y, height=400
    )


def _printed(indices: Any, rates: Any, name: str) -> dict[str, Any]:
    return points(indices, rates, name, NEUTRAL, size=12, symbol="circle-open")


def nelson_figure_1() -> Figure:
    indices, _, _, percentages = np.transpose(nelson.PRINTED_RATES)
    chart = battery.cutoffs_plot(nelson.base_rate_grid(correlations=[0]))
    return chart.add_trace(_printed(indices, percentages / 100, "Printed in the paper"))


def nelson_figure_2() -> Figure:
    indices = list(nelson.PRINTED_MAJORITIES.values())
    chart = battery.correlations_plot(nelson.base_rate_grid(cutoffs=[USUAL_CUTOFFS[80]], required=[1]))
    return chart.add_trace(_printed(indices, [0.5] * len(indices), "Where the paper says a line passes 50%"))
