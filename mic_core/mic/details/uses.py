"""Which number serves which use: counting responders, judging one patient, and comparing two groups."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from mic_core.intervals import Estimate, wilson_interval
from mic_core.mic.anchor.neighbours import Mean
from mic_core.mic.classic.coverage import mean_interval_holds
from mic_core.mic.details.answers import answers_to_compare, no_change_answer, patients_who_answered, values_of_answer
from mic_core.mic.study import Study
from mic_core.patients.steps import ScoreSteps, recordable_steps
from mic_core.types import Array

USES = ("responders", "one_patient", "between_groups")

_LEEWAY = 1 / 20
"""An estimate that lies this share of a step beyond a step counts as that step, so that a printed 8.0 never gives 9."""


def uses_frame(study: Study, responders: Estimate, smallest_detectable: float, between: Estimate) -> pd.DataFrame:
    """`MicResult.uses`. Any of the three figures may be NaN."""
    sign = study.sign
    for_group = np.array([responders.estimate, responders.low, responders.high])
    further = sign * np.maximum(sign * for_group, smallest_detectable)
    for_one = steps_of(study).first_at_or_beyond(further, sign)
    rows = [for_group, for_one, [between.estimate, between.low, between.high]]
    return pd.DataFrame(rows, pd.Index(USES, name="use"), ["value", "low", "high"]) + 0.0


def steps_of(study: Study) -> ScoreSteps:
    """What the study's thresholds are rounded up to."""
    return recordable_steps(study.scores.value, study.scores.steps, is_percent=study.scores.is_percent)


def threshold_from(estimate: Estimate, study: Study) -> Estimate:
    """The first change that the scale can record at or beyond an estimate, and the same for its limits.

    A score with no steps takes them as they are printed.
    """
    steps, sign = steps_of(study), study.sign
    values = np.array([estimate.estimate, estimate.low, estimate.high])
    leeway = _LEEWAY if steps.share else 1 / 2
    rounded = steps.first_at_or_beyond(values - sign * leeway * steps.size, sign)
    if not study.spec.is_state:
        # However small the estimate, those who did not change at all do not reach it.
        one_step = steps.first_at_or_beyond(np.array(sign * steps.size / 2), sign)
        rounded = np.where((rounded == 0) & (sign * values > 0), one_step, rounded)
    return Estimate(*rounded.tolist())


def thresholds_from(estimates: Iterable[float], study: Study) -> list[float]:
    """The different thresholds that these estimates give, from the smallest, without any of the wrong sign."""
    usable = [value for value in estimates if study.spec.is_state or study.sign * value > 0]
    thresholds = {threshold_from(Estimate(value), study).estimate for value in usable}
    return sorted(thresholds, key=lambda threshold: study.sign * threshold)


def accuracy_frame(study: Study, threshold: float) -> pd.DataFrame:
    """`MicResult.accuracy_at`."""
    reached = study.selection.scores.reach(threshold, study.sign)[study.rows]
    right = np.array([reached[study.changed].sum(), (~reached[~study.changed]).sum()])
    sizes = np.array([study.changed.sum(), (~study.changed).sum()])
    low, high = wilson_interval(right, sizes, study.spec.confidence_level)
    return pd.DataFrame({"estimate": right / sizes, "low": low, "high": high}, ["sensitivity", "specificity"])


def unchanged_patients(study: Study) -> Array:
    """Marks the selected rows of those who report no change. Where no answer means that, it is the comparison group."""
    code = None if study.spec.is_state else no_change_answer(study)
    if code is not None and (rows := patients_who_answered(study, code)).any():
        return rows
    rows = np.zeros(len(study.among), bool)
    rows[study.rows[~study.changed]] = True
    return rows


def share_of_unchanged(study: Study, threshold: float) -> float:
    """The proportion of `unchanged_patients` who reach a threshold."""
    return float(study.selection.scores.reach(threshold, study.sign)[unchanged_patients(study)].mean())


def difference_between_answers(study: Study) -> Estimate:
    """The mean change of the answer next to no change, minus that of no change, with Welch's interval.

    It is NaN unless both answers have enough patients for an interval.
    """
    if (pair := answers_to_compare(study)) is None:
        return Estimate(np.nan)
    following, unchanged = (values_of_answer(study, code) for code in (pair.next, pair.no_change))
    if not mean_interval_holds(min(len(following), len(unchanged))):
        return Estimate(np.nan)
    gap = Mean.of(following).minus(Mean.of(unchanged))
    return Estimate(gap.value, *gap.limits(study.spec.confidence_level)) if gap.error > 0 else Estimate(gap.value)
