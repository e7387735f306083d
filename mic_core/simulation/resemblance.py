"""The simulator's settings for a real study, fitted so that the recorded scores have the study's moments."""

import math
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from mic_core.errors import InputError
from mic_core.mic.result import MicResult
from mic_core.mic.totals import ASSUMED_RELIABILITY
from mic_core.patients.steps import find_steps, recordable_steps
from mic_core.simulation.mixtures import score_mixtures
from mic_core.simulation.population import Population
from mic_core.types import Array

_MOST_STEPS_PER_SD = 25
_SPREAD_OF_MICS = 0.15
"""In SDs of change. No study can tell differences between patients' MICs from noise in their answers."""


def why_not_simulated(result: MicResult) -> str:
    """Why the simulator cannot stand for this study. Empty if it can."""
    spec = result.spec
    if spec.is_state or spec.change_as != "points" or result.study.scores.visits is None:
        return "The simulator needs a change in points, with the scores of both visits."
    if result.anchor_correlation.low <= 0:
        return "This study shows no link between the anchor and the score, so it has no MIC to simulate."
    return ""


def settings_like(result: MicResult) -> dict[str, Any]:
    """The arguments of `Settings` for this study."""
    if not isinstance(result, MicResult):
        raise InputError(f"Give a result of estimate_mic, not a {type(result).__name__}.")
    if reason := why_not_simulated(result):
        raise InputError(reason)
    scores, sign = result.study.scores, result.spec.sign
    assert scores.visits is not None
    step = _simulated_step(scores.visits, scores.noise)
    floor, ceiling = (round(end / step) for end in scores.ends)
    proportion = float(np.clip(result.proportion, 0.01, 0.99))
    ends = sorted((sign * floor, sign * ceiling))
    reliability = result.score_reliability or ASSUMED_RELIABILITY
    fitted = _fit(sign * scores.visits / step, result.study.changed, proportion, reliability, ends)
    fitted["baseline_mean"] *= sign
    in_points = ("gmic", "sd_imic", "sd_change", "baseline_mean", "baseline_sd")
    decimals = 2 - math.floor(math.log10(step))
    settings = {
        key: round(value * step, decimals) if key in in_points else round(value, 2) for key, value in fitted.items()
    }
    return settings | {
        "floor": round(floor * step, 10),
        "ceiling": round(ceiling * step, 10),
        "proportion": round(proportion, 3),
        "n": max(result.n, 10),
        "step": step,
        "higher_is_better": sign > 0,
    }


def _simulated_step(visits: Array, noise: float) -> float:
    """The scale's own step, or a power of ten if that would make more steps than the simulator can hold."""
    sd = max(visits[:, 0].std(), np.diff(visits).std())
    scores = visits.ravel() - visits.min()
    own = recordable_steps(scores, find_steps(scores, visits, noise, is_state=True)).size
    if sd / own <= _MOST_STEPS_PER_SD:
        return round(own, 10)
    return 10.0 ** math.ceil(math.log10(sd / _MOST_STEPS_PER_SD))


def _moments(means: Array, covariance: Array) -> Array:
    """Of the baseline, the change and the anchor: the first two's means and SDs, and all three correlations."""
    sds = np.sqrt(np.maximum(np.diag(covariance), 1e-12))
    return np.concatenate([means[:2], sds[:2], (covariance / np.outer(sds, sds))[np.triu_indices(3, 1)]])


def _expected_moments(population: Population, proportion: float) -> Array:
    first, second, before, after = score_mixtures(population, [population.mean_change_for(proportion)])[0]
    shares = (before.T @ after).ravel()
    improved, baseline, follow_up = (grid.ravel() for grid in np.meshgrid([0, 1], first, second, indexing="ij"))
    values, shares = np.array([baseline, follow_up - baseline, improved]), np.maximum(shares, 0)
    return _moments(values @ shares / shares.sum(), np.cov(values, aweights=shares, ddof=0))


def _fit(visits: Array, changed: Array, proportion: float, reliability: float, ends: list[int]) -> dict[str, float]:
    """Least squares on oriented scores, counted in steps. The reliability gives way only if the rest cannot fit."""
    values = np.array([visits[:, 0], visits[:, 1] - visits[:, 0], changed])
    observed = _moments(values.mean(axis=1), np.cov(values))
    mean, mean_change, sd, sd_change = observed[:4]
    units = np.array([sd, sd_change, sd, sd_change, 1, 1, 1]).clip(0.5)
    # Each parameter's start, lowest value and highest value.
    free = {
        "baseline_mean": (mean, mean - 3 * units[0], mean + 3 * units[0]),
        "gmic": (mean_change, -99, 99),
        "baseline_sd": (0.9 * sd, 0.51, 49),
        "sd_change": (0.8 * sd_change, 0.51, 49),
        "baseline_change_correlation": (-0.2, -0.9, 0.9),
        "anchor_reliability": (0.6, 0.05, 1),
        "present_state_bias": (0.3, 0, 1),
        "reliability": (reliability, 0.1, 1),
    }
    start, low, high = np.transpose(list(free.values()))
    fixed = {"sd_imic": _SPREAD_OF_MICS * sd_change}

    def misfit(parameters: Array) -> Array:
        named: dict[str, Any] = dict(zip(free, parameters, strict=True)) | fixed
        expected = _expected_moments(Population(**named, floor=ends[0], ceiling=ends[1]), proportion)
        return np.append((expected - observed) / units, 0.5 * (named["reliability"] - reliability))

    options = {"bounds": (low, high), "x_scale": np.append(units, 1), "ftol": 1e-3, "xtol": 1e-4, "max_nfev": 25}
    best = least_squares(misfit, start.clip(low, high), diff_step=1e-4, **options).x
    return {key: float(value) for key, value in (dict(zip(free, best, strict=True)) | fixed).items()}
