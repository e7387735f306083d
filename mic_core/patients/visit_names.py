"""What the name of a column, or of a visit, says about its place in time."""

import math
import re
from collections.abc import Sequence

BASELINE, AFTERWARDS = -1.0, 1e6
"""The places in time of names such as "pre" and "post", which give no number."""

_DAYS = {"d": 1.0, "w": 7.0, "m": 365.25 / 12, "y": 365.25}
_UNIT = r"(?P<unit>d|days?|w|wks?|weeks?|m|mo|mths?|months?|y|yrs?|years?)"
_STAGE = r"(?: ?(?:op|treatment|intervention))?"
_LATER = rf"(?:post{_STAGE}|posttest|follow ?up|fu|after|retest|end|discharge)"
_WORDED_MARKS = (
    (rf"\b(?:pre{_STAGE}|pretest|baseline|base|bl|before|start|admission|intake)\b", BASELINE),
    (rf"\b{_LATER} (?P<count>\d+) {_UNIT}\b", None),
    (rf"\b(?P<count>\d+) {_UNIT} {_LATER}\b", None),
    (rf"\b{_LATER}\b", AFTERWARDS),
    (r"\b(?:t|v|visit|time|wave) (?P<count>\d+)\b", None),
    (rf"\b{_UNIT} (?P<count>\d+)$", None),
    (rf"\b(?P<count>\d+) {_UNIT}\b", None),
    (rf"\b{_UNIT} (?P<count>\d+)\b", None),
)
_VISIT_MARKS = (*_WORDED_MARKS, (r"\b(?P<count>[012])$", None))
_ANY_MARKS = (*_WORDED_MARKS, (r"\b(?P<count>\d+)$", None))


def words_of(name: object) -> str:
    """A name in lower case, with one space between its words and numbers: "pain 12 m" for "Pain_12m"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])", " ", str(name))
    return " ".join(re.sub(r"[\W_]+", " ", spaced).casefold().split())


def split_visit(name: str, marks: Sequence[tuple[str, float | None]] = _VISIT_MARKS) -> tuple[str, float | None]:
    """A column's name without the part that names its visit, and that visit's place in time, in days if known."""
    words = words_of(re.sub(r"\((\d+)\)$", r"visit \1", str(name)))
    for pattern, time in marks:
        if match := re.search(pattern, words):
            stem = " ".join((words[: match.start()] + words[match.end() :]).split())
            days = _DAYS[unit[0]] if (unit := match.groupdict().get("unit")) else 1
            return stem, float(match["count"]) * days if time is None else time
    return words, None


def split_visit_or_number(name: str) -> tuple[str, float | None]:
    """As `split_visit`, but any last number counts as a visit. It may well number an item instead."""
    return split_visit(name, _ANY_MARKS)


def stated_time(name: str) -> float | None:
    """The place in time that a name gives in words. A bare last digit says too little: it may number an item."""
    return split_visit(name, _WORDED_MARKS)[1]


def measure_name(column: str) -> str:
    """What a column measures, whichever the visit."""
    return split_visit(column, _WORDED_MARKS)[0]


def names_the_baseline(name: str) -> bool:
    """Whether it is a name such as "pain_bl", "Baseline", "Week 0" or "0"."""
    time = split_visit(name)[1]
    return time is not None and time <= 0


def time_in_days(visit: str) -> float | None:
    """The time that a visit's name gives in days, weeks, months or years. "Post-treatment" gives none."""
    marks = [mark for mark in _WORDED_MARKS if _UNIT in mark[0]]
    return split_visit(visit, marks)[1]


def from_another_visit(anchor: str, follow_up: str) -> bool:
    """Whether the two names say that the anchor was not asked at follow-up. Week 52 is month 12."""
    one, other = stated_time(anchor), stated_time(follow_up)
    if one is None or other is None or AFTERWARDS in (one, other):
        return False
    return not math.isclose(one, other, rel_tol=0.1)


def visit_key(column: str) -> float | str:
    """What two columns of one visit share: its time. If the name tells none, the column itself stands for it."""
    time = stated_time(column)
    return column if time is None else time


def pair_by_name(baseline: Sequence[str], follow_up: Sequence[str]) -> list[str]:
    """`follow_up` in the order of `baseline` if every name has a partner, and otherwise as it is."""
    by_stem = {split_visit(name)[0]: name for name in follow_up}
    partners = [by_stem.get(split_visit(name)[0], "") for name in baseline]
    return partners if sorted(partners) == sorted(follow_up) else list(follow_up)


def higher_number(column: str, other: str) -> str | None:
    """The number in `other`, if that name is the column's own with one number raised or added. Otherwise None."""
    own, theirs = words_of(column).split(), words_of(other).split()
    for place, word in enumerate(theirs):
        if not word.isdecimal() or theirs[:place] != own[:place]:
            continue
        is_added = theirs[place + 1 :] == own[place:]
        is_replaced = len(own) == len(theirs) and theirs[place + 1 :] == own[place + 1 :] and own[place].isdecimal()
        if is_added or (is_replaced and float(word) > float(own[place])):
            return word
    return None
