"""Run every condition of the estimator comparison, store them for the dashboard, and list any missed target.

Run from the project's root: python -m scripts.compare_estimators
"""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from mic_core.simulation.comparison import SAMPLES, STORED, UNINFORMED_MODEL, compare_estimators
from mic_core.simulation.conditions import CONDITIONS, SIZES

LEAST_COVERAGE = 0.9
MOST_BIAS = 0.5


def run_condition(number: int, n_samples: int = SAMPLES) -> pd.DataFrame:
    condition = CONDITIONS[number]
    table = compare_estimators(condition, n_samples=n_samples, seed=number).reset_index()
    levels = asdict(condition) | {"true_mic": condition.true_mic}
    return table.assign(**levels)[[*levels, *table.columns]]


def low_coverage(table: pd.DataFrame) -> pd.DataFrame:
    """Rows where the model, with no reliability given, is over two Monte Carlo errors short of its target."""
    rows = table[table["method"] == UNINFORMED_MODEL]
    error = np.sqrt(LEAST_COVERAGE * (1 - LEAST_COVERAGE) / (rows["samples"] * (1 - rows["no_interval"])))
    return rows[~(rows["coverage"] >= LEAST_COVERAGE - 2 * error)]


def high_bias(table: pd.DataFrame) -> pd.DataFrame:
    """Rows where the model, given the score's reliability, is too far off in the largest studies."""
    rows = table[(table["method"] == "model_based") & (table["n"] == max(SIZES))]
    return rows[~(rows["bias"].abs() <= MOST_BIAS)]


def main() -> None:
    parts = []
    for number in range(len(CONDITIONS)):
        print(f"Condition {number + 1} of {len(CONDITIONS)}", flush=True)
        parts.append(run_condition(number))
    table = pd.concat(parts).round(4)
    table.to_csv(Path(str(STORED)), index=False)
    for name, rows in {
        f"Model-based coverage under {LEAST_COVERAGE:.0%}": low_coverage(table),
        f"Model-based bias over {MOST_BIAS} points": high_bias(table),
    }.items():
        print(f"{name}:", "none" if rows.empty else f"\n{rows.to_string(index=False)}")


if __name__ == "__main__":
    main()
