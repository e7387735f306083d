"""Change that is not normal: the fit against a general optimiser, and against the truth of a simulation."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import norm

from mic_core.mic.totals import fit_totals
from mic_core.mic.totals.model import solve
from mic_core.mic.totals.scale import rise_in_points
from mic_core.simulation.conditions import Condition

TRUE_MIC = 8


def study(shape, anchor, n, seed=0):
    table, _ = Condition(shape, *anchor, n, 0.85).draw_study(np.random.default_rng(seed))
    return table[["baseline", "follow_up"]].to_numpy(float), table["improved"].to_numpy() == 1


def by_general_optimiser(index, normal):
    """The latent MIC, from the likelihood as docs/model-based.md writes it and with no derivatives."""
    mean, sd, true_sd, counts = index.mean[0], index.sd[0], index.true_sd[0], index.counts[0]
    x = np.linspace(-5, 5, 81)
    weights = norm.pdf(x) / norm.pdf(x).sum()
    functions = []
    for function in (x, x**2, x * np.sqrt(1 + x**2), np.sqrt(1 + x**2)):
        function = function - weights @ function
        function = function - sum(weights @ (function * earlier) * earlier for earlier in functions)
        functions.append(function / np.sqrt(weights @ function**2))
    limits = sd * np.r_[-np.inf, np.linspace(-4, 4, 39), np.inf]
    in_class = np.diff(norm.cdf(limits, true_sd * x[:, None], np.sqrt(sd**2 - true_sd**2)))
    anchor_reliability = np.clip(normal.anchor_reliability[0], 0.1, 0.95)
    usual_noise = np.log((1 - anchor_reliability) / anchor_reliability) / 2

    def loss(parameters):
        *theta, threshold, noise, careless = parameters
        density = np.exp(-(x**2) / 2 + np.dot(theta, functions))
        t = (x - threshold) / (0.05 + np.exp(noise))
        changed = (1 - expit(careless)) * norm.cdf(t) + expit(careless) * norm.cdf(t / 3)
        chances = np.array([1 - changed, changed]) * density / density.sum() @ in_class
        penalty = 2.5 * (theta[2] ** 2 + theta[3] ** 2) + 0.25 * (noise - usual_noise) ** 2
        return penalty + 0.25 * (careless + 2.2) ** 2 - np.sum(counts * np.log(chances + 1e-300))

    best = minimize(loss, [0, 0, 0, 0, 0, usual_noise, -2.2], method="L-BFGS-B", options={"ftol": 1e-13})
    return mean + true_sd * best.x[4]


@pytest.mark.parametrize("n", [100, 2000])
@pytest.mark.parametrize(
    ("shape", "anchor"),
    [("responders", (0.8, 0, 0.85)), ("left_tail", (0.5, 0.3, 0.12)), ("careless", (0.5, 0.5, 0.85))],
)
def test_the_fit_is_the_maximum_that_a_general_optimiser_finds(shape, anchor, n):
    fit = fit_totals(*study(shape, anchor, n), None, 0, None)
    models, reliability = fit.basis.models, np.array([fit.latent_reliability])
    expected = by_general_optimiser(models.regression.index(reliability), solve(models.moments, reliability))
    assert fit.latent_mic == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("shape", "anchor"),
    [("responders", (0.8, 0, 0.5)), ("right_tail", (0.7, 0.3, 0.9)), ("left_tail", (0.5, 0.3, 0.12))],
)
def test_it_finds_the_truth_where_the_normal_model_does_not(shape, anchor):
    fit = fit_totals(*study(shape, anchor, 100_000), 0.85, 0, None)
    models = fit.basis.models
    (if_normal,) = rise_in_points(models.heights, models.thresholds, solve(models.moments, 0.85).latent_mic)
    assert abs(fit.mic - TRUE_MIC) < 0.75
    assert abs(if_normal - TRUE_MIC) > 2 * abs(fit.mic - TRUE_MIC) + 0.5
