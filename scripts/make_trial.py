"""Make the synthetic trial that ships with the dashboard. It describes no real person and no real treatment.

Run from the project's root: python -m scripts.make_trial
"""

from pathlib import Path

import numpy as np
import pandas as pd

FILE = Path(__file__).parent.parent / "mic_core" / "examples" / "synthetic_trial.csv"

PATIENTS, RELIABILITY, TRUE_SD = 260, 0.85, 13.0
# Each arm's mean true change, and its chance of dropping out.
ARMS = {"Usual care": (-8.0, 0.12), "Exercise": (-16.0, 0.08)}


def trial() -> pd.DataFrame:
    """Disability from 0 to 100, as in the back pain example, in two arms of equal size."""
    rng = np.random.default_rng(15)
    arm = rng.permutation(np.arange(PATIENTS) % len(ARMS))
    effect, dropout = np.array(list(ARMS.values()))[arm].T
    before = rng.normal(46, TRUE_SD, PATIENTS)
    after = before + effect - 0.2 * (before - 46) + rng.normal(0, 13, PATIENTS)
    error = rng.normal(0, TRUE_SD * np.sqrt(1 / RELIABILITY - 1), (2, PATIENTS))
    baseline, follow_up = np.clip(np.round(np.array([before, after]) + error), 0, 100) + 0.0
    return pd.DataFrame(
        {
            "patient": [f"T{number:03}" for number in range(1, PATIENTS + 1)],
            "arm": np.array(list(ARMS))[arm],
            "disability_baseline": baseline,
            "disability_follow_up": np.where(rng.random(PATIENTS) < dropout, np.nan, follow_up),
        }
    )


def trial_text() -> str:
    return trial().to_csv(index=False, float_format="%g", lineterminator="\n")


if __name__ == "__main__":
    FILE.write_text(trial_text(), "utf-8")
