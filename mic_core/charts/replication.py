"""Figures 3 to 6 of Terluin 2017, drawn from a run of its experiments."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from mic_core.charts.style import COLOURS, NEUTRAL, axis, figure, line, method_line, points
from mic_core.simulation.published import trend
from mic_core.words.names import METHOD_NAMES


def _cloud(samples: pd.DataFrame, against: str, method: str) -> dict[str, object]:
    return points(samples[against], samples[method], "", COLOURS[method], size=3, opacity=0.35, hoverinfo="skip")


def against_gmic(samples: pd.DataFrame, method: str, number: int) -> Figure:
    span = [0, 5 * np.ceil(samples[["gmic", "predictive"]].max().max() / 5)]
    traces = [_cloud(samples, "gmic", method), line(span, span, "Equal to the gMIC", NEUTRAL, dash="dash", width=1.5)]
    traces.append(line(*trend(samples, "gmic", method, 1), "Fitted line", COLOURS[method]))
    return figure(
        f"Figure {number}: {METHOD_NAMES[method]}", traces, axis("Genuine MIC", range=span), axis("MIC", range=span)
    )


def against_proportion(samples: pd.DataFrame, method: str, against: str) -> Figure:
    cubic = against == "proportion"
    x, fitted = trend(samples, against, method, 3 if cubic else 1)
    traces = [
        _cloud(samples, against, method),
        line(x[[0, -1]], [15, 15], "Genuine MIC", NEUTRAL, dash="dash", width=1.5),
        line(x, fitted, "Fitted cubic" if cubic else "Fitted line", COLOURS[method]),
    ]
    title = "Proportion improved" if cubic else "Log-odds of improvement"
    return figure(f"Figure 4: {METHOD_NAMES[method]}", traces, axis(title), axis("MIC", range=[9, 21]), height=330)


def present_state_plot(bias: pd.DataFrame, proportion: float) -> Figure:
    rows = bias.loc[proportion]
    traces = [method_line(rows.index, rows[key], key) for key in ("roc", "predictive", "adjusted", "model_based")]
    reach = 1.1 * bias[["roc", "predictive"]].abs().max().max()
    y = axis("Bias, in points", range=[-reach, reach])
    return figure(f"{proportion:.0%} improved", traces, axis("Present-state bias"), y, height=400)
