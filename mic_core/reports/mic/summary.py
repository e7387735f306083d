"""One result in brief: in a cell of a table, and in an abstract."""

from collections.abc import Collection, Iterator

import numpy as np

from mic_core.mic.findings import FITTED_PROPORTIONS, FindingCode
from mic_core.mic.methods import METHODS
from mic_core.mic.primary import Doubt
from mic_core.mic.result import Estimates, MicResult
from mic_core.reports.mic.answer import why_no_mic, with_sensitivity
from mic_core.reports.mic.disagreement import causes
from mic_core.reports.mic.presentation import PRESENTATION, Distortion
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import reached_by_unchanged, recorded
from mic_core.reports.numbers import NOTHING, Scale, capital, percent, percent_range
from mic_core.specs.study import DEFAULT_METHOD

IN_BRIEF = {Doubt.TOO_FEW: "too few in a group", Doubt.WEAK_ANCHOR: "weak anchor", Doubt.WRONG_SIGN: "wrong sign"}
"""Why there is no MIC."""
OUTSIDE_THE_FIT = f"outside the {percent_range(*FITTED_PROPORTIONS)} that the adjusted method's formula was fitted on"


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
    sentences = [f"The {terms.mic} was {with_sensitivity(result)}.", *_cautions(result)]
    if np.isnan(result.threshold):
        return sentences
    method = capital(PRESENTATION[result.headline_method].by)
    source = f"{method} gave" if result.spec.threshold is None else "We chose"
    accuracy = result.accuracy_at(result.threshold)["estimate"]
    sentences.append(
        f"{source} {recorded(result, 'responders')} for counting responders, with a sensitivity of "
        f"{percent(accuracy['sensitivity'])} and a specificity of {percent(accuracy['specificity'])}."
    )
    if result.finding(FindingCode.REACHED_BY_UNCHANGED):
        sentences.append(f"It was also reached by {reached_by_unchanged(result, result.threshold)}.")
    return sentences


def _cautions(result: MicResult) -> Iterator[str]:
    """What a reader of the abstract alone must know about its two estimates."""
    terms = Terms.of(result)
    if disagreement := result.finding(FindingCode.DISAGREEMENT):
        _, *others = stated_methods(result.headline_method, result.sensitivity_methods)
        subject = "The second estimate" if others == [disagreement.values["method"]] else "Another method's estimate"
        is_biased = Distortion.PRESENT_STATE in causes(result, disagreement.values["method"])
        if is_biased and not METHODS[result.headline_method].allows_for_error:
            subject += ", which also allows for ratings that lean on the state at follow-up,"
        yield f"{subject} lies outside the CI of the first, so the methods disagree."
    if is_outside_the_fit(result):
        share = percent(result.proportion)
        yield f"The proportion who counted as {terms.counted_as[0]}, {share}, is {OUTSIDE_THE_FIT}."
    yield from own_adaptation(stated_methods(result.headline_method, result.sensitivity_methods))


def stated_methods(primary: str, sensitivity: Collection[str]) -> list[str]:
    """Those whose estimates the first sentence gives."""
    if METHODS[primary].allows_for_error:
        return [primary, *(key for key in sensitivity if key == DEFAULT_METHOD)]
    return [primary, *sensitivity]


def is_outside_the_fit(result: MicResult) -> bool:
    """Whether the first sentence rests on the 2017 formula, at a proportion that the formula was not fitted on."""
    uses_formula = DEFAULT_METHOD in (result.headline_method, *result.sensitivity_methods) or result.plausible_range
    return bool(uses_formula and result.finding(FindingCode.EXTREME_PROPORTION))


def own_adaptation(methods: Collection[str]) -> Iterator[str]:
    """A sentence for an abstract, if its allowance for error comes from a method that is not peer reviewed."""
    is_reviewed = [PRESENTATION[key].is_peer_reviewed for key in methods if METHODS[key].allows_for_error]
    if not all(is_reviewed):
        yield (
            f"The allowance for error rests {'partly ' * any(is_reviewed)}on the software's own adaptation of a "
            "published model, and that adaptation has not been peer reviewed."
        )
