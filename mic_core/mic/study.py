"""From the selected rows and the anchor to the patients who are analysed."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from mic_core.errors import InputError, count_of, listed, plain, quoted, significant
from mic_core.intervals import correlation_interval
from mic_core.mic.anchor.answers import Anchor, read_anchor
from mic_core.patients.scoring import Scores
from mic_core.patients.selection import Selection
from mic_core.specs.study import StudySpec
from mic_core.tables.columns import Categories, category_keys
from mic_core.types import Array

_SURELY_REVERSED = 0.998
"""The confidence level at which a negative correlation is called a reversal. Noise reaches it once in 1,000."""


@dataclass(frozen=True)
class Flow:
    """Every row received is counted once, under the first reason that applies."""

    received: int
    filtered: int
    """Rows that `where` left out."""
    repeats: int
    """Rows whose id stands in an earlier one."""
    no_score: int
    no_percentage: int
    """Rows with a baseline of 0 or less, when change is a percentage."""
    no_anchor: int
    """Rows whose anchor is empty, or holds a code for a missing answer."""
    left_out: dict[Any, int] = field(default_factory=dict)
    """Rows by anchor answer that is in neither group."""
    prorated: int = 0
    """Rows used whose score was prorated."""

    @property
    def used(self) -> int:
        unscored = self.filtered + self.repeats + self.no_score + self.no_percentage
        return self.received - unscored - self.no_anchor - sum(self.left_out.values())


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """The patients of one analysis. For a state, "changed" means acceptable, and the score stands in for change."""

    spec: StudySpec
    selection: Selection
    rows: Array
    """Each patient's position in the selection."""
    scores: Scores
    changed: Array
    answers: Categories
    """Each patient's answer to the anchor question."""
    anchor: Anchor
    """The answers of all the selected rows, with their labels and their order."""
    flow: Flow
    among: Array
    """Marks the selected rows that the study was drawn from: all of them, or one subgroup's."""

    def __repr__(self) -> str:
        return f"Study(n={self.n}, changed={self.changed.sum()})"

    @property
    def analysed(self) -> Array:
        """Marks the selected rows that are in the analysis."""
        return np.isin(np.arange(len(self.among)), self.rows)

    @property
    def n(self) -> int:
        return len(self.changed)

    @property
    def sign(self) -> int:
        return self.spec.sign

    @cached_property
    def oriented(self) -> Array:
        """The changes, or the scores of a state, signed so that the changed group lies higher."""
        return self.sign * self.scores.value

    @cached_property
    def group_answers(self) -> tuple[list[int], list[int]]:
        """The codes of the answers that the changed patients gave, and of those that the others gave."""
        changed, others = (np.bincount(self.answers.codes[rows]) for rows in (self.changed, ~self.changed))
        return np.flatnonzero(changed).tolist(), np.flatnonzero(others).tolist()

    @cached_property
    def ordered_answers(self) -> list[int] | None:
        """Those codes from the least changed to the most, or None if their order is unknown.

        The groups tell which end of the scale is the changed one.
        """
        changed, others = self.group_answers
        if len(changed) == len(others) == 1:
            return others + changed
        if (codes := self.anchor.in_order(others + changed)) is None:
            return None
        rising = np.mean([codes.index(code) for code in changed]) >= np.mean([codes.index(code) for code in others])
        return codes if rising else codes[::-1]

    @property
    def answer_order(self) -> list[int]:
        """For listing the answers: `ordered_answers`, or else the comparison group's and then the changed group's."""
        return self.ordered_answers or self.group_answers[1] + self.group_answers[0]


def select_study(selection: Selection, spec: StudySpec, among: Array | None = None) -> Study:
    """The study of all selected rows, or of those that `among` marks."""
    about_anchor = {name: getattr(spec, name) for name in ("anchor_baseline", "order", "labels", "missing", "real")}
    anchor = read_anchor(selection.table, spec.anchor, **about_anchor)
    answers = anchor.answers
    changed, unchanged = answers.rows_with(spec.changed), answers.rows_with(spec.unchanged)
    whole = among is None
    filtered, among = (selection.filtered, np.ones(len(changed), bool)) if among is None else (0, among)
    scored, repeats, undefined = among & selection.scored, among & selection.repeats, among & selection.undefined
    rows = np.flatnonzero(scored & (changed | unchanged))
    in_no_group = scored & ~changed & ~unchanged
    unanswered = in_no_group & np.isin(answers.codes, [-1, *anchor.missing_codes])
    others = np.bincount(answers.codes[in_no_group & ~unanswered])
    kept = selection.scores.take(rows)
    flow = Flow(
        received=int(among.sum()) + filtered,
        filtered=filtered,
        repeats=int(repeats.sum()),
        no_score=int((among & ~scored & ~repeats & ~undefined).sum()),
        no_percentage=int(undefined.sum()),
        no_anchor=int(unanswered.sum()),
        left_out={answers.values[code]: int(others[code]) for code in np.flatnonzero(others)},
        prorated=0 if kept.items is None else int(np.isnan(kept.items).any(axis=(1, 2)).sum()),
    )
    kept_answers = Categories(answers.codes[rows], answers.values, answers.keys)
    study = Study(spec, selection, rows, kept, changed[rows], kept_answers, anchor, flow, among)
    _check_groups(study, advise=whole)
    _check_order(study)
    _check_variation(study)
    _check_agreement(study)
    return study


def same_patients(one: Study, other: Study) -> bool:
    """Whether two studies have the same scores and groups, in the same order."""
    parts = [(s.rows, s.oriented, s.changed, s.scores.visits, s.flow.received) for s in (one, other)]
    return all(np.array_equal(first, second) for first, second in zip(*parts, strict=True))


def _group_names(spec: StudySpec) -> tuple[str, str]:
    return ("acceptable", "unacceptable") if spec.is_state else ("changed", "not changed")


def _check_groups(study: Study, *, advise: bool) -> None:
    spec = study.spec
    sizes = study.changed.sum(), (~study.changed).sum()
    for group, wanted, size in zip(_group_names(spec), (spec.changed, spec.unchanged), sizes, strict=True):
        if size == 0:
            asked = listed(map(quoted, wanted), last="or")
            cause = f"no patient with a score answered {asked} in" if asked else "it has been given no answer of"
            held = listed(map(quoted, study.answers.values), most=10) or "nothing"
            advice = f" That column holds {held}. Put at least one answer in each group." if advise else ""
            raise InputError(f"The {group} group is empty: {cause} {quoted(spec.anchor)}.{advice}")
    if study.n < 4:
        raise InputError(
            f"Only {count_of(study.n, 'patient has', 'patients have')} both a score and {quoted(spec.anchor)}. "
            "At least 4 are needed."
        )


def _check_order(study: Study) -> None:
    """A stated order that lacks an answer would be ignored, and the user would not know."""
    spec, (changed, others) = study.spec, study.group_answers
    if spec.order and spec.anchor_baseline is None:
        stated = category_keys(spec.order)
        if lacking := [
            study.answers.values[code] for code in others + changed if study.answers.keys[code] not in stated
        ]:
            raise InputError(f"The order of the answers lacks {listed(map(quoted, lacking))}. Give each its place.")


def _check_variation(study: Study) -> None:
    if np.ptp(study.scores.value) == 0:
        raise InputError(
            f"There is no variation in {study.spec.describe()}: it is {plain(study.scores.value[0])} for everyone. "
            "Check that the right columns are chosen."
        )


def _check_agreement(study: Study) -> None:
    """Refuse scores that run against the anchor by more than chance allows."""
    spec, group = study.spec, _group_names(study.spec)[0]
    means = [study.scores.value[study.changed == changed].mean() for changed in (True, False)]
    correlation = np.corrcoef(study.oriented, study.changed)[0, 1]
    if abs(correlation) <= 1e-9:
        raise InputError(
            f"Both groups of {quoted(spec.anchor)} have the same mean in {spec.describe()}, so the anchor is unrelated "
            "to the score, and no threshold tells them apart. Check the anchor and the groups."
        )
    if correlation_interval(correlation, study.n, _SURELY_REVERSED).high < 0:
        visits = "" if spec.is_state else " which visit is the baseline,"
        raise InputError(
            f"The scores run against the anchor {quoted(spec.anchor)}: the mean of {spec.describe()} is "
            f"{significant(means[0], 3)} in the {group} group and {significant(means[1], 3)} in the other, yet "
            f"{'' if spec.is_state else f'for {spec.direction} '}the first should be the "
            f"{'higher' if study.sign > 0 else 'lower'}. The direction or the groups are probably reversed. "
            f"Check{visits} whether a higher score is better, and which answers count as {group}."
        )
