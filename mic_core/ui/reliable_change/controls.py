"""Assess reliable change: norms from a control group."""

import numpy as np
import streamlit as st

from mic_core.battery.norms import Controls, estimate_norms
from mic_core.battery.outliers import OutlierError
from mic_core.battery.pairing import names_of_tests
from mic_core.charts.reliable_change import controls_plot
from mic_core.documents.battery import Origin
from mic_core.errors import listed, quoted
from mic_core.examples import CONTROLS
from mic_core.tables.suggest import visit_pairs
from mic_core.tables.table import Table, locate
from mic_core.ui import fields, questions, show, state
from mic_core.ui.draft import Choice
from mic_core.ui.reliable_change.columns import PICKER_WIDTH, FileScores, Pairs, file_scores, is_synthetic
from mic_core.ui.reliable_change.sources import Reference, save_norms
from mic_core.ui.upload import Upload, pick_file

_WAYS = {"higher": "Higher is better", "lower": "Lower is better"}


def control_norms() -> Reference | None:
    upload = pick_file("controls", "Control group: healthy people tested twice, a row each", [CONTROLS])
    if (table := upload.table) is None:
        st.info("Upload the controls, with a baseline and a retest column for each test, or open the example.")
        return None
    if (tests := _choose_tests(upload, table)) is None:
        return None
    pairs, directions = tests
    names, outlier = names_of_tests([first for first, _ in pairs]), None
    with questions.asking(upload):
        found = file_scores(upload, table, pairs, "controls")
        # Both hold for these very scores. A corrected file is asked about anew.
        keep, drop = (upload.draft.choice(name, found.identity).get() for name in ("keep", "drop"))
        identity = (found.identity, directions, keep, drop)
        options = {"keep": keep, "drop": drop, "synthetic": is_synthetic(table)}
        try:
            controls = state.remember(
                "control norms", identity, lambda _: estimate_norms(found.scores, names, directions, **options)
            )
        except OutlierError as error:
            outlier = error
            raise
        save_norms(controls.battery)
        columns = {"Controls": dict(zip(names, pairs, strict=True))}
        return Reference(controls, Origin({"Controls": table}, columns, notes=found.notes), identity)
    if outlier:
        _show_outlier(outlier, found, names[outlier.test])
    return None


def _show_outlier(error: OutlierError, found: FileScores, name: str) -> None:
    where = listed(locate(found.rows, row) for row in error.rows[:1000])
    with st.container(width=560):
        show.chart(controls_plot(name, found.scores[:, :, error.test], error.rows), "outlier", f"In the file: {where}.")


def _choose_tests(upload: Upload, table: Table) -> tuple[Pairs, list[bool]] | None:
    """Each baseline column has its own retest and direction, so a change to one test never moves another's."""
    draft, names = upload.draft, list(dict.fromkeys(table.frame.columns))
    partners = dict(visit_pairs(names))
    preset = dict(zip(partners, upload.choices.get("better", []), strict=False))
    baselines = draft.choice("baseline columns", start=list(partners))

    def rows() -> list[tuple[str, Choice, Choice]]:
        return [
            (
                name,
                draft.choice("retest column", name, partners.get(name)),
                draft.choice("better", name, preset.get(name)),
            )
            for name in baselines.get()
        ]

    ready = bool(rows()) and all(retest.get() and better.get() for _, retest, better in rows())
    with st.container():
        if not ready:
            st.info("Check the controls' columns, and say which way is better on each test.")
    with st.expander("The controls' tests", not ready):
        fields.columns(baselines, "Baseline columns", table, names, "One for each test. Remove one to leave it out.")
        for name, retest, better in rows():
            with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
                label = show.markdown(f"Retest of {quoted(name)}")
                fields.column(retest, label, table, names, "The same test, taken again.", width=PICKER_WIDTH)
                help = "Lower is better for times, errors and symptoms. This is never guessed."
                label = show.markdown(f"Better on {quoted(name)}")
                fields.radio(better, label, _WAYS, help, label_visibility="collapsed")
        if unanswered := [better for _, _, better in rows() if better.get() is None]:
            help = "Mark the tests on which lower is better first, such as times and errors."
            st.button("Higher is better on the rest", help=help, on_click=_answer_higher, args=(unanswered,))
    if not ready:
        return None
    return [(name, retest.get()) for name, retest, _ in rows()], [better.get() == "higher" for _, _, better in rows()]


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
