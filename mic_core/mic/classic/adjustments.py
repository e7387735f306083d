"""The published adjustments of the predictive MIC, and the statistics that they need. All take oriented change."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logit, ndtri

from mic_core.measurement import normal_density
from mic_core.types import Array

EQUATION_3 = (0.090, 0.103)
LOWEST_USUAL_RELIABILITY = 0.3


@dataclass(frozen=True)
class Summary:
    """All that the adjustments need. `predictive` is on the user's scale, and `correlation` is oriented."""

    predictive: float
    sd_change: float
    correlation: float
    proportion: float
    sign: int

    @property
    def separated(self) -> bool:
        """Whether one cutoff splits the groups perfectly, so that there is no logistic fit and nothing to adjust."""
        return bool(np.isnan(self.predictive))

    @property
    def log_odds(self) -> float:
        return float(logit(self.proportion))

    @property
    def adjusted(self) -> float:
        return self.sign * adjust_2017(self.sign * self.predictive, self.correlation, self.sd_change, self.log_odds)

    def reliability_adjusted(self, anchor_reliability: float) -> float:
        oriented = self.sign * self.predictive
        return self.sign * adjust_2022(oriented, self.correlation, self.sd_change, self.log_odds, anchor_reliability)

    @property
    def least_reliability(self) -> float:
        return least_anchor_reliability(self.correlation, self.proportion)

    @property
    def lowest_plausible_reliability(self) -> float:
        return max(LOWEST_USUAL_RELIABILITY, self.least_reliability)

    def reliability_curve(self, include: float | None = None) -> tuple[Array, Array]:
        grid = np.linspace(min(self.lowest_plausible_reliability, include or 1.0), 1, 71)
        return grid, np.array([self.reliability_adjusted(reliability) for reliability in grid])


def adjust_2017(predictive: Any, correlation: Any, sd: Any, log_odds: Any) -> Any:
    """Terluin 2017, Box 1. It assumes an anchor without error."""
    return predictive - (EQUATION_3[0] + EQUATION_3[1] * correlation) * sd * log_odds


def adjust_2022(predictive: Any, correlation: Any, sd: Any, log_odds: Any, anchor_reliability: Any) -> Any:
    """Terluin 2022, which allows for the anchor's reliability."""
    return predictive - (0.8 / anchor_reliability - 0.5) * correlation * sd * log_odds


def least_anchor_reliability(correlation: float, proportion: float) -> float:
    """The lowest reliability that the data allow: the squared biserial correlation of the anchor with change."""
    biserial = correlation * np.sqrt(proportion * (1 - proportion)) / normal_density(ndtri(proportion))
    return min(float(biserial**2), 1.0)
