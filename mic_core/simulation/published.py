"""The figures that Terluin 2017 prints, and the same figures from a run of its experiments."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd

from mic_core.agreement import SPREADS_ALLOWED, Check
from mic_core.mic.classic.adjustments import EQUATION_3, adjust_2017
from mic_core.simulation.experiments import DESIGNS
from mic_core.simulation.model import Patients
from mic_core.types import Array

SPREAD_SEEDS = range(1001, 1061)
SPREADS = files("mic_core.simulation") / "spreads.csv"
"""The SD of each of our figures over those seeds, as scripts/replication_spread.py measured it."""

TABLE_5 = {
    "(Sub)acute": {"predictive": 15.6, "sd_change": 19.3, "correlation": 0.36, "log_odds": 1.55, "adjusted": 11.8},
    "Chronic": {"predictive": 9.0, "sd_change": 16.0, "correlation": 0.36, "log_odds": 0.15, "adjusted": 8.7},
}

# Table 5 prints the proportion as 0.83, and its log-odds, 1.55, pins it down to 0.825.
ACUTE_PATIENTS = {key: TABLE_5["(Sub)acute"][key] for key in ("predictive", "sd_change", "correlation")} | {
    "proportion": 0.825
}

_TABLE_3 = {
    "Mean (bias)": (0.00, 0.08),
    "Minimum": (-1.72, -1.89),
    "Maximum": (1.99, 2.38),
    "2.5th centile": (-0.74, -0.66),
    "97.5th centile": (0.74, 0.95),
    "Variance": (0.14, 0.15),
    "Mean square": (0.14, 0.16),
    "RMSE": (0.37, 0.40),
}


@cache
def _spreads() -> dict[str, float]:
    with SPREADS.open(encoding="utf-8") as file:
        return pd.read_csv(file, index_col="figure")["sd"].to_dict()


def _simulated(name: str, published: float, decimals: int, ours: float, *, exact: bool = False) -> Check:
    """The paper's run is as random as ours, so their difference varies sqrt(2) times as much as either."""
    chance = SPREADS_ALLOWED * np.sqrt(2) * _spreads().get(name, 0)
    return Check(name, published, decimals, float(ours), float(chance), exact)


def figure_2(patients: Patients) -> list[Check]:
    """The paper states the settings of its example. One sample of it meets them only within chance."""
    quantities = {
        "True baseline score": (patients.true_baseline, 40, 10),
        "True change": (patients.true_change, 15, 10),
        "Individual MIC": (patients.individual_mic, 15, 2),
        "Measurement error": (patients.baseline - patients.true_baseline, 0, 5),
    }
    checks = []
    for name, (values, mean, sd) in quantities.items():
        checks.append(_simulated(f"{name}, mean", mean, 0, values.mean(), exact=True))
        checks.append(_simulated(f"{name}, SD", sd, 0, values.std(ddof=1), exact=True))
    reliability = patients.true_baseline.var() / patients.baseline.var()
    return [
        *checks,
        _simulated("Reliability of the baseline score", 0.80, 2, reliability, exact=True),
        _simulated("Proportion improved", 0.5, 1, patients.improved.mean(), exact=True),
    ]


def figure_3(balanced: pd.DataFrame) -> list[Check]:
    proportion, gmic = balanced["proportion"], balanced["gmic"]
    return [
        _simulated("Mean proportion improved", 0.50, 2, proportion.mean()),
        _simulated("Lowest proportion improved", 0.48, 2, proportion.min()),
        _simulated("Highest proportion improved", 0.52, 2, proportion.max()),
        _simulated("Lowest genuine MIC", 2.9, 1, gmic.min()),
        _simulated("Highest genuine MIC", 23.4, 1, gmic.max()),
    ]


def figure_4(samples: pd.DataFrame) -> list[Check]:
    return [
        _simulated(f"{name} at log-odds 0", 15, 0, np.polyfit(samples["log_odds"], samples[key], 1)[1], exact=True)
        for key, name in (("predictive", "Predictive MIC"), ("roc", "ROC MIC"))
    ]


def _table_3(samples: pd.DataFrame, name: str) -> list[Check]:
    """Statistics of gMIC minus adjusted MIC, which is the paper's sign."""
    residuals, column = samples["gmic"] - samples["adjusted"], ("exploration", "validation").index(name)
    square, centiles = (residuals**2).mean(), residuals.quantile([0.025, 0.975])
    ours = [residuals.mean(), residuals.min(), residuals.max(), *centiles, residuals.var(), square, square**0.5]
    return [
        _simulated(f"{label} of the residuals, {name} set", printed[column], 2, value)
        for (label, printed), value in zip(_TABLE_3.items(), ours, strict=True)
    ]


def figure_5(exploration: pd.DataFrame) -> list[Check]:
    with_gmic = exploration.corr()["gmic"]
    return [
        _simulated("Correlation with the genuine MIC, predictive MIC", 0.847, 3, with_gmic["predictive"]),
        _simulated("Correlation with the genuine MIC, adjusted MIC", 0.994, 3, with_gmic["adjusted"]),
        *_table_3(exploration, "exploration"),
    ]


def figure_6(validation: pd.DataFrame) -> list[Check]:
    kept = _simulated(f"Samples kept, of {len(DESIGNS['validation']()):,}", 8215, 0, len(validation), exact=True)
    return [kept, *_table_3(validation, "validation")]


def _slopes(exploration: pd.DataFrame) -> tuple[Array, Array]:
    """The slope S of each sample whose log-odds are not near 0, and the two terms that the paper predicts it from."""
    used = exploration[exploration["log_odds"].abs() > 0.1]
    slope = (used["predictive"] - used["gmic"]) / used["log_odds"]
    return slope.to_numpy(), np.column_stack([used["sd_change"], used["sd_change"] * used["correlation"]])


def equation_3(exploration: pd.DataFrame) -> list[Check]:
    slope, terms = _slopes(exploration)
    coefficients = np.linalg.lstsq(terms, slope)[0]
    explained = 1 - (slope - terms @ coefficients).var() / slope.var()
    return [
        _simulated("Coefficient of SD", EQUATION_3[0], 3, coefficients[0]),
        _simulated("Coefficient of SD × correlation", EQUATION_3[1], 3, coefficients[1]),
        _simulated("% of the slope's variance explained", 69, 0, 100 * explained),
        _simulated("Proportion explained by the SD alone", 0.66, 2, np.corrcoef(slope, terms[:, 0])[0, 1] ** 2),
    ]


def mean_slopes(exploration: pd.DataFrame) -> tuple[float, float]:
    """The mean slope in our samples by the paper's coefficients, and by ours. The paper prints no such figure."""
    slope, terms = _slopes(exploration)
    return float((terms @ EQUATION_3).mean()), float((terms @ np.linalg.lstsq(terms, slope)[0]).mean())


def table_5() -> list[Check]:
    checks = []
    for name, row in TABLE_5.items():
        ours = adjust_2017(row["predictive"], row["correlation"], row["sd_change"], row["log_odds"])
        checks.append(Check(f"Adjusted MIC, {name.lower()} patients", row["adjusted"], 1, float(ours)))
    return checks


def all_checks(samples: Mapping[str, pd.DataFrame]) -> dict[str, list[Check]]:
    """Every result that the paper prints and its experiments can give again, by where it stands."""
    return {
        "Figure 5 and Table 3: the exploration set": figure_5(samples["exploration"]),
        "Figure 6 and Table 3: the validation set": figure_6(samples["validation"]),
        "Equation 3, fitted again": equation_3(samples["exploration"]),
        "Figure 3: when half improve": figure_3(samples["balanced"]),
        "Figure 4: by proportion improved": figure_4(samples["proportion"]),
        "Table 5: the back pain adjustment": table_5(),
    }


def present_state_claims(bias: pd.DataFrame) -> dict[str, bool]:
    """Whether each claim of the paper's discussion holds in `present_state_experiment`."""
    size, sides = bias.abs(), (0.25, 0.75)
    return {
        "none_at_half": bool(size.loc[0.5, ["roc", "predictive"]].to_numpy().max() < 0.5),
        "extra_elsewhere": all(size.loc[(p, 1), "predictive"] > size.loc[(p, 0), "predictive"] + 0.25 for p in sides),
        "not_removed": all(size.loc[(p, 1), "adjusted"] > size.loc[(p, 0), "adjusted"] + 0.25 for p in sides),
        "still_better": all(size.loc[(p, 1), "adjusted"] < size.loc[(p, 0), "predictive"] for p in sides),
    }


def trend(samples: pd.DataFrame, against: str, method: str, degree: int) -> tuple[Array, Array]:
    """The fitted polynomial that the paper's figures draw through their samples."""
    return np.polynomial.Polynomial.fit(samples[against], samples[method], degree).linspace(60)
