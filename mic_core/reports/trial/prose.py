"""The Abstract and the Results of a trial's manuscript. They state each finding, and leave the counts to the tables."""

from collections.abc import Iterator, Sequence
from typing import Any

from mic_core.errors import listed, quoted
from mic_core.reports.numbers import count_of, percent
from mic_core.reports.trial import means
from mic_core.reports.trial import sentences as words
from mic_core.trial.result import Caution, TrialResult
from mic_core.trial.visits import visit_name


def abstract(results: Sequence[TrialResult]) -> str:
    """About the last visit."""
    result, spec = results[-1], results[-1].spec
    total = int(result.dropouts["patients"].sum())
    when = f" at {quoted(visit_name(spec))}, the last of {len(results)} follow-up visits" if len(results) > 1 else ""
    counts = [
        f"{row.responders:,} of {row.n:,} ({percent(row.share, 1)})"
        + ("" if spec.arm is None else f" in {words.arm_name(result, row.Index)}")
        for row in words.arms_with_patients(result.complete)
    ]
    patients = count_of(total, "patient")
    who = f"Among the {result.n:,} of {patients} {words.known(spec)}" if result.n < total else f"Among all {patients}"
    sentences = [
        f"We assessed how many patients had {words.rule(spec)}{when}.",
        f"{who}, {listed(counts, most=len(counts))} met this criterion.",
    ]
    if gaps := [_higher_or_lower(result, row) for row in words.compared_arms(result.complete)]:
        reference = words.arm_name(result, result.patients.arms[0])
        sentences.append(f"Compared with {reference}, the proportion was {listed(gaps, most=len(gaps))}.")
    return " ".join(filter(None, sentences))


def _higher_or_lower(result: TrialResult, row: Any) -> str:
    """Such as "18.0 percentage points higher in “Exercise” (95% CI 5.3 to 29.9)"."""
    low, high = (words.points(abs(limit)) for limit in (row.low, row.high))
    if row.low <= 0 <= row.high:
        limits = f"{low} points lower to {high} higher"
    else:
        limits = f"{low} to {high}" if row.low > 0 else f"{high} to {low}"
    way = "higher" if row.difference > 0 else "lower"
    size = f"{words.points(abs(row.difference))} percentage points {way}" if row.difference else "the same"
    return f"{size} in {words.arm_name(result, row.Index)} ({words.interval_name(result.spec)} {limits})"


def at_visit(result: TrialResult, sentence: str) -> str:
    """A sentence that says which visit it is about."""
    return f"At {quoted(visit_name(result.spec))}, {sentence[0].lower()}{sentence[1:]}"


def responders(result: TrialResult) -> Iterator[str]:
    """The main finding, and whether it withstands the missing results and the threshold's uncertainty."""
    if len(words.compared_arms(result.complete)) > 1:
        yield _which_arms_differ(result)
    else:
        yield words.answer(result, with_number_needed=False)
        yield words.no_clear_difference(result)
    yield _despite_dropouts([result])
    yield words.across_interval(result)


def responders_by_visit(results: Sequence[TrialResult]) -> Iterator[str]:
    """The same for several visits. Those with the same finding share a sentence."""
    visits: dict[str, list[str]] = {}
    for result in results:
        if finding := _which_arms_differ(result):
            visits.setdefault(finding, []).append(quoted(visit_name(result.spec)))
    for finding, names in visits.items():
        yield f"At {listed(names, most=len(names))}, {finding[0].lower()}{finding[1:]}"
    yield _despite_dropouts(results)
    yield from (at_visit(result, sentence) for result in results if (sentence := words.across_interval(result)))


def _despite_dropouts(results: Sequence[TrialResult]) -> str:
    """If the missing results change a conclusion, the Limitations say so instead."""
    has_dropouts = any(result.n < result.dropouts["patients"].sum() for result in results)
    is_compared = any(words.compared_arms(result.complete) for result in results)
    if not (has_dropouts and is_compared) or any(Caution.DROPOUTS_MATTER in result.findings for result in results):
        return ""
    missing, counts = results[0].dropouts["patients"] - results[0].dropouts["analysed"], ""
    if len(results) == 1:
        counts = f" ({words.by_arm(results[0], missing.map('{:,}'.format))})"
    return f"Counting the patients without a result{counts} as not reaching the threshold led to the same conclusion."


def _which_arms_differ(result: TrialResult) -> str:
    """What the intervals of the differences show. It is empty if no arms were compared."""
    found: dict[str, list[str]] = {}
    for row in words.compared_arms(result.complete):
        verdict = "higher" if row.low > 0 else "lower" if row.high < 0 else "not clearly different"
        found.setdefault(verdict, []).append(words.arm_name(result, row.Index))
    if not found:
        return ""
    parts = [f"{verdict} in {listed(arms, most=len(arms))}" for verdict, arms in found.items()]
    reference = words.arm_name(result, result.patients.arms[0])
    return f"The proportion who reached the threshold, compared with {reference}, was {', and '.join(parts)}."


def mean_scores(result: TrialResult) -> str:
    """The differences in means, and what they rule in or out. It is empty if no arms were compared."""
    spec, scale, rows = result.spec, means.scale_of(result), means.compared(result)
    if not rows:
        return ""
    measure = "change" if spec.change else "score" if spec.is_state else "follow-up score"
    gaps = [
        f"{scale(abs(row.difference))} {words.unit(spec)} {'lower' if row.difference < 0 else 'higher'} in "
        f"{words.arm_name(result, row.Index)} (difference {scale(row.difference)}, "
        f"{words.interval_name(spec)} {scale.span(row.low, row.high)})"
        for row in rows
    ]
    reference = words.arm_name(result, result.patients.arms[0])
    adjusted = " and adjusted for baseline" if spec.baseline else ""
    text = f"Compared with {reference}{adjusted}, the mean {measure} was {listed(gaps, most=len(gaps))}."
    return f"{text} {means.importance(result, rows)}".strip()
