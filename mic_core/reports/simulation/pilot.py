"""The plan that a pilot gives: its sentences, its chart, and paragraphs for a grant."""

import math

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from mic_core.mic.totals import RELIABILITY_RANGE, STATED_WITHIN
from mic_core.reports import style
from mic_core.reports.mic.charts import method_line
from mic_core.reports.mic.presentation import MODEL_BASED_CAUTION, PRESENTATION
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import capital, fixed, percent
from mic_core.simulation.pilot import PilotPlan
from mic_core.simulation.settings import MAX_PATIENTS

ROUGH = "One pilot predicts a width only roughly: from about 0.6 to 1.5 times the real one, in eight pilots out of ten."


def size_sentence(plan: PilotPlan, width: float, dropout: float) -> str:
    terms, method = Terms.of(plan.result), plan.methods[0]
    analysed, recruited = (plan.size_for(width, dropout=share)[method] for share in (0, dropout))
    wanted = f"a {terms.interval} that is {terms.amount(width)} wide"
    if math.isinf(analysed):
        return f"No study of up to a million patients gives the {terms.method(method)} {wanted}."
    recruit = f" Recruit {recruited:,.0f}, if {percent(dropout)} drop out." if dropout else ""
    return f"About {analysed:,.0f} patients give the {terms.method(method)} {wanted}.{recruit}"


def limit_sentence(plan: PilotPlan) -> str:
    """The width that doubt about the score's reliability leaves, if the method has any."""
    terms, least = Terms.of(plan.result), plan.least_width.iloc[0]
    if not least:
        return ""
    remedy = " Entering the reliability narrows that." if plan.result.score_reliability is None else ""
    return f"While {_reliability(plan)}, no study can make it narrower than {terms.amount(least)}.{remedy}"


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
        traces.append(style.line(ends, [least] * 2, "No study can beat this", style.NEUTRAL, dash="dot", width=1.5))
    traces.append(style.points([pilot] * len(plan.methods), plan.width_at(pilot), "This study", style.NEUTRAL))
    y = style.axis(f"Width of the {terms.interval}", rangemode="tozero")
    return style.figure("Precision against sample size", traces, style.axis("Patients analysed", tickformat=","), y)


def trial_sentence(plan: PilotPlan, difference: float, power: float, dropout: float) -> str:
    analysed, recruited = (plan.trial_size(difference, power=power, dropout=share) for share in (0, dropout))
    recruit = f" Recruit {recruited:,} per arm, if {percent(dropout)} drop out." if dropout else ""
    amount = Terms.of(plan.result).amount(difference)
    return f"A trial needs {analysed:,} patients per arm to detect a difference of {amount}.{recruit}"


def study_paragraph(plan: PilotPlan, width: float, dropout: float) -> str:
    """Empty if the width is out of reach."""
    result, terms, method = plan.result, Terms.of(plan.result), plan.methods[0]
    analysed, recruited = (plan.size_for(width, dropout=share)[method] for share in (0, dropout))
    if math.isinf(analysed):
        return ""
    estimate, is_model = result.estimates[method], method == "model_based"
    instrument = f" of {terms.instrument}" if terms.instrument else ""
    sentences = [
        f"In a pilot study{instrument} with {result.n:,} patients ({percent(result.proportion)} "
        f"{terms.groups[0].lower()}; anchor correlation {fixed(result.correlation)}), the {terms.interval} of the "
        f"{terms.method(method)} was {terms.amount(estimate.high - estimate.low)} wide.",
        f"We expect {analysed:,.0f} patients with complete data to give a width of about {terms.amount(width)}.",
        "This assumes patients like those of the pilot, and sampling error that falls with the square root of the "
        + (f"sample size, while {_reliability(plan)}." if is_model else "sample size."),
        f"To allow for {percent(dropout)} dropout, we will recruit {recruited:,.0f}." if dropout else "",
        MODEL_BASED_CAUTION.replace("this software's own", "MIC Dashboard's own") if is_model else "",
    ]
    return " ".join(filter(None, sentences))


def trial_paragraph(plan: PilotPlan, difference: float, power: float, dropout: float) -> str:
    terms, (sd, correlation) = Terms.of(plan.result), plan.follow_up_spread
    analysed, recruited = (plan.trial_size(difference, power=power, dropout=share) for share in (0, dropout))
    allowance = f"to allow for {percent(dropout)} dropout, we" if dropout else "we"
    return (
        f"To detect a difference of {terms.amount(difference)} between two arms with {percent(power)} power, at a "
        f"two-sided significance level of 5%, {analysed:,} patients per arm must complete the trial. This assumes an "
        f"analysis adjusted for the baseline score, a follow-up SD of {terms.scale(sd)} and a correlation of "
        f"{fixed(correlation)} between the visits, as in our pilot study of {plan.result.n:,} patients. "
        f"{capital(allowance)} will recruit {recruited:,} per arm, or {2 * recruited:,} in all."
    )
