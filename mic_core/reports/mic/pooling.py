"""Which of the anchor's ratings share a curve, so that a chart by rating can be read."""

from dataclasses import dataclass

import numpy as np

from mic_core.mic.details.answers import answers_given, no_change_answer, values_of_answer, whole_scale
from mic_core.mic.study import Study
from mic_core.reports.small_groups import is_described
from mic_core.types import Array

FEWEST_FOR_A_CURVE = 10
MOST_CURVES = 7


@dataclass(frozen=True, eq=False)
class Pool:
    """One rating or several neighbours, by their codes, with their patients' changes or scores."""

    codes: list[int]
    values: Array


def pooled_ratings(study: Study) -> list[Pool]:
    """From the most changed. An outer rating joins its neighbour if it is sparse, or if there are too many curves.

    Ratings of two groups are never pooled, and "no change" stays alone. A rating with too few patients to describe is
    in no pool, since the pool less its other ratings would describe them.
    """
    each = (Pool([code], values_of_answer(study, code)) for code in answers_given(study))
    pools = [pool for pool in each if is_described(len(pool.values))]
    if whole_scale(study) is None:
        return pools
    while (place := _next_pair(study, pools)) is not None:
        first, second = pools[place : place + 2]
        pools[place : place + 2] = [Pool(first.codes + second.codes, np.append(first.values, second.values))]
    return pools


def _next_pair(study: Study, pools: list[Pool]) -> int | None:
    """The place of the first of the two pools to join next, if any are to be joined."""
    if len(pools) < 2:
        return None
    ends = [(len(pools[0].values), 0), (len(pools[-1].values), len(pools) - 2)]
    for size, place in sorted(ends):
        is_needed = size < FEWEST_FOR_A_CURVE or len(pools) > MOST_CURVES
        if is_needed and _may_join(study, pools[place].codes[-1], pools[place + 1].codes[0]):
            return place
    return None


def _may_join(study: Study, one: int, other: int) -> bool:
    if not study.spec.is_state and no_change_answer(study) in (one, other):
        return False
    return all((one in group) == (other in group) for group in study.group_answers)
