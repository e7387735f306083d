"""What a reader should know before trusting a MIC. reports/mic/findings.py puts these into words."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

import numpy as np

from mic_core.intervals import Estimate, with_interval
from mic_core.mic.anchor.adequacy import correlation, is_weak
from mic_core.mic.classic.adjustments import Summary
from mic_core.mic.classic.roc import best_cutoffs
from mic_core.mic.details.reliability import items_against_rest
from mic_core.mic.evidence import Evidence
from mic_core.mic.study import Study
from mic_core.mic.totals import TotalsFit
from mic_core.patients.scoring import Scores
from mic_core.patients.visit_names import from_another_visit, pair_by_name
from mic_core.tables.columns import category_keys
from mic_core.types import Array

FITTED_PROPORTIONS = (0.2, 0.8)
"""The range of the simulations on which Terluin 2017 fitted its formula."""
SHARE_AT_LIMIT = 0.15
CLEAR_SKEW = 0.5
"""Measurement error hides skew: the skewed cells of the estimator comparison show about 0.8."""
SMALL_GROUP = 30
CLEAR_BIAS = 0.2
"""The least present-state bias, by the model, that is worth a finding."""

# A smaller lead of one correlation over another would not show in two decimals.
_CLEAR_LEAD = 0.01


class FindingCode(StrEnum):
    """What was found. Each equals its name in lower case, and the most urgent come first."""

    ITEMS_AGAINST_REST = auto()
    GROUPS_OUT_OF_ORDER = auto()
    UNSEEN_ANSWERS = auto()
    ANCHOR_FROM_OTHER_VISIT = auto()
    ITEMS_PAIRED_ODDLY = auto()
    NO_ITEM_LEVEL = auto()
    NO_SUBGROUPS = auto()
    NO_LEAD = auto()
    SEPARATION = auto()
    ENTRY_RULE = auto()
    DISAGREEMENT = auto()
    REACHED_BY_UNCHANGED = auto()
    WRONG_SIGN = auto()
    WEAK_ANCHOR = auto()
    RELIABILITY_TOO_LOW = auto()
    BASELINES_CUT_OFF = auto()
    SMALL_GROUP = auto()
    EXTREME_PROPORTION = auto()
    PRESENT_STATE_BIAS = auto()
    CEILING = auto()
    FLOOR = auto()
    SKEWED_CHANGE = auto()
    NO_MODEL_BASED = auto()
    NO_ALPHA = auto()
    UNKNOWN_ORDER = auto()
    BELOW_DETECTABLE = auto()
    NO_INTERVAL = auto()
    ROC_TIES = auto()
    UNUSABLE_RESAMPLES = auto()


@dataclass(frozen=True)
class Finding:
    """Something that a reader should know before trusting a result. `explain` puts it into words.

    Attributes
    ----------
    code : FindingCode
        What was found. It compares equal to text such as ``"weak_anchor"``.
    values : dict
        The figures behind it.
    """

    code: FindingCode
    values: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Finding({self.code.value!r}, {self.values})"


def by_urgency(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: list(FindingCode).index(finding.code)))


def summary_findings(
    summary: Summary, anchor_reliability: float | None, anchor_correlation: float
) -> Iterator[Finding]:
    """The findings that need only summary statistics, and so also apply to a published MIC."""
    if summary.separated:
        yield Finding(FindingCode.SEPARATION)
    if is_weak(anchor_correlation):
        yield Finding(FindingCode.WEAK_ANCHOR, {"correlation": anchor_correlation})
    if not FITTED_PROPORTIONS[0] <= summary.proportion <= FITTED_PROPORTIONS[1]:
        yield Finding(FindingCode.EXTREME_PROPORTION, {"proportion": summary.proportion})
    if anchor_reliability is not None and anchor_reliability < (least := summary.least_reliability):
        yield Finding(FindingCode.RELIABILITY_TOO_LOW, {"stated": anchor_reliability, "least": least})


def sign_findings(
    estimates: Mapping[str, Estimate], primary: str, sensitivity: Iterable[str], sign: int
) -> Iterator[Finding]:
    """Looks at the `primary` method and those of the `sensitivity` analysis."""
    if wrong := [key for key in (primary, *sensitivity) if sign * estimates[key].estimate < 0]:
        yield Finding(FindingCode.WRONG_SIGN, {"sign": sign, "methods": wrong, "headline": primary in wrong})


def disagreement_findings(primary: Estimate, sensitivity: Mapping[str, Estimate]) -> Iterator[Finding]:
    """If an estimate of the sensitivity analysis lies outside the primary's interval. The furthest is named."""
    outside = [
        key for key, other in sensitivity.items() if other.estimate < primary.low or other.estimate > primary.high
    ]
    if outside:
        furthest = max(outside, key=lambda key: abs(sensitivity[key].estimate - primary.estimate))
        yield Finding(FindingCode.DISAGREEMENT, {"method": furthest})


def study_findings(evidence: Evidence) -> Iterator[Finding]:
    """The findings that need each patient's data."""
    study, spec = evidence.study, evidence.spec
    if (smaller := int(min(study.changed.sum(), (~study.changed).sum()))) < SMALL_GROUP:
        yield Finding(FindingCode.SMALL_GROUP, {"size": smaller})
    standard = (study.scores.value - study.scores.value.mean()) / study.scores.value.std()
    skew = float(np.mean(standard * standard * standard))
    if not spec.is_state and abs(skew) > max(CLEAR_SKEW, 2.5 * np.sqrt(6 / study.n)):
        yield Finding(FindingCode.SKEWED_CHANGE, {"skew": skew})
    if len(ties := sorted((spec.sign * best_cutoffs(evidence.counts)[1]).tolist())) > 1:
        yield Finding(FindingCode.ROC_TIES, {"cutoffs": ties})
    if evidence.model and evidence.model.problem:
        yield Finding(FindingCode.NO_MODEL_BASED, {"problem": evidence.model.problem})
    if spec.has_entry_rule:
        yield Finding(FindingCode.ENTRY_RULE)
    if evidence.baselines_look_cut_off:
        yield Finding(FindingCode.BASELINES_CUT_OFF)
    yield from _item_findings(evidence)
    yield from _anchor_findings(study)
    if (visits := study.scores.visits) is not None:
        limits = list(_limit_findings(study.scores, visits))
        yield from limits
        if not spec.is_state:
            yield from _bias_findings(evidence, visits, has_limit=bool(limits))


def interval_findings(evidence: Evidence, estimates: Mapping[str, Estimate]) -> Iterator[Finding]:
    """Intervals that are withheld, and resamples that gave no estimate."""
    draws = {key: figures for key in estimates if (figures := evidence.draws(key)) is not None}
    if withheld := [key for key in draws if np.isnan(estimates[key].low)]:
        yield Finding(FindingCode.NO_INTERVAL, {"methods": withheld})
    if unusable := {key: count for key, values in draws.items() if (count := int(np.isnan(values).sum()))}:
        totals = {key: len(draws[key]) for key in unusable}
        yield Finding(FindingCode.UNUSABLE_RESAMPLES, {"counts": unusable, "of": totals})


def _item_findings(evidence: Evidence) -> Iterator[Finding]:
    spec, items = evidence.spec, evidence.study.scores.items
    if items is None:
        return
    if against := items_against_rest(items):
        yield Finding(FindingCode.ITEMS_AGAINST_REST, {"items": [spec.columns[item] for item in against]})
    first, second = (list(map(str, names)) for names in (spec.baseline, spec.follow_up))
    if pair_by_name(first, second) != second:
        yield Finding(FindingCode.ITEMS_PAIRED_ODDLY)
    if evidence.score_reliability is None and not spec.has_entry_rule:
        yield Finding(FindingCode.NO_ALPHA)


def at_limit(scores: Array, limit: float) -> Array:
    """Marks the scores that are at a floor or a ceiling, give or take the noise of single precision."""
    return np.isclose(scores, limit, rtol=1e-7, atol=0)


def _limit_findings(scores: Scores, visits: Array) -> Iterator[Finding]:
    for code, limit in zip((FindingCode.FLOOR, FindingCode.CEILING), scores.ends, strict=True):
        shares = at_limit(visits, limit).mean(axis=0)
        if shares.max() > max(SHARE_AT_LIMIT, 4 / len(visits)):
            visit = "follow-up" if shares.argmax() == len(shares) - 1 else "baseline"
            known = scores.limits is not None
            yield Finding(code, {"share": float(shares.max()), "limit": float(limit), "visit": visit, "known": known})


def _bias_findings(evidence: Evidence, visits: Array, *, has_limit: bool) -> Iterator[Finding]:
    """Present-state bias. A floor or a ceiling can give the same correlations, so the model must find it too."""
    study, model = evidence.study, evidence.model
    with_state = correlation(study.sign * visits[:, 1], study.changed)
    with_change = correlation(study.sign * (visits[:, 1] - visits[:, 0]), study.changed)
    bias = Estimate(np.nan)
    if isinstance(model, TotalsFit):
        bias = with_interval(model.present_state_bias, model.draws.get("present_state_bias"), 0.95)
    agreed = not has_limit if np.isnan(bias.estimate) else bias.estimate >= CLEAR_BIAS and not bias.low <= 0
    if agreed and with_state > with_change + _CLEAR_LEAD:
        yield Finding(FindingCode.PRESENT_STATE_BIAS, {"follow_up": with_state, "change": with_change})


def _anchor_findings(study: Study) -> Iterator[Finding]:
    """Signs that the wrong anchor or the wrong groups were chosen."""
    spec, answers, change = study.spec, study.answers, study.oriented
    later = spec.follow_up or spec.score
    if later and from_another_visit(str(spec.anchor), str(later[0])):
        yield Finding(FindingCode.ANCHOR_FROM_OTHER_VISIT, {"anchor": spec.anchor, "follow_up": later[0]})
    if study.ordered_answers is None:
        yield Finding(FindingCode.UNKNOWN_ORDER)
    named = [*spec.changed, *spec.unchanged]
    unseen = [value for value, key in zip(named, category_keys(named), strict=True) if key not in answers.keys]
    if unseen and study.flow.left_out:
        yield Finding(FindingCode.UNSEEN_ANSWERS, {"answers": unseen})
    sizes = np.bincount(answers.codes[~study.changed])
    means = np.bincount(answers.codes[~study.changed], change[~study.changed]) / np.maximum(sizes, 1)
    error = change.std() * np.sqrt(1 / np.maximum(sizes, 1) + 1 / study.changed.sum())
    if order := study.ordered_answers:
        # For an answer that lies past the cut on the scale, any lead over the changed group is enough.
        cut = min(map(order.index, study.group_answers[0]))
        error[[code for code in order[cut:] if code in study.group_answers[1]]] = 0
    if len(ahead := np.flatnonzero((sizes > 0) & (means > change[study.changed].mean() + 2 * error))):
        yield Finding(FindingCode.GROUPS_OUT_OF_ORDER, {"answers": [answers.values[code] for code in ahead]})
