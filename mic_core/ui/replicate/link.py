"""Replicate the papers: the settings in its link."""

from mic_core.simulation.comparison import SHAPES
from mic_core.ui.slider import Choice, Link, Number

TABS = ("Terluin's numbers", "Terluin's figures", "Present-state bias", "Nelson 2015", "Which estimator to trust")
FIGURES = {
    2: "the worked example",
    3: "when half improve",
    4: "by proportion improved",
    5: "exploration set",
    6: "validation set",
}
SEED = Number("Seed", 0, 10**6, 0)
LINK = Link(
    "replicate",
    {
        "seed": SEED,
        "part": Choice("the tab", TABS),
        "figure": Choice("Figure", FIGURES),
        "scores": Choice("Scores", SHAPES),
    },
)
