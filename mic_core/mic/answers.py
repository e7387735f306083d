"""The answers to an anchor question, laid out so that the user can put each in a group."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from mic_core.errors import InputError, quoted
from mic_core.tables.codes import looks_like_code
from mic_core.tables.columns import Categories
from mic_core.tables.suggest import MOST_ANCHOR_VALUES
from mic_core.types import Array

_NO_ANSWER = re.compile(
    r"missing|unknown|refus|prefer not|not (applicable|answered|sure|known|asked)|no answer|unsure"
    r"|(n['’]?t|not) (know|say)|^[-?*]+$"
)


@dataclass(frozen=True)
class Answer:
    value: Any
    key: float | str
    count: int
    """Patients with a score."""
    mean: float
    start: str
    """"changed", "unchanged" or "left out". It never depends on the scores."""

    @property
    def outside(self) -> bool:
        """Whether it is a code, or an answer such as "don't know"."""
        return self.start == "left out"


def list_answers(
    anchor: str, answers: Categories, values: Array, labels: dict[Any, str], *, one_is_changed: bool = True
) -> list[Answer]:
    """`values` holds each row's change or score, or NaN. Answers in words come in the order of their means."""
    if len(answers.values) > MOST_ANCHOR_VALUES:
        raise InputError(
            f"The column {quoted(anchor)} has {len(answers.values):,} different values, and an anchor can have "
            f"{MOST_ANCHOR_VALUES}. Choose the column in which patients rated their own change."
        )
    used = (answers.codes >= 0) & ~np.isnan(values)
    counts = np.bincount(answers.codes[used], minlength=len(answers.values))
    sums = np.bincount(answers.codes[used], values[used], len(answers.values))
    outside = non_answers(answers, labels)
    binary = one_is_changed and set(answers.keys) - outside == {0, 1}
    found = [
        Answer(value, key, int(count), total / count if count else np.nan, _start(key in outside, binary and key == 1))
        for value, key, count, total in zip(answers.values, answers.keys, counts, sums, strict=True)
    ]
    if any(isinstance(answer.key, str) and not answer.outside for answer in found):
        found.sort(key=lambda answer: (answer.outside, np.nan_to_num(answer.mean)))
    return found


def non_answers(answers: Categories, labels: dict[Any, str]) -> set[float | str]:
    """The keys of answers such as "don't know", and of codes that stand outside the scale."""
    wording = {key: key if isinstance(key, str) else labels.get(key, "").lower() for key in answers.keys}
    codes = _codes([key for key in answers.keys if isinstance(key, float)])
    return {key for key, words in wording.items() if key in codes or _NO_ANSWER.search(words)}


def _start(outside: bool, changed: bool) -> str:
    return "left out" if outside else "changed" if changed else "unchanged"


def _codes(numbers: list[float]) -> set[float]:
    """Code-like values that a gap cuts off from the scale. A scale around 0 may end at -7 as well as at 7."""
    scale = {number for number in numbers if not looks_like_code(number) or (abs(number) < 9 and -number in numbers)}
    while joined := {number for number in numbers if number not in scale and {number - 1, number + 1} & scale}:
        scale |= joined
    if not scale:
        return set()
    codes = {number for number in numbers if not min(scale) <= number <= max(scale)}
    # On a scale that is otherwise not negative, a lone -1 is a code even though it adjoins 0.
    return codes | ({-1.0} if min(scale) == -1 and max(scale) > 2 else set())
