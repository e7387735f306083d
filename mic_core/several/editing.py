"""Add a score, an anchor or a visit to a study's specs, or correct one, so that each is described only once."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from mic_core.errors import InputError, plain
from mic_core.patients.visit_names import split_visit
from mic_core.several.differences import (
    BY_COLUMN,
    OF_A_CUT,
    OF_A_SCORE,
    OF_A_VISIT,
    OF_AN_ANCHOR,
    differing,
    differing_in_common_choices,
)
from mic_core.several.places import anchor_of, score_of
from mic_core.specs.frozen import thaw
from mic_core.specs.study import StudySpec
from mic_core.trial.visits import at_columns, later_columns, visit_of, with_columns_renamed


def with_added(specs: Sequence[StudySpec], new: StudySpec, columns: Sequence[str]) -> list[StudySpec]:
    """The specs with this one, and with every combination that its new score, anchor, direction or visit makes.

    A combination that was dropped stays dropped. `columns` are the file's own, in which other visits are looked for.
    """
    peers = [spec for spec in specs if spec.is_state == new.is_state and not differing_in_common_choices(spec, new)]
    scores, cuts = set(map(score_of, peers)), set(map(_cut_of, peers))
    added = [new]
    for visit in _one_per_visit([*peers, new]):
        is_new_visit = not any(_at_same_visit(visit, spec) for spec in peers)
        # What the user has described at this very visit goes before what was described at another.
        in_order = sorted([*peers, new], key=lambda spec: _at_same_visit(spec, visit))
        here = list(filter(None, (_at_visit_of(spec, visit, columns) for spec in in_order)))
        by_score, by_cut = {score_of(spec): spec for spec in here}, {_cut_of(spec): spec for spec in here}
        for score, cut in product(by_score, by_cut):
            is_the_new_one = (score, cut) == (score_of(new), _cut_of(new)) and _at_same_visit(visit, new)
            if (is_new_visit or score not in scores or cut not in cuts) and not is_the_new_one:
                added += _crossed(by_score[score], by_cut[cut])
    return _by_score([*specs, *added])


def with_correction(
    specs: Sequence[StudySpec], old: StudySpec, new: StudySpec, columns: Sequence[str]
) -> list[StudySpec]:
    """The specs with `new` in the place of `old`, and with its changes in all that share the score or the anchor."""
    corrected = [new if spec == old else _corrected(spec, old, new, columns) for spec in specs]
    return list(dict.fromkeys(corrected))


def _corrected(spec: StudySpec, old: StudySpec, new: StudySpec, columns: Sequence[str]) -> StudySpec:
    if differing_in_common_choices(spec, old) or old.is_state != new.is_state:
        return spec
    changes = {name: getattr(new, name) for name in differing_in_common_choices(old, new)}
    if changes.get("reshaping") and spec.reshaping:
        changes["reshaping"] = thaw(new.reshaping) | {"follow_up": spec.reshaping["follow_up"]}
    was, now = (_at_visit_of(one, spec, columns) for one in (old, new))
    if was is None or now is None:
        return spec.replace(**changes)
    shared = set(OF_A_VISIT if _at_same_visit(spec, old) and _at_same_visit(spec, new) else ())
    # A result that has a reliability or a cut of its own keeps it.
    if score_of(spec) == score_of(old):
        shared |= set(OF_A_SCORE)
        if spec.direction == old.direction == new.direction:
            shared.add("threshold")
    if anchor_of(spec) == anchor_of(old) and (spec.direction == old.direction or anchor_of(new) == anchor_of(old)):
        shared |= set(OF_AN_ANCHOR) - set(() if spec.direction == old.direction else OF_A_CUT)
    for name in shared.intersection(differing(was, now)):
        if getattr(spec, name) == getattr(was, name):
            changes[name] = getattr(now, name)
    try:
        return _with_answers(spec.replace(**changes), [spec, now], but_not=was.needed_columns)
    except InputError:
        return spec


def _cut_of(spec: StudySpec) -> Hashable:
    return anchor_of(spec), spec.direction


def _by_score(specs: Sequence[StudySpec]) -> list[StudySpec]:
    """Each once, with the results of one score together."""
    scores = list(dict.fromkeys(map(score_of, specs)))
    return sorted(dict.fromkeys(specs), key=lambda spec: scores.index(score_of(spec)))


def _crossed(with_score: StudySpec, with_anchor: StudySpec) -> Iterator[StudySpec]:
    """The score of one by the anchor of the other, unless that makes no sense, as when they are one column."""
    with suppress(InputError):
        threshold = with_score.threshold if with_score.direction == with_anchor.direction else None
        crossed = with_anchor.replace(**{name: getattr(with_score, name) for name in OF_A_SCORE}, threshold=threshold)
        yield _with_answers(crossed, [with_anchor, with_score])


def _with_answers(spec: StudySpec, sources: Sequence[StudySpec], but_not: Sequence[str] = ()) -> StudySpec:
    """With what the `sources` say about its columns. The first is not heard about the columns `but_not`."""
    changes: dict[str, Any] = {}
    for name in BY_COLUMN:
        first, *others = (thaw(getattr(source, name)) for source in sources)
        entries = {column: entry for column, entry in first.items() if column not in but_not}
        for other in others:
            entries |= other
        changes[name] = {column: entry for column, entry in entries.items() if column in spec.needed_columns}
    visit_names = {visit: name for source in sources for visit, name in source.visit_names.items()}
    own_visits = [visit for visit in map(plain, spec.visits) if visit in visit_names]
    return spec.replace(**changes, visit_names={visit: visit_names[visit] for visit in own_visits})


def _time(column: str) -> float | None:
    return split_visit(str(column))[1]


def _at_same_visit(one: StudySpec, other: StudySpec) -> bool:
    """A long file says so. In a wide one, two visits differ if one score has both, or if all their names say so."""
    if one.reshaping or other.reshaping:
        return one.reshaping.get("follow_up") == other.reshaping.get("follow_up")
    if score_of(one) == score_of(other):
        return later_columns(one) == later_columns(other)
    times = [(_time(later_columns(spec)[0]), _time(spec.anchor)) for spec in (one, other)]
    return None in (*times[0], *times[1]) or any(first == second for first, second in zip(*times, strict=True))


def _one_per_visit(specs: Sequence[StudySpec]) -> list[StudySpec]:
    visits: list[StudySpec] = []
    for spec in specs:
        if not any(_at_same_visit(spec, visit) for visit in visits):
            visits.append(spec)
    return visits


def _at_visit_of(spec: StudySpec, other: StudySpec, columns: Sequence[str]) -> StudySpec | None:
    """The same choices at the other's visit. None if the names of a wide file do not tell its columns there."""
    if _at_same_visit(spec, other):
        return spec
    if spec.reshaping and other.reshaping:
        moved = at_columns(spec, other.reshaping["follow_up"], ())
    else:
        by_name_and_time = {split_visit(str(column)): column for column in columns}
        names: dict[str, str | None] = {}
        for own, theirs in ((later_columns(spec), visit_of(other)), ([spec.anchor], other.anchor)):
            names |= {column: by_name_and_time.get((split_visit(str(column))[0], _time(theirs))) for column in own}
        if spec.reshaping or other.reshaping or None in names.values() or any(old == new for old, new in names.items()):
            return None
        try:
            moved = with_columns_renamed(spec, names)
        except InputError:
            return None
    visit_names = dict(spec.visit_names)
    if name := other.visit_names.get(plain(visit_of(other))):
        visit_names[visit_of(moved)] = name
    moved = moved.replace(time_between=other.time_between, visit_names=visit_names)
    return _with_answers(moved, [moved])
