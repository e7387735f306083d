"""Downloads that always hold what the page shows.

A download button's own click does not wait for an unfinished edit. So an ordinary button opens a dialog, and the file
is built in that run, after the edit has arrived.
"""

import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from mic_core.errors import InputError
from mic_core.ui import faults, state

Build = Callable[..., bytes | str]
"""Makes a file's content in memory. If it has a parameter `progress`, that drives a progress bar."""

_OPEN, _SHOWN = "open download", "download shown"
_MIME = {
    "csv": "text/csv",
    "json": "application/json",
    "png": "image/png",
    "svg": "image/svg+xml",
    "py": "text/x-python",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def file_name(*parts: str, kind: str) -> str:
    """A name that every system accepts, from words that the user may have typed."""
    stem = re.sub(r"[\s<>:\"/\\|?*.,;“”()\x00-\x1f-]+", "-", " ".join(parts)).strip("-").lower()
    return f"{stem[:80]}.{kind}"


def offer(label: str, files: Mapping[str, Build], *, help: str, key: str, **look: Any) -> None:
    """A button for one or more files, by name. `help` says what they hold, and `look` goes to the button."""
    st.button(label, key=f"download {key}", help=help, on_click=state.set_values, args=({_OPEN: key},), **look)
    if st.session_state.get(_OPEN) == key:
        st.session_state[_SHOWN] = True
        st.dialog("Download", on_dismiss=_close)(_dialog)(files, help)


def end_run() -> None:
    """Forget a request whose button has left the page."""
    if not st.session_state.pop(_SHOWN, False):
        _close()


def _close() -> None:
    st.session_state.pop(_OPEN, None)


def _dialog(files: Mapping[str, Build], help: str) -> None:
    if _OPEN not in st.session_state:
        st.rerun()
    st.markdown(help)
    for name, build in files.items():
        try:
            with st.spinner("Building the file…"), state.progress_bar("Building the file…") as progress:
                data = build(progress=progress) if "progress" in inspect.signature(build).parameters else build()
        except InputError as error:
            st.text(f"The file was not made. {error.message}")
        except Exception as error:
            faults.log(error)
            st.error(faults.NO_FILE)
        else:
            kind = name.rpartition(".")[2]
            options = {"key": f"file {name}", "on_click": _close, "type": "primary", "width": "stretch"}
            st.download_button(f"Save the .{kind} file", data, name, _MIME[kind], **options)  # type: ignore[arg-type]
