"""Synthetic examples, made by scripts/make_examples.py, with the choices that open each in one click."""

from dataclasses import dataclass, field
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Example:
    title: str
    file_name: str
    about: str
    choices: dict[str, Any] = field(default_factory=dict)

    @property
    def data(self) -> bytes:
        return (files(__name__) / self.file_name).read_bytes()


BACK_PAIN = Example(
    "Back pain example",
    "synthetic_back_pain.csv",
    "Synthetic data, shaped like the back pain study in Terluin 2017. Disability runs from 0 to 100.",
    {"better": "lower", "changed": ["Much improved", "Completely recovered"], "subgroup": "phase"},
)
ITEMS = Example(
    "Item-level example",
    "synthetic_items.csv",
    "Synthetic data with a known answer: the MIC is 3.52 points, anchor reliability 0.55 and present-state bias 0.25.",
    {"better": "higher", "changed": [1], "item_level": True},
)
CONTROLS = Example(
    "Example controls",
    "synthetic_controls.csv",
    "Synthetic data: 120 healthy people who took five invented tests twice.",
    {"better": ["higher", "higher", "higher", "lower", "lower"]},
)
SQUAD = Example("Example squad", "synthetic_squad.csv", "Synthetic data: 24 athletes. The first five truly declined.")
ATHLETE = Example(
    "Example athlete",
    "synthetic_athlete.csv",
    "The example's tests, norms and scores are synthetic. Replace them with your own before assessing anyone.",
)
