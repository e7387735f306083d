"""A page with its choices in a side panel, which scrolls by itself so that the answer stays in view."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

# On a narrow screen there is one column, and a report comes before the choices.
# Below `[class*=…]`, name a tag or a class. With `:first-child` alone, each run would restyle the whole page twice.
_STYLE = """<style>
.st-key-with-panel { display: grid !important; grid-template-columns: minmax(0, 1fr); gap: 1rem; align-items: start; }
.st-key-with-panel > * { width: 100% !important; min-width: 0; }
.st-key-side-panel {
  h1 { font-size: 1.5rem; padding: 0 !important; margin-bottom: 0.6rem; }
  [role="radiogroup"] { min-height: 0; row-gap: 0; }
  [data-testid="stExpanderDetails"] [data-testid="stVerticalBlock"] { gap: 0.5rem; }
}
.st-key-parts { padding: 0.2rem 0.6rem 0.5rem; }
.st-key-parts [data-testid="stButton"] button p { text-decoration: underline; text-underline-offset: 3px; }
.st-key-answer h2 { font-size: 1.15rem; line-height: 1.35; }
@media (max-width: 759px) {
  .st-key-with-panel > :has(.st-key-report) { order: -1; }
}
@media (min-width: 760px) {
  .st-key-with-panel { grid-template-columns: clamp(290px, 31%, 420px) minmax(0, 1fr); gap: 1.4rem; }
  .st-key-with-panel > :has(.st-key-side-panel) { position: sticky; top: 4rem; max-height: calc(100vh - 4.5rem);
    overflow-y: auto; padding: 0 1rem 1rem 2px; border-right: 1px solid rgba(128, 128, 128, 0.25);
    scrollbar-width: thin; overscroll-behavior: contain; }
  [data-testid="stMainBlockContainer"]:has(.st-key-with-panel) { padding-bottom: 0.5rem; }
  .st-key-answer { padding-bottom: 3rem; }
}
</style>"""


def side_by_side() -> tuple[DeltaGenerator, DeltaGenerator]:
    """The panel, and the place for the answer."""
    st.html(_STYLE)
    with st.container(key="with-panel"):
        return st.container(key="side-panel", gap="xsmall"), st.container(key="answer")
