"""The follow-up visits of a file: their names, their order, and the same choices at another one."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import pandas as pd

from mic_core.errors import plain
from mic_core.patients.ids import number_patients
from mic_core.patients.visit_names import split_visit, time_in_days
from mic_core.specs.base import Spec
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.columns import as_list, category_column, natural_order

S = TypeVar("S", bound=Spec)


def later_columns(spec: Spec) -> Sequence[str]:
    """The columns that belong to the follow-up visit."""
    return spec.follow_up or spec.columns


def visit_of(spec: Spec) -> Any:
    """What stands for the spec's follow-up: a value of a long file's visit column, or else its first column."""
    return spec.visits[-1]


def visit_name(spec: Spec, visit: Any = None) -> str:
    """The user's name for a visit, by default the follow-up. Without one, a bare number follows its column's name."""
    visit = visit_of(spec) if visit is None else visit
    in_file = visit if isinstance(visit, str) else f"{spec.reshaping.get('visit', '')} {plain(visit)}".strip()
    return spec.visit_names.get(plain(visit), in_file)


def in_order_of_time(visits: Sequence[Any]) -> list[Any] | None:
    """By their times, if every visit has a definite one. Otherwise None: only the user knows their order.

    A number is definite, and so is a name such as "Week 6". So are names that differ only in one number, in any
    language. "Post-treatment" is not.
    """
    names = [plain(visit) for visit in visits]
    days = [time_in_days(name) for name in names]
    if None not in days and len(set(days)) == len(days):
        return [visit for _, visit in sorted(zip(days, visits, strict=True), key=lambda pair: pair[0] or 0)]
    wordings = {re.sub(r"-?\d+(\.\d+)?", "#", name, count=1) for name in names}
    has_one_number = all(len(re.findall(r"\d+(?:\.\d+)?", name)) == 1 for name in names)
    if len(wordings) == 1 and has_one_number:
        return [visits[place] for place in natural_order(list(visits))]
    return None


def visits_in_file_order(frame: pd.DataFrame, reshaping: Reshaping) -> list[Any]:
    """A long file's visits in the order of the patient who has most of them, and then any that this patient lacks."""
    visits = category_column(frame, reshaping.visit)
    rows = pd.DataFrame({"patient": number_patients(frame[reshaping.id_columns]), "visit": visits.codes})
    rows = rows[rows["visit"] >= 0].drop_duplicates()
    fullest = rows["patient"].value_counts().idxmax()
    codes = dict.fromkeys([*rows.loc[rows["patient"] == fullest, "visit"], *rows["visit"].unique()])
    return [visits.values[code] for code in codes]


def item_visits(items: Sequence[str], columns: Sequence[str]) -> dict[str, list[str]]:
    """In a wide file: the same items at each visit that has them all, under the name of the first."""
    by_item_and_time = {split_visit(name): name for name in columns}
    times = dict.fromkeys(time for _, time in by_item_and_time if time is not None)
    sets = ([by_item_and_time.get((split_visit(item)[0], time), "") for item in items] for time in times)
    return {names[0]: names for names in sets if all(names) and len(set(names)) == len(items)}


def at_visit(spec: S, visit: Any, columns: Sequence[str]) -> S:
    """The same choices at another visit, named as `visit_of` names it. `columns` are those of a wide file."""
    own = later_columns(spec)
    return at_columns(spec, visit, item_visits(own, columns)[visit] if len(own) > 1 and not spec.reshaping else [visit])


def at_columns(spec: S, visit: Any, later: Sequence[str]) -> S:
    """The same choices at a long file's `visit`, or with these `later` columns of a wide file."""
    if not spec.reshaping:
        return with_columns_renamed(spec, dict(zip(later_columns(spec), later, strict=True)))
    old, new = f" ({plain(visit_of(spec))})", f" ({plain(as_list(visit)[0])})"
    named = (*spec.needed_columns, getattr(spec, "id_column", None) or "")
    names = {name: name.removesuffix(old) + new for name in named if name.endswith(old)}
    return with_columns_renamed(spec, names, reshaping={**spec.reshaping, "follow_up": visit})


def with_columns_renamed(spec: S, names: Mapping[Any, Any], **changes: Any) -> S:
    """A code for a missing value holds at every visit. A doubtful value is called real at one visit only."""
    for field in ("follow_up", "score", "reverse", "characteristics", "patient_id"):
        changes[field] = [names.get(name, name) for name in getattr(spec, field)]
    for field in ("change", "arm", "id_column", "anchor", "subgroup"):
        if hasattr(spec, field):
            changes[field] = names.get(getattr(spec, field), getattr(spec, field))
    for field in ("missing", "where", "column_names", "value_names"):
        changes[field] = {names.get(name, name): values for name, values in getattr(spec, field).items()}
    moved = {name for name, other in names.items() if name != other}
    return spec.replace(real={name: values for name, values in spec.real.items() if name not in moved}, **changes)
