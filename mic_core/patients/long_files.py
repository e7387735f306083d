"""What the rows of a file show about its layout: whether a patient has several, and where the baseline is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from mic_core.errors import plain
from mic_core.patients.ids import columns_that_part_rows, is_site_name, names_a_visit, number_patients
from mic_core.patients.numbers import mostly_numbers
from mic_core.patients.series import find_series
from mic_core.patients.visit_names import names_the_baseline, words_of
from mic_core.tables.row_labels import is_id_name
from mic_core.types import Array

NEARLY_ALL = 0.9
"""A column that is the same in all the rows of this share of the patients is taken to have a slip in the others."""

_ID_WORDS = r"\b(id|record|subject|patient|participant|athlete|player|u?subjid)\b"
_FEWEST_PATIENTS = 10
_ROWS_TO_LOOK_AT = 20_000


@dataclass(frozen=True)
class LikelyLayout:
    """A column is None unless there is one candidate for it."""

    id: str | None
    visit: str | None
    is_long: bool


def likely_layout(frame: pd.DataFrame) -> LikelyLayout:
    """A file has a row per visit if its ids repeat, and another column says how one patient's rows differ."""
    frame = frame.loc[:, ~frame.columns.duplicated()].head(_ROWS_TO_LOOK_AT)
    named_visits = [name for name in frame.columns if names_a_visit(name) and not _is_named_id(name)]
    if (id := _likely_id(frame)) is None:
        return LikelyLayout(None, _sole(frame, named_visits), is_long=False)
    people = number_patients(frame[[id]])
    if frame[id].nunique() >= 0.75 * frame[id].count():
        return LikelyLayout(id, _sole(frame, named_visits), is_long=False)
    visits = [name for name in named_visits if share_constant(frame[name], people) < NEARLY_ALL]
    if not visits and not find_series(list(frame.columns)):
        # Without such a name, the visits are the few values of which a patient has each once.
        most_rows = frame[id].value_counts().max()
        few = [name for name in frame.columns if name != id and frame[name].nunique() <= 2 * most_rows]
        visits = [name for name in few if frame.duplicated([id, name]).mean() < 1 - NEARLY_ALL]
    # A date differs between the rows too, but no two patients need share one.
    shared = [name for name in visits if frame[name].nunique() <= frame[name].count() / 3]
    return LikelyLayout(id, _sole(frame, shared or visits), is_long=bool(visits))


def _is_named_id(name: object) -> bool:
    return is_id_name(name) or (re.search(_ID_WORDS, words_of(name)) is not None and not names_a_visit(name))


def _likely_id(frame: pd.DataFrame) -> str | None:
    """Of the columns that are named like an id, the one with most patients. Failing those, a first one that repeats."""
    named = [name for name in frame.columns if _is_named_id(name)]
    repeating = [name for name in named if not frame[name].dropna().is_unique]
    if named:
        candidates = [name for name in repeating if not is_site_name(name) and frame[name].nunique() > 2] or named
        exact = [name for name in candidates if is_id_name(name)]
        return max(exact or candidates, key=lambda name: frame[name].nunique())
    first = next((name for name in frame.columns[:2] if not frame[name].dropna().is_unique), None)
    return first if first is not None and frame[first].nunique() >= _FEWEST_PATIENTS else None


def _sole(frame: pd.DataFrame, names: Sequence[str]) -> str | None:
    """The first, if the others only give the same values other names, as a visit's number and its label do."""
    if not names:
        return None
    combinations = len(frame[list(names)].drop_duplicates())
    return names[0] if all(frame[name].nunique(dropna=False) == combinations for name in names) else None


def share_constant(column: pd.Series, groups: Array) -> float:
    """Of the groups in which the column is filled more than once: the share in which it has one value."""
    values = column[groups >= 0].groupby(groups[groups >= 0])
    repeated = values.count() > 1
    return float((values.nunique()[repeated] == 1).mean()) if repeated.any() else 1.0


def _named_after_a_score(frame: pd.DataFrame, name: str, others: Sequence[str], id: Sequence[str]) -> bool:
    """Whether the name holds that of a column of numbers that vary within a patient, as "pain_entry" holds "pain"."""
    shorter = [other for other in others if other != name and other in name and mostly_numbers(frame[other])]
    return any(share_constant(frame[other], number_patients(frame[list(id)])) < NEARLY_ALL for other in shorter)


def columns_with_baseline(frame: pd.DataFrame, id: Sequence[str], visit: str) -> list[str]:
    """The columns that are named like a baseline or after another column, and do not vary within a patient.

    There are none if a visit is named like a baseline too, since that visit then holds the same scores.
    """
    frame = frame.loc[:, ~frame.columns.duplicated()]
    others = [name for name in frame.columns if name not in (*id, visit)]
    named = [name for name in others if names_the_baseline(name) or _named_after_a_score(frame, name, others, id)]
    if not named or any(names_the_baseline(plain(value)) for value in frame[visit].dropna().unique()):
        return []
    keys = list(dict.fromkeys([*id, visit]))
    # Where ids start again at each site, or each measure has a row, each of those has a baseline of its own.
    sites_or_measures = columns_that_part_rows(frame, number_patients(frame[keys]), but_not=[*keys, *named])
    groups = number_patients(frame[[*id, *sites_or_measures]])
    return [name for name in named if mostly_numbers(frame[name]) and share_constant(frame[name], groups) >= NEARLY_ALL]
