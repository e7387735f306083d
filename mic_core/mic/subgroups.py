"""The same analysis within each subgroup, and the differences between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError, quoted
from mic_core.mic.analysis import analyse
from mic_core.mic.bootstrap import Estimate, part_of, with_interval
from mic_core.mic.counts import tabulate
from mic_core.mic.regression import Regression, fit_regression
from mic_core.mic.result import MicResult
from mic_core.mic.roc import area_under_curve
from mic_core.mic.scoring import compute_scores
from mic_core.mic.study import Study, anchor_answers, assemble_study
from mic_core.tables.columns import Categories, as_list, category_column
from mic_core.types import Progress

MOST_SUBGROUPS = 12

# Subgroups that a score sorts this well were almost surely cut from that score.
_CUT_FROM_SCORE_AUC = 0.98
_LEAST_TO_JUDGE_A_CUT = 10


@dataclass(frozen=True)
class Difference:
    """`subgroup` minus `reference`, on the user's scale."""

    subgroup: Any
    reference: Any
    method: str
    adjusted: Estimate
    predictive: Estimate
    at_lowest_reliability: Estimate | None
    """While the anchor's reliability is unknown: the same by the 2022 formula, at `lowest_reliability`."""
    lowest_reliability: float


@dataclass(frozen=True, eq=False)
class Subgroups:
    by: str
    left_out: tuple[Any, ...]
    results: dict[Any, MicResult]
    failures: dict[Any, str]
    """Why a subgroup has no result."""
    without_subgroup: int
    """Patients of the whole study with a gap or a left-out value in the column."""
    differences: tuple[Difference, ...]
    regression: Regression | None
    """Over the reference and the subgroups of `differences`, in that order."""


def compare_subgroups(
    table: pd.DataFrame, result: MicResult, *, by: str, leave_out: Iterable[Any] = (), progress: Progress | None = None
) -> Subgroups:
    """Repeat the analysis that gave `result` for each value of the column `by`, and compare each with the first.

    Values in `leave_out` count as gaps.
    """
    whole = result.study
    if len(table) != whole.flow.received:
        raise InputError("The table is not the one that the result came from.")
    left_out = (*as_list(leave_out), *as_list((whole.scoring.missing or {}).get(by, ())))
    groups = category_column(table, by, missing=left_out)
    _check_split(whole, by, groups)
    scores = compute_scores(table, whole.scoring)
    answers = anchor_answers(table, whole.anchoring.anchor, whole.scoring.missing)

    results, failures = {}, {}
    for code, name in enumerate(groups.values):
        try:
            results[name] = analyse(
                assemble_study(scores, answers, whole.scoring, whole.anchoring, groups.codes == code),
                result.resampling,
                anchor_reliability=result.anchor_reliability,
                score_reliability=None if result.reliability_is_alpha else result.score_reliability,
                progress=part_of(progress, code, len(groups.values)),
                stream=code + 1,
            )
        except InputError as error:
            failures[name] = error.message
    fitted = [name for name, part in results.items() if np.isfinite(part.slope)]
    return Subgroups(
        by=by,
        left_out=left_out,
        results=results,
        failures=failures,
        without_subgroup=int((groups.codes[whole.rows] < 0).sum()),
        differences=tuple(_difference(name, fitted[0], results[name], results[fitted[0]]) for name in fitted[1:]),
        regression=fit_regression([results[name] for name in fitted]) if len(fitted) > 1 else None,
    )


def _difference(name: Any, reference: Any, one: MicResult, other: MicResult) -> Difference:
    level = one.resampling.confidence_level

    def between(method: str) -> Estimate:
        draws = one.draws[method] - other.draws[method] if one.draws else None
        return with_interval(one.estimates[method].estimate - other.estimates[method].estimate, draws, level)

    lowest = max(part.summary.lowest_plausible_reliability for part in (one, other))
    at_lowest = None
    if one.anchor_reliability is None:
        (point, draws), (other_point, other_draws) = one.at_reliability(lowest), other.at_reliability(lowest)
        at_lowest = with_interval(point - other_point, draws - other_draws, level)
    method = one.headline_method
    return Difference(name, reference, method, between(method), between("predictive"), at_lowest, lowest)


def _check_split(study: Study, by: str, groups: Categories) -> None:
    codes = groups.codes[study.rows]
    if by == study.anchoring.anchor:
        raise InputError(f"The column {quoted(by)} is the anchor. Choose another column for the subgroups.")
    scores = {"change": study.scores.value}
    if study.scores.visits is not None:
        scores = {"baseline score": study.scores.visits[:, 0], "follow-up score": study.scores.visits[:, 1]} | scores
    cut_from = "score" if by in study.scoring.columns else None
    if cut_from is None and not 2 <= len(groups.values) <= MOST_SUBGROUPS:
        raise InputError(
            f"A split needs 2 to {MOST_SUBGROUPS} subgroups, and {quoted(by)} has {len(groups.values):,}. "
            "Choose another column."
        )
    large = [code for code, size in enumerate(np.bincount(codes[codes >= 0])) if size >= _LEAST_TO_JUDGE_A_CUT]
    for name, values in scores.items():
        if cut_from is None and len(large) > 1:
            pairs = ((np.isin(codes, pair), pair[0]) for pair in combinations(large, 2))
            areas = (area_under_curve(tabulate(values[rows], codes[rows] == first)) for rows, first in pairs)
            cut_from = name if all(max(area, 1 - area) >= _CUT_FROM_SCORE_AUC for area in areas) else None
    if cut_from:
        raise InputError(
            f"The subgroups of {quoted(by)} are cut from the observed {cut_from}. Such subgroups get different MICs "
            "even when every patient has the same one, through regression to the mean, so the split is no evidence. "
            "Split on something that was measured separately, such as a diagnosis or another severity scale."
        )
