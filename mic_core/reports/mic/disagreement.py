"""When the sensitivity analysis departs from the primary estimate: why, and what the ratings show near each."""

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
        which = "that" if len(found) == 1 else "these"
        return f"Here {listed(found.values(), most=6)}. The {terms.method(assuming)} does not allow for {which}."
    if None in (PRESENTATION[allowing].allows_for, PRESENTATION[assuming].allows_for):
        return ""
    return "The difference may come from chance, or from the shape of the scores."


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
        source = "the model of the items puts the anchor's reliability at"
    elif Input.TOTALS_MODEL in needs and (model := result.model_based):
        reliability, bias = model.anchor_reliability.estimate, model.present_state_bias.estimate
        source = "the model puts the anchor's reliability at"
    elif Input.ANCHOR_RELIABILITY in needs:
        reliability, source = result.anchor_reliability, "the anchor's reliability is taken to be"
    clauses = {}
    if reliability is not None and reliability < _NOISY:
        clauses[Distortion.NOISY_ANCHOR] = f"{source} only {fixed(reliability)}"
    if bias >= CLEAR_BIAS:
        clauses[Distortion.PRESENT_STATE] = "the ratings show present-state bias"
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
    typical = f", among those with a typical baseline score (within {TYPICAL} SD of the mean)" if baselines else ""
    return f"Because two estimates disagreed, we counted the ratings of the patients near each{typical}."


def check_without_model(result: MicResult) -> str:
    """How many patients counted as changed near each of two estimates that disagree, if that can be told."""
    found, baselines = _near_each(result)
    if not found:
        return ""
    terms, whose = Terms.of(result), "The ratings themselves"
    if baselines:
        whose = f"The ratings of patients with a typical baseline score ({' to '.join(map(significant, baselines))})"
    counts = [_count_near(terms, method, nearby) for method, nearby in found.items()]
    from_half = {method: round(abs(nearby.proportion - 0.5), 2) for method, nearby in found.items()}
    closer = ""
    if len(set(from_half.values())) > 1:
        closer = f", and the proportion near the {terms.method(min(from_half, key=from_half.__getitem__))} is closer"
    return (
        f"{whose} give a check that needs no model. {' '.join(counts)} About half would be expected at the true "
        f"{terms.mic}{closer}. The check is rough, because measurement error moves both proportions towards the "
        f"overall {percent(result.proportion)}."
    )


def _count_near(terms: Terms, method: str, nearby: Nearby) -> str:
    return (
        f"Near the {terms.method(method)}, with {terms.observed(nearby.low, nearby.high)}, {nearby.changed:,} of "
        f"{nearby.n:,} ({percent(nearby.proportion)}) counted as {terms.counted_as[0]}."
    )
