"""The choices behind an anchor-based MIC, or a threshold for a state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mic_core.checks import (
    check_between,
    check_choice,
    check_count,
    check_direction,
    check_number,
    check_reliability,
    check_seed,
)
from mic_core.errors import InputError, plain, quoted
from mic_core.specs.base import Spec, mapping
from mic_core.tables.columns import category_keys

DIRECTIONS = ("improvement", "deterioration")
MAX_RESAMPLES = 100_000
DEFAULT_METHOD = "adjusted"
"""The primary method unless the user chooses another: the adjusted MIC of Terluin 2017."""


def orientation(higher_is_better: bool, direction: str) -> int:
    """The sign that makes the change of interest positive."""
    improving = check_choice(direction, "direction", DIRECTIONS) == "improvement"
    return check_direction(higher_is_better) * (1 if improving else -1)


@dataclass(frozen=True, kw_only=True, repr=False)
class StudySpec(Spec):
    """Every choice behind a MIC or a threshold for a state, as one frozen value.

    The fields are the keyword arguments of `estimate_mic`, which describes them. With `score` in the place of
    `baseline` and `follow_up` it is a state, and `changed` and `unchanged` hold the acceptable and
    unacceptable answers.

    Examples
    --------
    >>> spec = StudySpec(change="delta", anchor="better", changed=[1], unchanged=[0], higher_is_better=True)
    >>> spec.replace(n_resamples=500).n_resamples
    500
    """

    kind = "study"

    anchor: str
    anchor_baseline: str | None = None
    """If the anchor was rated twice: its column at baseline. The answers are then `anchor` minus this."""
    changed: Sequence[Any] = ()
    unchanged: Sequence[Any] = ()
    direction: str = "improvement"
    labels: Mapping[Any, str] = mapping("{1: 'much better'}")
    """What the user calls the anchor's codes. These replace the file's own labels."""
    order: Sequence[Any] = ()
    """The anchor's answers from the worst to the best. Empty leaves their order to their wording or their numbers."""
    minimal: Any = None
    """The answer behind `minimal_change`. None takes the changed group's least."""
    no_change: Any = None
    """The answer that means no change. None leaves it to the wording, or to the 0 of a signed scale."""
    score_reliability: float | None = None
    anchor_reliability: float | None = None
    """If it is given, it replaces the estimate of the item-level analysis."""
    entry_rule: bool | None = None
    """Whether only patients past a baseline score were admitted. None means that the user has not said."""
    entry_limit: float | None = None
    """The last baseline score that was admitted, if it is known. Giving it also states that there was a rule."""
    item_level: bool = False
    item_resamples: int = 2000
    lead: str = DEFAULT_METHOD
    """The key of the primary method. None stands for the default."""
    lead_is_unsettled: bool = False
    """True for choices of format version 1 that named no method. `run` then finds the one that led these data."""
    lead_may_give_way: bool = False
    """True for those that named one. If it has no estimate, `run` finds the method that took its place then."""
    model_based: bool = True
    """Whether the model-based MIC is fitted, as a sensitivity analysis."""
    threshold: float | None = None
    """The user's own threshold for responders, as follow-up minus baseline. None takes it from the primary estimate."""
    subgroup: str | None = None
    leave_out: Sequence[Any] = ()
    reference: Any = None
    """The column to split by, its values that count as gaps, and the subgroup that the others are compared with."""
    characteristics: Sequence[str] = ()
    """The columns that describe the patients in Table 1 of the report."""
    anchor_wording: str = ""
    anchor_respondent: str = ""
    time_between: str = ""
    """For the report: the anchor's question, who answered it, and the time between the visits."""
    label: str = ""
    """Among several results: what sets this one apart, if that is not its score, anchor, visit or direction."""
    n_resamples: int = 2000
    confidence_level: float = 0.95
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        orientation(self.higher_is_better, self.direction)
        if self.lead is None:
            object.__setattr__(self, "lead", DEFAULT_METHOD)
        if self.threshold is not None:
            self._check_threshold(check_number(self.threshold, "threshold"))
        others = set(category_keys(self.unchanged))
        for value, key in zip(self.changed, category_keys(self.changed), strict=True):
            if key in others:
                raise InputError(
                    f"The answer {quoted(value)} of {quoted(self.anchor)} is in both groups. Put it in one of them."
                )
        for name, answer, group in (
            ("minimal", self.minimal, self.changed),
            ("no-change", self.no_change, self.unchanged),
        ):
            if answer is not None and category_keys([answer])[0] not in category_keys(group):
                raise InputError(f"The {name} answer must be one of its own group's, but it is {quoted(answer)}.")
        if len(set(category_keys(self.order))) < len(self.order):
            raise InputError("An answer stands twice in the order of the answers. Give each one once.")
        for name in self.anchor_columns:
            if name in self.columns:
                raise InputError(f"The column {quoted(name)} is both a score and the anchor. Choose another anchor.")
        if self.anchor_baseline is not None and (self.is_state or self.anchor_baseline == self.anchor):
            raise InputError("An anchor that was rated twice needs two columns, and a score with two visits.")
        if self.is_state and (self.direction != "improvement" or self.item_level):
            raise InputError("A state has one visit, so it has neither a direction nor an item-level analysis.")
        if not isinstance(self.entry_rule, bool | None):
            raise InputError("The argument entry_rule must be True, False or None.")
        if self.entry_limit is not None:
            check_number(self.entry_limit, "entry limit")
            if self.entry_rule is False or not self.baseline:
                raise InputError("An entry limit needs an entry rule, and the scores of both visits.")
            object.__setattr__(self, "entry_rule", True)
        if self.item_level and self.change_as != "points":
            raise InputError("The item-level analysis gives a MIC in points. Switch it off, or count change in points.")
        for name in ("score_reliability", "anchor_reliability"):
            if getattr(self, name) is not None:
                check_reliability(getattr(self, name), name.replace("_", " "))
        for name in ("n_resamples", "item_resamples"):
            object.__setattr__(self, name, check_count(getattr(self, name), "number of resamples", 0, MAX_RESAMPLES))
        object.__setattr__(self, "seed", check_seed(self.seed))
        check_between(self.confidence_level, "confidence level", 0, 1, ends="()")

    def _check_threshold(self, threshold: float) -> None:
        if not self.is_state and self.sign * threshold <= 0:
            raise InputError(
                f"The threshold for responders must be a {'rise' if self.sign > 0 else 'fall'}, as {self.direction} is "
                f"on this score, but it is {plain(threshold)}. Patients who did not change at all would reach it.",
                hint="threshold= as follow-up minus baseline, so that a fall is negative",
            )

    @property
    def sign(self) -> int:
        """1 if the changed group should have the higher changes or scores, and otherwise -1."""
        return orientation(self.higher_is_better, self.direction)

    @property
    def has_entry_rule(self) -> bool:
        """Whether the user says that only patients on one side of a baseline score were admitted."""
        return not self.is_state and self.entry_rule is True

    @property
    def anchor_columns(self) -> list[str]:
        """The anchor's column, and its baseline column if it was rated twice."""
        return [self.anchor] if self.anchor_baseline is None else [self.anchor, self.anchor_baseline]

    @property
    def needed_columns(self) -> list[str]:
        """Every column that the analysis reads, after reshaping."""
        return [
            *super().needed_columns,
            *self.anchor_columns,
            *self.characteristics,
            *([] if self.subgroup is None else [self.subgroup]),
        ]
