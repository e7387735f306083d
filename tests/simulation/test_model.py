from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm, skew

import mic_core as mc
from mic_core.simulation.repeat import accuracy
from mic_core.simulation.samples import estimate_sample
from mic_core.simulation.theory import large_sample, large_sample_curves
from tests.support import SIMULATED, simulated

SETTINGS = [
    {"proportion": 0.75},
    {"proportion": 0.8, "anchor_reliability": 0.5, "present_state_bias": 0.5, "baseline_change_correlation": -0.3},
    {"proportion": 0.2, "skew": 1.5, "anchor_reliability": 0.6, "baseline_mic_correlation": 0.5},
    {"proportion": 0.7, "floor": 30, "ceiling": 65, "anchor_reliability": 0.6},
    {"proportion": 0.3, "sd_change": 3, "baseline_sd": 4, "reliability": 1, "sd_imic": 1, "gmic": 2},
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
        assert np.interp(settings.proportion, curves["proportion"], curves[key]) == pytest.approx(
            large.estimates[key], abs=0.05
        )
    observed = [np.mean(patients.improved & (patients.change == change)) for change in large.change[::4]]
    np.testing.assert_allclose(large.improved[::4], observed, atol=0.0015)


def test_sliders_keep_the_same_draws():
    first, moved = simulated(n=100), simulated(n=300, proportion=0.8, gmic=9, anchor_reliability=0.5).head(100)
    assert first["baseline"].equals(moved["baseline"])
    assert (first["true_change"] - moved["true_change"]).std() < 1e-9
    assert not first["baseline"].equals(simulated(seed=1, n=100)["baseline"])


def test_a_simulated_study_gets_the_same_estimates_when_uploaded():
    settings = mc.Settings(proportion=0.7, anchor_reliability=0.6)
    patients = mc.simulate(settings)
    uploaded = mc.estimate_mic(
        patients.to_frame(), **SIMULATED, anchor_reliability=0.6, score_reliability=0.8, n_resamples=0
    )
    direct = estimate_sample(patients, settings)
    assert uploaded.to_frame()["estimate"].to_dict() == pytest.approx({key: direct[key] for key in uploaded.estimates})


@given(
    st.fixed_dictionaries(
        {
            name: st.sampled_from(values)
            for name, values in {
                "gmic": [1, 30],
                "sd_change": [2, 25],
                "reliability": [0.3, 1],
                "proportion": [0.05, 0.5, 0.95],
                "n": [20, 500],
                "baseline_sd": [2, 25],
                "sd_imic": [0, 10],
                "anchor_reliability": [0.2, 1],
                "present_state_bias": [0, 1],
                "baseline_change_correlation": [-0.9, 0, 0.9],
                "skew": [-2, 0, 2],
                "floor": [None, 40, 300],
                "ceiling": [None, None, -100, 41],
            }.items()
        }
    )
)
def test_extreme_settings_give_values_or_an_explanation(values):
    try:
        settings = mc.Settings(**values)
        large = large_sample(settings.population, settings.proportion)
        large_sample_curves(settings.population)
        estimate_sample(mc.simulate(settings), settings)
    except mc.InputError as error:
        assert "floor" in str(error) or "group is empty" in str(error)
    else:
        assert large.improved.sum() == pytest.approx(settings.proportion, abs=0.01)


def test_repeating_a_study_gives_the_theoretical_spread():
    # The improved half lies above the gMIC by the mean of a truncated normal variable.
    found = accuracy(mc.repeat_study(mc.Settings(n=500), n_samples=2000), 15).loc["mean_change"]
    tail = 100 / np.sqrt(104) * norm.pdf(0) / 0.5
    assert found["bias"] == pytest.approx(tail, abs=0.05)
    assert found["high"] - found["low"] == pytest.approx(3.92 * np.sqrt((150 - tail**2) / 250), rel=0.06)


def test_the_planned_size_reaches_the_width():
    settings = mc.Settings(proportion=0.7)
    n = int(mc.plan_study(settings).size_for(2.5)["adjusted"])
    found = accuracy(mc.repeat_study(replace(settings, n=n), n_samples=4000, seed=5), 15).loc["adjusted"]
    assert found["high"] - found["low"] == pytest.approx(2.5, rel=0.07)
