"""The expected values are those that Terluin 2017 prints."""

import numpy as np
import pytest

from mic_core.battery import nelson
from mic_core.reports.simulation import replication_charts as charts
from mic_core.simulation import published
from mic_core.simulation.experiments import DESIGNS, present_state_experiment
from mic_core.simulation.model import Settings, simulate
from tests.simulation.replicated import replicate


@pytest.fixture(scope="module", params=[0, 2017])
def samples(request):
    return {name: replicate(name, seed=request.param) for name in DESIGNS}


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


def test_every_printed_figure_agrees_at_seeds_that_did_not_set_the_gaps(samples):
    checks = [check for group in published.all_checks(samples).values() for check in group]
    assert [check.name for check in checks if not check.agrees] == []
    assert {check.name for check in checks if not check.chance} == {check.name for check in published.table_5()}


def test_the_worked_example_has_the_papers_settings():
    assert all(check.agrees and check.chance for check in published.figure_2(simulate(Settings())))
    wrong = [check.name for check in published.figure_2(simulate(Settings(sd_imic=2.5))) if not check.agrees]
    assert wrong == ["Individual MIC, SD"]


def test_the_checks_notice_a_disagreement(samples):
    """An adjustment that is a fifth too weak."""
    for name, checks in (("exploration", published.figure_5), ("validation", published.figure_6)):
        spoiled = samples[name].assign(adjusted=lambda run: 0.8 * run["adjusted"] + 0.2 * run["predictive"])
        assert [check.agrees for check in checks(spoiled) if "RMSE" in check.name] == [False]


def test_the_refitted_equation_implies_the_papers_slope(samples):
    papers, ours = published.mean_slopes(samples["exploration"])
    assert ours == pytest.approx(papers, rel=0.03)


def test_the_axes_of_the_papers_figures_hold_every_sample(samples):
    panels = charts.against_gmic(samples["balanced"], ("predictive", "roc"), 3)
    panels.append(charts.against_proportion(samples["proportion"], "roc", "log_odds"))
    for panel in panels:
        low, high = panel.layout.yaxis.range
        assert low < min(panel.data[0].y) and max(panel.data[0].y) < high


def test_nelsons_figures_agree_and_only_a_near_tie_may_be_one_off():
    assert all(check.agrees for check in nelson.rate_checks() + nelson.majority_checks())
    assert [(check.ours, check.allowed_gap) for check in nelson.majority_checks()] == [(7, 0), (9, 0), (14, 1)]


def test_present_state_bias_harms_only_unequal_groups():
    claims = published.present_state_claims(present_state_experiment())
    assert claims["none_at_half"] and claims["extra_elsewhere"] and claims["not_removed"]
