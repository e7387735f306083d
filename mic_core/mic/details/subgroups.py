"""The same analysis within each subgroup, and the differences between them."""

from itertools import combinations
from typing import Any

import numpy as np

from mic_core.errors import InputError, listed, quoted
from mic_core.intervals import Estimate, with_interval
from mic_core.mic.analysis import analyse
from mic_core.mic.anchor.neighbours import find_neighbours
from mic_core.mic.classic.counts import tabulate
from mic_core.mic.classic.roc import area_under_curves
from mic_core.mic.details.regression import fit_regression
from mic_core.mic.entry_rule import entry_rule_of, looks_cut_off
from mic_core.mic.evidence import Evidence
from mic_core.mic.methods.reliability_adjusted import reliability_adjusted
from mic_core.mic.primary import primary_method, with_fewer_inputs
from mic_core.mic.result import Difference, MicResult, Subgroups
from mic_core.mic.study import Study, select_study
from mic_core.progress import part_of
from mic_core.specs.study import DEFAULT_METHOD
from mic_core.tables.columns import Categories, category_column, category_keys, natural_order
from mic_core.types import Progress

MOST_SUBGROUPS = 12

# Subgroups that a score sorts this well were almost surely cut from that score.
_CUT_FROM_SCORE_AUC = 0.98
_LEAST_TO_JUDGE_A_CUT = 10


def split_study(whole: Study, anchor_reliability: float | None, progress: Progress | None = None) -> Subgroups:
    """Split by the spec's `subgroup`. Each part is given the whole study's anchor reliability, as a fixed number."""
    spec, by = whole.spec, whole.spec.subgroup
    if by is None:
        raise InputError("Choose the column to split by.")
    groups = category_column(whole.selection.table.frame, by, missing=(*spec.leave_out, *spec.missing.get(by, ())))
    _check_split(whole, by, groups)
    part = with_fewer_inputs(spec, anchor_reliability=anchor_reliability, item_level=False, subgroup=None)
    if not spec.is_state:
        part = part.replace(minimal=find_neighbours(whole).minimal)
    if rule := entry_rule_of(whole):
        # If the user knows no limit, the edge of the whole study's baselines serves every subgroup.
        part = part.replace(entry_limit=rule.limit)
    elif not looks_cut_off(whole):
        # A subgroup's baselines can look cut off by chance, and the whole study's are the better guide.
        part = part.replace(entry_rule=False)
    results, failures = {}, {}
    for place, code in enumerate(natural_order(groups)):
        try:
            study = select_study(whole.selection, part, groups.codes == code)
            evidence = Evidence(study, stream=place + 1, progress=part_of(progress, place, len(groups.values)))
            results[groups.values[code]] = analyse(evidence)
        except InputError as error:
            failures[groups.values[code]] = error.message
    fitted = _reference_first([name for name, part in results.items() if not part.summary.separated], spec.reference)
    return Subgroups(
        by=by,
        results=results,
        failures=failures,
        without_subgroup=int((groups.codes[whole.rows] < 0).sum()),
        differences=tuple(_difference(name, fitted[0], results[name], results[fitted[0]]) for name in fitted[1:]),
        regression=fit_regression([results[name].evidence for name in fitted]) if len(fitted) > 1 else None,
    )


def _reference_first(names: list[Any], reference: Any) -> list[Any]:
    if reference is None:
        return names
    wanted, keys = category_keys([reference])[0], category_keys(names)
    if wanted not in keys:
        raise InputError(
            f"The reference {quoted(reference)} is not a subgroup with a result. Those are "
            f"{listed(map(quoted, names), most=MOST_SUBGROUPS) or 'none'}."
        )
    return sorted(names, key=lambda name: keys[names.index(name)] != wanted)


def _difference(name: Any, reference: Any, one: MicResult, other: MicResult) -> Difference:
    """Compare two subgroups by the same method. The difference has an interval only if both estimates do."""
    level, pair = one.spec.confidence_level, (one, other)
    gaps = {key: estimate.estimate - other.estimates[key].estimate for key, estimate in one.estimates.items()}

    def certain(key: str) -> bool:
        return not any(np.isnan(part.estimates[key].low) for part in pair)

    def between(key: str) -> Estimate:
        return with_interval(gaps[key], one.draws[key] - other.draws[key] if certain(key) else None, level)

    method = primary_method(gaps, one.spec.lead)
    lowest = max(part.summary.lowest_plausible_reliability for part in pair)
    in_doubt = not (one.has_mic and other.has_mic)
    shared = [] if in_doubt else [key for key in one.sensitivity_methods if key in other.sensitivity_methods]
    at_lowest = None
    if not (in_doubt or shared) and certain(DEFAULT_METHOD):
        first, second = (part.spec.sign * reliability_adjusted(part.evidence.resampled, lowest) for part in pair)
        gap = one.summary.reliability_adjusted(lowest) - other.summary.reliability_adjusted(lowest)
        at_lowest = with_interval(gap, first - second, level)
    return Difference(
        subgroup=name,
        reference=reference,
        method=method,
        headline=Estimate(np.nan) if in_doubt else between(method),
        sensitivity={key: between(key) for key in shared},
        adjusted=between(DEFAULT_METHOD),
        predictive=between("predictive"),
        at_lowest_reliability=at_lowest,
        lowest_reliability=lowest,
        in_doubt=in_doubt,
    )


def _check_split(study: Study, by: str, groups: Categories) -> None:
    codes = groups.codes[study.rows]
    if by == study.spec.anchor:
        raise InputError(f"The column {quoted(by)} is the anchor. Choose another column for the subgroups.")
    scores = {"score" if study.spec.is_state else "change": study.scores.value}
    if study.scores.visits is not None and not study.spec.is_state:
        scores = {"baseline score": study.scores.visits[:, 0], "follow-up score": study.scores.visits[:, 1]} | scores
    cut_from = "score" if by in study.spec.columns else None
    if cut_from is None and not 2 <= len(groups.values) <= MOST_SUBGROUPS:
        raise InputError(
            f"A split needs 2 to {MOST_SUBGROUPS} subgroups, and {quoted(by)} has {len(groups.values):,}. "
            "Choose another column."
        )
    large = [code for code, size in enumerate(np.bincount(codes[codes >= 0])) if size >= _LEAST_TO_JUDGE_A_CUT]
    for name, values in scores.items():
        if cut_from is None and len(large) > 1:
            pairs = ((np.isin(codes, pair), pair[0]) for pair in combinations(large, 2))
            areas = (area_under_curves(tabulate(values[rows], codes[rows] == first))[0] for rows, first in pairs)
            cut_from = name if all(max(area, 1 - area) >= _CUT_FROM_SCORE_AUC for area in areas) else None
    if cut_from:
        raise InputError(
            f"The subgroups of {quoted(by)} are cut from the observed {cut_from}. Such subgroups get different MICs "
            "even when every patient has the same one, through regression to the mean, so the split is no evidence. "
            "Split on something that was measured separately, such as a diagnosis or another severity scale."
        )
