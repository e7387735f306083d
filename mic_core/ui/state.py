"""What a visitor's session keeps between runs. Nothing here is shared between visitors or written to disk."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from mic_core.types import Progress

T = TypeVar("T")

_QUIET_SECONDS = 0.25


@contextmanager
def progress_bar(doing: str) -> Iterator[Progress]:
    """A bar that appears only if the work takes a while."""
    place, shown = st.empty(), time.monotonic()

    def progress(share: float) -> None:
        nonlocal shown
        if time.monotonic() - shown > _QUIET_SECONDS:
            place.progress(min(share, 1.0), doing)
            shown = time.monotonic()

    try:
        yield progress
    finally:
        place.empty()


def remember(slot: str, inputs: object, compute: Callable[[Progress], T], doing: str = "Working…") -> T:
    """Keep one result per slot, until the `repr` of its inputs changes. Long work shows a progress bar."""
    key, kept = repr(inputs), st.session_state.setdefault("remembered", {})
    with progress_bar(doing) as progress:
        if slot not in kept or kept[slot][0] != key:
            kept.pop(slot, None)
            kept[slot] = (key, compute(progress))
    return kept[slot][1]


def forget_results() -> None:
    st.session_state.pop("remembered", None)


def kept(key: str) -> dict[str, Any]:
    """Options for a widget whose value outlives a change of page."""
    return {"key": key, "persist_state": "session"}


def linked(key: str) -> dict[str, Any]:
    """Options for a widget whose value is in the URL. Never for anything that comes from a file."""
    return {"key": key, "bind": "query-params"}


def set_values(values: dict[str, Any]) -> None:
    st.session_state.update(values)


def kept_editor(key: str, initial: pd.DataFrame, **options: Any) -> pd.DataFrame:
    """A data editor whose edits outlive a change of page or of its columns, which Streamlit does not offer.

    Each time it appears anew it gets a new key, and starts from the latest edits. Under its old key, the browser could
    show other cells than the server reads.
    """
    edits = st.session_state.setdefault("editors", {}).setdefault(key, {"latest": initial, "appearances": 0})
    shown = repr(options.get("column_order"))
    if f"{key} {edits['appearances']}" not in st.session_state or edits["shown"] != shown:
        edits.update(base=edits["latest"].reset_index(drop=True), shown=shown, appearances=edits["appearances"] + 1)
    edits["latest"] = st.data_editor(edits["base"], key=f"{key} {edits['appearances']}", hide_index=True, **options)
    return edits["latest"]
