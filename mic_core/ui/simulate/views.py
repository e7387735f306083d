"""Simulate a study: what each tab shows."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import streamlit as st

from mic_core.charts import simulation as charts
from mic_core.charts import style
from mic_core.errors import InputError
from mic_core.simulation.model import Patients, Settings, simulate
from mic_core.simulation.repeat import accuracy, plan_study, repeat_study
from mic_core.simulation.samples import SIMULATED_METHODS, estimate_sample
from mic_core.simulation.theory import large_sample, large_sample_curves
from mic_core.tables.export import to_csv
from mic_core.tables.typed import required_number
from mic_core.ui import frame, show, state
from mic_core.ui.inputs import number_field
from mic_core.ui.simulate.controls import AXES, LINK, REPEATS, TABS
from mic_core.ui.upload import Source, get_upload
from mic_core.words import simulation as words
from mic_core.words.names import MODEL_BASED_CAUTION

_FILE_NAME = "synthetic_simulated_study.csv"


@dataclass(frozen=True)
class Scene:
    settings: Settings
    seed: int
    advice: str

    @cached_property
    def patients(self) -> Patients:
        return simulate(self.settings, self.seed)

    def file(self) -> bytes:
        return to_csv(self.patients.to_frame())


def _chart_options(settings: Settings) -> tuple[list[str], str]:
    """The later methods join in by themselves once the anchor has the faults that they were made for."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        help = "Against log-odds, the bias is nearly a straight line."
        against = st.radio(
            "Horizontal axis",
            AXES,
            format_func=AXES.__getitem__,
            horizontal=True,
            help=help,
            **LINK.widget("against"),
        )
        every = st.toggle(
            "Show every method", help=f"Adds the later methods. {MODEL_BASED_CAUTION}", **LINK.widget("all_methods")
        )
    flawed = settings.anchor_reliability < 1 or settings.present_state_bias > 0
    return list(SIMULATED_METHODS if every else SIMULATED_METHODS[1 : None if flawed else 4]), against


def live(scene: Scene) -> None:
    settings, population = scene.settings, scene.settings.population
    large, place = large_sample(population, settings.proportion), st.container()
    methods, against = _chart_options(settings)
    sample: dict[str, float] = {}
    with place:
        try:
            sample = estimate_sample(scene.patients, population)
        except InputError as error:
            st.warning(show.message(error))
        densities = charts.density_plot(settings, large, scene.patients, methods)
        curves = charts.curve_plot(settings, large_sample_curves(population), sample, methods, against)
        st.html(style.key(densities))
        show.charts({"simulated-densities": densities, "mic-against-log-odds": curves})
        show.text(f"{scene.advice} Curves are what an endless study gives. Steps and dots are this one sample.")
    st.markdown(words.pipe_table(words.sample_table(large.estimates, sample, methods)))
    if any(math.isnan(sample.get(key, math.nan)) for key in methods):
        st.caption(
            "A dash means no estimate: the groups do not overlap, or the model-based MIC failed one of its checks."
        )
    with st.container(horizontal=True):
        show.download("Download this study", scene.file, _FILE_NAME, help="A row for each synthetic patient.")
        if st.button("Send to Analyse a study", help="Opens this sample there, in place of any file that is open."):
            _send(scene)


def _send(scene: Scene) -> None:
    settings, upload = scene.settings, get_upload("study")
    choices = {
        "better": "higher",
        "score_reliability": settings.reliability,
        "missing": {"baseline": [], "follow_up": []},
    }
    choices |= {"anchor_reliability": settings.anchor_reliability} if settings.anchor_reliability < 1 else {}
    upload.close()
    upload.offer(
        Source(
            _FILE_NAME, scene.file(), about=f"Synthetic data with a genuine MIC of {settings.gmic:g}.", choices=choices
        )
    )
    st.switch_page(frame.path("analyse"))


def behind(scene: Scene) -> None:
    scores, thresholds = charts.scores_plot(scene.patients), charts.individual_mic_plot(scene.patients)
    show.charts({"simulated-scores": scores, "change-against-individual-mic": thresholds})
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
        lambda progress: repeat_study(scene.settings, n_samples=count, seed=scene.seed, progress=progress),
        "Repeating the study…",
    )
    found = accuracy(estimates, scene.settings.gmic)
    show.text(f"**{words.accuracy_sentence(found)}**")
    show.chart(charts.repeat_plot(estimates, scene.settings.gmic), "repeated-studies")
    show.table(words.accuracy_table(found))
    show.caption(
        "Bias is the mean estimate minus the genuine MIC. Methods that need a reliability are given the true one."
    )


def plan(scene: Scene) -> None:
    help = "How wide the middle 95% of estimates may be: about the width of the confidence interval."
    width = required_number(
        number_field("Target width, in points", None, help, width=320, **LINK.widget("width")), "The width"
    )
    settings = replace(scene.settings, n=100)
    found = state.remember(
        "plan",
        (settings, scene.seed),
        lambda progress: plan_study(settings, seed=scene.seed, progress=progress),
        "Simulating each sample size…",
    )
    method = "adjusted" if settings.anchor_reliability == 1 else "reliability_adjusted"
    show.text(f"**{words.plan_sentence(found, width, method)}**")
    show.chart(charts.plan_plot(found, width), "precision-by-sample-size")
    show.table(words.plan_table(found, width))
    show.caption(
        "Sizes are read off simulated widths, so allow about 10% either way. More patients do not remove bias."
    )


VIEWS = dict(zip(TABS, (live, behind, repeat, plan), strict=True))
