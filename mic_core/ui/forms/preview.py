"""Show what is analysed: a few patients and, while the form is open, each visit's values as they stand in the file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import streamlit as st

from mic_core.errors import count_of, listed, quoted
from mic_core.patients.numbers import readable_numbers
from mic_core.patients.preview import Preview, preview_patients
from mic_core.patients.selection import Selection
from mic_core.reports.histograms import score_histograms
from mic_core.specs.base import Scoring
from mic_core.tables.table import Table
from mic_core.types import Array
from mic_core.ui import show
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.upload import first_rows

TAB = "Who is analysed"


@dataclass
class SoFar:
    """What the form has settled in this run. It fills this in as it goes, since a question may end it at any field."""

    table: Table
    """With a row per patient, once the file is reshaped."""
    scoring: Scoring | None = None
    passed_over: Sequence[str] = ()
    """The score's columns at the visits that are not used."""
    selection: Selection | None = None
    arm: dict[str, Array] = field(default_factory=dict)
    answer: dict[str, Array] = field(default_factory=dict)
    """Under its heading: each selected patient's arm, and their answer to the anchor."""
    is_complete: bool = False


def named_codes(codes: Array, names: Sequence[str]) -> Array:
    """Each row's name for its code. A code of -1 is a gap."""
    return np.array([*names, ""], object)[codes]


def show_so_far(upload: Upload, so_far: SoFar) -> None:
    """In the place of the answer, while the form still needs something."""
    if so_far.scoring is None:
        first_rows(so_far.table)
        return
    if so_far.selection is not None:
        show_who_is_analysed(so_far)
    _show_histograms(so_far.table, so_far.scoring, upload.draft.missing)


def show_who_is_analysed(so_far: SoFar) -> None:
    """The first and last few patients, by the form's own choices."""
    assert so_far.scoring is not None and so_far.selection is not None
    frame, scores = so_far.selection.table.frame, so_far.selection.scores
    show_patients(preview_patients(frame, so_far.scoring, scores, before=so_far.arm, after=so_far.answer))
    show_passed_over(so_far.passed_over)


def show_patients(preview: Preview) -> None:
    """With a line that counts them."""
    lacking = f" Of these, {count_of(preview.without_result, 'has', 'have')} no result." * bool(preview.without_result)
    cells = pd.DataFrame({str(place): values for place, (_, values) in enumerate(preview.columns)})
    headings = {str(place): st.column_config.TextColumn(name) for place, (name, _) in enumerate(preview.columns)}
    with st.container(gap="xxsmall"):
        st.caption(f"Check the first and last patients, as they are analysed. There are {preview.patients:,}.{lacking}")
        st.dataframe(cells, column_config=headings, hide_index=True, placeholder="", row_height=26)


def show_passed_over(columns: Sequence[str]) -> None:
    """Name the score's other visits, if the file has any."""
    if columns:
        show.caption(f"Not used: {listed(map(quoted, columns), most=8)}.")


def _show_histograms(table: Table, scoring: Scoring, missing: Mapping[str, list]) -> None:
    visits = {"Baseline": scoring.baseline, "Follow-up": scoring.follow_up, "Score": scoring.score}
    visits["Change"] = [] if scoring.change is None else [scoring.change]
    values = {
        (visit, *names): readable_numbers(table.frame, names, missing) for visit, names in visits.items() if names
    }
    for place, (column, figure) in enumerate(zip(st.columns(2), score_histograms(values), strict=False)):
        with column:
            show.figure_only(figure, f"histogram {place}")
