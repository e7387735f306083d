"""Analyse a study: the answer's chart, with the control that moves the threshold for responders."""

from typing import Any

import numpy as np
import streamlit as st

from mic_core.mic.details.moved_threshold import accuracies, shares_reaching, threshold_positions
from mic_core.mic.details.uses import steps_of
from mic_core.mic.result import MicResult
from mic_core.reports import style
from mic_core.reports.blocks import Chart
from mic_core.reports.mic.pooling import pooled_ratings
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import printed_threshold
from mic_core.reports.numbers import in_full, percent, unquoted
from mic_core.specs.study import orientation
from mic_core.ui import show
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.forms.score_form import Scored
from mic_core.ui.slider import Slider
from mic_core.ui.slider.charts import live_chart, load_plotly
from mic_core.ui.slider.stepped import stepped_slider, take_move

_FIGURES = "threshold-figures"
_HEIGHT = 275
_HELP = (
    "It starts at the primary estimate. Drag it, use the arrow keys, or type a value. Sensitivity is the share of the "
    "ticked ratings who reach it, and specificity the share of the others who do not. Your choice is saved, stated in "
    "the report, and goes on to Count responders."
)


def chosen_threshold(draft: Draft, scored: Scored, goal: str) -> float | None:
    """The user's own threshold for this score, unit, direction and goal, with the control's latest move."""
    scoring, higher_is_better = scored.scoring, scored.shared["higher_is_better"]
    if higher_is_better is None:
        return None
    is_state = goal == "state"
    sign = orientation(higher_is_better, "improvement" if is_state else goal)
    terms = (scoring.change_as, scoring.combine, higher_is_better, goal)
    saved = draft.choice("saved threshold", scored.measure).part(terms)
    choice = draft.choice("threshold", (scored.measure, terms), saved.get())
    take_move(choice.key, lambda shown: choice.set(shown if is_state else sign * shown))
    return choice.get()


def show_chart_with_control(chart: Chart, result: MicResult, by_default: MicResult, choice: Choice) -> None:
    """`by_default` is the same result without a threshold of the user's own."""
    threshold, start = (printed_threshold(each, "responders")[0] for each in (result, by_default))
    has_threshold = not np.isnan(threshold)
    positions = sorted({*threshold_positions(result.study), *([] if np.isnan(start) else [start])})
    figure = style.LiveFigure.of(chart.figure)
    curves = figure.data[:-1] if has_threshold else figure.data
    lines = [line | {"hoverinfo": "skip", "hovertemplate": None} for line in figure.data[len(curves) :]]
    # The control counts a change by its size, as the sentences do.
    sign = 1 if result.spec.is_state else result.spec.sign
    texts = _figures(result, [threshold, *positions]) if has_threshold else [[]]
    frames = [
        {"value": sign * position, "texts": {_FIGURES: figures}, "lines": {chart.name: position}}
        for position, figures in zip(positions, texts[1:], strict=False)
    ]

    with st.container(gap=None):
        y_axis = figure.layout["yaxis"] | style.axis("Patients who reach it")
        layout = figure.layout | {"height": _HEIGHT, "showlegend": False, "yaxis": y_axis}
        live_chart(style.LiveFigure(curves + lines, layout), chart.name)
        with st.container(key=_FIGURES, gap=None):
            st.html(_key_with_figures(curves, texts[0]))
        slider = _slider(result, [sign * position for position in positions], sign)
        stepped_slider(choice.key, slider, sign * threshold if has_threshold else None, frames)
        _back_button(choice, sign * start)
        show.save_figure(chart.figure, chart.name, chart.caption)
        load_plotly(chart.name)


def _back_button(choice: Choice, start: float) -> None:
    """It is always drawn. Otherwise a first move would shift the downloads, just as one of them is clicked."""

    def go_back() -> None:
        # A move that arrives with this click came before it.
        take_move(choice.key, lambda _: None)
        choice.set(None)

    label = "Use no threshold" if np.isnan(start) else f"Back to {in_full(start)}, from the primary estimate"
    st.button(label, type="tertiary", on_click=go_back, disabled=choice.get() is None)


def _slider(result: MicResult, stops: list[float], sign: int) -> Slider:
    """The stops run as the chart's axis does, so that the line moves with the thumb."""
    terms, shown = Terms.of(result), sign * result.study.scores.value
    if terms.is_state:
        label = f"Threshold: a score of at {'least' if terms.sign > 0 else 'most'}"
        low = min(*stops, shown.min())
    else:
        label = f"Threshold: a {'rise' if sign > 0 else 'fall'}, in {unquoted(terms.measure)}, of at least"
        low = min(*stops, steps_of(result.study).size)
    return Slider(
        label, float(f"{low:.6g}"), float(f"{max(*stops, shown.max()):.6g}"), None, 1, _HELP, stops=tuple(stops)
    )


def _figures(result: MicResult, thresholds: list[float]) -> list[list[str]]:
    """For each threshold: the share of each curve's patients who reach it, and then its accuracy."""
    study = result.study
    shares = [shares_reaching(study, pool.values, thresholds) for pool in pooled_ratings(study)]
    return [
        [*map(percent, reached), f"Sensitivity {percent(sensitivity, 1)}, specificity {percent(specificity, 1)}"]
        for sensitivity, specificity, *reached in zip(*accuracies(study, thresholds), *shares, strict=True)
    ]


def _key_with_figures(curves: list[dict[str, Any]], figures: list[str]) -> str:
    """The chart's legend as HTML. Each figure is a paragraph of its own, which is what a frame rewrites."""
    if not figures:
        return style.key(style.LiveFigure(curves, {}))
    *shares, accuracy = figures
    look = "margin:0;font-size:0.9rem;font-weight:600"
    # Each share has a fixed width, so that nothing moves under the thumb.
    named = [
        curve | {"name": f'{curve["name"]}: <p style="{look};display:inline-block;width:2.7em">{share}</p>'}
        for curve, share in zip(curves, shares, strict=True)
    ]
    return f'{style.key(style.LiveFigure(named, {}))}<p style="{look};padding:2px 0">{accuracy}</p>'
