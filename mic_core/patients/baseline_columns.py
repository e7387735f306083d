"""The columns that may hold the baseline score, in a file that has a row for each follow-up only."""

from collections.abc import Sequence

import pandas as pd

from mic_core.errors import plain
from mic_core.patients.ids import columns_that_part_rows, number_patients
from mic_core.patients.long_files import NEARLY_ALL, rows_of_first_ids, share_constant
from mic_core.patients.numbers import mostly_numbers, readable_numbers
from mic_core.patients.visit_names import names_the_baseline, words_of

_FEWEST_SCORES = 5
"""A column with fewer different values may well be the arm or the sex."""


def columns_with_baseline(frame: pd.DataFrame, id: Sequence[str], visit: str) -> list[str]:
    """The columns of numbers that do not vary within a patient, and whose name or values suit a baseline score.

    There are none if a visit is named like a baseline, since that visit then holds the same scores.
    """
    frame = frame.loc[:, ~frame.columns.duplicated()]
    if any(names_the_baseline(plain(value)) for value in frame[visit].dropna().unique()):
        return []
    frame = rows_of_first_ids(frame, id[-1])
    keys = list(dict.fromkeys([*id, visit]))
    numeric = [name for name in frame.columns if name not in keys and mostly_numbers(frame[name])]
    # Where ids start again at each site, or each measure has a row, each of those has a baseline of its own.
    named_baselines = [name for name in numeric if names_the_baseline(name)]
    sites_or_measures = columns_that_part_rows(frame, number_patients(frame[keys]), but_not=[*keys, *named_baselines])
    groups = number_patients(frame[[*id, *sites_or_measures]])
    others = [name for name in numeric if name not in sites_or_measures]
    constant = [name for name in others if share_constant(frame[name], groups) >= NEARLY_ALL]
    scores = [name for name in others if name not in constant]

    named = [
        name for name in constant if name in named_baselines or any(is_named_after(name, score) for score in scores)
    ]
    if named:
        return named
    # A rating that was given at the last visit only does not vary either.
    first_rows = frame[~pd.Series(groups).duplicated().to_numpy()]
    known_at_first = [name for name in constant if first_rows[name].notna().mean() >= 0.5]
    return [name for name in known_at_first if any(is_on_scale_of(frame, name, score) for score in scores)]


def is_named_after(name: str, score: str) -> bool:
    """Whether the name holds the score's, as "pain_entry" holds "pain"."""
    return f" {words_of(score)} " in f" {words_of(name)} "


def is_on_scale_of(frame: pd.DataFrame, name: str, score: str) -> bool:
    """Whether the column has enough different values to be that score, in a range that overlaps the score's."""
    own, scores = (pd.Series(readable_numbers(frame, [column], {}).ravel()) for column in (name, score))
    overlaps = own.min() <= scores.max() and scores.min() <= own.max()
    return bool(overlaps) and own.nunique() >= min(_FEWEST_SCORES, scores.nunique())
