"""Replicate the papers: the settings in its link, and the table with a download that its tabs share."""

from collections.abc import Sequence

import pandas as pd

from mic_core.agreement import Check
from mic_core.reports.simulation import replication_sentences as words
from mic_core.simulation.conditions import SHAPES
from mic_core.tables.export import to_csv
from mic_core.ui import downloads, show
from mic_core.ui.slider import Link, Number, OneOf

TABS = ("Terluin's numbers", "Terluin's figures", "Present-state bias", "Nelson 2015", "Which estimator to trust")
FIGURES = {
    2: "the worked example",
    3: "when half improve",
    4: "by proportion improved",
    5: "exploration set",
    6: "validation set",
}
SEED = Number("Random seed", 0, 10**6, 0)
LINK = Link(
    "replicate",
    {
        "seed": SEED,
        "part": OneOf("the tab", TABS),
        "figure": OneOf("Figure", FIGURES),
        "scores": OneOf("Scores", SHAPES),
    },
)


def offer_table(shown: pd.DataFrame, saved: pd.DataFrame, name: str) -> None:
    """`name` is unique on the page, and names the file."""
    show.table(shown)
    files = {downloads.file_name(name, kind="csv"): lambda: to_csv(saved)}
    downloads.offer("Download this table", files, help="This table as a CSV file, unrounded.", key=f"table {name}")


def offer_checks(checks: Sequence[Check], name: str) -> None:
    offer_table(words.checks_table(checks), words.checks_file(checks), name)
