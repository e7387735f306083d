"""Analyse a study, step 1: the file's layout, and the columns that make the score."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from mic_core.errors import InputError, quoted
from mic_core.specs.base import Scoring
from mic_core.tables.columns import category_column
from mic_core.tables.reshape import widen
from mic_core.tables.suggest import Suggestions, pair_by_name
from mic_core.tables.table import Table
from mic_core.ui import state
from mic_core.ui.inputs import labelled, pick_column, pick_pairs
from mic_core.ui.upload import Upload
from mic_core.words.mic import answer_name

_TOTALS, _ITEMS, _CHANGE = "Baseline and follow-up", "Items at both visits", "A change score"
_MOST_VISITS = 200


def layout_form(upload: Upload, table: Table) -> tuple[Table | None, dict[str, Any]]:
    """The table with a row per patient, and the choices that reshaped it."""
    long_help = "Switch this on if each patient has several rows, one for each visit."
    if not st.toggle("The file has a row per visit", help=long_help, **state.kept(upload.key("long"))):
        return table, {}
    names, columns = list(dict.fromkeys(table.frame.columns)), st.columns(4)
    with columns[0]:
        person = pick_column("Patient id", table, names, None, upload.key("id"), "The same in all rows of one patient.")
    with columns[1]:
        visit = pick_column("Visit column", table, names, None, upload.key("visit"), "Says which visit a row is.")
    visits = [] if visit is None else category_column(table.frame, visit).values
    if len(visits) > _MOST_VISITS:
        raise InputError(f"The column {quoted(visit)} has {len(visits):,} values. Choose one that names a few visits.")
    labels = table.value_labels.get(visit or "", {})
    first, second = (
        column.selectbox(
            label,
            visits,
            None,
            lambda value: answer_name(value, labels),
            help=help,
            **state.kept(upload.key(f"{label} {visit}")),
        )
        for column, label, help in (
            (columns[2], "Baseline visit", "The visit that change is counted from."),
            (columns[3], "Follow-up visit", "The visit at which patients rated their change."),
        )
    )
    if person is None or visit is None or first is None or second is None:
        return None, {}
    reshaping = {"id": person, "visit": visit, "baseline": first, "follow_up": second}
    return state.remember("wide", (upload.identity, reshaping), lambda _: widen(table, **reshaping)), reshaping


def score_form(upload: Upload, table: Table, likely: Suggestions, key: Callable[[str], str]) -> Scoring | None:
    start = 0 if likely.totals else 1 if likely.items else 2 if likely.change else 0
    mode = st.radio(
        "The file holds",
        (_TOTALS, _ITEMS, _CHANGE),
        start,
        horizontal=True,
        help="With items, the dashboard can also estimate the reliability of the score and of the anchor.",
        **state.kept(key("mode")),
    )
    chosen: dict[str, Any]
    if mode == _ITEMS:
        chosen = _items(table, likely, key)
    elif mode == _CHANGE:
        help = (
            "Follow-up minus baseline. If yours is the other way round, give the opposite answer on which way is "
            "better."
        )
        chosen = {"change": pick_column("Change score", table, likely.columns, likely.change, key("change"), help)}
    else:
        (left, right), starts = st.columns(2), likely.totals or (None, None)
        with left:
            first = pick_column(
                "Baseline score", table, likely.columns, starts[0], key("baseline"), "The score at the first visit."
            )
        with right:
            second = pick_column(
                "Follow-up score", table, likely.columns, starts[1], key("follow-up"), "The score at the later visit."
            )
        chosen = {"baseline": first, "follow_up": second}
    if not all(chosen.get(name, True) for name in ("baseline", "follow_up", "change")):
        return None
    columns = Scoring(**chosen).columns
    typed = st.session_state.get(upload.key("codes"), [])
    missing = {name: [*upload.missing.get(name, []), *typed] for name in columns if typed or name in upload.missing}
    return Scoring(**chosen, missing=missing, real={name: upload.real[name] for name in columns if name in upload.real})


def _items(table: Table, likely: Suggestions, key: Callable[[str], str]) -> dict[str, Any]:
    keys = {label: key(label) for label in ("Baseline items", "Follow-up items")}
    help = "Type part of a name to find the items, and select all matches at once."
    baseline, follow_up = pick_pairs(keys, table, likely.columns, likely.items, help)
    left, middle, right = st.columns([1, 2, 2])
    combine = left.radio(
        "Score", ("sum", "mean"), horizontal=True, help="How items make a score.", **state.kept(key("combine"))
    )
    prorate = middle.selectbox(
        "With missing items",
        (1.0, 0.9, 0.8, 0.75, 2 / 3, 0.5),
        format_func=lambda share: "No score" if share == 1 else f"Prorate if {share:.0%} are answered",
        help="Prorating fills a gap with the mean of the person's other items. A gap never counts as zero.",
        **state.kept(key("prorate")),
    )
    reverse = right.multiselect(
        "Reverse-keyed items",
        baseline,
        format_func=labelled(table),
        placeholder="None",
        help="Items that are worded the other way round, and not yet reversed in the file. Both visits are reversed.",
        **state.kept(key("reverse")),
    )
    if len(baseline) == len(follow_up) > 1:
        with st.expander(f"Check how the {len(baseline)} items pair up across visits"):
            pairs = pd.DataFrame({"Baseline item": baseline, "Follow-up item": pair_by_name(baseline, follow_up)})
            choose = st.column_config.SelectboxColumn(options=follow_up, required=True, help="Double-click to change.")
            options = {"disabled": ["Baseline item"], "column_config": {"Follow-up item": choose}}
            follow_up = list(
                state.kept_editor(key(f"pairs {hash((*baseline, *follow_up))}"), pairs, **options)["Follow-up item"]
            )
    share = None if prorate == 1 else prorate
    return {"baseline": baseline, "follow_up": follow_up, "combine": combine, "prorate": share, "reverse": reverse}
