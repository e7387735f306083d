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
from mic_core.ui.reliable_change.columns import file_scores, is_synthetic
from mic_core.ui.reliable_change.sources import Cases
from mic_core.ui.upload import Upload, pick_file

_Test = tuple[Choice, Choice, Choice]
"""Whether it is skipped, and its two columns."""


def group_scores(battery: Sequence[Measure]) -> Cases | None:
    upload = pick_file("group", "The group to assess: a row for each person", [SQUAD])
    if (table := upload.table) is None:
        st.info("Upload the group, with a baseline and a retest column for each test, or open the example.")
        return None
    person, tests = _choose_columns(upload, table, [measure.name for measure in battery])
    if unpaired := _unpaired(tests):
        st.info(show.markdown(f"Choose a baseline and a retest column for {listed(map(quoted, unpaired))}."))
        if len(unpaired) < len(tests):
            help = "The group is assessed on the other tests, and the report says so."
            st.button("Skip the tests without columns", help=help, on_click=_skip, args=([tests[n] for n in unpaired],))
        return None
    pairs = {name: (first.get(), second.get()) for name, (skip, first, second) in tests.items() if not skip.get()}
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


def _choose_columns(upload: Upload, table: Table, wanted: Sequence[str]) -> tuple[str | None, dict[str, _Test]]:
    draft, names = upload.draft, list(dict.fromkeys(table.frame.columns))
    likely = state.remember(
        "group pairs", (wanted, names), lambda _: (columns_for_tests(wanted, names), _likely_id(table))
    )
    tests = {
        name: (
            draft.choice("skipped", name),
            draft.choice("baseline column", name, pair and pair[0]),
            draft.choice("retest column", name, pair and pair[1]),
        )
        for name, pair in zip(wanted, likely[0], strict=True)
    }
    used = [
        f"{quoted(first.get())} to {quoted(second.get())}" for skip, first, second in tests.values() if not skip.get()
    ]
    title = "The group's columns" + f": {listed(used, most=1)}" * bool(used and not _unpaired(tests))
    with st.expander(show.markdown(title), bool(_unpaired(tests)), key=draft.key("columns")):
        help = "It labels each person's row of results."
        person = fields.column(
            draft.choice("id", start=likely[1]), "Name or id", table, names, help, empty="Row numbers"
        )
        for name, (skip, *visits) in tests.items():
            for place, choice, visit in zip(st.columns(2), visits, ("baseline", "retest"), strict=True):
                with place:
                    label = show.markdown(f"{quoted(name)}, {visit}", quotes=False)
                    fields.column(choice, label, table, names, "The column with this score.", disabled=bool(skip.get()))
            fields.tick(skip, show.markdown(f"Skip {quoted(name)}"), "Assess the group without this test.")
    return person, tests


def _unpaired(tests: dict[str, _Test]) -> list[str]:
    return [name for name, (skip, first, second) in tests.items() if not (skip.get() or (first.get() and second.get()))]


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
    return list(numbers if person is None else get_column(rows, person).astype(object).fillna(numbers))
