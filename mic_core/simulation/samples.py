"""Simulated samples through the same estimators as an uploaded study."""

import numpy as np

from mic_core.errors import InputError
from mic_core.mic.counts import tabulate
from mic_core.mic.estimators import Batch, estimate_batch
from mic_core.mic.model_based import estimate_model_based, features
from mic_core.simulation.model import Patients, Population

SIMULATED_METHODS = ("mean_change", "roc", "predictive", "adjusted", "reliability_adjusted", "model_based")


def estimate_samples(patients: Patients, population: Population) -> Batch:
    """Every estimator, each given the population's true reliability where it needs one."""
    batch = estimate_batch(tabulate(patients.change, patients.improved), population.anchor_reliability)
    terms = features(patients.baseline, patients.follow_up, patients.improved)
    return batch | {"model_based": estimate_model_based(terms, np.ravel(population.reliability))["model_based"]}


def estimate_sample(patients: Patients, population: Population) -> dict[str, float]:
    if patients.improved.all() or not patients.improved.any():
        who = "Every patient" if patients.improved.all() else "No patient"
        raise InputError(
            f"{who} in this sample improved, so one group is empty and the sample has no MIC. Draw a new sample, "
            "raise the sample size, or move the proportion improved towards a half."
        )
    return {key: float(values[0]) for key, values in estimate_samples(patients, population).items()}
