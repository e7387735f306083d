"""Analyse a study: the three steps of choices, and what is still missing from them."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from mic_core.mic.scoring import Scores, compute_scores
from mic_core.mic.study import Anchoring
from mic_core.specs.base import Scoring
from mic_core.tables.columns import Categories
from mic_core.tables.suggest import suggest_columns
from mic_core.tables.table import Table
from mic_core.ui import questions, show, state
from mic_core.ui.analyse.anchor_form import anchor_form
from mic_core.ui.analyse.old_score_form import layout_form, score_form
from mic_core.ui.analyse.options_form import Options, options_form
from mic_core.ui.inputs import better_radio
from mic_core.ui.reading import preview
from mic_core.ui.upload import Upload


@dataclass(frozen=True, eq=False)
class Choices:
    table: Table
    reshaping: dict[str, Any]
    scoring: Scoring
    scores: Scores
    anchoring: Anchoring
    answers: Categories
    options: Options


def study_form(upload: Upload, table: Table) -> Choices | str:
    """The choices, or what the user still has to do."""
    preview(upload, table)
    st.markdown("#### 1. The score")
    wide, reshaping = layout_form(upload, table)
    if wide is None:
        return "Choose the id, the visit column and two visits."
    source = (upload.identity, reshaping)

    def key(name: str) -> str:
        return upload.key(f"{list(reshaping.values())} {name}")

    if reshaping:
        show.caption(wide.notes[-1])
    likely = state.remember("suggestions", source, lambda _: suggest_columns(wide))
    scoring = score_form(upload, wide, likely, key)
    better = better_radio("Which way is better?", upload.choices.get("better"), key("better"))
    if scoring is None:
        return "Choose the columns that hold the score."
    scores = questions.settled(
        upload, lambda: state.remember("scores", (source, scoring), lambda _: compute_scores(wide.frame, scoring))
    )
    if scores is None:
        return "Settle the message above to go on."

    st.markdown("#### 2. The anchor")
    if (chosen := anchor_form(upload, wide, likely, scoring, scores, key)) is None:
        return "Choose the anchor: the column in which patients rated their own change."
    anchor, direction, groups = chosen.anchor, chosen.direction, chosen.groups

    st.markdown("#### 3. Optional")
    options = options_form(upload, wide, likely, scoring, anchor, key)
    if better is None:
        return "Say whether higher or lower scores are better, in step 1."
    if not groups["changed"]:
        return f"In step 2, mark the answers that count as an important {direction} as Changed."
    anchoring = Anchoring(
        anchor=anchor,
        changed=groups["changed"],
        unchanged=groups["unchanged"],
        higher_is_better=better,
        direction=direction,
    )
    return Choices(wide, reshaping, scoring, scores, anchoring, chosen.answers, options)
