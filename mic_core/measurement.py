"""Formulas of measurement that the MIC, trials and test batteries share."""

from typing import Any

import numpy as np


def normal_density(z: Any) -> Any:
    """The standard normal density."""
    return np.exp(-z * z / 2) / np.sqrt(2 * np.pi)


def measurement_error(sd: Any, reliability: Any) -> Any:
    """The standard error of measurement, SEM."""
    return sd * np.sqrt(1 - reliability)


def change_error(sd: Any, reliability: Any) -> Any:
    """The SD of the difference between two measurements of someone who has not changed."""
    return np.sqrt(2) * measurement_error(sd, reliability)
