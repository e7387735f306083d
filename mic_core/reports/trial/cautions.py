"""The findings of a count of responders, in plain words."""

from collections.abc import Sequence

from mic_core.errors import listed, significant
from mic_core.reports.mic.findings import Explanation
from mic_core.reports.numbers import OF_BASELINE, count_of, in_full, percent
from mic_core.reports.small_groups import described_values
from mic_core.reports.trial.sentences import arm_name
from mic_core.trial.result import Caution, TrialResult


def caution(finding: Caution, result: TrialResult) -> Explanation:
    """Its text suits a manuscript, and its advice is for the page alone."""
    title, text, advice = _words(finding, result)
    return Explanation(title, text, serious=True, advice=advice)


def _words(finding: Caution, result: TrialResult) -> tuple[str, str, str]:
    spec = result.spec
    match finding:
        case Caution.ONE_ARM:
            only = arm_name(result, result.patients.arms[0])
            return "One arm", f"Every patient is in {only}, so there is nothing to compare.", ""
        case Caution.EMPTY_ARM:
            empty = listed((arm_name(result, arm) for arm in result.arms.index[result.arms["n"] == 0]), last="or")
            can_compare_others = result.arms["n"].iloc[0] == 0 and (result.arms["n"] > 0).sum() > 1
            text = f"No patient in {empty} has a result, so no proportion or difference can be given for it."
            return "An empty arm", text, "Choose another reference to compare the rest." if can_compare_others else ""
        case Caution.NOBODY | Caution.EVERYBODY:
            text = _all_on_one_side(finding, result)
            return f"{finding.capitalize()} reaches the threshold", text, "Check its unit, and which way is better."
        case Caution.TINY_PERCENTAGE:
            size = abs(spec.threshold)
            text = f"The threshold is only {in_full(size)}% of the baseline score."
            return "A very small percentage", text, f"For {100 * size:g}%, give {100 * size:g}."
        case Caution.UNDEFINED_PERCENTAGE:
            count = count_of(int(result.dropouts["undefined"].sum()), "patient")
            text = f"Percentage change is undefined for {count} with a baseline of 0 or less, which leaves no result."
            return "No percentage from a baseline of 0", text, "A threshold in points would include them."
        case Caution.DROPOUTS_MATTER:
            text = "Whether the arms differ depends on how the patients without a result are counted."
            return "The missing results matter", text, "Report both analyses."
        case Caution.THRESHOLD_MATTERS:
            text = "Whether the arms differ depends on where in its own interval the threshold lies."
            return "The threshold matters", text, "Report the difference at every threshold."
        case Caution.CUTOFF_OUT_OF_REACH:
            text = "No score lies beyond Jacobson and Truax's cutoff, which may be off the scale, so nobody recovered."
            advice = f"{'Check' if spec.healthy else 'Give'} the mean and SD of a healthy group."
            return "Nobody is in the healthy range", text, advice
        case Caution.ANALYSES_DISAGREE:
            arms = listed(arm_name(result, arm) for arm in result.disagreeing_arms)
            text = f"For {arms}, the proportion of responders and the mean score lead to different conclusions."
            return "The two analyses disagree", text, "Report both, and lead with the one that the trial planned."


def _all_on_one_side(finding: Caution, result: TrialResult) -> str:
    """With the range of the changes, unless a patient of a small arm could be at one of its ends."""
    spec, seen = result.spec, described_values(result)
    if len(seen) < result.n:
        return f"{finding.capitalize()} with a result reaches the threshold."
    low, high = significant(seen.min()), significant(seen.max())
    ends = f"{low}% to {high}{OF_BASELINE}" if spec.change_as == "percent" else f"{low} to {high}"
    return f"{'Scores' if spec.is_state else 'Changes'} run from {ends}, so {finding} reaches the threshold."


def design_limitations(results: Sequence[TrialResult]) -> list[str]:
    """What limits any count of responders, for a manuscript."""
    sentences = ["Counting responders reduces each score to yes or no, so the result depends on the threshold."]
    missing = max(1 - result.n / result.dropouts["patients"].sum() for result in results)
    if missing > 0:
        how_many = f"{'up to ' if len(results) > 1 else ''}{percent(missing)}"
        sentences.append(f"Results were missing for {how_many} of patients, who may have fared differently.")
    return sentences
