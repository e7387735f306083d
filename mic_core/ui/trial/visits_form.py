"""Count responders: further follow-up visits. Each gets a spec."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from mic_core.errors import plain, quoted
from mic_core.patients.visit_names import measure_name
from mic_core.specs.reshaping import Reshaping
from mic_core.specs.trial import TrialSpec
from mic_core.trial.visits import (
    at_visit,
    in_order_of_time,
    item_visits,
    visit_of,
    visits_in_file_order,
)
from mic_core.ui import state
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice, merged
from mic_core.ui.forms.layout_form import require_columns, value_name
from mic_core.ui.forms.offers import Offer
from mic_core.ui.forms.score_form import Scored

MOST_VISITS = 12


def visits_form(
    scored: Scored, loaded: Sequence[TrialSpec]
) -> tuple[list[Any], Callable[[TrialSpec], list[TrialSpec]]]:
    """Draw the fields. Gives the other visits, and a function from the form's spec to one for each visit, in order."""
    draft, visits = scored.upload.draft, _visits(scored)
    loaded_order = list(dict.fromkeys(map(visit_of, loaded)))
    others = draft.choice("other visits", visits.scope, loaded_order if visits.own in loaded_order else [])
    others.set([visit for visit in others.get() or [] if visit not in visits.taken])
    offered = [visit for visit in visits.offered if visit not in visits.taken]
    chosen = []
    if offered or others.get():
        help = "Each is analysed alone with the same choices, and they share one table, one chart and one report."
        look: dict[str, Any] = {"empty": "None", "max_selections": MOST_VISITS - 1}
        chosen = fields.several(others, "Other follow-up visits", offered, help, visits.name, **look)
    in_use = frozenset([visits.own, *chosen])
    start = loaded_order if in_use == frozenset(loaded_order) else None
    stated_order = draft.choice("order of the visits", (visits.scope, in_use), start)
    order, unplaced = _order_form(stated_order, visits, chosen)
    if not scored.layout.reshaping:
        draft.in_use += tuple(chosen)

    def at(spec: TrialSpec, visit: Any) -> TrialSpec:
        if visit == visits.own:
            return spec
        other = at_visit(spec, visit, scored.likely.columns)
        missing, real = scored.answered(other.needed_columns)
        return other.replace(missing=merged(other.arguments().get("missing", {}), missing), real=real)

    def specs(spec: TrialSpec) -> list[TrialSpec]:
        if not spec.reshaping:
            require_columns(scored.table, chosen)
        if unplaced:
            raise Offer(
                f"The names of the follow-up visits do not give their order in time. Which came "
                f"{'next' if order else 'first'}?",
                {quoted(visits.name(visit)): partial(stated_order.set, [*order, visit]) for visit in unplaced},
            )
        return [at(spec, visit) for visit in order]

    return chosen, specs


@dataclass(frozen=True)
class _Visits:
    """A visit is a value of a long file's visit column, or else a column."""

    own: Any
    """The form's own follow-up."""
    taken: Sequence[Any]
    """Those that the form already uses."""
    in_file: Sequence[Any]
    """Every one, in the file's order."""
    offered: Sequence[Any]
    name: Callable[[Any], str]
    scope: Hashable
    """What a choice of visits belongs to."""


def _visits(scored: Scored) -> _Visits:
    scoring, reshaping, table = scored.scoring, scored.layout.reshaping, scored.upload.table
    if reshaping and table is not None:
        column = reshaping["visit"]
        inputs = (scored.upload.identity, reshaping["id"], column)
        values = state.remember("visits", inputs, lambda _: visits_in_file_order(table.frame, Reshaping(**reshaping)))
        names = Reshaping(**reshaping).visits
        taken = [name for visit in names for name in visit]
        return _Visits(names[-1][0], taken, values, values, value_name(table, column), column)
    own = scoring.follow_up or scoring.columns
    if len(own) > 1:
        firsts = list(item_visits(own, scored.likely.columns))
        return _Visits(own[0], scoring.columns, firsts, firsts, "{} and the other items".format, scored.measure)
    alike_first = sorted(scored.likely.numeric, key=lambda name: measure_name(name) != measure_name(own[0]))
    return _Visits(own[0], scoring.columns, scored.likely.columns, alike_first, plain, scored.measure)


def _order_form(stated: Choice, visits: _Visits, chosen: list[Any]) -> tuple[list[Any], list[Any]]:
    """The visits from the first to the last, and those that still lack a place.

    The order is the user's, or else the one that the names give. The order of the file's rows may be the alphabet's.
    """
    if not chosen:
        return [visits.own], []
    places = {visit: place for place, visit in enumerate(visits.in_file)}
    used = sorted([visits.own, *chosen], key=lambda visit: places.get(visit, len(places)))
    order = stated.get()
    if order is None:
        order = in_order_of_time(used) or []
    unplaced = [visit for visit in used if visit not in order]
    if len(unplaced) == 1:
        order, unplaced = [*order, *unplaced], []
    help = "The chart follows this order, and the first sentence is about the last visit. Click × to move one later."
    shown = Choice(stated.key, lambda: order, stated.set)
    fields.several(shown, "Their order in time, earliest first", used, help, visits.name, empty="Click them in turn")
    return order, unplaced
