"""What a count of responders returns. Nothing here is rounded."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mic_core.display import Displayed
from mic_core.specs.trial import TrialSpec
from mic_core.trial.jacobson import Classification
from mic_core.trial.means import arm_means, mean_differences
from mic_core.trial.patients import TrialPatients
from mic_core.trial.shares import Tally, favoured
from mic_core.types import Array


class Caution(StrEnum):
    """What a reader should know before trusting a count of responders."""

    ONE_ARM = auto()
    EMPTY_ARM = auto()
    NOBODY = auto()
    EVERYBODY = auto()
    TINY_PERCENTAGE = auto()
    UNDEFINED_PERCENTAGE = auto()
    DROPOUTS_MATTER = auto()
    THRESHOLD_MATTERS = auto()
    CUTOFF_OUT_OF_REACH = auto()
    ANALYSES_DISAGREE = auto()
    BELOW_RELIABLE_CHANGE = auto()


@dataclass(frozen=True, eq=False, repr=False)
class TrialResult(Displayed):
    """Who responded in each arm of a trial.

    Attributes
    ----------
    arms : DataFrame
        Complete cases. A row per arm, the reference first: n, responders, share, low, high.
    differences : DataFrame
        A row per other arm, against the reference: difference, low, high, nnt, ratio, ratio_low, ratio_high.
    means : DataFrame
        A row per arm: n, and the mean and SD of baseline, follow_up and change, among those with both scores.
    mean_differences : DataFrame
        A row per other arm: its mean follow-up score minus the reference's, adjusted for baseline, as difference, low
        and high. A state, or a column of changes, has no baseline to adjust for.
    changes : DataFrame or None
        A row per arm: how many improved, stayed stable and worsened, by the threshold's size. None for a state.
    missing_as_no_response : Tally
        The same two tables, with every patient who has no result counted as not responding.
    dropouts : DataFrame
        A row per arm: patients, of whom no_follow_up, no_baseline (but a follow-up), undefined (a percentage of a
        baseline of 0 or less) and analysed.
    curve : DataFrame
        By arm, at a range of thresholds: threshold, share, and difference, low and high against the reference.
    across_interval : DataFrame
        A row per other arm, if the threshold has an interval: the least and most that the difference is within it, and
        whether the conclusion is steady.
    classes : Classification or None
        The categories of `classify_change`, if a score reliability was given.
    people : DataFrame
        Each patient's arm, scores and verdicts.
    findings : tuple of Caution
        What a reader should know before trusting the result.
    spec : TrialSpec
        The choices behind it, for `save_specs` and `run`.
    """

    spec: TrialSpec
    patients: TrialPatients
    responded: Array
    complete: Tally
    missing_as_no_response: Tally
    dropouts: pd.DataFrame
    curve: pd.DataFrame
    across_interval: pd.DataFrame
    classes: Classification | None

    @property
    def arms(self) -> pd.DataFrame:
        """Complete cases. A row per arm, the reference first: n, responders, share, low, high."""
        return self.complete.arms

    @property
    def differences(self) -> pd.DataFrame:
        """Complete cases. A row per other arm, against the reference: difference, nnt and ratio, with limits."""
        return self.complete.differences

    @cached_property
    def means(self) -> pd.DataFrame:
        """A row per arm: n, and the mean and SD of each score."""
        return arm_means(self.patients, is_state=self.spec.is_state)

    @cached_property
    def mean_differences(self) -> pd.DataFrame:
        """A row per other arm, against the reference and adjusted for baseline: difference, low, high."""
        return mean_differences(self.patients, self.spec.confidence_level, is_state=self.spec.is_state)

    @property
    def changes(self) -> pd.DataFrame | None:
        """A row per arm: improved, stable and worsened. The threshold's size serves in both directions."""
        if (spec := self.spec).is_state:
            return None
        scores = self.patients.scores
        opposite = ~self.responded & scores.reach(-spec.threshold, -spec.sign)
        better, worse = (self.responded, opposite) if spec.direction == "improvement" else (opposite, self.responded)
        rows = {"improved": better, "stable": ~np.isnan(scores.value) & ~better & ~worse, "worsened": worse}
        return pd.DataFrame({name: self.patients.count(marked) for name, marked in rows.items()}, self.patients.index)

    @property
    def disagreeing_arms(self) -> list[Any]:
        """Those for which the responders and the means do not favour the same arm, or neither."""
        differ = favoured(self.differences) != self.spec.sign * favoured(self.mean_differences)
        return list(self.differences.index[differ & self.mean_differences["low"].notna()])

    @property
    def n(self) -> int:
        """The patients with a result, in all arms."""
        return int(self.arms["n"].sum())

    @property
    def people(self) -> pd.DataFrame:
        """Under the table's index: arm, the scores, change, responder and, with `classes`, index and category."""
        people = self.patients.to_frame() if self.classes is None else self.classes.people.copy()
        value, place = self.patients.scores.value, len(people.columns) - (0 if self.classes is None else 2)
        people.insert(
            place, "responder", pd.arrays.BooleanArray(self.responded, np.isnan(value) | (self.patients.arm < 0))
        )
        if not self.spec.is_state:
            people.insert(place, "change" if self.spec.change_as == "points" else "percent_change", value)
        return people

    @property
    def findings(self) -> tuple[Caution, ...]:
        """What a reader should know before trusting the result."""
        spec, responders = self.spec, self.arms["responders"].sum()
        compared = self.differences["difference"].notna()
        shifted = favoured(self.differences) != favoured(self.missing_as_no_response.differences)
        applies = {
            Caution.ONE_ARM: spec.arm is not None and len(self.arms) == 1,
            Caution.EMPTY_ARM: (self.arms["n"] == 0).any(),
            Caution.NOBODY: responders == 0,
            Caution.EVERYBODY: responders == self.n,
            Caution.TINY_PERCENTAGE: spec.change_as == "percent" and 0 < abs(spec.threshold) < 1,
            Caution.UNDEFINED_PERCENTAGE: self.dropouts["undefined"].any(),
            Caution.DROPOUTS_MATTER: (compared & shifted).any(),
            Caution.THRESHOLD_MATTERS: not self.across_interval["steady"].all(),
            Caution.CUTOFF_OUT_OF_REACH: self.classes is not None and not self.classes.in_reach,
            Caution.ANALYSES_DISAGREE: bool(self.disagreeing_arms),
            Caution.BELOW_RELIABLE_CHANGE: self._has_unreliable_responders,
        }
        return tuple(caution for caution, is_true in applies.items() if is_true)

    @property
    def _has_unreliable_responders(self) -> bool:
        if self.classes is None:
            return False
        return bool((self.classes.people["category"][self.responded] == "unchanged").any())

    def __repr__(self) -> str:
        return f"TrialResult(threshold={self.spec.threshold:.4g}, {repr(self.complete).removeprefix('Tally(')}"
