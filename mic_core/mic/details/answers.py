"""Change by answer to the anchor: the evidence that needs no model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import bdtr

from mic_core.intervals import Estimate
from mic_core.mic.anchor.neighbours import Mean
from mic_core.mic.classic.coverage import mean_interval_holds
from mic_core.mic.study import Study
from mic_core.types import Array

CENTILES = (10, 25, 50, 75, 90)


def patients_who_answered(study: Study, code: int) -> Array:
    """Marks the selected rows that have a score and this answer, whether or not the answer was left out."""
    return study.among & study.selection.scored & (study.anchor.answers.codes == code)


def values_of_answer(study: Study, code: int) -> Array:
    """The changes, or the scores of a state, of those patients, on the user's scale."""
    return study.selection.scores.value[patients_who_answered(study, code)]


def whole_scale(study: Study) -> list[int] | None:
    """Every real answer of the anchor, from the least changed to the most. None if their order is unknown."""
    anchor, used = study.anchor, study.ordered_answers
    order = anchor.in_order(sorted(anchor.on_scale.union(used or ())))
    if order is None or used is None:
        return used
    return order if order.index(used[0]) < order.index(used[-1]) else order[::-1]


def answers_given(study: Study) -> list[int]:
    """The codes of the real answers that any patient with a score gave, from the most changed."""
    left_out = sorted(study.anchor.on_scale.difference(study.answer_order))
    order = whole_scale(study) or left_out + study.answer_order
    return [code for code in reversed(order) if patients_who_answered(study, code).any()]


def describe_answers(study: Study, threshold: float) -> pd.DataFrame:
    """`MicResult.by_answer`. The `threshold` for responders is NaN if there is none."""
    level = study.spec.confidence_level
    changed, unchanged = study.group_answers
    groups = dict.fromkeys(changed, "changed") | dict.fromkeys(unchanged, "unchanged")
    reached = None if np.isnan(threshold) else study.selection.scores.reach(threshold, study.sign)
    codes, rows = answers_given(study), []
    for code in codes:
        values = values_of_answer(study, code)
        mean = Mean.of(values)
        has_interval = mean_interval_holds(len(values)) and mean.error > 0
        low, high = mean.limits(level) if has_interval else (np.nan, np.nan)
        row = {"n": len(values), "mean": mean.value}
        row |= {f"p{centile}": np.percentile(values, centile) for centile in CENTILES}
        row |= {"sd": mean.error * np.sqrt(len(values)), "mean_low": low, "mean_high": high}
        row["reach"] = np.nan if reached is None else reached[patients_who_answered(study, code)].mean()
        rows.append(row | {"group": groups.get(code, "left out")})
    return pd.DataFrame(rows, pd.Index([study.anchor.answers.values[code] for code in codes], object, name="answer"))


def median_with_interval(values: Array, level: float) -> Estimate:
    """With the two order statistics that hold the true median at least that often, whatever the distribution."""
    ordered, n = np.sort(values), len(values)
    outside = int(np.sum(bdtr(np.arange(n // 2), n, 0.5) <= (1 - level) / 2))
    if not outside:
        return Estimate(float(np.median(ordered)))
    return Estimate(float(np.median(ordered)), float(ordered[outside - 1]), float(ordered[n - outside]))


@dataclass(frozen=True)
class AnswerPair:
    """The answer that means no change, and the next one in the study's direction, by their codes."""

    no_change: int
    next: int


def no_change_answer(study: Study) -> int | None:
    """The user's choice, or what the wording or a signed scale says. An answer's place on the scale says nothing."""
    if study.spec.no_change is None:
        return study.anchor.no_change
    return min(study.anchor.codes_of([study.spec.no_change]), default=None)


def answers_to_compare(study: Study) -> AnswerPair | None:
    """None unless the anchor has three answers or more in a known order, of which one means no change."""
    order, no_change = whole_scale(study), no_change_answer(study)
    if study.spec.is_state or not order or len(order) < 3 or no_change is None or no_change not in order[:-1]:
        return None
    return AnswerPair(no_change, order[order.index(no_change) + 1])
