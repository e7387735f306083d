"""Count responders: run the form's specs, and show their report."""

import streamlit as st

from mic_core.errors import InputError, quoted
from mic_core.reports.trial.manuscript import trial_report
from mic_core.reports.trial.sections import SIGNIFICANCE, patient_list
from mic_core.runner import run
from mic_core.specs.trial import TrialSpec
from mic_core.tables.table import Table
from mic_core.trial.result import TrialResult
from mic_core.trial.visits import visit_name
from mic_core.types import Progress
from mic_core.ui import downloads, show, state
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.upload import script_files
from mic_core.ui.result import RESULT_TAB, show_report


def show_trial(upload: Upload, table: Table, specs: list[TrialSpec]) -> None:
    results = state.remember("trial", (specs, table.name), lambda progress: _run_each(specs, table, progress))
    report = state.remember("trial report", (specs, table.name), lambda _: trial_report(*results))
    has_classes, had_classes = results[0].classes is not None, upload.draft.choice("had classes")
    if has_classes and had_classes.get() is False and len(results) == 1:
        st.session_state[RESULT_TAB] = SIGNIFICANCE
    had_classes.set(has_classes)

    def list_of_patients() -> None:
        help = (
            "This file holds patient data: a row for each patient, with the id, arm, scores, whether they reached the "
            f"threshold{' and their category' if has_classes else ''}. Keep it as safe as the trial's own file."
        )
        file = downloads.file_name(report.name, "patients", kind="csv")
        show.download("List of patients", lambda: patient_list(results), file, help=help)

    script = script_files(specs, upload)
    show_report(report, specs=specs, as_list=len(specs) > 1, script=script, buttons=list_of_patients)


def _run_each(specs: list[TrialSpec], table: Table, progress: Progress) -> list[TrialResult]:
    results = []
    for spec in specs:
        try:
            results.append(run(spec, table))
        except InputError as error:
            if len(specs) > 1:
                error.message = f"At {quoted(visit_name(spec))}: {error.message}"
            raise
        progress(len(results) / len(specs))
    return results
