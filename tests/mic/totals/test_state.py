import numpy as np
import pytest

from mic_core.mic.totals import Problem, fit_state

THRESHOLD = 42


def study(n, rng, reliability=0.8, anchor_reliability=0.6):
    true = rng.normal(50, 10, n)
    scores, felt = (true + rng.normal(0, 10 * np.sqrt(1 / r - 1), n) for r in (reliability, anchor_reliability))
    return scores, felt > THRESHOLD


def test_it_recovers_a_known_threshold_from_continuous_scores():
    rng = np.random.default_rng(0)
    found = fit_state(*study(300_000, rng), 0.8, 0, rng)
    assert found.mic == pytest.approx(THRESHOLD, abs=0.1)
    assert found.anchor_reliability == pytest.approx(0.6, abs=0.01)


@pytest.mark.parametrize(("n", "ceiling"), [(100, np.inf), (1000, np.inf), (300, 58)])
def test_its_interval_covers_the_threshold(n, ceiling):
    rng, covered = np.random.default_rng(n), []
    for _ in range(300):
        scores, acceptable = study(n, rng)
        found = fit_state(np.minimum(scores.round(), ceiling), acceptable, 0.8, 400, rng)
        limits = np.quantile([found.draws["mic"], found.at_reliability(None).draws["mic"]], [0.025, 0.975], axis=1)
        covered.append((limits[0] < THRESHOLD) & (limits[1] > THRESHOLD))
    known, unknown = np.mean(covered, axis=0)
    assert 0.9 <= known <= 0.985
    assert unknown >= 0.9


def test_it_says_why_it_has_no_estimate():
    scores, acceptable = study(200, rng := np.random.default_rng(0))
    for problem, data in {
        Problem.SMALL_GROUP: (scores, np.arange(200) < 4),
        Problem.FEW_VALUES: (1.0 * (scores > 45), acceptable),
        Problem.PERFECT_ORDER: (scores, scores > 45),
        Problem.NO_SIGNAL: (-scores, acceptable),
    }.items():
        found = fit_state(*data, None, 100, rng)
        assert (found.problem, found.draws, np.isnan(found.mic)) == (problem, {}, True)
