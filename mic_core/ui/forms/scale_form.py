"""The possible range of the score, or of its items."""

from collections.abc import Callable

import streamlit as st

from mic_core.patients.numbers import readable_numbers
from mic_core.patients.scales import labelled_range
from mic_core.tables.table import Table
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice
from mic_core.ui.forms.offers import Unfinished


def scale_form(held: Choice, table: Table, columns: list[str], *, has_items: bool) -> Callable[[], list[float]]:
    """Draw the two ends, which the value labels fill in. What is returned reads them, once the whole form is drawn."""
    if held.get() is None and all(name in table.value_labels for name in columns):
        held.set(list(labelled_range(columns, table.value_labels, readable_numbers(table.frame, columns)) or ()))

    def end(place: int) -> Choice:
        def put(text: str) -> None:
            ends = list(held.get() or [None, None])
            ends[place] = text
            held.set(ends)

        return Choice(f"{held.key} {place}", lambda: (held.get() or [None, None])[place], put)

    what = "answer" if has_items else "score"
    help = (
        f"Optional. The range that the instrument allows{' for one item' if has_items else ''}, whether or not anyone "
        "reached it. It tells codes from scores, and gives the floor and the ceiling."
    )
    typed = []
    for place, column in enumerate(st.columns(2, gap="xsmall", wrap=False)):
        with column:
            label = f"{('Lowest', 'Highest')[place]} possible {what}"
            typed.append(
                fields.number(end(place), label, help if place else None, placeholder="Optional", max_chars=20)
            )

    def read() -> list[float]:
        ends = [field.number for field in typed]
        if ends.count(None) == 1:
            raise Unfinished(f"Give both the lowest and the highest possible {what}, or neither.")
        return [number for number in ends if number is not None]

    return read
