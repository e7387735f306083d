"""Analyse a study: choices of format version 1 keep the method that led then, until the user takes today's."""

from contextlib import suppress

import streamlit as st

from mic_core.errors import InputError, listed
from mic_core.mic.result import MicResult
from mic_core.reports.mic.presentation import in_sentence
from mic_core.specs.study import DEFAULT_METHOD, StudySpec
from mic_core.tables.table import Table
from mic_core.ui.files.opened import Upload
from mic_core.ui.forms.draft import Draft
from mic_core.ui.mic.running import for_file, result_of

UNSETTLED = ("lead_is_unsettled", "lead_may_give_way")
"""The fields of a spec that leave its primary method to the data."""
_EARLIER_LEAD = "lead in version 1"
_SETTLED = "kept results of version 1"
"""In the session, since a list outlives the draft that it was loaded into."""


def settle_the_form(draft: Draft, spec: StudySpec, result: MicResult) -> None:
    """Only the data tell which method led. If that was open, put it in the form, and draw the page again."""
    if not _is_unsettled(spec):
        return
    _set_lead(draft, result.spec.lead)
    if _was_left_to_a_rule(spec, result):
        draft.choice(_EARLIER_LEAD).set(result.spec.lead)
    st.rerun()


def _set_lead(draft: Draft, lead: str) -> None:
    draft.choice("lead").set(lead)
    for name in UNSETTLED:
        draft.choice(name).set(False)


def _is_unsettled(spec: StudySpec) -> bool:
    return any(getattr(spec, name) for name in UNSETTLED)


def _was_left_to_a_rule(spec: StudySpec, result: MicResult) -> bool:
    """A method that the user named is their own, and needs no notice."""
    return spec.lead_is_unsettled or spec.lead != result.spec.lead


def offer_default(draft: Draft, spec: StudySpec) -> None:
    """For the form's own result."""
    is_from_then = spec.lead == draft.choice(_EARLIER_LEAD).get() or spec in st.session_state.get(_SETTLED, ())
    if is_from_then and spec.lead != DEFAULT_METHOD and _is_default_wanted([spec]):
        draft.choice("lead").set(DEFAULT_METHOD)
        draft.choice(_EARLIER_LEAD).set(None)
        st.rerun()


def offer_default_for_list(upload: Upload, table: Table) -> None:
    """Settle the kept results' methods first. One that cannot run stays as it is, and the overview says why."""
    draft, settled = upload.draft, st.session_state.setdefault(_SETTLED, set())
    for place, spec in enumerate(draft.kept):
        if _is_unsettled(spec):
            with suppress(InputError):
                result = result_of(upload, table, spec)
                draft.kept[place] = spec.replace(lead=result.spec.lead, **dict.fromkeys(UNSETTLED, False))
                draft.listed = []
                if _was_left_to_a_rule(spec, result):
                    settled.add(for_file(draft.kept[place], table))
    earlier = [spec for spec in draft.kept if spec.lead != DEFAULT_METHOD and for_file(spec, table) in settled]
    if earlier and _is_default_wanted(earlier):
        draft.kept[:] = [spec.replace(lead=DEFAULT_METHOD) if spec in earlier else spec for spec in draft.kept]
        draft.listed = []
        _set_lead(draft, DEFAULT_METHOD)
        st.rerun()


def _is_default_wanted(specs: list[StudySpec]) -> bool:
    methods = listed(dict.fromkeys(f"the {in_sentence(spec.lead, 'MIC')}" for spec in specs))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(
            f"These choices were saved by an earlier version, so they keep the method that led then: {methods}. "
            "A new analysis leads with the adjusted MIC (2017), which is published."
        )
        return st.button("Use the adjusted MIC", help="Makes it the primary method. The other choices stay.")
