"""Count responders: run the form's specs, and show their report."""

from collections.abc import Sequence

import streamlit as st

from mic_core.patients.preview import preview_patients
from mic_core.reports.trial.manuscript import trial_report
from mic_core.reports.trial.sections import SIGNIFICANCE, patient_list
from mic_core.runner import run
from mic_core.specs.saving import save_specs
from mic_core.specs.trial import TrialSpec
from mic_core.tables.table import Table
from mic_core.trial.visits import visit_of
from mic_core.ui import downloads, show, state
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.upload import script_files
from mic_core.ui.forms import preview
from mic_core.ui.result import RESULT_TAB, show_report


def show_trial(upload: Upload, table: Table, specs: list[TrialSpec], passed_over: Sequence[str]) -> None:
    """`passed_over` are the score's columns at the visits that the form itself does not use."""
    results = state.remember("trial", (specs, table.name), lambda progress: run(specs, table, progress))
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

    def who_is_analysed() -> None:
        for result in (result for result in results if result.spec.threshold == specs[0].threshold):
            patients, arm = result.patients, result.spec.arm
            arms = {} if arm is None else {arm: preview.named_codes(patients.arm, patients.names)}
            preview.show_patients(
                preview_patients(patients.table.frame, result.spec, patients.scores, before=arms, after={})
            )
        preview.show_passed_over([name for name in passed_over if name not in map(visit_of, specs)])

    script = script_files(specs if len(specs) > 1 else specs[0], upload)
    show_report(
        report,
        choices=lambda: save_specs(specs),
        script=script,
        more_files=list_of_patients,
        tabs={preview.TAB: who_is_analysed},
    )
