"""From a pilot study to the size of a larger one, and of a trial."""

import math
from bisect import bisect_left
from functools import cached_property

import numpy as np
import pandas as pd

from mic_core.checks import check_between, check_count, check_positive
from mic_core.errors import InputError
from mic_core.mic.primary import range_over_reliabilities
from mic_core.mic.result import MicResult
from mic_core.simulation.settings import MAX_PATIENTS

SIGNIFICANCE = 0.05
FEWEST_PLANNED = 50


class PilotPlan:
    """What a larger study of the pilot's kind of patients would give. One pilot predicts this only roughly.

    Sampling error shrinks with the square root of n, and doubt about the score's reliability does not.

    Attributes
    ----------
    result : MicResult
        The pilot.
    methods : list of str
        Those that are planned for: the primary method, then each of its sensitivity analysis that has an interval.
    least_width : pandas.Series
        For each, the width that no number of patients can beat.
    """

    def __init__(self, result: MicResult) -> None:
        # A small pilot often falls short of an adequate anchor by chance, so that alone does not stop a plan.
        if result.anchor_correlation.low <= 0:
            raise InputError("This study shows no link between the anchor and the score, so it cannot guide a plan.")
        if np.isnan(result.headline.low):
            raise InputError("A plan starts from the primary estimate's confidence interval, and this study has none.")
        others = [key for key, estimate in result.sensitivity.items() if np.isfinite(estimate.low)]
        self.result = result
        self.methods = [result.headline_method, *others]
        self._model_widths: dict[float, float] = {}

    def __repr__(self) -> str:
        return f"<PilotPlan: from {self.result.n:,} patients, for {', '.join(self.methods)}>"

    def width_at(self, n: int) -> pd.Series:
        """The width of each method's confidence interval when `n` patients are analysed."""
        size = check_count(n, "sample size", 10, MAX_PATIENTS)
        return pd.Series({key: self._width(key, size) for key in self.methods})

    def range_width_at(self, n: int) -> float:
        """The width of the result's `plausible_range` when `n` patients are analysed. NaN if it has no such range.

        Only its sampling error shrinks. The part that comes from the anchor's unknown reliability stays.
        """
        size = check_count(n, "sample size", 10, MAX_PATIENTS)
        if self.result.plausible_range is None:
            return math.nan
        lasting = np.ptp(range_over_reliabilities(self.result.summary))
        sampling = np.ptp(self.result.plausible_range) - lasting
        return float(lasting + sampling * math.sqrt(self.result.n / size))

    @cached_property
    def least_width(self) -> pd.Series:
        """For each method, the width that no number of patients can beat."""
        return pd.Series({key: self._width(key, np.inf) for key in self.methods})

    def size_for(self, width: float, *, dropout: float = 0) -> pd.Series:
        """Patients to recruit for each method's interval to be `width` wide, if this share of them drops out.

        Those analysed are a multiple of 10, and at least 50. The size is infinite if a million would not do.
        """
        width, sizes = check_positive(width, "width"), range(FEWEST_PLANNED, MAX_PATIENTS + 1, 10)

        def needed(method: str) -> float:
            place = bisect_left(sizes, True, key=lambda n: self._width(method, n) <= width)
            return _recruited(sizes[place] if place < len(sizes) else np.inf, dropout)

        return pd.Series({key: needed(key) for key in self.methods}, dtype=float)

    def trial_size(self, difference: float | None = None, *, power: float = 0.9, dropout: float = 0) -> int:
        """Patients to recruit per arm for a two-arm trial to detect this difference in means, adjusted for baseline.

        The test is two-sided at 5%. The difference defaults to the pilot's threshold between groups.
        """
        if difference is None:
            difference = float(abs(self.result.uses.at["between_groups", "value"]))
        if pd.isna(difference):
            raise InputError("This study gives no threshold between groups. Enter the difference to detect.")
        return int(_recruited(math.ceil(size_per_arm(difference, *self.follow_up_spread, power)), dropout))

    @cached_property
    def follow_up_spread(self) -> tuple[float, float]:
        """The SD of the follow-up score, and its correlation with the baseline."""
        spec, visits = self.result.spec, self.result.study.scores.visits
        if visits is None or spec.is_state or spec.change_as != "points":
            raise InputError("A trial's size needs a change in points, with the scores of both visits.")
        if not np.ptp(visits, axis=0).all():
            raise InputError("A trial's size needs scores that vary at both visits.")
        return float(visits[:, 1].std(ddof=1)), float(np.corrcoef(visits.T)[0, 1])

    def _width(self, method: str, n: float) -> float:
        result, factor = self.result, math.sqrt(self.result.n / n)
        estimate = result.estimates[method]
        if method != "model_based" or (model := result.evidence.model) is None:
            return factor * (estimate.high - estimate.low)
        # A plan's sentence, table, chart and paragraph all search through the same sizes.
        if n not in self._model_widths:
            scaled = model.at_reliability(result.score_reliability, factor).estimate(result.spec.confidence_level)
            self._model_widths[n] = float(np.nan_to_num(scaled.high - scaled.low))
        return self._model_widths[n]


def size_per_arm(difference: float, sd: float, correlation: float, power: float) -> float:
    """The two-sample t test's size, unrounded, at the SD that is left after adjusting for the baseline."""
    from statsmodels.stats.power import TTestIndPower

    power = check_between(power, "power", 0.5, 0.999)
    effect = check_positive(difference, "difference to detect") / (sd * math.sqrt(max(1 - correlation**2, 1e-6)))
    if not 0.01 <= effect <= 3:
        raise InputError(
            f"That difference is {effect:.2g} SDs of the adjusted follow-up score, and no trial looks for one like it. "
            "Give it in the score's own points."
        )
    return float(TTestIndPower().solve_power(effect, alpha=SIGNIFICANCE, power=power))


def _recruited(completers: float, dropout: float) -> float:
    return float(np.ceil(completers / (1 - check_between(dropout, "share who drop out", 0, 0.9)) - 1e-9))
