"""The conditions in which the estimators are compared, and a synthetic study in each."""

from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from mic_core.measurement import normal_density
from mic_core.simulation.model import make_patients
from mic_core.simulation.settings import Settings
from mic_core.types import Array

SIZES = (100, 300, 2000)

# The layers of the random numbers that `make_patients` takes.
_LAYERS, _CHANGE, _ANCHOR_NOISE = 6, 1, 5
_RESPONDING, _STRONG_RESPONSE, _SD_OF_OTHERS = 0.35, 2.6, 0.7
"""Before rescaling, this share of patients change by N(2.6, 1), and the others by N(0, 0.7²)."""
_HEAVY_TAILS = 3
"""The degrees of freedom of Student's t."""


@dataclass(frozen=True)
class Shape:
    """A kind of score, or of study."""

    settings: dict[str, Any] = field(default_factory=dict)
    has_responders: bool = False
    has_heavy_tails: bool = False
    admitted: float = 1
    """The share with the lowest baselines that an entry rule admits."""
    past_limit: float = 0
    """The share of a study's patients who were admitted although they lie past that limit."""


SHAPES = {
    "normal": Shape(),
    "skewed": Shape({"skew": 1.5}),
    "ceiling": Shape({"ceiling": 65}),
    "items": Shape({"items": 10}),
    "entry_75": Shape({"gmic": 10}, admitted=0.75),
    "entry_50": Shape({"gmic": 10}, admitted=0.5),
    "entry_past": Shape({"gmic": 10}, admitted=0.5, past_limit=0.02),
    "responders": Shape({"gmic": 8}, has_responders=True),
    "right_tail": Shape({"gmic": 8, "skew": 1}),
    "left_tail": Shape({"gmic": 8, "skew": -1}),
    "careless": Shape(has_heavy_tails=True),
    "far_reliability": Shape(),
}


@dataclass(frozen=True)
class Condition:
    shape: str
    anchor_reliability: float
    present_state_bias: float
    proportion: float
    n: int
    reliability: float

    @property
    def settings(self) -> Settings:
        levels = {name: value for name, value in vars(self).items() if name != "shape"}
        return Settings(**SHAPES[self.shape].settings, **levels)

    @property
    def true_mic(self) -> float:
        """The mean threshold of those who meet the entry rule. Under present-state bias, the worse off need more."""
        settings, admitted = self.settings, SHAPES[self.shape].admitted
        shortfall = np.sqrt(settings.reliability) * settings.baseline_sd * normal_density(ndtri(admitted)) / admitted
        return float(settings.true_mic + settings.present_state_bias * shortfall)

    def draw_study(self, rng: np.random.Generator) -> tuple[pd.DataFrame, float | None]:
        """One study, and its entry limit if it has one."""
        shape = SHAPES[self.shape]
        draws = _random_numbers(shape, round(self.n / shape.admitted), rng, has_noise=self.anchor_reliability < 1)
        table = make_patients(self.settings, _mean_change(self), draws, rng).to_frame()
        if shape.admitted == 1:
            return table, None
        limit = float(table["baseline"].quantile(shape.admitted, interpolation="lower"))
        is_past = table["baseline"] > limit
        exceptions = table[is_past].head(round(shape.past_limit * self.n))
        return pd.concat([table[~is_past], exceptions]), limit


def _random_numbers(shape: Shape, n: int, rng: np.random.Generator, *, has_noise: bool = True) -> Array:
    """(layers, 1, patients), each with a mean of 0 and an SD of 1."""
    draws = rng.standard_normal((_LAYERS if has_noise else _ANCHOR_NOISE, 1, n))
    if shape.has_responders:
        change = np.where(
            rng.random(n) < _RESPONDING, _STRONG_RESPONSE + draws[_CHANGE], _SD_OF_OTHERS * draws[_CHANGE]
        )
        mean = _RESPONDING * _STRONG_RESPONSE
        mean_square = _RESPONDING * (_STRONG_RESPONSE**2 + 1) + (1 - _RESPONDING) * _SD_OF_OTHERS**2
        draws[_CHANGE] = (change - mean) / np.sqrt(mean_square - mean**2)
    if shape.has_heavy_tails:
        draws[_ANCHOR_NOISE] = rng.standard_t(_HEAVY_TAILS, n) * np.sqrt((_HEAVY_TAILS - 2) / _HEAVY_TAILS)
    return draws


@cache
def _mean_change(condition: Condition) -> float:
    """That at which the condition's proportion improves. For a shape that `Settings` lacks, it is simulated."""
    shape, settings = SHAPES[condition.shape], condition.settings
    if not (shape.has_responders or shape.has_heavy_tails):
        return settings.mean_change
    rng = np.random.default_rng(0)
    draws = _random_numbers(shape, 200_000, rng)
    patients = make_patients(settings, 0, draws, rng)
    bias = settings.present_state_bias * (patients.true_baseline - settings.baseline_mean)
    perceived = patients.true_change + bias + settings.sd_noise * draws[_ANCHOR_NOISE]
    return float(np.quantile(patients.individual_mic - perceived, settings.proportion))


def _conditions() -> list[Condition]:
    """An anchor is given by its reliability, its present-state bias, and the proportion improved."""
    usual_anchors = ((1.0, 0.0, 0.7), (0.5, 0.0, 0.7), (0.5, 0.5, 0.7), (0.5, 0.5, 0.85), (0.3, 0.0, 0.3))
    # The score's reliabilities rotate, so that every shape and every anchor meets each of them.
    reliabilities = (0.75, 0.8, 0.85, 0.9)
    designs = [
        (shape, anchor, reliabilities[(row + column) % len(reliabilities)])
        for row, shape in enumerate(("normal", "skewed", "ceiling", "items"))
        for column, anchor in enumerate(usual_anchors)
    ]
    entry_anchors = ((1.0, 0.0, 0.3), (0.5, 0.0, 0.3), (0.5, 0.5, 0.3))
    designs += product(("entry_75", "entry_50"), entry_anchors, [0.8])
    designs += product(["entry_past"], entry_anchors[1:], [0.8])
    designs += product(["responders"], ((0.8, 0.0, 0.5), (0.8, 0.0, 0.85)), [0.85])
    designs += [("right_tail", (0.7, 0.3, 0.9), 0.85), ("left_tail", (0.5, 0.3, 0.12), 0.85)]
    designs += product(["careless"], ((0.5, 0.0, 0.7), (0.5, 0.5, 0.85)), [0.85])
    designs += product(["far_reliability"], ((0.5, 0.0, 0.7), (0.5, 0.5, 0.85)), (0.7, 0.95))
    return [Condition(shape, *anchor, n, reliability) for shape, anchor, reliability in designs for n in SIZES]


CONDITIONS = _conditions()
