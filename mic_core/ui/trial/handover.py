"""A threshold on its way from Analyse a study. It waits for a trial, and can be used again on another."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import streamlit as st

from mic_core.mic.result import MicResult
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.uses import printed_threshold
from mic_core.reports.several.conclusions import printed_responders
from mic_core.reports.trial.sentences import rule
from mic_core.several.combined import Conclusion
from mic_core.specs.base import Spec
from mic_core.specs.study import StudySpec
from mic_core.specs.trial import TrialSpec
from mic_core.ui import frame, show
from mic_core.ui.files.opened import OpenFile, Upload, get_upload

_KEY = "sent threshold"


@dataclass
class Sent:
    spec: TrialSpec
    """The threshold, with the study's own scores."""
    other_thresholds: Sequence[float] = ()
    due: bool = True
    """Whether it still fills the form unasked. It does so once, so that it is never applied to another trial unseen."""
    announced: bool = False
    """Whether the form has been set to its kind: a change, or a state."""

    def ask(self) -> None:
        self.due, self.announced = True, False


def send_threshold(result: MicResult) -> None:
    """Go to Count responders with a study's threshold for responders, and the one between groups."""
    source = "Anchor-based median" if result.doubt else f"{PRESENTATION[result.headline_method].name} estimate"
    threshold, *ends = printed_threshold(result, "responders")
    spec = _for_a_trial(result.spec, threshold, result.uses.at["between_groups", "value"], source)
    _send(Sent(spec.replace(threshold_interval=ends if abs(ends[0] - ends[1]) > 0 else ())))


def send_conclusion(conclusion: Conclusion) -> None:
    """The same for a score with several results. The ends of its range become further thresholds."""
    threshold, *ends = printed_responders(conclusion)
    spec = _for_a_trial(conclusion.strongest.spec, threshold, conclusion.between_groups.estimate, "Combined estimate")
    _send(Sent(spec, [end for end in dict.fromkeys(ends) if end != threshold]))


def _for_a_trial(spec: StudySpec, threshold: float, between: float, source: str) -> TrialSpec:
    """Both numbers are cut to a few digits, so that the number that the page shows is the one that it uses."""
    study = get_upload("study").source
    return TrialSpec(
        **{declared.name: getattr(spec, declared.name) for declared in fields(Spec)},
        direction=spec.direction,
        threshold=threshold,
        threshold_source=f"{source} in {study.name}" if study else source,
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
    st.info(show.markdown(f"Your threshold is ready: {rule(sent.spec)}. Now upload the trial, or open the example."))
    study = get_upload("study")
    if study.source and study.table and study.table.digest == sent.spec.digest and upload.draft.spec is None:
        help = "Apply the threshold to the patients that it came from."
        st.button("Use the study's own file", help=help, on_click=_open, args=(upload, study.source, sent))


def _open(upload: Upload, source: OpenFile, sent: Sent) -> None:
    others = (sent.spec.replace(threshold=other, threshold_source="") for other in sent.other_thresholds)
    specs = [sent.spec, *others]
    if source.about:
        kept = specs if sent.other_thresholds else ()
        upload.open_sample(OpenFile(source.name, source.data, source.options, source.about, sent.spec, kept))
    else:
        upload.receive(source.name, source.data, source.options)
        upload.load(specs, as_list=len(specs) > 1)
