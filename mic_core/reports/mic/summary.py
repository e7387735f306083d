"""One result in brief: in a cell of a table, and in an abstract."""

import numpy as np

from mic_core.mic.findings import FindingCode
from mic_core.mic.primary import Doubt
from mic_core.mic.result import Estimates, MicResult
from mic_core.reports.mic.answer import why_no_mic, with_sensitivity
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import reached_by_unchanged, recorded
from mic_core.reports.numbers import NOTHING, Scale, percent

IN_BRIEF = {Doubt.TOO_FEW: "too few in a group", Doubt.WEAK_ANCHOR: "weak anchor", Doubt.WRONG_SIGN: "wrong sign"}
"""Why there is no MIC."""


def short_answer(result: Estimates, scale: Scale | None = None) -> str:
    """The primary estimate in a cell, or why there is none."""
    if result.doubt is not None and not result.has_mic:
        return f"none: {IN_BRIEF[result.doubt]}"
    return (scale or Terms.of(result).scale).with_interval(result.headline)


def short_sensitivity(result: Estimates, scale: Scale | None = None) -> str:
    """The sensitivity analysis in a cell: one estimate with its interval, or else a range."""
    scale, estimates = scale or Terms.of(result).scale, list(result.sensitivity.values())
    if not result.has_mic or not (estimates or result.plausible_range):
        return NOTHING
    if len(estimates) == 1:
        return scale.with_interval(estimates[0])
    values = result.plausible_range or [estimate.estimate for estimate in estimates]
    return scale.span(min(values), max(values))


def abstract_sentences(result: MicResult) -> list[str]:
    """The findings of one study in brief."""
    terms = Terms.of(result)
    if not result.has_mic:
        return [f"The data gave no {terms.mic}: {why_no_mic(result)}."]
    if np.isnan(result.headline.estimate):
        return [f"Too few patients had the minimal rating for their mean {terms.change} to be reported."]
    sentences = [f"The {terms.mic} was {with_sensitivity(result)}."]
    if np.isnan(result.threshold):
        return sentences
    source = "The primary estimate gave" if result.spec.threshold is None else "We chose"
    accuracy = result.accuracy_at(result.threshold)["estimate"]
    sentences.append(
        f"{source} {recorded(result, 'responders')} for counting responders, with a sensitivity of "
        f"{percent(accuracy['sensitivity'])} and a specificity of {percent(accuracy['specificity'])}."
    )
    if result.finding(FindingCode.REACHED_BY_UNCHANGED):
        sentences.append(f"It was also reached by {reached_by_unchanged(result, result.threshold)}.")
    return sentences
