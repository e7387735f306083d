"""Assess reliable change: norms from a control group."""

import numpy as np
import streamlit as st

from mic_core.battery.norms import Controls
from mic_core.battery.outliers import OutlierError
from mic_core.battery.pairing import names_of_tests
from mic_core.battery.pipeline import battery_norms, file_scores
from mic_core.errors import listed, quoted
from mic_core.examples import CONTROLS, CONTROLS_BETTER
from mic_core.patients.suggest import visit_pairs
from mic_core.reports.battery.charts import controls_plot
from mic_core.specs.battery import BatterySpec, ScoreFile
from mic_core.tables.table import Table, locate
from mic_core.ui import show, state
from mic_core.ui.battery.files import PICKER_WIDTH, Retest, choose_retest, file_choices, save_norms
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.upload import pick_file
from mic_core.ui.forms import fields, questions
from mic_core.ui.forms.draft import Choice

_WAYS = {"higher": "Higher is better", "lower": "Lower is better"}


def control_norms(*, no_baseline: bool) -> tuple[BatterySpec, Controls] | None:
    """The spec so far, and the norms that it gives."""
    twice, columns = ("", "a column") if no_baseline else (" tested twice", "a baseline and a retest column")
    upload = pick_file("controls", f"Control group: healthy people{twice}, a row each", [CONTROLS])
    if (table := upload.table) is None:
        st.info(f"Upload the controls, with {columns} for each test, or open the example.")
        return None
    if (chosen := _choose_tests(upload, table, no_baseline)) is None:
        return None
    names, outlier = names_of_tests(list(chosen)), None
    pairs = {
        name: (first,) if no_baseline else (first, retest)
        for name, (first, (retest, _)) in zip(names, chosen.items(), strict=True)
    }
    tests = {name: {"better": better} for name, (_, better) in zip(names, chosen.values(), strict=True)}
    with questions.asking(upload):
        spec = BatterySpec(tests=tests, controls=file_choices(upload, table, pairs), no_baseline=no_baseline)
        try:
            controls = state.remember("control norms", spec, lambda _: battery_norms(spec, table))
        except OutlierError as error:
            outlier = error
            raise
        assert isinstance(controls, Controls)
        _save_norms(controls, no_baseline)
        return spec, controls
    if outlier:
        scores, rows = file_scores(table, ScoreFile(**spec.controls))
        where = f"In the file: {listed(locate(rows, row) for row in outlier.rows[:1000])}."
        with st.container(width=560):
            if no_baseline:
                show.caption(where)
            else:
                show.chart(
                    controls_plot(names[outlier.test], scores[:, :, outlier.test], outlier.rows), "outlier", where
                )
    return None


def _save_norms(controls: Controls, no_baseline: bool) -> None:
    """Norms from one visit get a name of their own, so that they never replace the file of those from two."""
    if no_baseline:
        about = "These come from one visit, so they only serve people with no baseline."
        save_norms(lambda: controls.battery, "battery-norms-no-baseline.csv", about=about)
    else:
        save_norms(lambda: controls.battery)


def _choose_tests(upload: Upload, table: Table, no_baseline: bool) -> dict[str, tuple[str, str]] | None:
    """The retest column and the better direction for each baseline column, once all are chosen."""
    draft, names = upload.draft, list(dict.fromkeys(table.frame.columns))
    if (visit := Retest("", names, {}) if no_baseline else choose_retest(upload, names)) is None:
        return None
    partners = dict(visit_pairs(visit.names))
    if upload.saved:
        directions = upload.saved["better"]
        suggested = [columns[0] for columns in upload.saved["columns"].values()]
    else:
        directions = CONTROLS_BETTER if upload.example_draft else ()
        suggested = list(partners)
    preset = dict(zip(suggested, directions, strict=False))
    partners |= {columns[0]: columns[1] for columns in visit.saved.values() if len(columns) == 2}
    baselines = draft.choice("baseline columns", start=suggested)

    def rows() -> list[tuple[str, Choice, Choice]]:
        return [
            (
                name,
                draft.choice("retest column", (name, visit.key, partners.get(name)), partners.get(name)),
                draft.choice("better", name, preset.get(name)),
            )
            for name in baselines.get()
        ]

    ready = bool(rows()) and all((no_baseline or retest.get()) and better.get() for _, retest, better in rows())
    with st.container():
        if not ready:
            st.info("Check the controls' columns, and say which way is better on each test.")
    with st.expander("The controls' tests", not ready):
        label = "Score columns" if no_baseline else "Baseline columns"
        fields.columns(baselines, label, table, names, "One for each test. Remove one to leave it out.")
        for name, retest, better in rows():
            with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
                if not no_baseline:
                    label = show.markdown(f"Retest of {quoted(name)}")
                    fields.column(retest, label, table, names, "The same test, taken again.", width=PICKER_WIDTH)
                help = "Lower is better for times, errors and symptoms. This is never guessed."
                label = show.markdown(f"Better on {quoted(name)}")
                fields.radio(better, label, _WAYS, help, label_visibility="visible" if no_baseline else "collapsed")
        if unanswered := [better for _, _, better in rows() if better.get() is None]:
            help = "Mark the tests on which lower is better first, such as times and errors."
            st.button("Higher is better on the rest", help=help, on_click=_answer_higher, args=(unanswered,))
    return {name: (retest.get(), better.get()) for name, retest, better in rows()} if ready else None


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
