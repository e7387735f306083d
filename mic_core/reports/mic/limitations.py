"""The Limitations of a manuscript. They speak to a journal's readers, and give the author no advice."""

import numpy as np

from mic_core.mic.findings import FindingCode
from mic_core.mic.result import MicResult
from mic_core.reports.mic.disagreement import causes, size_of_gap
from mic_core.reports.mic.findings import Explanation, explain
from mic_core.reports.mic.presentation import PRESENTATION, Distortion, thresholds_of
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import percent

TECHNICAL = {
    FindingCode.ROC_TIES,
    FindingCode.UNUSABLE_RESAMPLES,
    FindingCode.NO_INTERVAL,
    FindingCode.UNKNOWN_ORDER,
    FindingCode.NO_MODEL_BASED,
}
"""These stand in the caption of the table of estimates."""

MANY_MISSING = 0.05
NOT_CHECKED = (
    "we could not assess floors, ceilings or measurement error, or whether the ratings followed the state at follow-up "
    "more than the change (present-state bias)"
)
"""What a change score alone cannot show."""
_IN_OTHER_WORDS = {
    FindingCode.NO_ITEM_LEVEL: "The item-level models could not be fitted to these data.",
    FindingCode.NO_SUBGROUPS: "The planned subgroups could not be compared.",
    FindingCode.PRESENT_STATE_BIAS: (
        "The ratings followed the follow-up score more closely than the change, and such present-state bias distorts "
        "the published adjustments."
    ),
}
"""The page tells the user what to change, or the Results have already given the reason."""
_IN_THE_RESULTS = {FindingCode.WEAK_ANCHOR, FindingCode.BELOW_DETECTABLE}


def as_limitation(code: FindingCode, explanation: Explanation) -> str:
    """A finding as a manuscript words it."""
    return _IN_OTHER_WORDS.get(code, explanation.text)


def share_without_data(result: MicResult) -> float:
    """The proportion of the selected patients who lack a score or an answer."""
    flow = result.study.flow
    return (flow.no_score + flow.no_anchor) / (flow.received - flow.filtered - flow.repeats)


def finding_sentences(result: MicResult) -> list[str]:
    """Every finding that bears on the estimates, unless the Results have stated it."""
    stated = _IN_THE_RESULTS if result.has_mic else {*_IN_THE_RESULTS, FindingCode.WRONG_SIGN}
    disagreement = result.finding(FindingCode.DISAGREEMENT)
    if disagreement and Distortion.PRESENT_STATE in causes(result, disagreement.values["method"]):
        stated = {*stated, FindingCode.PRESENT_STATE_BIAS}
    return [
        _dependence_on_method(result) if finding is disagreement else as_limitation(finding.code, explanation)
        for finding, explanation in zip(result.findings, explain(result), strict=True)
        if finding.code not in TECHNICAL | stated
    ]


def _dependence_on_method(result: MicResult) -> str:
    terms, gap = Terms.of(result), size_of_gap(result)
    if np.isnan(gap):
        return "The estimates depend on the choice of method."
    size = abs(round(result.headline.estimate, terms.scale.decimals))
    relative = f", which is {percent(gap / size)} of the primary estimate" if size and not terms.is_state else ""
    return f"The choice of method moved the {terms.mic} by {terms.amount(gap)}{relative}."


def notes_on_estimates(result: MicResult) -> str:
    """Why the table of estimates lacks a figure, and the like."""
    findings = zip(result.findings, explain(result), strict=True)
    notes = [note.text for finding, note in findings if finding.code in TECHNICAL]
    roc = result.estimates["roc"]
    if roc.estimate in (roc.low, roc.high):
        notes.append("The ROC cutoff moves in steps, so it can equal a limit of its own interval.")
    return " ".join(notes)


def has_only_change(result: MicResult) -> bool:
    """Whether the file gave the change without the two scores."""
    return result.study.scores.visits is None and not result.spec.is_state


def design_limitations(result: MicResult) -> list[str]:
    """What limits the study, whatever its data show."""
    terms, sentences = Terms.of(result), []
    for key in thresholds_of(result) if result.has_mic else ():
        if not PRESENTATION[key].is_peer_reviewed:
            sentences.append(f"The {terms.method(key)} rests on an adaptation that has not been peer reviewed.")
    if has_only_change(result):
        sentences.append(f"Without the baseline and follow-up scores, {NOT_CHECKED}.")
    if (share := share_without_data(result)) >= MANY_MISSING:
        sentences.append(f"The {percent(share)} of patients who lacked a score or a rating may differ from the rest.")
    sentences.append("The results rest on one anchor in one sample, and may differ with other anchors or patients.")
    return sentences
