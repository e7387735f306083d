"""Which estimate leads, and how sure the first sentence may be."""

from collections.abc import Mapping
from enum import Enum, auto

import numpy as np

from mic_core.errors import InputError, listed, quoted
from mic_core.intervals import Estimate, with_interval
from mic_core.mic.classic.adjustments import Summary
from mic_core.mic.evidence import Evidence
from mic_core.mic.fitting.data import inputs_of
from mic_core.mic.methods import METHODS
from mic_core.mic.methods.reliability_adjusted import reliability_adjusted
from mic_core.specs.study import StudySpec
from mic_core.types import Batch

LITERATURE = "adjusted"
"""The estimate that papers report. It always stands beside the headline."""
LEAST_FOR_MODEL = 50


class Doubt(Enum):
    """Why the first sentence cannot give one number. The gravest comes first."""

    UNRELATED = auto()
    WRONG_SIGN = auto()
    OFF_SCALE = auto()
    SEPARATED = auto()
    TOO_FEW = auto()
    HOLDS_ZERO = auto()
    WEAK_ANCHOR = auto()
    ONLY_CHANGE = auto()
    UNKNOWN_ANCHOR = auto()

    @property
    def allows_range(self) -> bool:
        """Whether the MIC can still be given as a range."""
        return self in (Doubt.ONLY_CHANGE, Doubt.UNKNOWN_ANCHOR)


def possible_leads(spec: StudySpec) -> list[str]:
    """The methods that the user can choose to lead with."""
    inputs = inputs_of(spec, has_item_models=spec.item_level)
    return [key for key, method in METHODS.items() if method.is_mic and method.needs <= inputs]


def check_lead(spec: StudySpec) -> None:
    if spec.lead is not None and spec.lead not in (possible := possible_leads(spec)):
        raise InputError(
            f"The method {quoted(spec.lead)} cannot lead with these inputs. Choose "
            f"{listed(map(quoted, possible), most=len(METHODS), last='or')}."
        )


def choose_headline(values: Mapping[str, float], n: float, lead: str | None = None, *, items_hold: bool = True) -> str:
    """The user's choice, or else the first of these that has an estimate. The ROC MIC leads only if none has.

    Unless the `items_hold`, the item-level MIC gives way to the model-based one.
    """
    model = ["model_based"] if n >= LEAST_FOR_MODEL else []
    models = ["latent", *model] if items_hold else [*model, "latent"]
    preferred = (lead, *models, "reliability_adjusted", LITERATURE)
    return next((key for key in preferred if key and np.isfinite(values.get(key, np.nan))), "roc")


def headline_of(evidence: Evidence, lead: str | None) -> str:
    """The method that leads a study, given the user's choice if there is one."""
    values = {key: fit.value for key, fit in evidence.fits.items()}
    return choose_headline(values, evidence.study.n, lead, items_hold=_items_hold(evidence))


def _items_hold(evidence: Evidence) -> bool:
    """The item-level model takes change to be normal, and knows no entry rule. The model-based MIC is its check."""
    if evidence.latent is None or evidence.model is None:
        return True
    low, high = evidence.latent.limits
    return not evidence.spec.has_entry_rule and low <= evidence.spec.sign * evidence.model.mic <= high


def plausible_range(
    summary: Summary, resampled: Batch | None = None, confidence_level: float = 0.95
) -> tuple[float, float]:
    """Holds the 2017 estimate, the 2022 formula at both ends of the possible reliabilities, and their intervals."""
    ends = (1.0, summary.lowest_plausible_reliability)
    values = [summary.adjusted, *map(summary.reliability_adjusted, ends)]
    draws = [resampled[LITERATURE], *(reliability_adjusted(resampled, end) for end in ends)] if resampled else []
    estimates = [with_interval(v, summary.sign * d, confidence_level) for v, d in zip(values, draws, strict=False)]
    return span([*map(Estimate, values), *estimates])


def span(estimates: list[Estimate]) -> tuple[float, float]:
    """From the lowest to the highest of these estimates and their limits."""
    values = [value for estimate in estimates for value in (estimate.estimate, estimate.low, estimate.high)]
    return float(np.nanmin(values)), float(np.nanmax(values))
