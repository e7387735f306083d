"""Run every cell of the estimator comparison, store it for the dashboard, and rewrite its tables in the docs.

Run from the project's root: python -m scripts.compare_estimators
"""

from pathlib import Path

import pandas as pd

from mic_core.simulation.comparison import CELLS, SHAPES, STORED, cell_settings, compare_estimators, stored_comparison
from mic_core.simulation.samples import SIMULATED_METHODS
from mic_core.words.simulation import comparison_table, pipe_table

DOCS = Path(__file__).parent.parent / "docs" / "model-based.md"

_FIRST_HEADING = "### Normal scores"


def markdown_tables() -> str:
    stored, parts = stored_comparison(), []
    for shape, heading in zip(SHAPES, (_FIRST_HEADING, "### Skewed change", "### A ceiling"), strict=True):
        table = comparison_table(stored[stored["shape"] == shape], SIMULATED_METHODS)
        parts.append(f"{heading}\n\n{pipe_table(table)}")
    return "\n".join(parts)


def rewrite_docs() -> None:
    """The tables are the end of the page."""
    DOCS.write_text(DOCS.read_text("utf-8").partition(_FIRST_HEADING)[0] + markdown_tables(), "utf-8")


def main() -> None:
    parts = []
    for seed, cell in enumerate(CELLS):
        print(f"Cell {seed + 1} of {len(CELLS)}", flush=True)
        table = compare_estimators(cell_settings(**cell), seed=seed).reset_index()
        parts.append(table.assign(**cell)[[*cell, *table.columns]])
    pd.concat(parts).round(4).to_csv(Path(str(STORED)), index=False)
    rewrite_docs()


if __name__ == "__main__":
    main()
