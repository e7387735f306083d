"""How often healthy people show reliable decline on at least some indices of a battery (Nelson 2015)."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from mic_core.battery.correlation import check_correlation
from mic_core.battery.exact import exact_tails
from mic_core.battery.sobol import ordered_indices
from mic_core.checks import check_between, check_count
from mic_core.specs.comparisons import WITH_BASELINE
from mic_core.types import Array

USUAL_CUTOFFS = {80: 1.282, 90: 1.645, 95: 1.960}
"""By the confidence level, in percent, of the two-sided interval."""
UNKNOWN_CORRELATION = WITH_BASELINE.unknown_correlation
MAX_Z = 6


def check_z(z: Any) -> float:
    return check_between(z, "z cutoff, given without its minus sign,", 0, MAX_Z)


def one_sided_rate(z: float) -> float:
    return float(ndtr(-z))


def _tails_at(k: int, correlation: float | Array, shift: float = 0.0, affected: int = 0) -> Callable[[float], Array]:
    if isinstance(correlation, float):
        return lambda z: exact_tails(k, z, correlation, shift=shift, affected=affected)
    if affected == k:
        return lambda z: _tails_at(k, correlation)(z - shift)
    return ordered_indices(correlation, shift * (np.arange(k) < affected)).tails


def base_rates(n_indices: int | None = None, *, z: float = 1.282, correlation: Any = 0.0) -> Array:
    """The shares of healthy people with at least 0, 1, 2, ... reliable declines on a battery.

    Parameters
    ----------
    n_indices : int, optional
        How many reliable change indices the battery has, up to 50. A matrix of correlations sets it by its size.
    z : float, optional
        The cutoff, without its minus sign. 1.282 flags 10% of healthy people on each index.
    correlation : float or array_like, optional
        Between the changes, oriented so that decline points the same way: one number for all pairs, or a matrix.

    Returns
    -------
    numpy.ndarray
        Element m is `base_rate` for at least m declines.

    Examples
    --------
    >>> import mic_core as mc
    >>> mc.base_rates(3, z=1.282).round(3).tolist()
    [1.0, 0.271, 0.028, 0.001]
    """
    return _tails_at(*check_correlation(correlation, n_indices))(check_z(z))


def base_rate(n_indices: int | None = None, at_least: int = 1, z: float = 1.282, correlation: Any = 0.0) -> float:
    """The proportion of healthy people who show reliable decline on some of a battery's indices.

    Parameters
    ----------
    n_indices : int, optional
        How many reliable change indices the battery has, up to 50. A matrix of correlations sets it by its size.
    at_least : int, optional
        How many of them must decline.
    z : float, optional
        The cutoff, without its minus sign. 1.282 flags 10% of healthy people on each index.
    correlation : float or array_like, optional
        Between the changes, oriented so that decline points the same way: one number for all pairs, or a matrix.

    Returns
    -------
    float
        Exact for a common correlation of 0 or more, and otherwise within 0.0005. Improvement has the same rate.

    References
    ----------
    Nelson LD. False-positive rates of reliable change indices for concussion test batteries: a Monte Carlo
    simulation. J Athl Train 2015;50(12):1319-1322.

    Examples
    --------
    >>> import mic_core as mc
    >>> round(mc.base_rate(n_indices=5, at_least=1, z=1.282), 2)
    0.41
    """
    rates = base_rates(n_indices, z=z, correlation=correlation)
    return float(rates[check_count(at_least, "number of declines", 0, len(rates) - 1)])


def exactly(rates: Array) -> Array:
    """From the chances of at least each count to the chances of exactly that count."""
    return -np.diff(rates, append=0)


@lru_cache(maxsize=64)
def base_rate_range(n_indices: int, z: float, ends: tuple[float, float] = UNKNOWN_CORRELATION) -> tuple[Array, Array]:
    """The lowest and highest `base_rates` while the correlation is unknown. Either can lie between the two ends."""
    rates = np.array([base_rates(n_indices, z=z, correlation=rho) for rho in np.linspace(*ends, 31)])
    return rates.min(axis=0), rates.max(axis=0)


def decision_rules(
    n_indices: int | None = None,
    *,
    target: float,
    correlation: Any = 0.0,
    decline: float = 2.0,
    affected: int | None = None,
) -> pd.DataFrame:
    """The cutoffs that hold a battery's false-positive rate at a target, with one, two or three required declines.

    Parameters
    ----------
    n_indices : int, optional
        How many reliable change indices the battery has, up to 50. A matrix of correlations sets it by its size.
    target : float
        The proportion of healthy people whom the whole battery may flag, from 0.001 to 0.5.
    correlation : float or array_like, optional
        As in `base_rate`.
    decline : float, optional
        How far an injury truly lowers an affected index, in standard errors.
    affected : int, optional
        How many indices it lowers, counted from the first. By default all.

    Returns
    -------
    pandas.DataFrame
        By the number of required declines: the cutoff `z`, the share of healthy people that it flags `per_index`, and
        the rule's `sensitivity` to the injury. A row is NaN if even a cutoff of 0 flags fewer people than the target.

    Examples
    --------
    >>> import mic_core as mc
    >>> mc.decision_rules(5, target=0.05)["z"].round(2).tolist()
    [2.32, 1.43, 0.88]
    """
    k, checked = check_correlation(correlation, n_indices)
    check_between(target, "target false-positive rate", 0.001, 0.5)
    affected = k if affected is None else check_count(affected, "number of affected indices", 1, k)
    healthy = _tails_at(k, checked)
    injured = _tails_at(k, checked, check_between(decline, "true decline", 0, MAX_Z), affected)
    rows = {}
    for required in range(1, min(k, 3) + 1):
        z = np.nan
        if healthy(0)[required] >= target:
            z = brentq(lambda z, m=required: healthy(z)[m] - target, 0, -ndtri(target / k) + 1, xtol=1e-9)
        rows[required] = {
            "z": z,
            "per_index": one_sided_rate(z),
            "sensitivity": injured(z)[required] if z >= 0 else np.nan,
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("at_least")
