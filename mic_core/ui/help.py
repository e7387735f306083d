"""Help, at the end of the menu on every page."""

import streamlit as st

from mic_core.reports.glossary import glossary_markdown
from mic_core.reports.guide import GUIDE

# Streamlit's menu takes only pages. So the button is laid over the end of the bar, where room is made for it.
_STYLE = """<style>
[data-testid="stLayoutWrapper"]:has(> .st-key-help) { position: fixed; top: 0.65rem; right: 3.5rem; z-index: 999990;
  width: auto !important; }
[data-testid="stToolbar"] [data-testid="stMainMenu"] { margin-left: 4.5rem; }
</style>"""


def help_button() -> None:
    """Call once in a run, before the page."""
    st.html(_STYLE)
    with st.container(key="help", width="content"):
        _button()


@st.fragment
def _button() -> None:
    """As a fragment, it opens the dialog without running the page again."""
    if st.button("Help", key="open help", type="tertiary"):
        _dialog()
    else:
        # Dialogs and style sheets share one list. Without a place of its own, the dialog would replace a page's styles.
        st.html("<style>/* Help */</style>")


@st.dialog("Help", width="medium")
def _dialog() -> None:
    guide, glossary = st.tabs(["Which number to use", "Glossary"])
    guide.markdown(GUIDE)
    glossary.markdown(glossary_markdown())
