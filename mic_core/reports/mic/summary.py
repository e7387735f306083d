"""One result in brief: in a cell of a table, and in an abstract."""

from mic_core.errors import listed
from mic_core.mic.headline import LITERATURE, Doubt
from mic_core.mic.result import Estimates, MicResult
from mic_core.reports.mic.answer import what_the_study_shows
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import recorded
from mic_core.reports.numbers import Scale, capital

IN_BRIEF = {
    Doubt.WRONG_SIGN: "wrong sign",
    Doubt.OFF_SCALE: "off the scale",
    Doubt.UNRELATED: "unrelated anchor",
    Doubt.SEPARATED: "no overlap",
    Doubt.TOO_FEW: "too few in a group or in the overlap",
    Doubt.HOLDS_ZERO: "spans 0",
    Doubt.WEAK_ANCHOR: "weak anchor",
    Doubt.ONLY_CHANGE: "only a change score",
    Doubt.UNKNOWN_ANCHOR: "unknown anchor reliability",
}


def short_answer(result: Estimates, scale: Scale | None = None) -> str:
    """The headline in a cell, and no more certain than the first sentence."""
    scale, doubt, span = scale or Terms.of(result).scale, result.doubt, result.span
    if doubt is None:
        return scale.with_interval(result.headline)
    if span and doubt.allows_range:
        return f"{scale.span(*span)} (range)"
    if isinstance(result, MicResult) and result.cannot_tell:
        return f"cannot tell: {IN_BRIEF[result.cannot_tell]}"
    return f"in doubt: {IN_BRIEF[doubt]}"


def abstract_sentences(result: MicResult) -> list[str]:
    """The findings of one study in brief, in other words than its Results."""
    terms, sentences = Terms.of(result), []
    if result.cannot_tell:
        why = "a group was too small" if result.cannot_tell is Doubt.TOO_FEW else "the anchor was too weak"
        return [f"The study supports no threshold, because {why}."]

    def estimate(method: str) -> str:
        return f"the {terms.method(method)} was {terms.in_words(result.estimates[method])}"

    if result.doubt is None:
        methods = dict.fromkeys([result.headline_method, LITERATURE])
        sentences.append(f"{capital(', and '.join(map(estimate, methods)))}.")
    elif result.span and result.doubt.allows_range:
        ends = terms.scale.span(*result.span) if terms.is_state else terms.move(*result.span)
        sentences.append(f"The data narrow the {terms.mic} only to a range: {ends}.")
    else:
        sentences += [what_the_study_shows(result), f"The data gave no usable {terms.mic}."]
    purposes = {
        "responders": "for counting responders",
        "one_patient": "for judging one patient",
        "between_groups": "for comparing two groups' means",
    }
    known = result.uses.index[result.uses["value"].notna()]
    if thresholds := [f"{recorded(result, use)} {purposes[use]}" for use in known]:
        sentences.append(f"We propose {listed(thresholds)}.")
    return sentences
