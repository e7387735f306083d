"""The model of a batch of samples, from their fitted tables to their MICs. One study is a batch of one."""

from dataclasses import dataclass

import numpy as np

from mic_core.mic.totals.draws import ASSUMED_RELIABILITY
from mic_core.mic.totals.index import AnswerRegression, regress_answers
from mic_core.mic.totals.latent_scores import Combinations, latent_scores, score_limits
from mic_core.mic.totals.model import Solution, solve
from mic_core.mic.totals.reliability import latent_reliability
from mic_core.mic.totals.scale import rise_in_points, steps_between
from mic_core.mic.totals.shape import ShapeFit, fit_shape
from mic_core.types import Array


@dataclass(frozen=True, eq=False)
class SampleMics:
    """Each field has a value for each sample."""

    reliability: Array
    """Of the latent score."""
    normal: Solution
    """What the model gives if change and the anchor's noise are normal."""
    shape: ShapeFit
    """What it gives if they need not be."""
    in_points: Array
    """The MIC. NaN where the anchor has no signal, or the fit did not converge."""


@dataclass(frozen=True, eq=False)
class SampleModels:
    """All that does not depend on the score's reliability."""

    moments: Array
    """(6, samples), as `solve` takes them."""
    heights: Array
    thresholds: Array
    """(samples, steps): the points between two scores, and the latent score at which they are gained."""
    regression: AnswerRegression

    @classmethod
    def of(cls, values: Array, pooled: Array, combinations: Combinations, moments: Array) -> "SampleModels":
        """`pooled` counts each of the ascending `values` at both visits of each sample."""
        limits = score_limits(pooled, moments[0], np.exp(moments[1]))
        scores = latent_scores(combinations, pooled, limits, moments)
        return cls(moments, *steps_between(values, limits), regress_answers(scores))

    def mics(self, recorded_reliability: float | None) -> SampleMics:
        """Steps 4 to 8 of docs/model-based.md."""
        if recorded_reliability is None:
            reliability = np.full(len(self.heights), ASSUMED_RELIABILITY)
        else:
            reliability = latent_reliability(recorded_reliability, self.heights, self.thresholds)
        normal = solve(self.moments, reliability)
        shape = fit_shape(self.regression.index(reliability), normal)
        points = rise_in_points(self.heights, self.thresholds, shape.latent_mic)
        return SampleMics(reliability, normal, shape, np.where(normal.has_signal & shape.has_converged, points, np.nan))
