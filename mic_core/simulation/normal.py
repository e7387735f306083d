"""Integrating over a normal variable, and skewing one."""

import numpy as np

from mic_core.types import Array


def normal_nodes(count: int) -> tuple[Array, Array]:
    """Even steps over a standard normal variable, and their probabilities."""
    nodes = np.linspace(-5.5, 5.5, count)
    weights = np.exp(-(nodes**2) / 2)
    return nodes, weights / weights.sum()


def skewed(normal: Array, skew: float) -> Array:
    """Map a standard normal variable, keeping its order, to a lognormal one with mean 0, SD 1 and this skewness."""
    if abs(skew) < 1e-6:
        return normal
    # The root of the lognormal's skewness equation, (w + 2) sqrt(w - 1) = skew, for sqrt(w - 1).
    spread = 2 * np.sinh(np.arcsinh(skew / 2) / 3)
    sigma = np.sign(skew) * np.sqrt(np.log1p(spread**2))
    return np.expm1(sigma * normal - sigma**2 / 2) / spread
