"""The joint distribution of both recorded scores and the anchor, by numerical integration of the patient model."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from mic_core.mic.totals import Mixture
from mic_core.simulation.normal import normal_nodes, skewed
from mic_core.simulation.population import Population
from mic_core.types import Array

_BASELINE_NODES, _CHANGE_NODES = normal_nodes(45), normal_nodes(141)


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
    # Share each true follow-up score, less the mean change, between the two nearest points of an even grid.
    step = max(np.hypot(p.sd_change, p.sd_error) / 10, 0.1)
    place, part = np.divmod((true_2 - true_2.min()) / step, 1)
    size = int(place.max()) + 2
    cells = (place.astype(int) + size * np.arange(len(standard))[:, None]).ravel()

    def on_grid(mass: Array) -> Array:
        lower = np.bincount(cells, (mass * (1 - part)).ravel(), size * len(standard))
        return (lower + np.bincount(cells + 1, (mass * part).ravel(), len(lower))).reshape(-1, size)

    # The sharing has already added step² / 6 to the variance.
    error_2 = np.sqrt(max(p.sd_error**2 - step**2 / 6, blur**2, (0.6 * step) ** 2))
    first, kernel_1 = p.score_chances(true_1, max(p.sd_error, 0.01))
    mixtures = []
    for mean_change in mean_changes:
        improves = ndtr((mean_change + margin) / max(rest, blur))
        second, kernel_2 = p.score_chances(true_2.min() + mean_change + step * np.arange(size), error_2)
        groups = np.array([on_grid(weights * (1 - improves)), on_grid(weights * improves)])
        mixtures.append(Mixture(first, second, kernel_1, groups @ kernel_2))
    return mixtures
