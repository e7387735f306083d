"""What a method of estimating the MIC is, and what it is given. methods/ has a file for each."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from mic_core.mic.counts import Counts
from mic_core.mic.coverage import logistic_interval_holds
from mic_core.specs.study import StudySpec
from mic_core.types import Array

if TYPE_CHECKING:
    from mic_core.mic.evidence import Evidence

Batch = dict[str, Array]
"""Statistics and estimates by name, with a value for each sample."""


class Input(Enum):
    """What a method can need, beyond an anchor and one number for each patient."""

    CHANGE = auto()
    """That number is a change, and not a state."""
    SCORES = auto()
    """The score at each visit, with change in points."""
    ANCHOR_RELIABILITY = auto()
    ITEM_MODELS = auto()


def inputs_of(spec: StudySpec) -> set[Input]:
    """The inputs that a spec gives, provided that its item-level analysis succeeds."""
    scores = spec.change is None and spec.change_as == "points"
    given = {
        Input.CHANGE: not spec.is_state,
        Input.SCORES: scores,
        Input.ANCHOR_RELIABILITY: spec.anchor_reliability is not None or spec.item_level,
        Input.ITEM_MODELS: spec.item_level,
    }
    return {name for name, present in given.items() if present}


@dataclass(frozen=True, eq=False)
class Fit:
    """One method's result on the oriented scale. Draws are made only if they are asked for."""

    value: float
    draws: Callable[[], Array | None]
    limits: tuple[float, float] | None = None
    """The interval, if a formula gives it. Otherwise it comes from the draws."""


@dataclass(frozen=True, kw_only=True)
class Method:
    """An estimator. It has a `formula` if the table of counts is all that it needs, and otherwise a `fit`."""

    key: str
    rank: int
    """Its place in tables. A formula can use the estimates of lower ranks."""
    needs: frozenset[Input] = frozenset()
    formula: Callable[[Counts, Batch], Array] | None = None
    """Written once for a batch: a study, its resamples, or simulated samples."""
    fit: Callable[["Evidence"], Fit] | None = None
    interval_holds: Callable[["Evidence"], bool] = lambda evidence: logistic_interval_holds(evidence.counts)
    """Whether its interval covers well enough, in a design like this one, to be printed."""
    is_cutoff: bool = False
    """Whether it always lies between two observed values, so that all of its resamples can agree."""
    is_mic: bool = True
    """False for a figure that only describes the sample. It cannot lead."""
    is_model: bool = False
    """Whether it allows for unequal groups, a noisy or biased anchor, and floors and ceilings."""
