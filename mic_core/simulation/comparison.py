"""Bias, RMSE and interval coverage of every estimator, where its assumptions hold and where they do not."""

from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from mic_core.mic.bootstrap import resample_change, with_interval
from mic_core.mic.estimators import reliability_adjusted
from mic_core.mic.totals import fit_totals
from mic_core.simulation.model import Settings, draw_patients
from mic_core.simulation.repeat import accuracy
from mic_core.simulation.samples import SIMULATED_METHODS, estimate_samples
from mic_core.types import Progress

PROPORTION = 0.7
SAMPLES = RESAMPLES = 500
SHAPES: dict[str, dict[str, Any]] = {"normal": {}, "skewed": {"skew": 1.5}, "ceiling": {"ceiling": 65}}
FACTORS: dict[str, tuple[Any, ...]] = {
    "shape": tuple(SHAPES),
    "anchor_reliability": (1.0, 0.5, 0.3),
    "present_state_bias": (0.0, 0.5),
    "n": (100, 300, 2000),
}
CELLS = [dict(zip(FACTORS, levels, strict=True)) for levels in product(*FACTORS.values())]
STORED = files("mic_core.simulation") / "comparison.csv"


def cell_settings(shape: str, **levels: Any) -> Settings:
    return Settings(proportion=PROPORTION, **SHAPES[shape], **levels)


def compare_estimators(
    settings: Settings, *, n_samples: int = SAMPLES, seed: int = 0, progress: Progress | None = None
) -> pd.DataFrame:
    """A row per estimator. Coverage is the share of 95% intervals that hold the gMIC, among samples that get one."""
    rng = np.random.default_rng(seed)
    points, covered = [], []
    for sample in range(n_samples):
        patients = draw_patients(settings, settings.mean_change, 1, settings.n, rng)
        point = {key: values[0] for key, values in estimate_samples(patients, settings).items()}
        draws = resample_change(patients.change[0], patients.improved[0], RESAMPLES, rng)
        draws["reliability_adjusted"] = reliability_adjusted(draws, settings.anchor_reliability)
        visits = np.column_stack([patients.baseline[0], patients.follow_up[0]])
        fit = fit_totals(visits, patients.improved[0], settings.reliability, RESAMPLES, rng)
        draws["model_based"] = fit.draws.get("mic", np.empty(0))
        intervals = [with_interval(point[key], draws[key], 0.95) for key in SIMULATED_METHODS]
        points.append([point[key] for key in SIMULATED_METHODS])
        covered.append([np.nan if np.isnan(i.low) else i.low <= settings.true_mic <= i.high for i in intervals])
        if progress:
            progress((sample + 1) / n_samples)
    table = accuracy(pd.DataFrame(points, columns=SIMULATED_METHODS), settings.true_mic)[["bias", "rmse", "undefined"]]
    return table.assign(coverage=pd.DataFrame(covered, columns=SIMULATED_METHODS, dtype=float).mean()).rename_axis(
        "method"
    )


def stored_comparison() -> pd.DataFrame:
    """All cells, as scripts/compare_estimators.py made them. They take minutes, so they ship with the package."""
    with STORED.open() as file:
        return pd.read_csv(file)
