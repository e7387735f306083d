"""The Limitations of a manuscript. They speak to a journal's readers, and give the author no advice."""

from mic_core.mic.findings import FindingCode
from mic_core.mic.result import MicResult
from mic_core.reports.mic.findings import Explanation, explain
from mic_core.reports.mic.presentation import thresholds_of
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import percent

TECHNICAL = {
    FindingCode.ROC_TIES,
    FindingCode.UNUSABLE_RESAMPLES,
    FindingCode.NO_INTERVAL,
    FindingCode.UNKNOWN_ORDER,
    FindingCode.NO_MODEL_BASED,
}
"""These stand beside the full table of estimates, in the appendix."""

MANY_MISSING = 0.05
_NOT_DONE = {
    FindingCode.NO_ITEM_LEVEL: "The item-level models could not be fitted to these data.",
    FindingCode.NO_SUBGROUPS: "The planned subgroups could not be compared.",
}
"""On the page, these findings tell the user what to change."""


def as_limitation(code: FindingCode, explanation: Explanation) -> str:
    return _NOT_DONE.get(code, explanation.text)


def share_without_data(result: MicResult) -> float:
    """The proportion of the selected patients who lack a score or an answer."""
    flow = result.study.flow
    return (flow.no_score + flow.no_anchor) / (flow.received - flow.filtered - flow.repeats)


def finding_sentences(result: MicResult) -> list[str]:
    """Every finding that bears on the estimates, whether or not the primary method allows for it."""
    return [
        as_limitation(finding.code, explanation)
        for finding, explanation in zip(result.findings, explain(result), strict=True)
        if finding.code not in TECHNICAL
    ]


def design_limitations(result: MicResult) -> list[str]:
    """What limits the study, whatever its data show."""
    terms, sentences = Terms.of(result), []
    if "model_based" in thresholds_of(result):
        sentences.append(f"The {terms.method('model_based')} comes from a method that has not been peer reviewed.")
        if result.score_reliability is None and not result.cannot_tell:
            sentences.append("Its interval would be narrower if the score's reliability were known.")
    if (share := share_without_data(result)) >= MANY_MISSING:
        sentences.append(f"The {percent(share)} of patients who lacked a score or an answer may differ from the rest.")
    elsewhere = "another anchor may do better" if result.cannot_tell else "they may differ in other patients"
    sentences.append(f"The results rest on one anchor in one sample, and {elsewhere}.")
    return sentences
