"""A score that is made of items: which they are, how they pair up, and the points for answers in words."""

from collections.abc import Hashable
from typing import Any

import streamlit as st

from mic_core.errors import quoted
from mic_core.patients.questions import WordsError
from mic_core.patients.suggest import Suggestions
from mic_core.patients.visit_names import pair_by_name
from mic_core.tables.table import Table
from mic_core.tables.typed import typed_number
from mic_core.ui import show
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.forms.layout_form import PatientTable

_COMBINE = {"sum": "Their sum", "mean": "Their mean"}
_SHARES = (0.9, 0.8, 0.75, 2 / 3, 0.5)


def item_pickers(draft: Draft, table: Table, likely: Suggestions, baseline: Choice, follow_up: Choice) -> None:
    """Follow-up items that the user has picked take the order of their partners, whenever either list changes."""

    def pairing(choice: Choice) -> Choice:
        def put(names: list[str]) -> None:
            choice.set(names)
            if draft.is_picked("follow_up"):
                follow_up.set(pair_by_name(baseline.get() or [], follow_up.get()))

        return Choice(choice.key, choice.get, put)

    help = "Type part of a name to find the items, and select all matches at once."
    for choice, label in ((baseline, "Baseline items"), (follow_up, "Follow-up items")):
        fields.columns(pairing(choice), f"{label} ({len(choice.get() or [])})", table, likely.columns, help)


def paired(draft: Draft, earlier: Choice, later: Choice) -> None:
    """The fields that say which follow-up item goes with each baseline item."""
    baseline, follow_up = earlier.get() or [], later.get() or []

    def partner(place: int) -> Choice:
        def swap(name: str) -> None:
            order = later.get()
            later.set([{name: order[place], order[place]: name}.get(item, item) for item in order])

        return Choice(f"{later.key} {place}", lambda: follow_up[place], swap)

    if len(baseline) == len(follow_up) > 1:
        box = st.expander("Check how the items pair up", key=draft.key("pairs"), on_change="rerun")
        if box.open:
            with box:
                for place, name in enumerate(baseline):
                    label = show.markdown(f"{quoted(name)} goes with")
                    fields.select(partner(place), label, sorted(follow_up), "The same item at follow-up.")


def item_options(draft: Draft, layout: PatientTable, chosen: dict[str, Any], measure: Hashable) -> dict[str, Any]:
    items, later = chosen.get("baseline") or chosen["score"], chosen.get("follow_up", [])
    combine = fields.radio(draft.choice("combine", measure, "sum"), "The score is", _COMBINE, "How items make a score.")
    prorate = fields.select(
        draft.choice("prorate", measure),
        "With missing items",
        _SHARES,
        "Prorating gives a missing item the mean of the person's other items. It never counts as zero.",
        lambda share: f"Prorate if {share:.0%} are answered",
        empty="No score",
    )
    # An item that is named at either visit is reversed at both, and in a state made of the same items.
    held, first = draft.choice("reverse", measure), dict(zip(later, items, strict=False))
    said = {first.get(name, name) for name in held.get() or []}
    elsewhere = {layout.measure(name) for name in said.difference(items)}
    shown = Choice(held.key, lambda: [n for n in items if n in said or layout.measure(n) in elsewhere], held.set)
    help = "Items that are worded the other way round, and not yet reversed in the file. Both visits are reversed."
    reverse = fields.columns(shown, "Reverse-keyed items", layout.table, items, help, empty="None")
    return {"combine": combine, "prorate": prorate, "reverse": reverse}


def typed_points(held: Choice) -> dict[Any, Any]:
    """The points that the user has given so far. None makes an answer a gap."""
    given = {word: text for word, text in (held.get() or {}).items() if str(text).strip()}
    return {word: typed_number(text, f"The score for {quoted(word)}") for word, text in given.items()}


def points_form(held: Choice, asked: WordsError | None) -> None:
    """A field for each answer in words that has points, or that the scoring has `asked` about."""
    known = asked.points if asked else {}
    if not (words := list(dict.fromkeys([*(held.get() or {}), *(asked.words if asked else [])]))):
        return
    with st.expander("Points for the answers in words", expanded=True), st.container(horizontal=True, gap="xsmall"):
        for word in words:
            choice, label = held.part(word, known.get(word, "")), show.markdown(quoted(word), quotes=False)
            if choice.get() is None:
                choice.set("NA")
            fields.text(
                choice, label, "The points of this answer, on every item. Type NA if it means missing.", width=105
            )
