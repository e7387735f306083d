"""The score's reliability, and the smallest change that stands out from its measurement error."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from mic_core.measurement import change_error, measurement_error
from mic_core.types import Array


def alpha_features(items: Array) -> Array:
    """Terms for each patient whose sums give Cronbach's alpha. Those with a missing item add nothing."""
    complete = np.asarray(~np.isnan(items).any(axis=1))
    centred = np.where(complete[:, None], items - np.nanmean(items, axis=0), 0)
    return np.column_stack([complete, centred.sum(axis=1) ** 2, (centred**2).sum(axis=1), centred])


def alpha_from_sums(sums: Array) -> Array:
    with np.errstate(divide="ignore", invalid="ignore"):
        means = sums / sums[..., :1]
        items = means[..., 3:]
        item_variance = means[..., 2] - (items**2).sum(axis=-1)
        total_variance = means[..., 1] - items.sum(axis=-1) ** 2
        return items.shape[-1] / (items.shape[-1] - 1) * (1 - item_variance / total_variance)


def cronbach_alpha(items: Array) -> float:
    if np.isnan(items).any(axis=1).all():
        return np.nan
    return float(alpha_from_sums(alpha_features(items).sum(axis=0)))


def items_against_rest(items: Array) -> list[int]:
    """Of (people, 2, items), those whose sign on the first principal component differs from that of most others."""
    visits = [visit[~np.isnan(visit).any(axis=1)] for visit in items.transpose(1, 0, 2)]
    covariance = sum((np.cov(visit.T) for visit in visits if len(visit) > 1), np.zeros((items.shape[2],) * 2))
    sd = np.sqrt(np.diag(covariance)) + 1e-300
    component = np.linalg.eigh(covariance / sd / sd[:, None])[1][:, -1]
    component *= np.sign(np.sign(component).sum()) or np.sign(component[0])
    return np.flatnonzero(component < -1e-9).tolist()


@dataclass(frozen=True)
class Detectability:
    """The smallest detectable change, and the shares of patients whose change reaches it, the MIC, both or neither."""

    sem: float
    smallest: float
    both: float
    important_only: float
    reliable_only: float
    neither: float


def detectability(baseline: Array, oriented_change: Array, oriented_mic: float, reliability: float) -> Detectability:
    """The smallest detectable change is the one that 95% of unchanged people stay within, in either direction."""
    sd = baseline.std(ddof=1)
    smallest = float(ndtri(0.975) * change_error(sd, reliability))
    important, reliable = oriented_change >= oriented_mic, oriented_change > smallest
    shares = (important & reliable, important & ~reliable, ~important & reliable, ~important & ~reliable)
    return Detectability(float(measurement_error(sd, reliability)), smallest, *(float(rows.mean()) for rows in shares))
