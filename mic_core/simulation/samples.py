"""Simulated samples through the same estimators as an uploaded study."""

from mic_core.errors import InputError
from mic_core.mic.counts import tabulate
from mic_core.mic.estimators import estimate_batch
from mic_core.mic.method import Batch
from mic_core.mic.totals import mics_of_samples
from mic_core.simulation.model import Patients
from mic_core.simulation.settings import Population

SIMULATED_METHODS = ("roc", "predictive", "adjusted", "reliability_adjusted", "model_based")


def estimate_samples(patients: Patients, population: Population) -> Batch:
    """Every estimator, each given the population's true reliability where it needs one."""
    batch = estimate_batch(tabulate(patients.change, patients.improved), population.anchor_reliability)
    model_based = mics_of_samples(patients.baseline, patients.follow_up, patients.improved, population.reliability)
    return batch | {"model_based": model_based}


def estimate_sample(patients: Patients, population: Population) -> dict[str, float]:
    if patients.improved.all() or not patients.improved.any():
        who = "Every patient" if patients.improved.all() else "No patient"
        raise InputError(
            f"{who} in this sample improved, so one group is empty and the sample has no MIC. Draw a new sample, "
            "raise the sample size, or move the proportion improved towards a half."
        )
    return {key: float(values[0]) for key, values in estimate_samples(patients, population).items()}
