"""Step 7 of docs/model-based.md: the one index of the two latent scores that patients' answers follow."""

from dataclasses import dataclass

import numpy as np

from mic_core.mic.classic.logistic import fitted_chances
from mic_core.mic.totals.latent_scores import LatentScores
from mic_core.mic.totals.model import baseline_weight
from mic_core.types import Array

CLASS_LIMITS = np.linspace(-4, 4, 39)
"""Of the standardised index. The two outer classes are open."""

_RIDGE = 0.025
"""This times the squared slopes is taken off the log-likelihood, so that a fit exists for any sample."""
_LEAST_TRUE_SHARE = 0.1
_MOST_STEPS, _LONGEST_STEP = 50, 2.0
# Newton's method squares its error, so a step this small leaves one near 1e-5.
_TOLERANCE = 3e-3


@dataclass(frozen=True, eq=False)
class Index:
    """The follow-up less a multiple of the baseline. Each field has a value, or a table, for each sample."""

    mean: Array
    sd: Array
    true_sd: Array
    """The SD without measurement error."""
    counts: Array
    """(samples, 2, classes): the unchanged and the changed patients in each class."""


@dataclass(frozen=True, eq=False)
class AnswerRegression:
    """The part of this step that does not depend on the score's reliability."""

    scores: LatentScores
    means: Array
    """(samples, 2), of the latent baseline and follow-up scores."""
    covariance: Array
    """(samples, 2, 2)"""
    slopes: Array
    """(samples, 2), of the logistic regression of the group on both scores."""

    def index(self, reliability: Array) -> Index:
        """At each sample's reliability of the latent score."""
        error = 1 - reliability
        (k11, k12), (_, k22) = self.covariance.transpose(1, 2, 0)
        c1, c2 = (self.covariance @ self.slopes[:, :, None])[:, :, 0].T
        weight = baseline_weight(k11 - error, k12, k22 - error, c1, c2)
        mean = self.means[:, 1] - weight * self.means[:, 0]
        variance = k22 - 2 * weight * k12 + weight**2 * k11
        true_variance = np.maximum(variance - error * (1 + weight**2), _LEAST_TRUE_SHARE * variance)
        sd = np.sqrt(variance)
        values = self.scores.follow_up - weight[:, None] * self.scores.baseline
        counts = _count_classes((values - mean[:, None]) / sd[:, None], self.scores)
        return Index(mean, sd, np.sqrt(true_variance), counts)


def regress_answers(scores: LatentScores) -> AnswerRegression:
    """Fit every sample at once, by Newton's method from the linear discriminant."""
    design = np.stack([np.ones_like(scores.weight), scores.baseline, scores.follow_up], axis=1)
    n = scores.weight.sum(axis=1)
    means = (design[:, 1:] @ scores.weight[:, :, None])[:, :, 0] / n[:, None]
    design[:, 1:] -= means[:, :, None]
    weighted = design * scores.weight[:, None]
    covariance = weighted[:, 1:] @ design[:, 1:].transpose(0, 2, 1) / n[:, None, None]
    among_changed = (weighted @ scores.changed[:, :, None])[:, :, 0]

    ridge = 2 * _RIDGE * np.array([0, 1, 1])
    coefficients = _discriminant(among_changed, n, covariance)
    for _ in range(_MOST_STEPS):
        chance = fitted_chances(coefficients[:, None], design)
        gradient = among_changed - (weighted @ chance.transpose(0, 2, 1))[:, :, 0] - ridge * coefficients
        information = (weighted * (chance - chance * chance)) @ design.transpose(0, 2, 1) + np.diag(ridge + 1e-9)
        step = np.linalg.solve(information, gradient[:, :, None])[:, :, 0]
        size = np.abs(step).max(axis=1, keepdims=True)
        coefficients += step * _LONGEST_STEP / np.maximum(size, _LONGEST_STEP)
        if size.max() < _TOLERANCE:
            break
    return AnswerRegression(scores, means.astype(float), covariance.astype(float), coefficients[:, 1:])


def _discriminant(among_changed: Array, n: Array, covariance: Array) -> Array:
    """The intercept and slopes that normal scores would have. `among_changed` holds that group's size and sums."""
    share = among_changed[:, :1] / n[:, None]
    gap = among_changed[:, 1:] / (n[:, None] * share * (1 - share))
    between_groups = (share * (1 - share))[:, :, None] * gap[:, :, None] * gap[:, None]
    # The added variance keeps the start modest if the groups hardly overlap.
    slopes = np.linalg.solve(covariance - between_groups + 0.01 * np.eye(2), gap[:, :, None])[:, :, 0]
    midpoint = gap * (1 - 2 * share) / 2
    intercept = np.log(share / (1 - share)) - (slopes * midpoint).sum(axis=1, keepdims=True)
    return np.column_stack([intercept, slopes])


def _count_classes(standard: Array, scores: LatentScores) -> Array:
    samples, classes = len(standard), len(CLASS_LIMITS) + 1
    width = CLASS_LIMITS[1] - CLASS_LIMITS[0]
    place = np.clip(np.ceil((standard - CLASS_LIMITS[0]) / width), 0, classes - 1)
    cells = place + classes * (scores.changed + 2 * np.arange(samples)[:, None])
    counts = np.bincount(cells.astype(np.intp).ravel(), scores.weight.ravel(), 2 * classes * samples)
    return counts.reshape(samples, 2, classes)
