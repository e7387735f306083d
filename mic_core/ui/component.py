"""Register a browser component, from a .js file and the .css file beside it."""

from pathlib import Path
from typing import Any

import streamlit as st


def component(script: Path, *, isolated: bool) -> Any:
    """The styles of a component that is not `isolated` reach the whole page, and the page's reach it."""
    js, css = (script.with_suffix(suffix).read_text("utf-8") for suffix in (".js", ".css"))
    return st.components.v2.component(f"mic_{script.stem}", js=js, css=css, isolate_styles=isolated)
