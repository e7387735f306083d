"""Each patient's change, without the noise that the storage of decimal numbers adds."""

import numpy as np

from mic_core.errors import InputError, quoted
from mic_core.specs.base import Scoring
from mic_core.types import Array


def judged_value(visits: Array, recorded: Array, scoring: Scoring) -> Array:
    """A percentage is undefined at a baseline of 0 or less."""
    if scoring.is_state:
        return without_noise(visits[:, 0], recorded)
    change = without_noise(visits[:, 1] - visits[:, 0], recorded)
    if scoring.change_as == "points":
        return change
    if (baselines := visits[~np.isnan(change), 0]).size and baselines.max() <= 0:
        raise InputError(
            "Change as a percentage is undefined at a baseline of 0 or less, and every patient has one in "
            f"{quoted(scoring.baseline[0])}. Use change in points."
        )
    percent = 100 * (visits[:, 1] - visits[:, 0]) / np.where(visits[:, 0] > 0, visits[:, 0], np.nan)
    return np.round(percent, 8) + 0.0


def without_noise(values: Array, recorded: Array) -> Array:
    """Round far below any real precision, so that 0.3 - 0.1 and 0.4 - 0.2 are the same change."""
    size, scale = (np.abs(part[~np.isnan(part)]).max(initial=0) for part in (values, recorded))
    if size == 0:
        return values
    decimals = min(11 - int(np.floor(np.log10(scale))), 8 - int(np.floor(np.log10(size))))
    return np.round(values, min(decimals, 200)) + 0.0
