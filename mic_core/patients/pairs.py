"""Whether a baseline and a follow-up are one score, in the right order. Every page that takes two visits asks this."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from mic_core.errors import InputError, Remedy, quoted
from mic_core.intervals import correlation_interval
from mic_core.patients.doubts import doubt_name
from mic_core.patients.series import find_series
from mic_core.patients.visit_names import AFTERWARDS, split_visit
from mic_core.patients.wide_names import visits_of, wide_name
from mic_core.tables.headings import name_key
from mic_core.types import Array

_CLEARLY_NEGATIVE = 0.99
"""The confidence level at which a correlation's interval has to lie below 0."""
_FEWEST_PATIENTS = 10


def check_names_agree(
    frame: pd.DataFrame, baseline: Sequence[str], follow_up: Sequence[str], confirmed: Collection[str]
) -> None:
    """Ask about one score's columns if their names speak against them. Items may be given in any order."""
    name = doubt_name("one test", [*baseline, *follow_up])
    if name in confirmed:
        return
    earlier = {column: _measure_and_time(frame, column) for column in baseline}
    later = {column: _measure_and_time(frame, column) for column in follow_up}
    later_by_measure = {measure: column for column, (measure, _) in later.items()}
    earlier_measures = {measure for measure, _ in earlier.values()}
    unmatched = [column for column, (measure, _) in later.items() if measure not in earlier_measures]
    for first, (measure, start) in earlier.items():
        second = later_by_measure.get(measure, unmatched[0] if unmatched else follow_up[0])
        other_measure, end = later[second]
        if start is None or end is None:
            continue
        if measure == other_measure and start > end:
            doubt = "the follow-up came first, which would turn every rise into a fall"
        elif _are_two_measures(frame, measure, other_measure) and not _are_one_series(frame, first, second):
            doubt = "they are two different measures"
        else:
            continue
        raise InputError(
            f"The baseline {quoted(first)} is paired with the follow-up {quoted(second)}. Their names suggest that "
            f"{doubt}. Choose other columns, or say that the pair is right.",
            hint=f"confirmed={[name]}",
            remedies=[Remedy("This pair is right", "They are one score, in this order.", {"confirmed": [name]})],
        )


def _measure_and_time(frame: pd.DataFrame, column: object) -> tuple[str, float | None]:
    """What a column's name says. In a reshaped table the visits have the order that the user gave them."""
    for place, visit in enumerate(visits_of(frame)):
        if str(column).endswith(suffix := wide_name("", visit)):
            return name_key(str(column).removesuffix(suffix)), AFTERWARDS + place
    measure, time = split_visit(str(column))
    return name_key(measure), time


def _are_two_measures(frame: pd.DataFrame, one: str, other: str) -> bool:
    """Whether the names differ, and the table has either at two visits. A bare "baseline" may be that of any."""
    if one == other or not one or not other:
        return False
    visits = {_measure_and_time(frame, column) for column in frame.columns}
    measures = [measure for measure, time in visits if time is not None]
    return max(measures.count(one), measures.count(other)) > 1


def _are_one_series(frame: pd.DataFrame, baseline: str, follow_up: str) -> bool:
    """As "recall_baseline" and "recall_retest2" are, although the number makes their names differ."""
    series = find_series([str(name) for name in frame.columns])
    return any(baseline in one.baselines and follow_up in one.follow_ups and one.has_certain_baseline for one in series)


def check_visits_agree(visits: Array, columns: Sequence[str], confirmed: Collection[str]) -> None:
    """Ask if those who score high at baseline clearly score low at follow-up.

    `visits` is (people, 2). `columns` are the baseline ones, and then those of the follow-up.
    """
    name = doubt_name("same direction", columns)
    complete = visits[~np.isnan(visits).any(axis=1)]
    if name in confirmed or len(complete) < _FEWEST_PATIENTS or not np.ptp(complete, axis=0).all():
        return
    correlation = np.corrcoef(complete.T)[0, 1]
    if correlation_interval(correlation, len(complete), _CLEARLY_NEGATIVE).high < 0:
        first, second = quoted(columns[0]), quoted(columns[len(columns) // 2])
        scores = f"{first} and {second}" if len(columns) == 2 else f"The scores that begin with {first} and {second}"
        raise InputError(
            f"{scores} correlate −{-correlation:.2f}: those who score high at baseline tend to score low at follow-up. "
            "One visit is probably scored the other way round, or is another measure, and the difference would pass "
            "for change. Choose the same score at both visits, or turn one round in the file.",
            hint=f"confirmed={[name]} if they are scored alike",
            remedies=[Remedy("They are scored alike", "Analyse them as they stand.", {"confirmed": [name]})],
        )
