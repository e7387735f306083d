"""The four statistics behind the adjustments, whether they come from patients or from a paper."""

from dataclasses import dataclass

import numpy as np
from scipy.special import logit

from mic_core.mic.adjustments import LOWEST_USUAL_RELIABILITY, adjust_2017, adjust_2022, least_anchor_reliability
from mic_core.types import Array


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
