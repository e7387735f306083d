"""One conclusion for a score, from its results by several anchors and at several visits.

The mean is weighted by each anchor's rank correlation with change (Trigg and Griffiths 2021). The results come from the
same patients, so the limits are weighted as the estimates are. That interval describes the mean, and not how far the
anchors agree: the lowest and the highest estimate say that.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mic_core.intervals import Estimate
from mic_core.mic.details.uses import threshold_from, thresholds_from
from mic_core.mic.primary import Doubt, why_no_threshold
from mic_core.mic.result import MicResult
from mic_core.several.places import Place


@dataclass(frozen=True)
class Combined:
    """One figure over several results: its weighted mean, and the estimates behind that."""

    mean: Estimate
    """It has an interval only if each estimate has. It is NaN if there are none."""
    estimates: tuple[float, ...]

    @classmethod
    def of(cls, by_result: Mapping[MicResult, Estimate]) -> "Combined":
        """Over the results that have a value. Each must have an adequate anchor."""
        known = {result: one for result, one in by_result.items() if not np.isnan(one.estimate)}
        if not known:
            return cls(Estimate(np.nan), ())
        figures = [(one.estimate, one.low, one.high) for one in known.values()]
        weights = [result.anchor_correlation.estimate for result in known]
        mean = Estimate(*np.average(figures, axis=0, weights=weights).tolist())
        return cls(mean, tuple(one.estimate for one in known.values()))

    @property
    def span(self) -> tuple[float, float]:
        """The lowest and the highest of the estimates."""
        return min(self.estimates, default=np.nan), max(self.estimates, default=np.nan)


@dataclass(frozen=True, eq=False)
class Conclusion:
    """What a study shows for one score in one direction. A figure that no result supports is NaN."""

    results: dict[Place, MicResult]

    @cached_property
    def place(self) -> Place:
        """Its score, direction and label are those of every result."""
        return next(iter(self.results))

    @cached_property
    def adequate(self) -> list[MicResult]:
        """The results whose anchor is strong enough, and whose groups are large enough."""
        return [result for result in self.results.values() if not result.cannot_tell]

    @cached_property
    def used(self) -> list[MicResult]:
        """Those of them whose primary estimate has the right sign. An interval that holds 0 excludes nothing."""
        return [result for result in self.adequate if result.has_mic and not np.isnan(result.headline.estimate)]

    @cached_property
    def strongest(self) -> MicResult:
        """The result whose anchor correlates best with the score, and which counts if any does."""
        candidates = self.used or self.adequate or self.results.values()
        return max(candidates, key=lambda result: result.anchor_correlation.estimate)

    @cached_property
    def mic(self) -> Combined:
        """The primary estimates."""
        return Combined.of({result: result.headline for result in self.used})

    @cached_property
    def methods(self) -> list[str]:
        """The primary method. There are several if it failed in some results, or if they were saved in version 1."""
        return list(dict.fromkeys(result.headline_method for result in self.used))

    def by_method(self, key: str) -> Combined:
        """One method's estimates, from the same results as the primary ones."""
        return Combined.of({result: result.estimates[key] for result in self.used if key in result.estimates})

    @cached_property
    def sensitivity(self) -> dict[str, Combined]:
        """Each method that is in the sensitivity analysis of every result that counts."""
        candidates = self.used[0].sensitivity_methods if self.used else ()
        shared = [key for key in candidates if all(key in result.sensitivity_methods for result in self.used)]
        return {key: self.by_method(key) for key in shared}

    @cached_property
    def plausible_range(self) -> tuple[float, float] | None:
        """If they share no such method: the weighted ends of their ranges over the anchors' possible reliabilities."""
        if self.sensitivity or not self.used or any(result.summary.separated for result in self.used):
            return None
        ranges = [result.evidence.range_over_reliabilities for result in self.used]
        weights = [result.anchor_correlation.estimate for result in self.used]
        low, high = np.average(ranges, axis=0, weights=weights).tolist()
        return low, high

    @cached_property
    def between_groups(self) -> Combined:
        """The differences between groups. They need an adequate anchor, and no MIC."""
        return Combined.of({result: Estimate(*result.uses.loc["between_groups"]) for result in self.adequate})

    @cached_property
    def chosen_thresholds(self) -> list[float]:
        """What the user typed for any of the results. Two that differ leave the score without a threshold."""
        return sorted({result.spec.threshold for result in self.results.values() if result.spec.threshold is not None})

    @cached_property
    def why_too_unsure(self) -> Doubt | None:
        """Why the combined estimate cannot be rounded to a threshold, if it cannot."""
        return None if self.strongest.spec.is_state else why_no_threshold(self.mic.mean)

    @cached_property
    def threshold(self) -> float:
        """For counting responders: the user's own, or else the combined estimate, rounded once to the scale."""
        if not self.used or len(self.chosen_thresholds) > 1:
            return np.nan
        if self.chosen_thresholds:
            return self.chosen_thresholds[0]
        return np.nan if self.why_too_unsure else threshold_from(self.mic.mean, self.strongest.study).estimate

    @property
    def has_threshold(self) -> bool:
        """Whether there is one for counting responders."""
        return not np.isnan(self.threshold)

    @cached_property
    def sensitivity_thresholds(self) -> list[float]:
        """The thresholds that the sensitivity analysis would give, from the smallest. None has the wrong sign."""
        values = self.plausible_range or [combined.mean.estimate for combined in self.sensitivity.values()]
        return thresholds_from(values, self.strongest.study)
