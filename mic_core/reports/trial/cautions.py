"""The findings of a count of responders, in plain words."""

import numpy as np

from mic_core.errors import listed, quoted
from mic_core.reports.numbers import count_of, in_full
from mic_core.reports.trial.sentences import arm_name
from mic_core.trial.result import Caution, TrialResult


def caution(finding: Caution, result: TrialResult) -> tuple[str, str]:
    """A title and a text."""
    spec = result.spec
    match finding:
        case Caution.ONE_ARM:
            only = arm_name(result, result.patients.arms[0])
            return "One arm", f"By {quoted(spec.arm)}, every patient is in {only}, so there is nothing to compare."
        case Caution.EMPTY_ARM:
            empty = result.arms.index[result.arms["n"] == 0]
            more = " Choose another reference to compare the rest." if result.arms["n"].iloc[0] == 0 else ""
            return "An empty arm", (
                f"No patient in {listed((arm_name(result, arm) for arm in empty), last='or')} has a result, so no "
                f"share or difference can be given for it.{more if (result.arms['n'] > 0).sum() > 1 else ''}"
            )
        case Caution.NOBODY | Caution.EVERYBODY:
            seen = result.patients.scores.value[result.patients.arm >= 0]
            ends = (
                f"{end:.4g}{'%' if spec.change_as == 'percent' else ''}" for end in (np.nanmin(seen), np.nanmax(seen))
            )
            return f"{finding.capitalize()} reaches the threshold", (
                f"{'Scores' if spec.is_state else 'Changes'} run from {' to '.join(ends).replace('-', '−')}. "
                "Check the threshold, its unit, and which way is better."
            )
        case Caution.TINY_PERCENTAGE:
            size = abs(spec.threshold)
            return (
                "A very small percentage",
                f"The threshold is {in_full(size)}%. For {100 * size:g}%, give {100 * size:g}.",
            )
        case Caution.UNDEFINED_PERCENTAGE:
            count = count_of(int(result.dropouts["undefined"].sum()), "patient")
            return "No percentage from a baseline of 0", (
                f"Percentage change is undefined for {count} with a baseline of 0 or less, who therefore have no "
                "result. A threshold in points would include them."
            )
        case Caution.DROPOUTS_MATTER:
            return "The missing results matter", (
                "Whether the arms differ depends on how the patients without a result are counted. Report both."
            )
        case Caution.THRESHOLD_MATTERS:
            return "The threshold matters", (
                "Whether the arms differ depends on where in its own interval the threshold lies. Report the "
                "difference at every threshold."
            )
        case Caution.CUTOFF_OUT_OF_REACH:
            return "Nobody is in the healthy range", (
                "No score lies beyond Jacobson and Truax's cutoff, which may be off the scale, so nobody counts as "
                f"recovered. {'Check' if spec.healthy else 'Give'} the mean and SD of a healthy group."
            )
        case Caution.ANALYSES_DISAGREE:
            arms = listed(arm_name(result, arm) for arm in result.disagreeing_arms)
            return "The two analyses disagree", (
                f"For {arms}, the share of responders and the mean score lead to different conclusions about the arms. "
                "Report both, and lead with the one that the trial planned."
            )
