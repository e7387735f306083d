"""The statistics that reviewers ask for, beside the MIC."""

import numpy as np
from scipy.stats import rankdata

from mic_core.intervals import Estimate, correlation_interval, with_interval
from mic_core.mic.classic.coverage import auc_interval_holds, mean_interval_holds
from mic_core.mic.classic.roc import accuracy_at
from mic_core.mic.findings import at_limit, correlation
from mic_core.mic.result import MicResult
from mic_core.mic.study import Study


def visit_names(study: Study) -> list[str]:
    """The keys of the visits that have a score."""
    return [] if study.scores.visits is None else ["score"] if study.spec.is_state else ["baseline", "follow_up"]


def score_statistics(result: MicResult) -> dict[str, float]:
    """Each visit, the change, and the distribution-based figures, which are in points whatever the change is in.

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
        statistics["half_sd"] = sd / 2
        if result.detectability:
            statistics |= {"sem": result.detectability.sem, "sdc": result.detectability.smallest}
        statistics["effect_size"] = change.mean() / sd
    return statistics | ({"srm": change.mean() / change.std(ddof=1)} if np.ptp(change) else {})


def anchor_statistics(result: MicResult) -> dict[str, Estimate]:
    """How well the anchor and the score agree. Correlations are signed so that agreement is positive."""
    study, evidence, level = result.study, result.evidence, result.spec.confidence_level
    statistics = {"proportion": Estimate(result.proportion), "log_odds": Estimate(result.summary.log_odds)}
    draws = evidence.resampled.get("auc") if auc_interval_holds(evidence.counts) else None
    statistics |= {"correlation": result.anchor_correlation, "auc": with_interval(result.auc, draws, level)}
    if result.doubt is None:
        sensitivity, specificity = accuracy_at(evidence.counts, study.sign * result.headline.estimate)
        statistics |= {"sensitivity": Estimate(sensitivity), "specificity": Estimate(specificity)}
    if study.ordered_answers is None:
        return statistics
    places = np.zeros(len(study.answers.values))
    places[study.answer_order] = range(len(study.answer_order))
    ranks = rankdata(places[study.answers.codes])
    scores = {} if study.spec.is_state else {"change": study.scores.value}
    if study.scores.visits is not None:
        scores |= dict(zip(visit_names(study), study.scores.visits.T, strict=True))
    for name, values in scores.items():
        statistics[f"spearman_{name}"] = _fisher(correlation(rankdata(study.sign * values), ranks), study.n, level)
    return statistics


def _fisher(r: float, n: int, level: float) -> Estimate:
    """A rank correlation, with Fisher's interval widened by the factor 1 + r² / 2 in its variance."""
    if not mean_interval_holds(n) or abs(r) >= 1:
        return Estimate(r)
    return correlation_interval(r, n, level, 1 + r * r / 2)
