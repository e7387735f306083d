"""Analyse a study: the anchor's column, and its baseline column if patients rated it twice."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import quoted
from mic_core.patients.suggest import likely_anchor, split_visit
from mic_core.reports import glossary
from mic_core.ui import show
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Draft
from mic_core.ui.forms.layout_form import require_columns
from mic_core.ui.forms.questions import Unfinished
from mic_core.ui.forms.score_form import Scored


def anchor_columns(draft: Draft, scored: Scored, is_state: bool, more: DeltaGenerator) -> dict[str, Any]:
    """The spec's `anchor` and `anchor_baseline`. The second field is in `more`, unless it is likely to be needed."""
    anchor = _anchor(draft, scored, is_state)
    if is_state:
        return {"anchor": anchor, "anchor_baseline": None}
    partner = _rated_at_baseline(scored, anchor)
    earlier = draft.choice("anchor_baseline", anchor, partner)
    names = [name for name in scored.likely.columns if name not in (anchor, *scored.scoring.columns)]
    help = "If patients rated their severity at both visits, the anchor is the change in that rating."
    with st.container() if partner or earlier.get() else more:
        baseline = fields.column(earlier, "The same rating at baseline", scored.table, names, help, empty="Rated once")
    require_columns(scored.table, [baseline])
    return {"anchor": anchor, "anchor_baseline": baseline}


def _anchor(draft: Draft, scored: Scored, is_state: bool) -> str:
    """The suggestion follows the score until the user picks an anchor."""
    scoring, likely = scored.scoring, scored.likely
    later = list(scoring.follow_up or scoring.columns)
    candidates = [
        name for name in (likely.state_anchors if is_state else likely.anchors) if name not in scoring.columns
    ]
    suggested = draft.choice("suggested anchor", (is_state, *later), likely_anchor(candidates, later)).get()
    shown = draft.suggested("anchor", (is_state, bool(scored.layout.reshaping)), suggested)
    rated = "present state" if is_state else "change, or their severity"
    help = f"The question on which patients rated their own {rated}, at follow-up."
    names = [name for name in likely.columns if name not in scoring.columns]
    if (anchor := fields.column(shown, "Anchor", scored.table, names, glossary.ANCHOR.definition)) is None:
        raise Unfinished(f"Choose the anchor. {help}")
    require_columns(scored.table, [anchor])
    if suggested in names and likely_anchor([anchor, suggested], later) != anchor:
        st.warning(show.markdown(f"By its name, {quoted(suggested)} is the anchor for this score."))
    return anchor


def _rated_at_baseline(scored: Scored, anchor: str) -> str | None:
    """The column that holds the same question at the visit of the baseline score, if most patients answered it."""
    frame, baseline = scored.table.frame, scored.scoring.baseline
    if scored.layout.pairs:
        partners = [first for first, second in scored.layout.pairs.values() if second == anchor]
    else:
        wanted = (split_visit(anchor)[0], split_visit(baseline[0])[1] if baseline else None)
        partners = [name for name in scored.likely.columns if wanted[1] is not None and split_visit(name) == wanted]
    for name in partners:
        if name != anchor and name in scored.likely.groupings and anchor in scored.likely.groupings:
            both = frame[[name, anchor]].dropna()
            if len(both) > frame[anchor].count() / 2 and not both[name].astype(object).equals(
                both[anchor].astype(object)
            ):
                return name
    return None
