"""Jacobson and Truax's clinical significance: a reliable change that crosses a cutoff."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mic_core.checks import check_direction, check_number
from mic_core.errors import InputError, plain, significant
from mic_core.measurement import change_error
from mic_core.specs.trial import ArmsSpec
from mic_core.trial.patients import TrialPatients, select_patients

CATEGORIES = ("recovered", "improved", "unchanged", "deteriorated", "harmed")
RELIABLE_INDEX = 1.96


@dataclass(frozen=True, eq=False, repr=False)
class Classification:
    """Each patient's category, by Jacobson and Truax's criteria.

    Attributes
    ----------
    people : DataFrame
        Under the table's index: arm, baseline, follow_up, index (the change over its standard error) and category.
        Someone without both scores, or in no arm, has no category.
    counts : DataFrame
        A row per arm and a column per category.
    cutoff : float
        The score between the patients' range and the healthy range. A score exactly on it is in the patients'.
    criterion : {"a", "c"}
        Two SDs from the patients' mean, or the weighted midpoint between them and a healthy group.
    reliable_change : float
        The size that a change must exceed, in points.
    baseline_mean, baseline_sd : float
        Of the patients who are classified, in all arms together.
    in_reach : bool
        Whether any score of either visit lies in the healthy range.
    """

    people: pd.DataFrame
    counts: pd.DataFrame
    cutoff: float
    criterion: str
    reliable_change: float
    baseline_mean: float
    baseline_sd: float
    in_reach: bool

    def __repr__(self) -> str:
        counts = ", ".join(f"{name}={count}" for name, count in self.counts.sum().items())
        return f"Classification(cutoff={self.cutoff:.4g}, {counts})"


def classify_change(
    table: pd.DataFrame,
    *,
    baseline: str | Sequence[str],
    follow_up: str | Sequence[str],
    higher_is_better: bool,
    reliability: float,
    healthy: Sequence[float] | None = None,
    arm: str | None = None,
    **options: Any,
) -> Classification:
    """Sort patients by Jacobson and Truax's criteria: a reliable change, and a cutoff.

    A change is reliable beyond 1.96 standard errors, taken from the reliability and the table's baseline SD. A reliable
    improvement that crosses the cutoff is "recovered", and a reliable worsening that crosses it is "harmed". The rest
    are "improved", "deteriorated" or "unchanged". Someone who began in the healthy range cannot recover. Jacobson and
    Truax have four categories: they count the "harmed" among the "deteriorated".

    Parameters
    ----------
    table : DataFrame
        A row per patient.
    baseline, follow_up : str or list of str
        A column each, or lists of items in the same order.
    higher_is_better : bool
        Which way the score runs.
    reliability : float
        Of the score, above 0 and below 1.
    healthy : (float, float), optional
        The mean and SD of a healthy group. Without them the cutoff is two SDs from the patients' mean.
    arm : str, optional
        The column to count by.
    **options
        `combine`, `reverse`, `prorate`, `points`, `missing`, `real`, `where` and `repeated_ids`, as in `estimate_mic`.

    Returns
    -------
    Classification
        With `cutoff`, `counts` and ``people["category"]``.

    References
    ----------
    Jacobson and Truax, 1991.

    Examples
    --------
    >>> table = pd.DataFrame({"pre": [30, 26, 22, 34], "post": [8, 25, 31, 24]})
    >>> classes = classify_change(table, baseline="pre", follow_up="post", higher_is_better=False, reliability=0.8)
    >>> list(classes.people["category"])
    ['recovered', 'unchanged', 'deteriorated', 'improved']
    """
    spec = ArmsSpec(
        baseline=baseline,
        follow_up=follow_up,
        higher_is_better=higher_is_better,
        score_reliability=check_number(reliability, "score reliability"),
        healthy=() if healthy is None else healthy,
        arm=arm,
        **options,
    )
    return classify(select_patients(table, spec), spec)


def classify(patients: TrialPatients, spec: ArmsSpec) -> Classification:
    """The spec has a score reliability, and so both visits."""
    people, sign = patients.to_frame(), check_direction(spec.higher_is_better)
    used = people.notna().all(axis=1).to_numpy()
    before, after = (np.where(used, people[visit], np.nan) for visit in ("baseline", "follow_up"))
    if np.ptp(before[used]) == 0:
        raise InputError(
            "Jacobson and Truax's categories need the SD of the baseline scores, and every patient with both scores "
            f"began at {plain(before[used][0])}. Check the baseline column, or leave out the score reliability."
        )
    mean, sd = float(before[used].mean()), float(before[used].std(ddof=1))
    cutoff = _cutoff(mean, sd, spec.healthy, sign)
    error = float(change_error(sd, spec.score_reliability))
    index = (after - before) / error
    # Rounding keeps floating-point noise from moving someone who is exactly on a line.
    better, worse = (np.round(way * index, 9) > RELIABLE_INDEX for way in (sign, -sign))
    was_well, is_well = (np.round(sign * (scores - cutoff) / sd, 9) > 0 for scores in (before, after))
    rules = {
        "recovered": better & ~was_well & is_well,
        "harmed": worse & was_well & ~is_well,
        "improved": better,
        "deteriorated": worse,
        "unchanged": used,
    }
    codes = np.select(list(rules.values()), [CATEGORIES.index(name) for name in rules], -1)
    return Classification(
        people=people.assign(index=index, category=pd.array(CATEGORIES, dtype="str").take(codes, allow_fill=True)),
        counts=pd.DataFrame({name: patients.count(codes == at) for at, name in enumerate(CATEGORIES)}, patients.index),
        cutoff=cutoff,
        criterion="c" if spec.healthy else "a",
        reliable_change=RELIABLE_INDEX * error,
        baseline_mean=mean,
        baseline_sd=sd,
        in_reach=bool((was_well | is_well).any()),
    )


def _cutoff(mean: float, sd: float, healthy: Sequence[float], sign: int) -> float:
    if not healthy:
        return mean + 2 * sign * sd
    healthy_mean, healthy_sd = healthy
    if sign * (healthy_mean - mean) <= 0:
        raise InputError(
            f"The healthy group's mean, {plain(healthy_mean)}, is no better than the patients' baseline mean, "
            f"{significant(mean)}, when a {'higher' if sign > 0 else 'lower'} score is better. Check which way is "
            "better, and that both are on the same scale."
        )
    return (healthy_sd * mean + sd * healthy_mean) / (healthy_sd + sd)
