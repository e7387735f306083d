"""The two factor models, fitted by diagonally weighted least squares.

Baseline items load on F1, follow-up items on F2, and the anchor on both. Each item's residuals correlate over time.
That free covariance fits the item's own correlation over time exactly, so both are left out of the fit.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares
from scipy.special import ndtr

from mic_core.errors import InputError
from mic_core.mic.items.polychoric import Polychorics
from mic_core.types import Array

MOST_STEPS = 200


class ItemLayout:
    """Where each variable, pair and threshold of a questionnaire stands."""

    def __init__(self, sizes: Array) -> None:
        self.items = len(sizes) // 2
        first, second = np.triu_indices(len(sizes), 1)
        self.fitted = (second != first + self.items) | (second == 2 * self.items)
        self.first, self.second = first[self.fitted], second[self.fitted]
        self.item_of_threshold = np.repeat(np.arange(self.items), sizes[: self.items] - 1)

    def correlations(self, on_1: Array, on_2: Array, covariance: Array, variance_2: Array | float) -> Array:
        """From (batch, variables) loadings of the standardised variables on each factor. F1 has variance 1."""
        with_1, with_2 = on_1 + covariance * on_2, covariance * on_1 + variance_2 * on_2
        return on_1[:, self.first] * with_1[:, self.second] + on_2[:, self.first] * with_2[:, self.second]


def _place(baseline: Array, follow_up: Array, f1: Array, f2: Array) -> tuple[Array, Array]:
    zeros = np.zeros_like(baseline)
    return np.hstack([baseline, zeros, f1]), np.hstack([zeros, follow_up, f2])


@dataclass(frozen=True, eq=False)
class FreeFit:
    """No constraints over time (Griffiths 2022). Everything is standardised."""

    parameters: Array
    loadings: Array
    """(2, items)"""
    factor_correlation: float
    anchor_reliability: float
    srmr: float
    reliability_weights: Array
    """How the anchor's reliability moves with each fitted correlation."""


def fit_free(layout: ItemLayout, data: Polychorics) -> FreeFit:
    p, observed = layout.items, data.correlations[layout.fitted]

    def implied(batch: Array) -> Array:
        baseline, follow_up, f1, f2, correlation = np.split(batch, [p, 2 * p, 2 * p + 1, 2 * p + 2], axis=1)
        return layout.correlations(*_place(baseline, follow_up, f1, f2), correlation, 1.0)

    start = np.array([*[0.7] * (2 * p), -0.3, 0.5, 0.4])
    solution, sensitivity = _least_squares(implied, observed, data.correlation_variances[layout.fitted], start)
    f1, f2, correlation = solution[2 * p :]
    return FreeFit(
        parameters=solution,
        loadings=solution[: 2 * p].reshape(2, p),
        factor_correlation=float(correlation),
        anchor_reliability=float(f1**2 + f2**2 + 2 * f1 * f2 * correlation),
        srmr=_srmr(layout, implied(solution[None])[0] - observed),
        reliability_weights=2
        * np.array([f1 + f2 * correlation, f2 + f1 * correlation, f1 * f2])
        @ sensitivity[2 * p :],
    )


@dataclass(frozen=True, eq=False)
class InvariantFit:
    """Loadings and thresholds are equal over time (Terluin 2024), in the theta parameterisation."""

    parameters: Array
    loadings: Array
    thresholds: Array
    residual_variances: Array
    """At follow-up. Those at baseline are 1."""
    f1: float
    f2: float
    anchor_threshold: float
    factor_covariance: float
    follow_up_variance: float
    srmr: float
    sensitivity: Array
    """(parameters, statistics): how each parameter moves with each threshold and each fitted correlation."""

    @property
    def latent_mic(self) -> float:
        return self.anchor_threshold / self.f2

    @property
    def present_state_bias(self) -> float:
        return 1 + self.f1 / self.f2

    @property
    def anchor_weights(self) -> Array:
        """The rows of `sensitivity` for f1, f2 and the anchor's threshold."""
        return self.sensitivity[-6:-3]

    def rise_in_score(self, layout: ItemLayout, points: list[Array], latent: Array) -> Array:
        """How much the expected baseline sum rises when F1's mean moves from 0 to each of `latent`."""
        return _rise(self.parameters[None], layout, points, latent[:, None])

    def unit_weights(self, layout: ItemLayout, points: list[Array]) -> Array:
        """How the log of the points per latent unit, near the MIC, moves with each statistic."""
        latent = np.copysign(np.clip(abs(self.latent_mic), 0.01, 3), self.latent_mic)
        nudged = _rise(self.parameters + 1e-20j * np.eye(len(self.parameters)), layout, points, latent)
        return nudged.imag / 1e-20 / nudged.real @ self.sensitivity


def _rise(parameters: Array, layout: ItemLayout, points: list[Array], latent: Array | float) -> Array:
    """For a batch of the invariant model's parameters, which start with the loadings and the thresholds."""
    loadings = parameters[:, layout.item_of_threshold]
    thresholds = parameters[:, layout.items : layout.items + len(layout.item_of_threshold)]
    before, after = (ndtr((loadings * mean - thresholds) / np.sqrt(loadings**2 + 1)) for mean in (0, latent))
    return (after - before) @ np.concatenate([np.diff(values) for values in points])


def fit_invariant(layout: ItemLayout, data: Polychorics, free: FreeFit) -> InvariantFit:
    p, item = layout.items, layout.item_of_threshold
    cuts = np.cumsum([p, len(item), p, 1, 1, 1, 1, 1])

    def implied(batch: Array) -> Array:
        loadings, thresholds, residuals, f1, f2, tau, covariance, variance, mean = np.split(batch, cuts, axis=1)
        sd_1, sd_2 = np.sqrt(loadings**2 + 1), np.sqrt(loadings**2 * variance + residuals)
        sd_anchor = np.sqrt(1 + f1**2 + f2**2 * variance + 2 * f1 * f2 * covariance)
        standardised = _place(loadings / sd_1, loadings / sd_2, f1 / sd_anchor, f2 / sd_anchor)
        return np.hstack(
            [
                thresholds / sd_1[:, item],
                (thresholds - loadings[:, item] * mean) / sd_2[:, item],
                (tau - f2 * mean) / sd_anchor,
                layout.correlations(*standardised, covariance, variance),
            ]
        )

    observed = np.concatenate([data.thresholds, data.correlations[layout.fitted]])
    variances = np.concatenate([data.threshold_variances, data.correlation_variances[layout.fitted]])
    solution, sensitivity = _least_squares(implied, observed, variances, _invariant_start(layout, data, free))
    loadings, thresholds, residuals, *single = np.split(solution, cuts)
    f1, f2, tau, covariance, variance, _ = (float(value[0]) for value in single)
    srmr = _srmr(layout, (implied(solution[None])[0] - observed)[len(data.thresholds) :])
    return InvariantFit(solution, loadings, thresholds, residuals, f1, f2, tau, covariance, variance, srmr, sensitivity)


def _invariant_start(layout: ItemLayout, data: Polychorics, free: FreeFit) -> Array:
    item, count = layout.item_of_threshold, len(layout.item_of_threshold)
    standardised = np.clip(free.loadings.mean(axis=0), 0.1, 0.95)
    sd, sd_anchor = 1 / np.sqrt(1 - standardised**2), 1 / np.sqrt(1 - min(free.anchor_reliability, 0.9))
    before, after = data.thresholds[:count], data.thresholds[count:-1]
    mean = (before - after).sum() / standardised[item].sum()
    f1, f2 = free.parameters[-3:-1] * sd_anchor
    rest = [f1, f2, data.thresholds[-1] * sd_anchor + f2 * mean, free.factor_correlation, 1, mean]
    return np.concatenate([standardised * sd, before * sd[item], np.ones(layout.items), rest])


def _least_squares(
    implied: Callable[[Array], Array], observed: Array, variances: Array, start: Array
) -> tuple[Array, Array]:
    """The solution, and how each of its parameters moves with each observed statistic."""
    weights = 1 / np.sqrt(np.maximum(variances, 1e-8))

    def residuals(at: Array) -> Array:
        return weights * (implied(at[None])[0] - observed)

    def jacobian(at: Array) -> Array:
        # A step along the imaginary axis gives exact derivatives, for all parameters in one batch.
        return (weights * implied(at + 1e-20j * np.eye(len(at))).imag / 1e-20).T

    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        fit = least_squares(residuals, start, jacobian, method="lm", ftol=1e-10, xtol=1e-8, max_nfev=MOST_STEPS)
    if not fit.success or not np.isfinite(fit.cost):
        raise InputError(
            "The item-level model did not converge. The items may not measure one thing, or there may be too few "
            "patients. Check that the items are paired correctly and belong to one scale."
        )
    slopes = jacobian(fit.x)
    return fit.x, np.linalg.pinv(slopes.T @ slopes, hermitian=True) @ slopes.T * weights


def _srmr(layout: ItemLayout, residuals: Array) -> float:
    """The root mean square over the lower triangle of the correlation matrix with its diagonal, as in lavaan."""
    variables = 2 * layout.items + 1
    return float(np.sqrt((residuals**2).sum() / (variables * (variables + 1) / 2)))
