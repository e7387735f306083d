"""Analyse a study: add a score, an anchor, a follow-up or the other direction, and correct one."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from mic_core.reports.numbers import count_of
from mic_core.several.editing import with_added, with_correction
from mic_core.specs.saving import MOST_SPECS
from mic_core.specs.study import StudySpec
from mic_core.tables.table import Table
from mic_core.ui.forms.draft import Adding, Draft

_OTHER_DIRECTION = {"improvement": "deterioration", "deterioration": "improvement"}
_ADDITIONS = {
    "a score": ("It is analysed by every anchor.", "Choose the next score's columns, and say which way is better."),
    "an anchor": ("Every score is analysed by it.", "Choose the next anchor, and tick the answers that count."),
    "a follow-up": (
        "Every score and anchor is looked for at that visit.",
        "Choose the other follow-up visit. If it has its own columns, choose the score and the anchor at that visit.",
    ),
    "the other direction": ("Every score is analysed in it, by this anchor.", "Tick the answers that count."),
}
"""Each button's help, and what the user does next."""


def add_buttons(draft: Draft, spec: StudySpec | None) -> None:
    """`spec` is the form's own, unless the page shows the overview.

    These buttons have no callbacks. A callback would keep the last run's spec, and miss a field being typed.
    """
    shown = spec or draft.spec
    for what, (help, _) in _ADDITIONS.items():
        if what == "the other direction" and (not isinstance(shown, StudySpec) or shown.is_state):
            continue
        if st.button(f"Add {what}", help=help, disabled=len(draft.kept) >= MOST_SPECS):
            if spec is not None and spec not in draft.kept and draft.choice("reopened").get() not in draft.kept:
                draft.kept.append(spec)
            if what == "the other direction" and isinstance(shown, StudySpec):
                draft.choice("goal").set(_OTHER_DIRECTION[shown.direction])
            draft.adding, draft.listing = Adding(what, tuple(draft.kept)), False
            st.rerun()


def follow_the_form(draft: Draft, spec: StudySpec | None, table: Table) -> None:
    """While something is being added, the kept results are those from before with what the form describes now."""
    if not draft.adding:
        return
    before = draft.adding.before
    after: Sequence[StudySpec] = before
    if spec is not None and spec not in before:
        after = with_added(before, spec, list(table.frame.columns))
    refusal = ""
    if len(after) > MOST_SPECS:
        refusal = (
            f"This was not added. With every combination it would make {len(after):,} results, and one report holds at "
            f"most {MOST_SPECS}. Drop some under All results, and add it again."
        )
        after = before
    draft.adding = replace(draft.adding, refusal=refusal)
    draft.kept[:] = after
    draft.choice("reopened").set(spec)


def what_to_do_next(draft: Draft) -> str:
    """Empty once the form describes something new."""
    if draft.adding and tuple(draft.kept) == draft.adding.before:
        return _ADDITIONS[draft.adding.what][1]
    return ""


def correction_button(draft: Draft, spec: StudySpec, table: Table) -> None:
    """Offered when the form differs from the kept result that it was opened on."""
    reopened = draft.choice("reopened")
    if spec in draft.kept:
        # The user has now seen it on this file, and has placed any answer that was new.
        draft.kept[draft.kept.index(spec)] = spec
        reopened.set(spec)
    elif reopened.get() in draft.kept:
        corrected = with_correction(draft.kept, reopened.get(), spec, list(table.frame.columns))
        count = count_of(len(set(corrected).difference(draft.kept)), "result")
        help = "A correction to a score or an anchor reaches all its results."
        if st.button(f"Correct {count}", help=help, type="primary"):
            draft.kept[:] = corrected
            reopened.set(spec)
            st.rerun()


def keep_button(draft: Draft, spec: StudySpec) -> None:
    """For a result that differs from the others in another way, such as a filter."""
    if spec not in draft.kept:
        help = "Keep it as it is, to set it beside another analysis, such as one with a filter or another cut."
        if st.button("Keep this result", help=help, disabled=len(draft.kept) >= MOST_SPECS):
            draft.kept.append(spec)
            st.rerun()
