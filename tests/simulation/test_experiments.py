"""The expected values are those that Terluin 2017 prints."""

import numpy as np
import pytest

import mic_core as mc
from mic_core.simulation import comparison, published
from mic_core.simulation.experiments import DESIGNS, present_state_experiment


@pytest.fixture(scope="module", params=[0, 2017])
def samples(request):
    return {name: mc.replicate(name, seed=request.param) for name in DESIGNS}


def test_the_designs_have_the_papers_sizes():
    assert [len(design()) for design in DESIGNS.values()] == [2430, 2550, 4860, 8748]


def test_both_mics_equal_the_gmic_when_half_improve(samples):
    errors = samples["balanced"][["predictive", "roc"]].sub(samples["balanced"]["gmic"], axis=0)
    assert list(errors.mean()) == pytest.approx([0, 0], abs=0.1)
    assert errors["roc"].std() > 3 * errors["predictive"].std()


def test_the_bias_is_linear_in_log_odds(samples):
    curvature, slope, at_zero = np.polyfit(samples["proportion"]["log_odds"], samples["proportion"]["predictive"], 2)
    assert (curvature, at_zero) == pytest.approx((0, 15), abs=0.05)
    assert slope > 1.5


def test_exploration_and_validation(samples):
    correlations = samples["exploration"].corr()["gmic"]
    assert correlations["predictive"] == pytest.approx(0.847, abs=0.006)
    assert correlations["adjusted"] == pytest.approx(0.994, abs=0.002)
    assert len(samples["validation"]) == pytest.approx(8215, abs=30)
    for name, expected in (("exploration", (0.00, 0.37)), ("validation", (0.08, 0.40))):
        residuals = samples[name]["gmic"] - samples[name]["adjusted"]
        assert (residuals.mean(), np.sqrt((residuals**2).mean())) == pytest.approx(expected, abs=0.03)


def test_the_checks_notice_a_disagreement(samples):
    spoiled = {name: frame.assign(adjusted=frame["predictive"]) for name, frame in samples.items()}
    verdicts = [{c.agrees for c in published.table_3(run) if "RMSE" in c.name} for run in (samples, spoiled)]
    assert verdicts == [{True}, {False}]
    assert published.equation_3(samples["exploration"])[2].ours == pytest.approx(2.02, rel=0.03)


def test_present_state_bias_harms_only_unequal_groups():
    claims = published.present_state_claims(present_state_experiment())
    assert claims["none_at_half"] and claims["extra_elsewhere"] and claims["not_removed"]


def test_the_stored_comparison_is_what_the_code_gives():
    stored, cell = comparison.stored_comparison(), comparison.CELLS[0]
    assert len(stored) == 6 * len(comparison.CELLS) == 324
    fresh = comparison.compare_estimators(comparison.cell_settings(**cell), seed=0)
    np.testing.assert_allclose(stored.head(6)[fresh.columns], fresh, atol=0.01)
