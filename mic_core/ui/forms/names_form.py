"""What the report calls things, in one place: the score, the visits, and each column that it names, with its codes."""

from collections.abc import Mapping, Sequence
from typing import Any

from mic_core.errors import plain, quoted
from mic_core.patients.characteristics import MOST_CATEGORIES
from mic_core.patients.wording import labels_by_key
from mic_core.reports.mic.terms import label_of
from mic_core.reports.names import column_name
from mic_core.reports.numbers import unquoted
from mic_core.tables.columns import category_column, natural_order
from mic_core.ui import show
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice
from mic_core.ui.forms.score_form import Scored

_HELP = "The report uses this name. Empty keeps the one in grey."


def names_form(
    scored: Scored, columns: Sequence[str], coded: Sequence[str], further_visits: Sequence[Any] = ()
) -> dict[str, Any]:
    """The spec's names for the score, the visits and these `columns`, and for the codes of those that are `coded`."""
    draft, table = scored.upload.draft, scored.table
    help = "Sentences, charts and file names use it."
    instrument = fields.text(draft.choice("instrument", scored.measure), "Name of the instrument", help, max_chars=80)
    help = "What the score counts, such as mm or seconds."
    unit = fields.text(draft.choice("unit", scored.measure), "Unit", help, placeholder="points", max_chars=30)

    held_visits = draft.choice("visit_names", scored.layout.reshaping.get("visit"))
    labels = labels_by_key(scored.visit_labels)
    visit_names = {}
    for visit in (*scored.visits, *further_visits):
        in_file = label_of(visit, labels)
        typed = name_field(held_visits.part(plain(visit)), f"Name of the visit {quoted(visit)}", in_file)
        if name := typed or (in_file if in_file != plain(visit) else ""):
            visit_names[plain(visit)] = name

    held_columns, held_codes = draft.choice("column_names"), draft.choice("value_names", scored.layout.value_column)
    column_names, value_names = {}, {}
    for column in (name for name in dict.fromkeys([*columns, *coded]) if name in table.frame.columns):
        if column in columns:
            default = unquoted(column_name(table, column))
            column_names[column] = name_field(held_columns.part(column), f"Name of {quoted(column)}", default)
        if column in coded:
            value_names[column] = _code_names(held_codes.part(column), scored, column)
    return {
        "instrument": instrument,
        "unit": unit,
        "visit_names": visit_names,
        "column_names": _filled(column_names),
        "value_names": _filled(value_names),
    }


def _code_names(held: Choice, scored: Scored, column: str) -> dict[str, str]:
    categories = category_column(scored.table.frame, column, missing=scored.upload.draft.missing.get(column, ()))
    if len(categories.values) > MOST_CATEGORIES:
        return {}
    labels, names = labels_by_key(scored.table.value_labels.get(column, {})), {}
    for value in (categories.values[place] for place in natural_order(categories)):
        label = f"Name of {quoted(value)} in {quoted(column)}"
        names[plain(value)] = name_field(held.part(plain(value)), label, label_of(value, labels))
    return _filled(names)


def name_field(choice: Choice, label: str, default: str) -> str:
    """The typed name, or an empty text. `default` is what the report says without one."""
    return fields.text(choice, show.markdown(label), _HELP, placeholder=default, max_chars=80)


def _filled(names: Mapping[str, Any]) -> dict[str, Any]:
    return {key: name for key, name in names.items() if name}
