"""The adjustments, from a paper's summary statistics alone."""

from mic_core.checks import check_between, check_number, check_positive, check_reliability
from mic_core.mic.bootstrap import Estimate
from mic_core.mic.findings import by_urgency, sign_findings, summary_findings
from mic_core.mic.headline import choose_headline, plausible_range
from mic_core.mic.result import Estimates
from mic_core.mic.summary import Summary
from mic_core.specs.study import orientation


def adjust_published(
    predictive: float,
    *,
    sd_change: float,
    correlation: float,
    proportion: float,
    higher_is_better: bool,
    direction: str = "improvement",
    anchor_reliability: float | None = None,
) -> Estimates:
    """Adjust a predictive MIC, given with its sign on the paper's own scale.

    `correlation` is the size of the point-biserial correlation between change and the two-group anchor.
    """
    summary = Summary(
        check_number(predictive, "predictive MIC"),
        check_positive(sd_change, "SD of change"),
        check_between(correlation, "size of the correlation between change and anchor", 0, 1, ends="()"),
        check_between(proportion, "proportion changed", 0, 1, ends="()"),
        orientation(higher_is_better, direction),
    )
    values = {"predictive": summary.predictive, "adjusted": summary.adjusted}
    if anchor_reliability is not None:
        values["reliability_adjusted"] = summary.reliability_adjusted(
            check_reliability(anchor_reliability, "anchor reliability")
        )
    estimates, lead = {key: Estimate(value) for key, value in values.items()}, choose_headline(values, 0)
    findings = by_urgency(
        [*summary_findings(summary, anchor_reliability), *sign_findings(estimates, lead, summary.sign)]
    )
    span = plausible_range(summary) if anchor_reliability is None else None
    return Estimates(summary, direction, estimates, lead, span, anchor_reliability, findings)
