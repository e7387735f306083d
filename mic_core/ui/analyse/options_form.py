"""Analyse a study, step 3: reliabilities, subgroups and intervals."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mic_core.mic.answers import non_answers
from mic_core.mic.bootstrap import Resampling
from mic_core.specs.base import Scoring
from mic_core.tables.columns import category_column
from mic_core.tables.suggest import Suggestions
from mic_core.tables.table import Table
from mic_core.tables.typed import typed_number
from mic_core.ui import state
from mic_core.ui.inputs import anchor_reliability_field, labelled, number_field
from mic_core.ui.upload import Upload
from mic_core.words.mic import answer_name


@dataclass(frozen=True, eq=False)
class Options:
    resampling: Resampling
    anchor_reliability: float | None
    score_reliability: float | None
    subgroup: str | None
    leave_out: list[Any]
    item_resamples: int | None
    """None leaves out the item-level analysis."""


def options_form(
    upload: Upload, table: Table, likely: Suggestions, scoring: Scoring, anchor: str, key: Callable[[str], str]
) -> Options:
    preset, item_level = upload.choices, False
    if scoring.has_items:
        help = (
            "Fits factor models to the items, for the anchor's reliability, its present-state bias and the latent MIC."
        )
        label = "Item-level analysis: estimate the anchor's reliability from the items"
        item_level = st.toggle(label, preset.get("item_level", False), help=help, **state.kept(key("item level")))
    left, middle, right = st.columns(3)
    with left:
        start = preset.get("anchor_reliability")
        anchor_text = anchor_reliability_field(key(f"reliability of {anchor}"), start, disabled=item_level)
    with middle:
        help = "From 0 to 1, at baseline. It adds the smallest detectable change and the model-based MIC."
        unknown = "Cronbach's alpha" if scoring.has_items else "Unknown"
        kept = state.kept(key(f"reliability of {scoring.columns[0]}"))
        score_text = number_field(
            "Score reliability", preset.get("score_reliability"), help, placeholder=unknown, **kept
        )
    with right:
        names = [name for name in likely.groupings if name not in (anchor, *scoring.columns)]
        help, start = "Repeats the analysis within each subgroup, and compares them.", preset.get("subgroup")
        subgroup: str | None = st.selectbox(
            "Split by subgroup",
            [None, *names],
            names.index(start) + 1 if start in names else 0,
            lambda name: "No split" if name is None else labelled(table)(name),
            help=help,
            placeholder="No split",
            **state.kept(key("subgroup")),
        )
        leave_out = [] if subgroup is None else _leave_out(table, subgroup, key(f"leave out {subgroup}"))

    with st.expander("Intervals and missing-value codes"):
        columns = st.columns(4)
        help = "More resamples give steadier intervals. 0 gives none."
        n_resamples = columns[0].selectbox(
            "Resamples", (0, 500, 1000, 2000, 5000, 10000), 3, help=help, **state.kept("resamples")
        )
        help = "How often such an interval should hold the true value."
        level = columns[1].selectbox(
            "Confidence level", (0.9, 0.95, 0.99), 1, "{:.0%}".format, help=help, **state.kept("level")
        )
        seed = columns[2].number_input(
            "Seed", 0, 10**9, help="The same seed gives the same intervals.", **state.kept("resampling seed")
        )
        help = "Each of these fits the item models again. Use 1,000 for a paper."
        item_resamples = columns[3].selectbox(
            "Item-level resamples",
            (0, 200, 500, 1000, 2000),
            1,
            help=help,
            disabled=not item_level,
            **state.kept("item resamples"),
        )
        st.multiselect(
            "Other values that mean missing in the score columns",
            [],
            accept_new_options=True,
            placeholder="Type a code, such as 99",
            help=(
                "Codes far from the other values are found for you. One inside the scale's range has to be named here."
            ),
            **state.kept(upload.key("codes")),
        )
    return Options(
        Resampling(n_resamples, level, seed),
        None if item_level else typed_number(anchor_text, "Anchor reliability"),
        typed_number(score_text, "Score reliability"),
        subgroup,
        leave_out,
        item_resamples if item_level else None,
    )


def _leave_out(table: Table, subgroup: str, key: str) -> list[Any]:
    groups, labels = category_column(table.frame, subgroup), table.value_labels.get(subgroup, {})
    unknown = non_answers(groups, labels)
    return st.multiselect(
        "Subgroups to leave out",
        groups.values,
        [value for value, group in zip(groups.values, groups.keys, strict=True) if group in unknown],
        lambda value: answer_name(value, labels),
        placeholder="None",
        help="Values that only mean unknown. Those patients still count in the whole study.",
        **state.kept(key),
    )
