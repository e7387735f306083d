"""The sentences of a count of responders. The page and the report both use these."""

from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import listed, quoted
from mic_core.reports.names import describe_filter
from mic_core.reports.numbers import NOTHING, OF_BASELINE, Scale, capital, count_of, fixed, in_full, own_words, percent
from mic_core.specs.trial import TrialSpec
from mic_core.trial.result import TrialResult
from mic_core.trial.shares import Tally

RECOVERY = (
    "Patients recovered if they improved reliably and crossed the cutoff into the healthy range, so those who began in "
    "that range could not recover. We added one category to those of Jacobson and Truax: patients who worsened "
    "reliably and crossed the cutoff the other way counted as harmed."
)


def unit(spec: TrialSpec, size: float = 0) -> str:
    """Of the score itself."""
    return own_words(spec.unit) or ("point" if size == 1 else "points")


def rule(spec: TrialSpec) -> str:
    """What a responder reaches: "a fall of 10 points or more"."""
    of = f" in {own_words(spec.instrument)}" if spec.instrument else ""
    if spec.is_state:
        return f"a score{of} of {in_full(spec.threshold)} or {'more' if spec.sign > 0 else 'less'}"
    way = "rise" if spec.sign > 0 else "fall"
    if spec.threshold == 0:
        return f"no change or a {way}{of}"
    return f"a {way}{of} of {amount(spec)} or more"


def amount(spec: TrialSpec) -> str:
    """The size of a change's threshold, with its unit."""
    size = abs(spec.threshold)
    return f"{in_full(size)}{OF_BASELINE}" if spec.change_as == "percent" else f"{in_full(size)} {unit(spec, size)}"


def bare_rule(spec: TrialSpec) -> str:
    """The rule without the score's name, to tell one threshold from another."""
    return rule(spec.replace(instrument=""))


def known(spec: TrialSpec) -> str:
    """What it is to have a result."""
    return f"whose {'score' if spec.is_state else 'change'} was known"


def rule_in_full(spec: TrialSpec) -> str:
    """The rule, what it means, and where it comes from."""
    meaning = "an acceptable state" if spec.is_state else "a response" if _improving(spec) else "deterioration"
    text = f"{capital(rule(spec))} counts as {meaning}."
    if not spec.threshold_source:
        return text
    return f"{text} The source of this threshold is {quoted(spec.threshold_source.rstrip('. '), longest=None)}."


def threshold_span(spec: TrialSpec) -> str:
    """The threshold's own interval."""
    low, high = map(in_full, spec.threshold_interval)
    return f"{low}% to {high}{OF_BASELINE}" if spec.change_as == "percent" else f"{low} to {high}"


def steps_note(result: TrialResult) -> str:
    """Says so if the threshold stands for a step that some patients' recorded values fall just short of."""
    spec, scores = result.spec, result.patients.scores
    just_short = result.responded & (spec.sign * scores.value < spec.sign * spec.threshold - scores.noise)
    if not just_short.any():
        return ""
    if scores.steps is None:
        return "Patients who missed the threshold only through rounding were counted as reaching it."
    size = in_full(round(scores.steps.printed(scores.steps.size), scores.steps.decimals or 9))
    return (
        f"The score moves in steps of about {size} {unit(spec)}. The threshold is one of those steps, rounded, so "
        "everyone who reached that step was counted."
    )


def _improving(spec: TrialSpec) -> bool:
    return spec.direction == "improvement"


def who(spec: TrialSpec) -> str:
    """Those who reach the threshold, as a heading."""
    return "Responders" if _improving(spec) else "Deteriorated"


def imputation(spec: TrialSpec) -> str:
    """The second analysis, as a heading."""
    return f"Missing counted as no {'response' if _improving(spec) else 'deterioration'}"


def interval_name(spec: TrialSpec) -> str:
    return f"{100 * spec.confidence_level:g}% CI"


def arm_name(result: TrialResult, arm: Any) -> str:
    patients = result.patients
    name = patients.names[patients.arms.index(arm)]
    if result.spec.arm is None:
        return name.lower()
    return quoted(name) if len(name) > 2 else f"arm {quoted(name)}"


def arms_with_patients(tally: Tally) -> list[Any]:
    """The arms that have patients, with the reference last, as a sentence compares them."""
    reference, *others = tally.arms.itertuples()
    return [row for row in (*others, reference) if row.n]


def by_arm(result: TrialResult, figures: pd.Series) -> str:
    """Such as "9 in “Exercise” and 14 in “Usual care”", from a text for each arm. The reference comes last."""
    reference, *others = (f"{figure} in {arm_name(result, arm)}" for arm, figure in figures.items())
    return listed([*others, reference], most=len(figures))


def share_span(row: Any) -> str:
    return f"{percent(row.low, 1)} to {percent(row.high, 1)}"


def points(share: float) -> str:
    """A difference of shares in percentage points. One that is not 0 keeps a digit, and so its sign."""
    return fixed(100 * share, 1 if not 0 < abs(share) < 0.0005 else -int(np.floor(np.log10(abs(100 * share)))))


def points_span(row: Any) -> str:
    return f"{points(row.low)} to {points(row.high)}"


def _needed(difference: float) -> str:
    return fixed(1 / abs(difference), 1 if abs(difference) > 0.01 else 0)


def _needed_span(row: Any) -> str:
    """For a difference whose interval does not hold 0."""
    near, far = sorted((row.low, row.high), key=abs, reverse=True)
    return f"{_needed(near)} to {_needed(far)}"


def number_needed(row: Any, spec: TrialSpec) -> str:
    """For a table. With its interval, which is no plain range when the difference's interval holds 0."""
    if np.isnan(row.difference):
        return NOTHING
    gain, worst, best = row.difference, row.low, row.high
    if not _improving(spec):
        gain, worst, best = -gain, -best, -worst
    estimate = "infinite" if gain == 0 else f"{_needed(gain)} for {'benefit' if gain > 0 else 'harm'}"
    if worst > 0 or best < 0:
        return f"{estimate} ({_needed_span(row)})"
    return f"{estimate} ({_needed(best)} or more for benefit, or {_needed(worst)} or more for harm)"


def _comparison(row: Any, result: TrialResult, *, with_number_needed: bool = True) -> str:
    spec = result.spec
    text = f"a difference of {points(row.difference)} percentage points ({interval_name(spec)} {points_span(row)})"
    if row.difference:
        better = row.Index if (row.difference > 0) == _improving(spec) else result.patients.arms[0]
        text += f", in favour of {arm_name(result, better)}"
    # Across 0 the number needed to treat has no finite interval, which only the table has room to show.
    if not with_number_needed or row.low <= 0 <= row.high:
        return f"{text}."
    return (
        f"{text}. The number needed to treat for one {'more' if row.difference > 0 else 'fewer'} patient to reach the "
        f"threshold was {_needed(row.difference)} ({interval_name(spec)} {_needed_span(row)})."
    )


def compared_arms(tally: Tally) -> list[Any]:
    return list(tally.differences.dropna(subset="difference").itertuples())


def answer(result: TrialResult, *, with_number_needed: bool = True) -> str:
    """The rule and who met it. One comparison fits in too."""
    spec, rows, compared = result.spec, arms_with_patients(result.complete), compared_arms(result.complete)
    start = f"{capital(rule(spec))} was reached by"
    if len(rows) == 1:
        where = "of patients" if spec.arm is None else f"in {arm_name(result, rows[0].Index)}"
        return f"{start} {percent(rows[0].share, 1)} {where} ({interval_name(spec)} {share_span(rows[0])})."
    shares = listed((f"{percent(row.share, 1)} in {arm_name(result, row.Index)}" for row in rows), most=len(rows))
    if len(rows) == 2 and compared:
        return f"{start} {shares}: {_comparison(compared[0], result, with_number_needed=with_number_needed)}"
    return f"{start} {shares}."


def comparisons(result: TrialResult) -> list[str]:
    """Those that do not fit in the answer."""
    rows, reference = compared_arms(result.complete), arm_name(result, result.patients.arms[0])
    lines = [
        f"Comparing {arm_name(result, row.Index)} with {reference} gave {_comparison(row, result)}" for row in rows
    ]
    return lines if len(lines) > 1 else []


def basis(result: TrialResult) -> str:
    """The counts behind the shares, and what the dropouts could do to them."""
    spec, rows = result.spec, arms_with_patients(result.complete)
    if len(rows) == 1:
        counts = f"{rows[0].responders:,} of {count_of(rows[0].n, 'patient')}"
    else:
        names = [f"{interval_name(spec)} ", *[""] * len(rows)]
        parts = (
            f"{row.responders:,} of {row.n:,} in {arm_name(result, row.Index)} ({name}{share_span(row)})"
            for row, name in zip(rows, names, strict=False)
        )
        counts = listed(parts, most=len(rows))
    return f"{no_clear_difference(result)} The threshold was reached by {counts}. {_missing(result)}".strip()


def no_clear_difference(result: TrialResult) -> str:
    """Says so if there is one comparison, and its interval holds 0."""
    compared = compared_arms(result.complete)
    is_unclear = len(compared) == 1 and compared[0].low <= 0 <= compared[0].high
    return "The data do not show that the arms differ." if is_unclear else ""


def _missing(result: TrialResult) -> str:
    missing, other = int(result.dropouts["patients"].sum()) - result.n, result.missing_as_no_response
    if not missing:
        return "Everyone has a result."
    text = f"Another {count_of(missing, 'patient has', 'patients have')} no result."
    start = f"{text} With {'them' if missing > 1 else 'that one'} counted as not reaching the threshold,"
    if len(rows := arms_with_patients(other)) == 1:
        return f"{start} the proportion is {percent(rows[0].share, 1)} ({share_span(rows[0])})."
    if len(compared := compared_arms(result.complete)) == 1 == len(other.differences):
        row = next(other.differences.itertuples())
        return f"{start} the difference is {points(row.difference)} percentage points ({points_span(row)})."
    return f"{text} A second analysis counts them as not reaching the threshold." if compared else text


def left_out(result: TrialResult) -> str:
    """The patients and the rows that are in no arm."""
    patients, counts = result.patients, result.patients.left_out
    unit = "patient" if patients.filters_patients else "record"
    selection = describe_filter(patients.table, result.spec.where)
    reasons = {
        "filtered": f"{count_of(counts['filtered'], unit)} outside the selection ({selection})",
        "repeated": f"{count_of(counts['repeated'], 'record')} with the id of an earlier one",
        "no_arm": f"{count_of(counts['no_arm'], 'patient')} in no arm",
    }
    parts = [words for reason, words in reasons.items() if counts[reason]]
    return f"We left out {listed(parts)}." if parts else ""


def across_interval(result: TrialResult) -> str:
    """What the threshold's own uncertainty does to the answer."""
    if not (ends := result.spec.threshold_interval):
        return ""
    parts = [
        f"{points(row.least)} to {points(row.most)} percentage points"
        + (f" for {arm_name(result, row.Index)}" if len(result.differences) > 1 else "")
        for row in result.across_interval.itertuples()
    ]
    start = f"Across the threshold's own interval, {threshold_span(result.spec)},"
    if parts:
        return f"{start} the difference ranged from {listed(parts, most=len(parts))}."
    arm = arms_with_patients(result.complete)[0].Index
    shares = result.curve.loc[[arm]].set_index("threshold")["share"][list(ends)]
    if shares.isna().any():
        return ""
    return f"{start} the proportion ranged from {percent(shares.min(), 1)} to {percent(shares.max(), 1)}."


def significance(result: TrialResult) -> list[str]:
    """Who recovered, and the two lines that decide it."""
    if (classes := result.classes) is None:
        return []
    spec, scale, counts = result.spec, Scale.of(classes.baseline_sd), classes.counts
    sizes = counts.sum(axis=1)
    shares = [
        f"{percent(counts.at[arm, 'recovered'] / sizes[arm], 1)} {'in' if spec.arm else 'of'} {arm_name(result, arm)}"
        for arm in (*counts.index[1:], counts.index[0])
        if sizes[arm]
    ]
    return [
        f"By Jacobson and Truax's criteria, {listed(shares, most=len(shares))} recovered.",
        f"A change was reliable if it exceeded {scale(classes.reliable_change)} {unit(spec)}. The healthy range lay "
        f"{'above' if spec.higher_is_better else 'below'} a cutoff of {scale(classes.cutoff)}.",
    ]
