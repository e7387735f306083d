"""What each field of a study's spec belongs to, and how a spec comes apart into choices that hold at every visit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

from mic_core.errors import plain
from mic_core.patients.wide_names import wide_name
from mic_core.specs.frozen import thaw
from mic_core.specs.study import StudySpec
from mic_core.tables.columns import as_list
from mic_core.trial.visits import later_columns, visit_of

Fields = dict[str, Any]
"""Some fields of a spec, by name."""

OF_A_SCORE = (
    *("baseline", "follow_up", "change", "score", "change_reversed", "scale", "change_as", "combine", "reverse"),
    *("prorate", "points", "confirmed", "higher_is_better", "instrument", "unit", "score_reliability"),
    *("entry_rule", "entry_limit", "item_level"),
)
OF_AN_ANCHOR = (
    *("anchor", "anchor_baseline", "labels", "order", "no_change"),
    *("anchor_reliability", "anchor_wording", "anchor_respondent"),
)
OF_A_CUT = ("changed", "unchanged", "minimal")
"""These belong to an anchor in one direction, as the `threshold` belongs to a score in one direction."""
BY_COLUMN = ("missing", "real", "column_names", "value_names")
"""These hold what the user has said about each column."""
_OF_NO_PART = ("direction", "threshold", "time_between", "visit_names")
_HOLD_COLUMNS = (
    *("baseline", "follow_up", "change", "score", "reverse", "anchor", "anchor_baseline"),
    *("characteristics", "subgroup", "patient_id"),
)

BASELINE, FOLLOW_UP = "<baseline>", "<follow-up>"
"""In a part, these stand for a long file's visits: its column is "pain (<follow-up>)"."""


class Apart(NamedTuple):
    """A spec's choices without its follow-up. A field that no other part has is common, so a new one is safe."""

    common: Fields
    score: Fields
    anchor: Fields


def stand_ins(part: str, count: int) -> list[str]:
    """In a part, these stand for a wide file's columns at follow-up."""
    return [f"<{part} column {number}>" for number in range(count)]


def with_columns(choices: Mapping[str, Any], rename: Callable[[Any], Any]) -> Fields:
    """The same choices, with each column's name passed through `rename`."""
    renamed = dict(choices)
    for name, value in choices.items():
        if name in _HOLD_COLUMNS and value is not None:
            renamed[name] = list(map(rename, value)) if isinstance(value, list) else rename(value)
        elif name in (*BY_COLUMN, "where"):
            renamed[name] = {rename(column): entry for column, entry in value.items()}
    return renamed


def at_visits(choices: Mapping[str, Any], moves: Sequence[tuple[Any, Any]]) -> Fields:
    """For a long file: the same choices, with the columns of each old visit at its new one."""
    endings = [[wide_name("", as_list(visit)[0]) for visit in move] for move in moves if None not in move]

    def rename(column: Any) -> Any:
        moved = (column.removesuffix(old) + new for old, new in endings if str(column).endswith(old))
        return next(moved, column)

    return with_columns(choices, rename)


def taken_apart(spec: StudySpec) -> Apart:
    """Sort a spec's fields by what they belong to."""
    choices = {declared.name: thaw(getattr(spec, declared.name)) for declared in fields(spec)}
    # A column can serve twice, as when Table 1 describes the anchor. Each part then has what was said about it.
    described = [*spec.where, *spec.patient_id, *spec.characteristics, spec.subgroup]
    not_common = {*OF_A_SCORE, *OF_AN_ANCHOR, *OF_A_CUT, *_OF_NO_PART}
    common = _some(choices, [name for name in choices if name not in not_common], described)
    score = _some(choices, OF_A_SCORE, spec.columns)
    anchor = _some(choices, OF_AN_ANCHOR, spec.anchor_columns)
    if len(spec.visits) == 2:
        common["baseline_name"] = spec.visit_names.get(plain(spec.visits[0]), "")
    if spec.reshaping:
        moves = [(spec.reshaping["baseline"], BASELINE), (visit_of(spec), FOLLOW_UP)]
        del common["reshaping"]["follow_up"]
        return Apart(*(at_visits(part, moves) for part in (common, score, anchor)))
    later = later_columns(spec)
    of_score = dict(zip(later, stand_ins("score", len(later)), strict=True))
    of_anchor = {spec.anchor: stand_ins("anchor", 1)[0]}
    return Apart(
        common,
        with_columns(score, lambda column: of_score.get(column, column)),
        with_columns(anchor, lambda column: of_anchor.get(column, column)),
    )


def _some(choices: Fields, names: Sequence[str], columns: Sequence[Any]) -> Fields:
    """The fields with these `names`, and what was said about these `columns`."""
    said = {name: {column: entry for column, entry in choices[name].items() if column in columns} for name in BY_COLUMN}
    return {name: choices[name] for name in names} | said
