"""The four simulation experiments of Terluin 2017, and the one that its discussion describes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from mic_core.checks import check_choice, check_seed
from mic_core.mic.classic.counts import tabulate
from mic_core.mic.fitting.batch import estimate_batch, join_batches
from mic_core.progress import chunk_sizes, part_of
from mic_core.simulation.model import Population, Settings, make_patients
from mic_core.simulation.repeat import repeat_study
from mic_core.types import Progress

PATIENTS = 2000

_BASELINE = {"baseline_mean": (30, 40, 50), "sd_ratio": (0.20, 0.25, 0.30), "reliability": (0.6, 0.7, 0.8)}
_CHANGE = {"effect": (0.5, 1, 1.5), "spread": (0.5, 0.75, 1)}
_SMALL_EFFECT = 0.2


def _crossed(repeats: int, **factors: Sequence[float]) -> pd.DataFrame:
    factors = {**_BASELINE, "imic_ratio": (0.10, 0.15), **factors}
    grid = pd.DataFrame(product(*factors.values()), columns=list(factors), dtype=float)
    grid["baseline_sd"] = grid["sd_ratio"] * grid["baseline_mean"]
    return grid.loc[grid.index.repeat(repeats)].reset_index(drop=True)


def _around_mean_change(repeats: int, shifts: Sequence[float]) -> pd.DataFrame:
    """Tables 1 and 4: the gMIC lies `shifts` SDs of change from the mean change."""
    grid = _crossed(repeats, **_CHANGE, shift=shifts)
    grid["mean_change"] = grid["effect"] * grid["baseline_sd"]
    grid["sd_change"] = grid["spread"] * grid["mean_change"]
    grid["gmic"] = grid["mean_change"] + grid["shift"] * grid["sd_change"]
    return grid.assign(sd_imic=grid["imic_ratio"] * grid["gmic"])


def _exploration() -> pd.DataFrame:
    """Table 2."""
    grid = _crossed(2, effect=(0.5, 0.8, 1.1), spread=(0.5, 1, 1.5), shift=(-0.84, -0.38, 0, 0.38, 0.84))
    grid["gmic"] = grid["effect"] * grid["baseline_sd"]
    grid["sd_change"] = grid["spread"] * grid["baseline_sd"]
    grid["mean_change"] = grid["gmic"] + grid["shift"] * grid["sd_change"]
    return grid.assign(sd_imic=grid["imic_ratio"] * grid["gmic"])


DESIGNS: dict[str, Callable[[], pd.DataFrame]] = {
    "balanced": lambda: _around_mean_change(5, [0]),
    "proportion": lambda: pd.DataFrame({"mean_change": np.repeat(np.arange(7.0, 24), 150)}),
    "exploration": _exploration,
    "validation": lambda: _around_mean_change(2, (-0.85, -0.65, -0.45, -0.25, 0, 0.25, 0.45, 0.65, 0.85)),
}
"""Each gives a row per sample, with the mean change and whatever differs from the paper's worked example."""


def population_of(design: pd.DataFrame, **extensions: float) -> Population:
    names = design.columns.intersection(["gmic", "sd_imic", "sd_change", "baseline_mean", "baseline_sd", "reliability"])
    return Population(**{name: design[name].to_numpy()[:, None] for name in names}, **extensions)  # type: ignore[arg-type]


def replicate(experiment: str, *, seed: int = 0, progress: Progress | None = None) -> pd.DataFrame:
    """Run one of the four simulation experiments of Terluin 2017, at the paper's full size.

    Each sample is a study of 2,000 synthetic patients, and goes through the same estimators as a real one. An
    experiment takes a second or two.

    Parameters
    ----------
    experiment : {"balanced", "proportion", "exploration", "validation"}
        - ``"balanced"``: 2,430 samples in which half improve (the paper's Table 1 and Figure 3).
        - ``"proportion"``: 2,550 samples with a genuine MIC of 15 and a mean change of 7 to 23 (Figure 4).
        - ``"exploration"``: the 4,860 samples that the adjustment was fitted on (Table 2 and Figure 5).
        - ``"validation"``: the 8,748 samples that it was tested on (Table 4 and Figure 6). As in the paper, those
          whose genuine MIC is under 0.2 baseline SDs are left out, and about 8,215 remain.
    seed : int, optional
        The same seed gives the same samples.
    progress : callable, optional
        Called now and then with the share of the work that is done, from 0 to 1.

    Returns
    -------
    pandas.DataFrame
        A row per kept sample, with these columns:

        - ``gmic``: the genuine MIC, which is the mean of the sample's individual MICs.
        - ``proportion``, ``log_odds``: the share improved, and its log-odds.
        - ``roc``, ``predictive``, ``adjusted``: the three estimates of the MIC.
        - ``sd_change``, ``correlation``: the SD of observed change, and its correlation with the anchor.

    Raises
    ------
    InputError
        If the experiment is none of the four, or the seed is not a whole number of 0 or more.

    References
    ----------
    Terluin B, Eekhout I, Terwee CB (2017). The anchor-based minimal important change, based on receiver operating
    characteristic analysis or predictive modeling, may need to be adjusted for the proportion of improved patients.
    doi:10.1016/j.jclinepi.2016.12.015

    Examples
    --------
    The paper reports a correlation of 0.994 between the adjusted and the genuine MIC.

    >>> import mic_core as mc
    >>> samples = mc.replicate("exploration", seed=0)
    >>> len(samples), round(float(samples["adjusted"].corr(samples["gmic"])), 3)
    (4860, 0.994)
    """
    design = DESIGNS[check_choice(experiment, "experiment", DESIGNS)]()
    rng = np.random.default_rng([check_seed(seed), list(DESIGNS).index(experiment)])
    batches, start = [], 0
    for size in chunk_sizes(len(design), PATIENTS, progress, 100_000):
        rows = design.iloc[start : start + size]
        start += size
        population, draws = population_of(rows), rng.standard_normal((5, size, PATIENTS))
        if experiment == "balanced":
            # The gMIC is each sample's own mean true change. Only that gives the ranges printed for Figure 3.
            own_mean = population.gmic + population.sd_change * draws[1].mean(axis=1, keepdims=True)
            population = replace(population, gmic=own_mean)
        patients = make_patients(population, rows["mean_change"].to_numpy()[:, None], draws, rng)
        truth = {"gmic": patients.individual_mic.mean(axis=1), "sd_baseline": patients.baseline.std(axis=1, ddof=1)}
        batches.append(estimate_batch(tabulate(patients.change, patients.improved)) | truth)
    samples = pd.DataFrame(join_batches(batches)).rename(columns={"sd": "sd_change"})
    if experiment == "validation":
        samples = samples[samples["gmic"] >= _SMALL_EFFECT * samples["sd_baseline"]].reset_index(drop=True)
    return samples[["gmic", "proportion", "roc", "predictive", "adjusted", "log_odds", "sd_change", "correlation"]]


def replicate_all(*, seed: int = 0, progress: Progress | None = None) -> dict[str, pd.DataFrame]:
    return {
        name: replicate(name, seed=seed, progress=part_of(progress, step, len(DESIGNS)))
        for step, name in enumerate(DESIGNS)
    }


def present_state_experiment(*, seed: int = 0, progress: Progress | None = None) -> pd.DataFrame:
    """Mean bias in 100 samples of the worked example, by proportion improved and present-state bias."""
    cells = list(product((0.25, 0.5, 0.75), (0, 0.25, 0.5, 0.75, 1)))
    rows = []
    for step, (proportion, bias) in enumerate(cells):
        settings = Settings(proportion=proportion, present_state_bias=bias, n=PATIENTS)
        estimates = repeat_study(settings, n_samples=100, seed=seed, progress=part_of(progress, step, len(cells)))
        rows.append(estimates.mean() - settings.gmic)
    return pd.DataFrame(rows, index=pd.MultiIndex.from_tuples(cells, names=["proportion", "present_state_bias"]))
