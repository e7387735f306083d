import numpy as np
import pytest
from scipy.stats import binom

from mic_core.mic.multinomial import TableSampler


@pytest.mark.parametrize("sizes", [[1, 0, 2, 8], [1, 30, 0, 30, 939], [3, 20_000, 50_000]])
def test_resampled_tables_are_multinomial(sizes):
    n, shares, draws = sum(sizes), np.divide(sizes, sum(sizes)), 10_000
    tables = TableSampler(np.repeat(range(len(sizes)), sizes), len(sizes)).draw(draws, np.random.default_rng(0))
    assert set(tables.sum(axis=1)) == {n}
    for column, share in zip(tables.T, shares, strict=True):
        counts, seen = np.unique(column, return_counts=True)
        # Kolmogorov's limit at a level of 0.001.
        assert np.abs(np.cumsum(seen) / draws - binom.cdf(counts, n, share)).max() < 1.95 / np.sqrt(draws)
    np.testing.assert_allclose(np.cov(tables.T) / n, np.diag(shares) - np.outer(shares, shares), atol=0.01)
