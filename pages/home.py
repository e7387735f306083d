"""Which page answers which question."""

import streamlit as st

from mic_core.examples import BACK_PAIN
from mic_core.reports.glossary import MIC
from mic_core.ui import frame
from mic_core.ui.files.opened import get_upload
from mic_core.ui.home.cards import Card, show_card, style_cards
from mic_core.ui.lessons.steps import LESSONS

frame.guard()

IMPORTANT = (
    Card(
        "analyse",
        "I have a study with scores and an anchor rating. What is the MIC, or the score that patients find acceptable?",
        "The change of improved and other patients, with a line at the MIC",
    ),
    Card(
        "responders",
        "I have a trial and a threshold. Who benefited in each arm?",
        "The proportion of responders in each arm, at every threshold",
    ),
    Card(
        "adjust",
        "A published MIC is too large if most of its patients improved. Correct one, or a whole review.",
        "A forest plot of published and adjusted MICs",
    ),
)
RELIABLE = (
    Card(
        "reliable_change",
        "Has this person, or this group, really changed since baseline?",
        "One person's change on each test, against the band of measurement error",
    ),
    Card(
        "base_rates",
        "How often do healthy people seem to decline when they take many tests?",
        "A hundred healthy people, of whom 41 are flagged",
    ),
)
LEARN = (
    Card(
        "simulate",
        "Why do methods give different MICs? How many patients do I need?",
        "Each method's MIC, as more patients improve",
    ),
    Card(
        "replicate",
        "Does this software reproduce the two papers that it is built on?",
        "Our base rates as curves, through the figures that Nelson printed",
    ),
)


def show_group(heading: str, cards: tuple[Card, ...]) -> None:
    """A question, and the pages that answer it."""
    with st.container(gap="xsmall"):
        st.header(heading, anchor=False)
        for column, card in zip(st.columns(len(cards), gap="xsmall"), cards, strict=True):
            with column:
                show_card(card)


style_cards()
with st.container():
    st.title("MIC Dashboard", anchor=False)
    st.markdown(
        "**Does this change in score mean anything?** Ask two things: whether it matters to the patient, and whether "
        f"it is larger than measurement error.  \n**{MIC.name}:** {MIC.definition}"
    )
    help = "Opens the result of a synthetic study of back pain. You can then load a file of your own."
    if st.button("Start with an example study", help=help, type="primary"):
        get_upload("study").open_example(BACK_PAIN)
        st.switch_page(frame.path("analyse"))

show_group("Is the change important?", IMPORTANT)
left, right = st.columns(2, gap="xsmall")
with left:
    show_group("Is the change more than noise?", RELIABLE)
with right:
    show_group("How does it work, and can I trust it?", LEARN)

with st.container(gap="xsmall"):
    st.header("Lessons, of about ten minutes each", anchor=False)
    with st.container(horizontal=True):
        for lesson in LESSONS:
            label = f"**:primary[{lesson.title} →]**"
            st.page_link(frame.path(lesson.page), label=label, query_params={"lesson": "1"})
st.caption(
    "Files stay in the memory of the computer that runs this dashboard, which is your own if you started it. "
    "They are not saved, logged or sent anywhere, and no other visitor can see them. "
    "Every example file is synthetic."
)
