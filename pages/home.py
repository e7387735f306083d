"""Which page answers which question."""

import streamlit as st

from mic_core.ui import frame
from mic_core.ui.lessons.steps import LESSONS

frame.guard()

QUESTIONS = {
    "Is the change important?": {
        "analyse": "I have a study with scores and patients' own ratings. What is the minimal important change (MIC), "
        "or the score that is acceptable?",
        "responders": "I have a trial and a threshold. Who benefited in each arm? No anchor is needed.",
        "adjust": "I have only the tables of one paper, or of a whole review. What are the MICs without the bias?",
    },
    "Is the change more than noise?": {
        "reliable_change": "Has this person, or this squad, really declined since baseline?",
        "base_rates": "How often do healthy people seem to decline on some test in a battery?",
    },
    "How does it work, and can I trust it?": {
        "simulate": "Why is the MIC biased, and how many patients does a study need?",
        "replicate": "Does the dashboard reproduce Terluin 2017 and Nelson 2015, and where does each method fail?",
    },
}

st.title("Does this change in score mean anything?", anchor=False)
st.markdown("A change can matter to the patient, and it can be larger than measurement error. Those are two questions.")
for heading, pages in QUESTIONS.items():
    st.subheader(heading, anchor=False)
    for column, (page, question) in zip(st.columns(3), pages.items(), strict=False):
        with column.container(border=True, height="stretch", gap="xsmall"):
            st.page_link(frame.path(page), label=f"**:primary[{frame.PAGES[page]} →]**")
            st.markdown(question)
st.subheader("Lessons, of about ten minutes each", anchor=False)
for column, lesson in zip(st.columns(3), LESSONS, strict=False):
    with column.container(border=True):
        st.page_link(frame.path(lesson.page), label=f"**:primary[{lesson.title} →]**", query_params={"lesson": "1"})
st.caption(
    "Files stay in the memory of the computer that runs this dashboard. They are not saved, logged or sent anywhere, "
    "and no other visitor can see them. Every example file is synthetic."
)
