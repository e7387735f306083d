"""The statistics that reviewers ask for, beside the MIC."""

import numpy as np

from mic_core.intervals import Estimate, correlation_interval, with_interval
from mic_core.mic.anchor.adequacy import rank_correlation
from mic_core.mic.classic.coverage import auc_interval_holds
from mic_core.mic.findings import at_limit
from mic_core.mic.result import MicResult
from mic_core.mic.study import Study


def visit_names(study: Study) -> list[str]:
    """The keys of the visits that have a score."""
    return [] if study.scores.visits is None else ["score"] if study.spec.is_state else ["baseline", "follow_up"]


def score_statistics(result: MicResult) -> dict[str, float]:
    """Each visit, the change, and the effect sizes, which are in points whatever the change is in.

    Missing scores are counted among all the selected rows, and the rest among the patients who were analysed.
    """
    statistics: dict[str, float] = {}
    study = result.study
    visits, everyone = study.scores.visits, study.selection.scores.visits
    if visits is not None and everyone is not None:
        floor, ceiling = study.scores.ends
        missing = np.isnan(everyone[~study.selection.repeats]).sum(axis=0)
        for name, scores, gaps in zip(visit_names(study), visits.T, missing, strict=True):
            statistics |= {f"mean_{name}": scores.mean(), f"sd_{name}": scores.std(ddof=1), f"missing_{name}": gaps}
            statistics |= {
                f"floor_{name}": at_limit(scores, floor).mean(),
                f"ceiling_{name}": at_limit(scores, ceiling).mean(),
            }
    if study.spec.is_state:
        return statistics
    statistics |= {"mean_change": study.scores.value.mean(), "sd_change": result.sd_change}
    change = study.scores.value if visits is None else visits[:, 1] - visits[:, 0]
    if (sd := statistics.get("sd_baseline", 0)) > 0:
        statistics["effect_size"] = change.mean() / sd
    return statistics | ({"srm": change.mean() / change.std(ddof=1)} if np.ptp(change) else {})


def anchor_statistics(result: MicResult) -> dict[str, Estimate]:
    """How well the anchor and the score agree. Correlations are signed so that agreement is positive."""
    study, evidence, level = result.study, result.evidence, result.spec.confidence_level
    statistics = {"spearman": result.anchor_correlation}
    visits = study.selection.scores.visits
    if visits is not None and not study.spec.is_state:
        statistics["spearman_baseline"] = rank_correlation(study, visits[:, 0])
        statistics["spearman_follow_up"] = rank_correlation(study, visits[:, 1])
    draws = evidence.resampled.get("auc") if auc_interval_holds(evidence.counts) else None
    return statistics | {
        "auc": with_interval(result.auc, draws, level),
        "proportion": Estimate(result.proportion),
        "log_odds": Estimate(result.summary.log_odds),
        "correlation": correlation_interval(result.correlation, result.n, level),
    }
