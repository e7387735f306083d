"""Six reliable change indices. Each is (retest - predicted) / SE, and they differ in those two terms."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from mic_core.battery.base_rates import check_z, one_sided_rate
from mic_core.checks import check_between, check_choice, check_count, check_direction, check_number, check_positive
from mic_core.errors import InputError, count_of, listed, quoted
from mic_core.measurement import change_error
from mic_core.specs.comparisons import WITH_BASELINE, Ways
from mic_core.types import Array

MODELS = {
    "jacobson_truax": (),
    "chelune": ("mean_1", "mean_2"),
    "iverson": ("mean_1", "mean_2", "sd_2"),
    "temkin": ("mean_1", "mean_2", "sd_2"),
    "mcsweeny": ("mean_1", "mean_2", "sd_2"),
    "crawford": ("mean_1", "mean_2", "sd_2", "n"),
}
"""From the simplest to the most complete, with the norms that each needs beyond the baseline SD and the reliability."""

_NORM_NAMES = {
    "reliability": "retest reliability",
    "mean_1": "baseline mean",
    "mean_2": "retest mean",
    "sd_2": "retest SD",
    "n": "size",
}


@dataclass(frozen=True)
class Norms:
    """The results of a healthy reference group that took one test twice.

    Parameters
    ----------
    mean_1 : float or None
        Its baseline mean. Without one, only the simplest model applies, and a score in the wrong unit is harder to see.
    sd_1 : float
        Its baseline SD.
    reliability : float, optional
        The correlation between its two scores, above 0 and below 1. Every reliable change index needs it.
    mean_2, sd_2 : float, optional
        Its mean and SD at retest, which allow for practice.
    n : int, optional
        Its size, which allows for the uncertainty of small norms.

    Examples
    --------
    >>> import mic_core as mc
    >>> mc.Norms(mean_1=100, sd_1=15, reliability=0.6, mean_2=104, sd_2=15, n=20).best_model
    'crawford'
    """

    mean_1: float | None
    sd_1: float
    reliability: float | None = None
    mean_2: float | None = None
    sd_2: float | None = None
    n: int | None = None

    def __post_init__(self) -> None:
        check_positive(self.sd_1, "baseline SD")
        if self.reliability is not None:
            check_between(self.reliability, "retest reliability", 0, 1, ends="()")
        for name in ("mean_1", "mean_2"):
            if getattr(self, name) is not None:
                check_number(getattr(self, name), _NORM_NAMES[name])
        if self.mean_1 is None and self.mean_2 is not None:
            raise InputError("A retest mean needs the baseline mean too: their difference is the practice effect.")
        if self.sd_2 is not None:
            check_positive(self.sd_2, "retest SD")
        if self.n is not None:
            check_count(self.n, "size of the reference group", 3, 10**9)

    def lacks(self, model: str) -> list[str]:
        """What this model needs and these norms do not have, in words."""
        return [_NORM_NAMES[name] for name in ("reliability", *MODELS[model]) if getattr(self, name) is None]

    @property
    def best_model(self) -> str:
        """The most complete model that these norms allow."""
        return next((model for model in reversed(MODELS) if not self.lacks(model)), "jacobson_truax")


def check_norms(norms: Any) -> None:
    if not isinstance(norms, Norms):
        raise InputError(
            f"Give the norms as Norms(mean_1=100, sd_1=15, reliability=0.6), not as a {type(norms).__name__}."
        )


def reliable_change(
    baseline: Any, retest: Any, *, norms: Norms, higher_is_better: bool, model: str | None = None, z: float = 1.645
) -> pd.DataFrame:
    """Judge whether scores on one test moved by more than retesting alone explains.

    This is the arithmetic alone. `assess_battery` also questions scores that are implausible against their norms.

    Parameters
    ----------
    baseline, retest : float or array_like
        A score for each person, with NaN or None for a missing one.
    norms : Norms
    higher_is_better : bool
        False for times, errors and symptoms.
    model : {"jacobson_truax", "chelune", "iverson", "temkin", "mcsweeny", "crawford"}, optional
        By default the most complete one that the norms allow.
    z : float, optional
        The cutoff, without its minus sign. With "crawford" it sets the tail probability of a cutoff in Student's t.

    Returns
    -------
    pandas.DataFrame
        A row per person: `predicted`, `se`, `index`, `cutoff` and `verdict`. The index is (retest - predicted) / se.
        The verdict is "declined", "unchanged" or "improved", and is missing if a score is.

    Examples
    --------
    >>> import mic_core as mc
    >>> norms = mc.Norms(mean_1=100, sd_1=15, reliability=0.6)
    >>> mc.reliable_change([100, 100], [70, 103], norms=norms, higher_is_better=True)["verdict"].tolist()
    ['declined', 'unchanged']
    """
    check_norms(norms)
    sign = check_direction(higher_is_better)
    cutoff = check_z(z)
    model = norms.best_model if model is None else check_choice(model, "model", MODELS)
    if lacking := norms.lacks(model):
        raise InputError(
            f"The model {quoted(model)} needs the reference group's {listed(lacking)}. Add that to the norms"
            + ("." if norms.reliability is None else ", or choose a simpler model.")
        )
    if isinstance(baseline, pd.Series) and isinstance(retest, pd.Series) and not baseline.index.equals(retest.index):
        raise InputError(
            "The baseline and retest scores have different indexes. Put the same people in the same order."
        )
    first, second = as_scores(baseline, "baseline"), as_scores(retest, "retest")
    if len(first) != len(second):
        raise InputError(
            f"Baseline has {count_of(len(first), 'score')} and retest has {len(second)}. Give one of each per person."
        )
    predicted, se = _prediction(model, first, norms)
    if model == "crawford" and norms.n is not None:
        cutoff = float(-stdtrit(norms.n - 2, one_sided_rate(z)))
    index = (second - predicted) / se
    verdict = judge(sign * index, cutoff, WITH_BASELINE.verdicts)
    columns = {"predicted": predicted, "se": se, "index": index, "cutoff": cutoff, "verdict": verdict}
    return pd.DataFrame(columns, index=baseline.index if isinstance(baseline, pd.Series) else None)


def judge(oriented: Array, cutoff: float, verdicts: Ways) -> "pd.api.extensions.ExtensionArray":
    """The `verdicts` are for an index below the band, within it and above it. A missing index has none."""
    codes = np.select([np.isnan(oriented), oriented < -cutoff, oriented > cutoff], [0, 1, 3], 2)
    return pd.array([None, *verdicts], dtype="str").take(codes)


def as_scores(values: Any, name: str) -> Array:
    try:
        scores = pd.Series(np.atleast_1d(values)).astype("Float64").to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"The {name} scores must be a number or a list of numbers.") from error
    if np.isinf(scores).any():
        raise InputError(f"A {name} score is infinite. Correct it, or leave it empty.")
    return scores


def _prediction(model: str, baseline: Array, norms: Any) -> tuple[Array, Any]:
    """The predicted retest and its standard error. docs/methods.md has each model's formula, under its key."""
    sd_1, sd_2 = norms.sd_1, norms.sd_2
    r = norms.reliability
    if model == "jacobson_truax":
        # Jacobson and Truax 1991.
        return baseline, change_error(sd_1, r)
    with_practice = baseline + norms.mean_2 - norms.mean_1
    if model == "chelune":
        return with_practice, change_error(sd_1, r)
    if model == "iverson":
        return with_practice, np.sqrt((sd_1**2 + sd_2**2) * (1 - r))
    if model == "temkin":
        sd_of_change = np.sqrt(sd_1**2 + sd_2**2 - 2 * r * sd_1 * sd_2)
        return with_practice, sd_of_change
    slope = r * sd_2 / sd_1
    deviation = baseline - norms.mean_1
    predicted = norms.mean_2 + slope * deviation
    residual_sd = sd_2 * np.sqrt(1 - r**2)
    if model == "mcsweeny":
        return predicted, residual_sd
    # The standard error of prediction for a new case in a simple regression, as from R's predict.lm.
    n = norms.n
    sample_residual_sd = residual_sd * np.sqrt((n - 1) / (n - 2))
    leverage = 1 / n + deviation**2 / ((n - 1) * sd_1**2)
    return predicted, sample_residual_sd * np.sqrt(1 + leverage)
