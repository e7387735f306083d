"""From a study's patients to its estimates, its primary method and its findings."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from mic_core.intervals import Estimate
from mic_core.mic import findings as checks
from mic_core.mic import primary
from mic_core.mic.details.uses import share_of_unchanged
from mic_core.mic.evidence import Evidence
from mic_core.mic.findings import Finding, FindingCode
from mic_core.mic.methods import METHODS
from mic_core.mic.result import MicResult


def analyse(evidence: Evidence, notes: Iterable[Finding] = (), *, headline_only: bool = False) -> MicResult:
    """`notes` are findings from earlier steps. With `headline_only`, the other methods get no interval."""
    spec, summary = evidence.spec, evidence.summary
    values = {key: fit.value for key, fit in evidence.fits.items()}
    lead = primary.primary_method(values, spec.lead)
    estimates = {
        key: Estimate(spec.sign * fit.value) if headline_only and key != lead else evidence.estimate(key)
        for key, fit in evidence.fits.items()
    }
    unsuited = [key for key in values if not METHODS[key].suits_design(evidence)]
    sensitivity = primary.sensitivity_methods(values, lead, unsuited)
    needs_range = not (sensitivity or METHODS[lead].allows_for_error or summary.separated)

    findings = [
        *notes,
        *checks.summary_findings(summary, evidence.anchor_reliability, evidence.anchor_correlation.estimate),
        *checks.study_findings(evidence),
    ]
    if not headline_only:
        findings += checks.interval_findings(evidence, estimates)
    if spec.lead != lead:
        findings.append(Finding(FindingCode.NO_LEAD, {"wanted": spec.lead, "instead": lead}))
    result = MicResult(
        summary=summary,
        direction=spec.direction,
        estimates=estimates,
        headline_method=lead,
        sensitivity_methods=tuple(sensitivity),
        plausible_range=evidence.range_over_reliabilities if needs_range else None,
        anchor_reliability=evidence.anchor_reliability,
        findings=checks.by_urgency(findings),
        evidence=evidence,
    )
    return replace(result, findings=checks.by_urgency([*findings, *_findings_about_the_answer(result)]))


def _findings_about_the_answer(result: MicResult) -> Iterator[Finding]:
    """Of an estimate that is no MIC, only a wrong sign is worth a finding."""
    if not result.spec.is_state:
        yield from checks.sign_findings(
            result.estimates, result.headline_method, result.sensitivity_methods, result.spec.sign
        )
    if not result.has_mic:
        return
    yield from checks.disagreement_findings(result.headline, result.sensitivity)
    if result.detectability and abs(result.headline.estimate) < result.detectability.smallest:
        yield Finding(FindingCode.BELOW_DETECTABLE, {"smallest": result.detectability.smallest})
    if not np.isnan(threshold := result.threshold) and (share := share_of_unchanged(result.study, threshold)) >= 0.5:
        yield Finding(FindingCode.REACHED_BY_UNCHANGED, {"threshold": threshold, "share": share})
