"""The plan that a pilot gives: its sentences, its chart, and paragraphs for a grant."""

import math

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from mic_core.errors import InputError
from mic_core.mic.details.answers import answers_to_compare
from mic_core.mic.totals import RELIABILITY_RANGE, STATED_WITHIN
from mic_core.reports import style
from mic_core.reports.mic.charts import method_line
from mic_core.reports.mic.presentation import MODEL_BASED_CAUTION, PRESENTATION
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import recorded
from mic_core.reports.numbers import fixed, percent
from mic_core.reports.references import TRIGG, Citations
from mic_core.simulation.pilot import FEWEST_PLANNED, PilotPlan
from mic_core.simulation.settings import MAX_PATIENTS

ROUGH = "One pilot predicts a width only roughly: from about 0.8 to 1.4 times the real one, in eight pilots out of ten."


def _expected_width(plan: PilotPlan, width: float) -> float:
    """The width at the size that is planned. The smallest size can give a much narrower one than was asked for."""
    method = plan.methods[0]
    analysed = plan.size_for(width)[method]
    return float(plan.width_at(int(analysed))[method]) if analysed == FEWEST_PLANNED else width


def size_sentence(plan: PilotPlan, width: float, dropout: float) -> str:
    terms, method = Terms.of(plan.result), plan.methods[0]
    analysed, recruited = (plan.size_for(width, dropout=share)[method] for share in (0, dropout))
    wanted = f"a {terms.interval} that is {terms.amount(_expected_width(plan, width))} wide"
    if math.isinf(analysed):
        return f"By this pilot, no study of up to a million patients gives the {terms.method(method)} {wanted}."
    recruit = f" Recruit {recruited:,.0f}, if {percent(dropout)} drop out." if dropout else ""
    fewest = ", the fewest that we plan for," if analysed == FEWEST_PLANNED else ""
    return f"About {analysed:,.0f} patients{fewest} give the {terms.method(method)} {wanted}.{recruit}"


def limit_sentence(plan: PilotPlan) -> str:
    """The width that doubt about the score's reliability leaves, if the method has any."""
    terms, least = Terms.of(plan.result), plan.least_width.iloc[0]
    if not least:
        return ""
    remedy = " Entering the reliability narrows it." if plan.result.score_reliability is None else ""
    return (
        f"While {_reliability(plan)}, some width remains however large the study. This pilot puts it at "
        f"{terms.amount(least)}, but a small pilot can be far out either way.{remedy}"
    )


def _reliability(plan: PilotPlan) -> str:
    if (known := plan.result.score_reliability) is None:
        return "the score's reliability may lie anywhere from {:.2f} to {:.2f}".format(*RELIABILITY_RANGE)
    return f"the score's reliability may lie within {STATED_WITHIN} of {fixed(known)}"


def sizes_table(plan: PilotPlan, width: float, dropout: float) -> pd.DataFrame:
    scale = Terms.of(plan.result).scale
    table = {
        "Method": [PRESENTATION[key].name for key in plan.methods],
        "Width in this study": list(plan.width_at(max(plan.result.n, 10)).map(scale)),
    }
    for heading, share in (("Patients to analyse", 0), ("Patients to recruit", dropout)):
        table[heading] = [f"{n:,.0f}" if n < np.inf else "out of reach" for n in plan.size_for(width, dropout=share)]
    return pd.DataFrame(table)


def width_plot(plan: PilotPlan, width: float) -> Figure:
    pilot, needed = max(plan.result.n, 10), plan.size_for(width).replace(np.inf, 0).max()
    largest = min(max(8 * pilot, 2 * needed), MAX_PATIENTS)
    sizes = np.unique(np.geomspace(min(pilot, max(needed, 50)), largest, 30).round().astype(int))
    widths = pd.DataFrame([plan.width_at(n) for n in sizes])
    ends, terms = sizes[[0, -1]], Terms.of(plan.result)
    traces = [method_line(sizes, widths[key], key) for key in plan.methods]
    traces.append(style.line(ends, [width] * 2, "Your target", style.translucent(style.NEUTRAL, 0.55), width=6))
    if least := plan.least_width.iloc[0]:
        traces.append(style.line(ends, [least] * 2, "Estimated limit", style.NEUTRAL, dash="dot", width=1.5))
    traces.append(style.points([pilot] * len(plan.methods), plan.width_at(pilot), "This study", style.NEUTRAL))
    y = style.axis(f"Width of the {terms.interval}", rangemode="tozero")
    return style.figure("Precision against sample size", traces, style.axis("Patients analysed", tickformat=","), y)


def trial_sentence(plan: PilotPlan, difference: float, power: float, dropout: float) -> str:
    analysed, recruited = (plan.trial_size(difference, power=power, dropout=share) for share in (0, dropout))
    recruit = f" Recruit {recruited:,} per arm, if {percent(dropout)} drop out." if dropout else ""
    amount = Terms.of(plan.result).amount(difference)
    return f"A trial needs {analysed:,} patients per arm to detect a difference of {amount}.{recruit}"


def _pilot_sentence(plan: PilotPlan, cite: Citations) -> str:
    """The pilot and its MIC."""
    result, terms, method = plan.result, Terms.of(plan.result), plan.methods[0]
    estimate, shown = result.estimates[method], PRESENTATION[method]
    source = cite((terms.is_state and shown.state_source) or shown.source)
    instrument = f" of {terms.instrument}" if terms.instrument else ""
    return (
        f"In a pilot study{instrument} with {result.n:,} patients ({percent(result.proportion)} "
        f"{terms.groups[0].lower()}; anchor correlation {fixed(result.correlation)}), the {terms.method(method)} "
        f"{source} was {terms.figure(estimate) if terms.is_state else terms.sized(estimate)}."
    )


def _with_references(sentences: list[str], plan: PilotPlan, cite: Citations) -> str:
    if plan.methods[0] == "model_based":
        sentences.append(MODEL_BASED_CAUTION.replace("this software's own", "MIC Dashboard's own"))
    return "\n\n".join([" ".join(filter(None, sentences)), "\n".join(entry.text for entry in cite.entries())])


def study_paragraph(plan: PilotPlan, width: float, dropout: float) -> str:
    """For a grant, with its references. Empty if the width is out of reach."""
    terms, method, cite = Terms.of(plan.result), plan.methods[0], Citations()
    analysed, recruited = (plan.size_for(width, dropout=share)[method] for share in (0, dropout))
    if math.isinf(analysed):
        return ""
    expected = terms.amount(_expected_width(plan, width))
    sentences = [
        _pilot_sentence(plan, cite),
        f"We expect {analysed:,.0f} patients with complete data to give a {terms.interval} about {expected} wide.",
        "This assumes patients like those of the pilot, and sampling error that falls with the square root of the "
        + (f"sample size, while {_reliability(plan)}." if method == "model_based" else "sample size."),
        f"To allow for {percent(dropout)} dropout, we will recruit {recruited:,.0f}." if dropout else "",
    ]
    return _with_references(sentences, plan, cite)


def trial_paragraph(plan: PilotPlan, difference: float, power: float, dropout: float) -> str:
    """For a grant, with its references."""
    terms, (sd, correlation), cite = Terms.of(plan.result), plan.follow_up_spread, Citations()
    analysed, recruited = (plan.trial_size(difference, power=power, dropout=share) for share in (0, dropout))
    allowance = f"To allow for {percent(dropout)} dropout, we" if dropout else "We"
    sentences = [
        _pilot_sentence(plan, cite),
        _source_of_difference(plan, difference, cite),
        f"To detect a difference of {terms.amount(difference)} between two arms with {percent(power)} power, at a "
        f"two-sided significance level of 5%, {analysed:,} patients per arm must complete the trial.",
        f"This assumes an analysis adjusted for the baseline score, with the pilot's follow-up SD of {terms.scale(sd)} "
        f"and its correlation of {fixed(correlation)} between the visits.",
        _size_at_lower_end(plan, power),
        f"{allowance} will recruit {recruited:,} per arm, or {2 * recruited:,} in all.",
    ]
    return _with_references(sentences, plan, cite)


def _source_of_difference(plan: PilotPlan, difference: float, cite: Citations) -> str:
    result, terms = plan.result, Terms.of(plan.result)
    own = abs(result.uses.at["between_groups", "value"])
    if math.isnan(own) or (pair := answers_to_compare(result.study)) is None:
        return "The pilot gave no threshold for comparing groups, so we set the difference to detect ourselves."
    following, no_change = (
        terms.who_answered([result.study.answers.values[code]]) for code in (pair.next, pair.no_change)
    )
    text = (
        f"Differences between groups need a threshold of their own {cite(TRIGG)}: the mean change of patients "
        f"{following} differed from that of patients {no_change} by {recorded(result, 'between_groups')}."
    )
    is_own = math.isclose(difference, own, rel_tol=0.01)
    return text if is_own else f"{text} We chose another difference to detect."


def _size_at_lower_end(plan: PilotPlan, power: float) -> str:
    """What the trial would need if the threshold between groups lay at the lower end of its interval."""
    lower = plan.result.uses.loc["between_groups", ["low", "high"]].abs().min()
    if math.isnan(lower):
        return ""
    start = f"At the lower end of the pilot's interval, {Terms.of(plan.result).amount(lower)},"
    try:
        return f"{start} {plan.trial_size(lower, power=power):,} per arm would have to complete it."
    except InputError:
        return f"{start} no feasible trial would be large enough."
