"""The item-level analysis of one study."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from mic_core.errors import InputError, quoted
from mic_core.intervals import with_interval
from mic_core.mic.classic.adjustments import adjust_2022
from mic_core.mic.classic.counts import Counts, narrow_cells
from mic_core.mic.classic.statistics import batch_statistics, predictive_mic
from mic_core.mic.items.categories import ItemData, prepare_items
from mic_core.mic.items.models import FreeFit, InvariantFit, ItemLayout, fit_free, fit_invariant
from mic_core.mic.items.polychoric import Polychorics, cross_tables, polychorics
from mic_core.mic.study import Study
from mic_core.mic.totals.draws import draw_normal
from mic_core.specs.study import StudySpec
from mic_core.types import Array, Batch, Progress

_LATENT_MICS = np.sinh(np.linspace(-3.5, 3.5, 141))
_DRAWS_FOR_LIMITS = 2000
"""Which method leads depends on the MIC's interval, so that is found even if no intervals are asked for."""
_ENOUGH_PATIENTS = 5000
_REPORTED = ("latent", "latent_mic", "anchor_reliability", "present_state_bias")


@dataclass(frozen=True, eq=False, repr=False)
class LatentResult:
    """The item-level analysis, as `estimate_latent_mic` returns it.

    Attributes
    ----------
    n : int
        Patients who answered every item at both visits.
    mic, latent_mic : float
        In points on your own scale, and in baseline SDs of the trait with the same sign.
    limits : tuple of float
        The ends of the MIC's interval.
    anchor_reliability, present_state_bias : float
        The bias is 0 when patients rate their change, and 1 when they rate only how they are now.
    loadings : DataFrame
        Standardised, from the model without constraints. A row per item, and a column per visit.
    srmr, srmr_invariant : float
        The misfit of the models without and with equal loadings and thresholds over time.
    merged : dict
        By baseline item, the rare answers that share a category.
    draws : dict of ndarray
        The estimates in every draw.
    """

    study: Study
    n: int
    mic: float
    limits: tuple[float, float]
    latent_mic: float
    anchor_reliability: float
    present_state_bias: float
    loadings: pd.DataFrame
    srmr: float
    srmr_invariant: float
    merged: dict[str, list[list[float]]]
    draws: Batch

    def __repr__(self) -> str:
        return (
            f"LatentResult(n={self.n}, mic={self.mic:.4g}, anchor_reliability={self.anchor_reliability:.3g}, "
            f"present_state_bias={self.present_state_bias:.3g})"
        )

    @property
    def spec(self) -> StudySpec:
        """Every choice behind this result."""
        return self.study.spec

    def to_frame(self) -> pd.DataFrame:
        """The MIC, the latent MIC, the anchor's reliability and its bias, each with its interval."""
        values = (self.mic, self.latent_mic, self.anchor_reliability, self.present_state_bias)
        level = self.spec.confidence_level
        rows = [asdict(with_interval(v, self.draws.get(key), level)) for key, v in zip(_REPORTED, values, strict=True)]
        return pd.DataFrame(rows, index=["mic", *_REPORTED[1:]])


def analyse_items(study: Study, progress: Progress | None = None) -> LatentResult:
    """Fit both models once, and make `item_resamples` draws of what they estimate."""
    data = prepare_items(study)
    layout = ItemLayout(data.sizes)
    observed = polychorics(cross_tables(data.codes, data.sizes.max()), data.sizes)
    free = _checked_free(study, fit_free(layout, observed))
    if progress:
        progress(0.4)
    invariant = _checked_invariant(study, fit_invariant(layout, observed, free))
    to_points = study.sign / (layout.items if study.spec.combine == "mean" else 1)
    mic = to_points * float(invariant.rise_in_score(layout, data.points, np.array([invariant.latent_mic]))[0])
    draws = _draw(study, data, layout, observed, free, invariant)
    draws["latent"] *= to_points
    interval = with_interval(mic, draws["latent"], study.spec.confidence_level)
    if progress:
        progress(1)
    return LatentResult(
        study=study,
        n=len(data.codes),
        mic=mic,
        limits=(interval.low, interval.high),
        latent_mic=study.sign * invariant.latent_mic,
        anchor_reliability=free.anchor_reliability,
        present_state_bias=invariant.present_state_bias,
        loadings=pd.DataFrame(free.loadings.T, index=study.spec.baseline, columns=["baseline", "follow_up"]),
        srmr=free.srmr,
        srmr_invariant=invariant.srmr,
        merged=data.merged,
        draws=draws if study.spec.item_resamples else {},
    )


def _draw(
    study: Study, data: ItemData, layout: ItemLayout, observed: Polychorics, free: FreeFit, fit: InvariantFit
) -> Batch:
    """Draws from the normal distribution that each patient's influence implies. Ratios are taken of each draw.

    The 2022 formula's parts are drawn jointly with the anchor's reliability, since they rest on the same patients.
    """
    count = len(observed.thresholds)
    of_free = np.append(np.zeros(count), free.reliability_weights)
    weights = np.zeros((5, count + len(observed.correlations)))
    weights[:, np.append(np.ones(count, bool), layout.fitted)] = [
        *fit.anchor_weights,
        fit.unit_weights(layout, data.points),
        of_free,
    ]
    # A spread of the patients gives the covariance as well as all of them would.
    rows = np.linspace(0, study.n - 1, min(study.n, _ENOUGH_PATIENTS)).astype(int)
    complete, (parts, influence) = data.complete[rows], _formula_influence(study)
    by_items = observed.influence(data.codes[np.cumsum(data.complete)[rows[complete]] - 1], weights)
    influence = np.vstack([np.zeros((len(weights), len(rows))), influence[:, rows]])
    influence[: len(weights), complete] = (by_items - by_items.mean(axis=1, keepdims=True)) / data.complete.mean()
    rng = np.random.default_rng([study.spec.seed, 2])
    errors = draw_normal(np.cov(influence) / study.n, study.spec.item_resamples or _DRAWS_FOR_LIMITS, rng).errors
    f1, f2, threshold, log_unit, reliability, predictive, correction = (
        np.array([fit.f1, fit.f2, fit.anchor_threshold, 0, free.anchor_reliability, *parts])[:, None] + errors
    )
    # In a draw in which the anchor has no signal, the MIC lies at the end of the scale, and widens the interval.
    f2, reliability = np.maximum(f2, 1e-6), _as_squared_correlation(free.anchor_reliability, reliability)
    points = np.interp(threshold / f2, _LATENT_MICS, fit.rise_in_score(layout, data.points, _LATENT_MICS))
    return {
        "latent": points * np.exp(log_unit),
        "latent_mic": study.sign * threshold / f2,
        "anchor_reliability": reliability,
        "present_state_bias": 1 + f1 / f2,
        "reliability_adjusted": study.sign * adjust_2022(predictive, correction, 1, 1, reliability),
    }


def _as_squared_correlation(estimate: float, draws: Array) -> Array:
    """Normal draws of an R², moved to Fisher's scale of its root, where they are nearer to normal in small studies."""
    root = np.sqrt(min(estimate, 0.98))
    fisher = np.arctanh(root) + (draws - estimate) / (2 * root * (1 - root**2))
    return np.clip(np.tanh(np.maximum(fisher, 0)) ** 2, 0.01, 1)


def _formula_influence(study: Study) -> tuple[Array, Array]:
    """The predictive MIC and the product correlation × SD × log-odds, and how each patient moves the two."""
    values, cells = narrow_cells(study.oriented, study.changed)
    table = np.bincount(cells, minlength=2 * len(values))
    # The study itself, and then the study with a tenth of a patient more in each cell in turn.
    tables = table + 0.1 * np.eye(len(table) + 1, len(table), -1) * (table > 0)
    counts = Counts(values, tables[:, len(values) :], tables[:, : len(values)])
    batch = batch_statistics(counts)
    parts = np.array([predictive_mic(counts, batch), batch["correlation"] * batch["sd"] * batch["log_odds"]])
    return parts[:, 0], np.nan_to_num(study.n * (parts[:, 1:] - parts[:, :1]) / 0.1)[:, cells]


def _impossible(cause: str, remedy: str) -> InputError:
    return InputError(f"The item-level model has an impossible solution: {cause}. {remedy}")


def _checked_free(study: Study, fit: FreeFit) -> FreeFit:
    if (beyond := np.abs(fit.loadings).ravel() >= 1).any():
        name = quoted(study.spec.columns[beyond.argmax()])
        raise _impossible(f"{name} would have a negative error variance", "It may repeat another item. Leave it out.")
    if abs(fit.factor_correlation) >= 1:
        raise _impossible("the two visits would correlate by 1 or more", "Patients hardly differ in how they changed.")
    if not 0 < fit.anchor_reliability <= 1:
        raise _impossible(
            f"the reliability of {quoted(study.spec.anchor)} would be {fit.anchor_reliability:.2f}",
            "Check that the anchor is the patient's own rating, and is not computed from the items.",
        )
    return fit


def _checked_invariant(study: Study, fit: InvariantFit) -> InvariantFit:
    if (negative := fit.residual_variances <= 0).any():
        name = quoted(study.spec.follow_up[int(negative.argmax())])
        raise _impossible(f"{name} would have a negative error variance", "Check its pairing, or leave it out.")
    if fit.follow_up_variance <= fit.factor_covariance**2:
        raise _impossible("true change would have no variance", "Patients hardly differ in how they changed.")
    if fit.f2 <= 0:
        raise _impossible(
            f"{quoted(study.spec.anchor)} would not rise with the follow-up items",
            "Check the anchor and its groups.",
        )
    return fit
