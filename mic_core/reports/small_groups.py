"""The rule for small groups: a report counts one or two patients, and does not describe them.

Their mean, their curve or their difference from another group would give away their own scores. So every report starts
from `reported_study` or `reported_trial`, where those figures are NaN. What a report works out for itself, from the
patients' rows, asks `is_described`. The results that the API returns are not changed.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mic_core.intervals import Estimate
from mic_core.mic.findings import Finding, FindingCode
from mic_core.mic.methods import METHODS
from mic_core.mic.result import MicResult, Subgroups
from mic_core.mic.study import Study
from mic_core.tables.columns import category_column
from mic_core.trial.jacobson import Classification
from mic_core.trial.result import TrialResult
from mic_core.types import Array

FEWEST_DESCRIBED = 3
NOT_DESCRIBED = f"Groups of fewer than {FEWEST_DESCRIBED} patients are not described, to protect their privacy."


def is_described(size: Any) -> Any:
    """Whether a group of this size may be described. It takes one size, or an array of them."""
    return size >= FEWEST_DESCRIBED


def is_small(size: Any) -> Any:
    """Whether a group has patients, but too few to describe. It takes one size, or an array of them."""
    return (size > 0) & (size < FEWEST_DESCRIBED)


def with_note(caption: str, sizes: Iterable[int]) -> str:
    """A caption that says why figures are lacking, if a group of one of these sizes is small."""
    return f"{caption} {NOT_DESCRIBED}".strip() if any(map(is_small, sizes)) else caption


def without_small_rows(frame: pd.DataFrame, *, keep: Iterable[str] = ()) -> pd.DataFrame:
    """From a row per group with its size in `n`. A small group keeps only that, and the columns to `keep`."""
    figures = frame.columns.drop(["n", *keep])
    reported = frame.copy()
    reported.loc[is_small(frame["n"]), figures] = np.nan
    return reported


def reported_study(result: MicResult) -> MicResult:
    """A study and its subgroups, without the estimates and the findings that describe a small group."""
    withheld = withheld_methods(result)
    if not withheld and result.subgroups is None:
        return result
    return replace(
        result,
        estimates=result.estimates | dict.fromkeys(withheld, Estimate(np.nan)),
        findings=tuple(finding for finding in result.findings if not _tells_of(finding, withheld)),
        subgroups=result.subgroups and _reported_subgroups(result.subgroups, result.study),
    )


def withheld_methods(result: MicResult) -> list[str]:
    """The methods whose estimate would give away the change of one or two patients."""
    study = result.study
    answer_sizes = np.bincount(study.answers.codes[study.changed])
    gives_away = {
        "minimal_change": is_small(result.evidence.neighbours.size),
        # The whole group's mean, less the means of its other answers, is that of its small ones.
        "mean_change": is_small(answer_sizes[is_small(answer_sizes)].sum()),
    }
    # A cutoff lies right beside the change of a patient in each group.
    gives_away |= {key: has_small_group(study) for key, method in METHODS.items() if method.is_cutoff}
    return [key for key in result.estimates if gives_away.get(key)]


def has_small_group(study: Study) -> bool:
    """Whether either of the anchor's two groups is small."""
    return _either_is_small(study.changed)


def _either_is_small(changed: Array) -> bool:
    return bool(is_small(np.bincount(changed, minlength=2).min()))


def _tells_of(finding: Finding, withheld: list[str]) -> bool:
    if finding.code is FindingCode.ROC_TIES:
        return "roc" in withheld
    return finding.code is FindingCode.WRONG_SIGN and not set(withheld).isdisjoint(finding.values["methods"])


def _reported_subgroups(subgroups: Subgroups, study: Study) -> Subgroups:
    """Why a subgroup has no result can quote the means of its two groups."""
    column = category_column(study.selection.table.frame, subgroups.by)
    failures = dict(subgroups.failures)
    for value in failures:
        if _either_is_small(study.changed[column.rows_with([value])[study.rows]]):
            failures[value] = f"One of the anchor's two groups has fewer than {FEWEST_DESCRIBED} patients."
    results = {value: reported_study(part) for value, part in subgroups.results.items()}
    return replace(subgroups, results=results, failures=failures)


@dataclass(frozen=True, eq=False, repr=False)
class _ReportedTrial(TrialResult):
    """A trial computes its means when they are first asked for, so that is when they are withheld."""

    in_full: TrialResult

    @cached_property
    def means(self) -> pd.DataFrame:
        return without_small_rows(self.in_full.means)

    @cached_property
    def mean_differences(self) -> pd.DataFrame:
        """A difference, added to the mean of the larger arm, would give that of the small one."""
        reference, *others = is_small(self.means["n"])
        differences = self.in_full.mean_differences.copy()
        differences.loc[np.logical_or(reference, others)] = np.nan
        return differences


def reported_trial(result: TrialResult) -> TrialResult:
    """A trial whose small arms have their counts, but no means, no curve and no dots."""
    parts = {field.name: getattr(result, field.name) for field in fields(TrialResult)}
    parts |= {"curve": _reported_curve(result), "classes": _reported_classes(result)}
    return _ReportedTrial(**parts, in_full=result)


def described_values(result: TrialResult) -> Array:
    """The changes, or the scores of a state, of the patients in the arms that are described."""
    values = result.patients.scores.value[_in_described_arm(result, result.arms["n"])]
    return values[~np.isnan(values)]


def _in_described_arm(result: TrialResult, sizes: pd.Series) -> Array:
    return np.isin(result.patients.arm, np.flatnonzero(is_described(sizes)))


def _reported_curve(result: TrialResult) -> pd.DataFrame:
    """Every arm's curve has a step at each patient's change, so those of a small arm leave the other curves too."""
    spec, small = result.spec, is_small(result.arms["n"])
    steps = [*described_values(result), spec.threshold, *spec.threshold_interval]
    curve = result.curve[result.curve["threshold"].isin(steps)].copy()
    is_of_small_arm = curve.index.isin(small.index[small])
    curve.loc[is_of_small_arm, "share"] = np.nan
    curve.loc[is_of_small_arm | small.iloc[0], ["difference", "low", "high"]] = np.nan
    return curve


def _reported_classes(result: TrialResult) -> Classification | None:
    """The cutoff comes from the baseline mean and SD of all arms together, so those too must be enough."""
    if (classes := result.classes) is None:
        return None
    sizes = classes.counts.sum(axis=1)
    if not is_described(sizes.sum()):
        return None
    people = classes.people.copy()
    people.loc[~_in_described_arm(result, sizes), ["baseline", "follow_up", "index", "category"]] = np.nan
    return replace(classes, people=people)
