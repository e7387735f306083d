"""From a table and the user's statements to the patients who are analysed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError, listed, plain, quoted
from mic_core.mic.scoring import Scores, compute_scores
from mic_core.specs.base import Scoring
from mic_core.specs.study import orientation
from mic_core.tables.columns import Categories, as_list, by_column, category_column, category_keys
from mic_core.types import Array, Codes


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
        return self.sign * self.scores.value


def anchor_answers(frame: pd.DataFrame, anchor: str, missing: Codes | None) -> Categories:
    return category_column(frame, anchor, missing=by_column(frame, missing, "missing").get(anchor, []))


def select_study(frame: pd.DataFrame, scoring: Scoring, anchoring: Anchoring) -> Study:
    answers = anchor_answers(frame, anchoring.anchor, scoring.missing)
    if anchoring.anchor in scoring.columns:
        raise InputError(
            f"The column {quoted(anchoring.anchor)} is both a score and the anchor. Choose another anchor."
        )
    return assemble_study(compute_scores(frame, scoring), answers, scoring, anchoring, np.ones(len(frame), bool))


def assemble_study(scores: Scores, answers: Categories, scoring: Scoring, anchoring: Anchoring, among: Array) -> Study:
    """The study of the rows that `among` marks."""
    changed, unchanged = answers.rows_with(anchoring.changed), answers.rows_with(anchoring.unchanged)
    scored = among & ~np.isnan(scores.value)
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
    if np.ptp(study.scores.value) == 0:
        raise InputError(
            f"There is no variation in {study.scoring.describe()}: it is {plain(study.scores.value[0])} for everyone. "
            "Check that the right columns are chosen."
        )


def _check_agreement(study: Study) -> None:
    means = [study.scores.value[study.changed == group].mean() for group in (True, False)]
    gap = study.sign * (means[0] - means[1])
    anchor = quoted(study.anchoring.anchor)
    if abs(gap) <= 1e-9 * study.scores.value.std():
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
