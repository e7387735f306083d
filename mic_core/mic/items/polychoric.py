"""Thresholds and polychoric correlations in two steps, with the sampling variances that weight the factor models.

All of it comes from the two-way tables, so once those are counted the work does not grow with the patients.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri, owens_t

from mic_core.errors import InputError
from mic_core.measurement import normal_density
from mic_core.types import Array

# Stands in for the infinite outer thresholds, and pads variables that have fewer categories than others.
FAR = 9.0
_LARGEST_CORRELATION = 0.9995
_BLOCK_ROWS = 8192


@dataclass(frozen=True, eq=False)
class Polychorics:
    thresholds: Array
    """The inner thresholds of every variable, in order."""
    threshold_variances: Array
    correlations: Array
    """For the pairs of `np.triu_indices(variables, 1)`."""
    correlation_variances: Array
    threshold_influence: Array
    """(variables, thresholds, categories): how a patient with each answer moves each threshold. Padding has zeros."""
    correlation_influence: Array
    """(pairs, categories, categories): how a patient with each pair of answers moves the pair's correlation."""
    inner: Array
    """(variables, thresholds): False for the padding."""

    def influence(self, codes: Array, weights: Array) -> Array:
        """(quantities, patients): how each patient moves quantities that are linear in the statistics.

        A row of `weights` has a coefficient for each threshold, and then for each correlation.
        """
        variables, most = len(self.inner), self.inner.shape[1] + 1
        first, second = np.triu_indices(variables, 1)
        answers, rows = _indicators(codes, most), []
        for row in weights:
            on_thresholds, effects = (
                np.zeros(self.inner.shape),
                np.zeros((variables, variables, most, most), np.float32),
            )
            on_thresholds[self.inner] = row[: len(self.thresholds)]
            effects[first, second] = row[len(self.thresholds) :, None, None] * self.correlation_influence
            by_pairs = answers @ effects.transpose(0, 2, 1, 3).reshape(variables * most, -1)
            by_answers = np.einsum("vt,vtc->vc", on_thresholds, self.threshold_influence).ravel()
            rows.append(((by_pairs + by_answers) * answers).sum(axis=1))
        return np.array(rows)


def _indicators(codes: Array, most: int) -> Array:
    """(patients, variables × most): 1 for each answer that a patient gave."""
    return (codes[:, :, None] == np.arange(most, dtype=np.int8)).reshape(len(codes), -1).astype(np.float32)


def cross_tables(codes: Array, most: int) -> Array:
    """(variables, variables, most, most) counts, as one product of indicator matrices."""
    variables = codes.shape[1]
    product = np.zeros((variables * most, variables * most))
    for start in range(0, len(codes), _BLOCK_ROWS):
        answers = _indicators(codes[start : start + _BLOCK_ROWS], most)
        product += answers.T @ answers
    return product.reshape(variables, most, variables, most).transpose(0, 2, 1, 3)


def bivariate_normal_cdf(h: Array, k: Array, rho: Array) -> Array:
    """Owen 1956. The formula divides by its limits, so a limit of 0 is moved a hair."""
    h, k = np.where(h == 0, 1e-12, h), np.where(k == 0, 1e-12, k)
    root = np.sqrt(1 - rho * rho)
    tails = owens_t(h, (k - rho * h) / (h * root)) + owens_t(k, (h - rho * k) / (k * root))
    return (ndtr(h) + ndtr(k)) / 2 - tails - (h * k < 0) / 2


def polychorics(tables: Array, sizes: Array) -> Polychorics:
    variables, most = len(sizes), tables.shape[2]
    margins = np.einsum("vvcc->vc", tables)
    n = margins[0].sum()
    below = np.cumsum(margins, axis=1)[:, :-1] / n
    inner = np.arange(most - 1) < sizes[:, None] - 1
    if (margins[np.arange(most) < sizes[:, None]] == 0).any():
        raise InputError("An answer category is empty.")
    thresholds = np.where(inner, ndtri(np.where(inner, below, 0.5)), FAR)
    # influence[v, t, c]: how an answer in category c moves threshold t.
    at_or_below = np.arange(most) <= np.arange(most - 1)[:, None]
    influence = (at_or_below - below[:, :, None]) / normal_density(thresholds)[:, :, None] * inner[:, :, None]

    first, second = np.triu_indices(variables, 1)
    shares, h, k = tables[first, second] / n, thresholds[first], thresholds[second]
    rho = fit_correlations(shares, h, k)

    # Muthén 1984: the correlation's variance allows for the thresholds having been estimated first.
    by_cell, by_h, by_k = correlation_influence(h, k, rho, shares)
    by_row, by_column = (
        np.einsum("pt,ptc->pc", by_h, influence[first]),
        np.einsum("pt,ptc->pc", by_k, influence[second]),
    )
    by_answers = by_cell + by_row[:, :, None] + by_column[:, None, :]
    variances = (shares * by_answers**2).sum(axis=(1, 2))
    threshold_variances = (below * (1 - below) / normal_density(thresholds) ** 2)[inner]
    return Polychorics(thresholds[inner], threshold_variances, rho, variances, influence, by_answers, inner)


def correlation_influence(h: Array, k: Array, rho: Array, shares: Array | None = None) -> tuple[Array, Array, Array]:
    """How each correlation moves with a patient in each cell, with its row thresholds and with its column thresholds.

    The information is averaged over `shares`, as in lavaan, or without them over the fitted probabilities.
    """
    chances, slopes = _cell_chances(h, k, rho)
    score = slopes / chances
    weights = score if shares is None else score * shares / chances
    information = np.maximum((weights * slopes).sum(axis=(1, 2)), 1e-12)[:, None]
    by_h, by_k = _threshold_effect(weights, h, k, rho), _threshold_effect(weights.transpose(0, 2, 1), k, h, rho)
    return score / information[:, None], -by_h / information, -by_k / information


def _pearson(shares: Array) -> Array:
    row_scores, column_scores = np.arange(shares.shape[1]), np.arange(shares.shape[2])
    rows = row_scores - (shares.sum(axis=2) @ row_scores)[:, None]
    columns = column_scores - (shares.sum(axis=1) @ column_scores)[:, None]
    variances = (shares.sum(axis=2) * rows**2).sum(axis=1) * (shares.sum(axis=1) * columns**2).sum(axis=1)
    return np.clip(1.1 * np.einsum("pab,pa,pb->p", shares, rows, columns) / np.sqrt(variances), -0.95, 0.95)


def fit_correlations(shares: Array, h: Array, k: Array) -> Array:
    """Fisher scoring on all pairs at once. A step that leaves the bracket around the maximum becomes a bisection."""
    rho = _pearson(shares)
    low, high = np.full_like(rho, -_LARGEST_CORRELATION), np.full_like(rho, _LARGEST_CORRELATION)
    pending = np.arange(len(rho))
    for iteration in range(60):
        now = rho[pending]
        chances, slopes = _cell_chances(h[pending], k[pending], now)
        gradient = (shares[pending] * slopes / chances).sum(axis=(1, 2))
        low[pending], high[pending] = (
            np.where(gradient > 0, now, low[pending]),
            np.where(gradient > 0, high[pending], now),
        )
        proposed = now + gradient / np.maximum((slopes**2 / chances).sum(axis=(1, 2)), 1e-12)
        inside = (proposed >= low[pending]) & (proposed <= high[pending]) & (iteration < 25)
        rho[pending] = np.where(inside, proposed, (low[pending] + high[pending]) / 2)
        if not len(pending := pending[np.abs(rho[pending] - now) > 1e-6]):
            break
    return rho


def _cell_chances(h: Array, k: Array, rho: Array) -> tuple[Array, Array]:
    """Each cell's probability, and its derivative in the correlation."""
    x, y, r = h[:, :, None], k[:, None, :], rho[:, None, None]
    cdf = np.zeros((len(rho), h.shape[1] + 2, k.shape[1] + 2))
    cdf[:, 1:-1, 1:-1], cdf[:, 1:-1, -1], cdf[:, -1, 1:-1], cdf[:, -1, -1] = (
        bivariate_normal_cdf(x, y, r),
        ndtr(h),
        ndtr(k),
        1,
    )
    density = np.zeros_like(cdf)
    density[:, 1:-1, 1:-1] = normal_density(x) * normal_density((y - r * x) / np.sqrt(1 - r * r)) / np.sqrt(1 - r * r)
    chances, slopes = (np.diff(np.diff(corners, axis=1), axis=2) for corners in (cdf, density))
    return np.maximum(chances, 1e-14), slopes


def _threshold_effect(weights: Array, h: Array, k: Array, rho: Array) -> Array:
    """The sum over cells of `weights` times the derivative of the cell's probability in each row threshold."""
    r = rho[:, None, None]
    conditional = ndtr((k[:, None, :] - r * h[:, :, None]) / np.sqrt(1 - r * r))
    strips = normal_density(h)[:, :, None] * np.diff(conditional, axis=2, prepend=0, append=1)
    return (strips * (weights[:, :-1] - weights[:, 1:])).sum(axis=2)
