"""Sentences on who was analysed, and on what else the study shows."""

from typing import Any

from mic_core.errors import quoted, significant
from mic_core.mic.details.curves import Shares
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.result import MicResult
from mic_core.reports.mic.terms import Terms
from mic_core.reports.names import column_name, describe_filter
from mic_core.reports.numbers import Scale, count_of, fixed

ENDS_OF_THE_SCALE = (
    "Floor and ceiling are the ends of the scale if those are known, and otherwise the lowest and highest scores."
)
SIGN_OF_CORRELATIONS = "A positive correlation means that better ratings go with better scores."
BIAS_SCALE = "Present-state bias is 0 if the anchor follows change alone, and 1 if it follows only the present state."

_GOOD_FIT = 0.08


def answers_of_groups(result: MicResult) -> list[list[Any]]:
    """The answers that the changed patients really gave, and those of the others."""
    study = result.study
    given = ([code for code in study.answer_order if code in codes] for codes in study.group_answers)
    rising = study.answer_order[0] < study.answer_order[-1] or isinstance(study.answers.keys[-1], str)
    return [[study.answers.values[code] for code in codes[:: 1 if rising else -1]] for codes in given]


def group_answers(result: MicResult) -> list[str]:
    """The same, in words."""
    return list(map(Terms.of(result).answers, answers_of_groups(result)))


def anchor_name(result: MicResult) -> str:
    """The user's name for the anchor, or the file's label, or else its column."""
    return column_name(result.study.selection.table, result.spec.anchor)


def groups(result: MicResult) -> str:
    terms, (changed, unchanged) = Terms.of(result), answers_of_groups(result)
    size = int(result.study.changed.sum())
    others = "others" if len(unchanged) > 4 else terms.who_answered(unchanged)
    return (
        f"The anchor, {anchor_name(result)}, separates {count_of(size, 'patient')} {terms.who_answered(changed)} "
        f"from {result.n - size:,} {others}."
    )


def condition(result: MicResult) -> str:
    """What `where` asks for."""
    return describe_filter(result.study.selection.table, result.spec.where)


def rows_left_out(result: MicResult) -> list[tuple[str, int]]:
    """The rows that were not used although they are no patients of their own: why, and how many."""
    flow = result.study.flow
    filtered = 0 if result.study.selection.filters_patients else flow.filtered
    rows = [(f"outside the selection ({condition(result)})", filtered), ("that repeat an id", flow.repeats)]
    return [(reason, count) for reason, count in rows if count]


def patients_received(result: MicResult) -> int:
    return result.study.flow.received - sum(count for _, count in rows_left_out(result))


def patients_left_out(result: MicResult) -> list[tuple[str, int]]:
    """Why patients were not analysed, and how many."""
    flow, terms = result.study.flow, Terms.of(result)
    filtered = flow.filtered if result.study.selection.filters_patients else 0
    rows = [
        (f"outside the selection ({condition(result)})", filtered),
        ("with a missing score", flow.no_score),
        ("with a baseline of 0 or less, which gives no percentage", flow.no_percentage),
        ("with no rating on the anchor", flow.no_anchor),
        *((terms.who_answered([value]), count) for value, count in flow.left_out.items()),
    ]
    return [(reason, count) for reason, count in rows if count]


def flow(result: MicResult) -> str:
    """For the page."""
    text = f"Patients analysed: n = {result.n:,} of {patients_received(result):,}."
    for start, reasons in (("Left out", patients_left_out(result)), ("Rows not used", rows_left_out(result))):
        if reasons:
            text += f" {start}: {'; '.join(f'{count:,} {reason}' for reason, count in reasons)}."
    prorated = result.study.flow.prorated
    return text + (f" Patients with a prorated score: {prorated:,}." if prorated else "")


def shares(result: MicResult, observed: Shares) -> str:
    """The caption of the chart of observed proportions."""
    terms, count = Terms.of(result), count_of(int(observed.bands["n"].sum()), "patient")
    who = f"all {count}"
    if observed.baselines:
        who = f"the {count} with a typical baseline, {' to '.join(map(significant, observed.baselines))}"
    text = (
        f"Observed proportions among {who}, with {terms.interval}s. Error in the scores flattens the curve, so its "
        f"halfway point can lie further from the mean {terms.change} than the {terms.mic} does."
    )
    if observed.bands["share"].min() > 0.5:
        text += " No band falls below 50%, so the chart shows no halfway point."
    if observed.bands["share"].max() < 0.5:
        text += " No band rises above 50%, so the chart shows no halfway point."
    return text


def _alpha(result: MicResult) -> str:
    return " (Cronbach's alpha)" if result.spec.score_reliability is None else ""


def detectable(result: MicResult) -> str:
    if result.detectability is None or result.score_reliability is None:
        return ""
    return f"The smallest detectable change rests on a score reliability of {reliability(result)}{_alpha(result)}."


def reliability(result: MicResult) -> str:
    """The score's. One that was stated keeps its third digit."""
    known = result.score_reliability or 0
    is_rounded = result.spec.score_reliability is None or round(known, 2) == known
    return fixed(known) if is_rounded else significant(known)


def item_fit(latent: LatentResult) -> str:
    merged = "; ".join(
        f"{quoted(name)}: {', '.join(' with '.join(f'{answer:g}' for answer in group) for group in merges)}"
        for name, merges in latent.merged.items()
    )
    good = max(latent.srmr, latent.srmr_invariant) < _GOOD_FIT
    return (
        f"The models use the {latent.n:,} patients who answered every item. SRMR is {fixed(latent.srmr, 3)} without "
        f"constraints and {fixed(latent.srmr_invariant, 3)} with them. "
        + (
            f"Under {_GOOD_FIT} is usually taken as good fit. "
            if good
            else f"Over {_GOOD_FIT} is usually taken as poor fit. "
        )
        + f"The latent MIC is {Scale()(latent.latent_mic)} baseline SDs of the trait. "
        + (f"Rare answers were merged at both visits. {merged}." if merged else "No categories had to be merged.")
    )
