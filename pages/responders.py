"""From a trial's file and a threshold to who benefited."""

import streamlit as st

from mic_core.examples import TRIAL
from mic_core.specs.trial import TrialSpec
from mic_core.ui import frame
from mic_core.ui.files.upload import pick_file
from mic_core.ui.forms import questions
from mic_core.ui.forms.preview import SoFar, show_so_far
from mic_core.ui.panel import side_by_side
from mic_core.ui.trial.handover import show_waiting
from mic_core.ui.trial.result import show_trial
from mic_core.ui.trial.trial_form import trial_form

frame.guard()

panel, main = side_by_side()
with panel:
    st.title("Count responders", anchor=False)
    upload = pick_file("trial", "Upload your trial, or open the example", [TRIAL], kind=TrialSpec, details=main)

if (table := upload.table) is None and upload.pending is None:
    with main:
        show_waiting(upload)
        st.header("Who benefited from the treatment?", anchor=False)
        st.markdown(
            "This page counts the patients whose change reaches a threshold, such as a published MIC, and compares the "
            "arms. It needs no anchor. The file needs column names and each patient's scores. Keep the dropouts in it, "
            "with an empty cell. For example:"
        )
        rows = {
            "Arm": ["Exercise", "Usual care", "Exercise"],
            "Pain before": ["7", "6", "8"],
            "Pain after": ["3", "6", " "],
        }
        st.table(rows, hide_index=True, width="content")
elif table is not None:
    so_far = SoFar(table)
    with questions.asking(upload, main):
        with panel:
            specs = trial_form(upload, so_far)
        with main:
            show_trial(upload, table, specs, so_far.passed_over)
        so_far.is_complete = True
    if not so_far.is_complete:
        with main:
            show_so_far(upload, so_far)
