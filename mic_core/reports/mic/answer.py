"""The answer of an analysis: its first sentence, and what that rests on."""

import numpy as np

from mic_core.errors import listed, plain
from mic_core.mic.classic.coverage import SMALLEST_GROUP
from mic_core.mic.details.cuts import every_cut
from mic_core.mic.findings import CLEAR_BIAS, WEAK_CORRELATION, FindingCode
from mic_core.mic.fitting.data import Input
from mic_core.mic.headline import LITERATURE, Doubt
from mic_core.mic.methods import METHODS
from mic_core.mic.result import Estimates, MicResult
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import Scale, count_of, fixed, percent, short_of

_SAME_WITHIN = 0.05
"""Estimates that lie within this many SDs of change agree."""
_NOISY = 0.85
_UNREVIEWED = "our adaptation of a published model, which is not peer reviewed"


def rule(result: Estimates) -> str:
    """The answer in one sentence, which is never more certain than the evidence."""
    terms, doubt, span = Terms.of(result), result.doubt, result.span
    named = f" {'on' if terms.is_state else 'in'} {terms.instrument}" if terms.instrument else ""
    subject = f"the acceptable state{named}" if terms.is_state else f"an important {terms.direction}{named}"
    if doubt is None:
        chosen = isinstance(result, MicResult) and result.recommended_method != result.headline_method
        end, mic = f", by the {terms.method(result.headline_method)}" if chosen else "", result.headline
        if terms.is_state:
            return f"For the average patient, {subject} starts at a score of {terms.figure(mic)}{end}."
        return f"For the average patient, {subject} is {terms.sized(mic)}{end}."
    why = _why_in_doubt(result, terms, doubt)
    if span is not None and doubt.allows_range:
        where = f"a score of {terms.scale.span(*span)}" if terms.is_state else terms.move(*span)
        return f"For the average patient, {subject} starts at {where}: {why}."
    return f"This study cannot tell where {subject} starts: {why}."


def _why_in_doubt(result: Estimates, terms: Terms, doubt: Doubt) -> str:
    match doubt:
        case Doubt.WRONG_SIGN:
            wanted = "rise" if terms.sign > 0 else "fall"
            return f"the estimate is {terms.move(result.headline.estimate)}, although {terms.direction} is a {wanted}"
        case Doubt.OFF_SCALE:
            return (
                f"the estimate, {terms.between(result.headline.estimate)}, lies beyond every patient's {terms.change}"
            )
        case Doubt.UNRELATED:
            assert isinstance(result, MicResult)
            correlation = result.anchor_correlation
            figures = (
                f"correlation {fixed(correlation.estimate)}, {terms.interval} "
                f"{Scale().span(correlation.low, correlation.high)}"
            )
            if correlation.high < 0:
                return f"the anchor is unrelated to the {terms.change}, or runs against it ({figures})"
            return f"the anchor is unrelated to the {terms.change}, as far as these data show ({figures})"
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
            weak = short_of(result.correlation, WEAK_CORRELATION)
            return f"the anchor is too weak for one number, with a correlation of {weak}"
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
    """Which method leads and how established it is, the 2017 estimate beside it, and why the two differ."""
    terms, estimates, best = Terms.of(result), result.estimates, result.recommended_method
    if result.doubt is Doubt.UNRELATED or result.summary.separated:
        return ""
    lead, figure = result.headline_method, terms.figure if terms.is_state or result.doubt else terms.sized
    if result.doubt or Input.ANCHOR_RELIABILITY in METHODS[lead].needs:
        parts = [basis(result), f"It is {_UNREVIEWED}." if lead == "model_based" else ""]
    else:
        parts = [f"This is the {terms.method(lead)}{f', {_UNREVIEWED}' if lead == 'model_based' else ''}."]
    if best not in (lead, LITERATURE):
        caution = f", {_UNREVIEWED}," if best == "model_based" else ""
        parts.append(f"The recommended {terms.method(best)}{caution} is {figure(estimates[best])}.")
    if lead != LITERATURE:
        parts.append(f"The published {terms.method(LITERATURE)} is {figure(estimates[LITERATURE])}.")
    if abs(estimates[best].estimate - estimates[LITERATURE].estimate) > _SAME_WITHIN * result.sd_change:
        parts.append(_why_different(result, best))
    return " ".join(filter(None, parts))


def entry_rule(result: MicResult) -> str:
    """One sentence, if the model allows for an entry rule."""
    if (entry := result.entry) is None or (visits := result.study.scores.visits) is None:
        return ""
    at_top = entry.side * result.spec.sign > 0
    edge = f"{plain(visits[:, 0].max() if at_top else visits[:, 0].min())} or {'less' if at_top else 'more'}"
    start = "As you stated, an entry rule" if result.spec.entry_rule else "The scores show an entry rule that"
    return (
        f"{start} admitted only patients with a baseline of {edge}, so part of their change is regression to the mean, "
        "which only the model-based MIC allows for."
    )


def better_cut(result: MicResult) -> str:
    """If the groups are too unequal for an answer: the nearest cut of the anchor that gives one."""
    if not (result.doubt and not result.doubt.allows_range and result.finding(FindingCode.EXTREME_PROPORTION)):
        return ""
    usable = [
        (cut, cut.result)
        for cut in every_cut(result)
        if cut.result and (cut.result.doubt is None or cut.result.doubt.allows_range)
    ]
    if not usable:
        return ""
    cut, other = min(usable, key=lambda pair: (pair[1].doubt is not None, abs(pair[1].proportion - result.proportion)))
    terms = Terms.of(result)
    return (
        f"Nearly everyone is in one group. Counting {terms.answers(cut.changed)} as {terms.groups[0].lower()} puts "
        f"{percent(other.proportion)} in that group, and the study can tell where that starts."
    )


def _why_different(result: MicResult, best: str) -> str:
    reliability, bias = result.anchor_reliability, np.nan
    if METHODS[best].is_model and result.latent:
        reliability, bias = result.latent.anchor_reliability, result.latent.present_state_bias
    elif METHODS[best].is_model and (model := result.model_based):
        reliability, bias = model.anchor_reliability.estimate, model.present_state_bias.estimate
    causes = ["an entry rule cut off the baseline"] if result.entry and best == "model_based" else []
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
    return f"That formula assumes a perfect anchor and an even scale, but here {listed(causes)}."
