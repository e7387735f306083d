"""Shares of responders and their differences, with Wilson's and Newcombe's intervals."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mic_core.intervals import wilson_interval
from mic_core.types import Array


@dataclass(frozen=True, eq=False, repr=False)
class Tally:
    """Responders under one rule for the patients without a result.

    Attributes
    ----------
    arms : DataFrame
        A row per arm, the reference first: n, responders, share, low, high. An empty arm's share is NaN.
    differences : DataFrame
        A row per other arm: its share minus the reference's as difference, low and high, and nnt, which is 1 over the
        difference. When low and high hold 0, the NNT's interval passes through infinity. The risk ratio is
        ratio, with ratio_low and ratio_high. Those two are NaN if either arm has no responder, or both have no other.
    """

    arms: pd.DataFrame
    differences: pd.DataFrame

    def __repr__(self) -> str:
        return f"Tally({', '.join(f'{row.Index}: {row.responders} of {row.n}' for row in self.arms.itertuples())})"


def tally(index: pd.Index, responders: Array, n: Array, confidence_level: float) -> Tally:
    """From the counts of each arm, with the reference first."""
    low, high = wilson_interval(responders, n, confidence_level)
    arms = {
        "n": n,
        "responders": responders,
        "share": responders / np.where(n > 0, n, np.nan),
        "low": low,
        "high": high,
    }
    differences = difference(responders[1:], n[1:], responders[0], n[0], confidence_level)
    with np.errstate(divide="ignore"):
        differences["nnt"] = 1 / differences["difference"]
    differences |= _ratio(responders[1:], n[1:], responders[0], n[0], confidence_level)
    return Tally(pd.DataFrame(arms, index), pd.DataFrame(differences, index[1:]))


def difference(count: Array, n: Array, other: Array, other_n: Array, confidence_level: float) -> dict[str, Array]:
    """The first share minus the other, with its interval. It is NaN where either has no patients."""
    from statsmodels.stats.proportion import confint_proportions_2indep

    n, other_n = (np.where(size > 0, size, np.nan) for size in (n, other_n))
    low, high = confint_proportions_2indep(count, n, other, other_n, method="newcomb", alpha=1 - confidence_level)
    return {"difference": count / n - other / other_n, "low": low, "high": high}


def _ratio(count: Array, n: Array, other: Array, other_n: Array, confidence_level: float) -> dict[str, Array]:
    """The first share over the other, with the usual interval on the log scale."""
    from statsmodels.stats.proportion import confint_proportions_2indep

    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = (count / n) / (other / np.float64(other_n))
        options = {"compare": "ratio", "method": "log", "alpha": 1 - confidence_level}
        low, high = confint_proportions_2indep(count, n, other, other_n, **options)
    usable = (count > 0) & (other > 0) & (high > low)
    return {"ratio": ratio, "ratio_low": np.where(usable, low, np.nan), "ratio_high": np.where(usable, high, np.nan)}


def favoured(differences: pd.DataFrame) -> pd.Series:
    """1 where an interval lies above 0, -1 where it lies below, and otherwise 0."""
    return (differences["low"] > 0).astype(int) - (differences["high"] < 0).astype(int)
