"""While the user is still choosing: each visit's values as they stand in the file, so that a slip is seen."""

from typing import Any

import streamlit as st

from mic_core.patients.numbers import readable_numbers
from mic_core.reports.histograms import score_histograms
from mic_core.specs.base import Scoring
from mic_core.tables.table import Table
from mic_core.ui import show, state
from mic_core.ui.files.opened import Upload


def note_columns(upload: Upload, table: Table, scoring: Scoring) -> None:
    """The form calls this once the score's columns are chosen. `table` has a row per patient."""
    _noted(upload)["columns"] = table, scoring


def show_histograms(upload: Upload, *, wanted: bool) -> None:
    """Call it at the end of every run of the form, so that no run shows the columns of an earlier one."""
    if (noted := _noted(upload).pop("columns", None)) is None or not wanted:
        return
    table, scoring = noted
    visits = {"Baseline": scoring.baseline, "Follow-up": scoring.follow_up, "Score": scoring.score}
    visits["Change"] = [] if scoring.change is None else [scoring.change]
    values = {
        (visit, *names): readable_numbers(table.frame, names, upload.missing)
        for visit, names in visits.items()
        if names
    }
    for place, (column, figure) in enumerate(zip(st.columns(2), score_histograms(values), strict=False)):
        with column:
            show.figure_only(figure, f"histogram {place}")


def _noted(upload: Upload) -> dict[str, Any]:
    return state.remember(f"{upload.slot} histograms", upload.identity, lambda _: {})
