"""Likely columns, from their names and their number of distinct values. A page shows these, and the user decides."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from mic_core.tables.table import Table

_FIRST, _LAST = -1.0, 1e6
_UNIT = r"(?:w|wks?|weeks?|m|mo|months?)"
_VISIT_MARKS = (
    (r"\b(?:pre(?: ?op)?|pretest|baseline|base|bl|before|start|admission|intake)\b", _FIRST),
    (r"\b(?:post(?: ?op)?|posttest|follow ?up|fu|after|retest|end|discharge)\b(?: \d+ ?" + _UNIT + r"?\b)?", _LAST),
    (rf"\b(?:t|v|visit|time|wave|{_UNIT}) (\d+)\b", None),
    (rf"\b(\d+) {_UNIT}\b", None),
    (r"\b([012])$", None),
)
_ANCHOR_WORDS = r"anchor|global|gpc|gpe|groc?\b|pgic|transition|trat|suc+ess|improv|recover|rating|change|better"
_MOST_ITEM_VALUES = 12
MOST_ANCHOR_VALUES = 25


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])", " ", name)
    return " ".join(re.sub(r"[\W_]+", " ", spaced).casefold().split())


def split_visit(name: str, marks: Sequence[tuple[str, float | None]] = _VISIT_MARKS) -> tuple[str, float | None]:
    """A column's name without the part that names its visit, and that visit's place in time."""
    words = _words(re.sub(r"\((\d+)\)$", r"visit \1", name))
    for pattern, time in marks:
        if found := re.search(pattern, words):
            stem = " ".join((words[: found.start()] + words[found.end() :]).split())
            return stem, float(found[1]) if time is None else time
    return words, None


def visit_pairs(names: Sequence[str]) -> list[tuple[str, str]]:
    """Pairs of columns that hold one measure at its first and last visit."""
    by_stem = defaultdict(list)
    for name in names:
        stem, time = split_visit(name)
        if time is not None:
            by_stem[stem].append((time, name))
    return [(min(found)[1], max(found)[1]) for found in by_stem.values() if min(found)[0] < max(found)[0]]


def pair_by_name(baseline: Sequence[str], follow_up: Sequence[str]) -> list[str]:
    """`follow_up` in the order of `baseline` if every name has a partner, and otherwise as it is."""
    by_stem = {split_visit(name)[0]: name for name in follow_up}
    partners = [by_stem.get(split_visit(name)[0], "") for name in baseline]
    return partners if sorted(partners) == sorted(follow_up) else list(follow_up)


def columns_for_test(test: str, pairs: Sequence[tuple[str, str]]) -> tuple[str | None, str | None]:
    return next((pair for pair in pairs if split_visit(pair[0])[0] == _words(test)), (None, None))


def name_of_test(baseline: str) -> str:
    """The column's name, less a last word that names the visit."""
    return re.sub(r"(?i)(?<=\w)[\W_]+\(?(?:baseline|pre|bl|[tv][01])\)?$", "", baseline)


def from_another_visit(anchor: str, follow_up: str) -> bool:
    """Whether the two names say that the anchor was not asked at follow-up. A bare last digit says too little."""
    asked, measured = (split_visit(name, _VISIT_MARKS[:-1])[1] for name in (anchor, follow_up))
    return asked is not None and measured is not None and asked != measured and _LAST not in (asked, measured)


def likely_anchor(anchors: Sequence[str], follow_up: str) -> str | None:
    return next((name for name in anchors if not from_another_visit(name, follow_up)), None)


@dataclass(frozen=True)
class Suggestions:
    columns: list[str]
    totals: tuple[str, str] | None
    items: list[tuple[str, str]]
    change: str | None
    anchors: list[str]
    """The most likely first."""
    groupings: list[str]
    """Columns with few enough values to be an anchor or to split by."""


def suggest_columns(table: Table) -> Suggestions:
    frame = table.frame.loc[:, ~table.frame.columns.duplicated()].head(20_000)
    names, distinct = list(frame.columns), frame.nunique()
    scores = [name for name in names if not isinstance(frame[name].dtype, pd.StringDtype)]
    pairs = visit_pairs(scores)

    families = defaultdict(list)
    for pair in pairs:
        if max(distinct[pair[0]], distinct[pair[1]]) <= _MOST_ITEM_VALUES:
            families[re.sub(r"[\d ]", "", split_visit(pair[0])[0])[:2]].append(pair)
    items = max(families.values(), key=len, default=[])
    items = items if len(items) > 2 else []
    in_items = {pair for family in families.values() for pair in family} if items else set()
    totals = max(
        (pair for pair in pairs if pair not in in_items),
        key=lambda pair: bool(re.search("score|total|sum", pair[0], re.IGNORECASE)),
        default=None,
    )

    used = {name for pair in [*items, totals or ()] for name in pair}
    groupings = [name for name in names if 2 <= distinct[name] <= 2 * MOST_ANCHOR_VALUES]
    described = {name: f"{_words(name)} {table.variable_labels.get(name, '').casefold()}" for name in names}
    candidates = [name for name in groupings if name not in used]
    matches = (name for word in _ANCHOR_WORDS.split("|") for name in candidates if re.search(word, described[name]))
    anchors = list(dict.fromkeys(matches))
    change = next((n for n in scores if n not in anchors[:1] and re.search("change|delta|diff", described[n])), None)
    return Suggestions(names, totals, items, change, anchors, groupings)
