"""The sentences of an MIC analysis. The page and the report both use these."""

from typing import Any

import numpy as np

from mic_core.errors import listed, plain, quoted
from mic_core.mic.descriptives import by_answer
from mic_core.mic.result import Estimates, MicResult
from mic_core.mic.study import Study
from mic_core.mic.subgroups import Difference
from mic_core.words.names import in_sentence
from mic_core.words.numbers import Scale, count_of, fixed, percent

Labels = dict[Any, str]


def answer_name(value: Any, labels: Labels) -> str:
    return f"{plain(value)} {labels[value]}" if value in labels else plain(value)


def interval_name(result: MicResult) -> str:
    return f"{100 * result.resampling.confidence_level:g}% interval"


def group_names(direction: str) -> tuple[str, str]:
    return ("Improved", "Not improved") if direction == "improvement" else ("Deteriorated", "Not deteriorated")


def rule(result: Estimates, direction: str) -> str:
    """The answer, in one sentence."""
    scale, mic, sign = Scale.of(result.sd_change), result.headline.estimate, result.summary.sign
    wanted, opposite = ("rise", "fall")[::sign]
    if sign * mic < 0:
        return (
            f"These data give no usable threshold for {direction}: the MIC is a {opposite} of {scale(abs(mic))} "
            f"points, although {direction} is a {wanted} in this score."
        )
    return f"An important {direction} is a {wanted} of {scale(abs(mic))} points or more."


def basis(result: Estimates) -> str:
    """Which estimate the answer is, and what it rests on."""
    scale, headline = Scale.of(result.sd_change), result.headline
    text = f"That is the {in_sentence(result.headline_method)}, {scale(headline.estimate)}"
    if isinstance(result, MicResult) and not np.isnan(headline.low):
        text += f" ({interval_name(result)} {scale.span(headline.low, headline.high)})"
    if result.headline_method == "reliability_adjusted" and result.anchor_reliability is not None:
        source = ", estimated from the items" if isinstance(result, MicResult) and result.latent else ""
        return f"{text}, at an anchor reliability of {fixed(result.anchor_reliability)}{source}."
    if (span := result.plausible_range) is None:
        return f"{text}."
    lowest = result.summary.lowest_plausible_reliability
    if lowest > 0.995:
        return f"{text}. The anchor agrees so well with the scores that it can hold almost no error."
    crossing = " That spans 0, so the answer is only as good as the anchor." if span[0] < 0 < span[1] else ""
    return (
        f"{text}. It assumes that patients rate their change without error. The anchor's reliability is unknown: "
        f"between {fixed(lowest)} and 1, it would put the MIC anywhere from {scale.span(*span)}.{crossing}"
    )


def group_answers(study: Study, labels: Labels) -> list[str]:
    """The answers that the changed patients really gave, and those of the others."""
    table = by_answer(study)
    groups = (table["answer"][table["changed"] == changed] for changed in (True, False))
    return [listed((quoted(answer_name(answer, labels)) for answer in group), most=25, last="or") for group in groups]


def groups(study: Study, labels: Labels) -> str:
    changed, unchanged = group_answers(study, labels)
    size = int(study.changed.sum())
    return (
        f"It compares {count_of(size, 'patient')} who answered {changed} on {quoted(study.anchoring.anchor)} with "
        f"{study.n - size:,} who answered {unchanged}."
    )


def flow_rows(study: Study, labels: Labels) -> list[tuple[str, int]]:
    """Why rows were not used, and how many."""
    flow = study.flow
    rows = [("no change score", flow.no_score), ("no answer to the anchor", flow.no_anchor)]
    rows += [
        (f"the answer {quoted(answer_name(value, labels))}, left out", count) for value, count in flow.left_out.items()
    ]
    return [(reason, count) for reason, count in rows if count]


def flow(study: Study, labels: Labels) -> str:
    text = f"Rows used: n = {study.n:,} of {study.flow.received:,}."
    if reasons := [f"{count:,} with {reason}" for reason, count in flow_rows(study, labels)]:
        text += f" Not used: {'; '.join(reasons)}."
    return text + (f" Rows with a prorated score: {study.flow.prorated:,}." if study.flow.prorated else "")


def detectable(result: MicResult) -> str:
    if result.detectability is None or result.score_reliability is None:
        return ""
    scale, source = Scale.of(result.sd_change), " (Cronbach's alpha at baseline)" if result.reliability_is_alpha else ""
    return (
        f"The smallest detectable change is {scale(result.detectability.smallest)} points, at a score reliability of "
        f"{fixed(result.score_reliability)}{source}. The change was both important and reliable in "
        f"{percent(result.detectability.both)} of patients."
    )


def difference(found: Difference, result: MicResult, labels: Labels) -> str:
    scale, gap = Scale.of(result.sd_change), found.adjusted
    names = [quoted(answer_name(name, labels)) for name in (found.subgroup, found.reference)]
    text = f"The {in_sentence(found.method)} of {names[0]} minus that of {names[1]} is {scale(gap.estimate)} points"
    if np.isnan(gap.low):
        return f"{text}."
    text += f" ({interval_name(result)} {scale.span(gap.low, gap.high)})."
    other = found.at_lowest_reliability
    if other is not None:
        text += (
            f" At an anchor reliability of {fixed(found.lowest_reliability)} it would be {scale.with_interval(other)}."
        )
    sides = {int(e.low > 0) - int(e.high < 0) for e in (gap, other or gap)}
    if len(sides) > 1:
        return f"{text} Whether the MICs differ therefore depends on the anchor's reliability."
    return f"{text} {'The data do not show that the MICs differ.' if sides == {0} else 'The MICs appear to differ.'}"
