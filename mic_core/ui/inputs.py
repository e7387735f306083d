"""A control for pages whose choices belong to no file. Those that do use `fields`."""

from typing import Any

import streamlit as st

from mic_core.errors import plain


def number_field(label: str, start: float | None, help: str, **options: Any) -> str:
    """Text for `typed_number`. Streamlit's own number box drops a decimal comma, so that 15,6 would become 156."""
    return st.text_input(label, "" if start is None else plain(start), max_chars=30, help=help, **options)
