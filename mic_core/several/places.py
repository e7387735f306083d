"""Where each of a study's results stands among the others: its score, anchor, visit and direction, and any label."""

import re
from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from mic_core.errors import listed, plain
from mic_core.patients.visit_names import measure_name
from mic_core.several.parts import BY_COLUMN, Fields, taken_apart
from mic_core.specs.study import StudySpec
from mic_core.tables.columns import as_list, category_keys
from mic_core.trial.visits import later_columns, visit_name, visit_of

IN_PERCENT = ", in percent"
STATE = "acceptable state"
_LONGEST_LABEL = 40
_NO_DEPARTURES = (
    *BY_COLUMN,
    *(
        "confirmed",
        "instrument",
        "label",
        "baseline_name",
        "anchor",
        "digest",
        "lead_is_unsettled",
        "lead_may_give_way",
    ),
)
"""Results that differ only in these still belong to one analysis."""


class Place(NamedTuple):
    """No two results have the same. The label is empty unless the result differs from the first in other ways too."""

    score: str
    anchor: str
    visit: str
    direction: str
    label: str


def _score_of(spec: StudySpec) -> Hashable:
    """What tells one score from another, whichever the visit."""
    measures = spec.baseline or tuple(_measure(spec, column) for column in spec.columns)
    return measures, spec.is_state, spec.change_as


def _anchor_of(spec: StudySpec) -> Hashable:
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
    """`column_labels` are the file's own names for its columns.

    The first spec sets the common choices, the first of each score sets that score's, and the first of each anchor
    sets its cut for every score. A spec that departs from one of those gets a label that says how.
    """
    by_score: dict[Hashable, list[StudySpec]] = {}
    by_anchor: dict[Hashable, list[StudySpec]] = {}
    for spec in specs:
        by_score.setdefault(_score_of(spec), []).append(spec)
        by_anchor.setdefault(_anchor_of(spec), []).append(spec)
    places: list[Place] = []
    main_choices: dict[Hashable, Fields] = {}
    for spec in specs:
        score = _score_name(spec, by_score[_score_of(spec)])
        anchor = _anchor_name([spec, *by_anchor[_anchor_of(spec)]], column_labels)
        place = Place(score, anchor, _visit_name(spec, specs), STATE if spec.is_state else spec.direction, "")
        choices = _choices_by_owner(spec, place)
        label = spec.label or _departure(spec, choices, main_choices)
        if taken := [other.label for other in places if other._replace(label="") == place]:
            label = unique_label(label, taken)
        if not label:
            main_choices = choices | main_choices
        places.append(place._replace(label=label))
    return places


def _words(name: str) -> list[str]:
    return re.findall(r"[^\s_]+", name)


def shared_words(names: Sequence[str]) -> str:
    """Such as "pain" for "pain_pre" and "pain_post". One name stays as it is."""
    if len(set(names)) <= 1:
        return next(iter(names), "")
    words, others = _words(names[0]), [set(_words(name)) for name in names[1:]]
    is_shared = [all(word in theirs for theirs in others) for word in words]
    # A lone capital after the visit belongs to it, as in "Pre-Op Q EQ VAS".
    follows_visit = [False, *(not shared for shared in is_shared[:-1])]
    is_stray = [after and len(word) == 1 and word.isupper() for word, after in zip(words, follows_visit, strict=False)]
    has_enough = sum(is_shared) > 2
    kept = (shared and not (stray and has_enough) for shared, stray in zip(is_shared, is_stray, strict=False))
    return " ".join(compress(words, kept))


def _score_name(spec: StudySpec, same_score: Sequence[StudySpec]) -> str:
    """The user's name, or else what the score's columns have in common."""
    columns = [_without_visit(other, column) for other in same_score for column in other.columns]
    given = next((other.instrument for other in (spec, *same_score) if other.instrument), "")
    name = given or shared_words(columns) or f"Score ({columns[0]})"
    return name + IN_PERCENT if spec.change_as == "percent" else name


def _anchor_name(same_anchor: Sequence[StudySpec], column_labels: Mapping[str, str]) -> str:
    given = [spec.column_names.get(spec.anchor) or column_labels.get(spec.anchor) for spec in same_anchor]
    columns = [_without_visit(spec, spec.anchor) for spec in same_anchor]
    return next(filter(None, given), None) or shared_words(columns[1:]) or columns[1]


def _visit_name(spec: StudySpec, specs: Sequence[StudySpec]) -> str:
    """In a wide file that does not name it, a visit goes by the words that its column adds to the baseline's."""
    column = later_columns(spec)[0]
    baselines = [other.baseline[0] for other in specs if other.baseline and other.follow_up[0] == column]
    if spec.reshaping or plain(visit_of(spec)) in spec.visit_names or not baselines:
        return visit_name(spec)
    at_baseline = _words(str(baselines[0]))
    return " ".join(word for word in _words(str(column)) if word not in at_baseline) or str(column)


def _choices_by_owner(spec: StudySpec, place: Place) -> dict[Hashable, Fields]:
    common, score, anchor = taken_apart(spec)
    if spec.lead_is_unsettled:
        # Saved choices of version 1 left the primary method to a rule. That was one choice, whatever it gave.
        common["lead"] = None
    cut = {name: set(category_keys(getattr(spec, name))) for name in ("changed", "unchanged")}
    return {
        "common": common,
        ("score", place.score, spec.is_state): score,
        ("anchor", place.anchor, place.direction): cut | {"minimal": spec.minimal} | anchor,
    }


def _departure(spec: StudySpec, choices: Mapping[Hashable, Fields], main: Mapping[Hashable, Fields]) -> str:
    """Name the first choice in which a result departs from the main analysis, if there is one."""
    for owner, own in choices.items():
        for name, value in main.get(owner, {}).items():
            if name not in _NO_DEPARTURES and own.get(name) != value:
                label = _describe(spec, name)
                return label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
    return ""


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


def unique_label(label: str, taken: Collection[str]) -> str:
    """The label itself if it is free. Otherwise such as "other choices no. 2", and then "other choices no. 3"."""
    numbered = (f"{label or 'analysis'} no. {number}" for number in range(2, len(taken) + 2))
    return next(candidate for candidate in (label, *numbered) if candidate not in taken)
