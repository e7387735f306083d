"""Charts of a reliable change assessment, and of the controls behind its norms."""

from collections.abc import Sequence
from itertools import cycle, product
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from mic_core.battery.assessment import Assessment
from mic_core.reports import style
from mic_core.reports.style import DECLINED, IMPROVED, NEUTRAL, SEQUENCE, axis, bars, figure, line, points
from mic_core.types import Array

_QUIET = style.translucent(NEUTRAL, 0.45)
_MOST_DOTS = 1500
_EXTREME_DOTS = 20
_ROOM_FOR_VERDICTS = 1.4


def _on_scale(assessment: Assessment) -> tuple[Array, Array, float, list[str]]:
    """Oriented indices, cutoffs, the axis's reach and the tests' labels. A wild index must not shrink every band."""
    oriented = assessment.oriented
    cutoffs = np.array([test["cutoff"].iloc[0] for test in assessment.tests])
    edge = max(8, 1.5 * cutoffs.max())
    off_scale = np.nanmax(np.abs(oriented), axis=0, initial=0) > edge
    oriented = oriented.clip(-edge, edge)
    labels = [
        style.literal(measure.name) + (" (off the scale)" if off else "")
        for measure, off in zip(assessment.battery, off_scale, strict=True)
    ]
    reach = 1.15 * np.nanmax([3, *np.abs(oriented).ravel(), *cutoffs])
    return oriented, cutoffs, reach, labels


def index_plot(assessment: Assessment) -> Figure:
    (oriented,), cutoffs, reach, labels = _on_scale(assessment)
    comparison = assessment.comparison
    traces = [
        style.band([-cutoff, cutoff], [row - 0.32] * 2, [row + 0.32] * 2, "" if row else comparison.ordinary_band)
        for row, cutoff in enumerate(cutoffs)
    ]
    names = []
    looks = (DECLINED, "triangle-left"), (NEUTRAL, "circle"), (IMPROVED, "triangle-right")
    for verdict, name, (colour, symbol) in zip(comparison.verdicts, comparison.labels, looks, strict=True):
        if len(rows := np.flatnonzero(assessment.with_verdict(verdict)[0])):
            look: dict[str, Any] = {"size": 15, "symbol": symbol, "hovertemplate": "%{x:.2f}<extra></extra>"}
            traces.append(points(oriented[rows], rows, name, colour, **look))
            if colour != NEUTRAL:
                first_word = name.split()[0]
                names += [_beside_mark(oriented[row], row, first_word, colour) for row in rows.tolist()]
    reach *= _ROOM_FOR_VERDICTS
    x = axis(f"← worse    {comparison.index_unit}    better →", range=[-reach, reach], showgrid=True)
    title = f"Each test, against a grey band of {comparison.ordinary_band.lower()}"
    return figure(title, traces, x, style.rows_axis(labels), **style.labelled(names, height=95 + 27 * len(labels)))


def _beside_mark(index: float, row: int, verdict: str, colour: str) -> dict[str, Any]:
    """On the side away from the band."""
    if index < 0:
        return style.label(index, row, verdict, colour, xanchor="right", xshift=-10)
    return style.label(index, row, verdict, colour, xanchor="left", xshift=10)


def retests_plot(assessment: Assessment, visits: Sequence[str]) -> Figure:
    """A line for each test. Under Crawford's model cutoffs differ a little, so the markers give the verdicts."""
    oriented, cutoffs, reach, labels = _on_scale(assessment)
    places = np.arange(len(visits))
    ends = [-0.35, len(visits) - 0.65]
    traces = [style.band(ends, [-cutoffs.min()] * 2, [cutoffs.min()] * 2, "Ordinary change")]
    looks = cycle(product(("solid", "dash", "dot", "dashdot"), SEQUENCE))
    for label, indices, (dash, colour) in zip(labels, oriented.T, looks, strict=False):
        taken = ~np.isnan(indices)
        hover = f"%{{y:.2f}}<extra>{label}</extra>"
        traces.append(line(places[taken], indices[taken], label, colour, dash=dash, hoverinfo="skip"))
        traces.append(points(places[taken], indices[taken], "", colour, size=8, hovertemplate=hover))
    for verdict, colour, symbol in (("declined", DECLINED, "triangle-down"), ("improved", IMPROVED, "diamond")):
        if (marked := assessment.with_verdict(verdict)).any():
            look: dict[str, Any] = {"size": 15, "symbol": symbol, "hoverinfo": "skip"}
            traces.append(points(np.nonzero(marked)[0], oriented[marked], verdict.capitalize(), colour, **look))
    x = axis("", range=ends, tickvals=places.tolist(), ticktext=list(visits))
    y = axis("← worse    SEs from predicted    better →", range=[-reach, reach])
    return figure("Each retest against the baseline", traces, x, y, height=400 + 7 * len(labels))


def group_plot(assessment: Assessment) -> Figure:
    labels = assessment.comparison.labels
    better = f"people_{assessment.comparison.counts.better}"
    rates = assessment.rates.iloc[1:]
    reached = (rates["people"] > 0) | (rates[better] > 0) | (rates["high"] > 0.005)
    rates = rates.iloc[: max(int(reached.sum()), 1)]
    complete = assessment.rates.loc[0, "people"]
    healthy = "Healthy, at most" if assessment.controls is None and len(assessment.battery) > 1 else "Healthy"
    traces = [
        bars(rates.index + shift, shares, name, colour, width=0.26, hovertemplate=f"%{{y:.1%}}<extra>{name}</extra>")
        for shift, shares, name, colour in (
            (-0.28, rates["people"] / complete, labels.worse, DECLINED),
            (0, rates["high"], healthy, _QUIET),
            (0.28, rates[better] / complete, labels.better, IMPROVED),
        )
    ]
    x = axis("On at least this many tests", tickvals=list(rates.index))
    y = axis("People", tickformat=".0%", range=[0, min(1.15 * max(trace["y"].max() for trace in traces), 1)])
    return figure("This group beside healthy people", traces, x, y, height=250, barmode="overlay")


def controls_plot(name: str, pairs: Array, marked: Sequence[int] | Array = ()) -> Figure:
    """One test's (controls, 2) scores. Of very many, a spread is drawn, with the most extreme."""
    odd = np.isin(np.arange(len(pairs)), marked)
    rest = pairs[~odd & ~np.isnan(pairs).any(axis=1)]
    if len(rest) > _MOST_DOTS:
        ranks = np.argsort(np.column_stack([rest, np.diff(rest)]), axis=0)
        extremes = [ranks[:_EXTREME_DOTS], ranks[-_EXTREME_DOTS:]]
        spread = np.linspace(0, len(rest) - 1, _MOST_DOTS).astype(int)
        rest = rest[np.union1d(spread, extremes)]
    ends = [np.nanmin(pairs), np.nanmax(pairs)]
    traces = [line(ends, ends, "", NEUTRAL, dash="dot", width=1, hoverinfo="skip")]
    traces.append(points(rest[:, 0], rest[:, 1], "", IMPROVED, size=6, opacity=0.55))
    if odd.any():
        traces.append(points(pairs[odd, 0], pairs[odd, 1], "In question", DECLINED, size=13, symbol="diamond"))
    return figure(style.literal(name), traces, axis("Baseline"), axis("Retest"), height=300)
