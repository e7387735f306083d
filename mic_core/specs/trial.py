"""The choices behind a count of responders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mic_core.checks import check_between, check_number, check_positive
from mic_core.errors import InputError, plain, quoted
from mic_core.specs.base import Spec
from mic_core.specs.study import orientation


@dataclass(frozen=True, kw_only=True, repr=False)
class ArmsSpec(Spec):
    """Scores by arm, and what Jacobson and Truax's categories need. There is no threshold yet."""

    arm: str | None = None
    reference: Any = None
    """The arm that the others are compared with. None takes the one that is evidently the control, or asks."""
    score_reliability: float | None = None
    healthy: Sequence[float] = ()
    """The mean and SD of a healthy group."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.arm in self.columns:
            raise InputError(f"The column {quoted(self.arm)} is both a score and the arm. Choose another arm column.")
        if self.arm is None and self.reference is not None:
            raise InputError("A reference arm needs the column that holds the arms.", hint="arm=")
        if self.score_reliability is not None:
            check_between(self.score_reliability, "score reliability", 0, 1, ends="()")
            if not self.baseline:
                raise InputError("Jacobson and Truax's categories need the scores of both visits.")
        if self.healthy:
            if len(self.healthy) != 2:
                raise InputError("Give both the mean and the SD of the healthy group.", hint="healthy=(mean, sd)")
            check_number(self.healthy[0], "healthy group's mean")
            check_positive(self.healthy[1], "healthy group's SD")
            if self.score_reliability is None:
                raise InputError(
                    "A healthy group serves Jacobson and Truax's categories. Give a score reliability too."
                )

    @property
    def uses_score_levels(self) -> bool:
        """A healthy group's mean is compared with the scores themselves."""
        return super().uses_score_levels or bool(self.healthy)

    @property
    def needed_columns(self) -> list[str]:
        """Every column that the analysis reads, after reshaping."""
        return [*super().needed_columns, *([] if self.arm is None else [self.arm])]


@dataclass(frozen=True, kw_only=True, repr=False)
class TrialSpec(ArmsSpec):
    """Every choice behind a count of responders, as one frozen value.

    The fields are the keyword arguments of `count_responders`, which describes them.

    Examples
    --------
    >>> spec = TrialSpec(baseline="pre", follow_up="post", arm="group", threshold=-7.5, higher_is_better=False)
    >>> spec.replace(threshold=-30, change_as="percent").threshold
    -30
    """

    kind = "trial"

    threshold: float
    """On the user's scale, so that a fall is negative."""
    threshold_interval: Sequence[float] = ()
    threshold_source: str = ""
    """Where the threshold comes from, for the report."""
    between_groups: float | None = None
    """The size of the smallest difference between two arms' means that matters, in points."""
    direction: str = "improvement"
    confidence_level: float = 0.95
    id_column: str | None = None
    """What the list of patients names them by. None takes the columns that are named like an id."""
    characteristics: Sequence[str] = ()
    """The columns that the report's first table describes the arms by."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_between(self.confidence_level, "confidence level", 0, 1, ends="()")
        if self.is_state and self.direction != "improvement":
            raise InputError("A state has one visit, so it has no direction.")
        if self.sign * check_number(self.threshold, "threshold") < 0 and not self.is_state:
            wanted, given = ("rise", "fall")[:: self.sign]
            raise InputError(
                f"The threshold {plain(self.threshold)} is a {given}, but {self.direction} is a {wanted} when a "
                f"{'higher' if self.higher_is_better else 'lower'} score is better. Patients who did not change at "
                "all would count. Change its sign, or check which way is better.",
                hint=f"threshold={plain(-self.threshold)}",
            )
        if self.between_groups is not None:
            size = abs(check_number(self.between_groups, "difference that matters"))
            object.__setattr__(self, "between_groups", check_positive(size, "difference that matters"))
        if self.threshold_interval:
            ends = sorted(check_number(end, "end of the threshold's interval") for end in self.threshold_interval)
            if len(ends) == 2 and ends[0] <= -self.threshold <= ends[1] and not ends[0] <= self.threshold <= ends[1]:
                raise InputError(
                    "The threshold's interval has the wrong signs. Give its ends the same sign as the threshold."
                )
            if len(ends) != 2 or not ends[0] <= self.threshold <= ends[1]:
                raise InputError("The threshold's interval needs two ends, one on either side of the threshold.")
            object.__setattr__(self, "threshold_interval", tuple(ends))

    @property
    def sign(self) -> int:
        """1 if responders have the higher changes or scores, and otherwise -1."""
        return orientation(self.higher_is_better, self.direction)

    @property
    def needed_columns(self) -> list[str]:
        """Every column that the analysis reads, after reshaping."""
        return [*super().needed_columns, *self.characteristics]
