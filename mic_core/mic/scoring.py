"""From a table's columns to each person's scores and change."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mic_core.errors import InputError, plain, quoted
from mic_core.mic.change import judged_value, without_noise
from mic_core.specs.base import Scoring
from mic_core.tables.columns import score_columns
from mic_core.tables.doubts import check_no_total, check_same_scale
from mic_core.tables.ids import repeated_rows
from mic_core.types import Array


@dataclass(frozen=True, eq=False)
class Scores:
    """Scores on the user's scale, with NaN where a person has none."""

    value: Array
    """What is judged: follow-up minus baseline, in points or percent, or the score of a state."""
    visits: Array | None = None
    """(people, visits): baseline and follow-up, or the one visit of a state."""
    items: Array | None = None
    """(people, visits, items), after reverse keying."""
    repeats: Array | None = None
    """Marks the rows that are left out because an earlier row has their id. Their `value` is NaN."""

    def take(self, rows: Array) -> "Scores":
        parts = (None if part is None else part[rows] for part in (self.visits, self.items, self.repeats))
        return Scores(self.value[rows], *parts)


def compute_scores(frame: pd.DataFrame, scoring: Scoring) -> Scores:
    """A score for each row of the table."""
    scores = _combine(frame, scoring)
    if np.isnan(scores.value).all():
        raise InputError(f"No row has all that is needed for {scoring.describe()}. Check the columns and their gaps.")
    scored = ~np.isnan(scores.value)
    repeats = repeated_rows(frame, scoring.repeated_ids, among=scored, in_use=scoring.columns)
    if not repeats.any():
        return scores
    return replace(scores, value=np.where(repeats, np.nan, scores.value), repeats=repeats)


def _combine(frame: pd.DataFrame, scoring: Scoring) -> Scores:
    signed = [] if scoring.change is None else [scoring.change]
    values = score_columns(
        frame,
        scoring.columns,
        missing=scoring.missing,
        real=scoring.real,
        signed=signed,
        one_scale=scoring.has_items,
        points=scoring.points,
    )
    if (empty := np.isnan(values).all(axis=0)).any():
        raise InputError(
            f"The column {quoted(scoring.columns[empty.argmax()])} holds no numbers. Choose another column."
        )
    if scoring.change is not None:
        return Scores(without_noise(-values[:, 0] if scoring.change_reversed else values[:, 0], values))
    items = values.reshape(len(frame), 1 if scoring.is_state else 2, -1)
    if scoring.has_items:
        check_no_total(items, scoring.columns, scoring.confirmed)
    if not scoring.is_state:
        check_same_scale(items[:, 0], items[:, 1], scoring.columns, scoring.confirmed)
    if not scoring.has_items:
        return Scores(judged_value(values, values, scoring), values)

    if not scoring.is_state:
        _check_same_coding(items, scoring)
    keyed = np.isin(scoring.columns, scoring.reverse).reshape(items.shape[1:]).any(axis=0)
    # The scale also has the points of an answer that no one gave.
    ends = [np.nanmin(items), np.nanmax(items), *(points for points in scoring.points.values() if points is not None)]
    items[:, :, keyed] = min(ends) + max(ends) - items[:, :, keyed]
    count, answered = items.shape[2], (~np.isnan(items)).sum(axis=2)
    scored = answered >= (scoring.prorate or 1) * count - 1e-9
    factor = (count if scoring.combine == "sum" else 1) / np.maximum(answered, 1)
    visits = np.where(scored, np.nansum(items, axis=2) * factor, np.nan)
    return Scores(judged_value(visits, values, scoring), without_noise(visits, values), items)


def _check_same_coding(items: Array, scoring: Scoring) -> None:
    """Refuse items coded 1 to 5 at one visit and 0 to 4 at the other. Each then has a common answer of its own."""
    visits = [visit[~np.isnan(visit)] for visit in items.transpose(1, 0, 2)]
    lower, upper = sorted(visits, key=np.min)
    shifted = upper.min() - lower.min() == upper.max() - lower.max() > 0
    if shifted and min((lower < upper.min()).sum(), (upper > lower.max()).sum()) >= max(30, 0.02 * len(lower)):
        first, second = (f"{plain(visit.min())} to {plain(visit.max())}" for visit in visits)
        raise InputError(
            f"{quoted(scoring.baseline[0])} and the other baseline items run from {first}, but the follow-up items "
            f"from {second}. The visits seem to be coded differently, which would pass for change. Code them alike in "
            "the file."
        )
