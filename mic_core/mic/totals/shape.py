"""Step 8 of docs/model-based.md: the MIC, when neither true change nor the anchor's noise need be normal.

The true index has a smooth distribution of any skew and peak. A share of the ratings are three times as noisy as the
rest. A penalty keeps small studies close to normal.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr

from mic_core.measurement import normal_density
from mic_core.mic.totals.index import CLASS_LIMITS, Index
from mic_core.mic.totals.model import Solution
from mic_core.types import Array

TRUE_INDEX = np.linspace(-5, 5, 81)
"""The values that the true index can take, in SDs of its own."""

# The seven parameters, by their places.
_DENSITY = slice(0, 4)
"""The weights of the four functions that bend the normal density."""
_THRESHOLD, _LOG_NOISE, _CARELESS_LOG_ODDS = 4, 5, 6
_OF_A_NORMAL_MODEL = [0, 1, _THRESHOLD, _LOG_NOISE]
"""Those that remain if change and noise are both normal."""

_PENALTIES = np.array([0, 0, 2.5, 2.5, 0, 0.25, 0.25])
"""Each times the squared distance of its parameter from its start is taken off the log-likelihood."""
_USUAL_CARELESS_LOG_ODDS = -2.2
_CARELESS_NOISE = 3
_LEAST_NOISE = 0.05
_ANCHOR_RELIABILITIES = (0.1, 0.95)
_LONGEST_STEP = 1.0
_MOST_STEPS = 300
"""Most fits take under 20. Of 1,481 simulated studies, two took more than 60, and the slowest took 148."""
_SHORTEST_STEP = 1e-5
"""If even a step this short does harm, the fit is at its best."""
_CONVERGED = 1e-3
"""The fit ends when a step promises to raise the log-likelihood by less than half of this."""


def _density_functions() -> Array:
    """(4, points): x, x², x √(1 + x²) and √(1 + x²), centred and made orthonormal under the normal weights."""
    x, root = TRUE_INDEX, np.sqrt(1 + TRUE_INDEX**2)
    root_of_weight = np.sqrt(normal_density(x) / normal_density(x).sum())
    orthonormal, _ = np.linalg.qr((root_of_weight * np.array([np.ones_like(x), x, x * x, x * root, root])).T)
    return orthonormal.T[1:] / root_of_weight


_FUNCTIONS = _density_functions()


@dataclass(frozen=True, eq=False)
class ShapeFit:
    """Each field has a value for each sample, in SDs of the latent baseline score."""

    latent_mic: Array
    added_error: Array
    """The standard error that not knowing the two shapes adds to the latent MIC (step 9)."""
    has_converged: Array
    """False where the steps ran out first. The other fields are then no estimates."""


class _Scoring(NamedTuple):
    likelihood: Array
    """The penalised log-likelihood."""
    gradient: Array
    information: Array


def fit_shape(index: Index, normal: Solution) -> ShapeFit:
    """Fisher scoring from the `normal` solution of step 4, for all samples at once. A step that does harm is halved."""
    start = _start(index, normal)
    class_chances = _class_chances(index)
    best = start.copy()
    likelihood = np.full(len(start), -np.inf)
    information = np.tile(np.eye(start.shape[1]), (len(start), 1, 1))
    step = np.zeros_like(start)
    pending = np.arange(len(start))
    for _ in range(_MOST_STEPS):
        trial = best[pending] + step[pending]
        scoring = _score(trial, start[pending], class_chances[pending], index.counts[pending])
        is_better = scoring.likelihood >= likelihood[pending]
        improved = pending[is_better]
        best[improved] = trial[is_better]
        likelihood[improved] = scoring.likelihood[is_better]
        information[improved] = scoring.information[is_better]

        onward = np.linalg.solve(scoring.information, scoring.gradient[:, :, None])[:, :, 0]
        is_converged = is_better & ((onward * scoring.gradient).sum(axis=1) < _CONVERGED)
        onward *= _LONGEST_STEP / np.maximum(np.abs(onward).max(axis=1, keepdims=True), _LONGEST_STEP)
        step[pending] = np.where(is_better[:, None], onward, step[pending] / 2)
        pending = pending[~is_converged & (np.abs(step[pending]).max(axis=1) > _SHORTEST_STEP)]
        if not len(pending):
            break
    has_converged = np.isfinite(likelihood)
    has_converged[pending] = False
    latent_mic = index.mean + index.true_sd * best[:, _THRESHOLD]
    return ShapeFit(latent_mic, index.true_sd * _added_error(information), has_converged)


def _start(index: Index, normal: Solution) -> Array:
    anchor_reliability = np.clip(normal.anchor_reliability, *_ANCHOR_RELIABILITIES)
    start = np.zeros((len(index.mean), len(_PENALTIES)))
    start[:, _THRESHOLD] = np.clip((normal.latent_mic - index.mean) / index.true_sd, -20, 20)
    start[:, _LOG_NOISE] = np.log((1 - anchor_reliability) / anchor_reliability) / 2
    start[:, _CARELESS_LOG_ODDS] = _USUAL_CARELESS_LOG_ODDS
    return start


def _class_chances(index: Index) -> Array:
    """(samples, points, classes): the chance that measurement error puts each true index into each class."""
    true_share = (index.true_sd / index.sd)[:, None, None]
    error = np.sqrt(np.maximum(1 - true_share**2, 1e-6))
    # The points and the classes are both symmetric about 0, so the upper half of the points mirrors the lower.
    lower_half = TRUE_INDEX[: len(TRUE_INDEX) // 2 + 1, None]
    chances = np.diff(ndtr((CLASS_LIMITS - true_share * lower_half) / error), prepend=0, append=1)
    return np.concatenate([chances, chances[:, -2::-1, ::-1]], axis=1)


def _score(parameters: Array, start: Array, class_chances: Array, counts: Array) -> _Scoring:
    """The penalised log-likelihood of each sample's counts, with its gradient and its expected information."""
    samples, size = parameters.shape
    log_weight = parameters[:, _DENSITY] @ _FUNCTIONS - TRUE_INDEX**2 / 2
    weight = np.exp(log_weight - log_weight.max(axis=1, keepdims=True))
    weight /= weight.sum(axis=1, keepdims=True)
    says_changed, answer_slopes = _answer_chances(parameters)

    # For each group, at each true index: the derivatives of the share of patients, and last that share itself.
    shares = np.empty((samples, 2, size + 1, len(TRUE_INDEX)))
    shares[:, 0, size] = weight * (1 - says_changed)
    shares[:, 1, size] = weight * says_changed
    centred_functions = _FUNCTIONS - (weight @ _FUNCTIONS.T)[:, :, None]
    shares[:, :, _DENSITY] = centred_functions[:, None] * shares[:, :, size, None]
    shares[:, 1, _THRESHOLD:size] = weight[:, None] * answer_slopes
    shares[:, 0, _THRESHOLD:size] = -shares[:, 1, _THRESHOLD:size]

    by_class = (shares.reshape(samples, -1, len(TRUE_INDEX)) @ class_chances).reshape(samples, 2, size + 1, -1)
    by_cell = by_class.transpose(0, 2, 1, 3).reshape(samples, size + 1, -1)
    chances, slopes = np.maximum(by_cell[:, size], 1e-14), by_cell[:, :size]
    observed = counts.reshape(samples, -1)
    scores = slopes / chances[:, None]

    distance = parameters - start
    likelihood = (observed * np.log(chances)).sum(axis=1) - distance**2 @ _PENALTIES
    gradient = (scores @ observed[:, :, None])[:, :, 0] - 2 * _PENALTIES * distance
    information = observed.sum(axis=1)[:, None, None] * (scores @ slopes.transpose(0, 2, 1))
    return _Scoring(likelihood, gradient, information + np.diag(2 * _PENALTIES + 1e-6))


def _answer_chances(parameters: Array) -> tuple[Array, Array]:
    """The chance of saying "changed" at each true index, and its (samples, 3, points) derivatives."""
    threshold, log_noise, careless_log_odds = parameters[:, _THRESHOLD:].T[:, :, None]
    noise = _LEAST_NOISE + np.exp(log_noise)
    careless_share = expit(careless_log_odds)
    margin = (TRUE_INDEX - threshold) / noise
    careful, careless = ndtr(margin), ndtr(margin / _CARELESS_NOISE)
    chance = careful + careless_share * (careless - careful)

    careless_slope = normal_density(margin / _CARELESS_NOISE) / _CARELESS_NOISE
    by_threshold = -((1 - careless_share) * normal_density(margin) + careless_share * careless_slope) / noise
    by_log_noise = by_threshold * margin * np.exp(log_noise)
    by_careless = careless_share * (1 - careless_share) * (careless - careful)
    return chance, np.stack([by_threshold, by_log_noise, by_careless], axis=1)


def _added_error(information: Array) -> Array:
    """The root of the threshold's variance, less what that would be if change and noise were known to be normal."""
    free = np.linalg.inv(information)[:, _THRESHOLD, _THRESHOLD]
    place = _OF_A_NORMAL_MODEL.index(_THRESHOLD)
    if_normal = np.linalg.inv(information[:, _OF_A_NORMAL_MODEL][:, :, _OF_A_NORMAL_MODEL])[:, place, place]
    return np.sqrt(np.maximum(free - if_normal, 0))
