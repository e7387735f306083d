"""One paper's figures, which start as those of an example. No answer is given from a mixture of the two unasked."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from mic_core.errors import InputError, Remedy, listed, plain
from mic_core.reports.glossary import ANCHOR, ANCHOR_RELIABILITY
from mic_core.reports.mic.charts import reliability_plot
from mic_core.reports.mic.findings import explain
from mic_core.reports.mic.tables import estimates_table
from mic_core.reports.review.sentences import ROC_CAUTION, derived_correlation, paper_answer
from mic_core.review.papers import Paper, read_paper
from mic_core.review.pipeline import adjust_paper
from mic_core.simulation.published import ACUTE_PATIENTS
from mic_core.specs.study import DIRECTIONS, orientation
from mic_core.ui import show
from mic_core.ui.files.opened import get_upload
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.forms.offers import Unfinished
from mic_core.ui.forms.questions import asking

_EXAMPLE = {"mic" if name == "predictive" else name: plain(value) for name, value in ACUTE_PATIENTS.items()}
_WHOSE = "the (sub)acute back pain patients of Terluin 2017"

_FIELDS = {
    "mic": ("Published MIC", "As follow-up minus baseline, so negative for a fall."),
    "sd_change": ("SD of change", "In all patients together, not in one group."),
    "proportion": ("Proportion changed", "The proportion who improved (or deteriorated): 0.68 or 68%."),
    "correlation": (
        "Correlation with anchor",
        f"Point-biserial, of change with the two-group anchor. {ANCHOR.name}: {ANCHOR.definition}",
    ),
    "mean_changed": ("Mean of changed", "The mean change of those who improved (or deteriorated)."),
    "mean_others": ("Mean of others", "The mean change of all the other patients."),
    "auc": ("AUC", "The area under the ROC curve, from 0.5 to 1."),
    "anchor_reliability": (
        "Anchor reliability",
        f"{ANCHOR_RELIABILITY.definition} Real anchors have about 0.3 to 0.7. Empty if unknown.",
    ),
}
_SOURCES = {"correlation": "Correlation", "means": "Group means", "auc": "AUC"}


def one_paper() -> None:
    upload = get_upload("paper")
    draft = upload.draft
    controls, results = st.columns([1, 2.2], gap="medium")
    with controls.container(border=True, gap="xsmall"):
        texts, better, direction = _form(draft)
    with results, asking(upload):
        _check_not_mixed(draft, texts)
        if empty := [_FIELDS[name][0] for name, text in texts.items() if not text and name != "anchor_reliability"]:
            raise Unfinished(f"Still needed: {listed(empty)}.")
        paper = read_paper(texts)
        _check_sign(draft, paper, orientation(better, direction))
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
    help = "How the paper found its MIC: by logistic regression, or from an ROC curve, which is less precise."
    texts["method"] = fields.radio(draft.choice("method", start="predictive"), "Its method", methods, help)
    pair("sd_change", "proportion")
    help = "Without a correlation, one is derived from the two groups' mean changes or from the AUC."
    source = fields.radio(draft.choice("source", start="correlation"), "The paper gives", _SOURCES, help)
    pair(*(("mean_changed", "mean_others") if source == "means" else (source,)))
    pair("anchor_reliability")
    return texts, *direction_radios(draft, True)


def _check_not_mixed(draft: Draft, texts: Mapping[str, str]) -> None:
    """Say which figures are the example's. If only some are, ask before they are used."""
    left = [name for name, text in _EXAMPLE.items() if texts.get(name, "").lstrip("-") == text]
    named, kept = listed(f"{_FIELDS[name][0]} {texts[name]}" for name in left), draft.choice("kept")
    draft.in_use = tuple(left)
    if len(left) in (0, len(_EXAMPLE)):
        kept.set(None)
        draft.answered.clear()
        show.caption(f"These figures are for {_WHOSE}. Replace them with your paper's." if left else "")
    elif set(left) <= set(kept.get() or ()):
        st.caption(f"As you chose, these are the same as for {_WHOSE}: {named}.")
    else:
        same = "Your paper has the same figures, or you want to see what one change does to the example."
        raise Unfinished(
            f"These figures are still the example's: {named}. Type your paper's over them to see its result.",
            remedies=[
                Remedy("Clear them", "Empties those fields.", dict.fromkeys(left, "")),
                Remedy("Keep them", same, {"kept": left}),
            ],
        )


def _check_sign(draft: Draft, paper: Paper, sign: int) -> None:
    # Undo must not put this paper's MIC back once another has been typed over it.
    draft.in_use += (plain(abs(paper.mic)),)
    if sign * paper.mic < 0 and not draft.choice("sign meant", (paper.mic, sign)).get():
        raise InputError(
            "The sign of this MIC runs against the direction you chose. Papers often print only the size.",
            remedies=[
                Remedy("Change its sign", "The usual answer.", {"mic": plain(-paper.mic)}),
                Remedy("It points this way", "The paper itself has the wrong sign.", {"sign meant": True}),
            ],
        )


def _show(paper: Paper, better: bool, direction: str) -> None:
    result = adjust_paper(paper, paper.mic, better, direction)
    derived = derived_correlation(paper.correlation_from, result.correlation)
    show.answer(*paper_answer(result), derived, (ROC_CAUTION if paper.method == "roc" else ""))
    show.findings(explain(result))
    show.chart(reliability_plot(result), "mic-by-anchor-reliability")
    table = estimates_table(result)
    if paper.method == "roc":
        table.loc[0, ["Method", "What it is"]] = "ROC", "As published. Biased unless the groups are equal in size."
    show.table(table)
    st.caption("Summary statistics give no confidence interval. The paper's own shows roughly how precise the MIC is.")


def direction_choice(draft: Draft) -> Choice:
    return draft.choice("direction", start=DIRECTIONS[0])


def direction_radios(draft: Draft, start: bool | None, whose: str = "") -> tuple[Any, str]:
    """Whether higher is better, which is None until the user says, and what the MIC is for."""
    ways = {True: "Higher is better", False: "Lower is better"}
    help = "Higher is better for function or quality of life, and lower for pain or symptoms."
    better = fields.radio(draft.choice("better", start=start), f"Which way is better{whose}?", ways, help)
    choice = direction_choice(draft)
    help = "Whether the paper's proportion is of those who improved, or of those who got worse."
    label = "The MICs are for" if whose else "The MIC is for"
    return better, fields.radio(choice, label, {name: name for name in DIRECTIONS}, help)
