"""The list of pages, and what they all share."""

import gc
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.navigation.page import StreamlitPage
from threadpoolctl import threadpool_limits

from mic_core.errors import InputError
from mic_core.tables.limits import MAX_BYTES
from mic_core.ui import downloads, faults, lost_work, show
from mic_core.ui.help import help_button
from mic_core.ui.launcher import APP_FOLDER
from mic_core.version import __version__

MENU = {
    "": {"home": "Home"},
    "Important change": {
        "analyse": "Analyse a study",
        "responders": "Count responders",
        "adjust": "Adjust a published MIC",
    },
    "Reliable change": {"reliable_change": "Assess reliable change", "base_rates": "Battery base rates"},
    "Learn and check": {"simulate": "Simulate a study", "replicate": "Replicate the papers"},
}
"""Titles by file name, in groups that fit the bar of a tablet."""
PAGES = {name: title for group in MENU.values() for name, title in group.items()}

# Code spans keep the user's text literal, and should not look like code. Charts stack on a narrow screen.
# Streamlit's own captions are too faint for a contrast of 4.5:1, and so is white on the dark theme's blue.
# A dialog's title is an h2 too, and keeps its own padding. The menu that opened a dialog would lie above it.
# Choices are compact in a side panel, and wherever they would push the answer off a laptop's screen.
# On a phone, a table leaves room above it for its toolbar, which would cover a button.
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { max-width: 1500px; padding-left: 2.2rem; padding-right: 2.2rem; }
:is(p, li, h1, h2, h3, td, th) code { font: inherit !important; color: inherit !important; padding: 0 !important;
  background: none !important; white-space: pre-wrap !important; overflow-wrap: anywhere; }
[data-testid="stColumn"]:has(.stPlotlyChart) { min-width: min(360px, 100%); }
[data-testid="stCaptionContainer"] { opacity: 0.8 !important; }
[data-testid^="stBaseButton-primary"]:enabled:not(:hover) { background: #0B6BB0; border-color: #0B6BB0; }
[data-testid="stLayoutWrapper"]:has(> .st-key-work) { display: none; }
h1 { padding: 0.4rem 0 0.5rem !important; }
h2:where(:not([role="dialog"] > *)), h3 { padding: 0.2rem 0 1rem !important; }
:is(.st-key-side-panel, .st-key-compact) {
  [data-testid="stFileUploaderDropzone"] { padding: 0.2rem 0.6rem; min-height: 0; }
  [data-testid="stFileUploaderDropzoneInstructions"] { display: none; }
  [data-testid="stButton"] button, [data-testid="stPopoverButton"] { padding: 0.1rem 0.5rem; min-height: 2rem; }
  button p { font-size: 0.875rem; }
  [data-testid="stWidgetLabel"] { margin-bottom: 0; }
  [data-testid="stCaptionContainer"] { margin-bottom: 0; p { margin-bottom: 0; } }
}
[class*="st-key-file-status"] { row-gap: 0; button { min-height: 0; } }
[class*="st-key-file-status"] > .stElementContainer:first-child { flex: 1 1 24rem; }
[class*="st-key-file-status"] button p { text-decoration: underline; text-underline-offset: 3px; }
body:has([data-testid="stDialog"]) [data-testid="stPopoverBody"] { display: none; }
@media (max-width: 759px) { [data-testid="stDataFrame"] { margin-top: 1.6rem; } }
</style>"""


def path(page: str) -> Path:
    return APP_FOLDER / "pages" / f"{page}.py"


def _navigation() -> StreamlitPage:
    pages = {
        heading: [
            st.Page(path(name), title=title, url_path=name, default=name == "home") for name, title in group.items()
        ]
        for heading, group in MENU.items()
    }
    return st.navigation(pages, position="top")


@cache
def _prepare_process() -> None:
    # The server would otherwise spool any upload over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 10 * MAX_BYTES
    # The matrices here are small. Extra threads would only fight the browser and other visitors for the cores.
    threadpool_limits(1, "blas")
    # The collection after every run need not walk the libraries again.
    gc.freeze()


def guard() -> None:
    """Call first in app.py and in every page.

    A folder named pages/ puts Streamlit in its older mode until st.navigation has run. A deep link would then skip
    app.py, so each visitor's first run only switches the mode and starts over.
    """
    _prepare_process()
    if "navigation_ready" not in st.session_state:
        st.session_state["navigation_ready"] = True
        _navigation()
        st.rerun()


def show_page() -> None:
    st.set_page_config(page_icon="📏", layout="wide", menu_items={"About": f"MIC Dashboard {__version__}"})
    st.html(_STYLE)
    show.begin_page()
    # The watch is hidden. Above the page, it keeps its place whatever the page draws.
    watch_place = st.container(key="work")
    try:
        page = _navigation()
        help_button()
        page.run()
    except InputError as error:
        show.problem(error)
    except Exception as error:
        faults.log(error)
        st.error(faults.UNEXPECTED)
    downloads.end_run()
    with watch_place:
        lost_work.watch()
