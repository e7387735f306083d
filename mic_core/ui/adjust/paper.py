"""One paper's figures, which start as those of an example. No answer is given from a mixture of the two unasked."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from mic_core.charts.mic import reliability_plot
from mic_core.errors import listed, plain
from mic_core.mic.papers import Paper, read_paper
from mic_core.mic.review import adjust_paper
from mic_core.simulation.published import ACUTE_PATIENTS
from mic_core.specs.study import orientation
from mic_core.ui import fields, show
from mic_core.ui.adjust.direction import direction_radios
from mic_core.ui.draft import Draft
from mic_core.words.findings import explain
from mic_core.words.mic_tables import estimates_table
from mic_core.words.review import ROC_CAUTION, derived_correlation, paper_answer

_EXAMPLE = {"mic" if name == "predictive" else name: plain(value) for name, value in ACUTE_PATIENTS.items()}
_WHOSE = "the (sub)acute back pain patients of Terluin 2017"

_FIELDS = {
    "mic": ("Published MIC", "As follow-up minus baseline, so negative for a fall."),
    "sd_change": ("SD of change", "In all patients together, not in one group."),
    "proportion": ("Proportion changed", "The share who improved (or deteriorated): 0.68 or 68%."),
    "correlation": ("Correlation with anchor", "Point-biserial, of change with the two-group anchor."),
    "mean_changed": ("Mean of changed", "The mean change of those who improved (or deteriorated)."),
    "mean_others": ("Mean of others", "The mean change of all the other patients."),
    "auc": ("AUC", "The area under the ROC curve, from 0.5 to 1."),
    "anchor_reliability": (
        "Anchor reliability",
        "From 0 to 1: how much of the rating is signal. Real anchors have about 0.3 to 0.7. Empty if unknown.",
    ),
}
_SOURCES = {"correlation": "Correlation", "means": "Group means", "auc": "AUC"}


def one_paper() -> None:
    draft = st.session_state.setdefault("paper", Draft())
    controls, results = st.columns([1, 2.2], gap="medium")
    with controls.container(border=True, gap="xsmall"):
        texts, better, direction = _form(draft)
    with results, show.problems():
        if not _settle_example(draft, texts):
            return
        if empty := [_FIELDS[name][0] for name, text in texts.items() if not text and name != "anchor_reliability"]:
            st.info(f"Still needed: {listed(empty)}.")
            return
        paper = read_paper(texts)
        if _settle_sign(draft, paper, orientation(better, direction)):
            _show(paper, better, direction)


def _form(draft: Draft) -> tuple[dict[str, str], Any, str]:
    texts = {}

    def pair(*names: str) -> None:
        for column, name in zip(st.columns(len(names), gap="xsmall"), names, strict=True):
            with column:
                hint = {"placeholder": "Unknown"} if name == "anchor_reliability" else {}
                texts[name] = fields.text(
                    draft.choice(name, start=_EXAMPLE.get(name)), *_FIELDS[name], max_chars=30, **hint
                )

    pair("mic")
    methods = {"predictive": "Predictive", "roc": "ROC"}
    help = "Predictive comes from logistic regression. An ROC MIC is a rough stand-in."
    texts["method"] = fields.radio(draft.choice("method", start="predictive"), "Its method", methods, help)
    pair("sd_change", "proportion")
    help = "Without a correlation, one is derived from the two groups' mean changes or from the AUC."
    source = fields.radio(draft.choice("source", start="correlation"), "The paper gives", _SOURCES, help)
    pair(*(("mean_changed", "mean_others") if source == "means" else (source,)))
    pair("anchor_reliability")
    return texts, *direction_radios(draft, True)


def _put(draft: Draft, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        draft.choice(name).set(value)


def _settle_example(draft: Draft, texts: Mapping[str, str]) -> bool:
    """Say which figures are the example's. If only some are, ask before they are used."""
    left = [name for name, text in _EXAMPLE.items() if texts.get(name, "").lstrip("-") == text]
    if len(left) == len(_EXAMPLE):
        draft.choice("kept").set(None)
        st.caption(f"These are {_WHOSE}. Type your paper's figures over them.")
        return True
    if not left:
        draft.choice("kept").set(None)
        return True
    named = listed(f"{_FIELDS[name][0]} {texts[name]}" for name in left)
    if set(left) <= set(draft.choice("kept").get() or ()):
        st.caption(f"As you chose, these are the same as for {_WHOSE}: {named}.")
        return True
    st.info(f"These figures are still the example's: {named}. Type your paper's over them to see its result.")
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Clear them", help="Empties those fields.", on_click=_put, args=(draft, dict.fromkeys(left, "")))
        help = "Your paper has the same figures, or you want to see what one change does to the example."
        st.button("Keep them", help=help, on_click=_put, args=(draft, {"kept": left}))
    return False


def _settle_sign(draft: Draft, paper: Paper, sign: int) -> bool:
    meant = draft.choice("sign meant", (paper.mic, sign))
    if sign * paper.mic >= 0 or meant.get():
        return True
    st.error("The sign of this MIC runs against the direction you chose. Papers often print only the size.")
    with st.container(horizontal=True, gap="xsmall"):
        flipped = {"mic": plain(-paper.mic)}
        st.button("Change its sign", help="The usual answer.", on_click=_put, args=(draft, flipped), type="primary")
        st.button("It points this way", help="The paper itself has the wrong sign.", on_click=meant.set, args=(True,))
    return False


def _show(paper: Paper, better: bool, direction: str) -> None:
    result = adjust_paper(paper, paper.mic, better, direction)
    derived = derived_correlation(paper.correlation_from, result.correlation)
    show.answer(*paper_answer(result), derived, ROC_CAUTION * (paper.method == "roc"))
    show.findings(explain(result))
    show.chart(reliability_plot(result), "mic-by-anchor-reliability")
    table = estimates_table(result)
    if paper.method == "roc":
        table.loc[0, ["Method", "What it is"]] = "ROC", "As published. Biased unless the groups are equal in size."
    show.table(table)
    st.caption("Summary statistics give no confidence interval. The paper's own shows roughly how precise the MIC is.")
