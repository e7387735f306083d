"""Likely columns, from their names and their number of distinct values. A page shows these, and the user decides."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mic_core.patients.ids import is_site_name
from mic_core.tables.table import Table
from mic_core.types import Array

_FIRST, _LAST = -1.0, 1e6
_DAYS = {"d": 1.0, "w": 7.0, "m": 365.25 / 12, "y": 365.25}
_UNIT = r"(?P<unit>d|days?|w|wks?|weeks?|m|mo|mths?|months?|y|yrs?|years?)"
_STAGE = r"(?: ?(?:op|treatment|intervention))?"
_LATER = rf"(?:post{_STAGE}|posttest|follow ?up|fu|after|retest|end|discharge)"
_VISIT_MARKS = (
    (rf"\b(?:pre{_STAGE}|pretest|baseline|base|bl|before|start|admission|intake)\b", _FIRST),
    (rf"\b{_LATER} (?P<count>\d+) {_UNIT}\b", None),
    (rf"\b(?P<count>\d+) {_UNIT} {_LATER}\b", None),
    (rf"\b{_LATER}\b", _LAST),
    (r"\b(?:t|v|visit|time|wave) (?P<count>\d+)\b", None),
    (rf"\b{_UNIT} (?P<count>\d+)$", None),
    (rf"\b(?P<count>\d+) {_UNIT}\b", None),
    (rf"\b{_UNIT} (?P<count>\d+)\b", None),
    (r"\b(?P<count>[012])$", None),
)
_ANCHOR_WORDS = (
    r"anchor|global|gpc|gpe|groc?\b|pgic|transition|trat|suc+ess|improv|recover|rating|change|better|pgis|severity"
)
_STATE_WORDS = r"\bpass\b|accept|satisf"
_MEASURE_WORDS = r"param|measure|\b(test|item|question|variable)\b"
_VALUE_WORDS = r"\b(aval|value|score|result)\b|stresn"
_MOST_ITEM_VALUES = 12
MOST_ANCHOR_VALUES = 25


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])", " ", name)
    return " ".join(re.sub(r"[\W_]+", " ", spaced).casefold().split())


def split_visit(name: str, marks: Sequence[tuple[str, float | None]] = _VISIT_MARKS) -> tuple[str, float | None]:
    """A column's name without the part that names its visit, and that visit's place in time, in days if known."""
    words = _words(re.sub(r"\((\d+)\)$", r"visit \1", name))
    for pattern, time in marks:
        if match := re.search(pattern, words):
            stem = " ".join((words[: match.start()] + words[match.end() :]).split())
            days = _DAYS[unit[0]] if (unit := match.groupdict().get("unit")) else 1
            return stem, float(match["count"]) * days if time is None else time
    return words, None


def visit_pairs(names: Sequence[str]) -> list[tuple[str, str]]:
    """Pairs of columns that hold one measure at its first and last visit."""
    by_stem = defaultdict(list)
    for name in names:
        stem, time = split_visit(name)
        if time is not None:
            by_stem[stem].append((time, name))
    return [(min(visits)[1], max(visits)[1]) for visits in by_stem.values() if min(visits)[0] < max(visits)[0]]


def pair_by_name(baseline: Sequence[str], follow_up: Sequence[str]) -> list[str]:
    """`follow_up` in the order of `baseline` if every name has a partner, and otherwise as it is."""
    by_stem = {split_visit(name)[0]: name for name in follow_up}
    partners = [by_stem.get(split_visit(name)[0], "") for name in baseline]
    return partners if sorted(partners) == sorted(follow_up) else list(follow_up)


def measure_name(column: str) -> str:
    """What a column measures, whichever the visit. A bare last digit says too little: it may number an item."""
    return split_visit(column, _VISIT_MARKS[:-1])[0]


def _times(*names: str) -> list[float]:
    """Of the names that tell them."""
    return [time for name in names if (time := split_visit(name, _VISIT_MARKS[:-1])[1]) is not None]


def from_another_visit(anchor: str, follow_up: str) -> bool:
    """Whether the two names say that the anchor was not asked at follow-up. Week 52 is month 12."""
    times = _times(anchor, follow_up)
    return len(times) == 2 and _LAST not in times and not math.isclose(*times, rel_tol=0.1)


def visit_key(column: str) -> float | str:
    """What two columns of one visit share: its time. If the name tells none, the column itself stands for it."""
    return next(iter(_times(column)), column)


def time_in_days(visit: str) -> float | None:
    """The time that a visit's name gives in days, weeks, months or years. "Post-treatment" gives none."""
    marks = [mark for mark in _VISIT_MARKS if _UNIT in mark[0]]
    return split_visit(visit, marks)[1]


def names_a_measure(column: str) -> bool:
    """Whether a column with this name says which score a row holds, as PARAMCD does."""
    return re.search(_MEASURE_WORDS, _words(str(column))) is not None


def likely_anchor(anchors: Sequence[str], follow_up: Sequence[str]) -> str | None:
    """The first of that visit. One that names the score goes before it, as "globalNA" does for "NAupset"."""
    stems = [measure_name(name).split() for name in follow_up]

    def shared_words(anchor: str) -> int:
        words = [word for word in measure_name(anchor).split() if len(word) > 1]
        return sum(all(any(part.startswith(word) for part in stem) for stem in stems) for word in words)

    return max((name for name in anchors if not from_another_visit(name, follow_up[0])), key=shared_words, default=None)


def likely_long_columns(names: Sequence[str]) -> list[str | None]:
    """The id and the visit of a file with a row per visit."""
    patterns = (
        r"\b(id|record|subject|patient|participant|athlete|player|u?subjid)\b",
        r"\b(a?visit|event|time|timepoint|week|month|wave|session)\b",
    )
    sites_last = sorted(names, key=is_site_name)
    return [next((name for name in sites_last if re.search(pattern, _words(name))), None) for pattern in patterns]


def likely_measure_columns(frame: pd.DataFrame, occasions: Array) -> tuple[str | None, str | None]:
    """If most occasions have a row per measure: the column that names the measure, and the one that holds its value.

    `occasions` numbers each row's patient and visit. The frame holds the other columns.
    """
    sizes = np.bincount(occasions)
    if np.median(sizes) < 2:
        return None, None
    frame = frame.loc[:, ~frame.columns.duplicated()]
    # Rows that fill different columns, as REDCap's forms do, can be joined. Only a column that they share is in doubt.
    full = frame.loc[:, frame.notna().mean() > 0.6]
    distinct = full.groupby(occasions).nunique()
    varying = [name for name in full if (distinct[name] > 1).mean() > 0.25]
    measures = [
        name
        for name in varying
        if full[name].nunique() <= 2 * sizes.max() and (names_a_measure(name) or not _mostly_numbers(full[name]))
    ]
    values = [name for name in varying if name not in measures and _mostly_numbers(full[name])]
    if not measures or not values:
        return None, None
    return (
        max(measures, key=lambda name: (distinct[name].sum(), str(name).casefold().endswith("cd"))),
        max(values, key=lambda name: (bool(re.search(_VALUE_WORDS, _words(str(name)))), full[name].nunique())),
    )


def looks_long(table: Table) -> bool:
    """Whether ids repeat beside a column of visits, and no names pair up."""
    frame = table.frame.loc[:, ~table.frame.columns.duplicated()]
    person, visit = likely_long_columns(names := list(frame.columns))
    if person is None or visit is None or visit_pairs(names):
        return False
    return bool(frame[person].nunique() < 0.75 * frame[person].count() and frame[visit].nunique() > 1)


@dataclass(frozen=True)
class Suggestions:
    columns: list[str]
    totals: tuple[str, str] | None
    items: list[tuple[str, str]]
    change: str | None
    anchors: list[str]
    state_anchors: list[str]
    """The most likely first."""
    groupings: list[str]
    """Columns with few enough values to be an anchor or to split by."""
    descriptive: list[str]
    """Columns of numbers, or of a few categories, which can describe the patients."""
    numeric: list[str]
    follow_ups: dict[str, str]
    """By a baseline column: the same measure at its last visit."""

    def follow_ups_of(self, baseline: Sequence[str]) -> list[str]:
        """The follow-up columns that go with these, or none unless each has one."""
        return [self.follow_ups[name] for name in baseline] if set(baseline) <= set(self.follow_ups) else []


def suggest_columns(table: Table, pairs: Sequence[tuple[str, str]] = ()) -> Suggestions:
    """`pairs` are the columns of a reshaped file, in the order of the user's visits. Else their names pair them."""
    frame = table.frame.loc[:, ~table.frame.columns.duplicated()].head(20_000)
    names, distinct = list(frame.columns), frame.nunique()
    numeric = {name for name in names if _mostly_numbers(frame[name])}
    described = {name: f"{_words(name)} {table.variable_labels.get(name, '').casefold()}" for name in names}
    earlier = {first for first, _ in pairs}
    pairs = pairs or _pairs_by_name(names, numeric)
    follow_ups = dict(reversed(pairs))
    pairs = [pair for pair in pairs if min(distinct[pair[0]], distinct[pair[1]]) > 1]
    # A column such as the age is the same at both visits of a reshaped file, and is no score.
    pairs = [(first, second) for first, second in pairs if not frame[first].equals(frame[second])]

    families = defaultdict(list)
    for pair in pairs:
        if max(distinct[pair[0]], distinct[pair[1]]) <= _MOST_ITEM_VALUES:
            families[re.sub(r"[\d ]", "", split_visit(pair[0])[0])[:2]].append(pair)
    items = max(families.values(), key=len, default=[])
    items = items if len(items) > 2 else []
    in_items = {pair for family in families.values() for pair in family} if items else set()
    totals = max(
        (pair for pair in pairs if pair not in in_items and numeric.issuperset(pair)),
        key=lambda pair: (
            bool(re.search("score|total|sum", pair[0], re.IGNORECASE)),
            not re.search(_ANCHOR_WORDS, described[pair[0]]),
        ),
        default=None,
    )

    used = {name for pair in [*items, totals or ()] for name in pair}
    groupings = [name for name in names if 2 <= distinct[name] <= 2 * MOST_ANCHOR_VALUES]
    candidates = [name for name in groupings if name not in used | earlier]
    anchors, state_anchors = (
        list(
            dict.fromkeys(name for word in words.split("|") for name in candidates if re.search(word, described[name]))
        )
        for words in (_ANCHOR_WORDS, _STATE_WORDS)
    )
    changes = (name for name in names if name in numeric and re.search("change|delta|diff", described[name]))
    change = next((name for name in changes if name not in anchors[:1]), None)
    return Suggestions(
        names,
        totals,
        items,
        change,
        anchors,
        state_anchors,
        groupings,
        [name for name in names if name in numeric or distinct[name] <= _MOST_ITEM_VALUES],
        [name for name in names if name in numeric],
        follow_ups,
    )


def _pairs_by_name(names: Sequence[str], numeric: Collection[str]) -> list[tuple[str, str]]:
    """Each measure's baseline and last visit. A column that is called just "baseline" serves those that lack one.

    A visit that its name puts over a week into the study is never taken for the baseline.
    """
    by_measure = defaultdict(list)
    for name in names:
        measure, time = split_visit(name)
        if time is not None:
            by_measure[measure].append((time, name))
    bare_baselines = [name for time, name in by_measure.get("", ()) if time == _FIRST and name in numeric]
    pairs = []
    for visits in by_measure.values():
        (start, first), (end, last) = min(visits), max(visits)
        starts_late = start == _LAST or (time_in_days(first) or 0) > _DAYS["w"]
        if starts_late and bare_baselines:
            pairs.append((bare_baselines[0], last))
        elif not starts_late and start < end:
            pairs.append((first, last))
    return pairs


def _mostly_numbers(column: pd.Series) -> bool:
    """A few cells of text do not disqualify a score: the user is asked about them."""
    if pd.api.types.is_numeric_dtype(column):
        return True
    return column.dropna().head(100).astype(str).str.fullmatch(r"[-+−]?[\d.,]+").mean() > 0.5
