"""Which number serves which use: counting responders, judging one patient, and comparing two groups."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mic_core.intervals import Estimate
from mic_core.mic.anchor.neighbours import Mean
from mic_core.mic.classic.coverage import mean_interval_holds
from mic_core.mic.study import Study
from mic_core.patients.steps import ScoreSteps, recordable_steps


def uses_frame(study: Study, mic: Estimate, smallest_detectable: float, *, is_related: bool) -> pd.DataFrame:
    """`MicResult.uses`. The `mic` is NaN if it is in doubt, and `smallest_detectable` if it is unknown."""
    steps, sign = steps_of(study), study.sign
    with_limits = np.array([mic.estimate, mic.low, mic.high])
    beyond_error = sign * np.maximum(sign * with_limits, smallest_detectable)
    pair = answers_to_compare(study)
    between = pair.difference if pair and is_related else Estimate(np.nan)
    rows = {
        "responders": steps.first_at_or_beyond(with_limits, sign),
        "one_patient": steps.first_at_or_beyond(beyond_error, sign),
        "between_groups": [between.estimate, between.low, between.high],
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=["value", "low", "high"]).rename_axis("use") + 0.0


def steps_of(study: Study) -> ScoreSteps:
    """What the study's thresholds are rounded up to."""
    return recordable_steps(study.scores.value, study.scores.steps, is_percent=study.scores.is_percent)


@dataclass(frozen=True)
class AnswerPair:
    """The answer that means no change, and the next one in the study's direction, by their codes."""

    no_change: int
    next: int
    difference: Estimate
    """Of their mean changes, on the user's scale. NaN unless both have enough patients and it is clearly not 0."""


def _no_change_answer(study: Study, order: list[int] | None) -> int | None:
    """The user's choice, or what the wording says. Failing those, the middle answer if it also lies beside the cut."""
    anchor = study.anchor
    if study.spec.no_change is not None:
        stated = anchor.answers.codes[anchor.answers.rows_with([study.spec.no_change])]
        return int(stated[0]) if len(stated) else None
    if anchor.no_change is not None or not order:
        return anchor.no_change
    return middle_beside_cut(order, study.group_answers[0])


def middle_beside_cut(order: list[int], changed: list[int]) -> int | None:
    """The middle one of an odd number of answers, if all on one side of it count as changed, and no others."""
    middle = len(order) // 2
    is_beside = len(order) % 2 == 1 and set(changed) in (set(order[:middle]), set(order[middle + 1 :]))
    return order[middle] if is_beside else None


def answers_to_compare(study: Study) -> AnswerPair | None:
    """Everyone with a score and one of the two answers counts, whichever answers were ticked or left out."""
    order = _whole_scale(study)
    no_change = _no_change_answer(study, order)
    if study.spec.is_state or not order or len(order) < 3 or no_change not in order[:-1]:
        return None
    following, value = order[order.index(no_change) + 1], study.sign * study.selection.scores.value
    groups = [
        value[study.among & study.selection.scored & (study.anchor.answers.codes == code)]
        for code in (following, no_change)
    ]
    gap = Mean.of(groups[0]).minus(Mean.of(groups[1]))
    if not mean_interval_holds(min(map(len, groups))) or not (limits := gap.limits(study.spec.confidence_level))[0] > 0:
        return AnswerPair(no_change, following, Estimate(np.nan))
    return AnswerPair(no_change, following, Estimate(study.sign * gap.value, *sorted(study.sign * np.array(limits))))


def _whole_scale(study: Study) -> list[int] | None:
    """Every real answer of the anchor, from the least changed to the most. None if their order is unknown."""
    anchor, used = study.anchor, study.ordered_answers
    order = anchor.in_order(sorted(anchor.on_scale.union(used or ())))
    if order is None or used is None:
        return used
    return order if order.index(used[0]) < order.index(used[-1]) else order[::-1]
