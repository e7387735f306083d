"""The two answers on either side of the anchor's cut, such as "a little better" and "no change"."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtrit

from mic_core.mic.study import Study
from mic_core.types import Array


@dataclass(frozen=True)
class Mean:
    """A mean, or a difference of two, with Student's t as its sampling distribution."""

    value: float
    error: float
    degrees: float

    @classmethod
    def of(cls, values: Array) -> "Mean":
        if (n := len(values)) < 2:
            return cls(float(values[0]) if n else np.nan, np.nan, 1)
        return cls(float(values.mean()), float(values.std(ddof=1) / np.sqrt(n)), n - 1)

    def minus(self, other: "Mean") -> "Mean":
        """With Welch's degrees of freedom."""
        error = float(np.hypot(self.error, other.error))
        degrees = 1 / sum((part.error / error) ** 4 / part.degrees for part in (self, other)) if error > 0 else 1
        return Mean(self.value - other.value, error, degrees)

    def limits(self, confidence_level: float) -> tuple[float, float]:
        half = float(stdtrit(self.degrees, (1 + confidence_level) / 2) * self.error)
        return self.value - half, self.value + half

    def draws(self, count: int, rng: np.random.Generator) -> Array | None:
        return self.value + self.error * rng.standard_t(self.degrees, count) if count and self.error > 0 else None


@dataclass(frozen=True)
class Neighbours:
    """Means are of the oriented change. An answer is None, and its mean NaN, if it is not known which one it is."""

    minimal: Any
    no_change: Any
    sizes: tuple[int, int]
    minimal_mean: Mean
    difference: Mean


def find_neighbours(study: Study) -> Neighbours:
    """An answer that the user does not name is the one beside the cut, unless another evidently means no change.

    If the order of the answers is unknown, only a group with a single answer has one beside the cut.
    """
    (changed, others), order, values = study.group_answers, study.ordered_answers, study.answers.values
    if order is not None:
        changed, others = [min(changed, key=order.index)], [max(others, key=order.index)]
    if study.anchor.no_change in study.group_answers[1]:
        others = [study.anchor.no_change]
    answers = [
        values[codes[0]] if named is None and len(codes) == 1 else named
        for named, codes in ((study.spec.minimal, changed), (study.spec.no_change, others))
    ]
    groups = [study.oriented[study.answers.rows_with([answer])] for answer in answers]
    minimal, no_change = map(Mean.of, groups)
    return Neighbours(answers[0], answers[1], (len(groups[0]), len(groups[1])), minimal, minimal.minus(no_change))
