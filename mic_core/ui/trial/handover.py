"""A threshold on its way from Analyse a study. It waits for a trial, and can be used again on another."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import streamlit as st

from mic_core.errors import listed, quoted
from mic_core.mic.result import MicResult
from mic_core.reports.mic import uses
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.several import conclusions
from mic_core.reports.trial.sentences import rule
from mic_core.several.combined import Conclusion
from mic_core.several.results import Results
from mic_core.specs.base import Spec
from mic_core.specs.study import StudySpec
from mic_core.specs.trial import TrialSpec
from mic_core.ui import frame, show
from mic_core.ui.files.opened import OpenFile, Upload, get_upload

_KEY = "sent threshold"
_OWN_CHOICE = "The authors' own choice, after the analysis,"


@dataclass
class Sent:
    spec: TrialSpec
    """The threshold, with the study's own scores."""
    score: str
    """The name of the score that it is for."""
    other_thresholds: Sequence[float] = ()
    due: bool = True
    """Whether it still fills the form unasked. It does so once, so that it is never applied to another trial unseen."""
    announced: bool = False
    """Whether the form has been set to its kind: a change, or a state."""

    def ask(self) -> None:
        self.due, self.announced = True, False

    @property
    def in_words(self) -> str:
        """The rule with its score, which the rule itself names only if the user did."""
        return rule(self.spec) if self.spec.instrument else f"{rule(self.spec)}, for {quoted(self.score)}"


def send_threshold(result: MicResult) -> None:
    """Go to Count responders with a study's threshold. Those of its sensitivity analysis become further ones."""
    source = _OWN_CHOICE if result.spec.threshold is not None else _estimate_by([result.headline_method])
    threshold, *ends = uses.printed_threshold(result, "responders")
    (place,) = Results([result]).by_place
    spec = _for_a_trial(result.spec, threshold, result.uses.at["between_groups", "value"], source, place.score)
    spec = spec.replace(threshold_interval=ends if abs(ends[0] - ends[1]) > 0 else ())
    _send(Sent(spec, place.score, uses.printed_sensitivity_thresholds(result)))


def send_conclusion(conclusion: Conclusion) -> None:
    """The same for a score with several results."""
    source = _estimate_by(conclusion.methods)
    if conclusion.chosen_thresholds:
        source = _OWN_CHOICE
    elif len(conclusion.used) > 1:
        source += ", combined,"
    threshold, between = conclusions.printed_threshold(conclusion), conclusion.between_groups.mean.estimate
    spec = _for_a_trial(conclusion.strongest.spec, threshold, between, source, conclusion.place.score)
    _send(Sent(spec, conclusion.place.score, conclusions.printed_sensitivity_thresholds(conclusion)))


def _estimate_by(methods: Sequence[str]) -> str:
    return f"{listed(PRESENTATION[key].name for key in methods)} estimate"


def _for_a_trial(spec: StudySpec, threshold: float, between: float, source: str, score: str) -> TrialSpec:
    """Both numbers are cut to a few digits, so that the number that the page shows is the one that it uses."""
    study = get_upload("study").source
    return TrialSpec(
        **{declared.name: getattr(spec, declared.name) for declared in fields(Spec)},
        direction=spec.direction,
        threshold=threshold,
        threshold_source=f"{source} for {score} in {study.name}" if study else f"{source} for {score}",
        between_groups=float(f"{abs(between):.4g}") if abs(between) > 0 and spec.change_as == "points" else None,
    )


def _send(sent: Sent) -> None:
    st.session_state[_KEY] = sent
    st.switch_page(frame.path("responders"))


def sent_threshold() -> Sent | None:
    return st.session_state.get(_KEY)


def show_waiting(upload: Upload) -> None:
    """While no file is open."""
    if (sent := sent_threshold()) is None or not sent.due:
        return
    st.info(show.markdown(f"Your threshold is ready: {sent.in_words}. Now upload the trial, or open the example."))
    study = get_upload("study")
    has_choices = upload.waiting or upload.work.has_choices
    if study.source and study.table and study.table.digest == sent.spec.digest and not has_choices:
        help = "Apply the threshold to the patients that it came from."
        st.button("Use the study's own file", help=help, on_click=_open, args=(upload, study.source, sent))


def _open(upload: Upload, source: OpenFile, sent: Sent) -> None:
    plain = sent.spec.replace(threshold_interval=(), threshold_source="")
    specs = [sent.spec, *(plain.replace(threshold=other) for other in sent.other_thresholds)]
    if source.about:
        upload.open_sample(OpenFile(source.name, source.data, source.options, source.about, specs))
    else:
        upload.receive(source.name, source.data, source.options)
        upload.load(specs)
