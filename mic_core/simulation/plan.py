"""How many patients a study needs."""

from dataclasses import dataclass, replace
from typing import overload

import numpy as np
import pandas as pd

from mic_core.checks import check_count, check_positive, check_progress
from mic_core.mic.result import MicResult
from mic_core.progress import part_of
from mic_core.simulation.pilot import PilotPlan
from mic_core.simulation.repeat import accuracy, repeat_study
from mic_core.simulation.settings import MAX_PATIENTS, Settings, check_settings
from mic_core.types import Progress

PLANNED_SIZES = (50, 100, 200, 400, 800, 1600, 3200)
LARGEST_PLAN = 20_000

_LEAST_DEFINED = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """How precise each method is at each sample size. `size_for` turns a wanted precision into patients.

    Attributes
    ----------
    widths : pandas.DataFrame
        The width of the range that holds 95% of the estimates, with a row per sample size and a column per method.
        NaN where most samples give no estimate.
    bias : pandas.Series
        Each method's mean estimate minus the true MIC, at the largest size. More patients do not remove it.
    no_estimate : pandas.Series
        True for a method that gives no estimate in most samples, even at the largest size.
    """

    widths: pd.DataFrame
    bias: pd.Series

    def __repr__(self) -> str:
        return f"<Plan: {self.widths.shape[1]} methods, {self.widths.index[0]:,} to {self.widths.index[-1]:,} patients>"

    @property
    def no_estimate(self) -> pd.Series:
        return self.widths.iloc[-1].isna().rename(None)

    def width_at(self, n: int) -> pd.Series:
        """Each method's width with `n` patients. Beyond the simulated sizes it falls with the square root of n."""
        within = np.clip(check_count(n, "sample size", 10, MAX_PATIENTS), *self.widths.index[[0, -1]])
        return self.widths.apply(_width_between_sizes, n=within) * np.sqrt(within / n)

    def size_for(self, width: float) -> pd.Series:
        """Patients that each method needs for 95% of its estimates to lie in a range of `width` points.

        It is infinite where that is over 20,000, and NaN for a method with `no_estimate`.
        """
        width = check_positive(width, "width")
        needed = {method: _size_for(column.dropna(), width) for method, column in self.widths.items()}
        return pd.Series(needed, dtype=float).mask(self.no_estimate)


def _width_between_sizes(widths: pd.Series, n: int) -> float:
    """Interpolate on log scales. A width of 0 has no logarithm, so a method with one is interpolated as it is."""
    log_sizes = np.log(widths.index)
    if (widths == 0).any():
        return float(np.interp(np.log(n), log_sizes, widths))
    return float(np.exp(np.interp(np.log(n), log_sizes, np.log(widths))))


def _size_for(widths: pd.Series, width: float) -> float:
    """Never below the smallest size that gives estimates."""
    known = widths[widths > 0]
    if known.empty or (widths <= width).all():
        return widths.index.min()
    if widths.iloc[-1] == 0:
        # An ROC cutoff on a short scale moves in whole steps, so its width falls in jumps and follows no line.
        last_too_wide = widths.index[widths > width].max()
        return float(widths.index[widths.index > last_too_wide].min())
    # Widths fall as a power of n, so a local line on log scales evens out simulation noise. The power is about -1/2.
    near = known.iloc[np.argsort(np.abs(np.log(known.to_numpy() / width)))[:4]]
    sizes, excess = np.log(near.index.to_numpy(float)), np.log(near.to_numpy() / width)
    slope = np.polyfit(sizes, excess, 1)[0] if len(near) > 2 else -0.5
    log_size = sizes.mean() - excess.mean() / slope if slope < 0 else np.inf
    if log_size > np.log(LARGEST_PLAN):
        return float(widths.index[widths <= width].min()) if (widths <= width).any() else np.inf
    return max(np.ceil(np.exp(log_size) / 10) * 10, widths.index[0])


@overload
def plan_study(settings: MicResult) -> PilotPlan: ...
@overload
def plan_study(
    settings: Settings, *, n_samples: int = ..., seed: int = ..., progress: Progress | None = ...
) -> Plan: ...
def plan_study(
    settings: Settings | MicResult, *, n_samples: int = 800, seed: int = 0, progress: Progress | None = None
) -> Plan | PilotPlan:
    """Find how many patients a study needs, from a pilot's result or from the simulator's settings.

    A pilot's own sampling errors are scaled to each size. Settings are simulated with 50 to 3,200 patients, and
    methods that need a reliability are then given the true one.

    Parameters
    ----------
    settings : MicResult or Settings
        The pilot, or the study to simulate, whose `n` is ignored. The other arguments are for settings alone.
    n_samples : int
        Samples at each size, from 2 to 20,000.
    seed : int
        The same seed gives the same plan.
    progress : callable, optional
        Called with the share that is done, from 0 to 1.

    Returns
    -------
    PilotPlan or Plan
        Its `size_for(width)` gives the patients that each method needs, and `width_at(n)` the reverse.

    Examples
    --------
    >>> plan = plan_study(Settings(proportion=0.7), n_samples=400)
    >>> bool(300 < plan.size_for(2.5)["adjusted"] < 400)
    True
    """
    if isinstance(settings, MicResult):
        return PilotPlan(settings)
    check_settings(settings)
    check_progress(progress)
    widths = {}
    for step, n in enumerate(PLANNED_SIZES):
        report = part_of(progress, step, len(PLANNED_SIZES))
        table = accuracy(
            repeat_study(replace(settings, n=n), n_samples=n_samples, seed=seed, progress=report), settings.true_mic
        )
        widths[n] = (table["high"] - table["low"]).where(table["undefined"] <= 1 - _LEAST_DEFINED)
    return Plan(pd.DataFrame(widths).T, table["bias"].where(widths[n].notna()))
