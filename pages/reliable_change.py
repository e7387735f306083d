"""From one person's or a group's scores to how unusual their change is."""

import streamlit as st

from mic_core.specs.comparisons import COMPARISONS
from mic_core.ui import frame, state
from mic_core.ui.battery.controls import control_norms
from mic_core.ui.battery.group import group_choices
from mic_core.ui.battery.result import method_controls, show_result
from mic_core.ui.battery.table import person_scores, typed_norms

frame.guard()

st.title("Assess reliable change", anchor=False)
with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
    help = "Type in one person's scores, or upload a file with a row for each person."
    who = st.radio("Assess", ("One person", "A group"), horizontal=True, help=help, **state.kept("assess"))
    help = "Without a baseline, each score is compared with healthy people's. That cannot show a change."
    comparisons = {comparison.name: comparison for comparison in COMPARISONS}
    have = st.radio("They have", list(comparisons), horizontal=True, help=help, **state.kept("baseline known"))
    comparison = comparisons[have]
    help = "Published norms, or your own healthy people. Controls also give the correlations."
    source = st.radio("Norms", ("Typed in", "From controls"), horizontal=True, help=help, **state.kept("norms from"))
    method = method_controls(comparison)

alone = who == "One person"
typed = source == "Typed in"
if alone and typed:
    left = right = st.container(gap="xsmall")
else:
    columns = st.container(key="compact").columns([3, 2] if typed else 2, gap="medium")
    left, right = (column.container(gap="xsmall") for column in columns)
spec = controls = person = None
with left:
    if typed and (table := typed_norms(comparison, with_scores=alone)):
        spec, battery, person = table
    elif not typed and (norms := control_norms(comparison)):
        spec, controls = norms
        battery = controls.battery
if spec is not None:
    with right:
        if not alone:
            spec = spec.replace(group=group_choices(battery, comparison))
        elif not typed:
            person = person_scores(battery, comparison)
    show_result(spec, method, controls, person)
