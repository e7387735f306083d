"""Guard the work that only a visitor's session holds: warn before it would be lost, and say so when it has been."""

from pathlib import Path
from uuid import uuid4

import streamlit as st

from mic_core.ui import state
from mic_core.ui.files.opened import Upload

_WATCH = st.components.v2.component("mic_work", js=Path(__file__).with_suffix(".js").read_text("utf-8"))
_SESSION = "work session"
_LOST = "work lost"


def _has_work() -> bool:
    """Whether any page has an open file, or a table or matrix that the user typed."""
    return _has_open_file() or _has_typed_table() or _has_typed_matrix()


def _has_open_file() -> bool:
    """The user's own file counts too while an example, or a question about a new file, stands in front of it."""
    uploads = [held for held in st.session_state.values() if isinstance(held, Upload)]
    return any(upload.own or upload.example for upload in uploads)


def _has_typed_table() -> bool:
    """A table that was put aside counts too, since the user can still bring it back."""
    editors = list(st.session_state.get("desks", {}).values())
    if "review" in st.session_state:
        editors.append(st.session_state["review"])
    return any(editor.has_work or editor.earlier for editor in editors)


def _has_typed_matrix() -> bool:
    typed = st.session_state.get("matrix", "")
    return bool(typed.strip()) and typed != st.session_state.get("first matrix")


def watch() -> None:
    """Call once in a run, after the page, so that the browser learns what the session now holds."""
    session = st.session_state.setdefault(_SESSION, uuid4().hex)
    _WATCH(
        key="work watch",
        data={"session": session, "hasWork": _has_work()},
        on_reconnected_change=lambda: None,
        on_lost_change=lambda: state.set_values({_LOST: True}),
    )
    if st.session_state.get(_LOST):
        _say_lost()


def _dismiss() -> None:
    st.session_state.pop(_LOST, None)


@st.dialog("Your work was cleared", on_dismiss=_dismiss)
def _say_lost() -> None:
    minutes = st.get_option("server.disconnectedSessionTTL") / 60
    st.markdown(
        f"The dashboard was restarted, or this page had no connection to it for more than {minutes:.3g} minutes. "
        "So it no longer has your data, your choices or what you typed."
    )
    st.markdown(
        "The files on your computer are unchanged. Open your data again, with any choices or table that you saved."
    )
    if st.button("Start again", type="primary", help="Closes this message."):
        _dismiss()
        st.rerun()
