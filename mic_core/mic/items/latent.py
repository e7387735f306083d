"""The item-level analysis of one study."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from mic_core.errors import InputError, quoted
from mic_core.intervals import with_interval
from mic_core.mic.classic.adjustments import adjust_2022
from mic_core.mic.classic.counts import cell_numbers, count_cells
from mic_core.mic.classic.statistics import batch_statistics, predictive_mic
from mic_core.mic.items.categories import ItemData, prepare_items
from mic_core.mic.items.models import FreeFit, InvariantFit, ItemLayout, fit_free, fit_invariant
from mic_core.mic.items.polychoric import Polychorics, cross_tables, polychorics
from mic_core.mic.study import Study
from mic_core.specs.study import StudySpec
from mic_core.types import Array, Batch, Progress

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
    anchor_reliability, present_state_bias : float
        The bias is 0 when patients rate their change, and 1 when they rate only how they are now.
    loadings : DataFrame
        Standardised, from the model without constraints. A row per item, and a column per visit.
    srmr, srmr_invariant : float
        The misfit of the models without and with equal loadings and thresholds over time.
    merged : dict
        By baseline item, the rare answers that share a category.
    draws : dict of ndarray
        The estimates in every resample.
    """

    study: Study
    n: int
    mic: float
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
    """Fit both models, and resample them `item_resamples` times."""
    data = prepare_items(study)
    layout = ItemLayout(data.sizes)
    observed = polychorics(cross_tables(data.codes, data.sizes.max()), data.sizes)
    free = _checked_free(study, fit_free(layout, observed))
    invariant = _checked_invariant(study, fit_invariant(layout, observed, free))
    mic, latent_mic, bias = _on_user_scale(study, data, layout, invariant)
    return LatentResult(
        study=study,
        n=len(data.codes),
        mic=mic,
        latent_mic=latent_mic,
        anchor_reliability=free.anchor_reliability,
        present_state_bias=bias,
        loadings=pd.DataFrame(free.loadings.T, index=study.spec.baseline, columns=["baseline", "follow_up"]),
        srmr=free.srmr,
        srmr_invariant=invariant.srmr,
        merged=data.merged,
        draws=_resample(study, data, layout, (observed, free, invariant), progress),
    )


def _on_user_scale(study: Study, data: ItemData, layout: ItemLayout, fit: InvariantFit) -> tuple[float, float, float]:
    divisor = layout.items if study.spec.combine == "mean" else 1
    rise = fit.rise_in_score(layout, data.points) / divisor
    return study.sign * rise, study.sign * fit.latent_mic, fit.present_state_bias


def _resample(
    study: Study,
    data: ItemData,
    layout: ItemLayout,
    start: tuple[Polychorics, FreeFit, InvariantFit],
    progress: Progress | None,
) -> Batch:
    """Refit both models on each resample, and adjust that resample's predictive MIC with its own reliability."""
    if not (count := study.spec.item_resamples):
        return {}
    draws = {key: np.full(count, np.nan) for key in (*_REPORTED, "reliability_adjusted")}
    values, cells = cell_numbers(study.oriented, study.changed)
    rng = np.random.default_rng([study.spec.seed, 2])
    for index in range(count):
        drawn: Array = rng.integers(study.n, size=study.n)
        tables = cross_tables(data.codes, data.sizes.max(), np.bincount(drawn, minlength=study.n)[data.complete])
        try:
            observed = polychorics(tables, data.sizes, start[0].correlations)
            free = _checked_free(study, fit_free(layout, observed, start[1].parameters))
            batch = batch_statistics(counts := count_cells(values, cells[drawn][None]))
            statistics = predictive_mic(counts, batch), batch["correlation"], batch["sd"], batch["log_odds"]
            draws["anchor_reliability"][index] = free.anchor_reliability
            draws["reliability_adjusted"][index] = study.sign * adjust_2022(*statistics, free.anchor_reliability)[0]
            invariant = _checked_invariant(study, fit_invariant(layout, observed, free, start[2].parameters))
            for key, value in zip(
                ("latent", "latent_mic", "present_state_bias"),
                _on_user_scale(study, data, layout, invariant),
                strict=True,
            ):
                draws[key][index] = value
        except InputError:
            pass  # The resample stays NaN, and is counted as unusable.
        if progress:
            progress((index + 1) / count)
    return draws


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
