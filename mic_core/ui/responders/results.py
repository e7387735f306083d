"""The answer of Count responders, its downloads and its tabs."""

from functools import partial

import streamlit as st

from mic_core.documents.script import HOW_TO_RUN, script
from mic_core.documents.trial import TITLE, patient_list, trial_sections
from mic_core.documents.word import word_report
from mic_core.documents.workbook import workbook
from mic_core.trial.result import TrialResult
from mic_core.ui import downloads, show
from mic_core.ui.sections import show_blocks, show_tabs
from mic_core.ui.upload import save_choices


def show_trial(result: TrialResult) -> None:
    """The downloads are built from the very sections that are shown."""
    spec, parts = result.spec, trial_sections(result)
    answer, *details = parts
    name = partial(downloads.file_name, spec.instrument, "responders")
    show_blocks(answer.blocks)
    with st.container(horizontal=True, gap="xsmall"):
        help = "The answer, tables, figures and a Methods text. It lists no patient."
        show.download("Word report", partial(word_report, TITLE, parts), name(kind="docx"), help=help, primary=True)
        help = "Every table, unrounded. It lists no patient."
        show.download("Workbook", partial(workbook, parts), name(kind="xlsx"), help=help)
        help = (
            "This file holds patient data: a row for each patient, with the id, arm, scores, whether they reached the "
            f"threshold{' and their category' if result.classes else ''}. Keep it as safe as the trial's own file."
        )
        show.download("List of patients", partial(patient_list, result), name("patients", kind="csv"), help=help)
        help = f"Prints these numbers from your file. {HOW_TO_RUN}"
        show.download("Python script", partial(script, spec, result.patients.table.name), "mic_analysis.py", help=help)
        save_choices([spec], spec.instrument, "responders")
    show_tabs(details, "trial tab")
