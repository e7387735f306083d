"""From one person's or a group's scores to how unusual their decline is."""

import numpy as np
import streamlit as st

from mic_core import assess_battery
from mic_core.battery.norms import Controls
from mic_core.ui import battery_form as form
from mic_core.ui import frame, show, state
from mic_core.ui.battery_results import method_controls, show_assessment, show_controls

frame.guard()

st.title("Assess reliable change", anchor=False)
with st.container(horizontal=True, gap="medium"):
    help = "Type in one person's scores, or upload a file with a row for each person."
    alone = (
        st.radio("Assess", ("One person", "A group"), horizontal=True, help=help, **state.kept("assess"))
        == "One person"
    )
    help = (
        "Published norms, or your own healthy people tested twice. Controls also give the correlations between changes."
    )
    typed = (
        st.radio("Norms", ("Typed in", "From controls"), horizontal=True, help=help, **state.kept("norms from"))
        == "Typed in"
    )
    model, z = method_controls()

reference, scores = (form.typed_norms(with_scores=alone) or (None, None)) if typed else (form.control_norms(), None)
if reference is None:
    st.stop()

ids, files = None, reference.files
if not alone:
    scores = None
    if group := form.group_scores(reference.battery):
        scores, ids, files = group[0], group[1], files | {"Group": group[2]}
elif not typed:
    scores = form.person_scores(reference.battery)

if scores is not None and alone and np.isnan(scores).any(axis=1).all():
    st.info("Enter the person's baseline and retest score on at least one test.")
elif scores is not None:
    with show.problems(), st.spinner("Assessing…"):
        show_assessment(assess_battery(scores, reference.norms, model=model, z=z), ids, files, reference.note)
if isinstance(reference.norms, Controls):
    show_controls(reference.norms, model, z)
