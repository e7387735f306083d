"""The side panel of Count responders: widgets in, a spec out."""

from typing import Any

import streamlit as st

from mic_core.several.results import check_together
from mic_core.specs.trial import TrialSpec
from mic_core.tables.typed import typed_share
from mic_core.ui import show
from mic_core.ui.files.opened import Upload
from mic_core.ui.forms import fields
from mic_core.ui.forms.names_form import names_form
from mic_core.ui.forms.preview import SoFar
from mic_core.ui.forms.score_form import Scored, score_form
from mic_core.ui.trial.arm_form import arm_form
from mic_core.ui.trial.handover import sent_threshold
from mic_core.ui.trial.threshold_form import threshold_form
from mic_core.ui.trial.visits_form import visits_form

_JUDGED = {False: "A change", True: "An acceptable state"}


def trial_form(upload: Upload, so_far: SoFar) -> list[TrialSpec]:
    """A spec for each threshold at each visit. Call it inside `questions.asking`, which shows what it lacks."""
    draft, sent = upload.draft, sent_threshold()
    if sent and upload.example is None and draft.awaits_owner("saved threshold"):
        sent.due = False  # Loaded choices have a threshold of their own.
    judged = draft.choice("is state", start=False)
    if sent and sent.due and not sent.announced:
        judged.set(sent.spec.is_state)
        sent.announced = True
    help = "A change between two visits, or a score at one visit that is good enough, such as remission."
    is_state = fields.radio(judged, "A response is", _JUDGED, help)
    scored = score_form(upload, so_far, state_only=is_state, ask_unit=False)
    loaded = _loaded_specs(scored)
    first, second, later = (st.container(gap="xsmall") for _ in range(3))
    with first:
        thresholds = threshold_form(scored, sent, loaded, later)
    with second:
        arms, check_arm = arm_form(scored)
        other_visits, at_each_visit = visits_form(scored, loaded)
    significance = _significance(scored) if scored.scoring.baseline else {}
    report = _report(scored)
    with st.expander("Names in the report", key=draft.key("names")):
        described = [*report["characteristics"], *scored.shared["where"]]
        report |= names_form(scored, described, [*filter(None, [arms.get("arm")]), *described], other_visits)
    check_arm()
    scored.check()
    main, *others = thresholds()
    visits = at_each_visit(scored.spec(TrialSpec, **arms, **significance, **report, **main))
    return [*visits, *(spec.replace(**other) for other in others for spec in visits)]


def _loaded_specs(scored: Scored) -> list[TrialSpec]:
    """The loaded specs, while the form has their score. Its visits and thresholds start as theirs."""
    work = scored.upload.work
    if work.loaded is None or not work.draft.choice("saved threshold", scored.measure).get():
        return []
    with show.problems():
        check_together(work.loaded.specs)
        return list(work.loaded.specs)
    return list(work.loaded.specs[:1])


def _report(scored: Scored) -> dict[str, Any]:
    draft, table, layout = scored.upload.draft, scored.table, scored.layout.kind
    names = [name for name in dict.fromkeys(table.frame.columns) if name not in scored.scoring.columns]
    with st.expander("The report and the list of patients", key=draft.key("report")):
        help = "Table 1 of the report describes each arm by these, such as age and sex."
        choice = draft.choice("characteristics", layout)
        characteristics = fields.columns(choice, "Describe the patients by", table, names, help, empty="Scores alone")
        help = "The list of patients holds this column, to find them by. No report does."
        choice = draft.choice("id_column", layout)
        id_column = fields.column(
            choice, "Id in the list of patients", table, names, help, empty="Any named like an id"
        )
    return {"characteristics": characteristics, "id_column": id_column}


def _significance(scored: Scored) -> dict[str, Any]:
    draft = scored.upload.draft
    reliability, healthy = draft.choice("score_reliability", scored.measure), draft.choice("healthy", scored.measure)
    if isinstance(healthy.get(), list):
        healthy.set(dict(enumerate(healthy.get())))
    with st.expander("Clinical significance (Jacobson and Truax)", key=draft.key("significance")):
        help = "From 0 to 1, such as the instrument's retest reliability. With it you see who recovered or was harmed."
        typed = fields.number(reliability, "Score reliability", help, placeholder="Such as 0.85", max_chars=30)
        help = "Optional. Without a healthy group the cutoff is two SDs from the patients' baseline mean."
        group = []
        for place, (column, name) in enumerate(zip(st.columns(2, gap="xsmall"), ("mean", "SD"), strict=True)):
            with column:
                group.append(fields.number(healthy.part(place), f"Healthy {name}", help, max_chars=30))
        complete = all(field.text for field in (typed, *group))
        if not complete and any(field.text for field in group):
            st.caption("The healthy group is used once it has a mean and an SD, and the score has a reliability.")
    return {
        "score_reliability": typed_share(typed.text, typed.label),
        "healthy": [field.number for field in group] if complete else (),
    }
