"""Simulate a study: what the settings give, up to the frame that follows a slider."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, TypeVar

from mic_core.errors import InputError
from mic_core.mic.fitting.data import Input
from mic_core.mic.methods import METHODS
from mic_core.reports.simulation import charts
from mic_core.reports.simulation import sentences as words
from mic_core.reports.simulation.scale import PAPERS_SCALE, ScoreScale
from mic_core.simulation.model import Patients, estimate_sample, in_points, simulate_in_steps, simulated_methods
from mic_core.simulation.settings import Settings
from mic_core.simulation.theory import LargeSample, large_sample, large_sample_curves
from mic_core.tables.export import to_csv
from mic_core.ui.simulation.scales import scale_of
from mic_core.ui.slider import Frame

T = TypeVar("T")

GUIDE = (
    "Smooth lines show a very large study, so a line's distance from the grey one is bias. Histograms and dots "
    "show this one sample, which adds chance. A triangle is a dot that lies off the scale."
)
_LESSON_METHODS = ("adjusted", "model_based", "predictive")


def new_cache() -> Any:
    """Calls a function, or gives what it gave before. It has room for all the positions of one slider."""
    return lru_cache(maxsize=400)(lambda function, *arguments: function(*arguments))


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
    cache: Any = field(default=SHARED_CACHE, compare=False, repr=False)

    @classmethod
    def of(cls, values: Mapping[str, Any], marks: Mapping[str, Any], cache: Any) -> "Scene":
        """From the values of the page's link."""
        settings = Settings(**{declared.name: values[declared.name] for declared in fields(Settings)})
        methods = simulated_methods()
        if not values["all_methods"]:
            methods = tuple(key for key in methods if Input.ANCHOR_RELIABILITY not in METHODS[key].needs)
        shown = _LESSON_METHODS if values["lesson"] else methods
        return cls(
            settings, values["sample"], scale_of(values), shown, values["against"], marks.get("proportion"), cache
        )

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        return self.cache(function, *arguments)

    @property
    def in_steps(self) -> Patients:
        return simulate_in_steps(self.settings, self.seed)

    @property
    def patients(self) -> Patients:
        return self.in_steps.times(self.settings.sign * self.settings.step)

    @property
    def large(self) -> LargeSample:
        return self.cached(large_sample, self.settings.population, self.settings.proportion)

    @property
    def truth(self) -> float:
        """Like every MIC on this page, it is the size of an improvement, in points."""
        return self.settings.oriented.true_mic

    @property
    def headline(self) -> str:
        return words.bias_sentence(self.settings, in_points(self.large.estimates, self.settings.step), self.scale)

    @property
    def frame(self) -> Frame:
        """Its "advice" is the guide to the charts, or else why the sample has no estimate."""
        return self.cached(_frame, self)

    def file(self) -> bytes:
        return to_csv(self.patients.to_frame().rename(columns={"improved": self.scale.changed}))


def _frame(scene: Scene) -> Frame:
    settings, scale, patients, methods = scene.settings.oriented, scene.scale, scene.in_steps, scene.methods
    try:
        sample, advice = in_points(estimate_sample(patients, settings.population), settings.step), GUIDE
    except InputError as error:
        sample, advice = {}, error.message
    curves = in_points(scene.cached(large_sample_curves, settings.population), settings.step)
    mics = in_points({key: scene.large.estimates[key] for key in methods}, settings.step)
    shown = {key: curves[key] for key in (scene.against, *methods)}
    figures = {
        "simulated-densities": charts.density_plot(scene.truth, scene.large, patients, mics, scale),
        "mic-against-log-odds": charts.curve_plot(
            settings, shown, sample, scene.against, scale, scene.marked_proportion
        ),
    }
    cells: Sequence[str] = [scale.shown(row.get(key, float("nan"))) for row in (mics, sample) for key in methods]
    return Frame(figures, {"headline": [scene.headline], "advice": [advice], "estimates": cells})
