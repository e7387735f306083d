"""The figures that Terluin 2017 prints, and the same figures from a run of its experiments."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from mic_core.agreement import Check
from mic_core.mic.adjustments import EQUATION_3, adjust_2017
from mic_core.types import Array

TABLE_5 = {
    "(Sub)acute": {"predictive": 15.6, "sd_change": 19.3, "correlation": 0.36, "log_odds": 1.55, "adjusted": 11.8},
    "Chronic": {"predictive": 9.0, "sd_change": 16.0, "correlation": 0.36, "log_odds": 0.15, "adjusted": 8.7},
}

# Table 5 prints the proportion as 0.83, and its log-odds, 1.55, pins it down to 0.825.
ACUTE_PATIENTS = {key: TABLE_5["(Sub)acute"][key] for key in ("predictive", "sd_change", "correlation")} | {
    "proportion": 0.825
}

_TABLE_3 = {
    "Mean (bias)": (0.00, 0.08, 0.03),
    "Minimum": (-1.72, -1.89, None),
    "Maximum": (1.99, 2.38, None),
    "2.5th centile": (-0.74, -0.66, 0.08),
    "97.5th centile": (0.74, 0.95, 0.08),
    "Variance": (0.14, 0.15, 0.025),
    "Mean square": (0.14, 0.16, 0.025),
    "RMSE": (0.37, 0.40, 0.03),
}


def table_3(samples: Mapping[str, pd.DataFrame]) -> list[Check]:
    """Statistics of gMIC minus adjusted MIC, which is the paper's sign."""
    checks = []
    for column, name in enumerate(("exploration", "validation")):
        residuals = samples[name]["gmic"] - samples[name]["adjusted"]
        square = (residuals**2).mean()
        centiles = residuals.quantile([0.025, 0.975])
        ours = [residuals.mean(), residuals.min(), residuals.max(), *centiles, residuals.var(), square, square**0.5]
        for (label, row), value in zip(_TABLE_3.items(), ours, strict=True):
            checks.append(Check(f"{label}, {name} set", float(row[column] or 0), value, row[2]))
    return checks


def headline_checks(samples: Mapping[str, pd.DataFrame]) -> list[Check]:
    exploration, at_half = samples["exploration"], samples["proportion"]
    with_gmic = exploration.corr()["gmic"]
    return [
        Check("Correlation with the gMIC, predictive MIC", 0.847, with_gmic["predictive"], 0.006, 3),
        Check("Correlation with the gMIC, adjusted MIC", 0.994, with_gmic["adjusted"], 0.002, 3),
        Check("Samples kept in the validation set", 8215, len(samples["validation"]), 30, 0),
        Check("Predictive MIC at log-odds 0", 15, np.polyfit(at_half["log_odds"], at_half["predictive"], 1)[1], 0.05),
        Check("ROC MIC at log-odds 0", 15, np.polyfit(at_half["log_odds"], at_half["roc"], 1)[1], 0.1),
    ]


def equation_3(exploration: pd.DataFrame) -> list[Check]:
    """Refit the slope S as the paper did, on the samples whose log-odds are not near 0."""
    from statsmodels.regression.linear_model import OLS

    used = exploration[exploration["log_odds"].abs() > 0.1]
    slope = (used["predictive"] - used["gmic"]) / used["log_odds"]
    terms = np.column_stack([used["sd_change"], used["sd_change"] * used["correlation"]])
    fit = OLS(slope.to_numpy(), terms).fit()
    # Two runs differ by sqrt(2) standard errors, and the paper rounds to three decimals.
    tolerances = 2 * np.sqrt(2) * fit.HC3_se + 0.0005
    return [
        Check("Coefficient of SD", EQUATION_3[0], fit.params[0], tolerances[0], 3),
        Check("Coefficient of SD × correlation", EQUATION_3[1], fit.params[1], tolerances[1], 3),
        Check("Mean slope that the two imply", float((terms @ EQUATION_3).mean()), fit.fittedvalues.mean(), 0.04),
        Check("Share of the slope's variance explained", 0.69, 1 - fit.resid.var() / slope.var(ddof=0), 0.03),
    ]


def table_5() -> list[Check]:
    checks = []
    for name, row in TABLE_5.items():
        ours = adjust_2017(row["predictive"], row["correlation"], row["sd_change"], row["log_odds"])
        checks.append(Check(f"Adjusted MIC, {name.lower()} patients", row["adjusted"], ours, 0.05, 1))
    return checks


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
