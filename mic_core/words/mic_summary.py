"""One result in one row, for a list of several."""

from itertools import takewhile

from mic_core.errors import listed, plain, quoted
from mic_core.mic.headline import LITERATURE, Doubt
from mic_core.mic.result import Estimates, MicResult
from mic_core.tables.columns import as_list
from mic_core.words.findings import explain
from mic_core.words.methods import PRESENTATION
from mic_core.words.mic_study import condition, group_answers
from mic_core.words.numbers import NOTHING, Scale, fixed
from mic_core.words.terms import Terms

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
    return f"cannot tell: {_IN_BRIEF[doubt]}" + (f" ({scale.span(*span)})" if span else "")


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
    return str((spec.follow_up or spec.columns)[0]) + " …" * spec.has_items


def kind(result: MicResult) -> str:
    spec = result.spec
    return "acceptable state" if spec.is_state else spec.direction + ", in percent" * (spec.change_as == "percent")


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
        "Serious findings": "; ".join(found.title for found in explain(result) if found.serious) or NOTHING,
    }
