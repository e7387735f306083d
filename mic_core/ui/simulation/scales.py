"""Simulate a study: the scale, and how a change of scale carries the other settings along."""

from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from typing import Any

from mic_core.errors import InputError
from mic_core.reports.simulation.scale import PAPERS_SCALE, ScoreScale
from mic_core.simulation.settings import SIZE_LIMITS
from mic_core.ui.slider import Number, Slider, Switch

SCALE_SETTINGS: dict[str, Number | Switch] = {
    "lowest": Number("Lowest score", -1e6, 1e6, PAPERS_SCALE.lowest),
    "highest": Number("Highest score", -1e6, 1e6, PAPERS_SCALE.highest),
    "step": Number("Step between scores", 1e-6, 1e4, PAPERS_SCALE.step),
    "higher_is_better": Switch("Higher is better", first=True),
    "deterioration": Switch("The MIC is for deterioration"),
}
# The reach of each slider on a scale other than the paper's, in hundredths of the scale.
_TRACKS = {"gmic": (1, 50), "sd_imic": (0, 15), "sd_change": (5, 40), "baseline_sd": (5, 40)}


def scale_of(values: Mapping[str, Any]) -> ScoreScale:
    """A link whose ends are out of order gets the paper's ends."""
    scale = ScoreScale(**{field.name: values[field.name] for field in fields(ScoreScale)})
    return scale if scale.unit > 0 else replace(scale, lowest=PAPERS_SCALE.lowest, highest=PAPERS_SCALE.highest)


def nearest_score(points: float, step: float) -> float:
    """The nearest score that can be recorded."""
    return round(round(points / step) * step, 10)


def _limits(name: str, step: float) -> tuple[float, float]:
    """The least and the most that the simulator takes for a setting that is counted in points."""
    _, low, high = SIZE_LIMITS[name]
    return float(round(low * step, 12)), float(round(high * step, 12))


def on_scale(name: str, slider: Slider, scale: ScoreScale) -> Slider:
    """A slider that is counted in points, moved from the paper's scale to this one. Any other is left as it is."""
    notch, step = 10.0**-scale.decimals * 5, scale.step
    if name in ("floor", "ceiling"):
        first, last = round(scale.lowest / step), round(scale.highest / step)
        ends = (first - 1, (first + last) // 2) if name == "floor" else ((first + last) // 2 + 1, last + 1)
        track = round(ends[0] * step, 10), round(ends[1] * step, 10)
        return replace(slider, low=-1e7, high=1e7, step=step, track=track, empty_at=track[name == "ceiling"])
    if name not in SIZE_LIMITS:
        return slider
    low, high = _limits(name, step)
    reach = [scale.unit * end for end in _TRACKS[name]] if name in _TRACKS else [scale.lowest, scale.highest]
    left, right = (round(round(end / notch) * notch, 10) for end in reach)
    return replace(slider, low=low, high=high, step=notch, track=(max(left, low), min(right, high)))


def moved_to(values: Mapping[str, Any], new: ScoreScale) -> dict[str, Any]:
    """The same study on another scale, whose ends, to the nearest step, become its floor and ceiling.

    A size that the simulator cannot take there, such as an SD of under half a step, becomes the nearest that it can.
    """
    if new.step <= 0 or not 2 <= (new.highest - new.lowest) / new.step <= 200:
        raise InputError("The highest score must lie from 2 to 200 steps above the lowest.")
    old = scale_of(values)
    place = (values["baseline_mean"] - old.lowest) / old.unit
    place = place if old.higher_is_better == new.higher_is_better else 100 - place
    sizes = {name: values[name] * new.unit / old.unit for name in _TRACKS}
    sizes["baseline_mean"] = new.lowest + place * new.unit
    ends = {"floor": nearest_score(new.lowest, new.step), "ceiling": nearest_score(new.highest, new.step)}
    for name, size in sizes.items():
        low, high = _limits(name, new.step)
        rounded = round(size, new.decimals + 1)
        sizes[name] = min(max(rounded, low), high)
    return asdict(new) | ends | sizes
