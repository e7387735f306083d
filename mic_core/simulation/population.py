"""The patient model of Terluin 2017, with extensions that are off by default."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from mic_core.simulation.normal import normal_nodes, skewed
from mic_core.simulation.questionnaire import questionnaire
from mic_core.types import Array


@dataclass(frozen=True, kw_only=True)
class Population:
    """Patients whose scores are whole numbers, with higher scores better.

    The defaults are the paper's worked example. The first six may be (samples, 1) arrays, for a batch.
    """

    gmic: Any = 15.0
    sd_imic: Any = 2.0
    sd_change: Any = 10.0
    baseline_mean: Any = 40.0
    baseline_sd: Any = 10.0
    reliability: Any = 0.8
    anchor_reliability: float = 1.0
    present_state_bias: float = 0.0
    baseline_change_correlation: float = 0.0
    baseline_mic_correlation: float = 0.0
    skew: float = 0.0
    floor: float | None = None
    ceiling: float | None = None
    items: int | None = None

    @cached_property
    def true_mic(self) -> float:
        """The gMIC in recorded points: the mean rise in score if every baseline patient improved by the gMIC."""
        if self.floor is None and self.ceiling is None and self.items is None:
            return self.gmic
        nodes, weights = normal_nodes(401)
        before = self.baseline_mean + self.baseline_sd * nodes
        scores, chances = self.score_chances(np.append(before, before + self.gmic), max(self.sd_error, 0.01))
        return float(np.append(-weights, weights) @ chances @ scores)

    @cached_property
    def recorded_reliability(self) -> float:
        """The correlation of two recorded baseline scores, as a paper would state it. Rounding and limits lower it."""
        nodes, weights = normal_nodes(201)
        scores, chances = self.score_chances(self.baseline_mean + self.baseline_sd * nodes, max(self.sd_error, 0.01))
        deviations = scores - weights @ chances @ scores
        variance = weights @ chances @ deviations**2
        true_variance = weights @ (chances @ deviations) ** 2
        return float(np.clip(true_variance / max(variance, 1e-300), 0.01, 1))

    def score_chances(self, true: Array, error: float) -> tuple[Array, Array]:
        """The whole scores that can be recorded, and their (true, recorded) chances. Items ignore `error`."""
        if self.items:
            scale = questionnaire(self.items, self.reliability)[0]
            recorded = self.record(self.points_of(np.arange(scale.thresholds.size + 1)))
            scores = np.arange(recorded[0], recorded[-1] + 1.0)
            return scores, scale.sum_chances(self.trait(true)) @ (recorded[:, None] == scores)
        low, high = np.clip(
            [np.floor(true.min() - 4 * error), np.ceil(true.max() + 4 * error)], self.floor, self.ceiling
        )
        scores = np.arange(low, high + 1)
        return scores, np.diff(ndtr((scores[:-1] + 0.5 - true[:, None]) / error), axis=1, prepend=0, append=1)

    def record(self, points: Array) -> Array:
        return np.clip(np.rint(points), self.floor, self.ceiling).astype(np.int32)

    def trait(self, true: Array) -> Array:
        return (true - self.baseline_mean) / self.baseline_sd

    def points_of(self, item_sum: Any) -> Any:
        """The sum of the items, rescaled so that true baseline scores have the stated mean and SD."""
        _, mean, sd = questionnaire(self.items, self.reliability)
        return self.baseline_mean + self.baseline_sd * (item_sum - mean) / sd

    @property
    def sd_error(self) -> Any:
        return self.baseline_sd * np.sqrt((1 - self.reliability) / self.reliability)

    @property
    def change_weights(self) -> tuple[Any, Any]:
        """True change, less its mean, is these times the standard baseline and a draw of its own."""
        rho = self.baseline_change_correlation
        return self.sd_change * rho, self.sd_change * np.sqrt(1 - rho**2)

    @property
    def mic_weights(self) -> tuple[Any, Any]:
        rho = self.baseline_mic_correlation
        return self.sd_imic * rho, self.sd_imic * np.sqrt(1 - rho**2)

    @property
    def sd_noise(self) -> Any:
        shared, own = self.change_weights
        perceived = np.hypot(shared + self.present_state_bias * self.baseline_sd, own)
        return perceived * np.sqrt((1 - self.anchor_reliability) / self.anchor_reliability)

    @property
    def margin_weights(self) -> tuple[Any, Any, Any]:
        """Perceived change minus the individual MIC varies by these times the baseline, change's draw, and the rest."""
        (shared, own), (mic_shared, mic_own) = self.change_weights, self.mic_weights
        return shared + self.present_state_bias * self.baseline_sd - mic_shared, own, np.hypot(mic_own, self.sd_noise)

    def mean_change_for(self, proportion: float) -> float:
        """The mean true change at which this proportion improves."""
        on_baseline, on_change, rest = self.margin_weights
        others = np.hypot(on_baseline, rest)
        sd = np.hypot(others, on_change)
        if not self.skew:
            return float(self.gmic + ndtri(proportion) * sd)
        nodes, weights = normal_nodes(2001)
        own, others = on_change * skewed(nodes, self.skew), max(others, 0.01 * sd)
        gap = brentq(lambda shift: weights @ ndtr((shift + own) / others) - proportion, -30 * sd, 30 * sd)
        return float(self.gmic + gap)
