"""From one person's or a group's scores to how unusual their decline is."""

import streamlit as st

from mic_core.battery.norms import Controls
from mic_core.ui import frame, show, state
from mic_core.ui.reliable_change.files import control_norms, group_scores
from mic_core.ui.reliable_change.results import assess, method_controls, show_assessment, show_controls
from mic_core.ui.reliable_change.table import person_scores, typed_norms

frame.guard()

st.title("Assess reliable change", anchor=False)
with st.container(horizontal=True, gap="medium"):
    help = "Type in one person's scores, or upload a file with a row for each person."
    who = st.radio("Assess", ("One person", "A group"), horizontal=True, help=help, **state.kept("assess"))
    help = "Published norms, or your own healthy people tested twice. Controls also give the correlations."
    source = st.radio("Norms", ("Typed in", "From controls"), horizontal=True, help=help, **state.kept("norms from"))
    model, z = method_controls()

alone, typed = who == "One person", source == "Typed in"
reference, scores = (typed_norms(with_scores=alone) or (None, None)) if typed else (control_norms(), None)
if reference is None:
    st.stop()

with show.problems():
    ids, files = None, reference.files
    if not alone and (group := group_scores(reference.battery)):
        scores, ids, files = group[0], group[1], files | {"Group": group[2]}
    elif alone and not typed:
        scores = person_scores(reference.battery)
    if scores is not None and (assessment := assess(scores, reference.norms, model, z)):
        show_assessment(assessment, ids, files, reference.note)
if isinstance(reference.norms, Controls):
    show_controls(reference.norms, model, z)
