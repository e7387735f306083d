"""The patient model of Terluin 2017, with extensions that are off by default."""

from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from mic_core.checks import check_between, check_count, check_number, check_reliability
from mic_core.errors import InputError, plain
from mic_core.simulation.normal import normal_nodes, skewed
from mic_core.simulation.questionnaire import ITEM_LIMITS, MOST_ITEM_RELIABILITY, questionnaire
from mic_core.types import Array

MAX_PATIENTS = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Population:
    """The defaults are the paper's worked example. The first six may be (samples, 1) arrays, for a batch."""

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
    floor: int | None = None
    ceiling: int | None = None
    items: int | None = None

    @property
    def true_mic(self) -> float:
        """The gMIC in recorded points: the mean rise in score if every baseline patient improved by the gMIC."""
        if self.floor is None and self.ceiling is None and self.items is None:
            return self.gmic
        nodes, weights = normal_nodes(401)
        before = self.baseline_mean + self.baseline_sd * nodes
        scores, chances = self.score_chances(np.append(before, before + self.gmic), max(self.sd_error, 0.01))
        return float(np.append(-weights, weights) @ chances @ scores)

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


@dataclass(frozen=True, kw_only=True, repr=False)
class Settings(Population):
    """One simulated study. The defaults are the worked example of Terluin 2017, and every argument is a keyword.

    A patient says "improved" when their perceived change exceeds their own MIC. Higher scores are better.

    Parameters
    ----------
    gmic, sd_imic : float
        The mean of the patients' own MICs, which is the genuine MIC (15), and their SD (2).
    proportion : float
        The share who improve (0.5). It sets the mean change.
    n : int
        Patients in a sample (2,000).
    sd_change, baseline_mean, baseline_sd : float
        Of the true scores (10, 40 and 10).
    reliability : float
        The share of the baseline score's variance that is not measurement error (0.8).
    anchor_reliability : float
        The share of the variance of perceived change that is not noise (1).
    present_state_bias : float
        From 0, where patients rate their change, to 1, where they rate only how they are at follow-up (0).
    baseline_change_correlation, baseline_mic_correlation : float
        Of the true baseline with true change, and with the patient's own MIC (0).
    skew : float
        Skewness of the part of true change that is independent of the baseline (0).
    floor, ceiling : int, optional
        The lowest and highest scores that can be recorded.
    items : int, optional
        Make each score the sum of this many items, 4 to 40, answered 0 to 4 under a graded response model. The sum is
        rescaled to the baseline mean and SD. Without items, each visit adds normal error.

    Attributes
    ----------
    true_mic : float
        The gMIC in recorded points, which a floor, a ceiling or items can change. Measure bias against this.
    mean_change : float
        The mean true change that gives the proportion improved.

    Examples
    --------
    >>> round(Settings(proportion=0.7, ceiling=65).true_mic, 1)
    13.9
    """

    proportion: float = 0.5
    n: int = 2000

    def __post_init__(self) -> None:
        check_between(self.gmic, "gMIC", -100, 100)
        check_between(self.sd_imic, "SD of individual MICs", 0, 50)
        check_between(self.sd_change, "SD of change", 0.5, 50)
        check_between(self.baseline_mean, "baseline mean", -1000, 1000)
        check_between(self.baseline_sd, "baseline SD", 0.5, 50)
        check_between(self.reliability, "score reliability", 0.1, 1)
        check_reliability(self.anchor_reliability, "anchor reliability")
        check_between(self.present_state_bias, "present-state bias", 0, 1)
        check_between(self.baseline_change_correlation, "correlation of baseline with change", -0.95, 0.95)
        check_between(self.baseline_mic_correlation, "correlation of baseline with the individual MIC", -0.95, 0.95)
        check_between(self.skew, "skew", -3, 3)
        check_between(self.proportion, "proportion improved", 0.01, 0.99)
        check_count(self.n, "sample size", 10, MAX_PATIENTS)
        for name, limit in (("floor", self.floor), ("ceiling", self.ceiling)):
            if limit is not None and check_number(limit, name) % 1:
                raise InputError(f"Scores are whole numbers, so the {name} must be one too.")
        if self.floor is not None and self.ceiling is not None and self.floor >= self.ceiling:
            raise InputError(
                f"The floor, {plain(self.floor)}, must be below the ceiling, {plain(self.ceiling)}. Move one of them."
            )
        if self.items is not None:
            object.__setattr__(self, "items", check_count(self.items, "number of items", *ITEM_LIMITS))
            check_between(self.reliability, "reliability of a sum of items", 0.1, MOST_ITEM_RELIABILITY)

    def __repr__(self) -> str:
        chosen = (field.name for field in fields(self) if getattr(self, field.name) != field.default)
        return f"Settings({', '.join(f'{name}={getattr(self, name)!r}' for name in chosen)})"

    @cached_property
    def mean_change(self) -> float:
        return self.mean_change_for(self.proportion)

    @property
    def population(self) -> Population:
        return Population(**{key: value for key, value in asdict(self).items() if key not in ("proportion", "n")})


def check_settings(settings: Any) -> None:
    if not isinstance(settings, Settings):
        raise InputError(f"The settings must be a Settings, such as Settings(n=200), not a {type(settings).__name__}.")
