"""Assess reliable change: norms from a control group."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from mic_core.battery.norms import Controls
from mic_core.battery.outliers import OutlierError
from mic_core.battery.pairing import names_of_tests, visit_pairs
from mic_core.battery.pipeline import battery_norms
from mic_core.battery.score_files import file_scores
from mic_core.errors import listed, quoted
from mic_core.examples import CONTROLS, CONTROLS_BETTER
from mic_core.reports.battery.charts import controls_plot
from mic_core.specs.battery import BatterySpec, ScoreFile
from mic_core.specs.comparisons import Comparison
from mic_core.tables.table import Table, locate
from mic_core.ui import show, state
from mic_core.ui.battery.files import (
    PICKER_WIDTH,
    Retest,
    Rows,
    choose_ids,
    choose_retest,
    choose_rows,
    file_choices,
    has_settled_retest,
    save_norms,
    saved_choices,
)
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.upload import pick_file
from mic_core.ui.forms import fields, questions
from mic_core.ui.forms.draft import Choice

_WAYS = {"higher": "Higher is better", "lower": "Lower is better"}
_MOST_LOCATED = 1000


@dataclass(frozen=True)
class _Test:
    """The choices about one test of the controls."""

    column: str
    """Its baseline, or its only column."""
    retest: Choice | None
    better: Choice

    @property
    def columns(self) -> list[str]:
        return [self.column] if self.retest is None else [self.column, self.retest.get()]

    @property
    def is_ready(self) -> bool:
        return all(self.columns) and bool(self.better.get())


def control_norms(comparison: Comparison) -> tuple[BatterySpec, Controls] | None:
    """The spec so far, and the norms that it gives."""
    label = f"Control group: healthy people who took the tests{comparison.how_often}"
    upload = pick_file("controls", label, [CONTROLS])
    if (table := upload.table) is None:
        wanted = f"{comparison.columns_wanted} for each test or a row per visit"
        st.info(f"Upload the controls, with {wanted}, or open the example.")
        return None
    if (rows := choose_rows(upload, table, comparison)) is None:
        return None
    visit = choose_retest(upload, rows, comparison) if comparison.has_baseline else Retest("", rows.names, {})
    if visit is None:
        return None
    tests = _tests(upload, rows, visit, comparison)
    ready = bool(tests) and all(test.is_ready for test in tests)
    with st.container():
        if not ready:
            st.info("Check the controls' columns, and say which way is better on each test.")
    with st.expander("The controls' tests", not ready):
        _choose_tests(upload, rows, tests, comparison)
        ids = _choose_ids(upload, rows)
    if not ready:
        return None
    if not has_settled_retest(upload, rows, visit, [[test.retest] for test in tests if test.retest]):
        return None
    by_name = dict(zip(_test_names(rows, tests), tests, strict=True))
    columns = {name: test.columns for name, test in by_name.items()}
    outlier = None
    with questions.asking(upload):
        spec = BatterySpec(
            tests={name: {"better": test.better.get()} for name, test in by_name.items()},
            controls=file_choices(upload, table, rows, columns, ids),
            no_baseline=not comparison.has_baseline,
        )
        try:
            controls = state.remember("control norms", spec, lambda _: battery_norms(spec, table))
        except OutlierError as error:
            outlier = error
            raise
        assert isinstance(controls, Controls)
        save_norms(lambda: controls.battery, comparison.norms_file_note, comparison.norms_file)
        return spec, controls
    if outlier:
        _show_outlier(outlier, spec, table)
    return None


def _test_names(rows: Rows, tests: list[_Test]) -> list[str]:
    """A test of a file with a row per visit keeps the name that it has there."""
    columns = [test.column for test in tests]
    in_long_file = {baseline: name for name, (baseline, _) in rows.layout.pairs.items()}
    return [in_long_file.get(column, name) for column, name in zip(columns, names_of_tests(columns), strict=True)]


def _choose_ids(upload: Upload, rows: Rows) -> list[str]:
    """The controls are never listed, so their ids only show whether anyone is in the file twice."""
    if rows.layout.reshaping:
        return []
    help = "It shows whether anyone is in the file twice."
    return choose_ids(upload, rows, "The controls' id", help, [], "Found by its heading")


def _show_outlier(outlier: OutlierError, spec: BatterySpec, table: Table) -> None:
    """Say where the controls in question are. One who has several rows is named by their id."""
    file = ScoreFile(**spec.controls)
    people = file_scores(table, file)
    positions = outlier.rows[:_MOST_LOCATED]
    if file.reshaping:
        ids = [people.labels[position] for position in positions]
        where = f"In the file, look for the id: {listed(map(quoted, ids))}."
    else:
        where = f"In the file: {listed(locate(people.rows, position) for position in positions)}."
    with st.container(width=560):
        if spec.comparison.has_baseline:
            name = list(file.columns)[outlier.test]
            show.chart(controls_plot(name, people.scores[:, :, outlier.test], outlier.rows), "outlier", where)
        else:
            show.caption(where)


def _first_columns(upload: Upload, rows: Rows, start: list[str] | None = None) -> Choice:
    """The choice of a column for each test. A file has other columns once it is reshaped."""
    return upload.draft.choice("baseline columns", bool(rows.layout.reshaping), start)


def _tests(upload: Upload, rows: Rows, visit: Retest, comparison: Comparison) -> list[_Test]:
    """The choices about each test."""
    draft = upload.draft
    partners = _reshaped_scores(rows) if rows.layout.reshaping else dict(visit_pairs(visit.names))
    saved = saved_choices(upload)
    if saved and bool(saved.get("reshaping")) == bool(rows.layout.reshaping):
        directions = saved["better"]
        suggested = [columns[0] for columns in saved["columns"].values()]
    else:
        directions = CONTROLS_BETTER if upload.example else ()
        suggested = list(partners)
    preset = dict(zip(suggested, directions, strict=False))
    partners |= {columns[0]: columns[1] for columns in visit.saved.values() if len(columns) == 2}
    tests = []
    for column in _first_columns(upload, rows, suggested).get():
        retest = None
        if comparison.has_baseline:
            partner = partners.get(column)
            retest = draft.choice("retest column", (column, visit.key, partner), partner)
        tests.append(_Test(column, retest, draft.choice("better", column, preset.get(column))))
    return tests


def _reshaped_scores(rows: Rows) -> dict[str, str]:
    """The retest column of each baseline column of numbers. What never changes, such as age, is no test."""
    frame = rows.layout.table.frame
    partners = {}
    for baseline, retest in rows.layout.pairs.values():
        both = frame[[baseline, retest]].dropna()
        is_numeric = all(map(pd.api.types.is_numeric_dtype, both.dtypes))
        if is_numeric and (both.iloc[:, 0] != both.iloc[:, -1]).any():
            partners[baseline] = retest
    return partners


def _choose_tests(upload: Upload, rows: Rows, tests: list[_Test], comparison: Comparison) -> None:
    table = rows.layout.table
    names = rows.names
    help = "One for each test. Remove one to leave it out."
    fields.columns(_first_columns(upload, rows), comparison.first_columns, table, names, help)
    for test in tests:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            if test.retest is not None:
                label = show.markdown(f"Retest of {quoted(test.column)}")
                fields.column(test.retest, label, table, names, "The same test, taken again.", width=PICKER_WIDTH)
            help = "Lower is better for times, errors and symptoms. This is never guessed."
            label = show.markdown(f"Better on {quoted(test.column)}")
            visibility = "visible" if test.retest is None else "collapsed"
            fields.radio(test.better, label, _WAYS, help, label_visibility=visibility)
    if unanswered := [test.better for test in tests if test.better.get() is None]:
        help = "Mark the tests on which lower is better first, such as times and errors."
        st.button("Higher is better on the rest", help=help, on_click=_answer_higher, args=(unanswered,))


def _answer_higher(choices: list[Choice]) -> None:
    for choice in choices:
        choice.set("higher")


def show_scatter(controls: Controls) -> None:
    show.caption("Each control's baseline against their retest. On the dotted line the two are equal.")
    figures = state.remember(
        "control charts",
        controls.battery,
        lambda _: [
            controls_plot(m.name, pairs)
            for m, pairs in zip(controls.battery, np.moveaxis(controls.scores, 2, 0), strict=True)
        ],
    )
    for start in range(0, len(figures), 3):
        show.charts(
            {f"controls-{start + 1 + place}": figure for place, figure in enumerate(figures[start : start + 3])},
            [1] * 3,
        )
