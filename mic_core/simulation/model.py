"""Samples of synthetic patients, and their way through the same estimators as an uploaded study."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mic_core.checks import check_seed
from mic_core.errors import InputError
from mic_core.mic.classic.counts import tabulate
from mic_core.mic.fitting.batch import estimate_batch
from mic_core.mic.methods import METHODS
from mic_core.mic.totals import mics_of_samples
from mic_core.simulation.normal import skewed
from mic_core.simulation.population import Population
from mic_core.simulation.questionnaire import questionnaire
from mic_core.simulation.settings import Settings, check_settings
from mic_core.types import Array, Batch


def simulated_methods() -> tuple[str, ...]:
    """Every MIC that has a formula, and the model-based one, whose fit `estimate_samples` can also do for a batch."""
    with_formula = {key for key, method in METHODS.items() if method.is_mic and method.formula}
    return tuple(key for key in METHODS if key in with_formula or key == "model_based")


@dataclass(frozen=True, eq=False, repr=False)
class Patients:
    """Synthetic patients. Every array is (samples, patients), and `to_frame` gives the first sample as a table."""

    true_baseline: Array
    true_change: Array
    individual_mic: Array
    baseline: Array
    follow_up: Array
    improved: Array
    answers: Array | None = None
    """(items, samples, patients, visits), when the scores are sums of items."""

    def __repr__(self) -> str:
        return f"<Patients: {self.improved.size:,} synthetic, {self.improved.sum():,} improved>"

    @property
    def change(self) -> Array:
        return self.follow_up - self.baseline

    def times(self, unit: float) -> "Patients":
        """The same patients with every score multiplied by `unit`. A negative one mirrors the scale."""
        if unit == 1:
            return self
        true = {name: unit * getattr(self, name) for name in ("true_baseline", "true_change", "individual_mic")}
        recorded = {name: np.round(unit * getattr(self, name), 10) + 0 for name in ("baseline", "follow_up")}
        answers = self.answers if self.answers is None or unit > 0 else 4 - self.answers
        return replace(self, **true, **recorded, answers=answers)

    def to_frame(self) -> pd.DataFrame:
        """The first sample as a study file, followed by what no real study can observe."""
        observed = {"baseline": self.baseline, "follow_up": self.follow_up, "improved": self.improved.astype(int)}
        hidden = {
            "true_baseline": self.true_baseline,
            "true_change": self.true_change,
            "individual_mic": self.individual_mic,
        }
        columns = {name: values[0] for name, values in (observed | hidden).items()}
        if self.answers is not None:
            for place, visit in enumerate(("baseline", "follow_up")):
                columns |= {f"item_{item}_{visit}": given[0, :, place] for item, given in enumerate(self.answers, 1)}
        return pd.DataFrame({"synthetic_patient": np.arange(1, self.baseline.shape[1] + 1)} | columns)


def make_patients(population: Population, mean_change: Any, draws: Array, rng: np.random.Generator) -> Patients:
    """`draws` holds (5, samples, patients) standard normal numbers, and a sixth layer if the anchor is noisy.

    `rng` answers the items, if there are any.
    """
    p, standard = population, draws[0]
    true_baseline = p.baseline_mean + p.baseline_sd * standard
    true_change = mean_change + p.change_weights[1] * skewed(draws[1], p.skew)
    individual_mic = p.gmic + p.mic_weights[1] * draws[2]
    if p.baseline_change_correlation or p.baseline_mic_correlation:
        true_change += p.change_weights[0] * standard
        individual_mic += p.mic_weights[0] * standard
    perceived = true_change
    if p.present_state_bias:
        perceived = perceived + p.present_state_bias * p.baseline_sd * standard
    if p.anchor_reliability < 1:
        perceived = perceived + p.sd_noise * draws[5]
    true, answers = (true_baseline, true_baseline + true_change), None
    if p.items:
        answers = questionnaire(p.items, p.reliability)[0].answer(p.trait(np.stack(true, axis=-1)), rng)
        baseline, follow_up = np.moveaxis(p.record(p.points_of(answers.sum(axis=0))), -1, 0)
    else:
        baseline, follow_up = (
            p.record(score + p.sd_error * error) for score, error in zip(true, draws[3:5], strict=True)
        )
    improved = perceived > individual_mic
    return Patients(true_baseline, true_change, individual_mic, baseline, follow_up, improved, answers)


def draw_patients(population: Population, mean_change: Any, samples: int, n: int, rng: np.random.Generator) -> Patients:
    layers = 6 if population.anchor_reliability < 1 else 5
    return make_patients(population, mean_change, rng.standard_normal((layers, samples, n)), rng)


def simulate(settings: Settings, seed: int = 0) -> Patients:
    """Draw one sample of synthetic patients.

    Parameters
    ----------
    settings : Settings
        The study to simulate.
    seed : int
        Fixes each patient's random draws, whatever the settings and however many patients follow.

    Returns
    -------
    Patients
        Its `to_frame()` has a row per patient: `baseline`, `follow_up` and `improved` (1 or 0) as in a study file,
        the true values that no study can observe, and any items.

    Examples
    --------
    >>> len(simulate(Settings(n=200, proportion=0.7)).to_frame())
    200
    """
    check_settings(settings)
    return simulate_in_steps(settings, seed).times(settings.sign * settings.step)


def simulate_in_steps(settings: Settings, seed: int) -> Patients:
    """One sample of ``settings.population``."""
    rng, population = np.random.default_rng(check_seed(seed)), settings.population
    draws = rng.standard_normal((int(settings.n), 1, 6)).T
    return make_patients(population, population.mean_change_for(settings.proportion), draws, rng)


def estimate_samples(patients: Patients, population: Population, *, with_model: bool = True) -> Batch:
    """Every estimator, each given the population's true reliability where it needs one.

    The model-based MIC takes most of the time. It is NaN unless `with_model`.
    """
    batch = estimate_batch(tabulate(patients.change, patients.improved), population.anchor_reliability)
    batch["model_based"] = np.full(len(patients.improved), np.nan)
    if with_model:
        reliability = population.recorded_reliability
        batch["model_based"] = mics_of_samples(patients.baseline, patients.follow_up, patients.improved, reliability)
    return batch


def estimate_sample(patients: Patients, population: Population, *, with_model: bool = True) -> dict[str, float]:
    if patients.improved.all() or not patients.improved.any():
        who = "Every patient" if patients.improved.all() else "No patient"
        raise InputError(
            f"{who} in this sample improved, so one group is empty and the sample has no MIC. Draw a new sample, "
            "raise the sample size, or move the proportion improved towards a half."
        )
    batch = estimate_samples(patients, population, with_model=with_model)
    return {key: float(values[0]) for key, values in batch.items()}


def in_points(estimates: dict[str, Any], step: float) -> dict[str, Any]:
    """Turn the MICs among these from steps of the scale into points."""
    mics = simulated_methods()
    return {key: step * value if key in mics else value for key, value in estimates.items()}
