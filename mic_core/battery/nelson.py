"""The grid, the Monte Carlo method and the printed figures of Nelson 2015."""

from collections.abc import Iterable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from mic_core.agreement import SPREADS_ALLOWED, Check
from mic_core.battery.base_rates import USUAL_CUTOFFS, base_rate, check_z
from mic_core.battery.correlation import check_correlation
from mic_core.battery.exact import binomial, shared_factor
from mic_core.checks import check_seed

CORRELATIONS = tuple(tenths / 10 for tenths in range(10))
PEOPLE = 100_000

PRINTED_RATES = ((5, 1, 80, 41), (5, 2, 80, 8), (5, 3, 80, 1), (7, 1, 80, 52), (5, 1, 90, 23), (5, 1, 95, 12))
"""For Figure 1: the indices, the declines required, the interval, and the percentage flagged."""
PRINTED_MAJORITIES = {0.0: 7, 0.2: 9, 0.4: 13}
"""For Figure 2, by correlation: the fewest indices at which most healthy people decline on one."""


def base_rate_grid(
    most_indices: int = 15,
    correlations: Iterable[float] = CORRELATIONS,
    cutoffs: Iterable[float] = tuple(USUAL_CUTOFFS.values()),
    required: Iterable[int] = (1, 2, 3),
) -> pd.DataFrame:
    """Exact rates for every combination. The defaults are the paper's grid."""
    rows = []
    for rho, z in product(correlations, cutoffs):
        probits, weights = shared_factor(z, rho)
        for k in range(1, most_indices + 1):
            chances = weights @ binomial(k, probits)
            rows += [(k, rho, z, m, chances[m:].sum()) for m in required if m <= k]
    return pd.DataFrame(rows, columns=["n_indices", "correlation", "z", "at_least", "rate"])


def monte_carlo(n_indices: int | None, at_least: int, z: float, correlation: Any, *, seed: int = 0) -> pd.DataFrame:
    """The paper's method: the running rate among simulated healthy people, with the band that chance allows."""
    exact = base_rate(n_indices, at_least, z, correlation)
    k, checked = check_correlation(correlation, n_indices)
    matrix = np.where(np.eye(k), 1, checked)
    scores = np.random.default_rng(check_seed(seed)).multivariate_normal(np.zeros(k), matrix, PEOPLE, method="eigh")
    flagged = np.cumsum((scores < -check_z(z)).sum(axis=1) >= at_least)
    people = np.unique(np.geomspace(20, PEOPLE, 200).round().astype(int))
    margin = 1.96 * np.sqrt(exact * (1 - exact) / people)
    band = {"low": np.maximum(exact - margin, 0), "high": np.minimum(exact + margin, 1)}
    return pd.DataFrame({"people": people, "rate": flagged[people - 1] / people, "exact": exact, **band})


def _chance(rate: float) -> float:
    """How far the paper's simulation of this rate could stray. Our own rates are exact."""
    return SPREADS_ALLOWED * float(np.sqrt(rate * (1 - rate) / PEOPLE))


def rate_checks() -> list[Check]:
    checks = []
    for k, m, level, printed in PRINTED_RATES:
        rate = base_rate(k, m, USUAL_CUTOFFS[level])
        name = f"% with {m}+ of {k} declines, {level}% interval"
        checks.append(Check(name, printed, 0, 100 * rate, 100 * _chance(rate)))
    return checks


def majority_checks() -> list[Check]:
    """A count may be one off only where a rate lies so near a half that the paper's simulation could not tell."""
    checks = []
    for rho, printed in PRINTED_MAJORITIES.items():
        rates = base_rate_grid(15, [rho], [USUAL_CUTOFFS[80]], [1])["rate"]
        ours, in_doubt = 1 + int((rates <= 0.5).sum()), int(((rates - 0.5).abs() < _chance(0.5)).sum())
        checks.append(
            Check(f"Indices until most people decline, correlation {rho:g}", printed, 0, ours, in_doubt, True)
        )
    return checks
