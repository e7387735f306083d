"""The joint distribution of both recorded scores and the anchor, by numerical integration of the patient model."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from mic_core.mic.totals import Mixture
from mic_core.simulation.normal import normal_nodes, skewed
from mic_core.simulation.population import Population
from mic_core.types import Array

_BASELINE_NODES, _CHANGE_NODES = normal_nodes(45), normal_nodes(141)
_NEGLIGIBLE = 1e-10
"""Follow-up scores at either end with a smaller share of the patients are left out."""


def score_mixtures(p: Population, mean_changes: Sequence[float]) -> list[Mixture]:
    """For each mean change, the recorded scores of the patients at each of a few true baselines."""
    (standard, baseline_weights), (normal, change_weights) = _BASELINE_NODES, _CHANGE_NODES
    own = skewed(normal, p.skew)
    kept = np.abs(own) < 12
    own, weights = own[kept], baseline_weights[:, None] * change_weights[kept]
    # Nothing may be sharper than the nodes are apart, or the nodes themselves would show.
    blur = 0.6 * p.sd_change * (normal[1] - normal[0])
    on_baseline, on_change, rest = p.margin_weights
    margin = on_baseline * standard[:, None] + on_change * own - p.gmic

    true_1 = p.baseline_mean + p.baseline_sd * standard
    true_2 = (true_1 + p.change_weights[0] * standard)[:, None] + p.change_weights[1] * own
    first, kernel_1 = p.score_chances(true_1, max(p.sd_error, 0.01))

    # True follow-up scores are shared between the two nearest points of one even grid, which serves every mean change.
    step = max(np.hypot(p.sd_change, p.sd_error) / 10, 0.1)
    lowest = np.floor((true_2.min() + np.asarray(mean_changes)) / step).astype(int)
    size = int(np.ptp(true_2) / step) + 3
    grid = np.arange(lowest.min(), lowest.max() + size)
    # The sharing has already added step² / 6 to the variance.
    error_2 = np.sqrt(max(p.sd_error**2 - step**2 / 6, blur**2, (0.6 * step) ** 2))
    second, kernel_2 = p.score_chances(step * grid, error_2)

    mixtures = []
    for mean_change, start in zip(mean_changes, lowest, strict=True):
        improves = ndtr((mean_change + margin) / max(rest, blur))
        places = np.maximum((true_2 + mean_change) / step - start, 0)
        groups = _on_grid(places, np.array([weights * (1 - improves), weights * improves]), size)
        kernel = kernel_2[start - grid[0] :][:size]
        reached = np.flatnonzero(groups.sum(axis=(0, 1)) @ kernel > _NEGLIGIBLE)
        scores = slice(reached[0], reached[-1] + 1)
        mixtures.append(Mixture(first, second[scores], kernel_1, groups @ kernel[:, scores]))
    return mixtures


def _on_grid(places: Array, masses: Array, size: int) -> Array:
    """(2, baselines, size): each group's (baselines, changes) masses, shared between the points around their places."""
    below = places.astype(int)
    upper_part = places - below
    cells = (below + size * np.arange(len(places))[:, None]).ravel()
    length = size * len(places)
    shared = []
    for mass in masses:
        to_upper = (mass * upper_part).ravel()
        shared.append(np.bincount(cells, mass.ravel() - to_upper, length) + np.bincount(cells + 1, to_upper, length))
    return np.reshape(shared, (2, len(places), size))
