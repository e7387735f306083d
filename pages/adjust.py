"""The adjustments, from a paper's summary statistics."""

import streamlit as st

from mic_core import adjust_published
from mic_core.charts import mic as charts
from mic_core.mic.study import DIRECTIONS
from mic_core.report import mic_words as words
from mic_core.report.findings import explain
from mic_core.report.mic_tables import estimates_table
from mic_core.simulation.published import ACUTE_PATIENTS
from mic_core.ui import frame, show, state
from mic_core.ui.study_form import anchor_reliability_input, better_radio

frame.guard()

FIELDS = {
    "predictive": (
        "Predictive MIC",
        0.1,
        "With its sign: negative if the change is a fall. An ROC MIC is a rough stand-in.",
    ),
    "sd_change": ("SD of change", 0.1, "In all patients together, not in one group."),
    "correlation": (
        "Correlation with anchor",
        0.01,
        "Point-biserial, of change with the two-group anchor, without its sign.",
    ),
    "proportion": ("Proportion changed", 0.01, "The share who improved (or deteriorated), from 0 to 1."),
}

st.title("Adjust a published MIC", anchor=False)
controls, results = st.columns([1, 2.6], gap="medium")
with controls.container(border=True, gap="xsmall"):
    values = {
        name: st.number_input(
            label, value=ACUTE_PATIENTS[name], step=step, format="%g", help=help, **state.kept(f"paper {name}")
        )
        for name, (label, step, help) in FIELDS.items()
    }
    reliability = anchor_reliability_input("paper anchor reliability")
    better = better_radio("Which way is better?", "higher", "paper better")
    help = "Which group the paper's proportion counts."
    direction = st.radio("The MIC is for", DIRECTIONS, horizontal=True, help=help, **state.kept("paper direction"))

with results, show.problems():
    result = adjust_published(
        **values, higher_is_better=bool(better), direction=direction, anchor_reliability=reliability
    )
    if result.summary.sign * result.summary.predictive < 0:
        st.error("The sign of this MIC runs against the direction you chose. Papers often print only the size.")
        flipped = {"paper predictive": -result.summary.predictive}
        st.button(
            "Change its sign",
            help="Leave it if the paper's MIC really points this way.",
            on_click=state.set_values,
            args=(flipped,),
        )
    show.answer(words.rule(result, direction), words.basis(result))
    if values == ACUTE_PATIENTS:
        st.caption(
            "These are the (sub)acute back pain patients in Table 5 of Terluin 2017. Type over them with your "
            "paper's figures."
        )
    show.findings(explain(result))
    show.chart(charts.reliability_plot(result), "mic-by-anchor-reliability")
    show.table(estimates_table(result))
    st.caption(
        "Summary statistics give no confidence interval. The paper's own interval shows roughly how precise the MIC is."
    )
