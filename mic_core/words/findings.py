"""Findings in plain words."""

from dataclasses import dataclass
from typing import Any

from mic_core.errors import listed, plain, quoted
from mic_core.mic.findings import FITTED_PROPORTIONS, WEAK_CORRELATION, Finding
from mic_core.mic.result import Estimates
from mic_core.words.names import in_sentence
from mic_core.words.numbers import Scale, count_of, fixed, percent

_NOTES = {"roc_ties", "below_detectable", "no_model_based", "unusable_resamples"}

_MODEL_PROBLEMS = {
    "change_only": "It needs the baseline and follow-up scores, as does the smallest detectable change.",
    "no_alpha": "Cronbach's alpha is not above 0, so it cannot stand for the score's reliability. Enter a reliability.",
    "no_true_change": "At this score reliability, measurement error would explain all the variation in change, so the "
    "estimate is undefined. The reliability may be too low.",
    "no_signal": "Given the baseline, the anchor does not rise with the follow-up score, so the estimate is undefined.",
    "impossible_reliability": "The model implies an anchor reliability above 1 by more than chance explains. The score "
    "reliability may be too low, or the scores far from normal.",
    "unstable": (
        "It divides by a term that cannot be told from 0 in these data, so it is too unstable to mean anything. It "
        "needs more patients or a stronger anchor."
    ),
}


@dataclass(frozen=True)
class Explanation:
    title: str
    text: str
    serious: bool

    def __str__(self) -> str:
        return f"{self.title}. {self.text}"


def explain(result: Estimates) -> list[Explanation]:
    """Put a result's findings into words."""
    scale = Scale.of(result.sd_change)
    return [Explanation(*_words(finding, scale), finding.code not in _NOTES) for finding in result.findings]


def _words(finding: Finding, scale: Scale) -> tuple[str, str]:
    v: dict[str, Any] = finding.values
    match finding.code:
        case "separation":
            return "No predictive MIC", (
                "One cutoff separates the two groups perfectly, so logistic regression has no finite fit, and there is "
                "nothing to adjust. The ROC MIC is that cutoff. Check that the anchor was not computed from the score."
            )
        case "wrong_sign" if v["headline"]:
            return "The MIC has the wrong sign", (
                f"It would count a patient whose score did not change, or {'fell' if v['sign'] > 0 else 'rose'} a "
                "little, as changed. That happens with a weak anchor, very unequal groups, or a drift in everyone's "
                "scores. Do not use it as a threshold."
            )
        case "wrong_sign":
            return "The 2017 estimate has the wrong sign", (
                "Only the correction for the anchor's reliability moves the MIC to the expected side of 0, so the "
                "answer leans heavily on that reliability."
            )
        case "weak_anchor":
            return "Weak anchor", (
                f"It correlates {fixed(v['correlation'])} with change, and {WEAK_CORRELATION} is the usual minimum. "
                "The estimates then lie near the sample's mean change, whatever patients find important."
            )
        case "extreme_proportion":
            return "Very unequal groups", (
                f"The proportion changed is {percent(v['proportion'])}. The 2017 formula was fitted on "
                f"{listed(map(percent, FITTED_PROPORTIONS), last='to')}, so the adjustment is large and less certain."
            )
        case "reliability_too_low":
            return "The anchor reliability is lower than these data allow", (
                f"Its correlation with change needs a reliability of at least {fixed(v['least'])}, not "
                f"{fixed(v['stated'])}. The reliability-adjusted MIC is therefore corrected too far."
            )
        case "anchor_from_other_visit":
            return "The anchor may be from another visit", (
                f"Going by their names, {quoted(v['anchor'])} was not asked at the visit of {quoted(v['follow_up'])}. "
                "The rating and the change must cover the same period."
            )
        case "unseen_answers":
            return "Answers that nobody gave", (
                f"The anchor never holds {listed(map(quoted, v['answers']), last='or')}, while other answers were left "
                "out. Check the groups for a typing error."
            )
        case "groups_out_of_order":
            return "Check the groups", (
                f"Patients who answered {listed(map(quoted, v['answers']), last='or')} count as not changed, yet they "
                "changed clearly more than the changed group. Mark them as changed, or leave them out."
            )
        case "small_group":
            return "Small group", (
                f"The smaller group has {count_of(v['size'], 'patient')}. The estimates are imprecise, and their "
                "intervals may be too narrow."
            )
        case "skewed_change":
            return "Skewed change", (
                f"Its skewness is {fixed(v['skew'], 1)}. Every adjustment assumes normal change. In simulations, skew "
                "biases them all, the model-based MIC too, and their intervals miss the true MIC more often."
            )
        case "floor" | "ceiling":
            return f"{finding.code.capitalize()} effect", (
                f"At {v['visit']}, {percent(v['share'])} of patients have the "
                f"{'lowest' if finding.code == 'floor' else 'highest'} score in the study, {plain(v['limit'])}. Change "
                "beyond it cannot show. In simulations, a limit that cuts change short pulls every estimate towards 0, "
                "and no adjustment repairs that."
            )
        case "present_state_bias":
            return "Present-state bias", (
                f"The anchor follows the follow-up score (correlation {fixed(v['follow_up'])}) more than the change "
                f"({fixed(v['change'])}), so patients partly rate how they are now. Unless half of them changed, that "
                "biases the 2017 and 2022 adjustments. The latent and model-based MICs allow for it."
            )
        case "items_against_rest":
            return "Items that run against the rest", (
                f"Scores on {listed(map(quoted, v['items']))} fall as the other items rise, so the total is wrong. "
                "Check that they belong to this scale, and whether they should or should not be marked as "
                "reverse-keyed."
            )
        case "items_paired_oddly":
            return "Check the pairing of the items", (
                "Their names suggest another order. Reverse keying and the item-level analysis pair them as given."
            )
        case "below_detectable":
            return "The MIC is smaller than the smallest detectable change", (
                f"One patient must change by more than {scale(v['smallest'])} points to stand out from measurement "
                "error. The MIC still serves for groups."
            )
        case "roc_ties":
            return (
                "Tied ROC cutoffs",
                f"{listed(map(scale, v['cutoffs']), most=12)} are equally good. The ROC MIC is their mean.",
            )
        case "no_model_based":
            return "No model-based MIC", _MODEL_PROBLEMS[v["problem"]]
        case "unusable_resamples":
            counts = listed(
                (f"{n:,} of {v['of'][key]:,} for the {in_sentence(key)}" for key, n in v["counts"].items()), most=7
            )
            return "Unusable resamples", (
                f"Some resamples gave no estimate: {counts}. Intervals use the others, and need at least half."
            )
    raise KeyError(finding.code)
