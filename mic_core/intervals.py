"""An estimate with its confidence interval, and the intervals that several features use."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from mic_core.types import Array

_NOISE = 1e-12


@dataclass(frozen=True, repr=False)
class Estimate:
    """A number with its confidence interval, unrounded.

    Attributes
    ----------
    estimate : float
        NaN when the data do not define it.
    low, high : float
        The ends of the interval, at the confidence level of the analysis. Both are NaN when there is none: no
        resamples were drawn, or the study is too small for an interval to be trusted.

    Examples
    --------
    >>> Estimate(12.66197, 12.5712, 12.7549)
    Estimate(12.66, low=12.57, high=12.75)
    """

    estimate: float
    low: float = np.nan
    high: float = np.nan

    def __repr__(self) -> str:
        interval = "" if np.isnan(self.low) else f", low={self.low:.4g}, high={self.high:.4g}"
        return f"Estimate({self.estimate:.4g}{interval})"

    def signed(self, sign: int) -> "Estimate":
        """The same on a scale that is mirrored if `sign` is -1."""
        return self if sign > 0 else Estimate(-self.estimate, -self.high, -self.low)


def with_interval(
    estimate: float, draws: Array | None, confidence_level: float, observed: Array | None = None
) -> Estimate:
    """Add the percentile interval, unless it has no width or fewer than half of the resamples are usable.

    An interval is stretched to hold its own estimate, which a narrow one of skewed draws can miss.

    For a cutoff, give the `observed` changes on the scale of the draws. If nearly all resamples choose one cutoff,
    its interval runs between the changes on either side, since any cutoff there sorts the patients alike.
    """
    if draws is None or np.isnan(estimate) or len(usable := draws[np.isfinite(draws)]) < max(len(draws) / 2, 2):
        return Estimate(float(estimate))
    usable.sort()
    tail = (1 - confidence_level) / 2 * (len(usable) - 1)
    low, high = np.interp([tail, len(usable) - 1 - tail], np.arange(len(usable)), usable).tolist()
    if math.isclose(low, high, abs_tol=_NOISE):
        if observed is None:
            return Estimate(float(estimate))
        low, high = observed[observed < low].max(), observed[observed > high].min()
    return Estimate(float(estimate), float(min(low, estimate)), float(max(high, estimate)))


def wilson_interval(count: Array, n: Array, confidence_level: float) -> tuple[Array, Array]:
    """The limits of a share. They are NaN where `n` is 0.

    The formula is written out because a first answer needs it, and must not wait for statsmodels to load.
    """
    size = np.where(n > 0, n, np.nan)
    z = ndtri((1 + confidence_level) / 2)
    centre = (count + z**2 / 2) / (size + z**2)
    half = z * np.sqrt(count * (size - count) / size + z**2 / 4) / (size + z**2)
    # At either end the limit is the share itself, which rounding error would miss.
    return np.where(count == 0, 0 * size, centre - half), np.where(count == size, 1, centre + half)


def correlation_interval(r: float, n: int, confidence_level: float, variance_factor: float = 1) -> Estimate:
    """Fisher's interval. A rank correlation needs a `variance_factor` above 1."""
    half = ndtri((1 + confidence_level) / 2) * np.sqrt(variance_factor / max(n - 3, 1))
    centre = np.arctanh(np.clip(r, -1 + _NOISE, 1 - _NOISE))
    return Estimate(float(r), float(np.tanh(centre - half)), float(np.tanh(centre + half)))
