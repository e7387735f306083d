"""A stated reliability is that of the recorded score, which includes rounding."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from mic_core.mic.totals import fit_totals
from mic_core.mic.totals.reliability import latent_reliability


@pytest.mark.parametrize("latent", [0.5, 0.85, 0.97])
@pytest.mark.parametrize("thresholds", [[0.3], [-1.5, -0.5, 0.5, 1.5], [-2, -1.8, -1, 0.2]])
def test_the_conversion_inverts_the_correlation_of_two_parallel_scores(thresholds, latent):
    thresholds, heights = np.array(thresholds), 1.0 + np.arange(len(thresholds))

    def covariance(correlation):
        """The score is a sum of steps, and each pair of steps has a bivariate normal probability."""
        joint = multivariate_normal(cov=[[1, correlation], [correlation, 1]], allow_singular=True)
        both = np.array([[joint.cdf([-first, -second]) for first in thresholds] for second in thresholds])
        return heights @ both @ heights - (heights @ norm.sf(thresholds)) ** 2

    recorded = covariance(latent) / covariance(1)
    assert latent_reliability(recorded, heights[None], thresholds[None]) == pytest.approx([latent], abs=0.003)


def test_a_scale_of_one_to_five_gets_its_true_mic_from_the_reliability_that_a_retest_shows():
    rng, n, latent_mic = np.random.default_rng(0), 200_000, 0.5
    true, change = rng.normal(-0.3, 0.85**0.5, n), rng.normal(1.2, 0.8, n)

    def recorded(true_score):
        return np.clip(np.round(3 + true_score + rng.normal(0, 0.15**0.5, n)), 1, 5)

    baseline, retest = recorded(true), recorded(true)
    changed = change + rng.normal(0, 0.5, n) > latent_mic
    stated = np.corrcoef(baseline, retest)[0, 1]
    fit = fit_totals(np.c_[baseline, recorded(true + change)], changed, stated, 0, None)
    assert stated < 0.8 and fit.latent_reliability == pytest.approx(0.85, abs=0.005)
    assert fit.mic == pytest.approx(recorded(true + latent_mic).mean() - baseline.mean(), abs=0.02)
