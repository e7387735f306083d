from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import mannwhitneyu

from mic_core.mic.classic.counts import Counts, tabulate
from mic_core.mic.classic.roc import area_under_curves, best_cutoffs, roc_mic
from mic_core.simulation.model import Population
from mic_core.simulation.theory import large_sample

WEIGHT = st.just(0.0) | st.floats(1e-30, 1e-9) | st.floats(0.01, 1e9)


def exact_youden(changed, unchanged):
    """Sensitivity plus specificity at each midpoint, in fractions. The changes are 0, 1, 2 and so on."""
    changed, unchanged = ([Fraction(weight) for weight in group] for group in (changed, unchanged))
    seen = [place for place, pair in enumerate(zip(changed, unchanged, strict=True)) if any(pair)]
    if not (any(changed) and any(unchanged)):
        return {}
    return {
        (a + b) / 2: sum(changed[b:]) / sum(changed) + sum(unchanged[:b]) / sum(unchanged) for a, b in pairwise(seen)
    }


@given(st.integers(1, 30).flatmap(lambda k: st.lists(st.lists(WEIGHT, min_size=k, max_size=k), min_size=6, max_size=6)))
def test_the_cutoffs_of_any_weighted_table_are_best_midpoints(rows):
    changed, unchanged = np.array(rows[:3]), np.array(rows[3:])
    sample, cutoffs = best_cutoffs(Counts(np.arange(changed.shape[1], dtype=float), changed, unchanged))
    for row in range(3):
        exact, found = exact_youden(changed[row], unchanged[row]), cutoffs[sample == row]
        assert bool(exact) == bool(len(found))
        assert all(max(exact.values()) - exact[cutoff] < 1e-12 for cutoff in found)


def test_weighted_tables_whose_anchor_runs_backwards_are_cut_at_an_end():
    values, rng = np.arange(40.0), np.random.default_rng(0)
    density = rng.uniform(0.1, 1, (200, 1)) * np.exp(-(((values - 20) / 8) ** 2))
    falling = 1 / (1 + np.exp((values - 20) / 5))
    assert set(roc_mic(Counts(values, density * falling, density * (1 - falling)))) <= {0.5, 38.5}


def test_an_endless_sample_whose_anchor_follows_the_baseline_is_estimated():
    population = Population(present_state_bias=0.5, sd_change=2, baseline_change_correlation=-0.5)
    for proportion in np.linspace(0.05, 0.95, 7):
        sample = large_sample(population, float(proportion))
        assert sample.estimates["auc"] < 0.5 and np.isnan(sample.estimates["roc"])


def test_each_area_is_the_mann_whitney_statistic():
    rng = np.random.default_rng(0)
    change = rng.integers(-5, 6, (20, 40))
    changed = change + rng.normal(0, 4, change.shape) > 0
    expected = [
        mannwhitneyu(x[y], x[~y]).statistic / y.sum() / (~y).sum() for x, y in zip(change, changed, strict=True)
    ]
    assert area_under_curves(tabulate(change, changed)) == pytest.approx(expected)


def test_a_sample_without_one_group_has_no_area_and_no_cutoff():
    counts = tabulate(np.array([[1, 2, 3], [1, 2, 3]]), np.array([[True] * 3, [False] * 3]))
    assert np.isnan([area_under_curves(counts), roc_mic(counts)]).all()
