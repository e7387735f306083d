"""Assess reliable change: typed norms and one person's scores, with the buttons around their table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, cast

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.battery.norms import Measure
from mic_core.battery.norms_file import NORM_COLUMNS, battery_from_frame, battery_to_frame, norm_columns
from mic_core.battery.person import person_table
from mic_core.battery.pipeline import battery_norms, norms_to_save, unfinished_tests
from mic_core.errors import listed, quoted
from mic_core.examples import ATHLETE
from mic_core.reports.battery.sentences import unfinished_warning
from mic_core.reports.blocks import Text
from mic_core.specs.battery import BatterySpec
from mic_core.specs.comparisons import WITH_NORMS, Comparison
from mic_core.tables.headings import unused_headings
from mic_core.tables.reader import read_table
from mic_core.ui import show
from mic_core.ui.battery.desk import Desk, get_desk, next_person
from mic_core.ui.battery.files import save_norms
from mic_core.ui.battery.sheet import MOST_RETESTS, SCORES, TITLES, Row, Sheet, as_row, typed_tests
from mic_core.ui.files.opened import get_upload
from mic_core.ui.files.upload import pick_file
from mic_core.ui.forms import fields, questions
from mic_core.ui.forms.draft import Choice
from mic_core.ui.result import show_blocks

_EMPTY = Sheet([as_row({})] * 5)


@cache
def _example() -> Sheet:
    rows = read_table(ATHLETE.data).rename(columns={"retest": SCORES[1]}).to_dict("records")
    return Sheet([as_row(row, synthetic=True) for row in rows])


def load_tests(tests: Mapping[str, Mapping[str, Any]]) -> None:
    """Put these norms in the table, in the place of those that it holds."""
    get_desk("typed", _example).start_over(lambda sheet: sheet.with_norms(tests))


def typed_norms(
    comparison: Comparison, *, with_scores: bool
) -> tuple[BatterySpec, Sequence[Measure], pd.DataFrame | None] | None:
    """The table of tests. Returns the spec so far, the tests that are ready, and the one person's scores."""
    desk = get_desk("typed", _example)
    place, buttons, notes = st.container(), st.container(horizontal=True, gap="xsmall"), st.container(gap="xsmall")
    with buttons:
        if with_scores:
            _person_buttons(desk, comparison)
        _load_norms(desk, notes)
        more = show.menu("More for the table")
        _back_button(desk)
    with more:
        help = "Clears the table. You can bring it back."
        st.button("Start empty", help=help, on_click=partial(desk.start_over, lambda _: _EMPTY))
        st.button("Show the example", help=ATHLETE.about, on_click=partial(desk.start_over, lambda _: _example()))
    scores = desk.sheet.score_columns(comparison) if with_scores else ()
    with place:
        desk.edit(["test", *scores, "better", *comparison.norms], comparison)
    with notes, show.problems():
        show_blocks([desk.note] if desk.note else [])
        _example_notice(desk, scores, comparison)
        if desk.sheet.undirected:
            _ask_direction(desk, desk.sheet.undirected[0])
            return None
        rows = desk.sheet.test_rows(with_scores=with_scores)
        spec = BatterySpec(tests=typed_tests(rows), no_baseline=not comparison.has_baseline) if rows else None
        if spec is None or not (battery := cast("Sequence[Measure]", battery_norms(spec, None))):
            needs = f"Each test needs a name, whether “higher” or “lower” is better, {comparison.norms_wanted}."
            st.info(show.markdown(f"{needs} {unfinished_warning(spec) if spec else ''}"))
            return None
        unfinished = unfinished_tests(spec)
        with more:
            about = "It has the norms for people with and without a baseline, and lacks rows that serve neither."
            save_norms(partial(norms_to_save, spec), about=about)
        ready = [row for row in rows if row["test"] not in unfinished]
        person = _person(desk, ready, comparison) if with_scores else None
        if with_scores and person is None and unfinished:
            st.warning(show.markdown(unfinished_warning(spec)))
        return spec, battery, person
    return None


def _ask_direction(desk: Desk, test: str) -> None:
    st.warning(show.markdown(f"Which way is better on {quoted(test)}? Its cell still holds the example's answer."))
    with st.container(horizontal=True, gap="xsmall"):
        for better, examples in (("higher", "memory or accuracy"), ("lower", "times, errors and symptoms")):
            change = partial(Sheet.with_direction, test=test, better=better)
            st.button(
                f"{better.capitalize()} is better", help=f"As for {examples}.", on_click=desk.change, args=(change,)
            )


def person_scores(battery: Sequence[Measure], comparison: Comparison) -> pd.DataFrame | None:
    """A table of scores alone, for norms that come from controls."""
    desk = get_desk("scores")
    st.markdown(":small[The person's scores]")
    columns = ["test", *desk.sheet.score_columns(comparison)]
    desk.edit(columns, comparison, [measure.name for measure in battery])
    with st.container(horizontal=True, gap="xsmall"):
        _person_buttons(desk, comparison)
        _back_button(desk)
    with show.problems():
        show_blocks([desk.note] if desk.note else [])
        return _person(desk, desk.sheet.rows[: len(battery)], comparison)
    return None


def _person(desk: Desk, rows: Sequence[Row], comparison: Comparison) -> pd.DataFrame | None:
    if (typed := desk.sheet.person(rows, comparison)) is None:
        other_way = f" If there is no baseline, choose *{WITH_NORMS.name}* above." if comparison.has_baseline else ""
        st.info(f"Enter {comparison.scores_wanted} on at least one test.{other_way}")
        return None
    synthetic = ""
    if left := Sheet(rows).from_example(desk.sheet.score_columns(comparison)):
        synthetic = f"scores of {listed(left)}" if Sheet(rows).has_work else "the scores"
    return person_table([row["test"] for row in rows], *typed, synthetic)


def _person_buttons(desk: Desk, comparison: Comparison) -> None:
    if comparison.has_baseline:
        st.button(
            "Add a retest",
            help="Another column of scores, to follow this person over time. Each is judged against the baseline.",
            on_click=partial(desk.change, lambda sheet: replace(sheet, retests=min(sheet.retests + 1, MOST_RETESTS))),
            disabled=desk.sheet.retests == MOST_RETESTS,
        )
    with st.popover("Name and dates", help="Optional, for the report. They are in no link, log or saved norms."):
        _label(desk, "name", "Name or id", "Printed at the top of the report.")
        for visit in desk.sheet.score_columns(comparison):
            label = f"{TITLES[visit]}: date" if comparison.has_baseline else "Date of the test"
            _label(desk, visit, label, "Printed as you type it.")
    help = "Clears the scores, the name and the dates, and keeps the norms. You can bring them back."
    st.button("Next person", help=help, on_click=next_person)


def _label(desk: Desk, name: str, label: str, help: str) -> None:
    def put(text: str) -> None:
        desk.sheet = replace(desk.sheet, labels={**desk.sheet.labels, name: text})

    key = f"{desk.name} sheet {desk.replacements} label {name}"
    choice = Choice(key, lambda: desk.sheet.labels.get(name), put)
    fields.text(choice, label, help, max_chars=80, width=280)


def _back_button(desk: Desk) -> None:
    if desk.earlier:
        help = "What you had typed before the table was cleared or replaced. What it holds now is kept too."
        st.button("Bring back my table", help=help, on_click=desk.go_back, type="primary")


def _load_norms(desk: Desk, notes: DeltaGenerator) -> None:
    """The file is closed once it is in the table, so that it can be loaded again. Answers about it end with it."""
    upload = get_upload("norms")
    help = "A file that was downloaded here, or one with the table's headings."
    with st.popover("Load norms", help=help, key=f"load norms {upload.uploader}"):
        pick_file("norms", "File of norms")
        if (table := upload.table) is None:
            return
        battery = None
        with questions.asking(upload):
            battery = battery_from_frame(table.frame)
    if battery is None:
        notes.warning(show.markdown(f"{quoted(table.name)} was not loaded: see Load norms. The table is as it was."))
        return
    unused = listed(map(quoted, unused_headings(table.frame.columns, norm_columns(table.frame.columns))), most=12)
    note = " ".join([f"Norms loaded from {quoted(table.name)}.", *table.notes])
    warning = f"These columns were not used: {unused}. Type in any norms that they hold."
    load_tests(battery_to_frame(battery).set_index("test").to_dict("index"))
    desk.note = Text(f"{note} {warning}", "warning") if unused else Text(note, "note")
    upload.close()
    upload.forget_choices()
    st.rerun()


def _example_notice(desk: Desk, scores: Sequence[str], comparison: Comparison) -> None:
    """Norms that are not shown count too: they are saved with the others, so they mark their test as synthetic."""
    if not (left := desk.sheet.from_example([*scores, *NORM_COLUMNS])):
        return
    if not desk.sheet.has_work:
        about = ATHLETE.about if desk.sheet == _example() else "These norms are from a synthetic example."
        whose = "This person's scores are on the left of the table, and healthy people's norms on the right."
        show.caption(f"{whose} {about}" if scores else about)
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        hidden = [name for name in NORM_COLUMNS if name not in comparison.norms]
        where = " The reliability and the retest's norms are only shown with a baseline."
        note = where if desk.sheet.from_example(hidden) else ""
        show.caption(f"Still from the synthetic example: {listed(left, most=2)}.{note}")
        help = "Removes every number that the example left, and keeps yours."
        st.button("Clear them", help=help, on_click=partial(desk.start_over, Sheet.without_example), type="tertiary")
        help = "In the rows that you edited, your numbers happen to be the same as the example's."
        st.button("They are my own", help=help, on_click=partial(desk.change, Sheet.as_own), type="tertiary")
