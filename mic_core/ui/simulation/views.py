"""Simulate a study: what each tab shows."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeVar, cast

import streamlit as st
from plotly.graph_objects import Figure

from mic_core.errors import InputError
from mic_core.reports import style
from mic_core.reports.mic.presentation import MODEL_BASED_CAUTION
from mic_core.reports.simulation import charts
from mic_core.reports.simulation import sentences as words
from mic_core.reports.simulation.scale import PAPERS_SCALE, ScoreScale
from mic_core.simulation.model import SIMULATED_METHODS, Patients, estimate_sample, in_points, simulate_in_steps
from mic_core.simulation.plan import plan_study
from mic_core.simulation.repeat import accuracy, repeat_study
from mic_core.simulation.settings import Settings
from mic_core.simulation.theory import LargeSample, large_sample, large_sample_curves
from mic_core.specs.study import StudySpec
from mic_core.tables.export import to_csv
from mic_core.tables.typed import required_number
from mic_core.ui import frame, show, state
from mic_core.ui.files.opened import OpenFile, get_upload
from mic_core.ui.forms.fields import number_field
from mic_core.ui.simulation.controls import AXES, LINK, REPEATS, TABS, preset_advice
from mic_core.ui.simulation.presets import PRESETS
from mic_core.ui.slider import live_charts, steady

_FILE_NAME = "synthetic_simulated_study.csv"
_GUIDE = (
    "Curves and lines are what a very large study gives, so their distance from the grey line is bias. Steps and dots "
    "are this one sample, which adds chance. A triangle is a dot that lies off the scale."
)
_LONGEST_ADVICE = max((f"{name}. {preset.advice}" for name, preset in PRESETS.items()), key=len) + " And a margin."
_GIVEN = "Methods that need the score's or the anchor's reliability are given the true one."


T = TypeVar("T")


@lru_cache(maxsize=600)
def _shared(function: Callable[..., object], *arguments: Hashable) -> object:
    return function(*arguments)


@dataclass(frozen=True)
class Scene:
    settings: Settings
    seed: int
    scale: ScoreScale = PAPERS_SCALE
    is_shared: bool = True
    """False if the settings come from a user's study. What is computed from those stays in their session."""

    def kept(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """A result that is computed once for a whole class, whose members drag through the same settings."""
        if self.is_shared:
            return cast("T", _shared(function, *arguments))
        return state.remember(function.__name__, arguments, lambda _: function(*arguments))

    @property
    def in_steps(self) -> Patients:
        return simulate_in_steps(self.settings, self.seed)

    @property
    def patients(self) -> Patients:
        return self.in_steps.times(self.settings.sign * self.settings.step)

    @cached_property
    def large(self) -> LargeSample:
        return self.kept(large_sample, self.settings.population, self.settings.proportion)

    @property
    def truth(self) -> float:
        """Like every MIC on this page, it is the size of an improvement, in points."""
        return self.settings.oriented.true_mic

    @property
    def large_sample_values(self) -> dict[str, float]:
        return in_points(self.large.estimates, self.settings.step)

    def file(self) -> bytes:
        return to_csv(self.patients.to_frame())


def _chart_options() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        help = "Against log-odds, the bias is nearly a straight line."
        st.radio("Horizontal axis", AXES, format_func=AXES.get, horizontal=True, help=help, **LINK.widget("against"))
        help = "Adds the 2022 formula, which has to be told the anchor's reliability."
        st.toggle("Show every method", help=help, **LINK.widget("all_methods"))


@dataclass(frozen=True, eq=False)
class _Frame:
    """What follows a slider."""

    figures: dict[str, Figure]
    key: str
    table: str
    has_gaps: bool
    problem: str
    """Why the sample has no estimate, if it has none."""

    def show_charts(self) -> None:
        st.html(self.key)
        live_charts(self.figures)


def _frame(scene: Scene, methods: Sequence[str], against: str, marked_proportion: float | None) -> _Frame:
    settings, scale = scene.settings.oriented, scene.scale
    patients = scene.in_steps
    try:
        sample, problem = in_points(estimate_sample(patients, settings.population), settings.step), ""
    except InputError as error:
        sample, problem = {}, error.message
    curves = in_points(scene.kept(large_sample_curves, settings.population), settings.step)
    mics = {key: scene.large_sample_values[key] for key in methods}
    densities = charts.density_plot(scene.truth, scene.large, patients, mics, scale)
    shown = {key: curves[key] for key in (against, *methods)}
    lines = charts.curve_plot(settings, shown, sample, against, scale, marked_proportion)
    has_gaps = any(math.isnan(row.get(key, math.nan)) for key in methods for row in (mics, sample))
    figures = {"simulated-densities": densities, "mic-against-log-odds": lines}
    return _Frame(figures, style.key(densities), words.sample_table(mics, sample, scale), has_gaps, problem)


def lesson_view(scene: Scene) -> None:
    drawn = scene.kept(_frame, scene, ("model_based", "adjusted", "predictive"), "log_odds", None)
    drawn.show_charts()
    st.html(drawn.table)


def live(scene: Scene) -> None:
    methods = tuple(key for key in SIMULATED_METHODS if LINK["all_methods"] or key != "reliability_adjusted")
    drawn = scene.kept(_frame, scene, methods, LINK["against"], LINK.marks.get("proportion"))
    drawn.show_charts()
    with steady("advice", _LONGEST_ADVICE):
        show.text(drawn.problem or preset_advice() or _GUIDE)
    st.html(drawn.table)
    _chart_options()
    with st.container(horizontal=True):
        show.download("Download this study", scene.file, _FILE_NAME, help="A row for each synthetic patient.")
        if st.button("Send to Analyse a study", help="Opens this sample there. A file of your own is kept."):
            _send(scene)
    dash = "A dash means no estimate: the groups or the visits hardly overlap, or the anchor does not follow change."
    show.caption(f"{_GIVEN} {MODEL_BASED_CAUTION} {dash if drawn.has_gaps else ''}")


def _send(scene: Scene) -> None:
    spec = StudySpec(
        baseline="baseline",
        follow_up="follow_up",
        anchor="improved",
        changed=[1],
        unchanged=[0],
        higher_is_better=scene.settings.higher_is_better,
        score_reliability=scene.settings.reliability,
        anchor_reliability=scene.settings.anchor_reliability,
        missing={"baseline": [], "follow_up": []},
    )
    about = f"Synthetic data. {words.truth_sentence(scene.settings, scene.scale)}"
    get_upload("study").open_sample(OpenFile(_FILE_NAME, scene.file(), about=about, spec=spec))
    st.switch_page(frame.path("analyse"))


def behind(scene: Scene) -> None:
    scores = charts.scores_plot(scene.patients, scene.scale)
    thresholds = charts.individual_mic_plot(scene.in_steps.times(scene.settings.step), scene.scale)
    live_charts({"simulated-scores": scores, "change-against-individual-mic": thresholds})
    show.text(
        "Each patient has a true change and an MIC of their own, and says “improved” when the change they perceive "
        "is the larger. A study sees only the observed scores, which add measurement error."
    )


def repeat(scene: Scene) -> None:
    help = "More samples give steadier figures."
    count = st.select_slider("Number of samples", REPEATS, help=help, width=320, **LINK.widget("repeats"))
    estimates = state.remember(
        "repeat",
        (scene.settings, scene.seed, count),
        lambda progress: repeat_study(scene.settings.oriented, n_samples=count, seed=scene.seed, progress=progress),
        "Repeating the study…",
    )
    errors = accuracy(estimates, scene.truth)
    show.text(f"**{words.accuracy_sentence(errors, scene.scale)}**")
    show.chart(charts.repeat_plot(estimates, scene.truth, scene.scale), "repeated-studies")
    show.table(words.accuracy_table(errors, scene.scale))
    show.caption(f"Bias is the mean estimate minus the genuine MIC, and RMSE is the typical error. {_GIVEN}")


def plan(scene: Scene) -> None:
    help = "How wide the middle 95% of estimates may be: about the width of the confidence interval."
    width = required_number(
        number_field("Target width, in points", None, help, width=320, **LINK.widget("width")), "The width"
    )
    settings = replace(scene.settings.oriented, n=100)
    planned = state.remember(
        "plan",
        (settings, scene.seed),
        lambda progress: plan_study(settings, seed=scene.seed, progress=progress),
        "Simulating each sample size…",
    )
    show.text(
        f"**{words.plan_sentence(planned, width, 'model_based', scene.scale)}** "
        f"{words.plan_sentence(planned, width, 'adjusted', scene.scale)}"
    )
    if not planned.no_estimate.all():
        show.chart(charts.plan_plot(planned, width), "precision-by-sample-size")
    show.table(words.plan_table(planned, width, scene.scale))
    show.caption(
        "Sizes are read off simulated widths, so allow about 10% either way. More patients do not remove bias. "
        f"{_GIVEN} A study that does not know its score's reliability gets a wider model-based interval."
    )


VIEWS = dict(zip(TABS, (live, behind, repeat, plan), strict=True))
