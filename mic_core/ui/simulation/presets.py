"""Simulate a study: settings that each teach one thing."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Preset:
    changes: dict[str, Any]
    advice: str


PRESETS = {
    "The paper's example": Preset(
        {},
        "Half of the patients improve, so the two groups mirror each other and every line meets the genuine MIC. "
        "Now drag the proportion improved, and watch which lines leave the grey one.",
    ),
    "Most patients improve": Preset(
        {"proportion": 0.85},
        "The patients' standards did not change, yet the ROC and predictive MICs rose: they lie about midway between "
        "the groups, and both groups moved up. The 2017 adjustment removes most of that, and the model all of it.",
    ),
    "Few improve": Preset(
        {"proportion": 0.15},
        "Both groups moved down, and took the ROC and predictive MICs along. A weak treatment makes a small change "
        "look important. The bias is nearly a straight line in log-odds, which is what the 2017 formula uses.",
    ),
    "A noisy anchor": Preset(
        {"proportion": 0.8, "anchor_reliability": 0.5},
        "Half of each rating is noise, as in many real studies. The 2017 formula now removes only about a quarter of "
        "the bias. The model-based line stays flat, because the model estimates that noise from the data.",
    ),
    "Present-state bias": Preset(
        {"proportion": 0.8, "present_state_bias": 0.8},
        "Patients mostly rate how they are now. That does no harm when half improve, but elsewhere it adds bias that "
        "neither the 2017 nor the 2022 formula removes. The model allows for it, and its line stays flat.",
    ),
    "A ceiling": Preset(
        {"proportion": 0.7, "ceiling": 60},
        "Scores stop at 60, so an important change shows as fewer points, and the grey line drops to match. The model "
        "stays close to that figure. The adjusted MIC falls short of it, even when half improve.",
    ),
    "Skewed change": Preset(
        {"proportion": 0.85, "skew": 1.5},
        "A few patients improve a great deal. The 2017 formula takes change to be normal, and misses. The model "
        "learns the shape of change from the data, and stays within about half a point.",
    ),
    "Pain from 0 to 10": Preset(
        {"lowest": 0, "highest": 10, "floor": 0, "ceiling": 10, "higher_is_better": False}
        | {"baseline_mean": 6.5, "baseline_sd": 1.5, "sd_change": 2, "gmic": 2, "sd_imic": 0.4, "proportion": 0.7},
        "Lower is better, so the charts show the fall in pain. For a scale of your own, open Further controls.",
    ),
    "A utility from 0 to 1": Preset(
        {"lowest": 0, "highest": 1, "floor": 0, "ceiling": 1, "step": 0.01}
        | {"baseline_mean": 0.5, "baseline_sd": 0.2, "sd_change": 0.2, "gmic": 0.1, "sd_imic": 0.02, "proportion": 0.7},
        "Scores move in hundredths, and stop at full health. For a scale of your own, open Further controls.",
    ),
}
