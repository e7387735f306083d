"""A threshold on its way from Analyse a study. It waits for a trial, and can be used again on another."""

from dataclasses import dataclass, fields

import streamlit as st

from mic_core.mic.result import MicResult
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.mic.uses import printed_threshold
from mic_core.reports.trial.sentences import rule
from mic_core.specs.base import Spec
from mic_core.specs.trial import TrialSpec
from mic_core.ui import frame, show
from mic_core.ui.files.opened import OpenFile, Upload, get_upload

_KEY = "sent threshold"


@dataclass
class Sent:
    spec: TrialSpec
    """The threshold, with the study's own scores."""
    due: bool = True
    """Whether it still fills the form unasked. It does so once, so that it is never applied to another trial unseen."""
    announced: bool = False
    """Whether the form has been set to its kind: a change, or a state."""

    def ask(self) -> None:
        self.due, self.announced = True, False


def send_threshold(result: MicResult) -> None:
    """Go to Count responders with a study's threshold for responders, and the one between groups.

    Both are cut to a few digits, so that the number that the page shows is the one that it uses.
    """
    spec, study = result.spec, get_upload("study").source
    source = "Anchor-based median" if result.doubt else f"{PRESENTATION[result.headline_method].name} estimate"
    threshold, *ends = printed_threshold(result, "responders")
    between = result.uses.at["between_groups", "value"]
    st.session_state[_KEY] = Sent(
        TrialSpec(
            **{declared.name: getattr(spec, declared.name) for declared in fields(Spec)},
            direction=spec.direction,
            threshold=threshold,
            threshold_interval=ends if abs(ends[0] - ends[1]) > 0 else (),
            threshold_source=f"{source} in {study.name}" if study else source,
            between_groups=float(f"{abs(between):.4g}") if abs(between) > 0 and spec.change_as == "points" else None,
        )
    )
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
        st.button("Use the study's own file", help=help, on_click=_open, args=(upload, study.source, sent.spec))


def _open(upload: Upload, source: OpenFile, spec: TrialSpec) -> None:
    if source.about:
        upload.open_sample(OpenFile(source.name, source.data, source.options, source.about, spec=spec))
    else:
        upload.receive(source.name, source.data, source.options)
        upload.load([spec])
