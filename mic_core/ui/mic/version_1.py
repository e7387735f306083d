"""Analyse a study: choices of format version 1 keep the method that led then, until the user takes today's."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from mic_core.errors import listed
from mic_core.mic.result import MicResult
from mic_core.reports.mic.presentation import in_sentence
from mic_core.several.paper import Combination
from mic_core.specs.study import DEFAULT_METHOD, StudySpec
from mic_core.ui.mic.editor import PaperEditor
from mic_core.ui.mic.running import Analyses, Which

UNSETTLED = ("lead_is_unsettled", "lead_may_give_way")
"""The fields of a spec that leave its primary method to the data."""


def offer_default(editor: PaperEditor, analyses: Analyses, shown: Mapping[Which, MicResult]) -> None:
    """Say which method the `shown` results keep. One that the user named in that file needs no word."""
    by_a_rule = [
        result.spec.lead
        for which, result in shown.items()
        if isinstance(spec := analyses.specs[which], StudySpec)
        and (spec.lead_is_unsettled or spec.lead != result.spec.lead or spec.lead == editor.earlier_lead)
    ]
    _settle(editor, analyses, shown, by_a_rule)
    if methods := [f"the {in_sentence(lead, 'MIC')}" for lead in dict.fromkeys(by_a_rule) if lead != DEFAULT_METHOD]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(
                f"These choices were saved by an earlier version, so they keep the method that led then: "
                f"{listed(methods)}. A new analysis leads with the adjusted MIC (2017), which is published."
            )
            help, use = "Makes it the primary method. The other choices stay.", partial(_use_default, editor)
            st.button("Use the adjusted MIC", help=help, on_click=editor.later, args=(use,))


def _settle(editor: PaperEditor, analyses: Analyses, shown: Mapping[Which, MicResult], by_a_rule: list[str]) -> None:
    """Only the data tell which method led. If all the paper's results agree, it goes into the form."""
    own = [which for which in analyses.specs if isinstance(which, Combination)]
    leads = {shown[which].spec.lead if which in shown else None for which in own}
    if any(editor.paper.common[name] for name in UNSETTLED) and len(leads) == 1 and (lead := leads.pop()):
        editor.earlier_lead = lead if by_a_rule else ""
        editor.later(partial(editor.paper.common.update, _settled_on(lead)))
        st.rerun()


def _settled_on(lead: str) -> dict[str, object]:
    return {"lead": lead} | dict.fromkeys(UNSETTLED, False)


def _use_default(editor: PaperEditor) -> None:
    editor.earlier_lead = ""
    editor.paper.common |= _settled_on(DEFAULT_METHOD)
    for kept in editor.paper.kept:
        if kept.spec.lead_is_unsettled:
            kept.spec = kept.spec.replace(**_settled_on(DEFAULT_METHOD))
