"""Analyse a study: the anchor's column, and its baseline column if patients rated it twice."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import quoted
from mic_core.patients.suggest import likely_anchors
from mic_core.patients.visit_names import split_visit
from mic_core.reports import glossary
from mic_core.tables.columns import category_keys
from mic_core.ui import show
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.forms.layout_form import require_columns
from mic_core.ui.forms.offers import Offer
from mic_core.ui.forms.score_form import Scored

_RATES = {"change": "Change since baseline", "severity": "Severity at each visit"}


def anchor_columns(draft: Draft, scored: Scored, is_state: bool, more: DeltaGenerator) -> dict[str, Any]:
    """The spec's `anchor` and `anchor_baseline`. The second field is in `more`, unless it is likely to be needed."""
    anchor = _anchor(draft, scored, is_state)
    if is_state:
        return {"anchor": anchor, "anchor_baseline": None}
    partner = _rated_at_baseline(scored, anchor)
    rates = draft.choice("anchor rates", scored.layout.measure(anchor))
    if partner and _ask_what_it_rates(rates, anchor) == "change":
        return {"anchor": anchor, "anchor_baseline": None}
    earlier = draft.suggested("anchor_baseline", (anchor, partner is None), partner)
    names = [name for name in scored.likely.columns if name not in (anchor, *scored.scoring.columns)]
    help = "If patients rated their severity at both visits, the anchor is the change in that rating."
    with st.container() if earlier.get() else more:
        empty = "" if partner else "Rated once"
        baseline = fields.column(earlier, "The same rating at baseline", scored.table, names, help, empty=empty)
    require_columns(scored.table, [baseline])
    return {"anchor": anchor, "anchor_baseline": baseline}


def _ask_what_it_rates(rates: Choice, anchor: str) -> str:
    """No file tells: a rating of change may be asked at every visit, just as one of severity is."""
    help = (
        "A rating of change, such as much better, is used as it stands. For a rating of severity, such as mild or "
        "severe, the anchor is the rating at follow-up minus that at baseline. This is never guessed."
    )
    if (answer := fields.radio(rates, "What does the anchor rate?", _RATES, help)) is None:
        raise Offer(
            f"Patients answered the question of {quoted(anchor)} at baseline too. Say whether it rates their change "
            "since baseline, or their severity at each visit.",
            {words: partial(rates.set, rated) for rated, words in _RATES.items()},
        )
    return answer


def _anchor(draft: Draft, scored: Scored, is_state: bool) -> str:
    """A sole candidate follows the score until the user picks an anchor."""
    scoring, likely = scored.scoring, scored.likely
    later = list(scoring.follow_up or scoring.columns)
    named = [name for name in (likely.state_anchors if is_state else likely.anchors) if name not in scoring.columns]
    candidates = likely_anchors(named, later)
    suggested = draft.choice("suggested anchor", (is_state, *later), candidates[0] if len(candidates) == 1 else None)
    shown = draft.suggested("anchor", (is_state, scored.layout.kind), suggested.get())
    rated = "present state" if is_state else "change, or their severity"
    help = f"The question on which patients rated their own {rated}, at follow-up."
    names = [name for name in likely.columns if name not in scoring.columns]
    if (anchor := fields.column(shown, "Anchor", scored.table, names, glossary.ANCHOR.definition)) is None:
        free = [name for name in candidates if name not in (draft.choice("in the paper").get() or [])]
        raise Offer(f"Choose the anchor. {help}", {quoted(name): partial(shown.set, name) for name in free})
    require_columns(scored.table, [anchor])
    if len(candidates) == 1 and anchor not in likely_anchors([anchor, *candidates], later):
        st.warning(show.markdown(f"By its name, {quoted(candidates[0])} is the anchor for this score."))
    return anchor


def _rated_at_baseline(scored: Scored, anchor: str) -> str | None:
    """The column that holds the same question at baseline, if any patient answered it there.

    A file with a row per visit may repeat a patient's one rating in each of their rows. That is no second rating.
    """
    frame = scored.table.frame
    for name in _same_question_at_baseline(scored, anchor):
        both = frame[[name, anchor]].dropna().drop_duplicates()
        if category_keys(both[name]) != category_keys(both[anchor]):
            return name
    return None


def _same_question_at_baseline(scored: Scored, anchor: str) -> list[str]:
    """In a wide file: at the visit of the baseline score, and then at any visit that is named as the start."""
    if scored.layout.pairs:
        return [first for first, second in scored.layout.pairs.values() if second == anchor and first != anchor]
    question = split_visit(anchor)[0]
    visits = {name: split_visit(name) for name in scored.likely.columns if name != anchor}
    times = {name: time for name, (stem, time) in visits.items() if stem == question and time is not None}
    baseline_times = [split_visit(name)[1] for name in scored.scoring.baseline[:1]]
    with_the_score = [name for name, time in times.items() if time in baseline_times]
    return with_the_score or [name for name, time in times.items() if time <= 0]
