"""The published corrections of the predictive MIC for the proportion changed. All work on oriented change."""

from typing import Any

import numpy as np
from scipy.special import ndtri

from mic_core.measurement import normal_density

EQUATION_3 = (0.090, 0.103)
LOWEST_USUAL_RELIABILITY = 0.3


def adjust_2017(predictive: Any, correlation: Any, sd: Any, log_odds: Any) -> Any:
    """Terluin 2017, Box 1. It assumes an anchor without error."""
    return predictive - (EQUATION_3[0] + EQUATION_3[1] * correlation) * sd * log_odds


def adjust_2022(predictive: Any, correlation: Any, sd: Any, log_odds: Any, anchor_reliability: Any) -> Any:
    """Terluin 2022, which allows for the anchor's reliability."""
    return predictive - (0.8 / anchor_reliability - 0.5) * correlation * sd * log_odds


def least_anchor_reliability(correlation: float, proportion: float) -> float:
    """The squared biserial correlation: an anchor cannot agree with the scores better than with itself."""
    biserial = correlation * np.sqrt(proportion * (1 - proportion)) / normal_density(ndtri(proportion))
    return min(float(biserial**2), 1.0)
