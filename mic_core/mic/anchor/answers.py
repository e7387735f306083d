"""The answers to an anchor question: what they are, which are no answers, and their order.

The order comes from the user, the wording or the numbers. It never comes from the patients' scores.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError, listed, plain, quoted
from mic_core.patients.codes import check_no_codes
from mic_core.patients.points import stated_points
from mic_core.patients.suggest import MOST_ANCHOR_VALUES
from mic_core.patients.wording import labels_by_key, ranks_by_meaning, says_no_answer, says_no_change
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

    @cached_property
    def wordings(self) -> list[str]:
        """Each answer's label, or else the answer itself."""
        pairs = zip(self.answers.keys, self.answers.values, strict=True)
        return [self.labels.get(key, plain(value)) for key, value in pairs]

    @cached_property
    def non_answers(self) -> set[int]:
        """The codes of answers such as "don't know", and of numbers that lie too far off to be on the scale."""
        worded = {code for code, wording in enumerate(self.wordings) if says_no_answer(wording)}
        return worded | {code for code, is_far in self._cut_off.items() if is_far}

    @cached_property
    def doubtful(self) -> set[int]:
        """The codes of numbers, such as 7 or -1, that may be an end of the scale or may stand for a missing answer."""
        return set(self._cut_off) - self.non_answers

    @cached_property
    def on_scale(self) -> set[int]:
        """The codes of the answers that surely belong to the rating scale."""
        return set(range(len(self.wordings))) - self.non_answers - self.doubtful

    @cached_property
    def _numbers(self) -> dict[float, int]:
        """The code of each answer that is a number, in ascending order, unless its label says that it is no answer."""
        keys = enumerate(self.answers.keys)
        return {key: code for code, key in keys if isinstance(key, float) and not says_no_answer(self.wordings[code])}

    @cached_property
    def _cut_off(self) -> dict[int, bool]:
        """The unlabelled numbers that do not seem to be on the scale, by code, and whether each lies far off."""
        if self.rated_twice or len(self._numbers) < 3:
            return {}
        counts = self.answers.counts[list(self._numbers.values())]
        cut_off = _cut_off_numbers(np.array(list(self._numbers)), counts)
        return {self._numbers[number]: is_far for number, is_far in cut_off.items() if number not in self.labels}

    def in_order(self, codes: Sequence[int]) -> list[int] | None:
        """These answers from one end of the scale to the other, or None if their order is unknown.

        The user's order and the wording put the worst first. Numbers ascend, whichever end is the better one.
        """
        keys, wordings = [self.answers.keys[code] for code in codes], [self.wordings[code] for code in codes]
        stated = category_keys(self.stated_order)
        numbers = [key if isinstance(key, float) else stated_points([key], likely=True)[0] for key in keys]
        candidates: list[Any] = [
            [stated.index(key) for key in keys] if set(keys) <= set(stated) else None,
            ranks_by_meaning(wordings),
            numbers if len(set(numbers)) == len(keys) and not np.isnan(numbers).any() else None,
        ]
        ranks = next((ranks for ranks in candidates if ranks is not None), None)
        return None if ranks is None else [code for _, code in sorted(zip(ranks, codes, strict=True))]

    @cached_property
    def no_change(self) -> int | None:
        """The code of the answer whose wording means no change, or of the 0 of a scale that has negative answers."""
        worded = [code for code, wording in enumerate(self.wordings) if says_no_change(wording)]
        if len(worded) == 1:
            return worded[0]
        on_scale = [number for number, code in self._numbers.items() if code not in self._cut_off]
        signed = self.rated_twice or (on_scale and on_scale[0] < 0)
        return self.answers.keys.index(0.0) if signed and 0.0 in on_scale else None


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
        return Anchor(answers, labels_by_key(table.value_labels.get(anchor, {}), labels or {}), order)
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
    return Anchor(category_column(pd.DataFrame({"rating": stacked}), "rating"), labels, order)


def _ratings(
    table: Table, columns: list[str], order: Sequence[Any], missing: Codes, real: Codes | None
) -> tuple[Array, bool]:
    """Both visits' ratings as numbers, and whether they are places in an order of words that has the worst first."""
    scale = rating_scale(table, columns, order, missing)
    keys, values = scale.answers.keys, scale.answers.values
    used = [code for code, wording in enumerate(scale.wordings) if not says_no_answer(wording)]
    numbers = np.full(len(keys) + 1, np.nan)
    numbers[used] = [
        key if isinstance(key := keys[code], float) else stated_points([key], likely=True)[0] for code in used
    ]
    if is_worded := bool(np.isnan(numbers[used]).any()):
        if (ordered := scale.in_order(used)) is None:
            raise InputError(
                f"The change in {quoted(columns[1])} needs the order of its answers: "
                f"{listed((quoted(values[code]) for code in used), most=MOST_ANCHOR_VALUES)}. Put them all in order, "
                "from the worst to the best.",
                hint="order=",
            )
        # An answer that nobody gave still counts as a step, if the user's order names it.
        stated = category_keys(order)
        is_stated = all(keys[code] in stated for code in ordered)
        numbers[ordered] = [stated.index(keys[code]) for code in ordered] if is_stated else range(len(ordered))
    ratings = numbers[scale.answers.codes].reshape(2, -1).T
    if not is_worded:
        declared = {name: codes for name, codes in missing.items() if name in columns}
        check_no_codes(table.frame, columns, ratings, [(0, 1)], missing=declared, real=real)
    return ratings, is_worded


def _steps_in_words(step: float) -> str:
    if step == 0:
        return "No change"
    return f"{abs(step):g} {'step' if abs(step) == 1 else 'steps'} {'better' if step > 0 else 'worse'}"
