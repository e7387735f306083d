"""Sentences on who was analysed, and on what else the study shows."""

from mic_core.errors import listed, quoted
from mic_core.intervals import Estimate
from mic_core.mic.details.curves import Shares
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.result import MicResult
from mic_core.mic.totals import ASSUMED_RELIABILITY, RELIABILITY_RANGE
from mic_core.patients.wording import labels_by_key
from mic_core.reports.mic.terms import Terms, label_of
from mic_core.reports.numbers import Scale, count_of, fixed, percent

NOT_MICS = (
    "Half an SD, the SEM, the smallest detectable change, the effect size and the standardised response mean describe "
    "spread and error. They are not MICs: none uses the patients' own judgement. Floor and ceiling are the ends of the "
    "scale if those are known, and otherwise the lowest and highest scores in the study."
)
BIAS_SCALE = "Present-state bias is 0 when patients rate their change, and 1 when they rate only how they are now."
SEVERITY = (
    "These data cannot tell present-state bias from a MIC that truly depends on severity: both give this pattern. "
    "The figures are true changes at true baselines, so they are no cutoffs for observed scores."
)

_GOOD_FIT = 0.08


def group_answers(result: MicResult) -> list[str]:
    """The answers that the changed patients really gave, and those of the others."""
    study, terms = result.study, Terms.of(result)
    given = ([code for code in study.answer_order if code in codes] for codes in study.group_answers)
    rising = study.answer_order[0] < study.answer_order[-1] or isinstance(study.answers.keys[-1], str)
    return [terms.answers(study.answers.values[code] for code in codes[:: 1 if rising else -1]) for codes in given]


def who_answered(result: MicResult, answers: str) -> str:
    """Follows "patients", and names the anchor."""
    anchor = quoted(result.spec.anchor)
    return (
        f"with a change of {answers} in {anchor}"
        if result.spec.anchor_baseline
        else f"who answered {answers} on {anchor}"
    )


def groups(result: MicResult) -> str:
    (changed, unchanged), size = group_answers(result), int(result.study.changed.sum())
    start = f"It compares {count_of(size, 'patient')} {who_answered(result, changed)} with the {result.n - size:,}"
    if len(result.study.group_answers[1]) > 4:
        return f"{start} others."
    return f"{start} {'with' if result.spec.anchor_baseline else 'who answered'} {unchanged}."


def condition(result: MicResult) -> str:
    """What `where` asks for."""
    in_file = result.study.selection.table.value_labels
    parts = []
    for name, values in result.spec.where.items():
        labels = labels_by_key(in_file.get(name, {}))
        parts.append(f"{quoted(name)} is {listed((quoted(label_of(v, labels)) for v in values), most=12, last='or')}")
    return " and ".join(parts)


def flow_rows(result: MicResult) -> list[tuple[str, int]]:
    """Why rows were not used, and how many."""
    flow, terms = result.study.flow, Terms.of(result)
    rows = [
        (f"outside the filter ({condition(result)})", flow.filtered),
        ("with a repeated id", flow.repeats),
        (f"with no {'score' if terms.is_state else 'change score'}", flow.no_score),
        ("with a baseline of 0 or less, which gives no percentage", flow.no_percentage),
        ("with no answer to the anchor", flow.no_anchor),
        *((f"with the answer {terms.answer(value)}, left out", count) for value, count in flow.left_out.items()),
    ]
    return [(reason, count) for reason, count in rows if count]


def flow(result: MicResult) -> str:
    counts = result.study.flow
    text = f"Rows used: n = {result.n:,} of {counts.received:,}."
    if reasons := [f"{count:,} {reason}" for reason, count in flow_rows(result)]:
        text += f" Not used: {'; '.join(reasons)}."
    return text + (f" Rows with a prorated score: {counts.prorated:,}." if counts.prorated else "")


def shares(result: MicResult, observed: Shares) -> str:
    """The caption of the chart of observed shares."""
    terms, who = Terms.of(result), "all"
    count = count_of(int(observed.bands["n"].sum()), "patient")
    if observed.baselines:
        who, count = (
            "the",
            f"{count} with a typical baseline, {' to '.join(f'{end:.4g}' for end in observed.baselines)}",
        )
    return (
        f"Observed shares among {who} {count}, with {terms.interval}s. Error in the scores flattens the curve, so its "
        f"halfway point can lie further from the mean {terms.change} than the {terms.mic} does."
        + (
            " No band falls below 50%, so the chart shows no halfway point."
            if observed.bands["share"].min() > 0.5
            else ""
        )
        + (
            " No band rises above 50%, so the chart shows no halfway point."
            if observed.bands["share"].max() < 0.5
            else ""
        )
    )


def minimal_change(result: MicResult) -> str:
    """The minimal answer's mean change."""
    terms, pair = Terms.of(result), result.evidence.neighbours
    if not pair.sizes[0]:
        return ""
    text = (
        f"The mean change of those who answered {terms.answer(pair.minimal)} is "
        f"{terms.figure(result.estimates['minimal_change'])}."
    )
    if pair.sizes[0] == result.study.changed.sum():
        text += " Here one answer holds everyone who changed, so its mean is a MIC only if it means a little change."
    return text


def narrowing(result: MicResult, known: dict[float, Estimate], unknown: Estimate) -> str:
    """How much a known score reliability narrows the model-based interval."""
    terms, reliability = Terms.of(result), result.score_reliability
    at, spread = known[reliability or ASSUMED_RELIABILITY], " to ".join(map(fixed, RELIABILITY_RANGE))
    if not at.high > at.low or not unknown.high > unknown.low:
        return "" if reliability else f"The score's reliability is unknown, and is taken as {ASSUMED_RELIABILITY}."
    gain = 1 - (at.high - at.low) / (unknown.high - unknown.low)
    effect = f"{percent(gain)} narrower" if gain >= 0.02 else "no narrower"
    if reliability is None:
        return (
            f"The score's reliability is unknown, so the model allows for {spread}. Were it known to be "
            f"{ASSUMED_RELIABILITY}, the interval would be {effect}: {terms.scale.span(at.low, at.high)}."
        )
    return (
        f"With a score reliability of {fixed(reliability)}{_alpha(result)}, the model's interval is {effect} than the "
        f"{terms.scale.span(unknown.low, unknown.high)} of an unknown one."
    )


def _alpha(result: MicResult) -> str:
    return " (Cronbach's alpha)" if result.spec.score_reliability is None else ""


def detectable(result: MicResult) -> str:
    if result.detectability is None or result.score_reliability is None:
        return ""
    text = (
        f"The smallest detectable change is {Terms.of(result).amount(result.detectability.smallest)}, at a score "
        f"reliability of {fixed(result.score_reliability)}{_alpha(result)}."
    )
    both = f" The change was both important and reliable in {percent(result.detectability.both)} of patients."
    return text if result.doubt else text + both


def item_fit(latent: LatentResult) -> str:
    merged = "; ".join(
        f"{quoted(name)}: {', '.join(' with '.join(f'{answer:g}' for answer in group) for group in merges)}"
        for name, merges in latent.merged.items()
    )
    good = max(latent.srmr, latent.srmr_invariant) < _GOOD_FIT
    return (
        f"The models use the {latent.n:,} patients who answered every item. SRMR is {fixed(latent.srmr, 3)} without "
        f"constraints and {fixed(latent.srmr_invariant, 3)} with them. "
        + (f"Under {_GOOD_FIT} is usually taken as good fit. " if good else f"Over {_GOOD_FIT}, trust them less. ")
        + f"The latent MIC is {Scale()(latent.latent_mic)} baseline SDs of the trait. "
        + (f"Rare answers were merged at both visits. {merged}." if merged else "No categories had to be merged.")
    )
