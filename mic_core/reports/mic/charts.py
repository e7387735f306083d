"""Charts of one study."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from mic_core.intervals import Estimate
from mic_core.mic.classic.roc import accuracy_at, roc_curve
from mic_core.mic.details import curves
from mic_core.mic.result import Estimates, MicResult
from mic_core.reports import style
from mic_core.reports.mic.presentation import PRESENTATION, thresholds_of
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import fixed, unquoted
from mic_core.reports.style import CHANGED, NEUTRAL, UNCHANGED, axis, figure, line, points
from mic_core.specs.study import DEFAULT_METHOD

PROPORTION_AXIS = {"tickformat": ".0%", "range": [-0.02, 1.02]}

Trace = dict[str, Any]


def mic_axis(terms: Terms) -> dict[str, Any]:
    name = "Threshold" if terms.is_state else "MIC"
    return axis(f"{name}, in {style.literal(unquoted(terms.measure))}", showgrid=True)


def change_axis(terms: Terms, **options: Any) -> dict[str, Any]:
    name = "Score" if terms.is_state else "Change (follow-up − baseline)"
    return axis(f"{name}, in {style.literal(unquoted(terms.measure))}", **options)


def interval_row(row: float, estimate: Estimate, method: str, *, primary: bool, name: str = "") -> list[Trace]:
    """An estimate and its interval, at this height."""
    shown = PRESENTATION[method]
    marker: dict[str, Any] = {"size": 15, "symbol": "diamond"} if primary else {}
    hover = f"%{{x:,.5~r}}<extra>{shown.name}</extra>"
    return [
        line([estimate.low, estimate.high], [row, row], "", shown.colour, width=3, hovertemplate=hover),
        points([estimate.estimate], [row], name, shown.colour, hovertemplate=hover, **marker),
    ]


def range_bar(span: tuple[float, float], row: float, name: str = "") -> Trace:
    return line(span, [row] * 2, name, style.translucent(PRESENTATION["reliability_adjusted"].colour, 0.4), width=12)


def _marks(result: Estimates, top: float) -> Iterable[Trace]:
    for key in thresholds_of(result):
        mic = result.estimates[key].estimate
        yield method_line([mic, mic], [0, top], key, width=3.5 if key == result.headline_method else 1.6)


def shares_plot(result: MicResult, shares: curves.Shares) -> Figure:
    terms, bands = Terms.of(result), shares.bands
    ends = [*bands["value"].iloc[[0, -1]], *(result.estimates[key].estimate for key in thresholds_of(result))]
    traces = [
        style.band(bands["value"], bands["low"], bands["high"], ""),
        line([min(ends), max(ends)], [0.5, 0.5], "Half", NEUTRAL, width=2),
        *_marks(result, 1),
        line(bands["value"], bands["share"], "", CHANGED, width=1.5),
        points(bands["value"], bands["share"], "Observed", CHANGED, size=7),
    ]
    y = axis(f"Proportion {terms.groups[0].lower()}", **PROPORTION_AXIS)
    return figure(f"Proportion {terms.groups[0].lower()}, by {terms.change}", traces, change_axis(terms), y, height=380)


def reliability_plot(result: Estimates) -> Figure:
    terms, known, key = Terms.of(result), result.anchor_reliability, "reliability_adjusted"
    grid, values = result.summary.reliability_curve(known)
    traces = [
        method_line(grid, values, key),
        method_line([min(grid[0], 0.95), 1], [result.summary.adjusted] * 2, DEFAULT_METHOD),
    ]
    labels = [style.line_label(trace, 0, xanchor="left", xshift=14) for trace in traces]
    if known is not None:
        at = result.estimates[key].estimate
        labels.append(style.label(known, at, "This anchor", PRESENTATION[key].colour, yanchor="bottom", yshift=10))
        traces.append(points([known], [at], "This anchor", PRESENTATION[key].colour, size=14, symbol="diamond"))
    title = f"How the {terms.mic} depends on the anchor"
    return figure(title, traces, axis("Anchor reliability"), mic_axis(terms), **style.labelled(labels, 300))


def score_reliability_plot(result: MicResult, known: dict[float, Estimate]) -> Figure:
    terms, key, grid = Terms.of(result), "model_based", list(known)
    values, low, high = zip(
        *((estimate.estimate, estimate.low, estimate.high) for estimate in known.values()), strict=True
    )
    traces = [] if np.isnan(low).any() else [style.band(grid, low, high, terms.interval, PRESENTATION[key].colour)]
    traces.append(method_line(grid, values, key))
    if used := result.score_reliability:
        traces.append(points([used], [known[used].estimate], "This score", PRESENTATION[key].colour, size=13))
    title = f"How the {terms.mic} depends on the score"
    return figure(title, traces, axis("Score reliability"), mic_axis(terms), height=340)


def density_plot(result: MicResult) -> Figure:
    terms, study = Terms.of(result), result.study
    change, (changed, unchanged) = curves.densities(
        [study.scores.value[rows] for rows in (study.changed, ~study.changed)]
    )
    top = 1.05 * max(changed.max(), unchanged.max())
    traces = [
        style.area(change, changed, terms.groups[0], CHANGED),
        style.area(change, unchanged, terms.groups[1], UNCHANGED),
        *_marks(result, top),
    ]
    title = f"{terms.change.capitalize()} in each group"
    return figure(title, traces, change_axis(terms), axis("Density", range=[0, top]), height=380)


def roc_plot(result: MicResult) -> Figure:
    terms, counts, key = Terms.of(result), result.evidence.counts, "roc"
    false_positive, true_positive = roc_curve(counts)
    kept, cutoff = curves.thinned(false_positive + true_positive), result.estimates[key].estimate
    sensitivity, specificity = accuracy_at(counts, terms.sign * cutoff)
    name = f"{terms.method(key)}, {terms.scale(cutoff)}"
    traces = [
        line([0, 1], [0, 1], "", NEUTRAL, dash="dot", width=1),
        line(false_positive[kept], true_positive[kept], f"AUC {fixed(result.auc)}", CHANGED),
        points([1 - specificity], [sensitivity], name, PRESENTATION[key].colour, size=13),
    ]
    return figure(
        "ROC curve", traces, axis("1 − specificity", **PROPORTION_AXIS), axis("Sensitivity", **PROPORTION_AXIS)
    )


def logistic_plot(result: MicResult) -> Figure:
    terms, change, mic = Terms.of(result), result.study.scores.value, result.summary.predictive
    grid, observed = np.linspace(change.min(), change.max(), 200), curves.observed_shares(result.study, typical=False)
    traces = [
        line(grid, curves.fitted_chance(result, grid), "Fitted", CHANGED),
        points(observed.bands["value"], observed.bands["share"], "Observed", NEUTRAL, size=8),
        method_line([grid[0], mic, mic], [result.proportion, result.proportion, 0], "predictive"),
    ]
    return figure(
        "Logistic curve", traces, change_axis(terms), axis(f"Proportion {terms.groups[0].lower()}", **PROPORTION_AXIS)
    )


def method_line(x: Any, y: Any, method: str, **options: Any) -> dict[str, Any]:
    look = PRESENTATION[method]
    return line(x, y, look.name, look.colour, dash=look.dash, **options)
