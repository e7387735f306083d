"""What a visitor's session keeps between runs. Nothing here is shared between visitors or written to disk."""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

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


def set_values(values: dict[str, Any]) -> None:
    st.session_state.update(values)


def key_for(*values: object) -> str:
    """A short text that differs whenever the values do, and shows nothing of them in the page's markup.

    Python's own hash will not do: it is the same for -1 and -2, and two widgets with one key break the page.
    """
    return hashlib.blake2b(repr(values).encode(), digest_size=10).hexdigest()
