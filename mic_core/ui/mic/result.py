"""Analyse a study: run the form's spec, and show its report."""

from functools import partial

import streamlit as st

from mic_core.errors import quoted
from mic_core.mic.result import MicResult
from mic_core.reports.blocks import Chart
from mic_core.reports.mic.manuscript import study_report
from mic_core.reports.mic.sections import results_frame
from mic_core.several.paper import Kept
from mic_core.simulation.resemblance import why_not_simulated
from mic_core.specs.saving import MOST_SPECS
from mic_core.specs.study import StudySpec
from mic_core.tables.export import to_csv
from mic_core.ui import downloads, show, state
from mic_core.ui.files.upload import script_files
from mic_core.ui.forms import preview
from mic_core.ui.mic.editor import PaperEditor
from mic_core.ui.mic.parts_form import add_buttons
from mic_core.ui.mic.planning import plan_button, show_plan
from mic_core.ui.mic.running import Analyses
from mic_core.ui.mic.threshold import show_chart_with_control
from mic_core.ui.mic.version_1 import offer_default
from mic_core.ui.result import show_report
from mic_core.ui.simulation.handover import simulate_study
from mic_core.ui.trial.handover import send_threshold


def show_study(editor: PaperEditor, analyses: Analyses, so_far: preview.SoFar) -> None:
    """The form's own result, or the kept one that the user has opened."""
    upload = analyses.upload
    is_copy = editor.shown_copy in analyses.copies
    which = editor.shown_copy if is_copy and editor.shown_copy is not None else editor.open
    if which not in analyses.specs:
        st.info("You dropped this result from the paper.")
        st.button("Put it back", on_click=editor.paper.dropped.remove, args=(which,))
        return
    result = analyses.result(which)
    if is_copy:
        st.info(show.markdown(f"This is the kept result {quoted(result.spec.label)}. The form does not change it."))
    else:
        offer_default(editor, analyses, {which: result})
    if editor.planning_for == result.spec.columns:
        show_plan(result, editor.planning_for.clear)
        return
    report = state.remember("study report", (result.spec, analyses.table.name), lambda _: study_report(result))

    def estimates_file() -> None:
        file = downloads.file_name(report.name, "results", kind="csv")
        show.download("Results as CSV", lambda: to_csv(results_frame(result)), file, help="Every estimate, unrounded.")

    def chart_with_control(chart: Chart) -> None:
        by_default = analyses.result(which, with_own_threshold=False)
        show_chart_with_control(chart, result, by_default, upload.draft.current("threshold"))

    show_report(
        report,
        choices=analyses.saved_choices,
        script=script_files(result.spec, upload),
        leading_chart=chart_with_control if result.has_mic and not is_copy else None,
        more_files=estimates_file,
        next_steps=lambda: _next_steps(editor, analyses, result, is_copy=is_copy),
        tabs={} if is_copy else {preview.TAB: lambda: preview.show_who_is_analysed(so_far)},
    )


def _keep_button(editor: PaperEditor, analyses: Analyses) -> None:
    """It has no callback. A callback would keep the last run's spec, and miss a field that is being typed in."""
    paper, spec = editor.paper, analyses.specs[editor.open]
    assert isinstance(spec, StudySpec)
    spec = spec.replace(label="")
    help = "A frozen copy, to set beside another analysis, such as one with a filter or another cut."
    is_kept = any(kept.spec == spec for kept in paper.kept)
    if st.button("Keep this result", help=help, disabled=is_kept or len(paper.kept) >= MOST_SPECS):
        paper.kept.append(Kept(spec, list(paper.anchors[editor.open.anchor].left_out)))
        st.rerun()


def _next_steps(editor: PaperEditor, analyses: Analyses, result: MicResult, *, is_copy: bool) -> None:
    if not editor.has_overview:
        add_buttons(editor, analyses.table)
    if not is_copy:
        _keep_button(editor, analyses)
    has_threshold = result.uses["value"].notna()["responders"]
    if has_threshold and st.button("Count responders", help="Apply these thresholds to a trial."):
        send_threshold(result)
    plan_button(partial(setattr, editor, "planning_for", result.spec.columns))
    if not why_not_simulated(result) and st.button("What if…", help="Opens the simulator on a study like this one."):
        simulate_study(result)
