"""The answer of an analysis: its first sentence, and what that rests on."""

import math

import numpy as np

from mic_core.errors import listed, plain
from mic_core.mic.classic.coverage import SMALLEST_GROUP
from mic_core.mic.findings import CLEAR_BIAS, WEAK_CORRELATION, FindingCode
from mic_core.mic.fitting.data import Input
from mic_core.mic.headline import LITERATURE, Doubt, choose_headline
from mic_core.mic.methods import METHODS
from mic_core.mic.result import Estimates, MicResult
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import capital, count_of, fixed, percent, short_of

_SAME_WITHIN = 0.05
"""Estimates that lie within this many SDs of change agree."""
_NOISY = 0.85


def rule(result: Estimates) -> str:
    """The answer in one sentence, which is never more certain than the evidence."""
    terms, doubt, span = Terms.of(result), result.doubt, result.span
    named = f" {'on' if terms.is_state else 'in'} {terms.instrument}" if terms.instrument else ""
    subject = f"the acceptable state{named}" if terms.is_state else f"an important {terms.direction}{named}"
    if doubt is None:
        chosen = isinstance(result, MicResult) and _recommended(result) != result.headline_method
        end = f", by the {terms.method(result.headline_method)}." if chosen else "."
        if terms.is_state:
            side = "more" if terms.sign > 0 else "less"
            return f"A score of {_threshold(result, terms)} or {side}{named} is acceptable{end}"
        return f"{capital(subject)} is {terms.move(result.headline.estimate)} or more{end}"
    why = _why_in_doubt(result, terms, doubt)
    if span is not None and doubt.allows_range:
        where = f"a score of {terms.scale.span(*span)}" if terms.is_state else terms.move(*span)
        return f"{capital(subject)} starts at {where}: {why}."
    return f"This study cannot tell where {subject} starts: {why}."


def _recommended(result: MicResult) -> str:
    """The method that would lead if the user had chosen none."""
    return choose_headline({key: estimate.estimate for key, estimate in result.estimates.items()}, result.n)


def _threshold(result: Estimates, terms: Terms) -> str:
    """On a scale of whole numbers, the first score that a patient can have on the acceptable side."""
    value = result.headline.estimate
    if isinstance(result, MicResult) and not np.any(result.study.scores.value % 1):
        return fixed(terms.sign * math.ceil(terms.sign * value - 1e-9), 0)
    return terms.scale(value)


def _why_in_doubt(result: Estimates, terms: Terms, doubt: Doubt) -> str:
    match doubt:
        case Doubt.WRONG_SIGN:
            wanted = "rise" if terms.sign > 0 else "fall"
            return f"the estimate is {terms.move(result.headline.estimate)}, although {terms.direction} is a {wanted}"
        case Doubt.OFF_SCALE:
            return f"the estimate, {terms.scale(result.headline.estimate)}, lies beyond every patient's score"
        case Doubt.UNRELATED:
            return "patients who say that they changed show no more change than the others"
        case Doubt.SEPARATED:
            return "one cutoff splits the two groups perfectly, so no patient shows where the boundary lies"
        case Doubt.TOO_FEW:
            small = result.finding(FindingCode.SMALL_GROUP)
            if small and (size := small.values["size"]) < SMALLEST_GROUP:
                return f"the smaller group has {count_of(size, 'patient')}, too few for an interval that can be trusted"
            return "too few patients are in one group, or where the groups overlap, for an interval that can be trusted"
        case Doubt.HOLDS_ZERO:
            return f"the data allow anything from {terms.move(*result.span or ())}"
        case Doubt.WEAK_ANCHOR:
            correlation = short_of(result.correlation, WEAK_CORRELATION)
            return f"the anchor is too weak for one number, with a correlation of {correlation}"
        case Doubt.ONLY_CHANGE:
            return "a change score alone cannot show how noisy or biased the anchor is"
        case Doubt.UNKNOWN_ANCHOR:
            return "the exact point depends on the anchor's reliability, which is unknown"


def basis(result: Estimates) -> str:
    """Which estimate leads, and what it assumes."""
    terms, key = Terms.of(result), result.headline_method
    chosen = ", which you chose to lead," if isinstance(result, MicResult) and result.spec.lead == key else ""
    text = f"The {terms.method(key)}{chosen} is {terms.figure(result.headline)}"
    if result.plausible_range is None:
        known = result.anchor_reliability if Input.ANCHOR_RELIABILITY in METHODS[key].needs else None
        return f"{text}, at an anchor reliability of {fixed(known)}." if known else f"{text}."
    lowest = result.summary.lowest_plausible_reliability
    if lowest > 0.995:
        return f"{text}. The anchor agrees so well with the scores that it can hold almost no error."
    return (
        f"{text}. It assumes that patients answer without error. With an anchor reliability between {fixed(lowest)} "
        f"and 1, the {terms.mic} could lie anywhere from {terms.between(*result.plausible_range)}."
    )


def beside(result: MicResult) -> str:
    """The 2017 estimate beside the headline, or the recommended one if that leads, and why they differ."""
    terms, estimates = Terms.of(result), result.estimates
    best = _recommended(result)
    if result.summary.separated:
        return ""
    parts = []
    if best not in (result.headline_method, LITERATURE):
        parts.append(f"The recommended {terms.method(best)} is {terms.figure(estimates[best])}.")
    if result.headline_method != LITERATURE:
        parts.append(f"The {terms.method(LITERATURE)}, which papers report, is {terms.figure(estimates[LITERATURE])}.")
    if abs(estimates[best].estimate - estimates[LITERATURE].estimate) > _SAME_WITHIN * result.sd_change:
        parts.append(_why_different(result, best))
    return " ".join(parts)


def _why_different(result: MicResult, best: str) -> str:
    reliability, bias = result.anchor_reliability, np.nan
    if METHODS[best].is_model and result.latent:
        reliability, bias = result.latent.anchor_reliability, result.latent.present_state_bias
    elif METHODS[best].is_model and (model := result.model_based):
        reliability, bias = model.anchor_reliability.estimate, model.present_state_bias.estimate
    causes = []
    if reliability is not None and reliability < _NOISY:
        causes.append(f"the anchor's reliability is about {fixed(reliability)}")
    if bias >= CLEAR_BIAS:
        causes.append(f"patients partly rate how they are now (a bias of about {fixed(bias)})")
    for code in (FindingCode.CEILING, FindingCode.FLOOR) if METHODS[best].is_model else ():
        if finding := result.finding(code):
            causes.append(f"{percent(finding.values['share'])} are at the {code} of {plain(finding.values['limit'])}")
    if not causes and not METHODS[best].is_model:
        return "They differ because the two formulas were fitted to different simulations."
    if not causes:
        return (
            "The model finds the anchor to be good, so the gap may come from chance or from uneven steps in the scale."
        )
    return (
        f"They differ because the 2017 formula assumes a perfect anchor and an even scale, but here {listed(causes)}."
    )
