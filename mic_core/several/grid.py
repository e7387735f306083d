"""The column of each score and anchor at each follow-up of a wide file, as far as the columns' names tell it."""

from collections.abc import Sequence

from mic_core.patients.visit_names import split_visit_or_number
from mic_core.several.paper import MeasurePart, WholePaper


def fill_in_columns(paper: WholePaper, names: Sequence[str]) -> bool:
    """Fill the cells that the user has not set, where one column fits. Returns whether any was filled.

    A column fits if it is named like the measure's column at another follow-up, with the time of this one.
    """
    if paper.is_long:
        return False
    measures: list[MeasurePart] = [*paper.scores.values(), *paper.anchors.values()]
    by_stem_and_time: dict[tuple[str, float | None], list[str]] = {}
    for name in names:
        by_stem_and_time.setdefault(split_visit_or_number(str(name)), []).append(name)
    has_filled = False
    for follow_up in paper.follow_ups:
        cells = filter(None, (measure.columns.get(follow_up) for measure in measures))
        times = {split_visit_or_number(str(cell[0]))[1] for cell in cells}
        if len(times) != 1 or None in times:
            continue
        (time,) = times
        for measure in (measure for measure in measures if follow_up not in measure.columns):
            elsewhere = next(filter(None, measure.columns.values()), [])
            fitting = [by_stem_and_time.get((split_visit_or_number(str(name))[0], time), []) for name in elsewhere]
            cell = [found[0] for found in fitting if len(found) == 1]
            if cell and len(set(cell)) == len(elsewhere) and cell not in measure.columns.values():
                measure.columns[follow_up], has_filled = cell, True
    return has_filled
