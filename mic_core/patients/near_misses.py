"""Patients who miss a threshold by no more than rounding, such as a rise of 16.67 against a typed 17.

Where `steps.py` has found that the threshold is a rounded step, they are counted already. Otherwise the user is asked.
"""

import numpy as np

from mic_core.errors import InputError, Remedy, count_of, listed, plain, significant
from mic_core.patients.steps import commonest_values, decimals_of, stored_decimals
from mic_core.types import Array

_SCORES_PER_LEVEL = 1.25
"""Where hardly any scores are alike, the gaps between them are chance and not steps."""
_PART_OF_A_STEP = 0.199
"""A miss by a fifth of a step or more is a real one, whatever was rounded."""


def near_misses(shortfall: Array, scores: Array, threshold: float, *, is_percent: bool) -> Array:
    """Marks those whose `shortfall` is within rounding, and small beside the gap between the score's levels.

    `scores` has a column for each visit, or one of changes. An ordinary score in whole numbers or tenths has no near
    misses, since its levels are no further apart than its rounding.
    """
    recorded = scores[~np.isnan(scores)]
    levels = commonest_values(recorded)
    if len(levels) < 2 or len(recorded) < _SCORES_PER_LEVEL * len(levels):
        return np.zeros(len(shortfall), bool)
    decimals = stored_decimals(levels)
    last_decimal = 0.0 if decimals is None else 10.0**-decimals
    step = _smallest_step(levels, last_decimal)
    # A step that divides 100, such as 1, 2.5 or 25, is stored exactly.
    rounding = 0.0 if np.isclose(100 / step, round(100 / step)) else last_decimal
    if is_percent:
        shortfall = shortfall * scores[:, 0] / 100
    else:
        rounding += 0.5 * 10.0 ** -decimals_of(threshold)
    near = (shortfall > 0) & (shortfall <= min(rounding + 1e-9, _PART_OF_A_STEP * step))
    # A prorated score lies between the levels, so by itself it can come close to any threshold.
    on_the_levels = np.isin(scores, levels).all(axis=1)
    return near & (near & on_the_levels).any()


def _smallest_step(levels: Array, last_decimal: float) -> float:
    """In a column of changes one step can be stored in two ways, as 33.3 and 33.4. Three in a row are real steps."""
    gaps = np.diff(levels)
    tiny = gaps < 1.5 * last_decimal
    if tiny.all() or (tiny[1:] & tiny[:-1]).any():
        return float(gaps.min())
    return float(gaps[~tiny].min())


def answers_about(threshold: float, *, is_percent: bool) -> tuple[str, str]:
    """The entry of `confirmed` that counts the near misses of a threshold of this size, and the one that does not."""
    size = plain(abs(threshold)) + ("%" if is_percent else "")
    return f"rounded threshold: {size}", f"exact threshold: {size}"


def near_miss_question(values: Array, threshold: float, *, is_state: bool, is_percent: bool) -> InputError:
    """Ask whether the patients with these `values` reach the threshold."""
    mark = "%" if is_percent else ""
    if not is_state:
        values, threshold = np.abs(values), abs(threshold)
    shown = listed(dict.fromkeys(significant(value, 5) + mark for value in np.unique(values)), most=3, last="or")
    size = plain(threshold) + mark
    rounded, exact = ([answer] for answer in answers_about(threshold, is_percent=is_percent))
    return InputError(
        f"{count_of(len(values), 'patient has', 'patients have')} a {'score' if is_state else 'change'} of {shown}, "
        f"which just misses the threshold of {size}. The score moves in much larger steps than that, so the difference "
        "may only be rounding. Say whether they reach the threshold.",
        hint=f"confirmed={rounded} to count them, or confirmed={exact}",
        remedies=[
            Remedy(f"Count them as reaching {size}", "The difference is only rounding.", {"confirmed": rounded}),
            Remedy(f"They fall short of {size}", "The threshold and the scores are exact.", {"confirmed": exact}),
        ],
    )
