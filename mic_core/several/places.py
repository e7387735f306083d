"""Where each of a study's results stands among the others: its score, anchor, visit and direction, and any label."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from mic_core.errors import listed, plain
from mic_core.patients.visit_names import measure_name
from mic_core.several.differences import (
    LATER_COLUMNS,
    OF_A_SCORE,
    OF_AN_ANCHOR,
    differing,
    differing_in_common_choices,
)
from mic_core.specs.study import StudySpec
from mic_core.tables.columns import as_list
from mic_core.trial.visits import later_columns, visit_name, visit_of

STATE = "acceptable state"
_LONGEST_LABEL = 40


class Place(NamedTuple):
    """No two results have the same. The label is empty unless the result differs from the first in other ways too."""

    score: str
    anchor: str
    visit: str
    direction: str
    label: str


def score_of(spec: StudySpec) -> Hashable:
    """What tells one score from another, whichever the visit."""
    measures = spec.baseline or tuple(_measure(spec, column) for column in spec.columns)
    return measures, spec.is_state, spec.change_as


def anchor_of(spec: StudySpec) -> Hashable:
    """What tells one anchor from another, whichever the visit and the direction."""
    return _measure(spec, spec.anchor), spec.anchor_baseline, spec.is_state


def _measure(spec: StudySpec, column: str) -> str:
    return _without_visit(spec, column) if spec.reshaping else measure_name(str(column))


def _without_visit(spec: StudySpec, column: str) -> str:
    """A column of a reshaped file ends in its visit."""
    name = str(column)
    for visit in spec.visits if spec.reshaping else ():
        name = name.removesuffix(f" ({plain(visit)})")
    return name


def places_of(specs: Sequence[StudySpec], column_labels: Mapping[str, str]) -> list[Place]:
    """`column_labels` are the file's own names for its columns."""
    places: list[Place] = []
    for spec in specs:
        score = _score_name(spec, [other for other in specs if score_of(other) == score_of(spec)])
        same_anchor = [other for other in specs if anchor_of(other) == anchor_of(spec)]
        direction = STATE if spec.is_state else spec.direction
        place = Place(score, _anchor_name(same_anchor, column_labels), _visit_name(spec, specs), direction, spec.label)
        if not spec.label:
            place = place._replace(label=_short_label(spec, place, dict(zip(specs, places, strict=False))))
        while place in places:
            place = place._replace(label=_next_label(place.label))
        places.append(place)
    return places


def _words(name: str) -> list[str]:
    return re.findall(r"[^\s_]+", name)


def _shared_words(names: Sequence[str]) -> str:
    """Such as "pain" for "pain_pre" and "pain_post". One name stays as it is."""
    if len(set(names)) == 1:
        return names[0]
    others = [set(_words(name)) for name in names[1:]]
    return " ".join(word for word in _words(names[0]) if all(word in words for words in others))


def _score_name(spec: StudySpec, same_score: Sequence[StudySpec]) -> str:
    """The user's name, or else what the score's columns have in common."""
    columns = [_without_visit(other, column) for other in same_score for column in other.columns]
    name = spec.instrument or _shared_words(columns) or f"Score ({columns[0]})"
    return f"{name}, in percent" if spec.change_as == "percent" else name


def _anchor_name(same_anchor: Sequence[StudySpec], column_labels: Mapping[str, str]) -> str:
    given = [spec.column_names.get(spec.anchor) or column_labels.get(spec.anchor) for spec in same_anchor]
    columns = [_without_visit(spec, spec.anchor) for spec in same_anchor]
    return next(filter(None, given), None) or _shared_words(columns) or columns[0]


def _visit_name(spec: StudySpec, specs: Sequence[StudySpec]) -> str:
    """In a wide file that does not name it, a visit goes by the words that its column adds to the baseline's."""
    column = later_columns(spec)[0]
    baselines = [other.baseline[0] for other in specs if other.baseline and other.follow_up[0] == column]
    if spec.reshaping or plain(visit_of(spec)) in spec.visit_names or not baselines:
        return visit_name(spec)
    at_baseline = _words(str(baselines[0]))
    return " ".join(word for word in _words(str(column)) if word not in at_baseline) or str(column)


def _short_label(spec: StudySpec, place: Place, earlier: Mapping[StudySpec, Place]) -> str:
    """Name a choice in which a result departs from the first result, or from others of its score or anchor."""
    unlabelled = [(other, at) for other, at in earlier.items() if not at.label]
    departures = differing_in_common_choices(spec, unlabelled[0][0]) if unlabelled else []
    for other, at in unlabelled:
        same_visit = at.visit == place.visit
        if (at.score, at.direction == STATE) == (place.score, spec.is_state):
            ignored = () if same_visit else (*LATER_COLUMNS, "reverse")
            departures += [
                name for name in differing(spec, other, but_not=(*ignored, "confirmed")) if name in OF_A_SCORE
            ]
        if (at.anchor, at.direction) == (place.anchor, place.direction):
            departures += [name for name in differing(spec, other, but_not=["anchor"]) if name in OF_AN_ANCHOR]
    if not departures:
        return ""
    label = _describe(spec, departures[0])
    return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"


def _describe(spec: StudySpec, field: str) -> str:
    value = getattr(spec, field)
    match field:
        case "where":
            conditions = (f"{column} {listed(map(plain, values), last='or')}" for column, values in value.items())
            return ", ".join(conditions) or "all patients"
        case "reading" if "sheet" in value:
            return f"sheet {plain(value['sheet'])}"
        case "lead":
            return f"{value.replace('_', '-')} method"
        case "changed":
            return f"counting {listed((spec.labels.get(answer, plain(answer)) for answer in value), last='or')}"
        case "score_reliability" | "anchor_reliability" | "confidence_level" | "seed" | "subgroup" if value is not None:
            return f"{field.replace('_', ' ')} {plain(value)}"
        case "baseline" | "follow_up" | "change" | "score" if value:
            return plain(as_list(value)[0])
    return "other choices"


def _next_label(label: str) -> str:
    """Such as "other choices no. 2", and then "other choices no. 3"."""
    start, _, number = label.rpartition(" no. ")
    return f"{start} no. {int(number) + 1}" if start and number.isdigit() else f"{label or 'analysis'} no. 2"
