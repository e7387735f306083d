"""One conclusion for a score, from its results by several anchors and at several visits.

The mean is weighted by each anchor's correlation with change (Trigg and Griffiths 2021). The results come from the same
patients, so the limits are weighted as the estimates are. That interval is never too narrow.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mic_core.intervals import Estimate
from mic_core.mic.details.uses import USES, steps_of
from mic_core.mic.result import MicResult
from mic_core.several.places import Place
from mic_core.specs.study import DEFAULT_METHOD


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
        """Those of them whose MIC is not in doubt."""
        return [result for result in self.adequate if result.doubt is None]

    @cached_property
    def strongest(self) -> MicResult:
        """The result whose anchor correlates best with the score, and which counts if any does."""
        return max(self.used or self.adequate or self.results.values(), key=lambda result: result.correlation)

    @cached_property
    def mic(self) -> Estimate:
        return _weighted_mean(self.used, [result.headline for result in self.used])

    @cached_property
    def span(self) -> tuple[float, float]:
        """The lowest and the highest of the MICs that were combined."""
        return _span([result.headline.estimate for result in self.used])

    @cached_property
    def adjusted(self) -> Estimate:
        """The 2017 estimates of the same results or, if every MIC is in doubt, of all with an adequate anchor."""
        results = self.used or self.adequate
        return _weighted_mean(results, [result.estimates[DEFAULT_METHOD] for result in results])

    @cached_property
    def between_groups(self) -> Estimate:
        return _weighted_mean(self.adequate, [_use(result, "between_groups") for result in self.adequate])

    @cached_property
    def responders(self) -> float:
        """The first change that the scale can record at or beyond the weighted mean of the results' thresholds."""
        results = self.used or self.adequate
        mean = _weighted_mean(results, [_use(result, "responders") for result in results]).estimate
        study = self.strongest.study
        return float(steps_of(study).first_at_or_beyond(np.array([mean]), study.sign)[0])

    @cached_property
    def has_threshold(self) -> bool:
        """Whether there is one for counting responders."""
        return not np.isnan(self.responders)

    @cached_property
    def responders_span(self) -> tuple[float, float]:
        """The lowest and the highest of those thresholds."""
        return _span([_use(result, "responders").estimate for result in self.used or self.adequate])


def _use(result: MicResult, name: str) -> Estimate:
    return Estimate(*result.uses.to_numpy()[USES.index(name)].tolist())


def _span(values: Sequence[float]) -> tuple[float, float]:
    known = [value for value in values if not np.isnan(value)] or [np.nan]
    return min(known), max(known)


def _weighted_mean(results: Sequence[MicResult], estimates: Sequence[Estimate]) -> Estimate:
    """Over the results that have this estimate. It has an interval only if each of those has."""
    known = [pair for pair in zip(results, estimates, strict=True) if not np.isnan(pair[1].estimate)]
    if not known:
        return Estimate(np.nan)
    figures = [(estimate.estimate, estimate.low, estimate.high) for _, estimate in known]
    weights = [result.correlation for result, _ in known]
    return Estimate(*np.average(figures, axis=0, weights=weights).tolist())
