"""Many samples of one setting: how far off each estimator is, and how many patients a study needs."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from mic_core.checks import check_count, check_positive, check_seed
from mic_core.mic.bootstrap import chunk_sizes, part_of
from mic_core.mic.estimators import join_batches
from mic_core.simulation.model import Settings, draw_patients
from mic_core.simulation.samples import SIMULATED_METHODS, estimate_samples
from mic_core.types import Progress

MAX_SAMPLES = 20_000
PLANNED_SIZES = (50, 100, 200, 400, 800, 1600, 3200)
LARGEST_PLAN = 20_000

_LEAST_DEFINED = 0.5


def repeat_study(
    settings: Settings, *, n_samples: int = 500, seed: int = 0, progress: Progress | None = None
) -> pd.DataFrame:
    """A row per sample and a column per estimator, with NaN where a sample does not define it."""
    rng, n = np.random.default_rng([check_seed(seed), int(settings.n)]), int(settings.n)
    sizes = chunk_sizes(check_count(n_samples, "number of samples", 2, MAX_SAMPLES), n, progress)
    batches = [
        estimate_samples(draw_patients(settings, settings.mean_change, size, n, rng), settings) for size in sizes
    ]
    return pd.DataFrame(join_batches(batches))[list(SIMULATED_METHODS)]


def accuracy(estimates: pd.DataFrame, gmic: float) -> pd.DataFrame:
    """A row per estimator. Bias is estimate minus gMIC, and the range holds the middle 95% of the estimates."""
    errors = estimates - gmic
    return pd.DataFrame(
        {
            "bias": errors.mean(),
            "rmse": (errors**2).mean() ** 0.5,
            "low": estimates.quantile(0.025),
            "high": estimates.quantile(0.975),
            "undefined": estimates.isna().mean(),
        }
    )


@dataclass(frozen=True, eq=False)
class Plan:
    widths: pd.DataFrame
    """Width of the 95% range, by sample size and estimator. NaN where most samples give no estimate."""
    bias: pd.Series
    """At the largest size. More patients do not remove it."""

    def size_for(self, width: float) -> pd.Series:
        """Patients needed for this width: at least the smallest size tried, and NaN past LARGEST_PLAN."""
        target = np.log(check_positive(width, "width"))
        needed = {}
        for method, column in self.widths.items():
            known = column[column > 0]
            if len(known) < 3:
                needed[method] = np.nan
                continue
            # Widths fall as a power of n, so a local line on log scales evens out simulation noise.
            near = known.iloc[np.argsort(np.abs(np.log(known.to_numpy()) - target))[:4]]
            slope, intercept = np.polyfit(np.log(near.index.to_numpy(float)), np.log(near.to_numpy()), 1)
            log_size = (target - intercept) / slope if slope < 0 else np.inf
            reachable = log_size <= np.log(LARGEST_PLAN)
            needed[method] = max(np.ceil(np.exp(log_size) / 10) * 10, known.index[0]) if reachable else np.nan
        return pd.Series(needed, dtype=float)


def plan_study(settings: Settings, *, n_samples: int = 800, seed: int = 0, progress: Progress | None = None) -> Plan:
    widths = {}
    for step, n in enumerate(PLANNED_SIZES):
        report = part_of(progress, step, len(PLANNED_SIZES))
        table = accuracy(
            repeat_study(replace(settings, n=n), n_samples=n_samples, seed=seed, progress=report), settings.gmic
        )
        widths[n] = (table["high"] - table["low"]).where(table["undefined"] <= 1 - _LEAST_DEFINED)
    return Plan(pd.DataFrame(widths).T, table["bias"])
