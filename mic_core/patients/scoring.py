"""From a table's columns to each person's scores and change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from mic_core.errors import InputError, plain, quoted
from mic_core.patients import scales
from mic_core.patients.change import judged_value, without_noise
from mic_core.patients.codes import check_no_codes
from mic_core.patients.doubts import check_no_total, check_same_scale
from mic_core.patients.ids import repeated_rows
from mic_core.patients.near_misses import answers_about, near_miss_question, near_misses
from mic_core.patients.numbers import number_columns
from mic_core.patients.pairs import check_names_agree, check_visits_agree
from mic_core.patients.steps import ScoreSteps, find_steps
from mic_core.specs.base import Scoring
from mic_core.tables.columns import get_column
from mic_core.types import Array


@dataclass(frozen=True, eq=False)
class Scores:
    """Scores on the user's scale, with NaN where a person has none."""

    value: Array
    """What is judged: follow-up minus baseline, in points or percent, or the score of a state."""
    noise: float = 0.0
    """How far `value` may lie from its exact value, through the way that the file stores its numbers."""
    visits: Array | None = None
    """(people, visits): baseline and follow-up, or the one visit of a state."""
    items: Array | None = None
    """(people, visits, items), after reverse keying."""
    repeats: Array | None = None
    """Marks the rows that are left out because an earlier row has their id. Their `value` is NaN."""
    limits: scales.Range | None = None
    """The lowest and highest possible score of a visit, if the user or the file says what they are."""
    is_percent: bool = False
    confirmed: Sequence[str] = ()
    """The user's answers, which say among other things whether a threshold is a rounded one."""

    @property
    def is_state(self) -> bool:
        """Whether `value` is the score of one visit, and not a change."""
        return self.visits is not None and self.visits.shape[1] == 1

    @cached_property
    def steps(self) -> ScoreSteps | None:
        """Those in which `value` moves. None for a continuous score, and for a percentage."""
        if self.is_percent:
            return None
        return find_steps(self.value, self.visits, self.noise, is_state=self.is_state)

    def bar(self, threshold: float, sign: int) -> float:
        """What `sign * value` must be at least, to reach a threshold on the user's scale."""
        bar = self._bar_by_steps(threshold, sign)
        rounded, _ = answers_about(threshold, is_percent=self.is_percent)
        if rounded in self.confirmed:
            return float((sign * self._near_misses(threshold, sign)).min(initial=bar))
        return bar

    def check_threshold(self, threshold: float, sign: int) -> None:
        """Ask about those who miss the threshold by no more than rounding, unless the user has answered."""
        if any(answer in self.confirmed for answer in answers_about(threshold, is_percent=self.is_percent)):
            return
        if len(values := self._near_misses(threshold, sign)):
            raise near_miss_question(values, threshold, is_state=self.is_state, is_percent=self.is_percent)

    def _near_misses(self, threshold: float, sign: int) -> Array:
        """The values that may miss the threshold only through rounding. No change at all is never one of them."""
        scores = self.value[:, None] if self.visits is None else self.visits
        near = near_misses(sign * (threshold - self.value), scores, threshold, is_percent=self.is_percent)
        if not self.is_state:
            near &= np.abs(self.value) > self.noise
        return self.value[near & (sign * self.value < self._bar_by_steps(threshold, sign))]

    def _bar_by_steps(self, threshold: float, sign: int) -> float:
        if self.steps and (step := self.steps.meant_by(threshold)) is not None:
            return min(sign * threshold, sign * step - self.steps.error) - self.noise
        return sign * threshold - self.noise

    def reach(self, threshold: float, sign: int) -> Array:
        """Marks those at the threshold or beyond it. `sign` is 1 if beyond is higher, and otherwise -1."""
        return sign * self.value >= self.bar(threshold, sign)

    @property
    def ends(self) -> scales.Range:
        """The floor and the ceiling: the `limits`, or else the lowest and highest score that anyone has."""
        visits = self.value if self.visits is None else self.visits
        return self.limits or (float(np.nanmin(visits)), float(np.nanmax(visits)))

    def take(self, rows: Array) -> "Scores":
        parts = (None if part is None else part[rows] for part in (self.visits, self.items, self.repeats))
        visits, items, repeats = parts
        return replace(self, value=self.value[rows], visits=visits, items=items, repeats=repeats)


def compute_scores(frame: pd.DataFrame, scoring: Scoring, labels: scales.ValueLabels | None = None) -> Scores:
    """A score for each row of the table. `labels` are the file's value labels, by column."""
    for name in scoring.columns:
        get_column(frame, name)
    if scoring.baseline:
        check_names_agree(frame, scoring.baseline, scoring.follow_up, scoring.confirmed)
    scores = _combine(frame, scoring, labels or {})
    scores = replace(scores, is_percent=scoring.change_as == "percent", confirmed=scoring.confirmed)
    if np.isnan(scores.value).all():
        raise InputError(
            f"No row has all that is needed for {scoring.describe()}. Check the columns for missing values."
        )
    if scoring.baseline and scores.visits is not None:
        check_visits_agree(scores.visits, scoring.columns, scoring.confirmed)
    scored = ~np.isnan(scores.value)
    repeats = repeated_rows(frame, scoring.repeated_ids, among=scored, id=scoring.patient_id, in_use=scoring.columns)
    if not repeats.any():
        return scores
    return replace(scores, value=np.where(repeats, np.nan, scores.value), repeats=repeats)


def _combine(frame: pd.DataFrame, scoring: Scoring, labels: scales.ValueLabels) -> Scores:
    values = number_columns(frame, scoring.columns, missing=scoring.missing, points=scoring.points)
    if (empty := np.isnan(values).all(axis=0)).any():
        raise InputError(
            f"The column {quoted(scoring.columns[empty.argmax()])} holds no numbers. Choose another column."
        )
    items = values.reshape(len(frame), 2 if scoring.baseline else 1, -1)
    if scoring.has_items:
        check_no_total(items, scoring.columns, scoring.confirmed)
    _check_values(frame, values, scoring, labels)
    if scoring.change is not None:
        return Scores(*judged_value(-values if scoring.change_reversed else values, values, scoring))
    if not scoring.is_state:
        check_same_scale(items[:, 0], items[:, 1], scoring.columns, scoring.confirmed)
    known = _known_range(values, scoring, labels)
    if not scoring.has_items:
        return Scores(*judged_value(values, values, scoring), values, limits=known)

    if not scoring.is_state:
        _check_same_coding(items, scoring)
    scales.check_items_share_scale(items, scoring)
    items = scales.reverse_items(items, scoring, known)
    count, answered = items.shape[2], (~np.isnan(items)).sum(axis=2)
    scored = answered >= (scoring.prorate or 1) * count - 1e-9
    factor = (count if scoring.combine == "sum" else 1) / np.maximum(answered, 1)
    visits = np.where(scored, np.nansum(items, axis=2) * factor, np.nan)
    limits = None
    if known and scales.mixed_scales(scoring) not in scoring.confirmed:
        limits = (known[0] * count, known[1] * count) if scoring.combine == "sum" else known
    return Scores(*judged_value(visits, values, scoring), without_noise(visits, values), items, limits=limits)


def _check_values(frame: pd.DataFrame, values: Array, scoring: Scoring, labels: scales.ValueLabels) -> None:
    """A stated scale settles which values are possible. Without one, those that stand apart are asked about."""
    mixed = scales.mixed_scales(scoring) in scoring.confirmed
    if scoring.scale:
        scales.check_in_range(values, scoring)
    positions, items = range(values.shape[1]), len(scoring.baseline or scoring.columns)
    groups = [positions[item::items] for item in range(items)] if mixed else [positions]
    check_no_codes(
        frame,
        scoring.columns,
        values,
        groups,
        missing=scoring.missing,
        real=scoring.real,
        signed=scoring.change is not None,
        labels=labels,
        by_labels_only=bool(scoring.scale) and not mixed,
    )


def _known_range(values: Array, scoring: Scoring, labels: scales.ValueLabels) -> scales.Range | None:
    """Of each column: as the user states it, as the answers in words score, or as the value labels give it."""
    if scoring.scale:
        return scoring.scale[0], scoring.scale[1]
    if points := [number for number in scoring.points.values() if number is not None]:
        return min(np.nanmin(values), *points), max(np.nanmax(values), *points)
    labelled = scales.labelled_range(scoring.columns, labels, values)
    return labelled if labelled and labelled[0] <= np.nanmin(values) and np.nanmax(values) <= labelled[1] else None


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
