"""Which number serves which use: counting responders, judging one patient, and comparing two groups."""

import numpy as np
import pandas as pd

from mic_core.intervals import Estimate
from mic_core.mic.anchor.neighbours import Mean
from mic_core.mic.classic.coverage import mean_interval_holds
from mic_core.mic.details.answers import (
    answers_to_compare,
    median_with_interval,
    no_change_answer,
    patients_who_answered,
    values_of_answer,
)
from mic_core.mic.study import Study
from mic_core.patients.steps import ScoreSteps, recordable_steps
from mic_core.types import Array

USES = ("responders", "one_patient", "between_groups")


def uses_frame(study: Study, mic: Estimate | None, smallest_detectable: float) -> pd.DataFrame:
    """`MicResult.uses`, for an adequate anchor.

    `mic` is None if it is in doubt, and `smallest_detectable` is NaN if it is unknown.
    """
    steps, sign = steps_of(study), study.sign
    start = mic or median_of_next_answer(study)
    responders = steps.first_at_or_beyond(np.array([start.estimate, start.low, start.high]), sign)
    if not study.spec.is_state:
        responders = _further(responders, beyond_the_unchanged(study), sign)
    one_patient = steps.first_at_or_beyond(_further(responders, sign * smallest_detectable, sign), sign)
    between = difference_between_answers(study)
    return _as_frame([responders, one_patient, [between.estimate, between.low, between.high]])


def no_uses() -> pd.DataFrame:
    """`MicResult.uses`, for an anchor that is too weak or has too few patients."""
    return _as_frame([[np.nan] * 3] * len(USES))


def _as_frame(rows: list) -> pd.DataFrame:
    return pd.DataFrame(rows, pd.Index(USES, name="use"), ["value", "low", "high"]) + 0.0


def _further(one: Array, other: Array | float, sign: int) -> Array:
    """Whichever lies further in the study's direction. NaN if either is."""
    return sign * np.maximum(sign * one, sign * other)


def steps_of(study: Study) -> ScoreSteps:
    """What the study's thresholds are rounded up to."""
    return recordable_steps(study.scores.value, study.scores.steps, is_percent=study.scores.is_percent)


def unchanged_patients(study: Study) -> Array:
    """Marks the selected rows of those who report no change. Where no answer means that, it is the comparison group."""
    code = no_change_answer(study)
    if code is not None and (rows := patients_who_answered(study, code)).any():
        return rows
    rows = np.zeros(len(study.among), bool)
    rows[study.rows[~study.changed]] = True
    return rows


def beyond_the_unchanged(study: Study) -> Array:
    """The first change that the scale can record and that fewer than half of the unchanged reach, with its limits."""
    steps, sign = steps_of(study), study.sign
    values = study.selection.scores.value[unchanged_patients(study)]
    reached_by_half = sign * np.sort(sign * values)[len(values) // 2]
    median = median_with_interval(values, study.spec.confidence_level)
    medians = np.nan_to_num([reached_by_half, median.low, median.high], nan=reached_by_half)
    just_beyond = 2 * steps.error + study.scores.noise + 1e-3 * steps.size
    return steps.first_at_or_beyond(medians + sign * just_beyond, sign)


def median_of_next_answer(study: Study) -> Estimate:
    """What stands in for a MIC that is in doubt: the median change of the answer next to no change, if it is one."""
    if (pair := answers_to_compare(study)) is None:
        return Estimate(np.nan)
    values = values_of_answer(study, pair.next)
    if not mean_interval_holds(len(values)) or study.sign * np.median(values) <= 0:
        return Estimate(np.nan)
    return median_with_interval(values, study.spec.confidence_level)


def difference_between_answers(study: Study) -> Estimate:
    """The mean change of the answer next to no change, minus that of no change, with Welch's interval.

    It is NaN unless both answers have enough patients, and it is clearly not 0.
    """
    if (pair := answers_to_compare(study)) is None:
        return Estimate(np.nan)
    following, unchanged = (study.sign * values_of_answer(study, code) for code in (pair.next, pair.no_change))
    if not mean_interval_holds(min(len(following), len(unchanged))):
        return Estimate(np.nan)
    gap = Mean.of(following).minus(Mean.of(unchanged))
    low, high = gap.limits(study.spec.confidence_level)
    return Estimate(gap.value, low, high).signed(study.sign) if low > 0 else Estimate(np.nan)
