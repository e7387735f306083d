"""From a table and the user's statements to the patients who are analysed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from mic_core.checks import check_between, check_choice, check_direction
from mic_core.errors import InputError, listed, plain, quoted
from mic_core.tables.columns import Categories, as_list, by_column, category_column, category_keys, score_columns
from mic_core.types import Array, Codes

DIRECTIONS = ("improvement", "deterioration")


def orientation(higher_is_better: bool, direction: str) -> int:
    """The sign that makes the change of interest positive."""
    improving = check_choice(direction, "direction", DIRECTIONS) == "improvement"
    return check_direction(higher_is_better) * (1 if improving else -1)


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
        if repeated := [name for name, count in Counter(self.columns).items() if count > 1]:
            raise InputError(f"The column {quoted(repeated[0])} is chosen twice. Choose each column once.")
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
    values = score_columns(frame, scoring.columns, missing=scoring.missing, real=scoring.real, signed=signed)
    if (empty := np.isnan(values).all(axis=0)).any():
        raise InputError(
            f"The column {quoted(scoring.columns[empty.argmax()])} holds no numbers. Choose another column."
        )
    if scoring.change is not None:
        return Scores(_without_noise(values[:, 0], values))
    if not scoring.has_items:
        return Scores(_without_noise(values[:, 1] - values[:, 0], values), values)

    items = values.reshape(len(frame), 2, -1)
    keyed = np.isin(scoring.columns, scoring.reverse).reshape(2, -1).any(axis=0)
    items[:, :, keyed] = np.nanmin(items) + np.nanmax(items) - items[:, :, keyed]
    count, answered = items.shape[2], (~np.isnan(items)).sum(axis=2)
    scored = answered >= (scoring.prorate or 1) * count - 1e-9
    factor = (count if scoring.combine == "sum" else 1) / np.maximum(answered, 1)
    visits = np.where(scored, np.nansum(items, axis=2) * factor, np.nan)
    return Scores(_without_noise(visits[:, 1] - visits[:, 0], visits), _without_noise(visits, visits), items)


def _without_noise(values: Array, scores: Array) -> Array:
    """Round far below any real precision, so that 0.3 - 0.1 and 0.4 - 0.2 are the same change."""
    size, scale = (np.abs(part[~np.isnan(part)]).max(initial=0) for part in (values, scores))
    if size == 0:
        return values
    decimals = min(11 - int(np.floor(np.log10(scale))), 8 - int(np.floor(np.log10(size))))
    return np.round(values, min(decimals, 200)) + 0.0


@dataclass(frozen=True, kw_only=True)
class Anchoring:
    """Which answers to the anchor question count as changed, and which way the scale runs."""

    anchor: str
    changed: Iterable[Any]
    unchanged: Iterable[Any]
    higher_is_better: bool
    direction: str = "improvement"

    def __post_init__(self) -> None:
        orientation(self.higher_is_better, self.direction)
        for name in ("changed", "unchanged"):
            object.__setattr__(self, name, tuple(as_list(getattr(self, name))))
        others = set(category_keys(self.unchanged))
        if both := [
            value for value, key in zip(self.changed, category_keys(self.changed), strict=True) if key in others
        ]:
            raise InputError(
                f"The answer {quoted(both[0])} of {quoted(self.anchor)} is in both groups. Put it in one of them."
            )

    @property
    def sign(self) -> int:
        return orientation(self.higher_is_better, self.direction)


@dataclass(frozen=True)
class Flow:
    """Every row received is counted once, under the first reason that applies."""

    received: int
    no_score: int
    no_anchor: int
    left_out: dict[Any, int] = field(default_factory=dict)
    """Rows by anchor answer that is in neither group."""
    prorated: int = 0
    """Rows used whose score was prorated."""

    @property
    def used(self) -> int:
        return self.received - self.no_score - self.no_anchor - sum(self.left_out.values())


@dataclass(frozen=True, eq=False)
class Study:
    scoring: Scoring
    anchoring: Anchoring
    scores: Scores
    changed: Array
    answers: Categories
    """Each patient's answer to the anchor question."""
    rows: Array
    """Each patient's position in the table."""
    flow: Flow

    @property
    def n(self) -> int:
        return len(self.changed)

    @property
    def sign(self) -> int:
        return self.anchoring.sign

    @property
    def oriented_change(self) -> Array:
        return self.sign * self.scores.change


def anchor_answers(frame: pd.DataFrame, anchor: str, missing: Codes | None) -> Categories:
    return category_column(frame, anchor, missing=by_column(frame, missing, "missing").get(anchor, []))


def select_study(frame: pd.DataFrame, scoring: Scoring, anchoring: Anchoring) -> Study:
    if anchoring.anchor in scoring.columns:
        raise InputError(
            f"The column {quoted(anchoring.anchor)} is both a score and the anchor. Choose another anchor."
        )
    answers = anchor_answers(frame, anchoring.anchor, scoring.missing)
    return assemble_study(compute_scores(frame, scoring), answers, scoring, anchoring, np.ones(len(frame), bool))


def assemble_study(scores: Scores, answers: Categories, scoring: Scoring, anchoring: Anchoring, among: Array) -> Study:
    """The study of the rows that `among` marks."""
    changed, unchanged = answers.rows_with(anchoring.changed), answers.rows_with(anchoring.unchanged)
    scored = among & ~np.isnan(scores.change)
    rows = np.flatnonzero(scored & (changed | unchanged))
    others = np.bincount(answers.codes[scored & ~changed & ~unchanged & (answers.codes >= 0)])
    kept = scores.take(rows)
    flow = Flow(
        received=int(among.sum()),
        no_score=int((among & ~scored).sum()),
        no_anchor=int((scored & (answers.codes < 0)).sum()),
        left_out={answers.values[code]: int(others[code]) for code in np.flatnonzero(others)},
        prorated=0 if kept.items is None else int(np.isnan(kept.items).any(axis=(1, 2)).sum()),
    )
    kept_answers = Categories(answers.codes[rows], answers.values, answers.keys)
    study = Study(scoring, anchoring, kept, changed[rows], kept_answers, rows, flow)
    _check_groups(study)
    _check_variation(study)
    _check_agreement(study)
    return study


def _check_groups(study: Study) -> None:
    anchoring = study.anchoring
    for group, wanted, size in (
        ("changed", anchoring.changed, study.changed.sum()),
        ("not changed", anchoring.unchanged, (~study.changed).sum()),
    ):
        if size == 0:
            asked = listed(map(quoted, wanted), last="or")
            cause = f"no patient with a score answered {asked} in" if asked else "it has been given no answer of"
            raise InputError(
                f"The {group} group is empty: {cause} {quoted(anchoring.anchor)}. That column holds "
                f"{listed(map(quoted, study.answers.values), most=10) or 'nothing'}. Put at least one answer in each "
                "group."
            )
    if study.n < 4:
        raise InputError(
            f"Only {study.n} patients have both a score and {quoted(anchoring.anchor)}. At least 4 are needed."
        )


def _check_variation(study: Study) -> None:
    if np.ptp(study.scores.change) == 0:
        raise InputError(
            f"There is no variation in {study.scoring.describe()}: it is {plain(study.scores.change[0])} for everyone. "
            "Check that the right columns are chosen."
        )


def _check_agreement(study: Study) -> None:
    means = [study.scores.change[study.changed == group].mean() for group in (True, False)]
    gap = study.sign * (means[0] - means[1])
    anchor = quoted(study.anchoring.anchor)
    if abs(gap) <= 1e-9 * study.scores.change.std():
        raise InputError(
            f"Both groups of {anchor} have the same mean in {study.scoring.describe()}, so no amount of change tells "
            "them apart. Check the anchor and the groups."
        )
    if gap < 0:
        raise InputError(
            f"The scores run against the anchor {anchor}: the mean of {study.scoring.describe()} is {means[0]:.3g} in "
            f"the changed group and {means[1]:.3g} in the other, yet for {study.anchoring.direction} the first should "
            f"be the {'higher' if study.sign > 0 else 'lower'}. The direction or the groups are probably reversed. "
            "Check whether a higher score is better, and which answers count as changed."
        )
