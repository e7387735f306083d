"""What a reader should know before trusting an MIC. The report package puts these into words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mic_core.mic.estimators import Batch
from mic_core.mic.reliability import items_against_rest
from mic_core.mic.study import Study
from mic_core.mic.summary import Summary
from mic_core.tables.columns import category_keys
from mic_core.tables.suggest import from_another_visit, pair_by_name
from mic_core.types import Array

WEAK_CORRELATION = 0.3
FITTED_PROPORTIONS = (0.2, 0.8)
"""The range of the simulations on which Terluin 2017 fitted its formula."""
SHARE_AT_LIMIT = 0.15
CLEAR_SKEW = 0.5
"""Measurement error hides skew: the skewed cells of the estimator comparison show about 0.8."""
SMALL_GROUP = 30

# A smaller lead of one correlation over another would not show in two decimals.
_CLEAR_LEAD = 0.01


@dataclass(frozen=True)
class Finding:
    code: str
    values: dict[str, Any] = field(default_factory=dict)


def summary_findings(summary: Summary, headline: float, anchor_reliability: float | None) -> list[Finding]:
    found = []
    if summary.sign * headline < 0 or summary.sign * summary.adjusted < 0:
        found.append(Finding("wrong_sign", {"sign": summary.sign, "headline": summary.sign * headline < 0}))
    if summary.correlation < WEAK_CORRELATION:
        found.append(Finding("weak_anchor", {"correlation": summary.correlation}))
    if not FITTED_PROPORTIONS[0] <= summary.proportion <= FITTED_PROPORTIONS[1]:
        found.append(Finding("extreme_proportion", {"proportion": summary.proportion}))
    if anchor_reliability is not None and anchor_reliability < summary.least_reliability:
        found.append(Finding("reliability_too_low", {"stated": anchor_reliability, "least": summary.least_reliability}))
    return found


def study_findings(study: Study) -> Iterator[Finding]:
    change, visits = study.scores.value, study.scores.visits
    if (smaller := int(min(study.changed.sum(), (~study.changed).sum()))) < SMALL_GROUP:
        yield Finding("small_group", {"size": smaller})
    skew = float(np.mean(((change - change.mean()) / change.std()) ** 3))
    if abs(skew) > max(CLEAR_SKEW, 2.5 * np.sqrt(6 / study.n)):
        yield Finding("skewed_change", {"skew": skew})
    if study.scores.items is not None and (against := items_against_rest(study.scores.items)):
        yield Finding("items_against_rest", {"items": [study.scoring.baseline[item] for item in against]})
    first, second = (list(map(str, names)) for names in (study.scoring.baseline, study.scoring.follow_up))
    if pair_by_name(first, second) != second:
        yield Finding("items_paired_oddly")
    yield from _anchor_findings(study)
    if visits is None:
        return
    for code, limit in (("floor", visits.min()), ("ceiling", visits.max())):
        shares = (visits == limit).mean(axis=0)
        if shares.max() > max(SHARE_AT_LIMIT, 4 / study.n):
            visit = ("baseline", "follow-up")[shares.argmax()]
            yield Finding(code, {"share": float(shares.max()), "limit": float(limit), "visit": visit})
    with_state, with_change = (_correlation(study.sign * score, study.changed) for score in (visits[:, 1], change))
    if with_state > with_change + _CLEAR_LEAD:
        yield Finding("present_state_bias", {"follow_up": with_state, "change": with_change})


def _anchor_findings(study: Study) -> Iterator[Finding]:
    """Signs that the wrong anchor or the wrong groups were chosen."""
    anchoring, answers, change = study.anchoring, study.answers, study.oriented_change
    if study.scoring.follow_up and from_another_visit(str(anchoring.anchor), str(study.scoring.follow_up[0])):
        yield Finding("anchor_from_other_visit", {"anchor": anchoring.anchor, "follow_up": study.scoring.follow_up[0]})
    named = [*anchoring.changed, *anchoring.unchanged]
    unseen = [value for value, key in zip(named, category_keys(named), strict=True) if key not in answers.keys]
    if unseen and study.flow.left_out:
        yield Finding("unseen_answers", {"answers": unseen})
    sizes = np.bincount(answers.codes[~study.changed])
    means = np.bincount(answers.codes[~study.changed], change[~study.changed]) / np.maximum(sizes, 1)
    error = change.std() * np.sqrt(1 / np.maximum(sizes, 1) + 1 / study.changed.sum())
    if len(ahead := np.flatnonzero((sizes > 0) & (means > change[study.changed].mean() + 2 * error))):
        yield Finding("groups_out_of_order", {"answers": [answers.values[code] for code in ahead]})


def resampling_findings(draws: Batch) -> Iterator[Finding]:
    unusable = {key: count for key, values in draws.items() if (count := int((~np.isfinite(values)).sum()))}
    if unusable:
        yield Finding("unusable_resamples", {"counts": unusable, "of": {key: len(draws[key]) for key in unusable}})


def _correlation(x: Array, y: Array) -> float:
    return float(np.corrcoef(x, y)[0, 1]) if np.ptp(x) else 0.0
