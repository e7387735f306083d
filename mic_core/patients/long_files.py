"""What the rows of a file show about its layout: whether a patient has several, and which column names the visit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import pandas as pd

from mic_core.patients.ids import is_site_name, names_a_visit, number_patients
from mic_core.patients.series import find_series
from mic_core.patients.visit_names import words_of
from mic_core.tables.row_labels import is_id_name
from mic_core.types import Array

NEARLY_ALL = 0.9
"""A column that is the same in all the rows of this share of the patients is taken to have a slip in the others."""

_ID_WORDS = r"\b(id|record|subject|patient|participant|athlete|player|u?subjid)\b"
_FEWEST_PATIENTS = 10
_MOST = 0.75
_ROWS_TO_LOOK_AT = 20_000
_IDS_TO_LOOK_AT = 2_000
_COLUMNS_TO_PAIR = 10


@dataclass(frozen=True)
class LikelyLayout:
    """The likely id, and the candidates for the visit column."""

    id: str | None
    visits: list[str]
    is_long: bool

    @property
    def visit(self) -> str | None:
        """None unless there is one candidate."""
        return self.visits[0] if len(self.visits) == 1 else None


def likely_layout(frame: pd.DataFrame) -> LikelyLayout:
    """A file has a row per visit if its ids repeat, and another column says how one patient's rows differ."""
    frame = frame.loc[:, ~frame.columns.duplicated()]
    named_visits = [name for name in frame.columns if names_a_visit(name) and not _is_named_id(name)]
    id = _likely_id(frame.head(_ROWS_TO_LOOK_AT))
    frame = frame.head(_ROWS_TO_LOOK_AT) if id is None else rows_of_first_ids(frame, id)
    if id is None or frame[id].nunique() >= _MOST * frame[id].count():
        return LikelyLayout(id, _without_synonyms(frame, named_visits), is_long=False)
    people = number_patients(frame[[id]])
    visits = [name for name in named_visits if share_constant(frame[name], people) < NEARLY_ALL]
    if not visits and not find_series(list(frame.columns)):
        visits = _unnamed_visits(frame, id)
    # A date differs between the rows too, but no two patients need share one.
    shared = [name for name in visits if frame[name].nunique() <= frame[name].count() / 3]
    return LikelyLayout(id, _without_synonyms(frame, shared or visits), is_long=bool(visits))


def rows_of_first_ids(frame: pd.DataFrame, id: str) -> pd.DataFrame:
    """A part of a large file that has all the rows of its patients, even if the file is sorted by visit."""
    if len(frame) <= _ROWS_TO_LOOK_AT:
        return frame
    first_ids = frame[id].dropna().unique()[:_IDS_TO_LOOK_AT]
    return frame[frame[id].isin(first_ids)].head(5 * _ROWS_TO_LOOK_AT)


def _unnamed_visits(frame: pd.DataFrame, id: str) -> list[str]:
    """The columns that may name the visit, going by their values alone."""
    most_rows = frame[id].value_counts().max()
    few = [name for name in frame.columns if name != id and frame[name].nunique() <= 2 * most_rows]
    if visits := [name for name in few if _holds_visits(frame, name, [id])]:
        return visits
    # Where ids start again at each site, it takes a second column to name a patient.
    pairs = permutations(few[:_COLUMNS_TO_PAIR], 2)
    visits = [name for name, site in pairs if not is_site_name(name) and _holds_visits(frame, name, [site, id])]
    return list(dict.fromkeys(visits))


def _holds_visits(frame: pd.DataFrame, name: str, id: list[str]) -> bool:
    """Whether patients have several rows, have each of the column's values once, and mostly share one of them."""
    patients = len(frame[id].drop_duplicates())
    have_several_rows = patients < _MOST * len(frame)
    have_each_once = frame.duplicated([*id, name]).mean() < 1 - NEARLY_ALL
    share_a_visit = frame[name].value_counts().max() >= _MOST * patients
    return have_several_rows and have_each_once and share_a_visit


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
    # R's row numbers and the site may come before it.
    repeating = [name for name in frame.columns[:3] if not frame[name].dropna().is_unique and not is_site_name(name)]
    first = next((name for name in repeating if frame[name].nunique() >= _FEWEST_PATIENTS), None)
    if first is None or first == repeating[0]:
        return first
    # After a column of a few categories it may as well be a score, unless the rows bear it out.
    return first if _unnamed_visits(frame, first) else None


def _without_synonyms(frame: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """Only the first, if the others give the same values other names, as a visit's number and its label do."""
    combinations = len(frame[list(names)].drop_duplicates())
    are_synonyms = all(frame[name].nunique(dropna=False) == combinations for name in names)
    return list(names[:1] if are_synonyms else names)


def share_constant(column: pd.Series, groups: Array) -> float:
    """Of the groups in which the column is filled more than once: the share in which it has one value."""
    values = column[groups >= 0].groupby(groups[groups >= 0])
    repeated = values.count() > 1
    return float((values.nunique()[repeated] == 1).mean()) if repeated.any() else 1.0
