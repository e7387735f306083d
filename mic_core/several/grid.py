"""The column of each score and anchor at each follow-up of a wide file, as far as the columns' names tell it."""

from collections.abc import Sequence
from itertools import product

from mic_core.patients.visit_names import split_visit_or_number
from mic_core.several.paper import MeasurePart, WholePaper


def fill_in_columns(paper: WholePaper, names: Sequence[str]) -> bool:
    """Fill the cells that the user has not set, where one column fits. Returns whether any was filled.

    A column fits if it is named like the measure's column at another follow-up, but for its time.
    """
    if paper.is_long:
        return False
    measures: list[MeasurePart] = [*paper.scores.values(), *paper.anchors.values()]
    by_stem_and_time: dict[tuple[str, float | None], list[str]] = {}
    for name in names:
        by_stem_and_time.setdefault(split_visit_or_number(str(name)), []).append(name)
    times = {follow_up: _time_at(follow_up, measures) for follow_up in paper.follow_ups}
    has_filled = False
    for measure, (follow_up, time) in product(measures, times.items()):
        # A number that is not its follow-up's own, as in "q7" beside "pain_1", tells nothing about the visit.
        examples = [cell for other, cell in measure.columns.items() if cell and _time(cell) == times.get(other)]
        if follow_up in measure.columns or time is None or not examples:
            continue
        fitting = [by_stem_and_time.get((split_visit_or_number(str(name))[0], time), []) for name in examples[0]]
        cell = [found[0] for found in fitting if len(found) == 1]
        if len(set(cell)) == measure.size and cell not in measure.columns.values():
            measure.columns[follow_up], has_filled = cell, True
    return has_filled


def _time(cell: list[str]) -> float | None:
    return split_visit_or_number(str(cell[0]))[1]


def _time_at(follow_up: int, measures: Sequence[MeasurePart]) -> float | None:
    """By the first score that has a column there, or else the first anchor."""
    return next((_time(cell) for measure in measures if (cell := measure.columns.get(follow_up))), None)
