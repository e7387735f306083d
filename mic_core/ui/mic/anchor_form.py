"""Analyse a study: the anchor, the order of its answers, and the group of each."""

from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import InputError, plain, quoted
from mic_core.mic.anchor.answers import Anchor, rating_scale, read_anchor
from mic_core.patients.suggest import MOST_ANCHOR_VALUES
from mic_core.patients.wording import says_no_answer
from mic_core.reports import glossary
from mic_core.reports.mic.terms import answer_name, label_of
from mic_core.reports.numbers import Scale
from mic_core.reports.small_groups import is_small
from mic_core.tables.columns import category_keys
from mic_core.ui import show
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.forms.names_form import name_field
from mic_core.ui.forms.score_form import Scored
from mic_core.ui.mic.anchor_columns import anchor_columns
from mic_core.ui.mic.anchor_groups import COUNTS_AS, Anchored, group_choices
from mic_core.ui.state import key_for


def anchor_form(draft: Draft, scored: Scored, goal: str, more: DeltaGenerator) -> tuple[Anchored, dict[str, Any]]:
    """Draw the anchor's fields, the rarer ones in `more`. Also gives the fields of the spec that they fill."""
    table, columns = scored.table, anchor_columns(draft, scored, goal == "state", more)
    names = [name for name in columns.values() if name is not None]
    draft.in_use += tuple(names)
    question = (scored.layout.measure(columns["anchor"]), columns["anchor_baseline"] is not None)
    missing, real = scored.answered(names)
    scale = rating_scale(table, names, (), missing)
    if len(scale.wordings) > MOST_ANCHOR_VALUES:
        raise InputError(
            f"The column {quoted(names[0])} has {len(scale.wordings):,} different values, and an anchor can have "
            f"{MOST_ANCHOR_VALUES}. Choose the column in which patients rated their own change."
        )
    ticks, labels = st.container(gap="xsmall"), _typed_labels(draft.choice("labels", question))
    ratings = draft.choice("ratings", question)

    def with_order(order: list[Any]) -> Anchored:
        anchor = read_anchor(table, **columns, order=order, labels=labels, missing=missing, real=real)
        groups = group_choices(draft, scored, anchor, (question, goal))
        return Anchored(columns, question, goal, anchor, groups, ratings)

    with more:
        _missing_form(draft.current("missing"), names, scale)
    if columns["anchor_baseline"] is None:
        unordered = with_order([])
        scale, needed = unordered.anchor, unordered.anchor.on_scale | unordered.analysed
    else:
        needed = scale.on_scale | scale.doubtful
    order = _order_form(draft.choice("order", question), scale, needed, more)
    anchored = with_order(order)
    with ticks:
        _tick_answers(anchored, scored)
    own = anchored.fields | {"order": order}
    if goal != "state":
        own["no_change"] = _no_change(draft, anchored)
    with more:
        own |= _options(draft, anchored)
    return anchored, own


def _missing_form(missing: Choice, columns: list[str], scale: Anchor) -> None:
    """For a code that nothing in the file gives away, such as a 6 beside the answers 1 to 5."""

    def held() -> list[Any]:
        return list(dict.fromkeys(value for column in columns for value in missing.part(column).get() or []))

    def declare(values: list[Any]) -> None:
        others = {column: codes for column, codes in (missing.get() or {}).items() if column not in columns}
        missing.set(others | dict.fromkeys(columns, values) if values else others)

    fields.several(
        Choice(f"{missing.key} {key_for(columns)}", held, declare),
        "Answers that mean missing",
        scale.answers.values,
        "Such as don't know, or a code. These patients count as having given no answer.",
        lambda value: answer_name(value, dict(scale.labels)),
        empty="Choose any that are no rating",
    )


def _order_form(held: Choice, scale: Anchor, needed: set[int], more: DeltaGenerator) -> list[Any]:
    """The user's order, once it has every `needed` answer. The field is in plain view if nothing else gives it."""
    codes = sorted(needed | scale.doubtful)
    values = [scale.answers.values[code] for code in codes]
    unknown = scale.in_order(sorted(needed)) is None
    if len(codes) <= 2 and not held.get():
        return []
    with st.container(gap="xsmall") if unknown else more:
        order = fields.several(
            held,
            "Order of the answers, worst first",
            values,
            "Click each answer in turn, from the worst to the best. The order gives the answers beside the cut, and "
            "the result at every other cut.",
            lambda value: answer_name(value, dict(scale.labels)),
            empty="Click them in turn" if unknown else "As they are listed",
        )
        lacking = needed - scale.codes_of(order)
        if order and lacking:
            st.warning(
                f"The order is used once it has every answer. It lacks {len(lacking)}. "
                "If one is no rating, say under More about the anchor that it means missing."
            )
    return [] if lacking else order


def _tick_answers(anchored: Anchored, scored: Scored) -> None:
    changed, left_out, unplaced = anchored.group("changed"), anchored.group("left out"), anchored.unplaced
    answers, judged = anchored.anchor.answers, scored.selection.scores.value
    codes = np.where(scored.selection.scored, answers.codes[scored.selection.rows], -1)
    scale, unit = Scale.of(float(np.nanstd(judged)) or 1), "%" if scored.scoring.change_as == "percent" else ""

    def ticked(value: Any) -> Choice:
        unticked = "left out" if anchored.code(value) in anchored.anchor.missing_codes else "unchanged"
        return Choice(
            f"{anchored.groups['changed'].key} {key_for(category_keys([value]))}",
            lambda: value in changed,
            lambda on: anchored.move([value], "changed" if on else unticked),
        )

    help = (
        "This is your judgement. Each answer shows its number of patients and their mean. The answers that you "
        "do not tick are the comparison group. More about the anchor can leave some out."
    )
    what = "changes in the rating" if anchored.anchor.rated_twice else "answers"
    st.markdown(f":small[Which {what} count as {COUNTS_AS[anchored.goal]}?]", help=help)
    with st.container(gap="xxsmall"):
        for value in anchored.values:
            own, colour = judged[codes == anchored.code(value)], "gray"
            if value in unplaced:
                detail, colour = "in no group yet", "orange"
            elif value in left_out:
                is_missing = anchored.code(value) in anchored.anchor.missing_codes
                detail, colour = "missing" if is_missing else "left out", "orange"
            elif is_small(len(own)):
                detail = "too few to describe"
            elif len(own):
                detail = f"{'score' if anchored.goal == 'state' else 'change'} {scale(own.mean())}{unit}"
            else:
                detail = "no score"
            name = show.markdown(quoted(anchored.name(value)), quotes=False)
            fields.tick(ticked(value), f"**{name}** :small[:{colour}[(n={len(own):,}, {detail})]]")


def _no_change(draft: Draft, anchored: Anchored) -> Any:
    """Only the user's own choice enters the spec. What the wording gives is found again from the file.

    An anchor with two answers gives no threshold between groups, so nothing depends on this.
    """
    anchor, others = anchored.anchor, anchored.group("unchanged")
    if len(anchor.on_scale | anchored.analysed) <= 2:
        return None
    stated = fields.among(draft.choice("no_change", anchored.question), others)
    evident = None if anchor.no_change is None else anchor.answers.values[anchor.no_change]
    shown = Choice(stated.key, lambda: evident if stated.get() is None else stated.get(), stated.set)
    help = "The threshold between groups is measured from this answer. The MIC does not depend on it."
    options = [value for value in anchored.values if value in others or value == evident]
    empty = "Not stated" if evident is None else ""
    if fields.select(shown, "Which answer means no change?", options, help, anchored.name, empty=empty) is None:
        st.info("Say which answer means no change, to get the threshold between groups. The MIC does not need it.")
    return stated.get()


def _options(draft: Draft, anchored: Anchored) -> dict[str, Any]:
    values, name = anchored.values, anchored.name

    def leave_out(chosen: list[Any]) -> None:
        anchored.move([value for value in anchored.group("left out") if value not in chosen], "unchanged")
        anchored.move(chosen, "left out")

    left_out = Choice(anchored.groups["left out"].key, lambda: anchored.group("left out"), leave_out)
    help = "Such as the worse answers, if you compare with unchanged patients only. They are counted."
    fields.several(left_out, "Answers to leave out", values, help, name, empty="None")
    help = (
        f"{glossary.ANCHOR_RELIABILITY.definition} Real anchors have about 0.3 to 0.7. Leave it empty if it is unknown."
    )
    reliability = draft.choice("anchor_reliability", anchored.question)
    own: dict[str, Any] = {
        "anchor_reliability": fields.number(reliability, "Anchor reliability", help, placeholder="Unknown")
    }
    if anchored.goal != "state":
        changed, help = anchored.group("changed"), "Such as a little better. Its mean change is reported."
        minimal = fields.among(draft.choice("minimal", (anchored.question, anchored.goal)), changed)
        own["minimal"] = fields.select(
            minimal, "The minimal answer", changed, help, name, empty="The smallest answer that counts"
        )
    return own


def answer_names_form(draft: Draft, anchored: Anchored) -> dict[Any, str]:
    """The spec's `labels`: a name for each answer, such as "much better" for a 1."""
    labels = draft.choice("labels", anchored.question)

    def name_of(value: Any) -> Choice:
        name = labels.part(value)

        def rename(text: str) -> None:
            name.set(text)
            if says_no_answer(text):
                anchored.move([value], "left out")

        return Choice(name.key, name.get, rename)

    for value in anchored.values:
        name_field(
            name_of(value), f"Name for the answer {quoted(value)}", label_of(value, dict(anchored.anchor.labels))
        )
    return {value: text for value, text in _typed_labels(labels).items() if value in anchored.values}


def _typed_labels(labels: Choice) -> dict[Any, str]:
    return {value: plain(text).strip() for value, text in (labels.get() or {}).items() if plain(text).strip()}
