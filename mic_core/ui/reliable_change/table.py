"""Assess reliable change: the editable table of norms, and of one person's scores.

Its cells hold text, which is read here. Streamlit's number cells drop a decimal comma or a leading point, and keep
their old value when they refuse a new one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mic_core.battery.norms import NORM_COLUMNS, Controls, Measure, battery_from_frame, battery_to_frame
from mic_core.errors import plain, quoted
from mic_core.examples import ATHLETE
from mic_core.tables.export import to_csv
from mic_core.tables.reader import read_table
from mic_core.tables.table import Table
from mic_core.tables.typed import typed_number
from mic_core.types import Array
from mic_core.ui import questions, show, state
from mic_core.ui.upload import get_upload, pick_file
from mic_core.words.battery import NORM_HEADINGS

SCORES = ["baseline", "retest"]

_HEADINGS = {"test": "Test", "better": "Better", "baseline": "Baseline", "retest": "Retest", **NORM_HEADINGS}
_HELP = {
    "test": "Any name.",
    "better": "Type higher or lower: which way is better on this test.",
    "baseline": "The person's first score.",
    "retest": "Their later score. Leave it empty if they missed the test.",
    "mean_1": "The reference group's mean at its first test.",
    "sd_1": "The reference group's SD at its first test. Required.",
    "reliability": "The reference group's test-retest correlation, between 0 and 1. Required.",
    "mean_2": "Its mean at retest, which allows for practice. Optional.",
    "sd_2": "Its SD at retest. Optional.",
    "n": "The number of people in the reference group. Optional.",
}


@dataclass(frozen=True, eq=False)
class Reference:
    norms: Sequence[Measure] | Controls
    files: dict[str, Table] = field(default_factory=dict)
    synthetic: bool = False

    @property
    def battery(self) -> Sequence[Measure]:
        return self.norms.battery if isinstance(self.norms, Controls) else self.norms

    @property
    def note(self) -> str:
        return "These norms include a synthetic example. Do not use this result for a real person." * self.synthetic


def save_norms(battery: Sequence[Measure]) -> None:
    help = "A CSV without any person's scores, to load again next time."
    show.download("Download these norms", lambda: to_csv(battery_to_frame(battery)), "battery-norms.csv", help=help)


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.reindex(columns=list(_HEADINGS)).map(lambda cell: "" if pd.isna(cell) else plain(cell)).astype("str")


@cache
def _example() -> pd.DataFrame:
    return _as_text(read_table(ATHLETE.data))


def _edit(key: str, start: pd.DataFrame, columns: Sequence[str], **options: Any) -> pd.DataFrame:
    config = {name: st.column_config.TextColumn(heading, help=_HELP[name]) for name, heading in _HEADINGS.items()}
    edited = state.kept_editor(key, start, column_config=config, column_order=columns, placeholder="", **options)
    text = _as_text(edited).map(str.strip)
    return text[(text != "").any(axis=1)]


def _numbers(text: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    rows = [
        [typed_number(row[name], f"{_HEADINGS[name]} of {quoted(row['test'])}") for name in columns]
        for _, row in text.iterrows()
    ]
    return pd.DataFrame(rows, text.index, columns, dtype=float)


def _person(text: pd.DataFrame) -> Array:
    return _numbers(text, SCORES).to_numpy().T[None]


def _shared_with(text: pd.DataFrame, example: pd.DataFrame, columns: list[str]) -> bool:
    return not text[columns].merge(example[columns]).empty


def typed_norms(*, with_scores: bool) -> tuple[Reference, Array | None] | None:
    """The table of tests, and the one person's scores in it."""
    place, buttons = st.container(), st.container(horizontal=True)
    upload, example = get_upload("norms"), _example().copy()
    tables = st.session_state.setdefault("battery tables", {"count": 0, "start": example, "now": example, "file": None})

    def start_over(frame: pd.DataFrame) -> None:
        tables.update(count=tables["count"] + 1, start=_as_text(frame))

    with buttons:
        with st.popover("Load norms", help="A file that was downloaded here, or one with the same columns."):
            pick_file("norms", "File of norms")
        st.button("Start empty", help="Clears the table.", on_click=start_over, args=(pd.DataFrame(index=range(5)),))
        st.button("Show the example", help=ATHLETE.about, on_click=start_over, args=(example,))
    with place:
        if (table := upload.table) is not None and tables["file"] is not table:
            if not (battery := questions.settled(upload, lambda: battery_from_frame(table.frame))):
                st.caption("That file was not loaded. The table below is as it was.")
            else:
                # Scores that the user typed stay with their tests. The example's do not.
                typed = tables["now"][["test", *SCORES]].drop_duplicates("test")
                typed = typed[
                    [not (row == example[["test", *SCORES]]).all(axis=1).any() for _, row in typed.iterrows()]
                ]
                start_over(battery_to_frame(battery).merge(typed, "left") if len(typed) else battery_to_frame(battery))
                tables["file"] = table
        columns = [name for name in _HEADINGS if with_scores or name not in SCORES]
        tables["now"] = text = _edit(f"battery {tables['count']}", tables["start"], columns, num_rows="dynamic")
        if text.empty:
            st.info(
                "Fill in a row for each test: its name, whether “higher” or “lower” is better, the baseline SD and "
                "the reliability."
            )
            return None
        synthetic = any(
            _shared_with(text, example, part) for part in (["mean_1", "sd_1", "reliability"], ["mean_2", "sd_2", "n"])
        )
        show.caption(ATHLETE.about * synthetic)
        battery = battery_from_frame(text[["test", "better"]].replace("", np.nan).join(_numbers(text, NORM_COLUMNS)))
    with buttons:
        save_norms(battery)
    return Reference(battery, synthetic=synthetic), _person(text) if with_scores else None


def person_scores(battery: Sequence[Measure]) -> Array:
    names = [measure.name for measure in battery]
    start = _as_text(pd.DataFrame({"test": names}))
    return _person(_edit(f"person {hash(tuple(names))}", start, ["test", *SCORES], disabled=["test"], width=520))
