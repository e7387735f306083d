import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from mic_core.intervals import Estimate, with_interval
from mic_core.mic.classic.counts import tabulate
from mic_core.mic.classic.logistic import fit_logistic
from mic_core.mic.fitting.batch import resample_change, resample_table
from tests.support import from_changes


@pytest.mark.parametrize("sizes", [[1, 0, 2, 8], [0, 9, 30, 0, 11], [1, 30, 0, 30, 939], [3, 20_000, 50_000]])
def test_resampled_tables_are_multinomial(sizes):
    n, shares, draws = sum(sizes), np.divide(sizes, sum(sizes)), 10_000
    tables = resample_table(np.array(sizes), draws, np.random.default_rng(0))
    assert len(tables) == draws and set(tables.sum(axis=1)) == {n}
    for column, share in zip(tables.T, shares, strict=True):
        counts, seen = np.unique(column, return_counts=True)
        # Kolmogorov's limit at a level of 0.001.
        assert np.abs(np.cumsum(seen) / draws - binom.cdf(counts, n, share)).max() < 1.95 / np.sqrt(draws)
    np.testing.assert_allclose(np.cov(tables.T) / n, np.diag(shares) - np.outer(shares, shares), atol=0.01)


def test_every_one_of_many_distinct_patients_can_be_drawn():
    assert resample_table(np.ones(70_000, int), 30, np.random.default_rng(0)).any(axis=0).all()


@given(st.integers(0, 99), st.integers(2, 500), st.floats(0.5, 0.999))
def test_an_interval_is_the_quantiles_of_the_usable_draws(seed, count, level):
    draws = np.append(np.random.default_rng(seed).normal(size=count), [np.nan, np.inf])
    found = with_interval(np.median(draws[:-2]), draws, level)
    assert [found.low, found.high] == pytest.approx(np.quantile(draws[:-2], [(1 - level) / 2, (1 + level) / 2]))
    assert np.isnan(draws[-2])


def test_an_interval_holds_its_estimate():
    assert with_interval(10, np.arange(101.0), 0.5) == Estimate(10, 10, 75)


@pytest.mark.parametrize("value", [0, 0.3, -7e5])
def test_a_group_that_changed_alike_has_no_interval_for_its_mean(value):
    change, changed = np.r_[np.linspace(-3, 1, 40), np.full(20, value)], np.arange(60) >= 40
    draws = resample_change(change, changed, 200, np.random.default_rng(0))["mean_change"]
    assert np.isnan(with_interval(value, draws, 0.95).low)


def test_a_cutoff_that_never_moves_lies_between_the_neighbouring_changes():
    change = np.repeat([0, 1, 2, 3, 0, 1, 2, 3.0], [900, 900, 100, 100, 100, 100, 900, 900])
    draws = resample_change(change, np.arange(4000) >= 2000, 200, np.random.default_rng(0))["roc"]
    assert with_interval(-1.5, -draws, 0.95, -change) == Estimate(-1.5, -2, -1)


def test_an_estimate_prints_briefly():
    assert repr(Estimate(1 / 3)) == "Estimate(0.3333)"


def test_a_new_estimator_gets_random_numbers_of_its_own():
    evidence = from_changes([1, 3, 5], [2, 4, 6]).evidence
    first, again, other = (evidence.generator(use).random() for use in ("newcomer", "newcomer", "change"))
    assert first == again != other


@pytest.mark.parametrize("seed", range(12))
def test_a_resamples_rough_fit_is_close_to_the_exact_one(seed):
    """Also with few patients, wild changes, a tiny group, or groups that hardly overlap."""
    rng = np.random.default_rng(seed)
    n = rng.choice([25, 200, 3000])
    change = rng.standard_t(rng.choice([1.5, 30]), n)
    changed = change + rng.choice([0.1, 1, 5]) * rng.normal(size=n) > rng.choice([0, 1.3])
    patients = rng.integers(n, size=(100, n))
    counts = tabulate(change[patients], changed[patients])
    np.testing.assert_allclose(fit_logistic(counts, roughly=True), fit_logistic(counts), rtol=1e-3, atol=1e-3)
