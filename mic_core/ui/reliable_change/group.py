"""Assess reliable change: the file of a group to assess."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from mic_core.battery.norms import Measure
from mic_core.battery.pairing import columns_for_tests
from mic_core.documents.battery import Origin
from mic_core.errors import listed, quoted
from mic_core.examples import SQUAD
from mic_core.tables.columns import get_column
from mic_core.tables.ids import is_id_name
from mic_core.tables.suggest import split_visit
from mic_core.tables.table import FILE_ROW, Table
from mic_core.ui import fields, questions, show, state
from mic_core.ui.draft import Choice
from mic_core.ui.reliable_change.columns import PICKER_WIDTH, file_scores, is_synthetic
from mic_core.ui.reliable_change.sources import Cases
from mic_core.ui.upload import Upload, pick_file

_Test = tuple[Choice, Choice, Choice]
"""Whether it is skipped, and its two columns."""


def group_scores(battery: Sequence[Measure]) -> Cases | None:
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
    with questions.asking(upload):
        if not pairs:
            raise questions.Unfinished("Every test is skipped. Choose at least one.")
        if person is not None:
            get_column(table.frame, person)
        found = file_scores(upload, table, list(pairs.values()), "group", person)
        skipped = listed((quoted(name) for name in tests if name not in pairs), most=50)
        origin = Origin(
            {"Group": table},
            {"Group": pairs},
            synthetic_scores=["the group's scores"] * is_synthetic(table),
            notes=[*found.notes, f"Skipped for this group: {skipped}." * bool(skipped)],
        )
        ids = state.remember("group ids", found.identity, lambda _: _ids(found.rows, person))
        answers = upload.draft.choice("implausible scores", table.digest, {}).get()
        return Cases(found.scores, list(pairs), ids, origin, found.identity, answers)
    return None


def _tests(upload: Upload, table: Table, wanted: Sequence[str]) -> dict[str, _Test]:
    """A test that was skipped for want of columns comes back when a corrected file has them."""
    draft, names = upload.draft, list(dict.fromkeys(table.frame.columns))
    likely = state.remember("group pairs", (wanted, names), lambda _: columns_for_tests(wanted, names))
    return {
        name: (
            draft.choice("skipped", (name, pair)),
            draft.choice("baseline column", name, pair and pair[0]),
            draft.choice("retest column", name, pair and pair[1]),
        )
        for name, pair in zip(wanted, likely, strict=True)
    }


def _choose_columns(upload: Upload, table: Table, tests: dict[str, _Test]) -> str | None:
    """Returns the column of ids."""
    names = list(dict.fromkeys(table.frame.columns))
    ids = upload.draft.choice("id", start=state.remember("group id", upload.identity, lambda _: _likely_id(table)))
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


def _ids(rows: pd.DataFrame, person: str | None) -> list[Any]:
    numbers = pd.Series([f"row {row if rows.index.name == FILE_ROW else row + 1}" for row in rows.index], rows.index)
    ids = numbers if person is None else get_column(rows, person).astype(object).fillna(numbers)
    return [int(id) if isinstance(id, float) and id.is_integer() else id for id in ids]
