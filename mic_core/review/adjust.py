"""The adjustments, from a paper's summary statistics alone."""

import math

from scipy.special import ndtri

from mic_core.checks import check_between, check_number, check_positive, check_reliability
from mic_core.errors import InputError, plain
from mic_core.intervals import Estimate
from mic_core.mic.classic.adjustments import Summary
from mic_core.mic.findings import by_urgency, sign_findings, summary_findings
from mic_core.mic.primary import range_over_reliabilities, sensitivity_methods
from mic_core.mic.result import Estimates
from mic_core.specs.study import DEFAULT_METHOD, orientation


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
    """Adjust a published MIC for the proportion of patients who changed, from the paper's table alone.

    Parameters
    ----------
    predictive : float
        The predictive MIC, as follow-up minus baseline: negative for a fall. An ROC MIC is a rough stand-in.
    sd_change : float
        Of all patients together, not of one group.
    correlation : float
        Point-biserial, of change with the two-group anchor. Give its size, or the negative value that papers print for
        a score that falls.
    proportion : float
        The share of patients in the changed group, from 0 to 1.
    higher_is_better : bool
        Which way the score runs.
    direction : {"improvement", "deterioration"}
        What the changed group did.
    anchor_reliability : float, optional
        With it the 2022 formula is the sensitivity analysis. Without it, `plausible_range` is.

    Returns
    -------
    Estimates
        Its `headline` is by the 2017 formula. Report its `sensitivity` or `plausible_range` too. Summary statistics
        give no confidence interval.

    See Also
    --------
    adjust_review : Many papers at once, also from group means or an AUC.

    Examples
    --------
    >>> paper = adjust_published(15.6, sd_change=19.3, correlation=0.36, proportion=0.825, higher_is_better=True)
    >>> round(paper.headline.estimate, 1)
    11.8
    """
    sign, size = orientation(higher_is_better, direction), abs(check_number(correlation, "correlation"))
    if correlation < 0 and not may_fall(higher_is_better, direction):
        raise InputError(
            f"The correlation is {plain(correlation)}, yet improvement is a rise in this score. Check which way is "
            "better. If the paper only numbers its anchor the other way round, leave out the minus sign."
        )
    summary = Summary(
        check_number(predictive, "predictive MIC"),
        check_positive(sd_change, "SD of change"),
        check_between(size, "size of the correlation between change and anchor", 0, 1, ends="()"),
        _check_proportion(proportion),
        sign,
    )
    values = {"predictive": summary.predictive, "adjusted": summary.adjusted}
    if anchor_reliability is not None:
        values["reliability_adjusted"] = summary.reliability_adjusted(
            check_reliability(anchor_reliability, "anchor reliability")
        )
    estimates = {key: Estimate(value) for key, value in values.items()}
    sensitivity = sensitivity_methods(values, DEFAULT_METHOD)
    findings = [
        *summary_findings(summary, anchor_reliability, summary.correlation),
        *sign_findings(estimates, DEFAULT_METHOD, sensitivity, summary.sign),
    ]
    return Estimates(
        summary=summary,
        direction=direction,
        estimates=estimates,
        headline_method=DEFAULT_METHOD,
        sensitivity_methods=tuple(sensitivity),
        plausible_range=None if sensitivity else range_over_reliabilities(summary),
        anchor_reliability=anchor_reliability,
        findings=by_urgency(findings),
    )


def may_fall(higher_is_better: bool, direction: str) -> bool:
    """Whether a paper can print negative figures. A rise on a higher-is-better score is positive by any convention."""
    return not higher_is_better or direction != "improvement"


def correlation_from_means(changed: float, others: float, sd_change: float, proportion: float) -> float:
    """The point-biserial correlation from each group's mean change, short of a factor sqrt(n / (n - 1))."""
    share = _check_proportion(proportion)
    correlation = (changed - others) * math.sqrt(share * (1 - share)) / check_positive(sd_change, "SD of change")
    if correlation == 0:
        raise InputError("Both groups have the same mean change, so no amount of change tells them apart.")
    if abs(correlation) >= 1:
        raise InputError(
            f"Group means of {plain(changed)} and {plain(others)} are too far apart for an SD of {plain(sd_change)}. "
            "The SD must be that of all patients together, and not a standard error or one group's."
        )
    return correlation


def correlation_from_auc(auc: float, proportion: float) -> float:
    """The point-biserial correlation from the area under the ROC curve, for normal groups of equal spread."""
    share, gap = _check_proportion(proportion), math.sqrt(2) * ndtri(check_between(auc, "AUC", 0.5, 1, ends="()"))
    return float(gap / math.sqrt(gap**2 + 1 / (share * (1 - share))))


def _check_proportion(proportion: float) -> float:
    return check_between(proportion, "proportion changed", 0, 1, ends="()")
