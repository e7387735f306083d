"""Count responders: run the form's spec, and show its report."""

from mic_core.reports.trial.sections import patient_list, trial_report
from mic_core.runner import run
from mic_core.specs.trial import TrialSpec
from mic_core.tables.table import Table
from mic_core.ui import downloads, show, state
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.upload import script_files
from mic_core.ui.result import show_report


def show_trial(upload: Upload, table: Table, spec: TrialSpec) -> None:
    result = state.remember("trial", (spec, table.name), lambda progress: run(spec, table, progress))
    report = state.remember("trial report", (spec, table.name), lambda _: trial_report(result))

    def list_of_patients() -> None:
        help = (
            "This file holds patient data: a row for each patient, with the id, arm, scores, whether they reached the "
            f"threshold{' and their category' if result.classes else ''}. Keep it as safe as the trial's own file."
        )
        file = downloads.file_name(report.name, "patients", kind="csv")
        show.download("List of patients", lambda: patient_list(result), file, help=help)

    show_report(report, specs=[spec], script=script_files(spec, upload), buttons=list_of_patients)
