"""Simulate a study: what the settings give, up to the frame that follows a slider."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, TypeVar
from weakref import WeakSet

import pandas as pd

from mic_core.errors import InputError
from mic_core.mic.fitting.data import Input
from mic_core.mic.methods import METHODS
from mic_core.reports.simulation import charts
from mic_core.reports.simulation import sentences as words
from mic_core.reports.simulation.scale import PAPERS_SCALE, ScoreScale
from mic_core.simulation.model import Patients, estimate_sample, in_points, simulate_in_steps, simulated_methods
from mic_core.simulation.population import Population
from mic_core.simulation.settings import Settings
from mic_core.simulation.theory import LargeSample, large_sample, large_sample_curves
from mic_core.tables.export import to_csv
from mic_core.types import Batch
from mic_core.ui.simulation.possible import possible_settings
from mic_core.ui.simulation.scales import scale_of
from mic_core.ui.slider import Frame

T = TypeVar("T")

GUIDE = (
    "Smooth lines show a very large study, so a line's distance from the grey one is bias. Histograms and dots "
    "show this one sample, which adds chance. A triangle is a dot that lies off the scale."
)
GROUPS_CHART, CURVES_CHART = "simulated-densities", "mic-against-log-odds"
_CONSTANT = (
    "Nearly every patient has the same change, so no method has an estimate. That happens when both visits sit at the "
    "floor or the ceiling. Move that limit away from the baseline mean."
)
_LESSON_METHODS = ("adjusted", "model_based", "predictive")
_SLOW_METHOD = "model_based"
_HAVE_CURVES: WeakSet[Population] = WeakSet()
"""A population stays in here for as long as a cache holds its curves."""


def new_cache() -> Any:
    """Calls a function, or gives what it gave before. It has room for all the positions of one slider."""
    return lru_cache(maxsize=400)(lambda function, *arguments, **options: function(*arguments, **options))


SHARED_CACHE = new_cache()
"""For all visitors, since a class drags through the same settings. Never for those fitted to a user's study."""


@dataclass(frozen=True)
class Scene:
    settings: Settings
    seed: int
    scale: ScoreScale = PAPERS_SCALE
    methods: tuple[str, ...] = field(default_factory=simulated_methods)
    against: str = "log_odds"
    marked_proportion: float | None = None
    is_draft: bool = False
    """A draft leaves out the model-based MIC, which takes most of a frame's time."""
    cache: Any = field(default=SHARED_CACHE, compare=False, repr=False)

    @classmethod
    def of(cls, values: Mapping[str, Any], marks: Mapping[str, Any], cache: Any) -> "Scene":
        """From the values of the page's link."""
        settings, _ = possible_settings(values)
        methods = simulated_methods()
        if not values["all_methods"]:
            methods = tuple(key for key in methods if Input.ANCHOR_RELIABILITY not in METHODS[key].needs)
        shown = _LESSON_METHODS if values["lesson"] else methods
        scale, marked = scale_of(values), marks.get("proportion")
        return cls(settings, values["sample"], scale, shown, values["against"], marked, cache=cache)

    @property
    def is_slow(self) -> bool:
        """Whether its frame needs curves that have not been computed yet."""
        return self.settings.population not in _HAVE_CURVES

    @property
    def draft(self) -> "Scene":
        """It is wanted only once, so it takes no room in this scene's cache."""
        return replace(self, is_draft=True, cache=new_cache())

    def cached(self, function: Callable[..., T], *arguments: Hashable, **options: Hashable) -> T:
        return self.cache(function, *arguments, **options)

    @property
    def in_steps(self) -> Patients:
        return simulate_in_steps(self.settings, self.seed)

    @property
    def patients(self) -> Patients:
        return self.in_steps.times(self.settings.sign * self.settings.step)

    @cached_property
    def large(self) -> LargeSample:
        population, proportion = self.settings.population, self.settings.proportion
        return self.cached(large_sample, population, proportion, with_model=not self.is_draft)

    @property
    def large_mics(self) -> dict[str, float]:
        """In points. A draft has no entry for the method that it leaves out."""
        keys = (key for key in simulated_methods() if not (self.is_draft and key == _SLOW_METHOD))
        return in_points({key: self.large.estimates[key] for key in keys}, self.settings.step)

    @property
    def truth(self) -> float:
        """Like every MIC on this page, it is the size of an improvement, in points."""
        return self.settings.oriented.true_mic

    @property
    def headline(self) -> str:
        return words.bias_sentence(self.settings, self.large_mics, self.scale)

    @property
    def frame(self) -> Frame:
        """Its "advice" is the guide to the charts, or else why the sample has no estimate."""
        return self.cached(_frame, self)

    @property
    def table(self) -> pd.DataFrame:
        return self.patients.to_frame().rename(columns={"improved": self.scale.changed})

    def file(self) -> bytes:
        return to_csv(self.table)


def _curves(population: Population, with_model: bool) -> Batch:
    curves = large_sample_curves(population, with_model=with_model)
    if with_model:
        _HAVE_CURVES.add(population)
    return curves


def _frame(scene: Scene) -> Frame:
    settings, scale, patients = scene.settings.oriented, scene.scale, scene.in_steps
    population, with_model = scene.settings.population, not scene.is_draft
    try:
        sample = in_points(estimate_sample(patients, population, with_model=with_model), settings.step)
        advice = _CONSTANT if scene.large.is_constant else GUIDE
    except InputError as error:
        sample, advice = {}, error.message

    mics = {key: mic for key, mic in scene.large_mics.items() if key in scene.methods}
    curves = in_points(scene.cached(_curves, population, with_model), settings.step)
    shown = {key: curves[key] for key in (scene.against, *mics)}
    figures = {
        GROUPS_CHART: charts.density_plot(scene.truth, scene.large, patients, mics, scale),
        CURVES_CHART: charts.curve_plot(settings, shown, sample, scene.against, scale, scene.marked_proportion),
    }
    if scene.is_draft:
        figures = {name: charts.with_pending(figure, _SLOW_METHOD) for name, figure in figures.items()}

    cells = [
        scale.shown(row.get(key, float("nan"))) if key in mics else "…"
        for row in (mics, sample)
        for key in scene.methods
    ]
    return Frame(figures, {"headline": [scene.headline], "advice": [advice], "estimates": cells})
