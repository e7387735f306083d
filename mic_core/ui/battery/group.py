"""Assess reliable change: the file of a group to assess."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from mic_core.battery.norms import Measure
from mic_core.battery.pairing import column_of_test, columns_for_tests
from mic_core.errors import listed, quoted
from mic_core.examples import SQUAD
from mic_core.patients.visit_names import split_visit
from mic_core.specs.comparisons import Comparison
from mic_core.tables.headings import name_key
from mic_core.tables.row_labels import is_id_name
from mic_core.tables.table import Table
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
    saved_for_rows,
)
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.upload import pick_file
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice
from mic_core.ui.forms.layout_form import PatientTable

_Test = tuple[Choice, ...]
"""Whether it is skipped, and its column at each visit."""


def group_choices(battery: Sequence[Measure], comparison: Comparison) -> dict[str, Any] | None:
    """The spec's `group`, once every test has its columns or is skipped."""
    upload = pick_file("group", "The group to assess", [SQUAD])
    needed = comparison.columns_wanted
    if (file := upload.table) is None:
        st.info(f"Upload the group, with {needed} for each test or a row per visit, or open the example.")
        return None
    if (rows := choose_rows(upload, file, comparison)) is None:
        return None
    wanted = [measure.name for measure in battery]
    if (retest := choose_retest(upload, rows, comparison, wanted)) is None:
        return None
    tests = _tests(upload, rows.layout, wanted, retest, comparison)
    unpaired = [name for name, (skip, *visits) in tests.items() if not (skip.get() or all(v.get() for v in visits))]
    with st.container(gap="xsmall"):
        if unpaired:
            st.info(show.markdown(f"Choose {needed} for {listed(map(quoted, unpaired))}."))
        if 0 < len(unpaired) < len(tests):
            help = "The group is assessed on the other tests, and the report says so."
            st.button("Skip the tests without columns", help=help, on_click=_skip, args=([tests[n] for n in unpaired],))
    with st.expander("The group's columns", bool(unpaired)):
        likely = state.remember("group id", upload.identity, lambda _: list(filter(None, [_likely_id(file)])))
        ids = choose_ids(upload, rows, "Name or id", "It labels each person's results.", likely, "Row numbers")
        _choose_columns(rows, tests, comparison)
    if unpaired:
        return None
    if not has_settled_retest(upload, rows, retest, [visits for skip, *visits in tests.values() if not skip.get()]):
        return None
    pairs = {name: [visit.get() for visit in visits] for name, (skip, *visits) in tests.items() if not skip.get()}
    show.caption(listed((" against ".join(map(quoted, columns)) for columns in pairs.values()), most=2))
    if not pairs:
        st.info("Every test is skipped. Choose at least one.")
        return None
    return file_choices(upload, file, rows, pairs, ids)


def _tests(
    upload: Upload, layout: PatientTable, wanted: Sequence[str], retest: Retest, comparison: Comparison
) -> dict[str, _Test]:
    """A test that was skipped for want of columns comes back when a corrected file has them."""
    draft = upload.draft
    skipped = saved_for_rows(upload).get("skipped", ())
    tests = {}
    for name, columns in _likely_columns(layout, wanted, retest, comparison).items():
        skip = draft.choice("skipped", (name, bool(columns)), True if name in skipped else None)
        scope = (name, retest.key, bool(layout.reshaping), columns)
        pickers = [
            draft.choice(f"{visit} column", scope, columns[place] if columns else None)
            for place, visit in enumerate(comparison.visits)
        ]
        tests[name] = (skip, *pickers)
    return tests


def _likely_columns(
    layout: PatientTable, wanted: Sequence[str], retest: Retest, comparison: Comparison
) -> dict[str, tuple[str, ...]]:
    """Each test's columns in the loaded choices, or else those with its name. Empty if there are none."""
    size = len(comparison.visits)
    names = retest.names
    pairs = state.remember("group pairs", (wanted, names), lambda _: columns_for_tests(wanted, names))
    single_columns = {name: (name,) for name in names}
    named: Mapping[str, tuple[str, ...]] = layout.pairs if comparison.has_baseline else single_columns
    own = {name_key(name): columns for name, columns in named.items()}
    saved = {name: tuple(columns) for name, columns in retest.saved.items() if len(columns) == size}
    if retest.key and not comparison.has_baseline:
        at_retest = {name_key(name): column_of_test(name, list(layout.table.frame.columns), names) for name in wanted}
        own = {name: (column,) for name, column in at_retest.items() if column} | own
    return {
        name: saved.get(name) or own.get(name_key(name)) or (pair or ())[-size:]
        for name, pair in zip(wanted, pairs, strict=True)
    }


def _choose_columns(rows: Rows, tests: dict[str, _Test], comparison: Comparison) -> None:
    table = rows.layout.table
    names = rows.names
    help = "The column with this score."
    for name, (skip, *visits) in tests.items():
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            for choice, visit in zip(visits, comparison.visits, strict=True):
                label = show.markdown(f"{quoted(name)}, {visit}", quotes=False)
                fields.column(choice, label, table, names, help, disabled=bool(skip.get()), width=PICKER_WIDTH)
            fields.tick(skip, show.markdown(f"Skip {quoted(name)}"), "Assess the group without this test.")


def _skip(tests: Sequence[_Test]) -> None:
    for skip, *_ in tests:
        skip.set(True)


def _likely_id(table: Table) -> str | None:
    """A column that is named like one, or else a first column whose values mostly differ and name no visit."""
    names, first = table.frame.columns, table.frame.iloc[:, 0]
    distinct = first.nunique() > 0.8 * first.count() and split_visit(str(names[0]))[1] is None
    return next(filter(is_id_name, names), names[0] if distinct else None)
