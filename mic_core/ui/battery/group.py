"""Assess reliable change: the file of a group to assess."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from mic_core.battery.norms import Measure
from mic_core.battery.pairing import columns_for_tests
from mic_core.errors import listed, quoted
from mic_core.examples import SQUAD
from mic_core.patients.suggest import split_visit
from mic_core.tables.row_labels import is_id_name
from mic_core.tables.table import Table
from mic_core.ui import show, state
from mic_core.ui.battery.files import PICKER_WIDTH, file_choices
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.upload import pick_file
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice

_Test = tuple[Choice, Choice, Choice]
"""Whether it is skipped, and its two columns."""


def group_choices(battery: Sequence[Measure]) -> dict[str, Any] | None:
    """The spec's `group`, once every test has its columns or is skipped."""
    upload = pick_file("group", "The group to assess: a row for each person", [SQUAD])
    if (table := upload.table) is None:
        st.info("Upload the group, with a baseline and a retest column for each test, or open the example.")
        return None
    tests = _tests(upload, table, [measure.name for measure in battery])
    unpaired = [name for name, (skip, *visits) in tests.items() if not (skip.get() or all(v.get() for v in visits))]
    with st.container(gap="xsmall"):
        if unpaired:
            st.info(show.markdown(f"Choose a baseline and a retest column for {listed(map(quoted, unpaired))}."))
        if 0 < len(unpaired) < len(tests):
            help = "The group is assessed on the other tests, and the report says so."
            st.button("Skip the tests without columns", help=help, on_click=_skip, args=([tests[n] for n in unpaired],))
    with st.expander("The group's columns", bool(unpaired)):
        person = _choose_columns(upload, table, tests)
    if unpaired:
        return None
    pairs = {name: (first.get(), second.get()) for name, (skip, first, second) in tests.items() if not skip.get()}
    show.caption(listed((f"{quoted(first)} against {quoted(second)}" for first, second in pairs.values()), most=2))
    if not pairs:
        st.info("Every test is skipped. Choose at least one.")
        return None
    return file_choices(upload, table, pairs, person)


def _tests(upload: Upload, table: Table, wanted: Sequence[str]) -> dict[str, _Test]:
    """A test that was skipped for want of columns comes back when a corrected file has them."""
    draft, names = upload.draft, list(dict.fromkeys(table.frame.columns))
    likely = state.remember("group pairs", (wanted, names), lambda _: columns_for_tests(wanted, names))
    if saved := upload.saved.get("columns"):
        likely = [saved.get(name) for name in wanted]
    return {
        name: (
            draft.choice("skipped", (name, pair), True if saved and pair is None else None),
            draft.choice("baseline column", name, pair and pair[0]),
            draft.choice("retest column", name, pair and pair[1]),
        )
        for name, pair in zip(wanted, likely, strict=True)
    }


def _choose_columns(upload: Upload, table: Table, tests: dict[str, _Test]) -> str | None:
    """Returns the column of ids."""
    names = list(dict.fromkeys(table.frame.columns))
    likely = state.remember("group id", upload.identity, lambda _: _likely_id(table))
    ids = upload.draft.choice("id", start=upload.saved.get("id") if upload.saved else likely)
    person = fields.column(ids, "Name or id", table, names, "It labels each person's results.", empty="Row numbers")
    for name, (skip, *visits) in tests.items():
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            for choice, visit in zip(visits, ("baseline", "retest"), strict=True):
                label, help = show.markdown(f"{quoted(name)}, {visit}", quotes=False), "The column with this score."
                fields.column(choice, label, table, names, help, disabled=bool(skip.get()), width=PICKER_WIDTH)
            fields.tick(skip, show.markdown(f"Skip {quoted(name)}"), "Assess the group without this test.")
    return person


def _skip(tests: Sequence[_Test]) -> None:
    for skip, _, _ in tests:
        skip.set(True)


def _likely_id(table: Table) -> str | None:
    """A column that is named like one, or else a first column whose values mostly differ and name no visit."""
    names, first = table.frame.columns, table.frame.iloc[:, 0]
    distinct = first.nunique() > 0.8 * first.count() and split_visit(str(names[0]))[1] is None
    return next(filter(is_id_name, names), names[0] if distinct else None)
