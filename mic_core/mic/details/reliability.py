"""The score's reliability, and the smallest change that stands out from its measurement error."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from mic_core.measurement import change_error, measurement_error
from mic_core.types import Array


def cronbach_alpha(items: Array) -> float:
    """Of (people, items), among those who answered them all. NaN if their totals do not vary."""
    complete = items[~np.isnan(items).any(axis=1)]
    if len(complete) < 2 or (total := complete.sum(axis=1).var()) == 0:
        return np.nan
    return float(items.shape[1] / (items.shape[1] - 1) * (1 - complete.var(axis=0).sum() / total))


def items_against_rest(items: Array) -> list[int]:
    """Of (people, visits, items), those whose sign on the first principal component differs from most others'."""
    visits = [visit[~np.isnan(visit).any(axis=1)] for visit in items.transpose(1, 0, 2)]
    covariance = sum((np.cov(visit.T) for visit in visits if len(visit) > 1), np.zeros((items.shape[2],) * 2))
    sd = np.sqrt(np.diag(covariance)) + 1e-300
    component = np.linalg.eigh(covariance / sd / sd[:, None])[1][:, -1]
    component *= np.sign(np.sign(component).sum()) or np.sign(component[0])
    return np.flatnonzero(component < -1e-9).tolist()


@dataclass(frozen=True)
class Detectability:
    """The smallest detectable change, and the shares of patients whose change reaches it, the MIC, both or neither.

    The shares are NaN while the MIC is in doubt.
    """

    sem: float
    smallest: float
    both: float
    important_only: float
    reliable_only: float
    neither: float


def smallest_detectable(sd: float, reliability: float) -> float:
    """The change that 95% of unchanged people stay within, in either direction."""
    return float(ndtri(0.975) * change_error(sd, reliability))


def detectability(sd: float, oriented_change: Array, oriented_mic: float, reliability: float) -> Detectability:
    """`sd` is that of the baseline score among the people whom the reliability describes."""
    smallest = smallest_detectable(sd, reliability)
    important, reliable = oriented_change >= oriented_mic, oriented_change > smallest
    shares = (important & reliable, important & ~reliable, ~important & reliable, ~important & ~reliable)
    return Detectability(
        float(measurement_error(sd, reliability)),
        smallest,
        *(np.nan if np.isnan(oriented_mic) else float(rows.mean()) for rows in shares),
    )
