"""Count responders: the column of arms, and the reference."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from mic_core.errors import quoted
from mic_core.patients.wide_names import follow_up_columns
from mic_core.tables.columns import category_column, natural_order
from mic_core.trial.patients import MOST_ARMS, arm_names, evident_control
from mic_core.ui import state
from mic_core.ui.forms import fields
from mic_core.ui.forms.layout_form import value_name, values_of
from mic_core.ui.forms.offers import Offer
from mic_core.ui.forms.preview import named_codes
from mic_core.ui.forms.score_form import Scored

_ARM_NAME = re.compile(
    r"(study|trial|treatment|randomi[sz]ed|rand|allocated|intervention)?"
    r"(arm|group|treat(ment)?|trt(01)?[pa]?|tx|allocation|condition|intervention)(\(.*\))?"
)
_MOST_OFFERED = 6


def arm_form(scored: Scored) -> tuple[dict[str, Any], Callable[[], None]]:
    """Draw the fields. Gives the spec's `arm` and `reference`, and a check that asks if the arm is still open."""
    draft, table = scored.upload.draft, scored.table
    inputs = (scored.upload.identity, scored.layout.reshaping, scored.scoring.columns)
    candidates = state.remember("likely arms", inputs, lambda _: _may_be_arms(scored))
    named = [name for name in candidates if _ARM_NAME.fullmatch(re.sub(r"[\s_.]", "", name.casefold()))]
    choice = draft.choice("arm", scored.layout.kind, named[0] if len(named) == 1 else None)
    names = [name for name in scored.likely.columns if name not in scored.scoring.columns]
    help = "The column that says which treatment each patient had. With no arms, everyone is counted together."
    left, right = st.columns(2, gap="xsmall")
    with left:
        arm = fields.column(choice, "Arm", table, names, help, empty="No arms")

    def check() -> None:
        if candidates and not draft.is_picked("arm"):
            offered = {quoted(name): partial(choice.set, name) for name in (named or candidates)[:_MOST_OFFERED]}
            raise Offer(
                "Which column holds the arms? If it is none of these, choose it in the form.",
                offered | {"No arms: count everyone together": partial(choice.set, None)},
            )

    if arm is None:
        return {}, check
    values = values_of(table, arm)
    if not 0 < len(values) <= MOST_ARMS:
        return {"arm": arm}, check
    arms = category_column(scored.selection.table.frame, arm)
    scored.so_far.arm = {arm: named_codes(arms.codes, arm_names(table, arm, arms.values))}
    values = [values[place] for place in natural_order(values)]
    control = evident_control(arm_names(table, arm, values))
    held = draft.choice("reference", arm, None if control is None else values[control])
    help = "The arm that the others are compared with, such as placebo or usual care."
    with right:
        reference = fields.select(held, "Reference arm", values, help, value_name(table, arm))
    return {"arm": arm, "reference": reference}, check


def _may_be_arms(scored: Scored) -> list[str]:
    """The columns with a few values that belong to no one visit, with the fewest values first."""
    frame, likely = scored.table.frame, scored.likely
    of_a_visit = {*scored.scoring.columns, *likely.measures}
    if scored.layout.reshaping:
        # A reshaped table has the arm at both visits, or else under its own name.
        of_a_visit |= set(follow_up_columns(frame))
    distinct = {name: frame[name].nunique() for name in likely.groupings if name not in of_a_visit}
    return sorted((name for name in distinct if distinct[name] <= MOST_ARMS), key=distinct.__getitem__)
