"""Run every cell of the estimator comparison, store it for the dashboard, and rewrite its tables in the docs.

Run from the project's root: python -m scripts.compare_estimators
"""

from pathlib import Path

import pandas as pd

from mic_core.simulation.comparison import CELLS, STORED, cell_settings, compare_estimators


def main() -> None:
    parts = []
    for seed, cell in enumerate(CELLS):
        print(f"Cell {seed + 1} of {len(CELLS)}", flush=True)
        table = compare_estimators(cell_settings(**cell), seed=seed).reset_index()
        parts.append(table.assign(**cell)[[*cell, *table.columns]])
    pd.concat(parts).round(4).to_csv(Path(str(STORED)), index=False)


if __name__ == "__main__":
    main()
