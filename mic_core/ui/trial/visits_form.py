"""Count responders: further follow-up visits. Each gets a spec, and they are saved and loaded as a kept list."""

from collections.abc import Callable
from typing import Any

from mic_core.errors import plain
from mic_core.patients.suggest import measure_name
from mic_core.specs.trial import TrialSpec
from mic_core.tables.columns import as_list
from mic_core.trial.visits import at_visit, check_same_choices, in_order_of_time, item_visits, visit_of
from mic_core.ui import show
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import merged
from mic_core.ui.forms.layout_form import require_columns, value_name, values_of
from mic_core.ui.forms.score_form import Scored

MOST_VISITS = 12


def visits_form(scored: Scored) -> Callable[[TrialSpec], list[TrialSpec]]:
    """Draw the field. What is returned takes the form's spec, and gives one for each visit, in the file's order."""
    draft, (every, taken, name) = scored.upload.draft, _visits(scored)
    choice = draft.choice("other visits", (bool(scored.layout.reshaping), scored.measure))
    if draft.listing:
        draft.listing = False
        with show.problems():
            loaded = [spec for spec in draft.kept if isinstance(spec, TrialSpec)]
            check_same_choices(loaded)
            choice.set(list(map(visit_of, loaded)))
    choice.set([visit for visit in choice.get() or [] if visit not in taken])
    offered, chosen = [visit for visit in every if visit not in taken], []
    if offered or choice.get():
        help = "Each is analysed alone with the same choices, and they share one table, one chart and one report."
        look: dict[str, Any] = {"empty": "None", "max_selections": MOST_VISITS - 1}
        chosen = fields.several(choice, "Other follow-up visits", offered, help, name, **look)

    def specs(spec: TrialSpec) -> list[TrialSpec]:
        if not spec.reshaping:
            require_columns(scored.table, chosen)
        visits = [spec]
        for visit in chosen:
            other = at_visit(spec, visit, scored.likely.columns)
            missing, real = scored.answered(other.needed_columns)
            visits.append(other.replace(missing=merged(other.arguments().get("missing", {}), missing), real=real))
        places = {visit: place for place, visit in enumerate(every)}
        return sorted(visits, key=lambda visit: places.get(visit_of(visit), len(places)))

    draft.kept.clear()
    return specs


def _visits(scored: Scored) -> tuple[list[Any], list[Any], Callable[[Any], str]]:
    """Every visit that the file has, those that the form already uses, and what gives each its name."""
    scoring, reshaping, table = scored.scoring, scored.layout.reshaping, scored.upload.table
    if reshaping and table is not None:
        values = values_of(table, reshaping["visit"])
        taken = [*as_list(reshaping["baseline"]), *as_list(reshaping["follow_up"])]
        return in_order_of_time(values), taken, value_name(table, reshaping["visit"])
    own, columns = scoring.follow_up or scoring.columns, scored.likely.columns
    if len(own) > 1:
        return list(item_visits(own, columns)), scoring.columns, "{} and the other items".format
    alike = [name for name in columns if measure_name(name) == measure_name(own[0])]
    return alike if set(alike) - set(scoring.columns) else columns, scoring.columns, plain
