"""The findings of a count of responders, in plain words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from mic_core.errors import listed, quoted, significant
from mic_core.reports.blocks import Text
from mic_core.reports.mic.findings import Explanation
from mic_core.reports.numbers import OF_BASELINE, capital, count_of, in_full, percent
from mic_core.reports.small_groups import described_values
from mic_core.reports.trial.sentences import arm_name, bare_rule, by_arm
from mic_core.trial.result import Caution, TrialResult
from mic_core.trial.visits import visit_name


def caution(finding: Caution, result: TrialResult) -> Explanation:
    """Its text suits a manuscript, and its advice is for the page alone."""
    title, text, advice = _words(finding, result)
    return Explanation(title, text, serious=finding != Caution.BELOW_RELIABLE_CHANGE, advice=advice)


def cautions(every: Sequence[TrialResult]) -> dict[Explanation, str]:
    """Each caution once, with where it applies, such as "at “Week 6”". That is empty if it applies everywhere."""
    places: dict[Explanation, list[TrialResult]] = {}
    for result in every:
        for finding in result.findings:
            explanation = caution(finding, result)
            if finding is Caution.BELOW_RELIABLE_CHANGE:
                explanation = replace(explanation, text=_unreliable([one for one in every if finding in one.findings]))
            places.setdefault(explanation, []).append(result)
    return {explanation: _where(results, every) for explanation, results in places.items()}


def _where(results: Sequence[TrialResult], every: Sequence[TrialResult]) -> str:
    """Thresholds with the same visits are named together. Neither are named if all of them are meant."""
    visits_by_rule: dict[str, list[str]] = {}
    for result in results:
        visits_by_rule.setdefault(bare_rule(result.spec), []).append(quoted(visit_name(result.spec)))
    rules_by_visits: dict[tuple[str, ...], list[str]] = {}
    for rule, names in visits_by_rule.items():
        rules_by_visits.setdefault(tuple(names), []).append(rule)
    threshold_count = len({result.spec.threshold for result in every})
    visit_count = len(every) // threshold_count
    parts = []
    for visits, rules in rules_by_visits.items():
        for_rules = f"for {listed(rules, most=len(rules))}" if len(rules) < threshold_count else ""
        at_visits = f"at {listed(visits, most=len(visits))}" if len(visits) < visit_count else ""
        parts.append(f"{for_rules} {at_visits}".strip())
    return ", and ".join(parts)


def caution_blocks(every: Sequence[TrialResult]) -> Iterator[Text]:
    """For the page."""
    for explanation, where in cautions(every).items():
        lead = f"{explanation.title}, {where}." if where else f"{explanation.title}."
        yield Text(explanation.in_full, "warning" if explanation.serious else "note", lead)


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
            text = f"The proportion of responders and the mean score lead to different conclusions about {arms}."
            return "The two analyses disagree", text, "Report both, and lead with the one that the trial planned."
        case Caution.BELOW_RELIABLE_CHANGE:
            return "Below a reliable change", _unreliable([result]), ""


def _unreliable(results: Sequence[TrialResult]) -> str:
    """How many reached the threshold without a reliable change. Several results give the fewest and the most."""
    counts = [(one.classes.people["category"][one.responded] == "unchanged").sum() for one in results if one.classes]
    how_many = " to ".join(dict.fromkeys(f"{count:,}" for count in (min(counts), max(counts))))
    who = count_of(int(results[0].responded.sum()), "patient") if len(results) == 1 else "patients"
    return (
        f"Of the {who} who reached the threshold, {how_many} had less than a reliable change, which may be "
        "measurement error."
    )


def _all_on_one_side(finding: Caution, result: TrialResult) -> str:
    """With the range of the changes, unless a patient of a small arm could be at one of its ends."""
    spec, seen = result.spec, described_values(result)
    if len(seen) < result.n:
        return f"{finding.capitalize()} with a result reaches the threshold."
    low, high = significant(seen.min()), significant(seen.max())
    ends = f"{low}% to {high}{OF_BASELINE}" if spec.change_as == "percent" else f"{low} to {high}"
    return f"{'Scores' if spec.is_state else 'Changes'} run from {ends}, so {finding} reaches the threshold."


def limitations(every: Sequence[TrialResult]) -> str:
    """For a manuscript: the cautions, and then what limits any count of responders."""
    sentences = [
        f"{capital(where)}, {explanation.text[0].lower()}{explanation.text[1:]}" if where else explanation.text
        for explanation, where in cautions(every).items()
    ]
    sentences.append("Counting responders reduces each score to yes or no, so the result depends on the threshold.")
    if any(result.n < result.dropouts["patients"].sum() for result in every):
        sentences.append(f"Results were missing for {_missing(every)}, and those patients may have fared differently.")
    return " ".join(sentences)


def _missing(every: Sequence[TrialResult]) -> str:
    """The proportion of each arm without a result, at the visit where it is largest."""
    shares = pd.DataFrame([1 - one.dropouts["analysed"] / one.dropouts["patients"] for one in every])
    start, largest = "up to " if (shares.nunique() > 1).any() else "", shares.max().map(percent)
    return start + (by_arm(every[0], largest) if len(largest) > 1 else f"{largest.iloc[0]} of patients")
