"""Many samples of one setting: how far off each estimator is."""

import numpy as np
import pandas as pd

from mic_core.checks import check_count, check_progress, check_seed
from mic_core.mic.fitting.batch import join_batches
from mic_core.progress import chunk_sizes
from mic_core.simulation.model import draw_patients, estimate_samples, simulated_methods
from mic_core.simulation.settings import Settings, check_settings
from mic_core.types import Progress

MAX_SAMPLES = 20_000


def repeat_study(
    settings: Settings, *, n_samples: int = 500, seed: int = 0, progress: Progress | None = None
) -> pd.DataFrame:
    """Simulate a study many times, and estimate its MIC by every method each time.

    Methods that need a reliability are given the true one.

    Parameters
    ----------
    settings : Settings
        The study to simulate.
    n_samples : int
        How many times, from 2 to 20,000.
    seed : int
        The same seed gives the same samples.
    progress : callable, optional
        Called with the share that is done, from 0 to 1.

    Returns
    -------
    pandas.DataFrame
        A row per sample and a column per method, with NaN where a sample gives no estimate.

    Examples
    --------
    >>> settings = Settings(n=300, proportion=0.8)
    >>> bias = repeat_study(settings).mean() - settings.true_mic
    >>> round(bias["predictive"]), round(bias["model_based"])
    (3, 0)
    """
    check_settings(settings)
    check_progress(progress)
    rng, n = np.random.default_rng([check_seed(seed), int(settings.n)]), int(settings.n)
    sizes = chunk_sizes(check_count(n_samples, "number of samples", 2, MAX_SAMPLES), n, progress)
    population = settings.population
    mean_change = population.mean_change_for(settings.proportion)
    batches = [estimate_samples(draw_patients(population, mean_change, size, n, rng), population) for size in sizes]
    return settings.sign * settings.step * pd.DataFrame(join_batches(batches))[list(simulated_methods())]


def accuracy(estimates: pd.DataFrame, true_mic: float) -> pd.DataFrame:
    """A row per estimator. Bias is estimate minus truth, and the range holds the middle 95% of the estimates."""
    errors = estimates - true_mic
    return pd.DataFrame(
        {
            "bias": errors.mean(),
            "rmse": (errors**2).mean() ** 0.5,
            "low": estimates.quantile(0.025),
            "high": estimates.quantile(0.975),
            "undefined": estimates.isna().mean(),
        }
    )
