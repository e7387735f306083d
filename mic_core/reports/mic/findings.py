"""Findings in plain words."""

from dataclasses import dataclass
from typing import assert_never

from mic_core.errors import InputError, listed, plain, quoted
from mic_core.mic.findings import FITTED_PROPORTIONS, Finding
from mic_core.mic.findings import FindingCode as Code
from mic_core.mic.methods import METHODS
from mic_core.mic.result import Estimates, MicResult
from mic_core.mic.totals import LEAST_GROUP, Problem
from mic_core.reports.mic.disagreement import check_without_model, disagreement
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import reached_by_unchanged
from mic_core.reports.numbers import count_of, fixed, percent

_NOTES = {Code.ROC_TIES, Code.BELOW_DETECTABLE, Code.NO_MODEL_BASED, Code.NO_ALPHA}
_NOTES |= {Code.UNKNOWN_ORDER, Code.NO_INTERVAL, Code.UNUSABLE_RESAMPLES}
_MODELS_ALLOW_FOR = {Code.EXTREME_PROPORTION, Code.PRESENT_STATE_BIAS, Code.FLOOR, Code.CEILING}

MODEL_PROBLEMS = {
    Problem.SMALL_GROUP: f"It needs {LEAST_GROUP} patients in each group.",
    Problem.FEW_VALUES: "The scores have too few different values.",
    Problem.NO_OVERLAP: "The two visits' scores overlap too little to be put on one scale.",
    Problem.PERFECT_ORDER: "A score splits the groups perfectly, or the patients keep their exact order over time.",
    Problem.NO_CONVERGENCE: "The model's fit did not converge.",
    Problem.NO_SIGNAL: "In the model, the anchor does not rise with the score.",
}


_ADVICE = {
    Code.ITEMS_AGAINST_REST: "Check that they belong to this scale, and whether they are marked as reverse-keyed.",
    Code.GROUPS_OUT_OF_ORDER: "Move them, or leave them out.",
    Code.UNSEEN_ANSWERS: "Check the groups for a typing error.",
    Code.ANCHOR_FROM_OTHER_VISIT: "Choose the rating and the score of the same visit.",
    Code.ITEMS_PAIRED_ODDLY: "Check how the items pair up.",
    Code.SEPARATION: "Check that the anchor was not computed from the score.",
    Code.WRONG_SIGN: "Do not use such a value as a threshold.",
    Code.BASELINES_CUT_OFF: "Say under Entry rule whether the study admitted only patients past a baseline score.",
    Code.REACHED_BY_UNCHANGED: "Judge whether a larger threshold would suit better.",
    Code.NO_ALPHA: "Check the items, or enter a reliability.",
    Code.UNKNOWN_ORDER: "Put the answers in order under the anchor to get those.",
}
"""For the user at the page. A manuscript never holds these."""


@dataclass(frozen=True)
class Explanation:
    """A finding in words, as `explain` returns it.

    Attributes
    ----------
    title, text : str
        The text states the finding, in words that suit a paper.
    serious : bool
        False for a note that needs no action.
    advice : str
        What the analyst can do about it, or check, if anything.
    """

    title: str
    text: str
    serious: bool
    advice: str = ""

    @property
    def in_full(self) -> str:
        """The text with its advice."""
        return f"{self.text} {self.advice}".strip()

    def __str__(self) -> str:
        return f"{self.title}. {self.in_full}"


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
    allowed_for = _MODELS_ALLOW_FOR if METHODS[result.headline_method].is_model else set()
    explanations = []
    for finding in result.findings:
        title, text = _words(finding, result)
        is_note = finding.code in _NOTES | allowed_for or not finding.values.get("headline", True)
        if finding.code is Code.ENTRY_RULE:
            is_note = isinstance(result, MicResult) and bool(result.entry) and result.headline_method == "model_based"
        if finding.code is Code.SKEWED_CHANGE:
            is_note = result.headline_method in _free_of_normality(result)
        advice = _ADVICE.get(finding.code, "")
        if finding.code is Code.DISAGREEMENT and isinstance(result, MicResult):
            advice = check_without_model(result)
        explanations.append(Explanation(title, text, not is_note, advice))
    return explanations


def _models(result: Estimates) -> list[str]:
    """Those that the first sentence rests on."""
    stated = (result.headline_method, *result.sensitivity_methods) if result.has_mic else ()
    return [key for key in stated if METHODS[key].is_model]


def _free_of_normality(result: Estimates) -> list[str]:
    has_entry_model = isinstance(result, MicResult) and result.entry is not None
    return [key for key in _models(result) if key == "model_based" and not has_entry_model]


def _allowed_for_by(methods: list[str], terms: Terms) -> str:
    if not methods:
        return ""
    names = listed(map(terms.method, methods), last="and the")
    return f" The {names} {'allows' if len(methods) == 1 else 'allow'} for it."


def _words(finding: Finding, result: Estimates) -> tuple[str, str]:
    """A title, and a text that stands without it."""
    values, terms = finding.values, Terms.of(result)
    mic, allowed = terms.mic, _allowed_for_by(_models(result), terms)
    match finding.code:
        case Code.ITEMS_AGAINST_REST:
            items = listed(map(quoted, values["items"]))
            return "Items that run against the rest", (
                f"Scores on {items} fall as the other items rise, so the total may be wrongly scored."
            )
        case Code.GROUPS_OUT_OF_ORDER:
            return "Check the groups", (
                f"Patients {terms.who_answered(values['answers'])} count as {terms.counted_as[1]}, yet their "
                f"{terms.change} goes beyond that of the other group."
            )
        case Code.UNSEEN_ANSWERS:
            return "Answers that nobody gave", (
                f"No patient had the rating {terms.answers(values['answers'])}, while other answers were left out."
            )
        case Code.ANCHOR_FROM_OTHER_VISIT:
            return "The anchor may be from another visit", (
                f"Going by their names, {quoted(values['anchor'])} was not asked at the visit of "
                f"{quoted(values['follow_up'])}."
            )
        case Code.ITEMS_PAIRED_ODDLY:
            return "Check the pairing of the items", (
                "The items were paired between the visits in another order than their names suggest. Reverse keying "
                "and the item-level analysis rest on that pairing."
            )
        case Code.NO_ITEM_LEVEL:
            return "No item-level analysis", f"{values['why']} These results are without it."
        case Code.NO_SUBGROUPS:
            return "No subgroups", values["why"]
        case Code.NO_LEAD:
            return "The primary method has no estimate", (
                f"These data give no {terms.method(values['wanted'])}, so the {terms.method(values['instead'])} is "
                "the primary estimate."
            )
        case Code.SEPARATION:
            return f"No predictive {mic}", (
                "The groups do not overlap, so logistic regression has no finite fit, and there is no predictive "
                f"{mic} to adjust. The ROC {mic} is the cutoff between them."
            )
        case Code.ENTRY_RULE:
            has_entry_model = isinstance(result, MicResult) and result.entry is not None
            exception = f"Only the model-based {mic} allows" if has_entry_model else "No estimate here allows"
            return "An entry rule", (
                "Only patients past a baseline score were admitted, so part of their change is regression to the mean. "
                f"{exception} for that."
            )
        case Code.BASELINES_CUT_OFF:
            unused = f" The model-based {mic} is sensitive to that, so it is no part of the sensitivity analysis."
            is_unused = "model_based" in result.estimates and result.headline_method != "model_based"
            return "The baseline scores look cut off", (
                "The baseline scores end sharply, and follow-up scores go beyond that edge. The scale itself can cause "
                "this, and so can an entry rule, with which part of the change is regression to the mean."
                f"{unused if is_unused else ''}"
            )
        case Code.REACHED_BY_UNCHANGED:
            assert isinstance(result, MicResult)
            return "Most unchanged patients reach the threshold", (
                "The threshold for responders does little to tell the anchor's groups apart: "
                f"{reached_by_unchanged(result, values['threshold'])} also reach it."
            )
        case Code.DISAGREEMENT:
            assert isinstance(result, MicResult)
            return "The methods disagree", disagreement(result, values["method"])
        case Code.WRONG_SIGN:
            names = listed(f"the {terms.method(key)}" for key in values["methods"])
            return "The MIC has the wrong sign" if values["headline"] else "Another estimate has the wrong sign", (
                f"By {names}, a patient whose score {'fell' if values['sign'] > 0 else 'rose'} a little would count "
                f"as {terms.counted_as[0]}. That can happen with a noisy anchor, very unequal groups, or a drift "
                "in everyone's scores."
            )
        case Code.WEAK_ANCHOR:
            return "Weak anchor", (
                f"With a correlation of {fixed(values['correlation'])}, the anchor says little about this score."
            )
        case Code.RELIABILITY_TOO_LOW:
            return "The anchor reliability is lower than these data allow", (
                f"The anchor's correlation with the {terms.change} needs a reliability of at least "
                f"{fixed(values['least'])}, not {fixed(values['stated'])}. The reliability-adjusted {mic} is therefore "
                "corrected too far."
            )
        case Code.SMALL_GROUP:
            size = count_of(values["size"], "patient")
            return "Small group", f"The smaller group has {size}, so the estimates are imprecise."
        case Code.EXTREME_PROPORTION:
            return "Very unequal groups", (
                f"The proportion who counted as {terms.counted_as[0]}, {percent(values['proportion'])}, lies "
                f"outside the {listed(map(percent, FITTED_PROPORTIONS), last='to')} that the 2017 formula was fitted "
                "on, and every method is less certain there."
            )
        case Code.PRESENT_STATE_BIAS:
            return "Present-state bias", (
                "The anchor's two groups follow the follow-up score more closely than the change"
                f"{' in points' if terms.is_percent else ''}. Such present-state bias distorts the published "
                f"adjustments.{allowed}"
            )
        case Code.FLOOR | Code.CEILING:
            end = "lowest" if finding.code is Code.FLOOR else "highest"
            score = "possible score" if values["known"] else "score in the study"
            return f"{finding.code.capitalize()} effect", (
                f"At {values['visit']}, {percent(values['share'])} of patients have the {end} {score}, "
                f"{plain(values['limit'])}. That biases the ROC, predictive and adjusted {mic}s.{allowed}"
            )
        case Code.SKEWED_CHANGE:
            return "Skewed change", (
                f"Change has a skewness of {fixed(values['skew'], 1)}, which can bias any method that takes it to be "
                f"normally distributed.{_allowed_for_by(_free_of_normality(result), terms)}"
            )
        case Code.NO_MODEL_BASED:
            return f"No model-based {mic}", f"There is no model-based {mic}. {MODEL_PROBLEMS[values['problem']]}"
        case Code.NO_ALPHA:
            return "No Cronbach's alpha", (
                "Cronbach's alpha of the items is not above 0, so it cannot stand for the score's reliability."
            )
        case Code.UNKNOWN_ORDER:
            return "The order of the answers is unknown", (
                f"The wording of the anchor's answers does not give their order. The {mic} does not depend on it, but "
                "the rank correlation uses only the two groups, and there are no results at other cuts."
            )
        case Code.BELOW_DETECTABLE:
            return "The MIC is smaller than the smallest detectable change", (
                f"A change of the size of the MIC is no proof that one patient has changed: it takes "
                f"{terms.amount(values['smallest'])} to stand out from measurement error."
            )
        case Code.NO_INTERVAL:
            names = listed((f"the {terms.method(key)}" for key in values["methods"]), most=8, last="or")
            return "Intervals withheld", (
                f"No interval is given for {names}. With so few patients in a group, or so little overlap between the "
                "groups, it would miss the true value too often."
            )
        case Code.ROC_TIES:
            cutoffs = listed(map(terms.scale, values["cutoffs"]), most=12)
            return "Tied ROC cutoffs", f"The cutoffs {cutoffs} are equally good. The ROC {mic} is their mean."
        case Code.UNUSABLE_RESAMPLES:
            counts = (
                f"{count:,} of {values['of'][key]:,} for the {terms.method(key)}"
                for key, count in values["counts"].items()
            )
            return "Unusable resamples", (
                f"Some resamples gave no estimate: {listed(counts, most=8)}. Intervals use the others, and need at "
                "least half."
            )
    assert_never(finding.code)
