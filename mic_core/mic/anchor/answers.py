"""The answers to an anchor question: what they are, which are no answers, and their order.

The order comes from the user, the wording or the numbers. It never comes from the patients' scores.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError, Remedy, listed, plain, quoted
from mic_core.patients.codes import check_no_codes
from mic_core.patients.points import stated_points
from mic_core.patients.suggest import MOST_ANCHOR_VALUES
from mic_core.patients.wording import labels_by_key, ranks_by_meaning, say_no_change, says_no_answer
from mic_core.tables.columns import Categories, category_column, category_keys
from mic_core.tables.table import Table
from mic_core.types import Array, Codes

Key = float | str

_USUAL_END = 7
"""Most global ratings stay within -7 to 7."""


@dataclass(frozen=True, eq=False)
class Anchor:
    """Each row's answer. An answer's position in `answers.values` is its code."""

    answers: Categories
    labels: Mapping[Key, str]
    """By the key of an answer."""
    stated_order: Sequence[Any] = ()
    rated_twice: bool = False
    real: Sequence[Any] = ()
    """The answers that the user has called real, however much they look like codes."""

    @cached_property
    def wordings(self) -> list[str]:
        """Each answer's label, or else the answer itself."""
        pairs = zip(self.answers.keys, self.answers.values, strict=True)
        return [self.labels.get(key, plain(value)) for key, value in pairs]

    @cached_property
    def non_answers(self) -> set[int]:
        """The codes of answers such as "don't know", and of unlabelled numbers that lie far off the scale."""
        worded = {code for code, wording in enumerate(self.wordings) if says_no_answer(wording)}
        unlabelled = {code for code in self._far_off if self.answers.keys[code] not in self.labels}
        return (worded | unlabelled) - self.codes_of(self.real)

    @cached_property
    def doubtful(self) -> set[int]:
        """The codes of answers that may be on the scale or may stand for a missing answer.

        They are numbers that a gap sets apart, such as 7 or -1, and answers that have no place among the others.
        """
        set_apart = set(self._cut_off).difference(self._ranks)
        placed_by_user = self.codes_of(self.stated_order) - self._numbers_among_words
        return (set_apart | self._strays) - self.non_answers - self.codes_of(self.real) - placed_by_user

    @cached_property
    def missing_codes(self) -> set[int]:
        """The codes of the answers that count as missing, unless the user puts them in a group."""
        return self.non_answers | (self.doubtful & (self._numbers_among_words | self._far_off))

    @cached_property
    def on_scale(self) -> set[int]:
        """The codes of the answers that surely belong to the rating scale."""
        return set(range(len(self.wordings))) - self.non_answers - self.doubtful

    def codes_of(self, answers: Sequence[Any]) -> set[int]:
        """The codes of those of these answers that anybody gave."""
        keys = category_keys(answers)
        return {code for code, key in enumerate(self.answers.keys) if key in keys}

    @cached_property
    def points(self) -> dict[int, float]:
        """By code: the number that an answer is, or that it states, as "3 - Better" does."""
        numbers = [key if isinstance(key, float) else stated_points([key], likely=True)[0] for key in self.answers.keys]
        return {code: number for code, number in enumerate(numbers) if not np.isnan(number)}

    @cached_property
    def _words(self) -> dict[int, str]:
        """By code: the wording of each answer that is more than a bare number, unless it is no answer."""
        keys = enumerate(self.answers.keys)
        worded = [code for code, key in keys if isinstance(key, str) or key in self.labels]
        return {code: self.wordings[code] for code in worded if code not in self.non_answers}

    @cached_property
    def _ranks(self) -> dict[int, int]:
        """By code: the rank of each answer whose wording is understood."""
        ranks = zip(self._words, ranks_by_meaning(list(self._words.values())), strict=True)
        return {code: rank for code, rank in ranks if rank is not None}

    @cached_property
    def _strays(self) -> set[int]:
        """The codes of answers that lack what most answers and most patients have: a number, words, or a known meaning.

        An answer still has a place if its number lies between those of the others.
        """
        if self.rated_twice:
            return set()
        codes = set(range(len(self.wordings))) - self.non_answers
        counts, strays = self.answers.counts, set()
        for kind in (self.points, self._words, self._ranks):
            usual, others = codes.intersection(kind), codes.difference(kind)
            if len(usual) > len(others) and counts[list(usual)].sum() > counts[list(others)].sum():
                strays |= {code for code in others if not self._lies_among(code, usual)}
        unlabelled = codes.difference(self._words)
        is_partly_labelled = len(unlabelled) > 1 and codes <= set(self.points)
        return strays - unlabelled if is_partly_labelled else strays

    def _lies_among(self, code: int, others: Collection[int]) -> bool:
        numbers = [self.points[other] for other in others if other in self.points]
        return code in self.points and bool(numbers) and min(numbers) < self.points[code] < max(numbers)

    @cached_property
    def _numbers_among_words(self) -> set[int]:
        """The codes of bare numbers, such as 999, in a column whose other answers are text."""
        keys = self.answers.keys
        others = set(range(len(keys))) - self.non_answers - self._strays
        return self._strays.difference(self._words) if all(isinstance(keys[code], str) for code in others) else set()

    @cached_property
    def _numbers(self) -> dict[float, int]:
        """The code of each answer that is a number, in ascending order, unless its label says that it is no answer."""
        keys = enumerate(self.answers.keys)
        return {key: code for code, key in keys if isinstance(key, float) and not says_no_answer(self.wordings[code])}

    @cached_property
    def _cut_off(self) -> dict[int, bool]:
        """The numbers that do not seem to be on the scale, by code, and whether each lies far off."""
        if self.rated_twice or len(self._numbers) < 3:
            return {}
        counts = self.answers.counts[list(self._numbers.values())]
        cut_off = _cut_off_numbers(np.array(list(self._numbers)), counts)
        return {self._numbers[number]: is_far for number, is_far in cut_off.items()}

    @property
    def _far_off(self) -> set[int]:
        return {code for code, is_far in self._cut_off.items() if is_far}

    def in_order(self, codes: Sequence[int]) -> list[int] | None:
        """These answers from one end of the scale to the other, or None if their order is unknown.

        The user's order and the wording put the worst first. Numbers ascend, whichever end is the better one.
        """
        stated = category_keys(self.stated_order)
        by_user = {code: stated.index(key) for code, key in enumerate(self.answers.keys) if key in stated}
        sources: list[Mapping[int, float]] = [by_user, self._ranks, self.points]
        for places in sources:
            if len({places[code] for code in codes if code in places}) == len(codes):
                return sorted(codes, key=places.__getitem__)
        return None

    @cached_property
    def no_change(self) -> int | None:
        """The code of the answer whose wording means no change, or of the 0 of a scale that has negative answers."""
        worded = list(compress(self._words, say_no_change(list(self._words.values()))))
        if len(worded) == 1:
            return worded[0]
        on_scale = {number: code for code, number in self.points.items() if code in self.on_scale}
        is_signed = self.rated_twice or min(on_scale, default=0) < 0
        return on_scale.get(0.0) if is_signed else None


def _cut_off_numbers(ascending: Array, counts: Array) -> dict[float, bool]:
    """The numbers that a gap parts from a rating scale, and whether each lies too far off to be one of its answers."""
    # A lone -1 adjoins 0, and is still a common code.
    cut_off = {-1.0: False} if ascending[0] == -1 and ascending[-1] > 2 else {}
    for side in (1, -1):
        numbers, sizes = side * ascending[::side], counts[::side]
        gaps = np.diff(numbers)
        for start in np.flatnonzero(gaps >= 2 * gaps.min()) + 1:
            scale, beyond, gap = numbers[:start], numbers[start:], gaps[start - 1]
            span = scale[-1] - scale[0]
            below_zero = side == -1 and scale[-1] <= 0 < beyond[0]
            past_usual_end = beyond[0] >= _USUAL_END and (scale[-1] <= _USUAL_END or gap >= span)
            mirrors_other_end = beyond[-1] == -scale[0] <= _USUAL_END
            if (below_zero or past_usual_end) and not mirrors_other_end and len(scale) >= max(len(beyond), 2):
                expected_in_gap = (gap - 1) * np.sqrt(sizes[start - 1] * sizes[start:].max())
                is_far = beyond[0] > _USUAL_END and gap >= max(span, 4) and expected_in_gap >= 10
                cut_off |= dict.fromkeys((side * beyond).tolist(), bool(is_far))
                break
    return cut_off


def read_anchor(
    table: Table,
    anchor: str,
    *,
    anchor_baseline: str | None = None,
    order: Sequence[Any] = (),
    labels: Mapping[Any, str] | None = None,
    missing: Codes | None = None,
    real: Codes | None = None,
) -> Anchor:
    """The arguments are the fields of a `StudySpec`. The user's `labels` replace the file's own."""
    missing = missing or {}
    if anchor_baseline is None:
        answers = category_column(table.frame, anchor, missing=missing.get(anchor, ()))
        all_labels = labels_by_key(table.value_labels.get(anchor, {}), labels or {})
        return Anchor(answers, all_labels, order, real=list((real or {}).get(anchor, ())))
    ratings, is_worded = _ratings(table, [anchor_baseline, anchor], order, missing, real)
    steps = pd.Series(np.round(ratings[:, 1] - ratings[:, 0], 6) + 0.0)
    answers = category_column(steps.to_frame(anchor), anchor)
    named = {step: _steps_in_words(step) for step in answers.values} if is_worded else {}
    return Anchor(answers, labels_by_key(named, labels or {}), rated_twice=True)


def rating_scale(table: Table, columns: Sequence[str], order: Sequence[Any], missing: Codes) -> Anchor:
    """The answers that either visit of a twice-rated anchor holds. Its rows are those of one visit, then the next."""
    visits = [category_column(table.frame, name, missing=missing.get(name, ())) for name in columns]
    stacked = np.concatenate([np.array([*visit.values, np.nan], object)[visit.codes] for visit in visits])
    labels = labels_by_key(*(table.value_labels.get(name, {}) for name in columns))
    answers = category_column(pd.DataFrame({"rating": stacked}), "rating")
    # A missing code is no step of the scale, even if it was once given a place in the order.
    gaps = set(category_keys(code for name in columns for code in missing.get(name, ()))).difference(answers.keys)
    steps = [value for value, key in zip(order, category_keys(order), strict=True) if key not in gaps]
    return Anchor(answers, labels, steps)


def treat_as_missing(columns: Sequence[str], value: Any, name: str) -> Remedy:
    """The reply that an answer, which the user knows by this `name`, is no rating."""
    changes = {"missing": {column: [value] for column in columns}}
    return Remedy(f"Treat {quoted(name)} as missing", "These patients count as having given no answer.", changes)


def _ratings(
    table: Table, columns: list[str], order: Sequence[Any], missing: Codes, real: Codes | None
) -> tuple[Array, bool]:
    """Both visits' ratings as numbers, and whether they are places in an order of words that has the worst first."""
    scale = rating_scale(table, columns, order, missing)
    keys = scale.answers.keys
    used = [code for code, wording in enumerate(scale.wordings) if not says_no_answer(wording)]
    numbers = np.full(len(keys) + 1, np.nan)
    numbers[used] = [scale.points.get(code, np.nan) for code in used]
    if is_worded := bool(np.isnan(numbers[used]).any()):
        if (ordered := scale.in_order(used)) is None:
            raise _unknown_order(scale, used, columns)
        # An answer that nobody gave still counts as a step, if the user's order names it.
        stated = category_keys(scale.stated_order)
        is_stated = all(keys[code] in stated for code in ordered)
        numbers[ordered] = [stated.index(keys[code]) for code in ordered] if is_stated else range(len(ordered))
    ratings = numbers[scale.answers.codes].reshape(2, -1).T
    if not is_worded:
        declared = {name: codes for name, codes in missing.items() if name in columns}
        check_no_codes(table.frame, columns, ratings, [(0, 1)], missing=declared, real=real)
    return ratings, is_worded


def _unknown_order(scale: Anchor, used: list[int], columns: list[str]) -> InputError:
    values = scale.answers.values
    suspects = [code for code in used if code not in scale.on_scale] or used
    return InputError(
        f"The change in {quoted(columns[1])} needs the order of its answers: "
        f"{listed((quoted(values[code]) for code in used), most=MOST_ANCHOR_VALUES)}. Put them all in order, "
        "from the worst to the best. If one of them is no rating, treat it as missing.",
        hint="order= or missing=",
        remedies=[treat_as_missing(columns, values[code], scale.wordings[code]) for code in suspects],
    )


def _steps_in_words(step: float) -> str:
    if step == 0:
        return "No change"
    return f"{abs(step):g} {'step' if abs(step) == 1 else 'steps'} {'better' if step > 0 else 'worse'}"
