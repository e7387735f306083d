"""The primary estimate, its sensitivity analysis, and the reasons for which a study gives no MIC or no threshold."""

from collections.abc import Iterable, Mapping
from enum import Enum, auto

import numpy as np

from mic_core.errors import InputError, listed, quoted
from mic_core.intervals import Estimate, with_interval
from mic_core.mic.classic.adjustments import Summary
from mic_core.mic.fitting.data import inputs_of
from mic_core.mic.methods import METHODS
from mic_core.mic.methods.reliability_adjusted import reliability_adjusted
from mic_core.specs.study import DEFAULT_METHOD, StudySpec
from mic_core.types import Batch

_WITHOUT_A_FIT = "roc"
"""It has a value even when one cutoff separates the groups."""


class Doubt(Enum):
    """Why a study gives no MIC, or no threshold for responders. The gravest comes first."""

    TOO_FEW = auto()
    """One of the anchor's two groups has fewer than 10 patients."""
    WEAK_ANCHOR = auto()
    """The anchor correlates less than 0.30 with the change."""
    WRONG_SIGN = auto()
    """The primary estimate is a change in the other direction."""
    NO_INTERVAL = auto()
    """There is a MIC, but it has no interval. So there is no threshold until the user gives one."""
    HOLDS_ZERO = auto()
    """There is a MIC, but its interval holds 0. So there is no threshold until the user gives one."""

    @property
    def leaves_a_mic(self) -> bool:
        """Whether the primary estimate is still stated."""
        return self in (Doubt.NO_INTERVAL, Doubt.HOLDS_ZERO)


def why_no_threshold(estimate: Estimate) -> Doubt | None:
    """Why an estimate of a change is too unsure to be rounded to a threshold, if it is."""
    if np.isnan(estimate.low):
        return Doubt.NO_INTERVAL
    return Doubt.HOLDS_ZERO if estimate.low <= 0 <= estimate.high else None


def possible_leads(spec: StudySpec) -> list[str]:
    """The methods that the user can choose as the primary one."""
    inputs = inputs_of(spec, has_item_models=spec.item_level)
    return [key for key, method in METHODS.items() if method.is_mic and method.needs <= inputs]


def check_lead(spec: StudySpec) -> None:
    """Refuse a primary method whose inputs the spec lacks."""
    if spec.lead not in (possible := possible_leads(spec)):
        raise InputError(
            f"The method {quoted(spec.lead)} cannot be the primary one with these inputs. Choose "
            f"{listed(map(quoted, possible), most=len(METHODS), last='or')}."
        )


def with_fewer_inputs(spec: StudySpec, **changes: object) -> StudySpec:
    """The spec for a subgroup or another cut. If the primary method needs what these lack, the default stands in."""
    part = spec.replace(**changes, threshold=None)
    return part if part.lead in possible_leads(part) else part.replace(lead=DEFAULT_METHOD)


def primary_method(values: Mapping[str, float], lead: str) -> str:
    """The method that the user chose or, if it has no value, the ROC cutoff."""
    return lead if np.isfinite(values.get(lead, np.nan)) else _WITHOUT_A_FIT


def sensitivity_methods(values: Mapping[str, float], primary: str, unsuited: Iterable[str] = ()) -> list[str]:
    """Each method that allows for error in the anchor and has a value. If one is primary, the 2017 formula joins them.

    `unsuited` are the methods whose assumptions the study's design breaks.
    """
    keys = [key for key, method in METHODS.items() if method.allows_for_error and key not in (primary, *unsuited)]
    if METHODS[primary].allows_for_error:
        keys.insert(0, DEFAULT_METHOD)
    return [key for key in keys if np.isfinite(values.get(key, np.nan))]


def range_over_reliabilities(
    summary: Summary, resampled: Batch | None = None, confidence_level: float = 0.95
) -> tuple[float, float]:
    """Holds the 2017 estimate, the 2022 formula at both ends of the possible reliabilities, and their intervals."""
    ends = (1.0, summary.lowest_plausible_reliability)
    values = [summary.adjusted, *map(summary.reliability_adjusted, ends)]
    if not resampled:
        return span(map(Estimate, values))
    draws = [resampled[DEFAULT_METHOD], *(reliability_adjusted(resampled, end) for end in ends)]
    pairs = zip(values, draws, strict=True)
    return span(with_interval(value, summary.sign * drawn, confidence_level) for value, drawn in pairs)


def span(estimates: Iterable[Estimate]) -> tuple[float, float]:
    """From the lowest to the highest of these estimates and their limits."""
    values = [value for estimate in estimates for value in (estimate.estimate, estimate.low, estimate.high)]
    return float(np.nanmin(values)), float(np.nanmax(values))
