"""Make the synthetic review that ships with the dashboard: invented studies that share one genuine MIC.

Run from the project's root: python -m scripts.make_review
"""

from pathlib import Path

import numpy as np
import pandas as pd

from mic_core import estimate_mic

FILE = Path(__file__).parent.parent / "mic_core" / "examples" / "synthetic_review.csv"

GENUINE_MIC, PATIENTS = 10, 600
# Each study's mean change, which MIC it prints, and what it gives for the strength of its anchor.
STUDIES = (
    *((0, "predictive", "correlation"), (4, "predictive", "means"), (8, "ROC", "auc")),
    *((11, "predictive", "correlation"), (14, "predictive", "means"), (17, "predictive", "auc")),
    *((20, "ROC", "correlation"), (22, "predictive", "correlation")),
)


def review_text() -> str:
    rng, rows = np.random.default_rng(15), []
    for letter, (mean, method, gives) in zip("ABCDEFGH", STUDIES, strict=True):
        true = rng.normal(mean, 14, PATIENTS)
        improved, change = true > rng.normal(GENUINE_MIC, 3, PATIENTS), np.round(true + rng.normal(0, 8, PATIENTS))
        groups = {"anchor": "improved", "changed": [True], "unchanged": [False], "missing": {"change": []}}
        study = pd.DataFrame({"change": change, "improved": improved})
        result = estimate_mic(study, change="change", higher_is_better=True, n_resamples=0, **groups)  # type: ignore[arg-type]
        means = {"Mean of changed": change[improved].mean(), "Mean of others": change[~improved].mean()}
        strength = {
            "correlation": {"Correlation": f"{result.correlation:.2f}"},
            "means": {name: f"{value:.1f}" for name, value in means.items()},
            "auc": {"AUC": f"{result.auc:.2f}"},
        }
        rows.append(
            {"Paper": f"Study {letter}", "MIC": f"{result.estimates[method.lower()].estimate:.1f}", "Method": method}
            | {"SD of change": f"{result.sd_change:.1f}", "Proportion changed": f"{result.proportion:.0%}"}
            | strength[gives]
        )
    return pd.DataFrame(rows).to_csv(index=False, lineterminator="\n")


if __name__ == "__main__":
    FILE.write_text(review_text(), "utf-8")
