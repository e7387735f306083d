"""Simulate a study: what each tab shows."""

from dataclasses import replace

import streamlit as st

from mic_core.errors import InputError
from mic_core.mic.study import select_study
from mic_core.patients.selection import select_rows
from mic_core.reports.glossary import LOG_ODDS
from mic_core.reports.mic.presentation import MODEL_BASED_CAUTION
from mic_core.reports.numbers import NOTHING
from mic_core.reports.simulation import charts
from mic_core.reports.simulation import sentences as words
from mic_core.simulation.plan import plan_study
from mic_core.simulation.repeat import accuracy, repeat_study
from mic_core.specs.study import StudySpec
from mic_core.tables.typed import required_number
from mic_core.ui import frame, show, state
from mic_core.ui.files.opened import OpenFile, get_upload
from mic_core.ui.forms.fields import number_field
from mic_core.ui.lessons.steps import Step
from mic_core.ui.simulation.controls import AXES, LINK, REPEATS, TABS, preset_advice
from mic_core.ui.simulation.presets import PRESETS
from mic_core.ui.simulation.scene import GUIDE, Scene
from mic_core.ui.slider import live_charts, steady

_FILE_NAME = "synthetic_simulated_study.csv"
_LONGEST_ADVICE = max((f"{name}. {preset.advice}" for name, preset in PRESETS.items()), key=len) + " And a margin."
_NOT_SENT = (
    "This sample was not sent, since it has no MIC: a group is empty, or change does not follow the anchor. "
    "Draw a new sample, or raise the sample size."
)
_GIVEN = "Methods that need the score's or the anchor's reliability are given the true one."


def _chart_options() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        help = f"Against log-odds, the bias is nearly a straight line. {LOG_ODDS.name}: {LOG_ODDS.definition}"
        st.radio("Horizontal axis", AXES, format_func=AXES.get, horizontal=True, help=help, **LINK.widget("against"))
        help = "Adds the 2022 formula, which has to be told the anchor's reliability."
        st.toggle("Show every method", help=help, **LINK.widget("all_methods"))


def _estimates(scene: Scene) -> None:
    st.container(key="estimates").html(words.sample_table(scene.methods, scene.frame.texts["estimates"]))


def lesson_view(scene: Scene, step: Step) -> None:
    """Only the chart that the step asks about."""
    live_charts({step.chart: scene.frame.charts[step.chart]})
    _estimates(scene)


def live(scene: Scene) -> None:
    drawn = scene.frame
    live_charts(drawn.charts)
    with steady("advice", _LONGEST_ADVICE):
        (advice,) = drawn.texts["advice"]
        show.text((advice == GUIDE and preset_advice()) or advice)
    _estimates(scene)
    _chart_options()
    with st.container(horizontal=True):
        show.download("Download this study", scene.file, _FILE_NAME, help="A row for each synthetic patient.")
        is_sent = st.button("Send to Analyse a study", help="Opens this sample there. A file of your own is kept.")
    if is_sent:
        _send(scene)
    dash = "A dash means no estimate: the groups or the visits hardly overlap, or the anchor does not follow change."
    show.caption(f"{_GIVEN} {MODEL_BASED_CAUTION} {dash if NOTHING in drawn.texts['estimates'] else ''}")


def _send(scene: Scene) -> None:
    spec = StudySpec(
        baseline="baseline",
        follow_up="follow_up",
        anchor=scene.scale.changed,
        changed=[1],
        unchanged=[0],
        higher_is_better=scene.scale.better == "higher",
        direction=scene.scale.direction,
        score_reliability=round(scene.settings.population.recorded_reliability, 3),
        entry_rule=False,
        anchor_reliability=scene.settings.anchor_reliability,
        missing={"baseline": [], "follow_up": []},
    )
    try:
        select_study(select_rows(scene.table, spec), spec)
    except InputError:
        st.info(_NOT_SENT)
        return
    about = f"Synthetic data. {words.truth_sentence(scene.settings, scene.scale)}"
    get_upload("study").open_sample(OpenFile(_FILE_NAME, scene.file(), about=about, specs=[spec]))
    st.switch_page(frame.path("analyse"))


def behind(scene: Scene) -> None:
    scores = charts.scores_plot(scene.patients, scene.scale)
    thresholds = charts.individual_mic_plot(scene.in_steps.times(scene.settings.step), scene.scale)
    live_charts({"simulated-scores": scores, "change-against-individual-mic": thresholds})
    show.text(
        f"Each patient has a true change and an MIC of their own, and says “{scene.scale.changed}” when the change "
        "they perceive is the larger. A study sees only the observed scores, which add measurement error."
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
        f"**{words.plan_sentence(planned, width, 'adjusted', scene.scale)}** "
        f"{words.plan_sentence(planned, width, 'model_based', scene.scale)}"
    )
    if not planned.no_estimate.all():
        show.chart(charts.plan_plot(planned, width), "precision-by-sample-size")
    if (planned.widths == 0).any(axis=None):
        show.caption("A line ends where its width falls to 0: from there on, 95% of studies give the same cutoff.")
    show.table(words.plan_table(planned, width, scene.scale))
    show.caption(
        "Sizes are read off simulated widths, so allow about 10% either way. More patients do not remove bias. "
        f"{_GIVEN} A study that does not know its score's reliability gets a wider model-based interval."
    )


VIEWS = dict(zip(TABS, (live, behind, repeat, plan), strict=True))
