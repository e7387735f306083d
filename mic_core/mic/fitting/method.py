"""What a method of estimating the MIC is, and what it is given. methods/ has a file for each."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum, auto

from mic_core.mic.classic.counts import Counts
from mic_core.mic.classic.coverage import logistic_interval_holds
from mic_core.mic.fitting.data import Input, StudyData
from mic_core.types import Array, Batch


class Kind(StrEnum):
    """What sort of figure an estimate is. Tables have them in this order."""

    DESCRIPTION = auto()
    """It only describes the sample, so it cannot be the primary estimate."""
    MINIMAL_ANSWER = auto()
    CUTOFF = auto()
    ANCHOR_ERROR = auto()
    """It allows for error in the anchor, and so is part of the sensitivity analysis."""
    BETWEEN_GROUPS = auto()
    DISTRIBUTION = auto()
    """It comes from the spread of the scores alone."""


@dataclass(frozen=True, eq=False)
class Fit:
    """One method's result on the oriented scale. Draws are made only if they are asked for."""

    value: float
    draws: Callable[[], Array | None]
    limits: tuple[float, float] | None = None
    """The interval, if the method has its own rule for it. Otherwise it comes from the percentiles of the draws."""


@dataclass(frozen=True, kw_only=True)
class Method:
    """An estimator. It has a `formula` if the table of counts is all that it needs, and otherwise a `fit`."""

    key: str
    rank: int
    """Its place in tables. A formula can use the estimates of lower ranks."""
    kind: Kind = Kind.CUTOFF
    needs: frozenset[Input] = frozenset()
    formula: Callable[[Counts, Batch], Array] | None = None
    """Written once for a batch: a study, its resamples, or simulated samples."""
    fit: Callable[[StudyData], Fit] | None = None
    interval_holds: Callable[[StudyData], bool] = lambda evidence: logistic_interval_holds(evidence.counts)
    """Whether its interval covers well enough, in a design like this one, to be printed."""
    is_cutoff: bool = False
    """Whether it always lies between two observed values, so that all of its resamples can agree."""
    suits_design: Callable[[StudyData], bool] = lambda _: True
    """False if the way that patients were admitted breaks its assumptions. It is then no sensitivity analysis."""
    is_model: bool = False
    """Whether it allows for unequal groups, a noisy or biased anchor, and floors and ceilings."""

    @property
    def is_mic(self) -> bool:
        """Whether it can be the primary method."""
        return self.kind is not Kind.DESCRIPTION

    @property
    def allows_for_error(self) -> bool:
        """Whether it allows for error in the anchor."""
        return self.kind is Kind.ANCHOR_ERROR
