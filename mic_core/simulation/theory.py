"""What the estimators give in an endless sample, by numerical integration of the patient model.

The result is a table of probabilities by observed change and anchor group, which goes through the ordinary estimators.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import expit, logit, ndtr

from mic_core.errors import InputError
from mic_core.mic.counts import Counts
from mic_core.mic.estimators import Batch, estimate_batch
from mic_core.mic.model_based import solve
from mic_core.simulation.model import Population, normal_nodes, skewed
from mic_core.simulation.samples import SIMULATED_METHODS
from mic_core.types import Array

CURVE_PROPORTIONS = (0.05, 0.95)

_ENDLESS = 1e9
_BASELINE_NODES, _CHANGE_NODES = normal_nodes(45), normal_nodes(141)


@dataclass(frozen=True, eq=False)
class LargeSample:
    change: Array
    improved: Array
    not_improved: Array
    """The share of all patients with each observed change, by group."""
    estimates: dict[str, float]


@lru_cache(maxsize=64)
def large_sample(population: Population, proportion: float) -> LargeSample:
    first, second, joint = _joint_scores(population, population.mean_change_for(proportion))
    places = (np.arange(len(second)) - np.arange(len(first))[:, None] + len(first) - 1).ravel()
    shares = np.array([np.bincount(places, table.ravel()) for table in joint])
    change = second[0] - first[-1] + np.arange(shares.shape[1])
    if shares.sum(axis=0).max() > 0.99:
        raise InputError(
            "Nearly every patient has the same change, as happens when both visits sit at the floor or the ceiling. "
            "Move that limit away from the baseline mean."
        )
    batch = estimate_batch(Counts(change, _ENDLESS * shares[:1], _ENDLESS * shares[1:]), population.anchor_reliability)
    estimates = {key: float(values[0]) for key, values in batch.items()}
    estimates["roc"] = _crossing(change, shares, estimates["roc"])
    estimates["model_based"] = _model_based(first, second, joint, population.reliability)
    return LargeSample(change, shares[0], shares[1], estimates)


@lru_cache(maxsize=16)
def large_sample_curves(population: Population) -> Batch:
    """Each estimator against the proportion improved. They bend so little that a spline through 7 points will do."""
    low, high = logit(CURVE_PROPORTIONS)
    knots, log_odds = (np.linspace(low, high, count) for count in (7, 41))
    points = [large_sample(population, float(proportion)).estimates for proportion in expit(knots)]
    curves = {"log_odds": log_odds, "proportion": expit(log_odds)}
    for key in SIMULATED_METHODS:
        values = np.array([point[key] for point in points])
        smooth = np.isfinite(values).all()
        curves[key] = CubicSpline(knots, values)(log_odds) if smooth else np.interp(log_odds, knots, values)
    return curves


def _joint_scores(p: Population, mean_change: float) -> tuple[Array, Array, Array]:
    """The observed scores at each visit, and their (improved or not, baseline, follow-up) probabilities."""
    (standard, baseline_weights), (normal, change_weights) = _BASELINE_NODES, _CHANGE_NODES
    own = skewed(normal, p.skew)
    kept = np.abs(own) < 12
    own, change_weights = own[kept], change_weights[kept]
    # Nothing may be sharper than the nodes are apart, or the nodes themselves would show.
    blur = 0.6 * p.sd_change * (normal[1] - normal[0])
    on_baseline, on_change, rest = p.margin_weights
    margin = mean_change - p.gmic + on_baseline * standard[:, None] + on_change * own
    improves = ndtr(margin / max(rest, blur))
    weights = baseline_weights[:, None] * change_weights

    true_1 = p.baseline_mean + p.baseline_sd * standard
    true_2 = (true_1 + mean_change + p.change_weights[0] * standard)[:, None] + p.change_weights[1] * own
    # Share each true follow-up score between the two nearest points of an even grid.
    step = max(np.hypot(p.sd_change, p.sd_error) / 10, 0.1)
    place, part = np.divmod((true_2 - true_2.min()) / step, 1)
    size = int(place.max()) + 2
    cells = (place.astype(int) + size * np.arange(len(standard))[:, None]).ravel()
    on_grid = np.array(
        [
            np.bincount(cells, (mass * (1 - part)).ravel(), size * len(standard))
            + np.bincount(cells + 1, (mass * part).ravel(), size * len(standard))
            for mass in (weights * improves, weights * (1 - improves))
        ]
    ).reshape(2, len(standard), size)
    # The sharing has already added step² / 6 to the variance.
    error_2 = np.sqrt(max(p.sd_error**2 - step**2 / 6, blur**2, (0.6 * step) ** 2))
    first, kernel_1 = _observation(p, true_1, max(p.sd_error, 0.01))
    second, kernel_2 = _observation(p, true_2.min() + step * np.arange(size), error_2)
    return first, second, kernel_1.T @ (on_grid @ kernel_2)


def _observation(p: Population, true: Array, error: float) -> tuple[Array, Array]:
    """The whole scores that can be observed, and the (true, observed) chances of each."""
    low, high = np.clip([np.floor(true[0] - 4 * error), np.ceil(true[-1] + 4 * error)], p.floor, p.ceiling)
    scores = np.arange(low, high + 1)
    return scores, np.diff(ndtr((scores[:-1] + 0.5 - true[:, None]) / error), axis=1, prepend=0, append=1)


def _crossing(change: Array, shares: Array, cutoff: float) -> float:
    """Where the two groups' densities cross. The cutoff itself moves in whole steps, around this point."""
    excess = shares[0] / shares[0].sum() - shares[1] / shares[1].sum()
    above = int(np.searchsorted(change, cutoff))
    if not 0 < above < len(change) or not excess[above - 1] <= 0 < excess[above]:
        return cutoff
    return float(np.interp(0, excess[above - 1 : above + 1], change[above - 1 : above + 1]))


def _model_based(first: Array, second: Array, joint: Array, reliability: float) -> float:
    everyone, improved = joint.sum(axis=0), joint[0]
    at_1, at_2 = everyone.sum(axis=1), everyone.sum(axis=0)
    means = [at_1 @ first, at_2 @ second, improved.sum(), at_1 @ first**2, first @ everyone @ second, at_2 @ second**2]
    means += [improved.sum(axis=1) @ first, improved.sum(axis=0) @ second]
    solution = solve(np.array(means) / everyone.sum(), _ENDLESS, reliability)
    return float(solution["model_based"]) if solution["determinant"] > 0 and solution["signal"] > 0 else np.nan
