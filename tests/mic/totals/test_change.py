import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm

import mic_core as mc
from mic_core.mic.totals import Problem, fit_state, fit_totals, mics_of_samples, shape
from mic_core.mic.totals.classes import classify
from mic_core.simulation.model import draw_patients

BIASED = {"proportion": 0.75, "anchor_reliability": 0.5, "present_state_bias": 0.5}


def study(seed=0, **chosen):
    patients = mc.simulate(mc.Settings(**BIASED | chosen), seed)
    return np.c_[patients.baseline[0], patients.follow_up[0]].astype(float), patients.improved[0]


def fit(visits, changed, reliability=0.8, n_draws=200):
    return fit_totals(visits, changed, reliability, n_draws, np.random.default_rng(0))


@pytest.mark.parametrize(("limits", "truth"), [({}, 15), ({"ceiling": 65}, 13.9)])
def test_it_recovers_the_simulated_truth(limits, truth):
    found = fit(*study(n=300_000, sd_imic=0, **limits), n_draws=0)
    assert found.mic == pytest.approx(truth, abs=0.15)
    assert (found.anchor_reliability, found.present_state_bias) == pytest.approx((0.5, 0.5), abs=0.02)
    assert found.draws == {}


def test_on_a_straight_scale_it_is_the_closed_form():
    visits, changed = study(n=100_000, baseline_change_correlation=-0.3)
    covariance, z = np.cov(visits.T, changed), norm.ppf(changed.mean())
    f = np.linalg.solve(covariance[:2, :2] - 0.2 * covariance[0, 0] * np.eye(2), covariance[:2, 2] / norm.pdf(z))
    assert fit(visits, changed).mic == pytest.approx(np.diff(visits).mean() - z / f[1], abs=0.15)


def test_a_bent_scale_leaves_the_latent_results_alone():
    visits, changed = study(n=500)
    straight, bent = fit(visits, changed, None), fit(np.exp(visits / 30), changed, None)
    assert (bent.latent_mic, bent.anchor_reliability) == (straight.latent_mic, straight.anchor_reliability)


@settings(max_examples=40)
@given(
    seed=st.integers(0, 1000),
    n=st.sampled_from([60, 75, 96, 144, 401]),
    ceiling=st.sampled_from([None, 65]),
    continuous=st.booleans(),
    shift=st.floats(-1e4, 1e4),
    scale=st.sampled_from([-7, -1, -0.01, 0.1, 1, 300]),
)
def test_mirror_shift_and_scale(seed, n, ceiling, continuous, shift, scale):
    visits, changed = study(seed, n=n, ceiling=ceiling)
    visits += continuous * np.random.default_rng(seed).uniform(size=visits.shape)
    moved, group = scale * (visits + shift), changed ^ (scale < 0)
    for first, second, offset in (
        (fit(visits, changed, None), fit(moved, group, None), 0),
        (
            *(
                fit_state(v[:, 1], g, None, 200, np.random.default_rng(0))
                for v, g in ((visits, changed), (moved, group))
            ),
            shift,
        ),
    ):
        assert second.problem == first.problem
        if not first.problem:
            assert second.mic / scale - offset == pytest.approx(first.mic, abs=1e-6)
            assert second.anchor_reliability == pytest.approx(first.anchor_reliability)
            np.testing.assert_allclose(second.draws["mic"] / scale - offset, first.draws["mic"], atol=1e-5)


@given(st.lists(st.integers(0, 4), min_size=1, max_size=30).filter(any), st.integers(6, 12))
def test_mirrored_counts_are_cut_in_the_same_places(counts, classes):
    counts = np.array([counts, counts[::-1]], float)
    sizes = [np.bincount(found, row) for found, row in zip(classify(counts, classes), counts, strict=True)]
    assert list(sizes[0]) == list(sizes[1][::-1])
    assert sizes[0].all()
    assert len(sizes[0]) <= classes + 1


def test_rounding_noise_and_row_order_change_nothing():
    visits, changed = study(n=400, ceiling=65)
    rng = np.random.default_rng(0)
    noisy, order = visits / 10 + rng.normal(0, 1e-14, visits.shape), rng.permutation(400)
    np.testing.assert_allclose(10 * fit(noisy[order], changed[order]).draws["mic"], fit(visits, changed).draws["mic"])


@pytest.mark.parametrize("shape", [{}, {"ceiling": 60}, {"skew": 1.5}])
def test_the_draws_spread_as_refitted_resamples_do(shape, monkeypatch):
    monkeypatch.setattr("mic_core.mic.totals.draws.STATED_WITHIN", 0)
    visits, changed = study(n=1500, **shape)
    rows = np.random.default_rng(1).integers(1500, size=(1000, 1500))
    refitted = mics_of_samples(*visits.astype(int).T[:, rows], changed[rows], 0.8)
    assert fit(visits, changed, n_draws=4000).draws["mic"].std() == pytest.approx(refitted.std(), rel=0.1)


def test_a_batch_gives_what_its_samples_give_alone():
    chosen = mc.Settings(n=40, gmic=25, ceiling=60, **BIASED | {"proportion": 0.8})
    patients = draw_patients(chosen, chosen.mean_change, 100, 40, np.random.default_rng(0))
    samples = patients.baseline, patients.follow_up, patients.improved
    alone = [fit(np.c_[first, second], changed, n_draws=0) for first, second, changed in zip(*samples, strict=True)]
    assert {None, Problem.SMALL_GROUP, Problem.NO_OVERLAP} <= {found.problem for found in alone}
    np.testing.assert_allclose(mics_of_samples(*samples, 0.8), [found.mic for found in alone], atol=1e-4)


def test_another_reliability_reuses_the_fit_and_a_known_one_narrows_it():
    visits, changed = study(n=5000)
    unknown, known = fit(visits, changed, None), fit(visits, changed, 0.8)
    again = unknown.at_reliability(0.8)
    assert (again.mic, list(again.draws["mic"])) == (known.mic, list(known.draws["mic"]))
    assert unknown.mic == known.at_reliability(None).mic
    assert known.draws["mic"].std() < unknown.draws["mic"].std() / 1.5


@pytest.mark.parametrize("reliability", [0.7, 0.95])
def test_the_interval_allows_for_an_unstated_reliability_at_either_end_of_its_range(reliability):
    studies = (study(seed, n=5000, reliability=reliability, proportion=0.8) for seed in range(30))
    intervals = [fit(*data, None, n_draws=500).estimate(0.95) for data in studies]
    assert np.mean([interval.low < 15 < interval.high for interval in intervals]) >= 0.85


def test_draws_without_a_signal_widen_the_interval():
    visits, _ = study(n=200)
    fits = [fit(visits, np.random.default_rng(seed).uniform(size=200) < 0.8) for seed in range(20)]
    assert {found.problem for found in fits} == {None, Problem.NO_SIGNAL}
    lows = [np.quantile(found.draws["mic"], 0.025) for found in fits if not found.problem]
    assert np.median(lows) == pytest.approx(visits.min() - visits[:, 0].mean(), rel=0.25)


def test_a_fit_that_runs_out_of_steps_gives_no_estimate(monkeypatch):
    visits, changed = study(n=2000, skew=2)
    assert fit(visits, changed).problem is None
    monkeypatch.setattr(shape, "_MOST_STEPS", 2)
    found = fit(visits, changed)
    assert (found.problem, found.draws) == (Problem.NO_CONVERGENCE, {})
    assert np.isnan([found.mic, *mics_of_samples(*visits.T[:, None], changed[None], 0.8)]).all()


VISITS, CHANGED = study(n=300)


@pytest.mark.parametrize(
    ("visits", "changed", "problem"),
    [
        (VISITS, np.arange(300) == 0, Problem.SMALL_GROUP),
        (VISITS, np.ones(300, bool), Problem.SMALL_GROUP),
        (np.ones((300, 2)), CHANGED, Problem.FEW_VALUES),
        (1.0 * (VISITS > 50), CHANGED, Problem.FEW_VALUES),
        (VISITS * [0, 1] + [55, 0], CHANGED, Problem.NO_OVERLAP),
        (np.add(VISITS, [0, 500]), CHANGED, Problem.NO_OVERLAP),
        (VISITS[:, [0, 0]], CHANGED, Problem.PERFECT_ORDER),
        (VISITS, VISITS[:, 1] > 55, Problem.PERFECT_ORDER),
        (VISITS, ~CHANGED, Problem.NO_SIGNAL),
    ],
)
def test_it_says_why_it_has_no_estimate(visits, changed, problem):
    found = fit(visits, changed)
    assert (found.problem, found.draws, found.at_reliability(0.9).draws) == (problem, {}, {})
    assert np.isnan([found.mic, found.anchor_reliability]).all()


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.integers(0, 6), st.integers(0, 6), st.booleans(), st.integers(1, 300)), min_size=1, max_size=25
    ),
    st.sampled_from([None, 0.01, 0.5, 1]),
)
def test_any_table_gives_finite_numbers_or_a_problem(cells, reliability):
    rows = np.repeat(np.array(cells)[:, :3], np.array(cells)[:, 3], axis=0)
    visits, changed = rows[:, :2].astype(float), rows[:, 2] == 1
    state = fit_state(visits[:, 1], changed, reliability, 50, np.random.default_rng(0))
    for found in (fit(visits, changed, reliability, 50), state):
        assert found.problem or (abs(found.mic) <= 6 + 1e-9 and np.isfinite(list(found.draws.values())).all())
