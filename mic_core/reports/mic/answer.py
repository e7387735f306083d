"""The answer of an analysis: its first sentence, and what that rests on. Page and manuscript both use these."""

import numpy as np

from mic_core.mic.classic.coverage import SMALLEST_GROUP
from mic_core.mic.details.answers import answers_to_compare, values_of_answer
from mic_core.mic.details.nearby import without_change
from mic_core.mic.findings import WEAK_CORRELATION, FindingCode
from mic_core.mic.fitting.data import Input
from mic_core.mic.headline import LITERATURE, Doubt
from mic_core.mic.methods import METHODS
from mic_core.mic.result import Estimates, MicResult
from mic_core.reports.mic.disagreement import why_different
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import Scale, count_of, fixed, percent, short_of
from mic_core.reports.small_groups import NOT_DESCRIBED, withheld_methods

_SAME_WITHIN = 0.05
"""Estimates that lie within this many SDs of change agree."""
_UNREVIEWED = "which this software adapted from a published model, without peer review"


def rule(result: Estimates) -> str:
    """The answer, which is never more certain than the evidence."""
    terms, doubt = Terms.of(result), result.doubt
    named = f" {'on' if terms.is_state else 'in'} {terms.instrument}" if terms.instrument else ""
    subject = f"the acceptable state{named}" if terms.is_state else f"an important {terms.direction}{named}"
    if doubt is None:
        end = f", by the {terms.method(result.headline_method)}" if _is_chosen(result) else ""
        if terms.is_state:
            return f"For the average patient, {subject} starts at a score of {terms.figure(result.headline)}{end}."
        return f"For the average patient, {subject} is {terms.sized(result.headline)}{end}."
    if doubt.allows_range and (span := result.span) is not None:
        where = f"a score of {terms.scale.span(*span)}" if terms.is_state else terms.move(*span)
        return f"For the average patient, {subject} starts at {where}: {why_in_doubt(result, doubt)}."
    if isinstance(result, MicResult) and not result.cannot_tell:
        return f"{what_the_study_shows(result)} The {terms.mic} itself is in doubt: {why_in_doubt(result, doubt)}."
    gravest = result.cannot_tell if isinstance(result, MicResult) else doubt
    return f"This study cannot tell where {subject} starts: {why_in_doubt(result, gravest or doubt)}."


def _is_chosen(result: Estimates) -> bool:
    return isinstance(result, MicResult) and result.default_method != result.headline_method


def what_the_study_shows(result: MicResult) -> str:
    """The median change of the answer next to no change and of no change or, failing those, of the two groups."""
    study, terms = result.study, Terms.of(result)
    groups = {
        f"who counted as {name.lower()}": study.scores.value[rows]
        for name, rows in zip(terms.groups, (study.changed, ~study.changed), strict=True)
    }
    if pair := answers_to_compare(study):
        by_answer = {
            terms.who_answered([study.answers.values[code]]): values_of_answer(study, code)
            for code in (pair.next, pair.no_change)
        }
        if min(map(len, by_answer.values())) >= SMALLEST_GROUP:
            groups = by_answer
    first, second = (f"{terms.observed(float(np.median(values)))} in patients {who}" for who, values in groups.items())
    named = f" {'on' if terms.is_state else 'in'} {terms.instrument}" if terms.instrument else ""
    return f"The median{'' if terms.is_state else ' change'}{named} was {first}, and {second}."


def why_in_doubt(result: Estimates, doubt: Doubt) -> str:
    """The end of a sentence."""
    terms = Terms.of(result)
    match doubt:
        case Doubt.WRONG_SIGN:
            return _why_wrong_sign(result, terms)
        case Doubt.OFF_SCALE:
            estimate = terms.between(result.headline.estimate)
            return f"the estimate, {estimate}, lies beyond every patient's {terms.change}"
        case Doubt.UNRELATED:
            assert isinstance(result, MicResult)
            correlation = result.anchor_correlation
            interval = f"{terms.interval} {Scale().span(correlation.low, correlation.high)}"
            figures = f"correlation {fixed(correlation.estimate)}, {interval}"
            if correlation.high < 0:
                return f"the anchor is unrelated to the {terms.change}, or runs against it ({figures})"
            return f"the anchor is unrelated to the {terms.change}, as far as these data show ({figures})"
        case Doubt.SEPARATED:
            return "one cutoff splits the two groups perfectly, which leaves nothing for a model to fit"
        case Doubt.TOO_FEW:
            small = result.finding(FindingCode.SMALL_GROUP)
            if small and (size := small.values["size"]) < SMALLEST_GROUP:
                return f"the smaller group has {count_of(size, 'patient')}, too few for an interval that can be trusted"
            return "too few patients are in one group, or where the groups overlap, for an interval that can be trusted"
        case Doubt.HOLDS_ZERO:
            return f"the data allow anything from {terms.move(*result.span or ())}"
        case Doubt.WEAK_ANCHOR:
            weak = short_of(result.correlation, WEAK_CORRELATION)
            return f"the anchor is too weak, with a correlation of {weak} where {WEAK_CORRELATION} is the usual minimum"
        case Doubt.ONLY_CHANGE:
            return "a change score alone cannot show how noisy or biased the anchor is"
        case Doubt.UNKNOWN_ANCHOR:
            return "the exact point depends on the anchor's reliability, which is unknown"


def _why_wrong_sign(result: Estimates, terms: Terms) -> str:
    if isinstance(result, MicResult) and (still := without_change(result.study)).proportion > 0.5:
        moved = "did not move" if still.low == still.high == 0 else "hardly moved"
        return (
            f"it has the wrong sign, because {percent(still.proportion)} of the {still.n:,} patients whose score "
            f"{moved} still counted as {terms.groups[0].lower()}"
        )
    wanted = "rise" if terms.sign > 0 else "fall"
    return f"the estimate is {terms.move(result.headline.estimate)}, although {terms.direction} is a {wanted}"


def basis(result: Estimates) -> str:
    """Which estimate leads, and what it assumes."""
    terms, key = Terms.of(result), result.headline_method
    text = f"The {terms.method(key)} is {_in_words(result, key)}"
    if result.plausible_range is None:
        known = result.anchor_reliability if Input.ANCHOR_RELIABILITY in METHODS[key].needs else None
        return f"{text}, at an anchor reliability of {fixed(known)}." if known else f"{text}."
    lowest = result.summary.lowest_plausible_reliability
    if lowest > 0.995:
        return f"{text}. The anchor agrees so well with the scores that it can hold almost no error."
    return (
        f"{text}. It assumes that patients answer without error. The range also allows for anchor reliabilities as "
        f"low as {fixed(lowest)}."
    )


def _in_words(result: Estimates, method: str) -> str:
    return Terms.of(result).in_words(result.estimates[method])


def beside(result: MicResult, *, is_manuscript: bool = False) -> str:
    """Which method leads, and the 2017 estimate beside it. A manuscript's Methods say how established each is."""
    if result.cannot_tell or result.summary.separated:
        return ""
    terms, lead, default = Terms.of(result), result.headline_method, result.default_method

    def name(method: str) -> str:
        is_flagged = method == "model_based" and not is_manuscript
        return f"{terms.method(method)}, {_UNREVIEWED}," if is_flagged else terms.method(method)

    parts = []
    if lead in withheld_methods(result):
        parts.append(f"The {name(lead)} is not given. {NOT_DESCRIBED}")
    elif result.doubt and result.doubt.allows_range:
        parts.append(basis(result))
    elif result.doubt:
        parts.append(f"The {name(lead)} is {_in_words(result, lead)}.")
    elif not _is_chosen(result):
        # On the page, the thresholds stand between this and the first sentence.
        opening = "This is" if is_manuscript else "The first sentence gives"
        parts.append(f"{opening} the {name(lead).removesuffix(',')}.")
    if not result.doubt and Input.ANCHOR_RELIABILITY in METHODS[lead].needs and result.anchor_reliability:
        parts.append(f"It takes the anchor's reliability to be {fixed(result.anchor_reliability)}.")
    if default not in (lead, LITERATURE):
        parts.append(f"The {name(default)} is {_in_words(result, default)}.")
    if lead != LITERATURE:
        parts.append(f"The {name(LITERATURE)} is {_in_words(result, LITERATURE)}.")
        if not is_manuscript and not result.doubt:
            parts.append("A paper should give both.")
    gap = result.estimates[default].estimate - result.estimates[LITERATURE].estimate
    is_explained_elsewhere = result.finding(FindingCode.DISAGREEMENT) and result.compared_method == default
    if abs(gap) > _SAME_WITHIN * result.sd_change and not is_explained_elsewhere:
        parts.append(why_different(result, default))
    return " ".join(filter(None, [*parts, _why_items_do_not_lead(result)]))


def _why_items_do_not_lead(result: MicResult) -> str:
    if result.latent is None or "latent" in (result.headline_method, result.default_method):
        return ""
    terms = Terms.of(result)
    start = f"The {terms.method('latent')}, from the items, is {_in_words(result, 'latent')}."
    if result.spec.has_entry_rule:
        return f"{start} It does not lead, because it cannot allow for the entry rule."
    return (
        f"{start} It does not lead, because it takes change to be normally distributed, and its interval does not hold "
        "the model-based MIC, which makes no such assumption."
    )


def entry_rule(result: MicResult) -> str:
    """What the entry rule does to the estimates, if the model allows for one."""
    if result.entry is None or (rule := result.evidence.entry_rule) is None:
        return ""
    is_stated = result.spec.entry_limit is not None
    which = f"a baseline score of {rule.admitted_scores}" if is_stated else "certain baseline scores"
    text = (
        f"Only patients with {which} were to be admitted, so part of their change is regression to the mean. Only the "
        "model-based MIC allows for that."
    )
    if rule.past_limit:
        where = "past that limit" if is_stated else "at the far edge of the baselines"
        text += f" Its fit leaves out the {count_of(rule.past_limit, 'patient')} {where}."
    return text
