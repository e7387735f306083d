"""Controls that several pages share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from mic_core.errors import plain
from mic_core.tables.table import Table
from mic_core.ui import state


def number_field(label: str, start: float | None, help: str, **options: Any) -> str:
    """Text for `typed_number`. Streamlit's own number box drops a decimal comma, so that 15,6 would become 156."""
    return st.text_input(label, "" if start is None else plain(start), max_chars=30, help=help, **options)


def anchor_reliability_field(key: str, start: float | None = None, *, disabled: bool = False) -> str:
    help = (
        "From 0 to 1: how much of the patients' rating is signal. Real anchors have about 0.3 to 0.7. Empty if unknown."
    )
    return number_field("Anchor reliability", start, help, placeholder="Unknown", disabled=disabled, **state.kept(key))


def better_radio(label: str, start: str | None, key: str, **options: Any) -> bool | None:
    ways = ("higher", "lower")
    chosen = st.radio(
        label,
        ways,
        ways.index(start) if start else None,
        lambda way: f"{way.capitalize()} is better",
        horizontal=True,
        help="Higher is better for function or quality of life, and lower for pain or symptoms. This is never guessed.",
        **state.kept(key),
        **options,
    )
    return None if chosen is None else chosen == "higher"


def labelled(table: Table) -> Callable[[str], str]:
    return lambda name: f"{name}: {table.variable_labels[name]}" if name in table.variable_labels else name


def pick_column(
    label: str, table: Table, names: Sequence[str], start: str | None, key: str, help: str, **more: Any
) -> str | None:
    index = names.index(start) if start in names else None
    return st.selectbox(label, names, index, labelled(table), help=help, **state.kept(key), **more)


def pick_pairs(
    keys: Mapping[str, str], table: Table, names: Sequence[str], start: Sequence[tuple[str, str]], help: str
) -> list[list[str]]:
    """The columns of two visits, side by side. `keys` holds each picker's key by its label."""
    return [
        column.multiselect(
            label,
            names,
            [pair[place] for pair in start],
            labelled(table),
            wrap=True,
            filter_mode="contains",
            help=help,
            **state.kept(key),
        )
        for place, (column, (label, key)) in enumerate(zip(st.columns(2), keys.items(), strict=True))
    ]
