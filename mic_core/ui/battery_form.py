"""Assess reliable change: the norms, and the scores of one person or a group."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mic_core.battery.norms import (
    BETTER,
    NORM_COLUMNS,
    Controls,
    Measure,
    battery_from_frame,
    battery_to_frame,
    estimate_norms,
    paired_scores,
)
from mic_core.errors import quoted
from mic_core.examples import ATHLETE, CONTROLS, SQUAD
from mic_core.report.battery_words import NORM_HEADINGS
from mic_core.tables.columns import get_column
from mic_core.tables.export import to_csv
from mic_core.tables.reader import read_table
from mic_core.tables.suggest import columns_for_test, name_of_test, pair_by_name, visit_pairs
from mic_core.tables.table import Table
from mic_core.types import Array
from mic_core.ui import questions, show, state
from mic_core.ui.score_form import labelled, pick_column
from mic_core.ui.study_form import better_radio
from mic_core.ui.upload import Upload, get_upload, pick_file, preview

_SCORES = ["baseline", "retest"]
_HELP = {
    "baseline": "The person's first score.",
    "retest": "Their later score. Leave it empty if they missed the test.",
    "mean_1": "The reference group's mean at its first test.",
    "sd_1": "The reference group's SD at its first test. Required.",
    "reliability": "The reference group's test-retest correlation, between 0 and 1. Required.",
    "mean_2": "Its mean at retest, which allows for practice. Optional.",
    "sd_2": "Its SD at retest. Optional.",
    "n": "The number of people in the reference group. Optional.",
}


@dataclass(frozen=True, eq=False)
class Reference:
    norms: Sequence[Measure] | Controls
    files: dict[str, Table] = field(default_factory=dict)
    note: str = ""

    @property
    def battery(self) -> Sequence[Measure]:
        return self.norms.battery if isinstance(self.norms, Controls) else self.norms


def _editor(key: str, frame: pd.DataFrame, columns: Sequence[str], **options: Any) -> pd.DataFrame:
    config: dict[str, Any] = {
        name: st.column_config.NumberColumn(NORM_HEADINGS.get(name, name.capitalize()), help=help, format="plain")
        for name, help in _HELP.items()
    }
    config["test"] = st.column_config.TextColumn("Test", help="Any name.", width=150)
    config["better"] = st.column_config.SelectboxColumn(
        "Better", options=list(BETTER), help="Which way is better on this test."
    )
    return state.kept_editor(key, frame, column_config=config, column_order=columns, placeholder="", **options)


def _save_norms(battery: Sequence[Measure]) -> None:
    help = "A CSV without any person's scores, to load again next time."
    show.download("Download these norms", lambda: to_csv(battery_to_frame(battery)), "battery-norms.csv", help=help)


def typed_norms(*, with_scores: bool) -> tuple[Reference, Array] | None:
    """The table of tests, and the one person's scores in it."""
    place, buttons = st.container(), st.container(horizontal=True)
    upload, example = get_upload("norms"), read_table(ATHLETE.data).astype(dict.fromkeys(_HELP, float))
    tables = st.session_state.setdefault("battery tables", {"count": 0, "start": example, "file": None})

    def start_over(frame: pd.DataFrame) -> None:
        tables.update(count=tables["count"] + 1, start=frame)

    with buttons:
        with st.popover("Load norms", help="A file that was downloaded here, or one with the same columns."):
            pick_file("norms", "File of norms")
        st.button(
            "Start empty", help="Clears the table.", on_click=start_over, args=(example.iloc[:0].reindex(range(3)),)
        )
        st.button("Show the example", help=ATHLETE.about, on_click=start_over, args=(example,))
    with place:
        if upload.table is not None and tables["file"] is not upload.table:
            table = upload.table
            if battery := questions.settled(upload, lambda: battery_from_frame(table.frame)):
                tables["file"] = table
                start_over(battery_to_frame(battery).assign(baseline=np.nan, retest=np.nan))
        columns = ["test", "better", *(_SCORES if with_scores else []), *NORM_COLUMNS]
        frame = _editor(f"battery {tables['count']}", tables["start"], columns, num_rows="dynamic").dropna(how="all")
        if frame.empty:
            st.info("Fill in a row for each test. It needs a name, a direction, the baseline SD and the reliability.")
            return None
        keys = ["test", "sd_1", "reliability"]
        is_example = not frame[keys].astype(example[keys].dtypes).merge(example[keys]).empty
        show.caption(ATHLETE.about if is_example else "")
        battery = battery_from_frame(frame)
    with buttons:
        _save_norms(battery)
    note = "These norms include a synthetic example. Do not use this result for a real person." if is_example else ""
    return Reference(battery, note=note), frame[_SCORES].to_numpy(float).T[None]


def person_scores(battery: Sequence[Measure]) -> Array:
    names = [measure.name for measure in battery]
    frame = pd.DataFrame({"test": names, "baseline": np.nan, "retest": np.nan})
    return (
        _editor(f"person {hash(tuple(names))}", frame, ["test", *_SCORES], disabled=["test"], width=520)[_SCORES]
        .to_numpy(float)
        .T[None]
    )


def _scores(upload: Upload, table: Table, baseline: Sequence[str], retest: Sequence[str]) -> Array | None:
    def compute(_: object) -> Array:
        return paired_scores(table.frame, baseline, retest, missing=upload.missing, real=upload.real)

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
        baseline, retest = (
            column.multiselect(
                f"{visit} columns",
                names,
                [pair[place] for pair in visit_pairs(names)],
                labelled(table),
                wrap=True,
                help="One for each test. Columns pair up by name, or else in this order.",
                **state.kept(upload.key(visit)),
            )
            for place, (column, visit) in enumerate(zip(st.columns(2), ("Baseline", "Retest"), strict=True))
        )
        retest = pair_by_name(baseline, retest)
        scores = _scores(upload, table, baseline, retest) if baseline else None
        directions = None if scores is None else _directions(upload, names, baseline, retest)
    if scores is None or directions is None:
        st.info("Choose the controls' columns, and say which way is better on each test.")
        return None
    tests = [name_of_test(name) for name in baseline]
    controls = estimate_norms(scores, tests if len(set(tests)) == len(tests) else baseline, directions)
    _save_norms(controls.battery)
    note = (
        "These norms come from a synthetic example. Do not use this result for a real person." if upload.choices else ""
    )
    return Reference(controls, {"Controls": table}, note)


def _directions(upload: Upload, names: list[str], baseline: Sequence[str], retest: Sequence[str]) -> list[bool] | None:
    preset = dict(zip((pair[0] for pair in visit_pairs(names)), upload.choices.get("better", []), strict=False))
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
    likely = [columns_for_test(measure.name, names) for measure in battery]
    with st.expander(
        "The group's columns", not all(first for first, _ in likely) or not upload.source or not upload.source.about
    ):
        preview(upload, table)
        start = None if any(names[0] in pair for pair in likely) else names[0]
        help = "It labels each person's row of results."
        person = pick_column("Name or id", table, names, start, upload.key("id"), help, placeholder="Row numbers")
        chosen = []
        for measure, starts in zip(battery, likely, strict=True):
            for column, visit, start in zip(st.columns(2), _SCORES, starts, strict=True):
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
