"""From the fields of a spec to the values that a form starts with."""

from collections.abc import Collection, Mapping
from dataclasses import fields as declared_fields
from typing import Any

from mic_core.specs.base import Spec
from mic_core.specs.frozen import thaw

_GROUPS = ("changed", "unchanged", "left out")
_EMPTY: tuple[Any, ...] = (None, "", [], {})
_MAY_BE_EMPTY = ("scale", "arm")
"""Here an empty value is an answer: there is no range, or there are no arms."""


def fields_of(spec: Spec) -> dict[str, Any]:
    """Every field of the spec, as a form holds it."""
    return {declared.name: thaw(getattr(spec, declared.name)) for declared in declared_fields(spec)}


def form_values(fields: Mapping[str, Any], open_fields: Collection[str] = ()) -> dict[str, Any]:
    """The value of each choice, by its name. An empty field gives none, so that the form can still suggest one.

    The page's own choices, such as "goal", follow from the fields unless they are among them.
    """
    stated = {name: value for name, value in fields.items() if value not in _EMPTY or name in _MAY_BE_EMPTY}
    only_state_is_open = "score" in open_fields and not {"baseline", "change"} & set(open_fields)
    is_state = "score" in stated or only_state_is_open
    goal = stated.get("goal", "state" if is_state else stated.get("direction", "improvement"))
    values = {"goal": goal, "is state": goal == "state"} | _modes(stated) | stated

    if "reshaping" in fields:
        values["long"] = "reshaping" in stated
    if "change" not in stated:
        values.pop("change_reversed", None)
    if values.get("mode") != "items" or stated.get("change_as") == "percent":
        values.pop("item_level", None)
    if "subgroup" in stated and "leave_out" in fields:
        values["leave_out"] = fields["leave_out"]
    if "anchor" in stated and "anchor" not in open_fields and goal != "state":
        values["anchor rates"] = "severity" if "anchor_baseline" in stated else "change"
    if "threshold" in stated:
        values["saved threshold"] = {_terms_of_threshold(values): values.pop("threshold")}
    values |= _groups(fields)
    return {name: value for name, value in values.items() if name not in open_fields}


def _modes(stated: Mapping[str, Any]) -> dict[str, str]:
    """The answer to "The file holds"."""
    if "change" in stated:
        return {"mode": "change"}
    if "baseline" in stated:
        return {"mode": "items" if len(stated["baseline"]) > 1 else "totals"}
    if "score" in stated:
        return {"state mode": "items" if len(stated["score"]) > 1 else "total"}
    return {}


def _terms_of_threshold(values: Mapping[str, Any]) -> tuple[Any, ...]:
    """What a threshold was chosen for. It must not pass to a form in which the user has since changed one of these."""
    has_items = "items" in (values.get("mode"), values.get("state mode"))
    combine = values.get("combine", "sum") if has_items else "sum"
    return values.get("change_as", "points"), combine, values.get("higher_is_better"), values["goal"]


def _groups(fields: Mapping[str, Any]) -> dict[str, Any]:
    """An answer that is in none of the groups is asked about. Those in the first two are known to be ratings."""
    if not any(name in fields for name in _GROUPS):
        return {}
    groups = {name: list(fields.get(name, ())) for name in _GROUPS}
    return groups | {"ratings": groups["changed"] + groups["unchanged"]}
