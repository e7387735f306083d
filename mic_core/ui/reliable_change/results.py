"""Assess reliable change: the choice of model, and the result."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import streamlit as st

from mic_core.battery.assessment import Assessment, assess_battery
from mic_core.battery.base_rates import USUAL_CUTOFFS
from mic_core.battery.norms import Controls, Measure
from mic_core.charts import battery as charts
from mic_core.documents.battery import battery_document, battery_workbook
from mic_core.errors import ExtremeScoresError
from mic_core.tables.export import to_csv
from mic_core.tables.table import Table
from mic_core.tables.typed import required_number
from mic_core.types import Array
from mic_core.ui import show, state
from mic_core.ui.inputs import number_field
from mic_core.words import battery as words
from mic_core.words.battery_models import MODEL_NAMES, MODEL_NOTES

_MOST_SHOWN = 100
_AUTOMATIC = "automatic"


def method_controls() -> tuple[str | None, float]:
    """Two controls, for a horizontal row."""
    help = "\n\n".join(f"**{MODEL_NAMES[key]}.** {note}" for key, note in MODEL_NOTES.items())
    names = {_AUTOMATIC: "The most complete that the norms allow", **MODEL_NAMES}
    model = st.selectbox(
        "Model", names, format_func=names.__getitem__, help=help, width=300, **state.kept("change model")
    )
    levels = {z: f"{level}% (z = {z:.3f})" for level, z in USUAL_CUTOFFS.items()} | {0.0: "Another z"}
    help = "An 80% interval flags 10% of healthy people on each test, 90% flags 5%, and 95% flags 2.5%."
    z = st.selectbox("Interval", levels, 1, levels.__getitem__, help=help, width=170, **state.kept("change interval"))
    if not z:
        z = required_number(number_field("z", 1.5, "Without its minus sign.", width=130, **state.kept("change z")), "z")
    return None if model == _AUTOMATIC else model, z


def assess(scores: Array, norms: Sequence[Measure] | Controls, model: str | None, z: float) -> Assessment | None:
    """None while the user has something to enter or confirm. A confirmation holds for these very scores and norms."""
    if np.isnan(scores).any(axis=1).all():
        st.info("Enter a baseline and a retest score on at least one test.")
        return None
    identity = hash((scores.tobytes(), tuple(norms.battery if isinstance(norms, Controls) else norms)))
    try:
        with st.spinner("Assessing…"):
            confirmed = st.session_state.get("real scores") == identity
            return assess_battery(scores, norms, model=model, z=z, allow_extreme=confirmed)
    except ExtremeScoresError as error:
        st.warning(show.message(error))
        help = "Assess them as they stand."
        st.button("These scores are real", help=help, on_click=state.set_values, args=({"real scores": identity},))
        return None


def show_controls(controls: Controls, model: str | None, z: float) -> None:
    st.markdown("#### The controls themselves")
    theirs = assess_battery(controls.scores, controls, model=model, z=z, allow_extreme=True)
    show.text(words.controls_sentence(theirs))
    show.table(words.rates_table(theirs, with_people=False))
    show.table(words.norms_table(controls.battery))


def show_assessment(assessment: Assessment, ids: Sequence[Any] | None, files: Mapping[str, Table], note: str) -> None:
    """Without `ids` the assessment is of one person."""
    if ids is None:
        show.answer(words.person_sentence(assessment), words.person_details(assessment))
    else:
        show.answer(words.group_sentence(assessment), words.group_details(assessment))
    st.warning(words.NOT_CLEARANCE)
    if ids is None:
        show.chart(charts.index_plot(assessment), "reliable-change")
        show.table(words.person_table(assessment))
        show.caption(words.INDEX_SIGN)
    else:
        left, right = st.columns(2, gap="large")
        with left:
            show.chart(charts.group_plot(assessment), "group-declines")
        with right:
            show.table(words.rates_table(assessment, with_people=True))
    notes = (f"{MODEL_NAMES[model]}: {MODEL_NOTES[model]}" for model in dict.fromkeys(assessment.models))
    show.caption(" ".join([words.cutoff_sentence(assessment.z), *notes]))

    with st.container(horizontal=True):
        arguments = (assessment, ids, files, note)
        help = "Results, methods and references, for the notes."
        show.download(
            "Word report", lambda: battery_document(*arguments), "reliable-change.docx", help=help, primary=True
        )
        show.download(
            "Workbook", lambda: battery_workbook(*arguments), "reliable-change.xlsx", help="All tables, unrounded."
        )
        if ids is not None:
            show.download(
                "Results as CSV",
                lambda: to_csv(words.people_frame(assessment, ids)),
                "reliable-change.csv",
                help="A row for each person.",
            )
    if ids is not None:
        more = f" These are the first {_MOST_SHOWN}, and the downloads have everyone." if len(ids) > _MOST_SHOWN else ""
        show.caption(f"Each person, the most unusual first.{more}")
        with st.container(height=420, border=False):
            show.table(words.people_table(assessment, ids, _MOST_SHOWN))
