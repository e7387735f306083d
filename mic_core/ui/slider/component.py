"""Register one of this folder's browser components, from its .js and .css files."""

from pathlib import Path
from typing import Any

import streamlit as st


def component(name: str, *, isolated: bool) -> Any:
    """The styles of a component that is not `isolated` reach the whole page, and the page's reach it."""
    js, css = (Path(__file__).with_name(f"{name}.{kind}").read_text("utf-8") for kind in ("js", "css"))
    return st.components.v2.component(f"mic_{name}", js=js, css=css, isolate_styles=isolated)
