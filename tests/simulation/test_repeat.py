from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import mic_core as mc
from mic_core.simulation.plan import PLANNED_SIZES, Plan
from mic_core.simulation.repeat import accuracy


def test_repeating_a_study_gives_the_theoretical_spread():
    # With half improved, the predictive MIC is about the midpoint of the groups' means. Each group has 250 patients.
    found = accuracy(mc.repeat_study(mc.Settings(n=500), n_samples=1500), 15).loc["predictive"]
    within = 150 - (100 / np.sqrt(104) * norm.pdf(0) / 0.5) ** 2
    assert found["bias"] == pytest.approx(0, abs=0.05)
    assert found["high"] - found["low"] == pytest.approx(3.92 * np.sqrt(within / 500), rel=0.08)


def test_the_planned_size_reaches_the_width():
    settings = mc.Settings(proportion=0.7)
    sizes = mc.plan_study(settings).size_for(2.5)
    for method in ("adjusted", "model_based"):
        found = accuracy(mc.repeat_study(replace(settings, n=sizes[method]), n_samples=2000, seed=5), 15).loc[method]
        assert found["high"] - found["low"] == pytest.approx(2.5, rel=0.07)


def test_a_plan_tells_no_estimate_from_too_many_patients():
    n = pd.Series(PLANNED_SIZES, PLANNED_SIZES)
    widths = {"usual": 29.9 / n**0.5, "tight": 1 / n**0.5, "wide": 900 / n**0.5, "none": n * np.nan}
    plan = Plan(pd.DataFrame(widths | {"late": widths["usual"].where(n > 2000) * 2}), pd.Series())
    np.testing.assert_array_equal(plan.size_for(1), [900, 50, np.inf, np.nan, 3580])
    assert list(plan.no_estimate) == [False, False, False, True, False]


def test_visits_that_never_overlap_leave_the_model_without_an_estimate():
    plan = mc.plan_study(mc.Settings(gmic=30, baseline_sd=2, sd_change=2), n_samples=20)
    assert plan.no_estimate["model_based"] and not plan.no_estimate["adjusted"]


def test_bias_is_measured_in_recorded_points():
    bias = mc.plan_study(mc.Settings(ceiling=65), n_samples=50).bias
    assert bias["model_based"] == pytest.approx(0, abs=0.15)


@pytest.mark.parametrize("function", [mc.simulate, mc.repeat_study, mc.plan_study])
def test_settings_of_another_type_are_refused(function):
    with pytest.raises(mc.InputError, match="must be a Settings"):
        function({"n": 100})


def test_settings_show_only_what_was_chosen():
    assert repr(mc.Settings(n=100, ceiling=65)) == "Settings(ceiling=65, n=100)"
