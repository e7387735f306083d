"""The columns that hold the score. A field is filled in only if it has one candidate, and several are offered."""

from typing import Any

from mic_core.errors import quoted
from mic_core.patients.suggest import Candidates, Suggestions
from mic_core.patients.visit_names import split_visit_or_number
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.forms.items_form import item_pickers, paired
from mic_core.ui.forms.layout_form import PatientTable
from mic_core.ui.forms.newer_columns import check_no_newer_columns
from mic_core.ui.forms.offers import Unfinished, offer_columns

_MODES = {"totals": "Two scores", "items": "Items", "change": "A change score"}
_STATE_MODES = {"total": "One score", "items": "Items"}
_NO_CANDIDATE = "Choose the columns that hold the score."


def score_columns(draft: Draft, layout: PatientTable, likely: Suggestions, *, state_only: bool) -> dict[str, Any]:
    """The spec's `baseline` and `follow_up`, or its `change`, or its `score`. Raises Unfinished until then."""
    if state_only:
        return {"score": _state(draft, layout, likely)}
    help = "With items, the dashboard also estimates the reliability of the score."
    mode = fields.radio(draft.choice("mode", layout.kind, _first_mode(likely)), "The file holds", _MODES, help)
    if mode == "change":
        return {"change": _change(draft, layout, likely)}

    candidates = likely.items if mode == "items" else likely.totals
    first = draft.choice("baseline", (mode, layout.kind), candidates.sole)
    later = likely.follow_ups_of(first.get() or [])
    follow_up = draft.suggested("follow_up", (mode, layout.kind), later.sole)
    baseline = _with_its_follow_up(first, follow_up, draft, likely)
    if mode == "items":
        item_pickers(draft, layout.table, likely, baseline, follow_up)
        paired(draft, baseline, follow_up)
    else:
        for choice, label, when in ((baseline, "Baseline score", "first"), (follow_up, "Follow-up score", "later")):
            fields.column(fields.single(choice), label, layout.table, likely.columns, f"The score at the {when} visit.")
    taken = draft.choice("in the paper").get() or []
    unused = Candidates([one for one in candidates.options if one[0] not in taken])
    _require(baseline, unused, "Which is the score at baseline?")
    _require(follow_up, later, f"Which is the follow-up of {quoted(baseline.get()[0])}?")
    _check_no_newer_visit(draft, layout, follow_up, baseline.get())
    return {"baseline": baseline.get(), "follow_up": follow_up.get()}


def _first_mode(likely: Suggestions) -> str:
    found = {"totals": likely.totals, "items": likely.items, "change": likely.changes}
    return next((mode for mode, candidates in found.items() if candidates.options), "totals")


def _require(choice: Choice, candidates: Candidates, question: str) -> None:
    if choice.get():
        return
    if not candidates.options:
        raise Unfinished(_NO_CANDIDATE)
    raise offer_columns(f"{question} If it is none of these, choose it in the form.", choice, candidates.options)


def _with_its_follow_up(baseline: Choice, follow_up: Choice, draft: Draft, likely: Suggestions) -> Choice:
    """The baseline. When it becomes another measure's, the follow-up moves to that measure, at the same visit."""

    def time_of(columns: list[str]) -> float | None:
        return split_visit_or_number(columns[0])[1]

    def put(columns: list[str]) -> None:
        held = follow_up.get()
        before, after = (likely.follow_ups_of(names or []).options for names in (baseline.get(), columns))
        baseline.set(columns)
        if draft.is_picked("follow_up") and held in before and held not in after and after:
            same_visit = [option for option in after if time_of(option) == time_of(held)]
            follow_up.set(Candidates(same_visit or after).sole or [])

    return Choice(baseline.key, baseline.get, put)


def _change(draft: Draft, layout: PatientTable, likely: Suggestions) -> str:
    sole = likely.changes.sole
    change = draft.choice("change", layout.kind, sole and sole[0])
    fields.column(change, "Change score", layout.table, likely.columns, "One column with each change.")
    as_list = Choice(change.key, change.get, lambda columns: change.set(columns[0]))
    _require(as_list, likely.changes, "Which column holds the change?")
    return change.get()


def _state(draft: Draft, layout: PatientTable, likely: Suggestions) -> list[str]:
    """A total and a set of items are separate choices, so that picking another total never adds it to the first."""
    earlier = draft.current("follow_up").get() or []
    has_items = len(earlier) > 1 if earlier else bool(likely.items.options) and not likely.totals.options
    help = "With items, the dashboard adds them up, and estimates the reliability of the score."
    held = draft.choice("state mode", layout.kind, "items" if has_items else "total")
    mode = fields.radio(held, "The file holds", _STATE_MODES, help)
    candidates = likely.at_follow_up(likely.items if mode == "items" else likely.totals)
    fits_mode = (len(earlier) > 1) == (mode == "items")
    score = draft.suggested("score", (mode, layout.kind), earlier if earlier and fits_mode else candidates.sole)
    if mode == "items":
        help = "The items of one score, at the visit at which patients judged their state."
        fields.columns(score, f"Items ({len(score.get() or [])})", layout.table, likely.columns, help)
    else:
        help = "At the visit at which patients judged their state."
        fields.column(fields.single(score), "Score", layout.table, likely.columns, help)
    _require(score, candidates, "Which is the score at follow-up?")
    _check_no_newer_visit(draft, layout, score, [])
    return score.get()


def _check_no_newer_visit(draft: Draft, layout: PatientTable, later: Choice, baseline: list[str]) -> None:
    """In a file with a row per visit, a new visit is no new column."""
    if layout.reshaping:
        return

    def column(place: int) -> Choice:
        def put(name: str) -> None:
            later.set([name if other == place else held for other, held in enumerate(later.get())])

        return Choice(f"{later.key} {place}", lambda: later.get()[place], put)

    in_use = {*baseline, *later.get()}
    check_no_newer_columns(
        draft,
        [column(place) for place in range(len(later.get()))],
        [name for name in layout.table.frame.columns if name not in in_use],
        is_another_file=draft.current("digest").get() not in (None, layout.table.digest),
        are_items=True,
    )
