"""Charts of base rates and reliable change."""

from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from mic_core.battery.assessment import Assessment
from mic_core.battery.base_rates import exactly
from mic_core.charts import style
from mic_core.charts.style import DECLINED, IMPROVED, NEUTRAL, SEQUENCE, axis, bars, figure, line, points
from mic_core.types import Array
from mic_core.words.battery import at_least

_QUIET = style.translucent(NEUTRAL, 0.45)
_RATE = {"tickformat": ".0%", "range": [0, 1]}


def people_plot(rate: float, required: int) -> Figure:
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
    return figure("100 healthy people", traces, x, y, height=350)


def _count_axis(most: int) -> dict[str, Any]:
    return axis("Number of declines", range=[-0.6, most + 0.6], tickvals=list(range(0, most + 1, 1 + most // 13)))


def declines_plot(rates: Array, required: int) -> Figure:
    chances, counts = exactly(rates), np.arange(len(rates))
    hover = "%{x} declines: %{y:.1%}<extra></extra>"
    traces = [
        bars(counts[:required], chances[:required], "Not flagged", _QUIET, hovertemplate=hover),
        bars(counts[required:], chances[required:], "Flagged", DECLINED, hovertemplate=hover),
    ]
    most = min(max(int((rates > 0.001).sum()), required + 1, 5), len(rates) - 1)
    y = axis("Healthy people", **_RATE)
    return figure("How many declines healthy people show", traces, _count_axis(most), y, height=350, barmode="overlay")


def _now(current: tuple[int, float] | None) -> list[dict[str, Any]]:
    return (
        []
        if current is None
        else [points([current[0]], [current[1]], "Your setting", DECLINED, size=15, symbol="diamond")]
    )


def _nelson(title: str, traces: list[dict[str, Any]]) -> Figure:
    return figure(title, traces, axis("Number of indices"), axis("Healthy people flagged", **_RATE), height=470)


def cutoffs_plot(grid: pd.DataFrame, current: tuple[int, float] | None = None) -> Figure:
    """Nelson's Figure 1, from a grid with one correlation."""
    colours, dashes = dict(zip(grid["z"].unique(), SEQUENCE, strict=False)), ("solid", "dash", "dot", "dashdot")
    traces = [
        line(rows["n_indices"], rows["rate"], f"z {z:g}, {m}+", colours[z], dash=dashes[min(m, 4) - 1])
        for (z, m), rows in grid.groupby(["z", "at_least"])
    ]
    return _nelson(
        f"Figure 1: by cutoff and declines (correlation {grid['correlation'].iloc[0]:g})", traces + _now(current)
    )


def correlations_plot(grid: pd.DataFrame, current: tuple[int, float] | None = None) -> Figure:
    """Nelson's Figure 2, from a grid with one cutoff and one number of declines."""
    traces = []
    for rho, rows in grid.groupby("correlation"):
        colour = f"rgb({58 + 172 * rho:.0f},{155 + 4 * rho:.0f},{220 - 220 * rho:.0f})"
        traces.append(line(rows["n_indices"], rows["rate"], f"r = {rho:g}", colour, width=1.8))
    first = grid.iloc[0]
    return _nelson(
        f"Figure 2: by correlation (z {first['z']:g}, {first['at_least']:.0f}+ declines)", traces + _now(current)
    )


def monte_carlo_plot(run: pd.DataFrame) -> Figure:
    people, ticks = run["people"], [100, 1000, 10_000, 100_000]
    traces = [
        style.band(people, run["low"], run["high"], "Where 95% of runs fall"),
        line(people, run["exact"], "Calculated", NEUTRAL, dash="dash"),
        line(people, run["rate"], "Simulated", DECLINED),
    ]
    x = axis("Simulated people", type="log", tickvals=ticks, ticktext=[f"{tick:,}" for tick in ticks])
    return figure("The simulation closes in on the calculated rate", traces, x, axis("Flagged", tickformat=".1%"))


def index_plot(assessment: Assessment) -> Figure:
    found = pd.DataFrame([test.iloc[0] for test in assessment.tests]).reset_index(drop=True)
    oriented = found["index"] * [1 if measure.higher_is_better else -1 for measure in assessment.battery]
    # One wild index must not shrink every band to nothing.
    edge = max(8, 1.5 * found["cutoff"].max())
    off_scale, oriented = oriented.abs() > edge, oriented.clip(-edge, edge)
    traces = [
        style.band([-cutoff, cutoff], [row - 0.32] * 2, [row + 0.32] * 2, "" if row else "Ordinary change")
        for row, cutoff in enumerate(found["cutoff"])
    ]
    for verdict, colour, symbol in (
        ("declined", DECLINED, "triangle-left"),
        ("unchanged", NEUTRAL, "circle"),
        ("improved", IMPROVED, "triangle-right"),
    ):
        if (rows := found["verdict"] == verdict).any():
            hover = "%{x:.2f}<extra></extra>"
            traces.append(
                points(
                    oriented[rows],
                    found.index[rows],
                    verdict.capitalize(),
                    colour,
                    size=15,
                    symbol=symbol,
                    hovertemplate=hover,
                )
            )
    reach = 1.15 * np.nanmax([3, *oriented.abs(), *found["cutoff"]])
    x = axis(
        "← worse      Standard errors from the predicted score      better →", range=[-reach, reach], showgrid=True
    )
    rows = style.rows_axis(
        [style.literal(m.name) + " (off the scale)" * off for m, off in zip(assessment.battery, off_scale, strict=True)]
    )
    return figure("Each index against its band", traces, x, rows, height=150 + 34 * len(found))


def group_plot(assessment: Assessment) -> Figure:
    rates = assessment.rates.iloc[1:]
    rates = rates.iloc[: max(int(((rates["people"] > 0) | (rates["high"] > 0.005)).sum()), 1)]
    complete = max(assessment.rates.loc[0, "people"], 1)
    traces = [
        bars(rates.index - 0.2, rates["people"] / complete, "This group", DECLINED, width=0.38),
        bars(
            rates.index + 0.2,
            rates["high"],
            "Healthy people, at most" if assessment.controls is None else "Healthy people",
            _QUIET,
            width=0.38,
        ),
    ]
    x = axis("At least this many declines", tickvals=list(rates.index))
    return figure("This group beside healthy people", traces, x, axis("People", **_RATE), height=340, barmode="overlay")
