"""One simulated study, in its scale's own points."""

import math
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import Any

from mic_core.checks import check_between, check_count, check_direction, check_number, check_positive, check_reliability
from mic_core.errors import InputError, plain
from mic_core.mic.result import MicResult
from mic_core.simulation.population import Population
from mic_core.simulation.questionnaire import ITEM_LIMITS, MOST_ITEM_RELIABILITY
from mic_core.simulation.resemblance import settings_like

MAX_PATIENTS = 1_000_000
SIZE_LIMITS = {
    "gmic": ("gMIC", -100, 100),
    "sd_imic": ("SD of individual MICs", 0, 50),
    "sd_change": ("SD of change", 0.5, 50),
    "baseline_mean": ("baseline mean", -100_000, 100_000),
    "baseline_sd": ("baseline SD", 0.5, 50),
}
"""The settings that are counted in points, each with its name and its limits in steps of the scale."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Settings(Population):
    """One simulated study. The defaults are the worked example of Terluin 2017, and every argument is a keyword.

    A patient says "improved" when their perceived change exceeds their own MIC. Everything is in the
    scale's own points. `Settings.like` gives the settings that resemble a real study.

    Parameters
    ----------
    gmic, sd_imic : float
        The mean of the patients' own MICs, which is the genuine MIC (15), and their SD (2). The gMIC is the size of
        an improvement, whichever way is better.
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
    floor, ceiling : float, optional
        The lowest and highest scores that can be recorded.
    items : int, optional
        Make each score the sum of this many items, 4 to 40, answered 0 to 4 under a graded response model. The sum is
        rescaled to the baseline mean and SD. Without items, each visit adds normal error.
    step : float
        Recorded scores are multiples of this (1). Each SD of the scores must be from half a step to 50 steps.
    higher_is_better : bool
        If False, improving patients' scores fall, and so `true_mic` and every estimate are negative.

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
    step: float = 1
    higher_is_better: bool = True

    def __post_init__(self) -> None:
        step = check_positive(self.step, "step between scores")
        check_direction(self.higher_is_better)
        for key, (name, low, high) in SIZE_LIMITS.items():
            check_between(getattr(self, key), name, round(low * step, 12), round(high * step, 12))
        check_between(self.reliability, "score reliability", 0.1, 1)
        check_reliability(self.anchor_reliability, "anchor reliability")
        check_between(self.present_state_bias, "present-state bias", 0, 1)
        check_between(self.baseline_change_correlation, "correlation of baseline with change", -0.95, 0.95)
        check_between(self.baseline_mic_correlation, "correlation of baseline with the individual MIC", -0.95, 0.95)
        check_between(self.skew, "skew", -3, 3)
        check_between(self.proportion, "proportion improved", 0.01, 0.99)
        check_count(self.n, "sample size", 10, MAX_PATIENTS)
        for name, limit in (("floor", self.floor), ("ceiling", self.ceiling)):
            if limit is not None and abs(math.remainder(check_number(limit, name) / step, 1)) > 0.01:
                kind = "whole numbers" if step == 1 else f"multiples of {plain(step)}"
                raise InputError(f"Scores are {kind}, so the {name} must be one too.")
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

    @classmethod
    def like(cls, result: MicResult) -> "Settings":
        """The settings whose studies resemble this one, in its own points.

        They are fitted to its means and SDs, its proportion improved, and the correlations of its two visits and its
        anchor. For a study of deterioration, "improved" stands for deteriorated. The model has no entry rule.

        Parameters
        ----------
        result : MicResult
            Of a change in points, with the scores of both visits.
        """
        return cls(**settings_like(result))

    @property
    def sign(self) -> int:
        """1 if an improvement is a rise, and -1 if it is a fall."""
        return 1 if self.higher_is_better else -1

    @property
    def true_mic(self) -> float:
        return self.sign * self.step * self.population.true_mic

    @cached_property
    def mean_change(self) -> float:
        return self.sign * self.mean_change_for(self.proportion)

    @property
    def oriented(self) -> "Settings":
        """The same study with its scores negated if need be, so that higher is better."""
        if self.higher_is_better:
            return self
        ceiling, floor = (None if limit is None else -limit for limit in (self.floor, self.ceiling))
        return replace(self, higher_is_better=True, baseline_mean=-self.baseline_mean, floor=floor, ceiling=ceiling)

    @cached_property
    def population(self) -> Population:
        """The patients, with their oriented scores counted in steps. Samples are drawn from this."""
        values = asdict(self.oriented)
        values |= {key: values[key] / self.step for key in SIZE_LIMITS}
        values |= {key: round(values[key] / self.step) for key in ("floor", "ceiling") if values[key] is not None}
        return Population(**{field.name: values[field.name] for field in fields(Population)})


def check_settings(settings: Any) -> None:
    if not isinstance(settings, Settings):
        raise InputError(f"The settings must be a Settings, such as Settings(n=200), not a {type(settings).__name__}.")
