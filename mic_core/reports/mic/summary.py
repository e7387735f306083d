"""One result in one row, for a list of several."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from itertools import takewhile
from typing import Any

from mic_core.errors import listed, plain, quoted
from mic_core.mic.headline import LITERATURE, Doubt
from mic_core.mic.result import Estimates, MicResult
from mic_core.reports.mic.answer import what_the_study_shows
from mic_core.reports.mic.findings import explain
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.sentences import condition, group_answers
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import recorded
from mic_core.reports.numbers import NOTHING, Scale, capital, fixed
from mic_core.tables.columns import as_list

_IN_BRIEF = {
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
        return f"cannot tell: {_IN_BRIEF[result.cannot_tell]}"
    return f"in doubt: {_IN_BRIEF[doubt]}"


def abstract_sentences(result: MicResult) -> list[str]:
    """The findings of one study in brief, in other words than its Results."""
    terms, sentences = Terms.of(result), []
    if result.cannot_tell:
        why = "a group was too small" if result.cannot_tell is Doubt.TOO_FEW else "the anchor was too weak"
        return [f"The study supports no threshold, because {why}."]

    def estimate(method: str) -> str:
        one = result.estimates[method]
        return f"the {terms.method(method)} was {terms.figure(one) if terms.is_state else terms.sized(one)}"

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


def instrument(result: MicResult) -> str:
    """The user's name for the score, or else what its columns have in common."""
    spec = result.spec
    names = [str(name) for name in spec.follow_up or spec.columns]
    if spec.instrument or len(names) == 1:
        return spec.instrument or names[0]
    shared = "".join(
        letters[0] for letters in takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    )
    return f"{shared.rstrip(' _-.(') or names[0]} ({len(names)} items)"


def visit(result: MicResult) -> str:
    """The follow-up visit of a long file, or else the column of the score at the anchor's visit."""
    spec = result.spec
    if spec.reshaping:
        return listed(map(plain, as_list(spec.reshaping["follow_up"])), last="or")
    return str((spec.follow_up or spec.columns)[0]) + (" …" if spec.has_items else "")


def kind(result: MicResult) -> str:
    spec = result.spec
    return (
        "acceptable state"
        if spec.is_state
        else spec.direction + (", in percent" if spec.change_as == "percent" else "")
    )


def summary_row(result: MicResult) -> dict[str, str]:
    """Rounded text by column heading."""
    terms = Terms.of(result)
    return {
        "Instrument": quoted(instrument(result)),
        "Direction": kind(result) + (f", where {condition(result)}" if result.spec.where else ""),
        "n": f"{result.n:,}",
        "MIC or threshold": short_answer(result),
        "Method": PRESENTATION[result.headline_method].name,
        PRESENTATION[LITERATURE].name: terms.scale.with_interval(result.estimates[LITERATURE]),
        "Correlation": fixed(result.correlation),
        "Visit": quoted(visit(result)),
        "Anchor": f"{quoted(result.spec.anchor)}: {group_answers(result)[0]}",
        "Serious findings": "; ".join(finding.title for finding in explain(result) if finding.serious) or NOTHING,
    }


# What a reader calls the choices that can set two results apart, where the field's own name would not do.
_CHOICE_NAMES = {
    "changed": "counting",
    "unchanged": "against",
    "where": "only",
    "lead": "led by",
    "reading": "read with",
    "reshaping": "rows by",
    "subgroup": "split by",
    "n_resamples": "resamples",
    "follow_up": "follow-up",
    "item_level": "item-level analysis",
    "reverse": "reversed",
}


def distinctions(results: Sequence[MicResult]) -> list[str]:
    """For each result, the choices that set it apart from others of the same instrument and kind. Often none."""
    names = [(instrument(result), kind(result)) for result in results]
    texts = []
    for result, name in zip(results, names, strict=True):
        namesakes = [other.spec for other, other_name in zip(results, names, strict=True) if other_name == name]
        parts = []
        for field in (field.name for field in fields(result.spec) if field.compare):
            own, everyones = getattr(result.spec, field), [getattr(spec, field) for spec in namesakes]
            if len(set(everyones)) > 1 and not (field == "unchanged" and len({s.changed for s in namesakes}) > 1):
                parts.append(
                    f"{_CHOICE_NAMES.get(field, field.replace('_', ' '))} {_choice(result, field, own, everyones)}"
                )
        texts.append("; ".join(parts))
    return texts


def _choice(result: MicResult, field: str, value: object, everyones: list[Any]) -> str:
    if isinstance(value, Mapping):
        differing = [key for key in value if any(other.get(key) != value[key] for other in everyones)]
        parts = (f"{quoted(key)}: {listed(map(quoted, as_list(value[key])), most=4)}" for key in differing)
        return ", ".join(parts) or ("everyone" if field == "where" else "none")
    if isinstance(value, bool):
        return "on" if value else "off"
    if value is None or value == ():
        return "none"
    if field == "lead":
        return PRESENTATION[str(value)].name
    return listed(map(Terms.of(result).answer if field.endswith("changed") else quoted, as_list(value)), most=4)
