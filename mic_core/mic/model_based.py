"""The closed-form MIC of docs/model-based.md. Derived in this project, and not peer reviewed.

Everything follows from eight means per sample, so a resample is a weighted sum and a standard error is a gradient.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from mic_core.measurement import measurement_error, normal_density
from mic_core.mic.bootstrap import Estimate, Resampling, resample_sums, with_interval
from mic_core.mic.estimators import Batch
from mic_core.mic.reliability import alpha_features, alpha_from_sums
from mic_core.types import Array, Progress

# Both limits are in standard errors. docs/model-based.md shows the simulation behind them.
LEAST_SIGNAL = 2.0
MOST_EXCESS = 3.0

PROBLEMS = ("", "no_true_change", "no_signal", "impossible_reliability", "unstable")

_MEANS = 8


def features(baseline: Array, follow_up: Array, changed: Array) -> Array:
    """(..., patients, 8) terms of the oriented scores. Both visits are shifted alike, which keeps the change."""
    shift = baseline.mean(axis=-1, keepdims=True)
    x1, x2 = baseline - shift, follow_up - shift
    return np.stack([x1, x2, changed, x1 * x1, x1 * x2, x2 * x2, x1 * changed, x2 * changed], axis=-1)


def solve(means: Array, n: float, score_reliability: float | Array) -> Batch:
    """The estimates, and the terms whose signs say whether they are defined."""
    m1, m2, p, m11, m12, m22, m1i, m2i = np.moveaxis(means, -1, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        z, unbias = ndtri(p), 1 / (1 - 1 / n)
        v1, v2, s12 = unbias * (m11 - m1 * m1), unbias * (m22 - m2 * m2), unbias * (m12 - m1 * m2)
        error = measurement_error(np.sqrt(v1), score_reliability) ** 2
        s11, s22 = v1 - error, v2 - error
        c1, c2 = (unbias * (joint - mean * p) / normal_density(z) for joint, mean in ((m1i, m1), (m2i, m2)))
        # f = (n1, n2) / determinant, by Cramer's rule.
        determinant, n1, n2 = s11 * s22 - s12 * s12, s22 * c1 - s12 * c2, s11 * c2 - s12 * c1
        explained = c1 * n1 + c2 * n2
        return {
            "model_based": m2 - m1 - z * determinant / n2,
            "present_state_bias": 1 + n1 / n2,
            "anchor_reliability": explained / determinant,
            "determinant": determinant / (v1 * v1),
            "signal": n2 / v1**1.5,
            "excess": (explained - determinant) / (v1 * v1),
        }


def estimate_model_based(terms: Array, score_reliability: float | Array) -> Batch:
    """Solve a batch of samples from their `features`, or one sample at several reliabilities.

    "problem" indexes PROBLEMS, and any but the first blanks the estimates. "ungated" is the MIC regardless.
    """
    n = terms.shape[1]
    means = terms.mean(axis=1)
    covariance = (terms.transpose(0, 2, 1) @ terms / n - means[:, :, None] * means[:, None, :]) / (n - 1)
    solution = solve(means, n, score_reliability)

    steps = 1e-4 * np.sqrt(np.abs(np.einsum("bii->ib", covariance)))
    nudged = solve(means + np.eye(_MEANS)[:, None, :] * steps[:, :, None], n, score_reliability)
    with np.errstate(divide="ignore", invalid="ignore"):
        for key in ("signal", "excess"):
            gradient = (nudged[key] - solution[key]) / steps
            variance = np.einsum("i...,...ij,j...->...", gradient, covariance, gradient)
            solution[f"{key}_z"] = solution[key] / np.sqrt(variance)
    failures = [
        ~(solution["determinant"] > 1e-12),
        ~(solution["signal"] > 0),
        solution["excess_z"] > MOST_EXCESS,
        ~(solution["signal_z"] >= LEAST_SIGNAL),
    ]
    problem = np.select(failures, range(1, len(PROBLEMS)), 0)
    keys = ("model_based", "present_state_bias", "anchor_reliability")
    shown = {key: np.where(problem == 0, solution[key], np.nan) for key in keys}
    return solution | shown | {"problem": problem, "ungated": solution["model_based"]}


def resample_model_based(
    terms: Array,
    reliability: float | Array,
    n_resamples: int,
    rng: np.random.Generator,
    progress: Progress | None = None,
) -> Batch:
    """`reliability` is a fixed number, or the baseline items, from which each resample takes its own alpha."""
    n = len(terms)
    if isinstance(reliability, np.ndarray):
        terms = np.hstack([terms, alpha_features(reliability)])
    sums = resample_sums(terms, n_resamples, rng, progress)
    alpha = alpha_from_sums(sums[:, _MEANS:]) if isinstance(reliability, np.ndarray) else reliability
    draws = solve(sums[:, :_MEANS] / n, n, alpha)
    # The MIC passes smoothly through a determinant of 0. Dropping those resamples would cut off one tail.
    usable, positive = draws["signal"] > 0, draws["determinant"] > 0
    return {
        "model_based": np.where(usable, draws["model_based"], np.nan),
        "present_state_bias": np.where(usable, draws["present_state_bias"], np.nan),
        "anchor_reliability": np.where(usable & positive, draws["anchor_reliability"], np.nan),
    }


@dataclass(frozen=True, eq=False)
class ModelBased:
    mic: Estimate
    """On the user's scale."""
    anchor_reliability: Estimate
    present_state_bias: Estimate
    problem: str
    """Why there is no estimate: one of PROBLEMS, and empty if there is one."""
    draws: Batch
    by_reliability: tuple[Array, Array]
    """Score reliabilities, and the MIC that each would give."""


def fit_model_based(
    visits: Array,
    changed: Array,
    sign: int,
    reliability: float,
    *,
    alpha_items: Array | None,
    resampling: Resampling,
    rng: np.random.Generator,
    progress: Progress | None,
) -> ModelBased:
    terms = features(sign * visits[:, 0], sign * visits[:, 1], changed)
    grid = np.linspace(max(reliability - 0.15, 0.05), min(reliability + 0.15, 1), 31)
    fit = estimate_model_based(terms[None], np.append(reliability, grid))
    problem = PROBLEMS[fit["problem"][0]]
    draws: Batch = {}
    if resampling.n_resamples and not problem:
        source = reliability if alpha_items is None else alpha_items
        draws = resample_model_based(terms, source, resampling.n_resamples, rng, progress)
        draws["model_based"] *= sign
    fit["model_based"] *= sign
    mic, anchor_reliability, bias = (
        with_interval(fit[key][0], draws.get(key), resampling.confidence_level)
        for key in ("model_based", "anchor_reliability", "present_state_bias")
    )
    return ModelBased(mic, anchor_reliability, bias, problem, draws, (grid, fit["model_based"][1:]))
