"""Analyse a study: run the form's spec, and show its report."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.mic.result import MicResult
from mic_core.reports.blocks import Chart
from mic_core.reports.mic.manuscript import study_report
from mic_core.reports.mic.sections import results_frame
from mic_core.simulation.resemblance import why_not_simulated
from mic_core.specs.study import StudySpec
from mic_core.tables.export import to_csv
from mic_core.tables.table import Table
from mic_core.ui import downloads, show, state
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.upload import script_files
from mic_core.ui.forms import preview
from mic_core.ui.mic.adding import add_buttons, correction_button, keep_button, what_to_do_next
from mic_core.ui.mic.planning import is_planning, plan_button, show_plan
from mic_core.ui.mic.running import result_of
from mic_core.ui.mic.threshold import show_chart_with_control
from mic_core.ui.mic.version_1 import offer_default, settle_the_form
from mic_core.ui.result import show_report
from mic_core.ui.simulation.handover import simulate_study
from mic_core.ui.trial.handover import send_threshold


def show_study(upload: Upload, table: Table, spec: StudySpec, top: DeltaGenerator, so_far: preview.SoFar) -> None:
    """`top` is the row above the answer, which has the buttons for several results once there are any."""
    draft = upload.draft
    if draft.adding and draft.adding.refusal:
        st.warning(draft.adding.refusal)
        return
    if prompt := what_to_do_next(draft):
        st.info(prompt)
        return
    result = result_of(upload, table, spec)
    settle_the_form(draft, spec, result)
    if is_planning(upload.identity):
        show_plan(result)
        return
    with top:
        correction_button(draft, result.spec, table)
        if draft.adding:
            add_buttons(draft, result.spec)
        offer_default(draft, result.spec)
    report = state.remember("study report", (spec, table.name), lambda _: study_report(result))

    def estimates_file() -> None:
        file = downloads.file_name(report.name, "results", kind="csv")
        show.download("Results as CSV", lambda: to_csv(results_frame(result)), file, help="Every estimate, unrounded.")

    by_default = result_of(upload, table, spec.replace(threshold=None))

    def chart_with_control(chart: Chart) -> None:
        show_chart_with_control(chart, result, by_default, draft.current("threshold"))

    show_report(
        report,
        specs=[spec],
        script=script_files(spec, upload),
        leading_chart=chart_with_control if result.has_mic else None,
        more_files=estimates_file,
        next_steps=lambda: _next_steps(upload, result),
        tabs={preview.TAB: lambda: preview.show_who_is_analysed(so_far)},
    )


def _next_steps(upload: Upload, result: MicResult) -> None:
    if not upload.draft.adding:
        add_buttons(upload.draft, result.spec)
    keep_button(upload.draft, result.spec)
    has_threshold = result.uses["value"].notna()["responders"]
    if has_threshold and st.button("Count responders", help="Apply these thresholds to a trial."):
        send_threshold(result)
    plan_button(upload.identity)
    if not why_not_simulated(result) and st.button("What if…", help="Opens the simulator on a study like this one."):
        simulate_study(result)
