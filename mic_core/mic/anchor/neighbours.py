"""The answer that counts as changed and lies next to the anchor's cut, such as "a little better"."""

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
    """The patients just past the cut. Their answer is None, and their mean NaN, if it is not known which one it is."""

    minimal: Any
    size: int
    minimal_mean: Mean
    """Of the oriented change."""


def find_neighbours(study: Study) -> Neighbours:
    """Unless the user names it, the minimal answer is the least of the changed group's, or its only one."""
    minimal, changed = study.spec.minimal, study.group_answers[0]
    if minimal is None and (study.ordered_answers or len(changed) == 1):
        minimal = study.answers.values[min(changed, key=study.answer_order.index)]
    changes = study.oriented[study.answers.rows_with([minimal])]
    return Neighbours(minimal, len(changes), Mean.of(changes))
