"""A paper's specs, made afresh from its parts. Their order follows the file, and not the order of the user's clicks."""

import math
from typing import Any

from mic_core.errors import InputError, plain
from mic_core.mic.primary import possible_leads
from mic_core.patients.visit_names import stated_time
from mic_core.patients.wording import labels_by_key
from mic_core.several.paper import AnchorPart, Combination, FollowUp, MeasurePart, WholePaper
from mic_core.several.parts import BASELINE, BY_COLUMN, FOLLOW_UP, Fields, at_visits, stand_ins, with_columns
from mic_core.several.places import IN_PERCENT, places_of, shared_words, unique_label
from mic_core.specs.migration import lead_in_version_1
from mic_core.specs.study import DEFAULT_METHOD, StudySpec
from mic_core.tables.columns import as_list, category_column, category_keys
from mic_core.tables.table import Table
from mic_core.trial.visits import in_order_of_time


def choices_at(paper: WholePaper, at: Combination) -> Fields:
    """All that the user has said about one combination, as fields of a spec. A part that is new adds nothing."""
    score, anchor = paper.scores.get(at.score, MeasurePart()), paper.anchors.get(at.anchor, AnchorPart())
    follow_up = paper.follow_ups.get(at.follow_up, FollowUp())
    choices = paper.common | score.choices | anchor.choices
    for name in BY_COLUMN:
        choices[name] = paper.common.get(name, {}) | score.choices.get(name, {}) | anchor.choices.get(name, {})
    choices |= score.by_direction.get(at.direction, {}) | (anchor.cut(at.direction) if anchor.choices else {})
    choices |= {"direction": at.direction, "time_between": follow_up.time_between}

    if paper.is_long:
        baseline = choices["reshaping"]["baseline"]
        choices = at_visits(choices, [(BASELINE, baseline), (FOLLOW_UP, follow_up.visit)])
        choices["reshaping"] = choices["reshaping"] | {"follow_up": follow_up.visit}
        visits = [choices.get("baseline") if baseline is None else baseline, follow_up.visit]
    else:
        cells = {"score": score.columns.get(at.follow_up, []), "anchor": anchor.columns.get(at.follow_up, [])}
        columns = {
            stand_in: column
            for part, cell in cells.items()
            for stand_in, column in zip(stand_ins(part, len(cell)), cell, strict=True)
        }
        choices = with_columns(choices, lambda column: columns.get(column, column))
        visits = [choices.get("baseline"), cells["score"]]
    names = zip(visits, (choices.pop("baseline_name", ""), follow_up.name), strict=True)
    choices["visit_names"] = {
        plain(as_list(visit)[0]): name for visit, name in names if name and visit not in (None, [])
    }
    return choices


def in_order(paper: WholePaper, table: Table) -> list[Combination]:
    """All that were measured, whether or not they are dropped."""
    orders = {part: list(names_of(paper, part, table)) for part in ("score", "direction", "follow_up", "anchor")}
    return sorted(paper.combinations, key=lambda at: [order.index(getattr(at, part)) for part, order in orders.items()])


def specs_of(paper: WholePaper, table: Table) -> dict[Combination, StudySpec | InputError]:
    """Each combination that was not dropped, with its spec, or else with the reason why it has none."""
    combinations = in_order(paper, table)
    scores, anchors = names_of(paper, "score", table), names_of(paper, "anchor", table)
    specs: dict[Combination, StudySpec | InputError] = {}
    for at in (at for at in combinations if at not in paper.dropped):
        try:
            spec = _spec_at(paper, at, table)
        except InputError as error:
            specs[at] = error
            continue
        if len(combinations) > 1:
            # A report, and a script, tell which results share a score or an anchor by these names.
            score = scores[at.score].removesuffix(IN_PERCENT)
            spec = spec.replace(instrument=score, column_names={**spec.column_names, spec.anchor: anchors[at.anchor]})
        specs[at] = spec
    return specs


def _spec_at(paper: WholePaper, at: Combination, table: Table) -> StudySpec:
    choices = choices_at(paper, at)
    if not choices["changed"]:
        raise InputError(f"The answers that count as {at.direction} are not ticked yet.")
    if paper.is_long and (label := _label_of_visit(paper, paper.follow_ups[at.follow_up].visit, table)):
        choices["visit_names"].setdefault(plain(as_list(paper.follow_ups[at.follow_up].visit)[0]), label)
    spec = StudySpec(**choices)
    if spec.lead_is_unsettled:
        return spec.replace(lead=lead_in_version_1(spec))
    # The default stands in where the chosen method lacks its inputs.
    return spec if spec.lead in possible_leads(spec) else spec.replace(lead=DEFAULT_METHOD)


def kept_specs(paper: WholePaper, specs: list[StudySpec], table: Table) -> dict[int, StudySpec]:
    """The kept results by their number, each with a label, so that none is combined with the paper's own `specs`.

    A copy of one of those is left out until the two differ.
    """
    own = set(map(_without_names, specs))
    labelled: dict[int, StudySpec] = {}
    for number, spec in enumerate(kept.spec for kept in paper.kept):
        if spec.label:
            labelled[number] = spec
        elif _without_names(spec) not in own:
            departure = places_of([*specs, spec], table.variable_labels)[-1].label
            label = unique_label(departure or "kept", [other.label for other in labelled.values()])
            labelled[number] = spec.replace(label=label)
    return labelled


def _without_names(spec: StudySpec) -> StudySpec:
    return spec.replace(instrument="", column_names={}, visit_names={}, label="")


def names_of(paper: WholePaper, part: str, table: Table) -> dict[Any, str]:
    """The name of each "score", "anchor", "follow_up" or "direction", in the file's order. No two are the same."""
    if part == "direction":
        return {direction: direction for direction in paper.directions}
    if part == "follow_up":
        named = {number: _follow_up_name(paper, number, table) for number in _follow_ups_in_order(paper, table)}
    else:
        measures = paper.parts(part)
        numbers = sorted(measures, key=lambda number: _place_in_file(measures[number], table))
        named = {number: _measure_name(measures[number], paper.given_name(part, number), table) for number in numbers}
    names: dict[Any, str] = {}
    for number, name in named.items():
        names[number] = unique_label(name, list(names.values()))
    return names


def _columns_in_file(measure: MeasurePart) -> list[str]:
    """Without a long file's visits, and without the stand-ins of a wide one."""
    held = [measure.choices.get(name) or [] for name in ("baseline", "follow_up", "change", "score", "anchor")]
    own = [str(column) for columns in held for column in as_list(columns)]
    own = [column.removesuffix(f" ({BASELINE})").removesuffix(f" ({FOLLOW_UP})") for column in own]
    cells = sorted(str(column) for cell in measure.columns.values() for column in cell)
    return [column for column in own if not column.startswith(("<score column ", "<anchor column "))] + cells


def _place_in_file(measure: MeasurePart, table: Table) -> tuple[Any, ...]:
    columns = _columns_in_file(measure)
    places = [place for place, name in enumerate(table.frame.columns) if name in columns]
    return places[:1] or [math.inf], columns, measure.choices.get("change_as", "")


def _measure_name(measure: MeasurePart, given: str, table: Table) -> str:
    """The user's name, or an anchor's label in the file, or else what its columns have in common."""
    columns = _columns_in_file(measure)
    if isinstance(measure, AnchorPart):
        names = [given, *map(table.variable_labels.get, columns), shared_words(columns), *columns]
        return next(filter(None, names), "Anchor")
    name = given or shared_words(columns) or f"Score ({next(iter(columns), '')})"
    return name + IN_PERCENT if measure.choices["change_as"] == "percent" else name


def _label_of_visit(paper: WholePaper, visit: Any, table: Table) -> str:
    labels = labels_by_key(table.value_labels.get(paper.common["reshaping"]["visit"], {}))
    return labels.get(category_keys(as_list(visit))[0], "")


def _cells_at(paper: WholePaper, follow_up: int, table: Table) -> list[str]:
    """The first column of each score and anchor at a wide file's follow-up, in the file's order."""
    cells = [measure.columns.get(follow_up) for measure in (*paper.scores.values(), *paper.anchors.values())]
    return [name for name in table.frame.columns if any(cell and cell[0] == name for cell in cells)]


def _follow_up_name(paper: WholePaper, number: int, table: Table) -> str:
    follow_up = paper.follow_ups[number]
    if paper.is_long and follow_up.visit is not None:
        return follow_up.name or _label_of_visit(paper, follow_up.visit, table) or plain(as_list(follow_up.visit)[0])
    cells = list(map(str, _cells_at(paper, number, table)))
    return follow_up.name or shared_words(cells) or next(iter(cells), "New follow-up")


def _follow_ups_in_order(paper: WholePaper, table: Table) -> list[int]:
    """By their times if their names give those, and otherwise as the file has them."""
    in_file: list[Any] = list(table.frame.columns)
    if paper.is_long:
        column = paper.common["reshaping"]["visit"]
        visits = {number: as_list(one.visit)[0] for number, one in paper.follow_ups.items() if one.visit is not None}
        values = category_column(table.frame, column).values if column in in_file else []
        in_file = in_order_of_time(list(visits.values())) or values
    else:
        visits = {number: cells[0] for number in paper.follow_ups if (cells := _cells_at(paper, number, table))}
        if all(stated_time(str(visit)) for visit in visits.values()):
            in_file = sorted(visits.values(), key=lambda visit: stated_time(str(visit)) or 0)
    places = {number: in_file.index(visit) for number, visit in visits.items() if visit in in_file}
    return sorted(paper.follow_ups, key=lambda number: places.get(number, math.inf))
