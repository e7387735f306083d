"""The intervals that have a formula, against other libraries."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import pearsonr
from statsmodels.stats.proportion import proportion_confint

from mic_core.intervals import correlation_interval, wilson_interval
from tests.support import ROOT


@pytest.mark.parametrize("level", [0.8, 0.95])
@pytest.mark.parametrize("n", [4, 12, 300])
def test_fishers_interval_is_scipys(n, level):
    x, noise = np.random.default_rng(n).normal(size=(2, n))
    expected = pearsonr(x, x + noise)
    found = correlation_interval(expected.statistic, n, level)
    assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval(level)), abs=1e-12)


@pytest.mark.parametrize("level", [0.8, 0.95])
@pytest.mark.parametrize("n", [1, 7, 5000])
def test_wilsons_interval_is_that_of_statsmodels(n, level):
    counts = np.arange(n + 1)
    low, high = wilson_interval(counts, np.full(n + 1, n), level)
    np.testing.assert_allclose([low, high], proportion_confint(counts, n, 1 - level, "wilson"), atol=1e-12)
    assert (low[0], high[-1]) == (0, 1)


def test_a_share_of_nobody_has_no_interval():
    assert np.isnan(wilson_interval(np.array([0]), np.array([0]), 0.95)).all()


def test_a_first_answer_loads_no_slow_library():
    program = """
import sys
import mic_core as mc
from tests.support import SIMULATED, simulated
result = mc.estimate_mic(simulated(n=300), **SIMULATED)
result.triangulation, result.by_answer, result.accuracy_at(result.threshold)
print([name for name in ("statsmodels", "scipy.stats") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).strip() == "[]"
