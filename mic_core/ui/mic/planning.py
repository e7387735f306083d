"""Analyse a study: plan a larger study, or a trial, from the result."""

import math
from collections.abc import Callable
from pathlib import Path

import streamlit as st

from mic_core.errors import InputError, plain
from mic_core.mic.result import MicResult
from mic_core.reports.numbers import unquoted
from mic_core.reports.simulation import pilot as words
from mic_core.simulation.pilot import PilotPlan
from mic_core.tables.typed import required_number
from mic_core.ui import show
from mic_core.ui.component import component
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice

_COPY = component(Path(__file__).with_name("copy.js"), isolated=True)
_TYPED = "typed in the plan"


def plan_button(open_plan: Callable[[], None]) -> None:
    """Each plan starts from its own result's figures."""

    def start() -> None:
        st.session_state[_TYPED] = {}
        open_plan()

    help = "How many patients a larger study or a trial needs, with a paragraph for a grant."
    st.button("Plan a larger study", help=help, on_click=start)


def show_plan(result: MicResult, close_plan: Callable[[], None]) -> None:
    st.button("← Back to the result", on_click=close_plan, type="tertiary")
    with show.problems(), st.container(key="report"):
        plan = PilotPlan(result)
        show.tabs({"A larger study of the MIC": _study, "A two-arm trial": _trial}, plan, key="plan tab")


def _number(label: str, start: float, help: str) -> fields.Typed:
    """A field that follows the result until the user types in it."""
    typed, first = st.session_state[_TYPED], "" if math.isnan(start) else plain(float(f"{start:.3g}"))
    choice = Choice(f"plan {label}", lambda: typed.get(label, first), lambda text: typed.update({label: text}))
    return fields.number(choice, label, help, width=200)


def _dropout() -> fields.Typed:
    return _number("Dropout, %", 15, "The proportion of those recruited who will not give complete data.")


def _share(field: fields.Typed, low: float, high: float) -> float:
    percentage = required_number(field.text.removesuffix("%"), field.label)
    if not (low <= percentage <= high) or 0 < percentage < 1:
        raise InputError(f"{field.label.removesuffix(', %')} is in percent. Enter a number from {low} to {high}.")
    return percentage / 100


def _paragraph(text: str) -> None:
    if text:
        show.heading("For a grant")
        st.text(unquoted(text))
        _COPY(key="copy the paragraph", data={"text": unquoted(text), "label": "Copy the paragraph"})


def _study(plan: PilotPlan) -> None:
    with st.container(horizontal=True):
        start = float(f"{plan.width_at(min(4 * plan.result.n, 10**6)).iloc[0]:.2g}")
        typed_width = _number("Width wanted", start, "From end to end of the primary estimate's interval.")
        typed_dropout = _dropout()
    width, dropout = required_number(typed_width.text, typed_width.label), _share(typed_dropout, 0, 90)
    details = words.pilot_answer(plan), words.limit_sentence(plan), words.ROUGH
    show.answer(words.size_sentence(plan, width, dropout), *details)
    show.chart(words.width_plot(plan, width), "precision-by-sample-size")
    show.table(words.sizes_table(plan, width, dropout))
    show.caption("More patients narrow an interval, but do not remove a method's bias.")
    _paragraph(words.study_paragraph(plan, width, dropout))


def _trial(plan: PilotPlan) -> None:
    plan.follow_up_spread  # noqa: B018 (it refuses a study that cannot plan a trial, before any field is drawn)
    between = abs(plan.result.uses.at["between_groups", "value"])
    with st.container(horizontal=True):
        help = "Between the arms' means, in points. It starts at this study's threshold between groups, if it has one."
        typed = _number("Difference to detect", between, help)
        typed_power, typed_dropout = _number("Power, %", 90, "The chance of detecting it."), _dropout()
    if typed.number is None:
        st.info("Enter the smallest difference between two arms' means that would matter.")
        return
    choices = abs(typed.number), _share(typed_power, 50, 99), _share(typed_dropout, 0, 90)
    show.answer(words.trial_sentence(plan, *choices))
    _paragraph(words.trial_paragraph(plan, *choices))
