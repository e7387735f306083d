"""From a table's columns to each person's scores and change."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mic_core.checks import check_between, check_choice
from mic_core.errors import InputError, plain, quoted
from mic_core.tables.columns import as_list, check_chosen_once, score_columns
from mic_core.types import Array, Codes


@dataclass(frozen=True, kw_only=True)
class Scoring:
    """Which columns make the score. Baseline and follow-up are one column each, or lists of items in the same order."""

    baseline: Sequence[str] = ()
    follow_up: Sequence[str] = ()
    change: str | None = None
    combine: str = "sum"
    reverse: Sequence[str] = ()
    """Reverse-keyed items. Naming an item at either visit reverses it at both."""
    prorate: float | None = None
    """The share of items that a person must have answered to get a score. None demands them all."""
    missing: Codes | None = None
    real: Codes | None = None

    def __post_init__(self) -> None:
        for name in ("baseline", "follow_up", "reverse"):
            value = getattr(self, name)
            object.__setattr__(self, name, () if value is None else tuple(as_list(value)))
        if not (self.baseline and self.follow_up if self.change is None else not (self.baseline or self.follow_up)):
            raise InputError("Choose either baseline and follow-up columns, or one column that holds the change.")
        if len(self.baseline) != len(self.follow_up):
            raise InputError(
                f"Baseline has {len(self.baseline)} items and follow-up has {len(self.follow_up)}. "
                "Choose the same items at both visits."
            )
        check_chosen_once(self.columns)
        if strangers := [name for name in self.reverse if not self.has_items or name not in self.columns]:
            raise InputError(
                f"{quoted(strangers[0])} is marked as reverse-keyed, but it is not one of the chosen items."
            )
        check_choice(self.combine, "way to combine items", ("sum", "mean"))
        if self.prorate is not None:
            check_between(self.prorate, "share of items needed for prorating", 0, 1, ends="(]")

    @property
    def columns(self) -> list[str]:
        return [*self.baseline, *self.follow_up] if self.change is None else [self.change]

    @property
    def has_items(self) -> bool:
        return len(self.baseline) > 1

    def describe(self) -> str:
        """Name the change in a message."""
        if self.change is not None:
            return quoted(self.change)
        more = " and the other items" if self.has_items else ""
        return f"the change from {quoted(self.baseline[0])} to {quoted(self.follow_up[0])}{more}"


@dataclass(frozen=True, eq=False)
class Scores:
    """Scores on the user's scale, with NaN where a person has none."""

    change: Array
    visits: Array | None = None
    """(people, 2): baseline and follow-up."""
    items: Array | None = None
    """(people, 2, items), after reverse keying."""

    def take(self, rows: Array) -> "Scores":
        visits, items = (None if part is None else part[rows] for part in (self.visits, self.items))
        return Scores(self.change[rows], visits, items)


def compute_scores(frame: pd.DataFrame, scoring: Scoring) -> Scores:
    scores = _combine(frame, scoring)
    if np.isnan(scores.change).all():
        raise InputError(f"No row has all that is needed for {scoring.describe()}. Check the columns and their gaps.")
    return scores


def _combine(frame: pd.DataFrame, scoring: Scoring) -> Scores:
    signed = [] if scoring.change is None else [scoring.change]
    values = score_columns(
        frame, scoring.columns, missing=scoring.missing, real=scoring.real, signed=signed, one_scale=scoring.has_items
    )
    if (empty := np.isnan(values).all(axis=0)).any():
        raise InputError(
            f"The column {quoted(scoring.columns[empty.argmax()])} holds no numbers. Choose another column."
        )
    if scoring.change is not None:
        return Scores(_without_noise(values[:, 0], values))
    if not scoring.has_items:
        return Scores(_without_noise(values[:, 1] - values[:, 0], values), values)

    items = values.reshape(len(frame), 2, -1)
    _check_same_coding(items, scoring)
    keyed = np.isin(scoring.columns, scoring.reverse).reshape(2, -1).any(axis=0)
    items[:, :, keyed] = np.nanmin(items) + np.nanmax(items) - items[:, :, keyed]
    count, answered = items.shape[2], (~np.isnan(items)).sum(axis=2)
    scored = answered >= (scoring.prorate or 1) * count - 1e-9
    factor = (count if scoring.combine == "sum" else 1) / np.maximum(answered, 1)
    visits = np.where(scored, np.nansum(items, axis=2) * factor, np.nan)
    return Scores(_without_noise(visits[:, 1] - visits[:, 0], visits), _without_noise(visits, visits), items)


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


def _without_noise(values: Array, scores: Array) -> Array:
    """Round far below any real precision, so that 0.3 - 0.1 and 0.4 - 0.2 are the same change."""
    size, scale = (np.abs(part[~np.isnan(part)]).max(initial=0) for part in (values, scores))
    if size == 0:
        return values
    decimals = min(11 - int(np.floor(np.log10(scale))), 8 - int(np.floor(np.log10(size))))
    return np.round(values, min(decimals, 200)) + 0.0
