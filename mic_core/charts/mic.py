"""Charts of one study."""

from collections.abc import Sequence

import numpy as np
from plotly.graph_objects import Figure

from mic_core.charts import style
from mic_core.charts.style import CHANGED, COLOURS, NEUTRAL, UNCHANGED, axis, figure, line, method_line, points
from mic_core.mic import descriptives
from mic_core.mic.bootstrap import Estimate
from mic_core.mic.result import Estimates, MicResult
from mic_core.mic.roc import roc_curve
from mic_core.mic.study import Study
from mic_core.words.mic import Labels, answer_name, group_names
from mic_core.words.names import METHOD_NAMES
from mic_core.words.numbers import Scale, fixed

_CHANGE = "Change (follow-up − baseline)"
_SHARE = {"tickformat": ".0%", "range": [-0.02, 1.02]}


def _interval_row(
    row: float, estimate: Estimate, method: str, *, primary: bool, name: str = ""
) -> list[dict[str, object]]:
    colour, marker = COLOURS[method], {"size": 15, "symbol": "diamond"} if primary else {}
    hover = f"%{{x:.4~g}}<extra>{METHOD_NAMES[method]}</extra>"
    return [
        line([estimate.low, estimate.high], [row, row], "", colour, width=3, hovertemplate=hover),
        points([estimate.estimate], [row], name, colour, hovertemplate=hover, **marker),  # type: ignore[arg-type]
    ]


def interval_plot(result: Estimates) -> Figure:
    methods = list(result.to_frame().dropna(subset="estimate").index)
    labels, traces = [METHOD_NAMES[key].replace(" (not", "<br>(not") for key in methods], []
    for row, key in enumerate(methods):
        traces += _interval_row(row, result.estimates[key], key, primary=key == result.headline_method)
    if span := result.plausible_range:
        colour = style.translucent(COLOURS["reliability_adjusted"], 0.45)
        traces.append(line(span, [len(labels)] * 2, "", colour, width=12))
        labels.append("Range over anchor<br>reliabilities (2022)")
    return figure(
        "The MIC by each method", traces, axis("MIC, in points", showgrid=True), style.rows_axis(labels), height=340
    )


def subgroup_plot(parts: Sequence[tuple[str, MicResult]]) -> Figure:
    traces, named = [], set()
    for row, (_, part) in enumerate(parts):
        for offset, key in ((-0.15, "predictive"), (0.15, part.headline_method)):
            name = "" if key in named else METHOD_NAMES[key]
            traces += _interval_row(row + offset, part.estimates[key], key, primary=offset > 0, name=name)
            named.add(key)
    rows = style.rows_axis([style.literal(name.strip("“”")) for name, _ in parts])
    return figure(
        "The MIC by subgroup", traces, axis("MIC, in points", showgrid=True), rows, height=170 + 55 * len(parts)
    )


def reliability_plot(result: Estimates) -> Figure:
    known = result.anchor_reliability
    grid, values = result.summary.reliability_curve(known)
    ends = [min(grid[0], 0.95), 1]
    traces = [
        method_line(grid, values, "reliability_adjusted"),
        method_line(ends, [result.summary.adjusted] * 2, "adjusted"),
    ]
    if known is not None:
        at = result.estimates["reliability_adjusted"].estimate
        traces.append(points([known], [at], "This anchor", COLOURS["reliability_adjusted"], size=14, symbol="diamond"))
    return figure(
        "How the MIC depends on the anchor", traces, axis("Anchor reliability"), axis("MIC, in points"), height=340
    )


def score_reliability_plot(result: MicResult) -> Figure:
    traces = []
    if model := result.model_based:
        grid, values = model.by_reliability
        traces = [
            method_line(grid, values, "model_based"),
            method_line(grid[[0, -1]], [result.headline.estimate] * 2, result.headline_method),
            points([result.score_reliability], [model.mic.estimate], "This score", COLOURS["model_based"], size=13),
        ]
    return figure(
        "How the model-based MIC depends on the score", traces, axis("Score reliability"), axis("MIC, in points")
    )


def density_plot(result: MicResult) -> Figure:
    change, changed, unchanged = descriptives.densities(result.study)
    names, top = group_names(result.study.anchoring.direction), 1.05 * max(changed.max(), unchanged.max())
    traces = [style.area(change, changed, names[0], CHANGED), style.area(change, unchanged, names[1], UNCHANGED)]
    for key, mic in result.to_frame()["estimate"].dropna().items():
        traces.append(method_line([mic, mic], [0, top], key))
    return figure("Change in each group", traces, axis(_CHANGE), axis("Density", range=[0, top]), height=430)


def cumulative_plot(study: Study, labels: Labels) -> Figure:
    traces = []
    for place, (code, row) in enumerate(descriptives.by_answer(study).iterrows()):
        lap, colour = divmod(place, len(style.SEQUENCE))
        steps = descriptives.cumulative(study.scores.value[study.answers.codes == code])
        name, dash = style.literal(answer_name(row["answer"], labels)), ("solid", "dash", "dot", "dashdot")[lap % 4]
        traces.append(line(*steps, name, style.SEQUENCE[colour], dash=dash, shape="hv"))
    y = axis("Patients with this change or less", **_SHARE)
    return figure("Cumulative change by anchor answer", traces, axis(_CHANGE), y, height=430)


def roc_plot(result: MicResult) -> Figure:
    false_positive, true_positive = roc_curve(result.counts)
    kept = descriptives.thinned(false_positive + true_positive)
    cutoff = f"ROC MIC, {Scale.of(result.sd_change)(result.estimates['roc'].estimate)}"
    traces = [
        line([0, 1], [0, 1], "", NEUTRAL, dash="dot", width=1),
        line(false_positive[kept], true_positive[kept], f"AUC {fixed(result.auc)}", CHANGED),
        points([1 - result.specificity], [result.sensitivity], cutoff, COLOURS["roc"], size=13),
    ]
    return figure("ROC curve", traces, axis("1 − specificity", **_SHARE), axis("Sensitivity", **_SHARE))


def logistic_plot(result: MicResult) -> Figure:
    change, mic = result.study.scores.value, result.summary.predictive
    grid, observed = np.linspace(change.min(), change.max(), 200), descriptives.observed_chance(result.study)
    traces = [
        line(grid, descriptives.fitted_chance(result, grid), "Fitted", CHANGED),
        points(observed["change"], observed["share"], "Observed", NEUTRAL, size=8),
        method_line([grid[0], mic, mic], [result.proportion, result.proportion, 0], "predictive"),
    ]
    y = axis(f"Share {group_names(result.study.anchoring.direction)[0].lower()}", **_SHARE)
    return figure("Logistic curve", traces, axis(_CHANGE), y)
