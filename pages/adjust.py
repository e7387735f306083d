"""The adjustments, from a paper's summary statistics."""

import streamlit as st

from mic_core import adjust_published
from mic_core.charts import mic as charts
from mic_core.errors import plain
from mic_core.simulation.published import ACUTE_PATIENTS
from mic_core.specs.study import DIRECTIONS
from mic_core.tables.typed import required_number, typed_number
from mic_core.ui import frame, show, state
from mic_core.ui.inputs import anchor_reliability_field, better_radio, number_field
from mic_core.words import mic_answer as words
from mic_core.words.findings import explain
from mic_core.words.mic_tables import estimates_table

frame.guard()

FIELDS = {
    "predictive": ("Predictive MIC", "With its sign: negative for a fall. An ROC MIC is a rough stand-in."),
    "sd_change": ("SD of change", "In all patients together, not in one group."),
    "correlation": (
        "Correlation with anchor",
        "Point-biserial, of change with the two-group anchor, without its sign.",
    ),
    "proportion": ("Proportion changed", "The share who improved (or deteriorated), from 0 to 1."),
}

st.title("Adjust a published MIC", anchor=False)
controls, results = st.columns([1, 2.6], gap="medium")
with controls.container(border=True, gap="xsmall"):
    texts = {
        name: number_field(label, ACUTE_PATIENTS[name], help, **state.kept(f"paper {name}"))
        for name, (label, help) in FIELDS.items()
    }
    reliability = anchor_reliability_field("paper anchor reliability")
    better = better_radio("Which way is better?", "higher", "paper better")
    help = "Which group the paper's proportion counts."
    direction = st.radio("The MIC is for", DIRECTIONS, horizontal=True, help=help, **state.kept("paper direction"))

with results, show.problems():
    values = {name: required_number(text, FIELDS[name][0]) for name, text in texts.items()}
    known = typed_number(reliability, "Anchor reliability")
    result = adjust_published(**values, higher_is_better=bool(better), direction=direction, anchor_reliability=known)
    if result.summary.sign * result.summary.predictive < 0:
        st.error("The sign of this MIC runs against the direction you chose. Papers often print only the size.")
        flipped = {"paper predictive": plain(-result.summary.predictive)}
        help = "Leave it if the paper's MIC really points this way."
        st.button("Change its sign", help=help, on_click=state.set_values, args=(flipped,))
    show.answer(words.rule(result), words.basis(result))
    if values == ACUTE_PATIENTS:
        st.caption("These are the (sub)acute back pain patients of Terluin 2017. Type your paper's figures over them.")
    show.findings(explain(result))
    show.chart(charts.reliability_plot(result), "mic-by-anchor-reliability")
    show.table(estimates_table(result))
    st.caption("Summary statistics give no confidence interval. The paper's own shows roughly how precise the MIC is.")
