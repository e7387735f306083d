"""Each patient's change, without the noise that the storage of decimal numbers adds."""

import numpy as np

from mic_core.errors import InputError, quoted
from mic_core.specs.base import Scoring
from mic_core.types import Array

# A single-precision number is good to seven digits, and two changes rest on four such numbers.
_SINGLE_PRECISION = 2e-6
_DOUBLE_PRECISION = 1e-8
_ENOUGH_TO_TELL = 50


def judged_value(visits: Array, recorded: Array, scoring: Scoring) -> tuple[Array, float]:
    """What is judged, and how far it may lie from its exact value. `recorded` holds the numbers in the file.

    `visits` has a column for each visit, or one that holds the change. A percentage needs a baseline above 0.
    """
    value = without_noise(visits[:, 1] - visits[:, 0] if scoring.baseline else visits[:, 0], recorded)
    size = _largest(visits)
    if scoring.change_as == "percent":
        if (baselines := visits[~np.isnan(value), 0]).size and baselines.max() <= 0:
            raise InputError(
                "Change as a percentage is undefined at a baseline of 0 or less, and every patient has one in "
                f"{quoted(scoring.baseline[0])}. Use change in points."
            )
        value = (
            np.round(100 * (visits[:, 1] - visits[:, 0]) / np.where(visits[:, 0] > 0, visits[:, 0], np.nan), 8) + 0.0
        )
        size = 100 + min(_largest(value), 1000)
    if _is_single_precision(recorded):
        return _join_near_equals(value, _SINGLE_PRECISION * size), _SINGLE_PRECISION * size
    return value, _DOUBLE_PRECISION * (1 if scoring.change_as == "percent" else _largest(value))


def without_noise(values: Array, recorded: Array) -> Array:
    """Round far below any real precision, so that 0.3 - 0.1 and 0.4 - 0.2 are the same change."""
    if (size := _largest(values)) == 0:
        return values
    decimals = min(11 - int(np.floor(np.log10(_largest(recorded)))), 8 - int(np.floor(np.log10(size))))
    return np.round(values, min(decimals, 200)) + 0.0


def _largest(values: Array) -> float:
    return float(np.abs(values[~np.isnan(values)]).max(initial=0))


def _is_single_precision(recorded: Array) -> bool:
    """Whether the numbers with many decimals were stored in single precision, or printed from it to seven digits."""
    with np.errstate(invalid="ignore"):
        long_decimals = recorded[np.abs(np.round(recorded, 3) - recorded) > 1e-12 * np.abs(recorded)]
    numbers = long_decimals[:_ENOUGH_TO_TELL].tolist()
    needs_seven_digits = any(float(f"{number:.6g}") != number for number in numbers)
    return needs_seven_digits and all(
        number in (float(single := np.float32(number)), float(str(single)), float(f"{number:.7g}"))
        for number in numbers
    )


def _join_near_equals(values: Array, tolerance: float) -> Array:
    """Values that differ by less than the tolerance become one: their mean, or the round number that it stands for."""
    distinct, places = np.unique(values, return_inverse=True)
    groups = np.cumsum(~(np.diff(distinct, prepend=-np.inf) <= tolerance)) - 1
    means = np.bincount(groups, distinct) / np.bincount(groups)
    rounded = np.round(means, -int(np.floor(np.log10(tolerance))) - 2)
    return np.where(np.abs(rounded - means) <= tolerance / 2, rounded, means)[groups][places] + 0.0
