"""Assess reliable change: the file of a group to assess."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from mic_core.battery.norms import Measure
from mic_core.battery.pairing import columns_for_tests
from mic_core.battery.person import score_names
from mic_core.errors import InputError, listed, quoted
from mic_core.examples import SQUAD
from mic_core.patients.suggest import split_visit
from mic_core.tables.headings import name_key
from mic_core.tables.row_labels import is_id_name
from mic_core.tables.table import Table
from mic_core.types import Codes
from mic_core.ui import show, state
from mic_core.ui.battery.files import PICKER_WIDTH, Retest, choose_retest, file_choices
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.upload import pick_file
from mic_core.ui.forms import fields, questions
from mic_core.ui.forms.draft import Choice
from mic_core.ui.forms.layout_form import PatientTable, layout_form, one_visit_form

_Test = tuple[Choice, ...]
"""Whether it is skipped, and its column at each visit."""


def group_choices(battery: Sequence[Measure], *, no_baseline: bool) -> dict[str, Any] | None:
    """The spec's `group`, once every test has its columns or is skipped."""
    upload = pick_file("group", "The group to assess", [SQUAD])
    needed = "a column" if no_baseline else "a baseline and a retest column"
    if upload.table is None:
        st.info(f"Upload the group, with {needed} for each test, or open the example.")
        return None
    if (rows := _rows(upload, upload.table, no_baseline)) is None:
        return None
    layout, where = rows
    table, wanted = layout.table, [measure.name for measure in battery]
    if (retest := choose_retest(upload, list(dict.fromkeys(table.frame.columns)))) is None:
        return None
    tests = _tests(upload, layout, wanted, retest, no_baseline)
    unpaired = [name for name, (skip, *visits) in tests.items() if not (skip.get() or all(v.get() for v in visits))]
    with st.container(gap="xsmall"):
        if unpaired:
            st.info(show.markdown(f"Choose {needed} for {listed(map(quoted, unpaired))}."))
        if 0 < len(unpaired) < len(tests):
            help = "The group is assessed on the other tests, and the report says so."
            st.button("Skip the tests without columns", help=help, on_click=_skip, args=([tests[n] for n in unpaired],))
    with st.expander("The group's columns", bool(unpaired)):
        person = _choose_columns(upload, layout, tests)
    if unpaired:
        return None
    pairs = {name: [visit.get() for visit in visits] for name, (skip, *visits) in tests.items() if not skip.get()}
    show.caption(listed((" against ".join(map(quoted, columns)) for columns in pairs.values()), most=2))
    if not pairs:
        st.info("Every test is skipped. Choose at least one.")
        return None
    return file_choices(upload, upload.table, pairs, person, layout.reshaping) | {"where": where}


def _rows(upload: Upload, table: Table, no_baseline: bool) -> tuple[PatientTable, Codes] | None:
    """A file with a row per visit is reshaped or, with no baseline, filtered. None until its visits are chosen."""
    saved = upload.saved
    if saved:
        upload.draft.choice("long", start=bool(saved.get("reshaping") or saved.get("where")))
        upload.draft.choice("reshaping", start=saved.get("reshaping"))
    _forget_visit_of_another_file(upload)
    try:
        if no_baseline:
            where = upload.saved_for_rows.get("where") or {column: [] for column in saved.get("where", {})}
            return PatientTable(table, {}, {}), one_visit_form(upload, table, where)
        return layout_form(upload, table), {}
    except InputError:
        with questions.asking(upload):
            raise
    return None


def _forget_visit_of_another_file(upload: Upload) -> None:
    """The visit to assess is chosen for one file, since the next may have a newer one."""
    draft = upload.draft
    chosen_for = draft.choice("file of the visit", start=upload.rows_key if upload.saved_for_rows else None)
    if chosen_for.get() != upload.rows_key:
        chosen_for.set(upload.rows_key)
        draft.choice("reshaping").part("follow_up").set(None)
        draft.current("one visit").set(None)


def _tests(
    upload: Upload, layout: PatientTable, wanted: Sequence[str], retest: Retest, no_baseline: bool
) -> dict[str, _Test]:
    """A test that was skipped for want of columns comes back when a corrected file has them."""
    draft, visits = upload.draft, score_names(no_baseline)
    skipped = upload.saved_for_rows.get("skipped", ())
    tests = {}
    for name, columns in _likely_columns(layout, wanted, retest, no_baseline).items():
        skip = draft.choice("skipped", (name, bool(columns)), True if name in skipped else None)
        scope = (name, retest.key, bool(layout.reshaping), columns)
        pickers = [
            draft.choice(f"{visit} column", scope, columns[place] if columns else None)
            for place, visit in enumerate(visits)
        ]
        tests[name] = (skip, *pickers)
    return tests


def _likely_columns(
    layout: PatientTable, wanted: Sequence[str], retest: Retest, no_baseline: bool
) -> dict[str, tuple[str, ...]]:
    """Each test's columns in the loaded choices, or else those with its name. Empty if there are none."""
    size, names = len(score_names(no_baseline)), retest.names
    pairs = state.remember("group pairs", (wanted, names), lambda _: columns_for_tests(wanted, names))
    named: Mapping[str, tuple[str, ...]] = {name: (name,) for name in names} if no_baseline else layout.pairs
    own = {name_key(name): columns for name, columns in named.items()}
    saved = {name: tuple(columns) for name, columns in retest.saved.items() if len(columns) == size}
    return {
        name: saved.get(name) or own.get(name_key(name)) or (pair or ())[-size:]
        for name, pair in zip(wanted, pairs, strict=True)
    }


def _choose_columns(upload: Upload, layout: PatientTable, tests: dict[str, _Test]) -> str | None:
    """Returns the column of ids."""
    table, names = layout.table, list(dict.fromkeys(layout.table.frame.columns))
    likely = layout.reshaping.get("id") or state.remember("group id", upload.identity, lambda _: _likely_id(table))
    ids = upload.draft.choice("id", layout.reshaping.get("id"), upload.saved.get("id") if upload.saved else likely)
    person = fields.column(ids, "Name or id", table, names, "It labels each person's results.", empty="Row numbers")
    for name, (skip, *visits) in tests.items():
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            for choice, visit in zip(visits, score_names(len(visits) == 1), strict=True):
                label, help = show.markdown(f"{quoted(name)}, {visit}", quotes=False), "The column with this score."
                fields.column(choice, label, table, names, help, disabled=bool(skip.get()), width=PICKER_WIDTH)
            fields.tick(skip, show.markdown(f"Skip {quoted(name)}"), "Assess the group without this test.")
    return person


def _skip(tests: Sequence[_Test]) -> None:
    for skip, *_ in tests:
        skip.set(True)


def _likely_id(table: Table) -> str | None:
    """A column that is named like one, or else a first column whose values mostly differ and name no visit."""
    names, first = table.frame.columns, table.frame.iloc[:, 0]
    distinct = first.nunique() > 0.8 * first.count() and split_visit(str(names[0]))[1] is None
    return next(filter(is_id_name, names), names[0] if distinct else None)
