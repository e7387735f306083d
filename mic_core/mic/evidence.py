"""Every method's fit to one study, and each estimate with its interval."""

from functools import cached_property

import numpy as np

from mic_core.intervals import Estimate, with_interval
from mic_core.mic import primary
from mic_core.mic.anchor.adequacy import rank_correlation
from mic_core.mic.classic.adjustments import Summary
from mic_core.mic.fitting.batch import estimate_batch, resample_change
from mic_core.mic.fitting.data import StudyData
from mic_core.mic.fitting.method import Fit, Method
from mic_core.mic.methods import METHODS
from mic_core.types import Array, Batch


class Evidence(StudyData):
    """Everything here is on the oriented scale, except `summary` and what `estimate` returns."""

    def __getstate__(self) -> dict[str, object]:
        """Functions cannot be pickled. The fits hold some, and are quickly made again from the other parts."""
        return {name: value for name, value in vars(self).items() if name != "fits"} | {"progress": None}

    @cached_property
    def point(self) -> Batch:
        return estimate_batch(self.counts, self.anchor_reliability)

    @cached_property
    def summary(self) -> Summary:
        predictive, *rest = (float(self.point[key][0]) for key in ("predictive", "sd", "correlation", "proportion"))
        return Summary(self.spec.sign * predictive, rest[0], rest[1], rest[2], self.spec.sign)

    @cached_property
    def resampled(self) -> Batch:
        study, count, rng = self.study, self.spec.n_resamples, self.generator("change")
        progress, self.progress = self.progress, None
        return resample_change(study.oriented, study.changed, count, rng, progress) if count else {}

    @cached_property
    def anchor_correlation(self) -> Estimate:
        return rank_correlation(self.study)

    @cached_property
    def range_over_reliabilities(self) -> tuple[float, float]:
        """On the user's scale. It needs a logistic fit."""
        return primary.range_over_reliabilities(self.summary, self.resampled, self.spec.confidence_level)

    @cached_property
    def fits(self) -> dict[str, Fit]:
        """By every method whose inputs are at hand."""
        return {key: self._fit(method) for key, method in METHODS.items() if method.needs <= self.inputs}

    def _fit(self, method: Method) -> Fit:
        key = method.key
        return method.fit(self) if method.fit else Fit(float(self.point[key][0]), lambda: self.resampled.get(key))

    def draws(self, key: str) -> Array | None:
        """A method's draws on the user's scale. None if it has no estimate, or no intervals were asked for."""
        fit = self.fits[key]
        draws = fit.draws() if np.isfinite(fit.value) else None
        return None if draws is None else self.spec.sign * draws

    def estimate(self, key: str) -> Estimate:
        """A method's estimate on the user's scale, with its interval if that can be trusted."""
        fit, sign = self.fits[key], self.spec.sign
        bare = Estimate(sign * fit.value)
        if not METHODS[key].interval_holds(self):
            return bare
        if fit.limits and self.spec.n_resamples:
            estimate = Estimate(bare.estimate, *sorted(sign * limit for limit in fit.limits))
        else:
            observed = self.study.scores.value if METHODS[key].is_cutoff else None
            estimate = with_interval(bare.estimate, self.draws(key), self.spec.confidence_level, observed)
        return estimate if estimate.high > estimate.low else bare
