"""Analyse a study: the form, which describes one result of the paper."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from mic_core.mic.items.categories import ITEM_RANGE, LEAST_PATIENTS
from mic_core.reports import glossary
from mic_core.reports.mic.presentation import lead_choices
from mic_core.specs.study import DEFAULT_METHOD, StudySpec
from mic_core.ui.files.opened import Upload
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice
from mic_core.ui.forms.names_form import names_form
from mic_core.ui.forms.preview import SoFar, named_codes
from mic_core.ui.forms.score_form import Scored, score_form
from mic_core.ui.mic.anchor_form import anchor_form, answer_names_form
from mic_core.ui.mic.options_form import entry_options, interval_options, report_options, subgroup_options
from mic_core.ui.mic.threshold import chosen_threshold
from mic_core.ui.mic.version_1 import UNSETTLED

_GOALS = {"improvement": "Improvement", "deterioration": "Deterioration", "state": "A state at follow-up"}


def study_form(upload: Upload, so_far: SoFar, goals: Sequence[str]) -> tuple[StudySpec, list[Any]]:
    """Draw the form, and give its spec with the anchor's answers that are left out. `goals` are those on offer.

    Raises Unfinished while it needs more, and InputError for what is wrong or in question.
    """
    draft = upload.draft
    help = (
        "The minimal important change (MIC) for getting better or for getting worse, which often differ. Or the score "
        "at which patients find their state acceptable (PASS)."
    )
    goal = goals[0]
    if len(goals) > 1:
        options = {one: _GOALS[one] for one in goals}
        goal = fields.radio(draft.choice("goal", start=goal), "Find the threshold for", options, help)
    first, more = st.container(gap="xsmall"), st.container(gap="xsmall")
    with first:
        scored = score_form(upload, so_far, state_only=goal == "state", more=more)
        threshold = chosen_threshold(draft, scored, goal)
        about_anchor = more.expander("More about the anchor", key=draft.key("more about the anchor"))
        anchored, own = anchor_form(draft, scored, goal, about_anchor)
        answers = anchored.anchor.answers
        answer_names = [anchored.name(value) for value in answers.values]
        heading = f"Change in {own['anchor']}" if own["anchor_baseline"] else own["anchor"]
        so_far.answer = {heading: named_codes(answers.codes[scored.selection.rows], answer_names)}
        place_for_lead = st.container()
        own |= _model_based(scored) | _reliability(scored)

    with st.expander("Subgroups", key=draft.key("subgroups")):
        own |= subgroup_options(draft, scored, own["anchor"])
    own |= entry_options(draft, scored)
    with st.expander("Intervals", key=draft.key("intervals")):
        own |= interval_options(draft, item_level=own.get("item_level", False))
    with st.expander("For the report", key=draft.key("report")):
        own |= report_options(draft, scored, anchored.question)
    with st.expander("Names in the report", key=draft.key("names")):
        described = [*own["characteristics"], *scored.shared["where"], *filter(None, [own["subgroup"]])]
        own |= names_form(scored, [own["anchor"], *described], described)
        own["labels"] = answer_names_form(draft, anchored)
    own["label"] = draft.choice("label").get() or ""

    scored.check()
    anchored.check()
    methods = lead_choices(scored.spec(StudySpec, **own))
    with place_for_lead:
        own |= _primary_method(scored, methods)
    return scored.spec(StudySpec, **own, threshold=threshold), anchored.group("left out")


def _primary_method(scored: Scored, methods: dict[str, str]) -> dict[str, object]:
    """The choice holds for the whole paper. The default stands in for a result that lacks the method's inputs."""
    draft = scored.upload.draft
    held = draft.choice("lead")
    of_version_1 = {name: draft.choice(name) for name in UNSETTLED}

    def choose(method: str) -> None:
        held.set(method)
        for choice in of_version_1.values():
            choice.set(False)

    shown = Choice(held.key, lambda: held.get() if held.get() in methods else DEFAULT_METHOD, choose)
    help = (
        "It gives the first estimate of the answer and the report, and the threshold starts there. The adjusted MIC "
        "(2017) is published and widely used. Choose another if your protocol names it."
    )
    fields.select(shown, "Primary method", list(methods), help, methods.__getitem__)
    return {"lead": held.get()} | {name: bool(choice.get()) for name, choice in of_version_1.items()}


def _model_based(scored: Scored) -> dict[str, object]:
    """That model needs the score at each visit, with change in points."""
    choice = scored.upload.draft.choice("model_based", start=True)
    if scored.scoring.change is None and scored.scoring.change_as == "points":
        help = (
            "Also gives the MIC from a model that allows for error in the anchor. It is this software's own adaptation "
            "of a published model, and is not peer reviewed. Switched off, the report does not mention it."
        )
        fields.toggle(choice, "Model-based sensitivity analysis", help)
    return {"model_based": choice.get()}


def _reliability(scored: Scored) -> dict[str, object]:
    draft, scoring = scored.upload.draft, scored.scoring
    own: dict[str, object] = {}
    if scoring.change is None:
        own["score_reliability"] = fields.number(
            draft.choice("score_reliability", scored.measure),
            "Score reliability",
            f"{glossary.SCORE_RELIABILITY.definition} It gives the threshold for one patient, and narrows the "
            "interval of the model-based MIC. The adjusted MIC does not depend on it.",
            placeholder="Cronbach's alpha of the items" if scoring.has_items else "Unknown",
        )
    if scoring.has_items and not scoring.is_state and scoring.change_as == "points":
        patients = scored.selection.scored.sum()
        fits = ITEM_RANGE[0] <= len(scoring.baseline) <= ITEM_RANGE[1] and patients >= LEAST_PATIENTS
        own["item_level"] = fields.toggle(
            draft.choice("item_level", scored.measure, True if fits else None),
            "Item-level analysis",
            "Fits factor models to the items, for the latent MIC, the anchor's reliability and its present-state bias. "
            f"It needs {ITEM_RANGE[0]} to {ITEM_RANGE[1]} items and {LEAST_PATIENTS} patients.",
        )
    return own
