"""Assess reliable change: typed norms and one person's scores, with the buttons around their table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.battery.norms import Measure, estimate_norms, paired_scores
from mic_core.battery.norms_file import NORM_COLUMNS, battery_from_frame, unused_headings
from mic_core.documents.battery import Origin
from mic_core.documents.blocks import Text
from mic_core.errors import listed, quoted
from mic_core.examples import ATHLETE, CONTROLS
from mic_core.tables.reader import read_table
from mic_core.ui import fields, questions, show
from mic_core.ui.draft import Choice
from mic_core.ui.reliable_change.desk import Desk, get_desk
from mic_core.ui.reliable_change.sheet import MOST_RETESTS, SCORES, TITLES, Row, Sheet, as_row
from mic_core.ui.reliable_change.sources import Cases, Reference, save_norms
from mic_core.ui.sections import show_blocks
from mic_core.ui.upload import get_upload, pick_file

_EMPTY = Sheet([as_row({})] * 5)


@cache
def _example() -> Sheet:
    rows = read_table(ATHLETE.data).rename(columns={"retest": SCORES[1]}).to_dict("records")
    return Sheet([as_row(row, synthetic=True) for row in rows])


@cache
def _example_norms() -> list[list[float]]:
    healthy = read_table(CONTROLS.data)
    names = list(healthy.columns[1::2])
    controls = estimate_norms(paired_scores(healthy, names, list(healthy.columns[2::2])), names, [True] * len(names))
    return [_figures(measure) for measure in (*controls.battery, *battery_from_frame(read_table(ATHLETE.data)))]


def _figures(measure: Measure) -> list[float]:
    return [getattr(measure.norms, name) or np.nan for name in NORM_COLUMNS]


def _marked(measure: Measure) -> Measure:
    """Files of the first version carry no mark, so an example's norms are also known by their values."""
    known = np.isclose(_example_norms(), _figures(measure), rtol=1e-6).all(axis=1).any()
    return replace(measure, synthetic=True) if known else measure


def typed_norms(*, with_scores: bool) -> tuple[Reference | None, Cases | None]:
    """The table of tests, and the one person's scores in it."""
    desk = get_desk("typed", _example)
    place, buttons, notes = st.container(), st.container(horizontal=True, gap="xsmall"), st.container(gap="xsmall")
    with buttons:
        if with_scores:
            _person_buttons(desk)
        _load_norms(desk, notes)
        desk.button(
            "Start empty", "Clears the table. You can bring it back.", partial(desk.start_over, lambda _: _EMPTY)
        )
        desk.button("Show the example", ATHLETE.about, partial(desk.start_over, lambda _: _example()))
        _back_button(desk)
    columns = ["test", *desk.sheet.visits * with_scores, "better", *NORM_COLUMNS]
    with place:
        desk.edit(columns)
    with notes, show.problems():
        show_blocks([desk.note] if desk.note else [])
        _example_notice(desk, columns[1:])
        battery, rows, warning = desk.sheet.battery(with_scores=with_scores)
        if not battery:
            needs = "Each test needs a name, whether “higher” or “lower” is better, a baseline SD and a reliability."
            st.info(show.markdown(f"{needs} {warning}"))
            return None, None
        with buttons:
            save_norms(battery, warning)
        typed = {row["test"]: {name: row[name] for name in NORM_COLUMNS} for row in rows}
        reference = Reference(battery, Origin(typed=typed, warnings=[warning]), battery)
        cases = _person(desk, rows) if with_scores else None
        if with_scores and cases is None and warning:
            st.warning(show.markdown(warning))
        return reference, cases
    return None, None


def person_scores(battery: Sequence[Measure]) -> Cases | None:
    """A table of scores alone, for norms that come from controls."""
    desk = get_desk("scores")
    st.markdown(":small[The person's scores]")
    desk.edit(["test", *desk.sheet.visits], [measure.name for measure in battery])
    with st.container(horizontal=True, gap="xsmall"):
        _person_buttons(desk)
        _back_button(desk)
    with show.problems():
        return _person(desk, desk.sheet.rows[: len(battery)])
    return None


def _person(desk: Desk, rows: Sequence[Row]) -> Cases | None:
    if (found := desk.sheet.person(rows)) is None:
        st.info("Enter a baseline and a retest score on at least one test.")
        return None
    scores, person = found
    left = Sheet(rows).from_example(desk.sheet.visits)
    named = ["the scores"] if left and not Sheet(rows).has_work else [f"scores of {listed(left)}"] * bool(left)
    tests = [row["test"] for row in rows]
    return Cases(scores, tests, person, Origin(synthetic_scores=named), scores.tolist(), desk.answers)


def _person_buttons(desk: Desk) -> None:
    desk.button(
        "Add a retest",
        "Another column of scores, to follow this person over time. Each is judged against the baseline.",
        partial(desk.change, lambda sheet: replace(sheet, retests=min(sheet.retests + 1, MOST_RETESTS))),
        disabled=desk.sheet.retests == MOST_RETESTS,
    )
    with st.popover("Name and dates", help="Optional, for the report. They are in no link, log or saved norms."):
        _label(desk, "name", "Name or id", "Printed at the top of the report.")
        for visit in desk.sheet.visits:
            _label(desk, visit, f"{TITLES[visit]}: date", "Printed as you type it.")
    help = "Clears the scores, the name and the dates, and keeps the norms. You can bring them back."
    desk.button("Next person", help, partial(desk.start_over, Sheet.for_next_person))


def _label(desk: Desk, name: str, label: str, help: str) -> None:
    def put(text: str) -> None:
        desk.sheet = replace(desk.sheet, labels={**desk.sheet.labels, name: text})

    choice = Choice(f"{desk.name} label {name}", lambda: desk.sheet.labels.get(name), put)
    fields.text(choice, label, help, max_chars=80, width=280)


def _back_button(desk: Desk) -> None:
    if desk.earlier:
        help = "What you had typed before the table was cleared or replaced. What it holds now is kept too."
        desk.button("Bring back my table", help, desk.go_back, type="primary")


def _load_norms(desk: Desk, notes: DeltaGenerator) -> None:
    """The file is closed once it is in the table, so that the same one can be loaded again."""
    upload = get_upload("norms")
    help = "A file that was downloaded here, or one with the table's headings."
    with st.popover("Load norms", help=help, key=f"load norms {upload.uploader}"):
        pick_file("norms", "File of norms")
        if (table := upload.table) is None:
            return
        battery = questions.settled(upload, lambda: battery_from_frame(table.frame))
    if battery is None:
        notes.warning(show.markdown(f"{quoted(table.name)} was not loaded: see Load norms. The table is as it was."))
        return
    unused = listed(map(quoted, unused_headings(table.frame)), most=12)
    note = " ".join([f"Norms loaded from {quoted(table.name)}.", *table.notes])
    warning = f"These columns were not used: {unused}. Type in any norms that they hold."
    desk.start_over(lambda sheet: sheet.with_norms([*map(_marked, battery)]))
    desk.note = Text(f"{note} {warning}", "warning") if unused else Text(note, "note")
    upload.close()
    st.rerun()


def _example_notice(desk: Desk, columns: Sequence[str]) -> None:
    if not (left := desk.sheet.from_example([name for name in columns if name != "better"])):
        return
    if not desk.sheet.has_work:
        show.caption(ATHLETE.about if desk.sheet == _example() else "These norms are from a synthetic example.")
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        show.caption(f"Still from the synthetic example: {listed(left, most=2)}.")
        help = "Removes every number that the example left, and keeps yours."
        desk.button("Clear them", help, partial(desk.start_over, Sheet.without_example), type="tertiary")
        help = "In the rows that you edited, your numbers happen to be the same as the example's."
        desk.button("They are my own", help, partial(desk.change, Sheet.as_own), type="tertiary")
