"""When the leading estimate and the 2017 one differ: why, and what patients' own answers show near each."""

from mic_core.errors import listed, plain, significant
from mic_core.mic.details.nearby import Nearby, near_both
from mic_core.mic.findings import CLEAR_BIAS, FindingCode
from mic_core.mic.headline import LITERATURE
from mic_core.mic.methods import METHODS
from mic_core.mic.result import MicResult
from mic_core.reports.mic.terms import Terms
from mic_core.reports.numbers import fixed, percent

_NOISY = 0.85
_FEWEST_NEARBY = 5


def disagreement(result: MicResult, method: str) -> str:
    """That the two intervals do not overlap, and why."""
    terms = Terms.of(result)
    start = f"The intervals of the {terms.method(method)} and the {terms.method(LITERATURE)} do not overlap."
    return f"{start} {why_different(result, method)}"


def why_different(result: MicResult, method: str) -> str:
    """Why this method gives another estimate than the 2017 formula."""
    terms = Terms.of(result)
    if method == "minimal_change":
        return "The first is the mean change within one answer, and the second is the boundary between two answers."
    if method in ("roc", "predictive"):
        changed = terms.groups[0].lower()
        return f"Only the second is corrected for the {percent(result.proportion)} who counted as {changed}."
    causes = [*_about_the_anchor(result, method), *(_about_the_scores(result) if METHODS[method].is_model else ())]
    if causes:
        assumes = "The 2017 formula assumes that the anchor has no error"
        assumes += ", and that scores are normally distributed" if METHODS[method].is_model else ""
        return f"{assumes}. Here {listed(causes)}."
    if METHODS[method].is_model:
        return "The anchor seems to be good, so the difference may come from chance or from uneven steps in the scale."
    return "The two formulas were fitted to different simulations."


def _about_the_anchor(result: MicResult, method: str) -> list[str]:
    reliability, bias = result.anchor_reliability, 0.0
    if method == "latent" and result.latent:
        reliability, bias = result.latent.anchor_reliability, result.latent.present_state_bias
    elif METHODS[method].is_model and (model := result.model_based):
        reliability, bias = model.anchor_reliability.estimate, model.present_state_bias.estimate
    causes = []
    if reliability is not None and reliability < _NOISY:
        causes.append(f"the anchor has an estimated reliability of {fixed(reliability)}")
    if bias >= CLEAR_BIAS:
        causes.append(f"{'it' if causes else 'the anchor'} partly reflects how patients feel at follow-up")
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
    terms, methods = Terms.of(result), (finding.values["method"], LITERATURE)
    found, baselines = near_both(result.study, *(result.estimates[method].estimate for method in methods))
    if not all(nearby and nearby.n >= _FEWEST_NEARBY for nearby in found):
        return ""
    whose = "Patients' own answers"
    if baselines:
        whose = f"The answers of patients with a typical baseline score ({' to '.join(map(significant, baselines))})"
    counts = [_count_near(terms, method, nearby) for method, nearby in zip(methods, found, strict=True) if nearby]
    return (
        f"{whose} give a check that needs no model. {' '.join(counts)} At the true {terms.mic}, the proportion would "
        "be about half, although measurement error draws both figures towards that of the whole study."
    )


def _count_near(terms: Terms, method: str, nearby: Nearby) -> str:
    return (
        f"Near the {terms.method(method)}, with {terms.observed(nearby.low, nearby.high)}, {nearby.changed:,} of "
        f"{nearby.n:,} ({percent(nearby.proportion)}) counted as {terms.groups[0].lower()}."
    )
