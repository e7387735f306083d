"""Bias, RMSE and interval coverage of every estimator, where its assumptions hold and where they do not.

Each sample is analysed as an uploaded study is, so the figures are those of the intervals that users are shown.
"""

from dataclasses import replace
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError
from mic_core.mic.analysis import analyse
from mic_core.mic.api import estimate_latent_mic, estimate_mic
from mic_core.mic.evidence import Evidence
from mic_core.simulation.conditions import Condition
from mic_core.simulation.model import simulated_methods
from mic_core.simulation.repeat import accuracy
from mic_core.simulation.settings import Settings
from mic_core.types import Progress

SAMPLES, RESAMPLES = 400, 500
LATENT_SAMPLES = 100
UNINFORMED_MODEL = "model_based_uninformed"
"""The model-based MIC when neither reliability is given. The other methods are given the true ones."""

STORED = files("mic_core.simulation") / "comparison.csv"

_ANCHOR: dict[str, Any] = {"anchor": "improved", "changed": [1], "unchanged": [0], "higher_is_better": True}
_VISITS = ("baseline", "follow_up")
_NOTHING = (np.nan, np.nan, np.nan)


def compare_estimators(
    condition: Condition, *, n_samples: int = SAMPLES, seed: int = 0, progress: Progress | None = None
) -> pd.DataFrame:
    """A row per method, judged against the true MIC. Coverage is among the samples that are given a 95% interval.

    The latent MIC is slow, so it is estimated in the first LATENT_SAMPLES only, and without an interval.
    """
    rng, settings, truth = np.random.default_rng(seed), condition.settings, condition.true_mic
    by_method: dict[str, list[tuple[float, float, float]]] = {}
    for sample in range(n_samples):
        table, entry_limit = condition.draw_study(rng)
        results = _from_totals(table, settings, entry_limit, sample)
        if settings.items and sample < LATENT_SAMPLES:
            results["latent"] = (_from_items(table, settings), np.nan, np.nan)
        for method, result in results.items():
            by_method.setdefault(method, []).append(result)
        if progress:
            progress((sample + 1) / n_samples)
    rows = [_judge(pd.DataFrame(results, columns=["mic", "low", "high"]), truth) for results in by_method.values()]
    return pd.DataFrame(rows, index=pd.Index(by_method, name="method"))


def _judge(results: pd.DataFrame, truth: float) -> dict[str, float]:
    shown = results.dropna()
    return {
        "samples": len(results),
        **accuracy(results[["mic"]], truth).loc["mic", ["bias", "rmse", "undefined"]],
        "coverage": ((shown["low"] <= truth) & (truth <= shown["high"])).mean(),
        "width": (shown["high"] - shown["low"]).median(),
        "no_interval": 1 - len(shown) / len(results),
    }


def _from_totals(
    table: pd.DataFrame, settings: Settings, entry_limit: float | None, seed: int
) -> dict[str, tuple[float, float, float]]:
    """Each method's estimate and limits. A sample that would be refused has none."""
    known: dict[str, Any] = {
        "anchor_reliability": settings.anchor_reliability,
        "score_reliability": settings.recorded_reliability,
    }
    columns: dict[str, Any] = {visit: visit for visit in _VISITS} | {"missing": dict.fromkeys(_VISITS, ())}
    columns |= {"entry_rule": entry_limit is not None, "entry_limit": entry_limit}
    try:
        informed = estimate_mic(table, **columns, **_ANCHOR, **known, n_resamples=RESAMPLES, seed=seed)
    except InputError:
        return dict.fromkeys((*simulated_methods(), UNINFORMED_MODEL), _NOTHING)
    study = replace(informed.study, spec=informed.spec.replace(**dict.fromkeys(known)))
    estimates = {key: informed.estimates[key] for key in simulated_methods()}
    results = {key: (one.estimate, one.low, one.high) for key, one in estimates.items()}
    return results | {UNINFORMED_MODEL: _uninformed_model(Evidence(study))}


def _uninformed_model(evidence: Evidence) -> tuple[float, float, float]:
    """The estimate and its limits. Where the model has none, the 2017 estimate and its range stand in for it."""
    model = evidence.estimate("model_based")
    if np.isfinite(model.estimate):
        return model.estimate, model.low, model.high
    result = analyse(evidence, headline_only=True)
    low, high = result.plausible_range or (result.headline.low, result.headline.high)
    return result.headline.estimate, low, high


def _from_items(table: pd.DataFrame, settings: Settings) -> float:
    items: dict[str, Any] = {visit: list(table.filter(regex=f"^item_.*_{visit}$")) for visit in _VISITS}
    try:
        in_sum = estimate_latent_mic(table, **items, **_ANCHOR, n_resamples=0).mic
    except InputError:
        return np.nan
    return settings.points_of(in_sum) - settings.points_of(0)


def stored_comparison() -> pd.DataFrame:
    """All conditions, as scripts/compare_estimators.py made them. They take minutes, so they ship with the package."""
    with STORED.open() as file:
        return pd.read_csv(file)
