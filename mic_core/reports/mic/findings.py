"""Findings in plain words."""

from dataclasses import dataclass
from math import isfinite
from typing import assert_never

from mic_core.errors import InputError, listed, plain, quoted
from mic_core.mic.findings import FITTED_PROPORTIONS, WEAK_CORRELATION, Finding
from mic_core.mic.findings import FindingCode as Code
from mic_core.mic.headline import LEAST_FOR_MODEL
from mic_core.mic.methods import METHODS
from mic_core.mic.result import Estimates
from mic_core.mic.totals import LEAST_GROUP, Problem
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import count_of, fixed, percent, short_of

_NOTES = {Code.ROC_TIES, Code.BELOW_DETECTABLE, Code.NO_MODEL_BASED, Code.NO_ALPHA}
_NOTES |= {Code.UNKNOWN_ORDER, Code.NO_INTERVAL, Code.UNUSABLE_RESAMPLES}
_MODELS_ALLOW_FOR = {Code.EXTREME_PROPORTION, Code.PRESENT_STATE_BIAS, Code.FLOOR, Code.CEILING}

MODEL_PROBLEMS = {
    Problem.SMALL_GROUP: f"It needs {LEAST_GROUP} patients in each group.",
    Problem.FEW_VALUES: "The scores have too few different values.",
    Problem.NO_OVERLAP: "The two visits' scores overlap too little to be put on one scale.",
    Problem.PERFECT_ORDER: "A score splits the groups perfectly, or the patients keep their exact order over time.",
    Problem.NO_SIGNAL: "In the model, the anchor does not rise with the score.",
}


@dataclass(frozen=True)
class Explanation:
    """A finding in words, as `explain` returns it. `serious` is False for a note that needs no action."""

    title: str
    text: str
    serious: bool

    def __str__(self) -> str:
        return f"{self.title}. {self.text}"


def explain(result: Estimates) -> list[Explanation]:
    """Put a result's findings into words.

    Parameters
    ----------
    result : MicResult or Estimates
        From `estimate_mic`, `estimate_threshold` or `adjust_published`.

    Returns
    -------
    list of Explanation
        One for each of ``result.findings``, the most urgent first. Print each, or use its `title` and `text`.

    Examples
    --------
    >>> import mic_core as mc
    >>> paper = mc.adjust_published(5, sd_change=10, correlation=0.2, proportion=0.5, higher_is_better=True)
    >>> [finding.title for finding in mc.explain(paper)]
    ['Weak anchor']
    """
    if not isinstance(result, Estimates):
        raise InputError("Give the result of estimate_mic, estimate_threshold or adjust_published.")
    terms, by_model = Terms.of(result), METHODS[result.headline_method].is_model
    notes = _NOTES | (_MODELS_ALLOW_FOR if by_model else set())
    models = [
        terms.method(key) for key, e in result.estimates.items() if METHODS[key].is_model and isfinite(e.estimate)
    ]
    allowed = f" The {listed(models, last='and the')} allow{'s' if len(models) == 1 else ''} for it." if models else ""
    return [
        Explanation(
            *_words(finding, terms, allowed), finding.code not in notes and finding.values.get("headline", True)
        )
        for finding in result.findings
    ]


def _words(finding: Finding, terms: Terms, allowed: str) -> tuple[str, str]:
    """`allowed` ends a finding that the models allow for."""
    v, mic = finding.values, terms.mic
    match finding.code:
        case Code.ITEMS_AGAINST_REST:
            return "Items that run against the rest", (
                f"Scores on {listed(map(quoted, v['items']))} fall as the other items rise, so the total is wrong. "
                "Check that they belong to this scale, and whether they should or should not be marked as "
                "reverse-keyed."
            )
        case Code.GROUPS_OUT_OF_ORDER:
            return "Check the groups", (
                f"Patients who answered {terms.answers(v['answers'])} count as {terms.groups[1].lower()}, yet their "
                f"{terms.change} goes beyond that of the other group. Move them, or leave them out."
            )
        case Code.UNSEEN_ANSWERS:
            return "Answers that nobody gave", (
                f"The anchor never holds {terms.answers(v['answers'])}, while other answers were left out. Check the "
                "groups for a typing error."
            )
        case Code.ANCHOR_FROM_OTHER_VISIT:
            return "The anchor may be from another visit", (
                f"Going by their names, {quoted(v['anchor'])} was not asked at the visit of {quoted(v['follow_up'])}. "
                "The rating and the score must be from the same visit."
            )
        case Code.ITEMS_PAIRED_ODDLY:
            return "Check the pairing of the items", (
                "Their names suggest another order. Reverse keying and the item-level analysis pair them as given."
            )
        case Code.NO_ITEM_LEVEL:
            return "No item-level analysis", f"{v['why']} These results are without it."
        case Code.NO_SUBGROUPS:
            return "No subgroups", v["why"]
        case Code.NO_LEAD:
            return "The chosen method has no estimate", (
                f"These data give no {terms.method(v['wanted'])}, so the {terms.method(v['instead'])} leads."
            )
        case Code.SEPARATION:
            return f"No predictive {mic}", (
                "One cutoff separates the two groups perfectly, so logistic regression has no finite fit, and there is "
                f"nothing to adjust. The ROC {mic} is that cutoff. Check that the anchor was not computed from the "
                "score."
            )
        case Code.ENTRY_RULE:
            return "An entry rule is not allowed for", (
                "If only patients past a baseline score were admitted, part of their change is regression to the mean, "
                f"and every {mic} here is biased. Allowing for it needs both scores in points, {LEAST_FOR_MODEL} "
                "patients, and some follow-up scores beyond the last baseline."
            )
        case Code.WRONG_SIGN:
            names = listed(f"the {terms.method(key)}" for key in v["methods"])
            return "The MIC has the wrong sign" if v["headline"] else "Another estimate has the wrong sign", (
                f"By {names}, a patient whose score did not change, or {'fell' if v['sign'] > 0 else 'rose'} a little, "
                "would count as changed. That happens with a weak anchor, very unequal groups, or a drift in "
                "everyone's scores. Do not use such a value as a threshold."
            )
        case Code.WEAK_ANCHOR:
            return "Weak anchor", (
                f"It correlates {short_of(v['correlation'], WEAK_CORRELATION)} with the {terms.change}, and "
                f"{WEAK_CORRELATION} is the usual minimum. The patients' answers then say little about this score, and "
                "every estimate leans on its assumptions."
            )
        case Code.RELIABILITY_TOO_LOW:
            return "The anchor reliability is lower than these data allow", (
                f"Its correlation with the {terms.change} needs a reliability of at least {fixed(v['least'])}, not "
                f"{fixed(v['stated'])}. The reliability-adjusted {mic} is therefore corrected too far."
            )
        case Code.SMALL_GROUP:
            return "Small group", f"The smaller group has {count_of(v['size'], 'patient')}, so estimates are imprecise."
        case Code.EXTREME_PROPORTION:
            return "Very unequal groups", (
                f"The share {terms.groups[0].lower()} is {percent(v['proportion'])}. The 2017 formula was fitted on "
                f"{listed(map(percent, FITTED_PROPORTIONS), last='to')}, and every method has to reach far from the "
                "typical patient."
            )
        case Code.PRESENT_STATE_BIAS:
            return "Present-state bias", (
                f"The anchor follows the follow-up score (correlation {fixed(v['follow_up'])}) more than the change "
                f"{'in points ' if terms.is_percent else ''}({fixed(v['change'])}), so patients partly rate how they "
                f"are now. That biases the 2017 and 2022 adjustments.{allowed}"
            )
        case Code.FLOOR | Code.CEILING:
            return f"{finding.code.capitalize()} effect", (
                f"At {v['visit']}, {percent(v['share'])} of patients have the "
                f"{'lowest' if finding.code is Code.FLOOR else 'highest'} "
                f"{'possible score' if v['known'] else 'score in the study'}, {plain(v['limit'])}. "
                f"That biases the ROC, predictive and adjusted {mic}s.{allowed}"
            )
        case Code.SKEWED_CHANGE:
            return "Skewed change", (
                f"Its skewness is {fixed(v['skew'], 1)}. If true change is skewed, and not just the scale, every "
                "method is somewhat biased, and its interval misses the true MIC more often."
            )
        case Code.NO_MODEL_BASED:
            return f"No model-based {mic}", MODEL_PROBLEMS[v["problem"]]
        case Code.NO_ALPHA:
            return "No Cronbach's alpha", (
                "It is not above 0, so it cannot stand for the score's reliability. Check the items, or enter one."
            )
        case Code.UNKNOWN_ORDER:
            return "The order of the answers is unknown", (
                "Their wording does not give it. Put them in order to get the result at every cut of the anchor, the "
                f"rank correlations and the answers beside the cut. The {mic} does not depend on it."
            )
        case Code.BELOW_DETECTABLE:
            return "The MIC is smaller than the smallest detectable change", (
                f"One patient must change by more than {terms.amount(v['smallest'])} to stand out from measurement "
                "error. The MIC still serves for groups."
            )
        case Code.NO_INTERVAL:
            names = listed((f"the {terms.method(key)}" for key in v["methods"]), most=8)
            return "Intervals withheld", (
                f"There is none for {names}. With so few patients in a group, or so little overlap between the groups, "
                "it would miss the true value too often."
            )
        case Code.ROC_TIES:
            cutoffs = listed(map(terms.scale, v["cutoffs"]), most=12)
            return "Tied ROC cutoffs", f"{cutoffs} are equally good. The ROC {mic} is their mean."
        case Code.UNUSABLE_RESAMPLES:
            counts = (f"{n:,} of {v['of'][key]:,} for the {terms.method(key)}" for key, n in v["counts"].items())
            return "Unusable resamples", (
                f"Some resamples gave no estimate: {listed(counts, most=8)}. Intervals use the others, and need at "
                "least half."
            )
    assert_never(finding.code)
