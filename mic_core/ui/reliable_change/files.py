"""Assess reliable change: the files of a control group, and of a group to assess."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from mic_core.battery.norms import (
    Measure,
    estimate_norms,
    paired_scores,
)
from mic_core.errors import quoted
from mic_core.examples import CONTROLS, SQUAD
from mic_core.tables.columns import get_column
from mic_core.tables.suggest import columns_for_test, name_of_test, pair_by_name, visit_pairs
from mic_core.tables.table import Table
from mic_core.types import Array
from mic_core.ui import questions, show, state
from mic_core.ui.inputs import better_radio, pick_column, pick_pairs
from mic_core.ui.reliable_change.table import SCORES, Reference, save_norms
from mic_core.ui.upload import Upload, pick_file, preview


def _scores(upload: Upload, table: Table, baseline: Sequence[str], retest: Sequence[str]) -> Array | None:
    def compute(_: object) -> Array:
        missing, real = (
            {name: said[name] for name in said if name in table.frame} for said in (upload.missing, upload.real)
        )
        return paired_scores(table.frame, baseline, retest, missing=missing, real=real)

    inputs = (upload.identity, baseline, retest, upload.missing, upload.real)
    return questions.settled(upload, lambda: state.remember(f"{upload.slot} scores", inputs, compute))


def control_norms() -> Reference | None:
    upload = pick_file("controls", "Control group: healthy people tested twice, a row each", [CONTROLS])
    if (table := upload.table) is None:
        st.info("Upload the controls, with a baseline and a retest column for each test, or open the example.")
        return None
    names = list(dict.fromkeys(table.frame.columns))
    with st.expander("The controls' tests", not upload.choices, key=upload.key("tests")):
        preview(upload, table)
        pairs = visit_pairs(names)
        keys = {f"{visit} columns": upload.key(visit) for visit in ("Baseline", "Retest")}
        help = "One for each test. Columns pair up by name, or else in this order."
        baseline, retest = pick_pairs(keys, table, names, pairs, help)
        retest = pair_by_name(baseline, retest)
        scores = _scores(upload, table, baseline, retest) if baseline else None
        directions = None if scores is None else _directions(upload, pairs, baseline, retest)
    if scores is None or directions is None:
        st.info("Choose the controls' columns, and say which way is better on each test.")
        return None
    tests = [name_of_test(name) for name in baseline]
    controls = estimate_norms(scores, tests if len(set(tests)) == len(tests) else baseline, directions)
    save_norms(controls.battery)
    return Reference(controls, {"Controls": table}, synthetic=bool(upload.choices))


def _directions(
    upload: Upload, pairs: list[tuple[str, str]], baseline: Sequence[str], retest: Sequence[str]
) -> list[bool] | None:
    preset = dict(zip((pair[0] for pair in pairs), upload.choices.get("better", []), strict=False))
    keys, found = [upload.key(f"better {name}") for name in baseline], []
    with st.container(gap="xxsmall"):
        for first, second, key in zip(baseline, retest, keys, strict=True):
            left, right = st.columns([3, 2], vertical_alignment="center")
            left.text(f"{first}  →  {second}")
            with right:
                label = show.markdown(f"Better on {quoted(first)}")
                found.append(better_radio(label, preset.get(first), key, label_visibility="collapsed"))
    if unanswered := {key: "higher" for key, better in zip(keys, found, strict=True) if better is None}:
        help = "Mark the tests on which lower is better first, such as times and errors."
        st.button("Higher is better on the rest", help=help, on_click=state.set_values, args=(unanswered,))
        return None
    return [bool(better) for better in found]


def group_scores(battery: Sequence[Measure]) -> tuple[Array, list[Any], Table] | None:
    """The scores, each person's id, and the file."""
    upload = pick_file("group", "The group to assess: a row for each person", [SQUAD])
    if (table := upload.table) is None:
        st.info("Upload the group, with a baseline and a retest column for each test, or open the example.")
        return None
    names = list(dict.fromkeys(table.frame.columns))
    pairs = visit_pairs(names)
    likely = [columns_for_test(measure.name, pairs) for measure in battery]
    with st.expander(
        "The group's columns", not all(first for first, _ in likely) or not upload.source or not upload.source.about
    ):
        preview(upload, table)
        start = None if any(names[0] in pair for pair in likely) else names[0]
        help = "It labels each person's row of results."
        person = pick_column("Name or id", table, names, start, upload.key("id"), help, placeholder="Row numbers")
        chosen = []
        for measure, starts in zip(battery, likely, strict=True):
            for column, visit, start in zip(st.columns(2), SCORES, starts, strict=True):
                with column:
                    label = show.markdown(f"{quoted(measure.name)}, {visit}", quotes=False)
                    key = upload.key(f"{measure.name} {visit}")
                    chosen.append(pick_column(label, table, names, start, key, "The column with this score."))
    columns = [name for name in chosen if name is not None]
    if len(columns) < len(chosen):
        st.info("Choose a baseline and a retest column for each test.")
        return None
    scores = _scores(upload, table, columns[::2], columns[1::2])
    rows = pd.Series(
        [f"row {row}" for row in table.frame.index] if table.frame.index.name else range(1, len(table.frame) + 1),
        table.frame.index,
    )
    ids = rows if person is None else get_column(table.frame, person).astype(object).fillna(rows)
    return None if scores is None else (scores, list(ids), table)
