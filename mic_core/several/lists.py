"""A list of specs as a paper. What does not fit a product of scores, anchors and visits becomes a kept result."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mic_core.errors import InputError
from mic_core.mic.study import Study, select_study
from mic_core.patients.selection import select_rows
from mic_core.several.paper import Combination, Kept, WholePaper, among, without
from mic_core.several.parts import BY_COLUMN, Fields
from mic_core.several.places import places_of
from mic_core.several.product import specs_of
from mic_core.specs.study import StudySpec
from mic_core.tables.table import Table


def paper_of(specs: Sequence[StudySpec], table: Table) -> WholePaper:
    """The first spec, and all others that the same parts give again, make the paper."""
    places = dict(zip(specs, places_of(specs, table.variable_labels), strict=True))
    studies = {spec: _study(spec, table) for spec in specs}
    left_out = {spec: _left_out(spec, studies[spec], specs, table) for spec in specs}
    scores, anchors, visits = (list(dict.fromkeys(place[part] for place in places.values())) for part in range(3))
    peers = {
        Combination(scores.index(at.score), anchors.index(at.anchor), visits.index(at.visit), spec.direction): spec
        for spec, at in places.items()
        if at.label == places[specs[0]].label and spec.is_state == specs[0].is_state
    }
    while True:
        paper = _with_parts_of(peers, left_out)
        again = specs_of(paper, table)
        misfits = [at for at, spec in peers.items() if not _gives_the_same(again[at], spec, studies[spec], table)]
        if not misfits or len(peers) == 1:
            break
        first, *others = peers
        for at in [at for at in misfits if at != first] or others[-1:]:
            del peers[at]
    unfit = (spec for spec in places if spec not in peers.values())
    paper.kept = [Kept(spec.replace(label=places[spec].label), left_out[spec]) for spec in unfit]
    return paper


def _left_out(spec: StudySpec, study: Study | None, specs: Sequence[StudySpec], table: Table) -> list[Any]:
    """The answers that it leaves out on purpose. In another file, one that no spec names may be new."""
    if study is None:
        return []
    answers = study.answers.values
    unnamed = without(answers, [*spec.changed, *spec.unchanged])
    if spec.digest in ("", table.digest):
        return unnamed
    named = [answer for other in specs if other.anchor == spec.anchor for answer in (*other.changed, *other.unchanged)]
    return among(unnamed, [*named, *(answers[code] for code in study.anchor.non_answers)])


def _with_parts_of(specs: Mapping[Combination, StudySpec], left_out: Mapping[StudySpec, list[Any]]) -> WholePaper:
    """Where specs differ, the earlier one counts. What they say about a column at different follow-ups adds up."""
    paper = WholePaper()
    for at, spec in reversed(list(specs.items())):
        before = [dict(choices) for choices in _choices_of(paper, at)]
        paper.describe(at, spec, left_out[spec])
        for earlier, choices in zip(before, _choices_of(paper, at), strict=True):
            _add_what_was_said(earlier, choices)
    paper.dropped = [at for at in paper.combinations if at not in specs]
    # The list says nothing of a column at a follow-up for which it has no result.
    for measure in (*paper.scores.values(), *paper.anchors.values()):
        measure.columns = {number: measure.columns.get(number, []) for number in paper.follow_ups}
    return paper


def _choices_of(paper: WholePaper, at: Combination) -> list[Fields]:
    measures = (paper.scores.get(at.score), paper.anchors.get(at.anchor))
    return [paper.common, *(measure.choices if measure else {} for measure in measures)]


def _add_what_was_said(earlier: Fields, choices: Fields) -> None:
    for name in BY_COLUMN:
        for column, entry in earlier.get(name, {}).items():
            own = choices[name].setdefault(column, entry)
            if isinstance(entry, list):
                choices[name][column] = list(dict.fromkeys([*own, *entry]))
    if "confirmed" in choices:
        choices["confirmed"] = list(dict.fromkeys([*choices["confirmed"], *earlier.get("confirmed", [])]))


def _study(spec: StudySpec, table: Table) -> Study | None:
    try:
        return select_study(select_rows(table, spec), spec)
    except InputError:
        return None


def _gives_the_same(again: StudySpec | InputError, spec: StudySpec, study: Study | None, table: Table) -> bool:
    """Names may differ. So may the answers and codes that are listed, as long as the same patients are analysed."""
    if isinstance(again, InputError):
        return False
    free = (*BY_COLUMN, "changed", "unchanged", "labels", "confirmed", "instrument", "visit_names", "label")
    if again.replace(**{name: getattr(spec, name) for name in free}) != spec:
        return False
    if study is None or all(
        getattr(again, name) == getattr(spec, name) for name in ("missing", "changed", "unchanged")
    ):
        return True
    other = _study(again, table)
    return other is not None and np.array_equal(other.rows, study.rows) and np.array_equal(other.changed, study.changed)
