"""The plan that a pilot gives: its sentences, its chart, and paragraphs for a grant."""

import math

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from mic_core.errors import InputError, listed
from mic_core.mic.details.answers import answers_to_compare
from mic_core.mic.methods import METHODS
from mic_core.mic.totals import RELIABILITY_RANGE, STATED_WITHIN
from mic_core.reports import style
from mic_core.reports.mic.answer import AFTER_ALLOWING, why_no_mic, with_sensitivity
from mic_core.reports.mic.charts import method_line
from mic_core.reports.mic.presentation import MODEL_BASED_CAUTION, PRESENTATION
from mic_core.reports.mic.terms import Terms
from mic_core.reports.mic.uses import recorded
from mic_core.reports.numbers import fixed, percent
from mic_core.reports.references import TRIGG, Citations
from mic_core.simulation.pilot import FEWEST_PLANNED, PilotPlan
from mic_core.simulation.settings import MAX_PATIENTS
from mic_core.specs.study import DEFAULT_METHOD

ROUGH = "One pilot predicts a width only roughly: for the 2017 formula, within about 15% in eight pilots out of ten."


def _expected_width(plan: PilotPlan, width: float) -> float:
    """The width at the size that is planned. The smallest size can give a much narrower one than was asked for."""
    method = plan.methods[0]
    analysed = plan.size_for(width)[method]
    return float(plan.width_at(int(analysed))[method]) if analysed == FEWEST_PLANNED else width


def _sensitivity_width(plan: PilotPlan, analysed: int) -> str:
    """Follows the primary method's width: that of the sensitivity analysis, with the same patients."""
    terms, widths = Terms.of(plan.result), plan.width_at(analysed).iloc[1:]
    if plan.result.plausible_range:
        return f", or a range {terms.amount(plan.range_width_at(analysed))} wide {AFTER_ALLOWING}"
    if DEFAULT_METHOD in widths and METHODS[plan.methods[0]].allows_for_error:
        return f", or {terms.between(widths[DEFAULT_METHOD])} by {PRESENTATION[DEFAULT_METHOD].by}"
    if widths.empty:
        return ""
    return f", or {terms.between(*sorted({widths.min(), widths.max()}))} {AFTER_ALLOWING}"


def size_sentence(plan: PilotPlan, width: float, dropout: float) -> str:
    """The plan's answer: the size for the primary method, and what it gives the sensitivity analysis."""
    terms, method = Terms.of(plan.result), plan.methods[0]
    analysed, recruited = (plan.size_for(width, dropout=share)[method] for share in (0, dropout))
    wanted = f"a {terms.interval} that is {terms.amount(_expected_width(plan, width))} wide"
    if math.isinf(analysed):
        return f"By this pilot, no study of up to a million patients gives the {terms.method(method)} {wanted}."
    recruit = f" Recruit {recruited:,.0f}, if {percent(dropout)} drop out." if dropout else ""
    fewest = ", the fewest that we plan for," if analysed == FEWEST_PLANNED else ""
    wanted += _sensitivity_width(plan, int(analysed))
    return f"About {analysed:,.0f} patients{fewest} give the {terms.method(method)} {wanted}.{recruit}"


def pilot_answer(plan: PilotPlan) -> str:
    """For the page: what the pilot itself found, since more patients change only the precision."""
    result, terms = plan.result, Terms.of(plan.result)
    if not result.has_mic:
        return f"This pilot gives no {terms.mic}, and a larger study may give none either: {why_no_mic(result)}."
    return f"This pilot's {terms.mic} is {with_sensitivity(result)}."


def limit_sentence(plan: PilotPlan) -> str:
    """The width that doubt about the score's reliability leaves, if the method has any."""
    terms, least = Terms.of(plan.result), plan.least_width
    if not least.any():
        return ""
    remedy = " Entering the reliability narrows it." if plan.result.score_reliability is None else ""
    return (
        f"While {_reliability(plan)}, the interval of the {terms.method(least.idxmax())} keeps some width however "
        f"large the study. This pilot puts it at {terms.amount(least.max())}, but a small pilot can be far out either "
        f"way.{remedy}"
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
    pilot, needed = max(plan.result.n, 10), plan.size_for(width).replace(np.inf, 0).iloc[0]
    largest = min(max(8 * pilot, 2 * needed), MAX_PATIENTS)
    sizes = np.unique(np.geomspace(min(pilot, max(needed, 50)), largest, 30).round().astype(int))
    widths = pd.DataFrame([plan.width_at(n) for n in sizes])
    ends, terms = sizes[[0, -1]], Terms.of(plan.result)
    traces = [method_line(sizes, widths[key], key) for key in plan.methods]
    traces.append(style.line(ends, [width] * 2, "Your target", style.translucent(style.NEUTRAL, 0.55), width=6))
    for key, least in plan.least_width[plan.least_width > 0].items():
        name = f"{PRESENTATION[key].name}: estimated limit"
        traces.append(style.line(ends, [least] * 2, name, style.NEUTRAL, dash="dot", width=1.5))
    traces.append(style.points([pilot] * len(plan.methods), plan.width_at(pilot), "This study", style.NEUTRAL))
    y = style.axis(f"Width of the {terms.interval}", rangemode="tozero")
    return style.figure("Precision against sample size", traces, style.axis("Patients analysed", tickformat=","), y)


def trial_sentence(plan: PilotPlan, difference: float, power: float, dropout: float) -> str:
    analysed, recruited = (plan.trial_size(difference, power=power, dropout=share) for share in (0, dropout))
    recruit = f" Recruit {recruited:,} per arm, if {percent(dropout)} drop out." if dropout else ""
    amount = Terms.of(plan.result).amount(difference)
    return f"A trial needs {analysed:,} patients per arm to detect a difference of {amount}.{recruit}"


def _pilot_sentence(plan: PilotPlan, cite: Citations) -> str:
    """The pilot, its primary estimate with the sensitivity analysis, and the sources of both."""
    result, terms = plan.result, Terms.of(plan.result)
    instrument = f" of {terms.instrument}" if terms.instrument else ""
    pilot = (
        f"pilot study{instrument} with {result.n:,} patients ({percent(result.proportion)} "
        f"{terms.groups[0].lower()}; rank correlation with the anchor {fixed(result.anchor_correlation.estimate)})"
    )
    if not result.has_mic:
        return f"A {pilot} gave no {terms.mic}: {why_no_mic(result)}."

    def cited(key: str) -> str:
        shown = PRESENTATION[key]
        return f"the {terms.method(key)} {cite((terms.is_state and shown.state_source) or shown.source)}"

    sources = f"The primary estimate is {cited(result.headline_method)}"
    if result.plausible_range:
        sources += f", and the sensitivity analysis is {cited('reliability_adjusted')} at every plausible reliability"
    elif result.sensitivity_methods:
        sources += f", and the sensitivity analysis is {listed([cited(key) for key in result.sensitivity_methods])}"
    caution = ""
    if "model_based" in (result.headline_method, *result.sensitivity_methods):
        caution = " " + MODEL_BASED_CAUTION.replace("this software's own", "MIC Dashboard's own")
    return f"In a {pilot}, the {terms.mic} was {with_sensitivity(result)}. {sources}.{caution}"


def _with_references(sentences: list[str], cite: Citations) -> str:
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
        f"We expect {analysed:,.0f} patients with complete data to give the {terms.method(method)} a {terms.interval} "
        f"about {expected} wide{_sensitivity_width(plan, int(analysed))}.",
        "This assumes patients like those of the pilot, and sampling error that falls with the square root of the "
        + (f"sample size, while {_reliability(plan)}." if plan.least_width.any() else "sample size."),
        f"To allow for {percent(dropout)} dropout, we will recruit {recruited:,.0f}." if dropout else "",
    ]
    return _with_references(sentences, cite)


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
    return _with_references(sentences, cite)


def _source_of_difference(plan: PilotPlan, difference: float, cite: Citations) -> str:
    result, terms = plan.result, Terms.of(plan.result)
    own = abs(result.uses.at["between_groups", "value"])
    if math.isnan(own) or (pair := answers_to_compare(result.study)) is None:
        return "The pilot gave no threshold between groups, so we set the difference to detect ourselves."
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
