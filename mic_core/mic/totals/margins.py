"""One set of thresholds for both visits, with baseline N(0, 1) and follow-up N(mean, sd²), by maximum likelihood."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from mic_core.measurement import normal_density
from mic_core.mic.items.polychoric import FAR
from mic_core.types import Array

_MOST_STEPS = 100


@dataclass(frozen=True, eq=False)
class Margins:
    parameters: Array
    """(samples, cuts + 2): the thresholds, the follow-up's mean and the log of its SD."""
    inner: Array
    """(samples, cuts): False where a sample has fewer classes than others, and a threshold only pads its row."""

    def __getitem__(self, samples: Array) -> "Margins":
        return Margins(self.parameters[samples], self.inner[samples])

    @property
    def mean(self) -> Array:
        return self.parameters[:, -2]

    @property
    def sd(self) -> Array:
        return np.exp(self.parameters[:, -1])

    def limits(self) -> Array:
        """(samples, 2, cuts): the thresholds in each visit's own standard units."""
        first = self.parameters[:, :-2]
        both = np.stack([first, (first - self.mean[:, None]) / self.sd[:, None]], axis=1)
        return np.where(self.inner[:, None], both, FAR)

    def limit_slopes(self, limits: Array) -> Array:
        """(samples, 2, cuts, parameters): the derivatives of `limits`."""
        cuts, inverse = self.inner.shape[1], 1 / self.sd[:, None]
        slopes, each = np.zeros((*limits.shape, cuts + 2)), np.arange(cuts)
        slopes[:, 0, each, each], slopes[:, 1, each, each] = 1, inverse
        slopes[:, 1, :, -2], slopes[:, 1, :, -1] = -inverse, -limits[:, 1]
        return slopes

    def scoring(self) -> tuple[Array, Array, Array]:
        """For each class at each visit, in a row, its probability and its score vector; and the information."""
        limits, samples, size = self.limits(), *self.parameters.shape
        below, rising = np.zeros((samples, 2, size)), np.zeros((samples, 2, size, size))
        below[:, :, 1:-1], below[:, :, -1] = ndtr(limits), 1
        rising[:, :, 1:-1] = normal_density(limits)[..., None] * self.limit_slopes(limits)
        chances = np.maximum(below[:, :, 1:] - below[:, :, :-1], 1e-14).reshape(samples, -1)
        slopes = (rising[:, :, 1:] - rising[:, :, :-1]).reshape(samples, -1, size)
        scores = slopes / chances[:, :, None]
        # The small diagonal keeps the padding where it is.
        return chances, scores, slopes.transpose(0, 2, 1) @ scores + 1e-10 * np.eye(size)

    def influence(self) -> Array:
        """(samples, 2, classes, parameters): how a patient in each class at each visit moves the parameters."""
        _, scores, information = self.scoring()
        return (scores @ np.linalg.inv(information)).reshape(len(scores), 2, -1, scores.shape[2])


def overlap(shares: Array) -> Array:
    """Whether the likelihood has a maximum: each visit needs a patient strictly inside the other's range of classes."""
    seen = shares > 0
    up, down = np.cumsum(seen, axis=2), np.cumsum(seen[:, :, ::-1], axis=2)[:, :, ::-1]
    inside = (up > seen) & (down > seen)
    return (inside & seen[:, ::-1]).sum(axis=2).min(axis=1) > 0


def fit_margins(shares: Array) -> tuple[Margins, Array]:
    """Fisher scoring on (samples, 2, classes) shares, halving any step that does harm. Also says which converged."""
    margins, flat = _start(shares), shares.reshape(len(shares), -1)
    best, likelihood = margins.parameters, np.full(len(shares), -np.inf)
    step, pending = np.zeros_like(best), np.arange(len(shares))
    for _ in range(_MOST_STEPS):
        trial = Margins(best[pending] + step[pending], margins.inner[pending])
        chances, scores, information = trial.scoring()
        reached = (flat[pending] * np.log(chances)).sum(axis=1)
        ordered = ((np.diff(trial.parameters[:, :-2]) > 0) | ~trial.inner[:, 1:]).all(axis=1)
        better = ordered & (reached >= likelihood[pending] - 1e-13)
        onward = np.linalg.solve(information, (flat[pending, None] @ scores).transpose(0, 2, 1))[:, :, 0] * np.append(
            trial.inner, np.ones((len(pending), 2)), axis=1
        )
        onward /= np.maximum(np.abs(onward).max(axis=1, keepdims=True), 1)
        best[pending[better]], likelihood[pending[better]] = trial.parameters[better], reached[better]
        step[pending] = np.where(better[:, None], onward, step[pending] / 2)
        if not len(pending := pending[np.abs(step[pending]).max(axis=1) > 1e-5]):
            break
    return Margins(best + step, margins.inner), np.abs(step).max(axis=1) < 1e-3


def _start(shares: Array) -> Margins:
    """Equal SDs, and the mean that gives the observed chance that a follow-up score beats a baseline score."""
    below = np.cumsum(shares, axis=2)
    inner = shares[:, :, 1:].sum(axis=1) > 0
    mean = np.sqrt(2) * ndtri(np.clip(((below[:, 0] - shares[:, 0] / 2) * shares[:, 1]).sum(axis=1), 1e-6, 1 - 1e-6))
    pooled = np.where(inner, below[:, :, :-1].mean(axis=1), 0.5)
    thresholds = mixture_quantiles(ndtri(pooled), mean, np.ones_like(mean), tolerance=0.01)
    return Margins(np.column_stack([thresholds, mean, np.zeros_like(mean)]), inner)


def mixture_quantiles(probits: Array, mean: Array, sd: Array, tolerance: float = 1e-4) -> Array:
    """Quantiles of the two visits pooled, at (samples, points) shares that are given as normal quantiles.

    Newton's method on the probit scale, where the distribution function is nearly straight. Each quantile lies
    between those of the two visits, and a step that leaves that bracket becomes a bisection.
    """
    mean, sd = mean[:, None], sd[:, None]
    # Work in the lower tail, where small shares keep their precision.
    side = np.where(probits > 0, -1.0, 1.0)
    target, mean = side * probits, side * mean
    low, high = np.minimum(target, mean + sd * target), np.maximum(target, mean + sd * target)
    now = (mean + 2 * sd * target) / (1 + sd)
    for _ in range(40):
        second = (now - mean) / sd
        reached = ndtri(np.maximum((ndtr(now) + ndtr(second)) / 2, 1e-300))
        slope = (normal_density(now) + normal_density(second) / sd) / (2 * normal_density(reached))
        low, high = np.where(reached < target, now, low), np.where(reached > target, now, high)
        proposed = now + (target - reached) / np.maximum(slope, 1e-12)
        before, now = now, np.where((proposed >= low) & (proposed <= high), proposed, (low + high) / 2)
        if np.abs(now - before).max() < tolerance:
            break
    return side * now
