"""From a study's patients to its estimates, its headline and its findings."""

from collections.abc import Iterable
from dataclasses import replace

from mic_core.intervals import Estimate
from mic_core.mic import findings as checks
from mic_core.mic import headline as rule
from mic_core.mic.evidence import Evidence
from mic_core.mic.findings import Finding, FindingCode
from mic_core.mic.result import MicResult


def analyse(evidence: Evidence, notes: Iterable[Finding] = (), *, headline_only: bool = False) -> MicResult:
    """`notes` are findings from earlier steps. With `headline_only`, the other methods get no interval."""
    spec, summary = evidence.spec, evidence.summary
    values = {key: fit.value for key, fit in evidence.fits.items()}
    lead = rule.headline_of(evidence, spec.lead)
    estimates = {
        key: Estimate(spec.sign * fit.value) if headline_only and key != lead else evidence.estimate(key)
        for key, fit in evidence.fits.items()
    }
    unknown_anchor = lead == rule.LITERATURE and evidence.anchor_reliability is None
    span = rule.plausible_range(summary, evidence.resampled, spec.confidence_level) if unknown_anchor else None

    findings = [
        *notes,
        *checks.summary_findings(summary, evidence.anchor_reliability),
        *checks.study_findings(evidence),
    ]
    if not headline_only:
        findings += checks.interval_findings(evidence, estimates)
    if not spec.is_state:
        findings += checks.sign_findings(estimates, lead, spec.sign)
    if spec.lead not in (None, lead):
        findings.append(Finding(FindingCode.NO_LEAD, {"wanted": spec.lead, "instead": lead}))

    result = MicResult(
        summary=summary,
        direction=spec.direction,
        estimates=estimates,
        headline_method=lead,
        plausible_range=span,
        anchor_reliability=evidence.anchor_reliability,
        findings=checks.by_urgency(findings),
        evidence=evidence,
    )
    if result.doubt is None and result.detectability and values[lead] < result.detectability.smallest:
        findings.append(Finding(FindingCode.BELOW_DETECTABLE, {"smallest": result.detectability.smallest}))
    if not result.cannot_tell:
        findings += checks.disagreement_findings(estimates, result.compared_method)
    if result.doubt is rule.Doubt.UNRELATED:
        # An estimate that rests on noise can have either sign.
        findings = [finding for finding in findings if finding.code != FindingCode.WRONG_SIGN]
    return replace(result, findings=checks.by_urgency(findings))
