"""Analyse a study, step 2: the anchor, and the group of each of its answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from mic_core.errors import quoted
from mic_core.mic.answers import Answer, list_answers
from mic_core.mic.scoring import Scores
from mic_core.mic.study import anchor_answers
from mic_core.specs.base import Scoring
from mic_core.specs.study import DIRECTIONS
from mic_core.tables.columns import Categories
from mic_core.tables.suggest import Suggestions, likely_anchor
from mic_core.tables.table import Table
from mic_core.ui import show, state
from mic_core.ui.inputs import pick_column
from mic_core.ui.upload import Upload
from mic_core.words.mic import answer_name
from mic_core.words.numbers import Scale

_GROUPS = {"changed": "Changed", "unchanged": "Not changed", "left out": "Left out"}


@dataclass(frozen=True, eq=False)
class AnchorChoices:
    anchor: str
    direction: str
    answers: Categories
    groups: dict[str, list[Any]]


def anchor_form(
    upload: Upload, table: Table, likely: Suggestions, scoring: Scoring, scores: Scores, key: Callable[[str], str]
) -> AnchorChoices | None:
    left, right = st.columns(2)
    suggested = likely_anchor([name for name in likely.anchors if name not in scoring.columns], scoring.columns[-1:])
    with left:
        names = [name for name in likely.columns if name not in scoring.columns]
        help = "The patient's own rating of their change, given at follow-up."
        anchor = pick_column("Anchor", table, names, suggested, key(f"anchor {suggested}"), help)
    help = "The MIC for getting worse often differs from the MIC for getting better."
    direction = right.radio("Find the MIC for", DIRECTIONS, horizontal=True, help=help, **state.kept(key("direction")))
    if anchor is None:
        return None
    answers = state.remember(
        "answers", (upload.identity, key(anchor)), lambda _: anchor_answers(table.frame, anchor, None)
    )
    labels, improving = table.value_labels.get(anchor, {}), direction == "improvement"
    preset = upload.choices.get("changed", []) if anchor == suggested and improving else []
    rows = list_answers(anchor, answers, scores, labels, one_is_changed=improving)
    groups = _assign(rows, labels, preset, scores, lambda name: key(f"{anchor} {direction} {name}"))
    return AnchorChoices(anchor, direction, answers, groups)


def _assign(
    answers: list[Answer], labels: dict[Any, str], preset: list[Any], scores: Scores, key: Callable[[str], str]
) -> dict[str, list[Any]]:
    scale = Scale.of(float(np.nanstd(scores.value)) or 1)
    groups: dict[str, list[Any]] = {name: [] for name in _GROUPS}
    if any(isinstance(answer.key, str) for answer in answers):
        answers = sorted(answers, key=lambda answer: (answer.start == "left out", np.nan_to_num(answer.mean_change)))
    widths = [2.2, 1, 1.2, 4.6]
    with st.container(gap="xxsmall"):
        for column, heading in zip(st.columns(widths), ("Answer", "Patients", "Mean change", "Group"), strict=True):
            column.markdown(
                f"**{heading}**",
                help="Which answers count as changed is your judgement." if heading == "Group" else None,
            )
        for answer in answers:
            name, columns = answer_name(answer.value, labels), st.columns(widths, vertical_alignment="center")
            for column, cell in zip(columns, (name, f"{answer.count:,}", scale(answer.mean_change)), strict=False):
                column.text(cell)
            group = columns[3].radio(
                show.markdown(f"Group for {quoted(name)}"),
                _GROUPS,
                list(_GROUPS).index("changed" if answer.value in preset else answer.start),
                _GROUPS.__getitem__,
                horizontal=True,
                label_visibility="collapsed",
                **state.kept(key(repr(answer.key))),
            )
            groups[group].append(answer.value)
    return groups
