"""Analyse a study: every choice from the file's layout to the number of resamples."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from mic_core.errors import quoted
from mic_core.mic.answers import Answer, list_answers
from mic_core.mic.bootstrap import Resampling
from mic_core.mic.study import DIRECTIONS, Anchoring, Scores, Scoring, anchor_answers, compute_scores
from mic_core.report.mic_words import answer_name
from mic_core.report.numbers import Scale
from mic_core.tables.columns import Categories
from mic_core.tables.suggest import Suggestions, suggest_columns
from mic_core.tables.table import Table
from mic_core.ui import questions, show, state
from mic_core.ui.score_form import layout_form, pick_column, score_form
from mic_core.ui.upload import Upload, preview

_GROUPS = {"changed": "Changed", "unchanged": "Not changed", "left out": "Left out"}


@dataclass(frozen=True, eq=False)
class Options:
    resampling: Resampling
    anchor_reliability: float | None
    score_reliability: float | None
    subgroup: str | None
    item_resamples: int | None
    """None leaves out the item-level analysis."""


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
    left, right = st.columns(2)
    with left:
        names = [name for name in likely.columns if name not in scoring.columns]
        anchor = pick_column(
            "Anchor", wide, names, likely.anchor, key("anchor"), "The patient's own rating of their change."
        )
    help = "The MIC for getting worse often differs from the MIC for getting better."
    direction = right.radio("Find the MIC for", DIRECTIONS, horizontal=True, help=help, **state.kept(key("direction")))
    if anchor is None:
        return "Choose the anchor: the column in which patients rated their own change."
    answers = state.remember("answers", (source, anchor), lambda _: anchor_answers(wide.frame, anchor, None))
    labels = wide.value_labels.get(anchor, {})
    preset = upload.choices.get("changed", []) if anchor == likely.anchor and direction == "improvement" else []
    groups = _assign(
        list_answers(anchor, answers, scores, labels),
        labels,
        preset,
        scores,
        lambda name: key(f"{anchor} {direction} {name}"),
    )

    st.markdown("#### 3. Optional")
    options = _options(upload, wide, likely, scoring, anchor, key)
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
    return Choices(wide, reshaping, scoring, scores, anchoring, answers, options)


def better_radio(label: str, start: str | None, key: str, **options: Any) -> bool | None:
    ways = ("higher", "lower")
    chosen = st.radio(
        label,
        ways,
        ways.index(start) if start else None,
        lambda way: f"{way.capitalize()} is better",
        horizontal=True,
        help="Higher is better for function or quality of life, and lower for pain or symptoms. This is never guessed.",
        **state.kept(key),
        **options,
    )
    return None if chosen is None else chosen == "higher"


def _assign(
    answers: list[Answer], labels: dict[Any, str], preset: list[Any], scores: Scores, key: Callable[[str], str]
) -> dict[str, list[Any]]:
    scale = Scale.of(float(np.nanstd(scores.change)) or 1)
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


def anchor_reliability_input(key: str, start: float | None = None, *, disabled: bool = False) -> float | None:
    help = (
        "From 0 to 1: how much of the patients' rating is signal. Real anchors have 0.3 to 0.7. Leave it empty if "
        "unknown."
    )
    return st.number_input(
        "Anchor reliability",
        value=start,
        step=0.05,
        format="%g",
        placeholder="Unknown",
        help=help,
        disabled=disabled,
        **state.kept(key),
    )


def _options(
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
        anchor_reliability = anchor_reliability_input(
            key("anchor reliability"), preset.get("anchor_reliability"), disabled=item_level
        )
    score_reliability = middle.number_input(
        "Score reliability",
        value=preset.get("score_reliability"),
        step=0.05,
        format="%g",
        placeholder="Cronbach's alpha" if scoring.has_items else "Unknown",
        help="From 0 to 1, at baseline. It adds the smallest detectable change and the model-based MIC.",
        **state.kept(key("score reliability")),
    )
    with right:
        names = [name for name in likely.groupings if name not in (anchor, *scoring.columns)]
        help = "Repeats the analysis within each subgroup, and compares them."
        subgroup = pick_column(
            "Split by subgroup",
            table,
            ["", *names],
            preset.get("subgroup"),
            key("subgroup"),
            help,
            placeholder="No split",
        )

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
        anchor_reliability,
        score_reliability,
        subgroup or None,
        item_resamples if item_level else None,
    )
