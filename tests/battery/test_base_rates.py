import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.stats import binom, multivariate_normal, norm

import mic_core as mc
from mic_core.battery import nelson
from mic_core.battery.base_rates import base_rate_range
from mic_core.battery.sobol import ordered_indices, subset_tails
from tests.support import FIXTURES

MATRIX = np.array([[1, 0.61, 0.64, 0.45], [0.61, 1, 0.62, 0.52], [0.64, 0.62, 1, 0.51], [0.45, 0.52, 0.51, 1]])
FROM_MVTNORM = list(pd.read_csv(FIXTURES / "base_rates_from_r.csv")["rate"])  # Written by base_rates.R beside it.


@pytest.mark.parametrize(
    ("k", "at_least", "z", "rho", "rate"),
    [
        (5, 1, 1.282, 0, 0.40925),
        (5, 2, 1.282, 0, 0.08135),
        (5, 3, 1.282, 0, 0.00854),
        (5, 1, 1.645, 0, 0.22616),
        (5, 1, 1.960, 0, 0.11889),
        (7, 1, 1.282, 0, 0.52141),
        (8, 1, 1.282, 0.2, 0.48353),
        (9, 1, 1.282, 0.2, 0.51500),
        (13, 1, 1.282, 0.4, 0.49994),
    ],
)
def test_the_cases_of_nelson_2015(k, at_least, z, rho, rate):
    assert mc.base_rate(n_indices=k, at_least=at_least, z=z, correlation=rho) == pytest.approx(rate, abs=5e-6)
    grid = nelson.base_rate_grid().set_index(["n_indices", "correlation", "z", "at_least"])
    assert grid["rate"][k, rho, z, at_least] == pytest.approx(rate, abs=5e-6)


@given(k=st.integers(1, 50), share=st.floats(0, 1), z=st.floats(0, 3.5), rho=st.floats(0, 0.99))
def test_rates_match_adaptive_integration(k, share, z, rho):
    m = max(round(share * k), 1)

    def tail(u):
        return norm.pdf(u) * binom.sf(m - 1, k, norm.cdf((-z - np.sqrt(rho) * u) / np.sqrt(1 - rho)))

    rates = mc.base_rates(k, z=z, correlation=rho)
    assert rates[m] == pytest.approx(quad(tail, -9, 9, points=[-4, -2, 0])[0], abs=1e-7)
    assert rates[1:].sum() == pytest.approx(k * norm.cdf(-z))


def test_perfect_correlations():
    assert list(mc.base_rates(3, z=1.282, correlation=1)[1:]) == pytest.approx([norm.cdf(-1.282)] * 3, abs=1e-6)
    assert list(mc.base_rates(2, z=1.282, correlation=-1)[1:]) == pytest.approx([2 * norm.cdf(-1.282), 0], abs=5e-4)


def test_a_matrix_matches_r():
    assert list(mc.base_rates(z=1.282, correlation=MATRIX.tolist())) == pytest.approx(FROM_MVTNORM, abs=5e-4)


def test_a_negative_correlation_matches_scipy():
    none = multivariate_normal(cov=np.where(np.eye(4), 1, -0.3), seed=0).cdf([1.0] * 4)
    assert mc.base_rate(4, 1, 1.0, -0.3) == pytest.approx(1 - none, abs=5e-4)


def test_sobol_points_match_the_exact_rate_on_a_long_battery():
    sample = ordered_indices(np.where(np.eye(20), 1, 0.1), np.zeros(20))
    np.testing.assert_allclose(sample.tails(1.282), mc.base_rates(20, z=1.282, correlation=0.1), atol=5e-4)


def test_shorter_batteries_use_their_own_correlations():
    whole, pair = subset_tails(MATRIX, 1.282, np.array([[1, 1, 1, 1], [1, 0, 0, 1]], bool))
    np.testing.assert_allclose(whole, FROM_MVTNORM, atol=1e-3)
    np.testing.assert_allclose(pair, mc.base_rates(2, z=1.282, correlation=0.45), atol=1e-3)


def test_correlation_can_raise_the_rate_of_two_declines():
    low, high = base_rate_range(5, 1.282)
    assert (low[2], high[2], high[1]) == pytest.approx((0.081, 0.114, 0.409), abs=5e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"correlation": [[1, 0.2], [0.3, 1]]}, "not symmetric: 0.2 stands in row 1, column 2"),
        ({"correlation": [[1, 1.2], [1.2, 1]]}, "out of range"),
        ({"correlation": [[0.9, 0], [0, 1]]}, "diagonal must be 1"),
        ({"correlation": [[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]]}, "impossible together"),
        ({"correlation": [[1, 0, 0], [0, 1, 0]]}, "must be square"),
        ({"correlation": [[1, np.nan], [np.nan, 1]]}, "every cell"),
        ({"n_indices": 5, "correlation": MATRIX}, "for 4 indices, not 5"),
        ({"n_indices": 5, "correlation": -0.5}, "lowest is -0.250"),
        ({"n_indices": 51}, "from 1 to 50"),
        ({"n_indices": 2, "at_least": 3}, "from 0 to 2"),
        ({"n_indices": 2, "z": -1.282}, "without its minus sign"),
    ],
)
def test_bad_input_is_refused_with_the_reason(arguments, message):
    with pytest.raises(mc.InputError, match=message):
        mc.base_rate(**arguments)


@pytest.mark.parametrize("affected", [2, 4])
@pytest.mark.parametrize("correlation", [0.0, 0.4, 0.95, MATRIX])
def test_rules_hold_their_rates_in_simulated_people(correlation, affected):
    healthy = np.random.default_rng(0).multivariate_normal(np.zeros(4), np.where(np.eye(4), 1, correlation), 400_000)
    injured = healthy - 1.5 * (np.arange(4) < affected)
    rules = mc.decision_rules(4, target=0.05, correlation=correlation, decline=1.5, affected=affected)
    for required, rule in rules.iterrows():
        flagged = [np.mean((people < -rule["z"]).sum(axis=1) >= required) for people in (healthy, injured)]
        assert flagged == pytest.approx([0.05, rule["sensitivity"]], abs=0.003)


def test_one_required_decline_gives_sidaks_cutoff():
    assert mc.decision_rules(5, target=0.1)["z"][1] == pytest.approx(norm.ppf(0.9**0.2))


def test_nelsons_method_converges():
    assert nelson.monte_carlo(9, 1, 1.282, 0.2)["rate"].iloc[-1] == pytest.approx(0.515, abs=0.005)
