"""Analyse a study: subgroups and intervals."""

from typing import Any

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
    choice = draft.choice("subgroup", bool(scored.layout.reshaping))
    help = "Repeats the analysis within each subgroup, and compares them."
    subgroup = fields.column(choice, "Split by subgroup", table, names, help, empty="No split")
    if subgroup not in table.frame.columns:
        draft.ignore("leave_out")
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
    if item_level:
        help = "Each of these fits the item models again. Use 1,000 for a paper."
        own["item_resamples"] = pick("item_resamples", "Item-level resamples", (0, 200, 500, 1000, 2000), help)
    help = "How often such an interval should hold the true value."
    own["confidence_level"] = pick(
        "confidence_level", "Confidence level", (0.9, 0.95, 0.99), help, lambda level: f"{100 * level:g}%"
    )
    seed = fields.number(draft.choice("seed"), "Seed", "The same seed gives the same intervals.", placeholder="0")
    return own | ({"seed": seed} if seed.text else {})
