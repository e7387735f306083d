"""When the sensitivity analysis departs from the primary estimate: why, and what the ratings show near each."""

import numpy as np

from mic_core.errors import listed, plain, significant
from mic_core.mic.details.nearby import TYPICAL, Nearby, near_both
from mic_core.mic.findings import CLEAR_BIAS, FindingCode
from mic_core.mic.fitting.data import Input
from mic_core.mic.fitting.method import Kind
from mic_core.mic.methods import METHODS
from mic_core.mic.result import MicResult
from mic_core.reports.mic.presentation import PRESENTATION, Distortion
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import fixed, percent

_NOISY = 0.85
_ABOUT_HALF = 0.05
_FEWEST_NEARBY = 5


def disagreement(result: MicResult, method: str) -> str:
    """That this method's estimate lies outside the primary's interval, and why."""
    terms = Terms.of(result)
    start = f"The {terms.method(method)} lies outside the interval of the {terms.method(result.headline_method)}."
    return f"{start} {why_different(result, method)}".strip()


def why_different(result: MicResult, method: str) -> str:
    """What in these data can part the primary estimate from this one. It is empty if the methods do not tell."""
    terms, (allowing, assuming) = Terms.of(result), _allowing_first(result, method)
    if METHODS[assuming].allows_for_error:
        return "Both allow for error in the anchor, but in different ways."
    if METHODS[assuming].kind is Kind.MINIMAL_ANSWER:
        return (
            f"The {terms.method(assuming)} describes the patients with one rating, and the other method the border "
            "between ratings."
        )
    if found := causes(result, method):
        return f"The gap may arise because {listed(found.values(), most=6)}."
    if None in (PRESENTATION[allowing].allows_for, PRESENTATION[assuming].allows_for):
        return ""
    return "The difference may come from chance, or from the shape of the scores."


def size_of_gap(result: MicResult) -> float:
    """How far apart two estimates that disagree lie, as they are printed. It is NaN if the report gives no such two."""
    if (finding := result.finding(FindingCode.DISAGREEMENT)) is None or not result.has_mic:
        return np.nan
    other, decimals = result.estimates[finding.values["method"]], Terms.of(result).scale.decimals
    return abs(round(other.estimate, decimals) - round(result.headline.estimate, decimals))


def _allowing_first(result: MicResult, method: str) -> tuple[str, str]:
    """This method and the primary one. The first allows for error in the anchor."""
    primary = result.headline_method
    return (primary, method) if METHODS[primary].allows_for_error else (method, primary)


def causes(result: MicResult, method: str) -> dict[Distortion, str]:
    """A clause for each distortion that these data show, and that only one of the two methods allows for."""
    allowing, assuming = _allowing_first(result, method)
    by_one, by_other = PRESENTATION[allowing].allows_for, PRESENTATION[assuming].allows_for
    if by_one is None or by_other is None or METHODS[assuming].allows_for_error:
        return {}
    shown = _about_the_anchor(result, allowing) | _about_the_patients(result)
    return {distortion: clause for distortion, clause in shown.items() if distortion in by_one - by_other}


def _about_the_anchor(result: MicResult, method: str) -> dict[Distortion, str]:
    """Only the figures that this method rests on count."""
    needs, reliability, bias, source = METHODS[method].needs, None, 0.0, ""
    if Input.ITEM_MODELS in needs and (latent := result.latent):
        reliability, bias = latent.anchor_reliability, latent.present_state_bias
        source = "by the model of the items"
    elif Input.TOTALS_MODEL in needs and (model := result.model_based):
        reliability, bias = model.anchor_reliability.estimate, model.present_state_bias.estimate
        source = "by the model"
    elif Input.ANCHOR_RELIABILITY in needs:
        reliability, source = result.anchor_reliability, "in the 2022 formula"
    clauses = {}
    if reliability is not None and reliability < _NOISY:
        clauses[Distortion.NOISY_ANCHOR] = f"the anchor is noisy (a reliability of {fixed(reliability)} {source})"
    if bias >= CLEAR_BIAS:
        size = f"{fixed(bias)} {source}, where 0 is none and 1 is complete"
        if Input.TOTALS_MODEL in needs and np.isclose(bias, 1):
            size = "at the model's upper limit"
        clauses[Distortion.PRESENT_STATE] = f"the ratings show present-state bias ({size})"
    return clauses


def _about_the_patients(result: MicResult) -> dict[Distortion, str]:
    clauses = {}
    if result.entry:
        clauses[Distortion.ENTRY_RULE] = "an entry rule cut off the baseline scores"
    if abs(result.proportion - 0.5) > _ABOUT_HALF:
        clauses[Distortion.UNEQUAL_GROUPS] = "the anchor's two groups are unequal"
    limits = [
        f"the {code} of {plain(finding.values['limit'])}"
        for code in (FindingCode.CEILING, FindingCode.FLOOR)
        if (finding := result.finding(code))
    ]
    if limits:
        clauses[Distortion.FLOOR_OR_CEILING] = f"scores crowd at {listed(limits)}"
    # The model of an entry rule takes change to be normal.
    if result.finding(FindingCode.SKEWED_CHANGE) and not result.entry:
        clauses[Distortion.SKEW] = "change is skewed"
    return clauses


def _near_each(result: MicResult) -> tuple[dict[str, Nearby], tuple[float, float] | None]:
    """The patients near each of two estimates that disagree, and their baselines if only typical ones count.

    There are none if the estimates agree, or if the scale is too coarse for each to have its own patients.
    """
    if (finding := result.finding(FindingCode.DISAGREEMENT)) is None:
        return {}, None
    methods = result.headline_method, finding.values["method"]
    found, baselines = near_both(result.study, *(result.estimates[method].estimate for method in methods))
    enough = {key: near for key, near in zip(methods, found, strict=True) if near and near.n >= _FEWEST_NEARBY}
    return (enough, baselines) if len(enough) == 2 else ({}, None)


def method_of_the_check(result: MicResult) -> str:
    """For the Methods, if there is a `check_without_model`."""
    found, baselines = _near_each(result)
    if not found:
        return ""
    terms = Terms.of(result)
    names = listed(f"the {terms.method(method)}" for method in found)
    distances = [
        abs(end - result.estimates[key].estimate) for key, near in found.items() for end in (near.low, near.high)
    ]
    typical = f", and whose baseline score was typical (within {TYPICAL} SD of the mean)" if baselines else ""
    return (
        f"Because {names} disagreed, we added a check that needs no model. For each, we took the patients whose "
        f"{terms.change} lay near it (at most {terms.amount(max(distances))} away){typical}, and found the proportion "
        f"who counted as {terms.counted_as[0]}."
    )


def check_without_model(result: MicResult) -> str:
    """How many patients counted as changed near each of two estimates that disagree, if that can be told."""
    found, baselines = _near_each(result)
    if not found:
        return ""
    terms, whose = Terms.of(result), "The ratings themselves"
    if baselines:
        whose = f"The ratings of patients with a typical baseline score ({' to '.join(map(significant, baselines))})"
    counts = [_count_near(terms, method, nearby) for method, nearby in found.items()]
    return (
        f"{whose} give a rough check. {' '.join(counts)} Without measurement error, about half would be expected at "
        f"the true {terms.mic}. Error moves both proportions towards the overall {percent(result.proportion)}, so the "
        "check cannot show which estimate is right."
    )


def _count_near(terms: Terms, method: str, nearby: Nearby) -> str:
    return (
        f"Near the {terms.method(method)}, with {terms.observed(nearby.low, nearby.high)}, {nearby.changed:,} of "
        f"{nearby.n:,} ({percent(nearby.proportion)}) counted as {terms.counted_as[0]}."
    )
