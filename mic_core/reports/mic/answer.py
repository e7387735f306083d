"""The answer of an analysis: its first sentence, and what that rests on. Page and manuscript both use these."""

from collections.abc import Mapping

import numpy as np

from mic_core.errors import listed
from mic_core.intervals import Estimate
from mic_core.mic.anchor.adequacy import LEAST_CORRELATION
from mic_core.mic.classic.coverage import SMALLEST_GROUP
from mic_core.mic.details.nearby import without_change
from mic_core.mic.findings import FindingCode
from mic_core.mic.methods import METHODS
from mic_core.mic.primary import Doubt
from mic_core.mic.result import Estimates, MicResult
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import capital, count_of, fixed, percent
from mic_core.reports.small_groups import NOT_DESCRIBED
from mic_core.specs.study import DEFAULT_METHOD

AFTER_ALLOWING = "after allowing for error in the anchor"


def rule(result: Estimates) -> str:
    """The first sentence. It gives the primary estimate with its sensitivity analysis, or says why there is none."""
    terms = Terms.of(result)
    if not result.has_mic:
        aim = "threshold for an acceptable state" if terms.is_state else f"MIC for {terms.direction}"
        return f"This study gives no {aim}{terms.of_instrument}: {why_no_mic(result)}."
    if np.isnan(result.headline.estimate):
        return f"The {terms.method(result.headline_method)} is not given. {NOT_DESCRIBED}"
    if terms.is_state:
        return f"An acceptable state{terms.of_instrument} starts at {with_sensitivity(result)}."
    return f"The minimal important {terms.direction}{terms.of_instrument} is {with_sensitivity(result)}."


def with_sensitivity(result: Estimates) -> str:
    """`both_estimates` for one result."""
    method, terms = result.headline_method, Terms.of(result)
    return both_estimates(terms, method, result.headline, result.sensitivity, result.plausible_range)


def both_estimates(
    terms: Terms,
    method: str,
    primary: Estimate,
    sensitivity: Mapping[str, Estimate],
    plausible_range: tuple[float, float] | None,
) -> str:
    """Such as "a rise of 8.0 points (95% CI 7.8 to 8.2) by the adjusted method, or 2.8 (2.1 to 3.5) after …"."""
    first = f"{'a score of ' if terms.is_state else ''}{terms.in_words(primary)} by {PRESENTATION[method].by}"
    if METHODS[method].allows_for_error:
        first += ", which allows for error in the anchor"
        if DEFAULT_METHOD not in sensitivity:
            return first
        return f"{first}, or {terms.briefly(sensitivity[DEFAULT_METHOD], primary)} by {PRESENTATION[DEFAULT_METHOD].by}"
    if len(sensitivity) == 1:
        (other,) = sensitivity.values()
        return f"{first}, or {terms.briefly(other, primary)} {AFTER_ALLOWING}"
    if sensitivity:
        values = [estimate.estimate for estimate in sensitivity.values()]
        return f"{first}, or {terms.brief_range(min(values), max(values), primary)} {AFTER_ALLOWING}"
    if plausible_range:
        return f"{first}, or {terms.anywhere(*plausible_range, primary)} {AFTER_ALLOWING}"
    return first


def why_no_mic(result: Estimates) -> str:
    """The end of a sentence, for a result without a MIC."""
    terms = Terms.of(result)
    if result.doubt is Doubt.WRONG_SIGN:
        return _why_wrong_sign(result, terms)
    if result.doubt is Doubt.TOO_FEW:
        assert isinstance(result, MicResult)
        size = count_of(int(np.bincount(result.study.changed).min()), "patient")
        return f"one of the anchor's two groups has {size}, and each needs {SMALLEST_GROUP}"
    weak = result.finding(FindingCode.WEAK_ANCHOR)
    assert weak is not None
    return (
        f"the anchor is too weak, since it correlates {fixed(weak.values['correlation'])} with the {terms.change}, "
        f"where {fixed(LEAST_CORRELATION)} is the usual minimum"
    )


def _why_wrong_sign(result: Estimates, terms: Terms) -> str:
    wanted = "rise" if terms.sign > 0 else "fall"
    by = PRESENTATION[result.headline_method].by
    return f"{by} gives {terms.move(result.headline.estimate)}, although {terms.direction} is a {wanted}"


def cause_of_wrong_sign(result: MicResult) -> str:
    """A sentence, if most patients whose score stayed the same still counted as changed."""
    if result.doubt is not Doubt.WRONG_SIGN or (still := without_change(result.study)).proportion <= 0.5:
        return ""
    moved = "did not move" if still.low == still.high == 0 else "hardly moved"
    changed = Terms.of(result).groups[0].lower()
    return f"Of the {still.n:,} patients whose score {moved}, {percent(still.proportion)} still counted as {changed}."


def what_allows_for_error(result: Estimates) -> str:
    """For the page: what stands behind the second half of the first sentence."""
    terms = Terms.of(result)
    if not result.has_mic:
        return ""
    if result.plausible_range:
        lowest = result.summary.lowest_plausible_reliability
        if lowest > 0.995:
            return "The anchor agrees so well with the scores that it can hold almost no error."
        return (
            f"The anchor's reliability is unknown, so the range allows for anything from {fixed(lowest)} to 1, by the "
            "formula of 2022."
        )
    methods = [key for key in (result.headline_method, *result.sensitivity_methods) if METHODS[key].allows_for_error]
    if not methods:
        return ""
    names = listed(f"the {terms.method(key)}" for key in methods)
    sentences = [f"{capital(names)} {'allows' if len(methods) == 1 else 'allow'} for error in the anchor."]
    for key in (key for key in methods if not PRESENTATION[key].is_peer_reviewed):
        subject = "It" if len(methods) == 1 else f"The {terms.method(key)}"
        sentences.append(f"{subject} is this software's own adaptation of a published model, and is not peer reviewed.")
    return " ".join(sentences)
