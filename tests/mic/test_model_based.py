import numpy as np
import pytest
from scipy.stats import norm

import mic_core as mc
from mic_core.mic.model_based import estimate_model_based, features
from mic_core.simulation.comparison import compare_estimators
from mic_core.simulation.experiments import DESIGNS, population_of
from mic_core.simulation.model import draw_patients
from tests.support import FIRST, ITEMS, SIMULATED, simulated

BIASED = {"anchor_reliability": 0.5, "present_state_bias": 0.5, "baseline_change_correlation": -0.3}


def fit(table, reliability=0.8, n_resamples=0):
    return mc.estimate_mic(table, **SIMULATED, score_reliability=reliability, n_resamples=n_resamples)


def test_it_equals_the_formula_in_matrix_form():
    table = simulated(n=400, proportion=0.7, **BIASED)
    covariance, z = table[["baseline", "follow_up", "improved"]].cov().to_numpy(), norm.ppf(table["improved"].mean())
    c = covariance[:2, 2] / norm.pdf(z)
    f = np.linalg.solve(covariance[:2, :2] - 0.2 * covariance[0, 0] * np.eye(2), c)
    expected = [(table["follow_up"] - table["baseline"]).mean() - z / f[1], 1 + f[0] / f[1], c @ f]
    model = fit(table).model_based
    assert [e.estimate for e in (model.mic, model.present_state_bias, model.anchor_reliability)] == pytest.approx(
        expected
    )


def test_it_recovers_the_truth_and_leaves_the_headline_alone():
    result = fit(simulated(n=300_000, proportion=0.8, sd_imic=0, **BIASED))
    assert result.model_based.mic.estimate == pytest.approx(15, abs=0.2)
    assert result.model_based.present_state_bias.estimate == pytest.approx(0.5, abs=0.02)
    assert result.model_based.anchor_reliability.estimate == pytest.approx(0.5, abs=0.02)
    assert result.headline_method == "adjusted"


@pytest.mark.parametrize("extensions", [{"anchor_reliability": 0.5}, BIASED])
def test_rmse_on_the_exploration_grid(extensions):
    design, rng, errors = DESIGNS["exploration"](), np.random.default_rng(0), []
    for start in range(0, len(design), 60):
        rows = design[start : start + 60]
        population = population_of(rows, **extensions)
        patients = draw_patients(population, rows["mean_change"].to_numpy()[:, None], len(rows), 2000, rng)
        terms = features(patients.baseline, patients.follow_up, patients.improved)
        errors.extend(estimate_model_based(terms, rows["reliability"].to_numpy())["model_based"] - rows["gmic"])
    assert np.isnan(errors).mean() < 0.005
    assert np.sqrt(np.nanmean(np.square(errors))) < 0.7


def test_its_interval_covers_the_truth():
    settings = mc.Settings(n=200, proportion=0.7, anchor_reliability=0.5)
    assert 0.92 <= compare_estimators(settings, n_samples=1000).loc["model_based", "coverage"] <= 0.97


@pytest.mark.parametrize(
    ("settings", "reliability", "problem"),
    [
        ({}, 0.3, "no_true_change"),
        ({}, 0.65, "impossible_reliability"),
        ({"seed": 3, "n": 40, "sd_change": 5, "anchor_reliability": 0.3}, 0.9, "unstable"),
    ],
)
def test_it_says_why_it_has_no_number(settings, reliability, problem):
    result = fit(simulated(proportion=0.7, **settings), reliability, n_resamples=50)
    assert result.to_frame().loc["model_based"].isna().all()
    assert [f.values["problem"] for f in result.findings if f.code == "no_model_based"] == [problem]


def test_items_supply_cronbachs_alpha_and_its_uncertainty(items):
    alpha = 8 / 7 * (1 - items[FIRST].var().sum() / items[FIRST].sum(axis=1).var())
    automatic, stated = (mc.estimate_mic(items, **ITEMS, score_reliability=given) for given in (None, alpha))
    assert automatic.score_reliability == pytest.approx(alpha)
    assert automatic.model_based.mic.estimate == pytest.approx(stated.model_based.mic.estimate)
    assert not np.allclose(automatic.draws["model_based"], stated.draws["model_based"])
    assert automatic.model_based.anchor_reliability.low < 0.55 < automatic.model_based.anchor_reliability.high
