"""Analyse a study: subgroups, an entry rule, intervals, and facts for the report."""

from collections.abc import Hashable
from typing import Any

import streamlit as st

from mic_core.patients.wording import says_no_answer
from mic_core.specs.study import StudySpec
from mic_core.tables.columns import category_column, natural_order
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Draft
from mic_core.ui.forms.layout_form import value_name
from mic_core.ui.forms.score_form import Scored


def subgroup_options(draft: Draft, scored: Scored, anchor: str) -> dict[str, Any]:
    table = scored.table
    names = [name for name in scored.likely.groupings if name not in (anchor, *scored.scoring.columns)]
    choice = draft.choice("subgroup", scored.layout.kind)
    help = "Repeats the analysis within each subgroup, and compares them."
    subgroup = fields.column(choice, "Split by subgroup", table, names, help, empty="No split")
    if subgroup not in table.frame.columns:
        return {"subgroup": subgroup}
    groups, name = category_column(table.frame, subgroup), value_name(table, subgroup)
    start = [value for value in groups.values if says_no_answer(name(value))]
    values = [groups.values[place] for place in natural_order(groups)]
    help = "Values that only mean unknown. Those patients still count in the whole study."
    choice = draft.choice("leave_out", subgroup, start)
    leave_out = fields.several(choice, "Subgroups to leave out", values, help, name, empty="None")
    values = [value for value in values if value not in leave_out]
    choice, help = fields.among(draft.choice("reference", subgroup), values), "The others are compared with it."
    reference = fields.select(choice, "Reference subgroup", values, help, name, empty="The first")
    return {"subgroup": subgroup, "leave_out": leave_out, "reference": reference}


def interval_options(draft: Draft, *, item_level: object) -> dict[str, Any]:
    def pick(name: str, label: str, options: tuple[float, ...], help: str, shown: fields.Namer = "{:,}".format) -> Any:
        return fields.select(draft.choice(name, start=getattr(StudySpec, name)), label, options, help, shown)

    help = "More resamples give steadier intervals. 0 gives none."
    own = {"n_resamples": pick("n_resamples", "Resamples", (0, 500, 1000, 2000, 5000, 10000), help)}
    own["item_resamples"] = draft.choice("item_resamples", start=StudySpec.item_resamples).get()
    if item_level:
        help = "The draws behind the intervals of the item-level analysis. 0 gives none."
        own["item_resamples"] = pick("item_resamples", "Item-level draws", (0, 500, 1000, 2000, 5000), help)
    help = "How often such an interval should hold the true value."
    own["confidence_level"] = pick(
        "confidence_level", "Confidence level", (0.9, 0.95, 0.99), help, lambda level: f"{100 * level:g}%"
    )
    seed = fields.number(
        draft.choice("seed"),
        "Seed",
        "The number that starts the random resampling. The same seed gives the same intervals.",
        placeholder="0",
    )
    return own | ({"seed": seed} if seed.text else {})


def entry_options(draft: Draft, scored: Scored) -> dict[str, Any]:
    """They have an expander of their own, under the name by which a finding points to them."""
    if not scored.scoring.baseline:
        return {}
    rule, limit = (draft.choice(name, scored.measure) for name in ("entry_rule", "entry_limit"))
    answers = {True: "Yes, by the baseline score", False: "No"}
    help = (
        "Whether only patients past a baseline score were admitted, such as pain of 4 or more. Part of their change is "
        "then regression to the mean. It is optional. The model-based MIC allows for it, and the report states it."
    )
    with st.expander("Entry rule", key=draft.key("entry rule")):
        if not fields.select(rule, "Entry rule", list(answers), help, answers.__getitem__, empty="Not stated"):
            return {"entry_rule": rule.get()}
        help = "Such as 4, for pain of 4 or more. If you do not know it, it is estimated from the baseline scores."
        typed = fields.number(limit, "Entry limit: the last score admitted", help, placeholder="Unknown")
    return {"entry_rule": True, "entry_limit": typed}


def report_options(draft: Draft, scored: Scored, question: Hashable) -> dict[str, Any]:
    names = [name for name in scored.likely.descriptive if name not in scored.scoring.columns]
    held, help = draft.choice("characteristics", scored.layout.kind), "Such as age and sex, for Table 1."
    own: dict[str, Any] = {
        "characteristics": fields.columns(
            held, "Describe the patients by", scored.table, names, help, empty="The scores"
        )
    }
    texts = {
        "anchor_wording": ("The anchor's question", "As it was worded.", question, 400),
        "anchor_respondent": ("Who answered it", "Such as the patient, or a parent.", question, 80),
        "time_between": ("Time between the visits", "Such as 12 weeks.", scored.layout.visits(scored.scoring), 80),
    }
    if scored.scoring.is_state:
        del texts["time_between"]
    for name, (label, help, scope, longest) in texts.items():
        own[name] = fields.text(draft.choice(name, scope), label, help, max_chars=longest)
    return own
