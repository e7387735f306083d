"""Every setting that the sliders can reach gives values or an explanation, and no warning."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import mic_core as mc
from mic_core.simulation.model import estimate_sample
from mic_core.simulation.repeat import accuracy
from mic_core.simulation.theory import large_sample, large_sample_curves

RANGES = {
    "proportion": (0.05, 0.95, 0.01),
    "gmic": (1, 30, 0.5),
    "sd_change": (2, 25, 0.5),
    "reliability": (0.3, 1, 0.01),
    "n": (20, 5000, 10),
    "anchor_reliability": (0.2, 1, 0.01),
    "present_state_bias": (0, 1, 0.05),
    "baseline_mean": (10, 90, 1),
    "baseline_sd": (2, 25, 0.5),
    "sd_imic": (0, 10, 0.25),
    "baseline_change_correlation": (-0.9, 0.9, 0.05),
    "baseline_mic_correlation": (-0.9, 0.9, 0.05),
    "skew": (-2, 2, 0.1),
    "floor": (-100, 300, 1),
    "ceiling": (-100, 300, 1),
    "items": (4, 40, 1),
}
ANY_SETTING = st.fixed_dictionaries(
    {},
    optional={
        name: st.sampled_from([low, high]) | st.sampled_from(np.arange(low, high, step).round(2).tolist())
        for name, (low, high, step) in RANGES.items()
    },
)
EXPLAINED = ("floor", "group is empty", "sum of items")


@settings(max_examples=120)
@given(ANY_SETTING)
@example({"present_state_bias": 0.5, "sd_change": 2, "baseline_change_correlation": -0.5})
def test_curves_and_samples(values):
    try:
        chosen = mc.Settings(**values)
        large = large_sample(chosen.population, chosen.proportion)
        assert large.improved.sum() == pytest.approx(chosen.proportion, abs=0.01)
        assert -1e-9 <= chosen.true_mic < np.inf
        assert not np.isinf(list(large_sample_curves(chosen.population).values())).any()
        assert not np.isinf(estimate_sample(mc.simulate(chosen), chosen)["model_based"])
    except mc.InputError as error:
        assert any(cause in str(error) for cause in EXPLAINED)


@settings(max_examples=30)
@given(ANY_SETTING)
def test_repeats_and_plans(values):
    try:
        chosen = mc.Settings(**values)
    except mc.InputError as error:
        assert any(cause in str(error) for cause in EXPLAINED)
        return
    assert accuracy(mc.repeat_study(chosen, n_samples=10), chosen.true_mic)["undefined"].between(0, 1).all()
    plan = mc.plan_study(chosen, n_samples=6)
    sizes = plan.size_for(3)
    assert sizes.isna().equals(plan.no_estimate)
    assert (sizes.dropna() >= 50).all()


def test_an_anchor_that_runs_against_change_has_no_cutoff():
    backward = mc.Settings(present_state_bias=0.5, sd_change=2, baseline_change_correlation=-0.5)
    estimates = large_sample(backward.population, 0.5).estimates
    assert estimates["correlation"] < 0
    assert np.isnan(estimates["roc"])
