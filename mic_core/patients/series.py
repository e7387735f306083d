"""Which columns of a wide file seem to hold one measure at several visits, going by their names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mic_core.patients.visit_names import split_visit_or_number, stated_time, time_in_days, words_of

_FIRST_WEEK = 7
"""In days. A visit that its name puts later than this is never taken for the baseline."""


@dataclass(frozen=True)
class Series:
    """The columns of one measure."""

    name: str
    """What their names share, such as "pain"."""
    baselines: list[str]
    """Those that may be the baseline."""
    follow_ups: list[str]
    """The earliest first."""
    has_certain_baseline: bool
    """Whether there is one baseline, and its name says so."""


class _Column(NamedTuple):
    time: float
    name: str


def find_series(names: Sequence[str]) -> list[Series]:
    """The measures that have a likely baseline and a later column, in the order of the file."""
    groups = _group_by_measure(names)
    # A column that is called just "baseline" serves the measures that lack one, unless "post" is its partner.
    bare = groups.get("", [])
    bare_baselines = [column.name for column in bare] if all(column.time <= 0 for column in bare) else []
    in_a_series = {column.name for columns in groups.values() if len(columns) > 1 for column in columns}
    unmarked = {name: set(words_of(name).split()) for name in names if stated_time(name) is None}
    unmarked = {name: words for name, words in unmarked.items() if name not in in_a_series}
    lone_baselines = {
        columns[0].name: set(measure.split())
        for measure, columns in groups.items()
        if measure and len(columns) == 1 and columns[0].time <= 0
    }

    found = []
    for measure, columns in groups.items():
        own_names = [column.name for column in columns]
        baselines = [column.name for column in columns if column.time <= 0]
        is_certain = len(baselines) == 1
        if not baselines:
            has_visits = len(columns) > 1 or stated_time(own_names[0]) is not None
            stated = bare_baselines if has_visits else []
            first = own_names[:1] if _may_be_baseline(columns) else []
            # "pain_screening" may be the baseline of "pain_1" and "pain_2".
            alike = [name for name, words in unmarked.items() if measure and words.issuperset(measure.split())]
            # And "pain_start" may be that of "pain_review1".
            alike += [name for name, words in lone_baselines.items() if words.issubset(measure.split())]
            baselines = [*stated, *(name for name in alike if name not in own_names), *first]
            is_certain = len(baselines) == 1 and (bool(stated) or (bool(first) and _is_first_visit(columns)))
        follow_ups = [column.name for column in columns if column.time > 0 and [column.name] != baselines]
        if baselines and follow_ups:
            found.append(Series(measure, baselines, follow_ups, is_certain))
    return found


def _group_by_measure(names: Sequence[str]) -> dict[str, list[_Column]]:
    """The columns that name a visit or end in a number, in order of time."""
    groups: dict[str, list[_Column]] = defaultdict(list)
    for name in names:
        measure, time = split_visit_or_number(name)
        if time is not None:
            groups[measure].append(_Column(time, name))
    # "recall_retest2" is a further visit of "recall", unless "recall 2" has both visits of its own.
    for measure, columns in list(groups.items()):
        owner = next((other for other in _without_one_number(measure) if other in groups), None)
        has_both_visits = min(columns).time < max(columns).time and min(columns).time <= 1
        if owner is not None and not has_both_visits:
            groups[owner] += groups.pop(measure)
    return {measure: sorted(columns, key=lambda column: column.time) for measure, columns in groups.items()}


def _without_one_number(measure: str) -> Iterator[str]:
    words = measure.split()
    for place, word in enumerate(words):
        if word.isdecimal():
            yield " ".join(words[:place] + words[place + 1 :])


def _may_be_baseline(columns: Sequence[_Column]) -> bool:
    """Whether the first of these columns is early enough, and has a later one."""
    first, last = columns[0], columns[-1]
    return first.time < last.time and (time_in_days(first.name) or first.time) <= _FIRST_WEEK


def _is_first_visit(columns: Sequence[_Column]) -> bool:
    """The first visit is "T1", or the 1 of a pair. It is not "Week 1", and a longer run of numbers may be items."""
    first = columns[0]
    is_named_as_visit = stated_time(first.name) is not None or [column.time for column in columns] == [1, 2]
    return first.time == 1 and time_in_days(first.name) is None and is_named_as_visit
