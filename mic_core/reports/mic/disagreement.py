"""When the sensitivity analysis departs from the primary estimate: why, and what the ratings show near each."""

from mic_core.errors import listed, plain, significant
from mic_core.mic.details.nearby import Nearby, near_both
from mic_core.mic.findings import CLEAR_BIAS, FindingCode
from mic_core.mic.methods import METHODS
from mic_core.mic.result import MicResult
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import fixed, percent
from mic_core.specs.study import DEFAULT_METHOD

_NOISY = 0.85
_ABOUT_HALF = 0.05
_FEWEST_NEARBY = 5


def disagreement(result: MicResult, method: str) -> str:
    """That this method's estimate lies outside the primary's interval, and why."""
    terms = Terms.of(result)
    start = f"The {terms.method(method)} lies outside the interval of the {terms.method(result.headline_method)}."
    return f"{start} {why_different(result, method)}"


def why_different(result: MicResult, method: str) -> str:
    """What in these data can part the primary estimate from this one of the sensitivity analysis."""
    allowing, assuming = result.headline_method, method
    if not METHODS[allowing].allows_for_error:
        allowing, assuming = assuming, allowing
    terms, causes = Terms.of(result), _about_the_anchor(result, allowing)
    if METHODS[assuming].allows_for_error:
        return "Both allow for error in the anchor, but in different ways."
    if assuming == "minimal_change":
        return "A mean describes the typical patient with one rating, and the other method the border between ratings."
    if assuming != DEFAULT_METHOD and abs(result.proportion - 0.5) > _ABOUT_HALF:
        causes.append("the anchor's two groups are unequal")
    if METHODS[allowing].is_model:
        causes += _about_the_scores(result)
    if not causes:
        return "The anchor seems to be good, so the difference may come from chance or from the shape of the scores."
    return f"Here {listed(causes)}, which the {terms.method(assuming)} does not allow for."


def _about_the_anchor(result: MicResult, method: str) -> list[str]:
    reliability, bias = result.anchor_reliability, 0.0
    if method == "latent" and result.latent:
        reliability, bias = result.latent.anchor_reliability, result.latent.present_state_bias
    elif METHODS[method].is_model and (model := result.model_based):
        reliability, bias = model.anchor_reliability.estimate, model.present_state_bias.estimate
    causes = []
    if reliability is not None and reliability < _NOISY:
        causes.append(f"the anchor's reliability is only about {fixed(reliability)}")
    if bias >= CLEAR_BIAS:
        causes.append("the ratings partly reflect the patient's state at follow-up")
    if result.entry and method == "model_based":
        causes.append("an entry rule cut off the baseline scores")
    return causes


def _about_the_scores(result: MicResult) -> list[str]:
    causes = [
        f"scores crowd at the {code} of {plain(finding.values['limit'])}"
        for code in (FindingCode.CEILING, FindingCode.FLOOR)
        if (finding := result.finding(code))
    ]
    return causes + (["change is skewed"] if result.finding(FindingCode.SKEWED_CHANGE) else [])


def check_without_model(result: MicResult) -> str:
    """How many patients counted as changed near each of two estimates that disagree.

    It is empty if they agree, or if the scale is too coarse for each to have its own patients.
    """
    if (finding := result.finding(FindingCode.DISAGREEMENT)) is None:
        return ""
    terms, methods = Terms.of(result), (result.headline_method, finding.values["method"])
    found, baselines = near_both(result.study, *(result.estimates[method].estimate for method in methods))
    if not all(nearby and nearby.n >= _FEWEST_NEARBY for nearby in found):
        return ""
    whose = "The ratings themselves"
    if baselines:
        whose = f"The ratings of patients with a typical baseline score ({' to '.join(map(significant, baselines))})"
    counts = [_count_near(terms, method, nearby) for method, nearby in zip(methods, found, strict=True) if nearby]
    return (
        f"{whose} give a check that needs no model. {' '.join(counts)} At the true {terms.mic}, the proportion would "
        "be about half, although measurement error draws both figures towards that of the whole study."
    )


def _count_near(terms: Terms, method: str, nearby: Nearby) -> str:
    return (
        f"Near the {terms.method(method)}, with {terms.observed(nearby.low, nearby.high)}, {nearby.changed:,} of "
        f"{nearby.n:,} ({percent(nearby.proportion)}) counted as {terms.counted_as[0]}."
    )
