"""Charts of a battery's base rates."""

from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from mic_core.battery.base_rates import exactly
from mic_core.reports import style
from mic_core.reports.battery.rate_sentences import at_least
from mic_core.reports.style import DECLINED, NEUTRAL, SEQUENCE, axis, bars, figure, line, points
from mic_core.types import Array

MOST_REQUIRED = 10

_QUIET = style.translucent(NEUTRAL, 0.45)
_RATE = {"tickformat": ".0%", "range": [0, 1]}


def people_plot(rate: float, required: int) -> style.LiveFigure:
    flagged = np.arange(100) < round(100 * rate)
    row, column = np.divmod(np.arange(100), 10)
    traces = [
        points(column[rows], row[rows], f"{name}: {rows.sum()}", colour, size=17, symbol=symbol, hoverinfo="skip")
        for rows, name, colour, symbol in (
            (flagged, at_least(required).capitalize(), DECLINED, "triangle-down"),
            (~flagged, "Not flagged", _QUIET, "circle"),
        )
    ]
    x, y = axis("", visible=False, range=[-0.7, 9.7]), axis("", visible=False, range=[9.7, -0.7])
    verb = "is" if flagged.sum() == 1 else "are"
    return style.live_figure(
        f"{flagged.sum()} of 100 healthy people {verb} flagged", traces, x, y, margin={"l": 4, "r": 4, "t": 34, "b": 4}
    )


def declines_plot(rates: Array, required: int) -> style.LiveFigure:
    """The axes are the same for every battery, so they hold still under a slider. The last bar gathers the rest."""
    chances, counts = exactly(np.pad(rates, (0, MOST_REQUIRED))[: MOST_REQUIRED + 1]), np.arange(MOST_REQUIRED + 1)
    hover = "%{y:.1%}<extra></extra>"
    traces = [
        bars(counts[:required], chances[:required], "Not flagged", _QUIET, hovertemplate=hover),
        bars(counts[required:], chances[required:], "Flagged", DECLINED, hovertemplate=hover),
    ]
    labels = [*map(str, range(MOST_REQUIRED)), f"{MOST_REQUIRED}+"]
    x = axis("Number of declines", range=[-0.6, MOST_REQUIRED + 0.6], tickvals=counts.tolist(), ticktext=labels)
    y = axis("Healthy people", **_RATE)
    return style.live_figure("Healthy people's declines", traces, x, y, barmode="overlay")


def _nelson(
    title: str, traces: list[dict[str, Any]], grid: pd.DataFrame, current: tuple[int, float] | None, room: float
) -> Figure:
    """With the `current` setting of the sliders, it keeps room for its longest legend, so that the axes hold still."""
    most, y = int(grid["n_indices"].max()), axis("Healthy people flagged", **_RATE)
    x = axis("Number of indices", range=[0.5, most * room], tickvals=[1, *range(5, most + 1, 5)])
    if current is None:
        return figure(title, traces, x, y, height=470)
    now = points([current[0]], [current[1]], "Your setting", DECLINED, size=15, symbol="diamond")
    return figure(title, [*traces, now], x, y, height=500, margin={"l": 62, "r": 10, "t": 34, "b": 180})


def cutoffs_plot(grid: pd.DataFrame, current: tuple[int, float] | None = None) -> Figure:
    """Nelson's Figure 1, from a grid with one correlation."""
    colours, dashes = dict(zip(grid["z"].unique(), SEQUENCE, strict=False)), ("solid", "dash", "dot", "dashdot")
    traces = [
        line(rows["n_indices"], rows["rate"], f"z {z:g}, {m}+", colours[z], dash=dashes[min(m, 4) - 1])
        for (z, m), rows in grid.groupby(["z", "at_least"])
    ]
    return _nelson(
        f"Figure 1: by cutoff and declines (correlation {grid['correlation'].iloc[0]:g})", traces, grid, current, 1.03
    )


def correlations_plot(grid: pd.DataFrame, current: tuple[int, float] | None = None) -> Figure:
    """Nelson's Figure 2, from a grid with one cutoff and one number of declines.

    Each line is labelled at its end, as in the paper. Where the ends crowd, the legend serves instead.
    """
    traces, ends = [], grid.groupby("correlation").last()
    apart = bool((np.diff(np.sort(ends["rate"])) > 0.028).all())
    for rho, rows in grid.groupby("correlation"):
        colour, name = f"rgb({58 + 172 * rho:.0f},{155 + 4 * rho:.0f},{220 - 220 * rho:.0f})", f"r = {rho:g}"
        traces.append(line(rows["n_indices"], rows["rate"], name, colour, width=1.8, showlegend=not apart))
        if apart:
            traces.append(style.labels([ends["n_indices"][rho]], [ends["rate"][rho]], [f" {name}"], colour))
    first = grid.iloc[0]
    title = f"Figure 2: by correlation (z {first['z']:g}, {first['at_least']:.0f}+ declines)"
    return _nelson(title, traces, grid, current, room=1.22)


def monte_carlo_plot(run: pd.DataFrame) -> Figure:
    people, ticks = run["people"], [100, 1000, 10_000, 100_000]
    traces = [
        style.band(people, run["low"], run["high"], "Where 95% of runs fall"),
        line(people, run["exact"], "Calculated", NEUTRAL, dash="dash"),
        line(people, run["rate"], "Simulated", DECLINED),
    ]
    x = axis("Simulated people", type="log", tickvals=ticks, ticktext=[f"{tick:,}" for tick in ticks])
    return figure("The simulation closes in on the calculated rate", traces, x, axis("Flagged", tickformat=".1%"))
