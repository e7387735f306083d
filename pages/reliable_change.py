"""From one person's or a group's scores to how unusual their change is."""

import streamlit as st

from mic_core.ui import frame, state
from mic_core.ui.reliable_change.controls import control_norms
from mic_core.ui.reliable_change.desk import take_edits
from mic_core.ui.reliable_change.group import group_scores
from mic_core.ui.reliable_change.results import method_controls, show_result
from mic_core.ui.reliable_change.table import person_scores, typed_norms

frame.guard()

st.title("Assess reliable change", anchor=False)
with st.container(horizontal=True, gap="medium"):
    help = "Type in one person's scores, or upload a file with a row for each person."
    who = st.radio("Assess", ("One person", "A group"), horizontal=True, help=help, **state.kept("assess"))
    help = "Published norms, or your own healthy people tested twice. Controls also give the correlations."
    source = st.radio("Norms", ("Typed in", "From controls"), horizontal=True, help=help, **state.kept("norms from"))
    method = method_controls()

alone, typed = who == "One person", source == "Typed in"
take_edits((alone, typed))
if alone and typed:
    left = right = st.container(gap="xsmall")
else:
    left, right = (column.container(gap="xsmall") for column in st.columns([3, 2] if typed else 2, gap="medium"))
with left:
    reference, cases = typed_norms(with_scores=alone) if typed else (control_norms(), None)
if reference is not None:
    with right:
        if not alone:
            cases = group_scores(reference.battery)
        elif not typed:
            cases = person_scores(reference.battery)
    show_result(reference, cases, method)
