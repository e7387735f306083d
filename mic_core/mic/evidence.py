"""What the methods of one analysis share. Each part is computed when a method first asks for it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mic_core.mic.bootstrap import Estimate, resample_change, with_interval
from mic_core.mic.counts import Counts, tabulate
from mic_core.mic.estimators import estimate_batch
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.method import Batch, Fit, Input, Method, inputs_of
from mic_core.mic.methods import METHODS
from mic_core.mic.neighbours import Neighbours, find_neighbours
from mic_core.mic.reliability import cronbach_alpha
from mic_core.mic.study import Study
from mic_core.mic.summary import Summary
from mic_core.mic.totals import StateFit, TotalsFit, fit_state, fit_totals
from mic_core.specs.study import StudySpec
from mic_core.types import Array, Progress

_STREAMS = {"change": 0, "model": 1, "minimal": 3}


@dataclass(eq=False, repr=False)
class Evidence:
    """Everything here is on the oriented scale, except `summary` and what `estimate` returns."""

    study: Study
    latent: LatentResult | None = None
    stream: int = 0
    """Analyses with different numbers draw independent resamples from the same seed."""
    progress: Progress | None = None

    @property
    def spec(self) -> StudySpec:
        return self.study.spec

    def generator(self, use: str) -> np.random.Generator:
        """Each use has its own stream, so that adding an estimator leaves the other intervals as they were."""
        return np.random.default_rng([self.spec.seed, _STREAMS[use], self.stream])

    @cached_property
    def inputs(self) -> set[Input]:
        return inputs_of(self.spec.replace(item_level=self.latent is not None))

    @property
    def anchor_reliability(self) -> float | None:
        stated = self.spec.anchor_reliability
        return self.latent.anchor_reliability if stated is None and self.latent else stated

    @cached_property
    def score_reliability(self) -> float | None:
        """The stated one, or else Cronbach's alpha at the first visit if that is above 0."""
        if self.spec.score_reliability is not None or (items := self.study.scores.items) is None:
            return self.spec.score_reliability
        return min(alpha, 1.0) if (alpha := cronbach_alpha(items[:, 0])) > 0 else None

    @cached_property
    def counts(self) -> Counts:
        return tabulate(self.study.oriented, self.study.changed)

    @cached_property
    def point(self) -> Batch:
        return estimate_batch(self.counts, self.anchor_reliability)

    @cached_property
    def summary(self) -> Summary:
        predictive, *rest = (float(self.point[key][0]) for key in ("predictive", "sd", "correlation", "proportion"))
        return Summary(self.spec.sign * predictive, rest[0], rest[1], rest[2], self.spec.sign)

    @cached_property
    def resampled(self) -> Batch:
        study, count = self.study, self.spec.n_resamples
        progress, self.progress = self.progress, None
        return (
            resample_change(study.oriented, study.changed, count, self.generator("change"), progress) if count else {}
        )

    @cached_property
    def neighbours(self) -> Neighbours:
        return find_neighbours(self.study)

    @cached_property
    def model(self) -> TotalsFit | StateFit | None:
        if Input.SCORES not in self.inputs or (visits := self.study.scores.visits) is None:
            return None
        rest = self.study.changed, self.score_reliability, self.spec.n_resamples, self.generator("model")
        return (
            fit_state(self.study.oriented, *rest) if self.spec.is_state else fit_totals(self.spec.sign * visits, *rest)
        )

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
            found = Estimate(bare.estimate, *sorted(sign * limit for limit in fit.limits))
        else:
            observed = self.study.scores.value if METHODS[key].is_cutoff else None
            found = with_interval(bare.estimate, self.draws(key), self.spec.confidence_level, observed)
        return found if found.high > found.low else bare
