import numpy as np
import pytest
from scipy.stats import skew

import mic_core as mc
from mic_core.mic.totals import batch
from mic_core.simulation.model import estimate_sample, simulated_methods
from mic_core.simulation.theory import large_sample, large_sample_curves
from tests.support import SIMULATED, simulated

SETTINGS = [
    {"proportion": 0.75},
    {"proportion": 0.8, "anchor_reliability": 0.5, "present_state_bias": 0.5, "baseline_change_correlation": -0.3},
    {"proportion": 0.2, "skew": 1.5, "anchor_reliability": 0.6, "baseline_mic_correlation": 0.5},
    {"proportion": 0.7, "floor": 30, "ceiling": 65, "anchor_reliability": 0.6},
    {"proportion": 0.3, "sd_change": 3, "baseline_sd": 4, "reliability": 1, "sd_imic": 1, "gmic": 2},
    {"proportion": 0.7, "items": 6, "anchor_reliability": 0.6, "floor": 30},
]


def test_patients_have_the_stated_properties():
    table = simulated(
        n=400_000, skew=1, baseline_change_correlation=-0.4, baseline_mic_correlation=0.3, reliability=0.7
    )
    assert list(table[["true_baseline", "true_change", "individual_mic"]].std()) == pytest.approx([10, 10, 2], rel=0.01)
    correlations = table.corr()["true_baseline"]
    assert list(correlations[["true_change", "individual_mic", "baseline"]]) == pytest.approx(
        [-0.4, 0.3, 0.7**0.5], abs=0.01
    )
    assert skew(table["true_change"]) == pytest.approx((1 - 0.4**2) ** 1.5, abs=0.03)


@pytest.mark.parametrize("changes", SETTINGS)
def test_large_sample_values_match_a_big_sample(changes):
    settings = mc.Settings(n=1_000_000, **changes)
    patients = mc.simulate(settings)
    sample, large = estimate_sample(patients, settings), large_sample(settings.population, settings.proportion)
    curves = large_sample_curves(settings.population)
    assert sample["proportion"] == pytest.approx(settings.proportion, abs=0.002)
    for key in ("mean_change", "predictive", "adjusted", "reliability_adjusted", "model_based", "roc"):
        assert large.estimates[key] == pytest.approx(sample[key], abs=1 if key == "roc" else 0.1)
    for key in simulated_methods():
        on_curve = np.interp(settings.proportion, curves["proportion"], curves[key])
        # A sum of a few items takes few values, and the ROC cutoff jumps between them. The model counts whole-number
        # scores in classes, which moves its value by about 0.1 either way from one proportion to the next.
        tolerance = {"roc": 1 if settings.items else 0.05, "model_based": 0.25}.get(key, 0.05)
        assert on_curve == pytest.approx(large.estimates[key], abs=tolerance)
    observed = [np.mean(patients.improved & (patients.change == change)) for change in large.change[::4]]
    np.testing.assert_allclose(large.improved[::4], observed, atol=0.0015)


def test_a_crowd_at_the_ceiling_does_not_hide_the_rare_scores(monkeypatch):
    population = mc.Settings(ceiling=60, anchor_reliability=0.5).population
    curve = large_sample_curves(population)["model_based"]
    monkeypatch.setattr(batch, "_RAREST", 1e-9)
    assert curve == pytest.approx(large_sample_curves(population)["model_based"], abs=0.05)


@pytest.mark.parametrize(("items", "reliability"), [(4, 0.95), (10, 0.8), (40, 0.5)])
def test_a_sum_of_items_has_the_stated_mean_spread_and_reliability(items, reliability):
    table = simulated(n=50_000, items=items, reliability=reliability)
    assert (table["baseline"].mean(), table["baseline"].var()) == pytest.approx((40, 100 / reliability), rel=0.02)
    assert table.filter(regex="item_.*_baseline").sum(axis=1).corr(table["baseline"]) > 0.999


def test_the_true_mic_is_in_recorded_points():
    assert (mc.Settings().true_mic, round(mc.Settings(ceiling=65).true_mic, 1)) == (15, 13.9)
    # With half improved, the mean change is the gMIC, and here everyone changes by about that much.
    for limits in ({"floor": 35, "ceiling": 60}, {"items": 10}):
        settings = mc.Settings(n=200_000, sd_change=0.5, **limits)
        assert mc.simulate(settings).change.mean() == pytest.approx(settings.true_mic, abs=0.05)


@pytest.mark.parametrize("items", [None, 8])
def test_sliders_keep_the_same_draws(items):
    first = simulated(n=100, items=items)
    moved = simulated(n=300, items=items, proportion=0.8, gmic=9, anchor_reliability=0.5).head(100)
    assert first["baseline"].equals(moved["baseline"])
    assert (first["true_change"] - moved["true_change"]).std() < 1e-9
    assert not first["baseline"].equals(simulated(seed=1, n=100, items=items)["baseline"])


def test_a_simulated_study_gets_the_same_estimates_when_uploaded():
    settings = mc.Settings(proportion=0.7, anchor_reliability=0.6)
    patients = mc.simulate(settings)
    reliabilities = {"anchor_reliability": 0.6, "score_reliability": settings.population.recorded_reliability}
    uploaded = mc.estimate_mic(patients.to_frame(), **SIMULATED, **reliabilities, n_resamples=0)
    direct = estimate_sample(patients, settings)
    for key in simulated_methods():
        assert uploaded.estimates[key].estimate == pytest.approx(direct[key])
