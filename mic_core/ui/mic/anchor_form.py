"""Analyse a study: the anchor, the order of its answers, and the group of each."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mic_core.errors import InputError, Remedy, plain, quoted
from mic_core.mic.anchor.answers import Anchor, rating_scale, read_anchor
from mic_core.mic.details.answers import middle_beside_cut
from mic_core.patients.suggest import MOST_ANCHOR_VALUES
from mic_core.reports import glossary
from mic_core.reports.mic.terms import answer_name, label_of
from mic_core.reports.numbers import Scale
from mic_core.tables.columns import category_keys
from mic_core.ui import show
from mic_core.ui.forms import fields
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.forms.names_form import name_field
from mic_core.ui.forms.questions import Unfinished
from mic_core.ui.forms.score_form import Scored
from mic_core.ui.mic.anchor_columns import anchor_columns
from mic_core.ui.state import key_for

_GROUPS = ("changed", "unchanged", "left out")
_COUNTS_AS = {
    "improvement": "an important improvement",
    "deterioration": "an important deterioration",
    "state": "an acceptable state",
}


@dataclass(frozen=True, eq=False)
class Anchored:
    """What the anchor's part of the form has settled."""

    columns: dict[str, Any]
    """The spec's `anchor` and `anchor_baseline`."""
    question: Hashable
    """What the anchor asks, whichever the visit, and whether it was rated twice. It is the scope of its choices."""
    goal: str
    anchor: Anchor
    groups: dict[str, Choice]
    """The answers that are "changed", "unchanged" and "left out"."""

    @property
    def values(self) -> list[Any]:
        """The answers in their order if that is known, with those that are no answers last."""
        anchor = self.anchor
        answers = [code for code in range(len(anchor.wordings)) if code not in anchor.non_answers]
        codes = (anchor.in_order(answers) or answers) + sorted(anchor.non_answers)
        return [anchor.answers.values[code] for code in codes]

    def name(self, value: Any) -> str:
        """An answer with its label."""
        return answer_name(value, dict(self.anchor.labels))

    def code(self, value: Any) -> int:
        return self.anchor.answers.values.index(value)

    def group(self, name: str) -> list[Any]:
        """Those of its answers that the file holds."""
        values = dict(zip(self.anchor.answers.keys, self.anchor.answers.values, strict=True))
        return [values[key] for key in category_keys(self.groups[name].get() or []) if key in values]

    def move(self, values: list[Any], to: str) -> None:
        moved = set(category_keys(values))
        joined = [value for value in self.values if value in values or value in self.group(to)]
        for name, choice in self.groups.items():
            others = [value for value in choice.get() or [] if category_keys([value])[0] not in moved]
            choice.set(joined if name == to else others)

    @property
    def unplaced(self) -> list[Any]:
        """The answers that are in no group: they may be codes, or the file lacked them when the groups were made."""
        placed = [value for name in self.groups for value in self.group(name)]
        return [value for value in self.values if value not in placed]

    @property
    def fields(self) -> dict[str, Any]:
        direction = {} if self.goal == "state" else {"direction": self.goal}
        groups = {name: self.group(name) for name in ("changed", "unchanged")}
        return {**self.columns, **groups, **direction}

    def check(self) -> None:
        counts_as = _COUNTS_AS[self.goal]
        if self.unplaced:
            value = self.unplaced[0]
            name, anchor = quoted(self.name(value)), quoted(self.columns["anchor"])
            doubt = "may be an end of the scale, or a code for a missing answer"
            why = doubt if self.code(value) in self.anchor.doubtful else "is in neither of your groups"
            answers = (
                ("changed", f"Yes, {name} counts", f"These patients have {counts_as}."),
                ("unchanged", f"No, {name} does not count", "These patients join the comparison group."),
                ("left out", f"Leave out those who answered {name}", "They are counted, and not analysed."),
            )
            raise InputError(
                f"The answer {name} of {anchor} {why}. Does it count as {counts_as}?",
                remedies=[Remedy(label, help, {group: [value]}) for group, label, help in answers],
            )
        if not self.group("changed"):
            raise Unfinished(f"Tick the answers that count as {counts_as}.")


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
    ticks, labels = st.container(gap="xsmall"), draft.choice("labels", question)
    order = _order_form(draft.choice("order", question), scale, more)
    anchor = read_anchor(table, **columns, order=order, labels=_typed_labels(labels), missing=missing, real=real)
    anchored = Anchored(columns, question, goal, anchor, _groups(draft, scored, anchor, (question, goal)))
    with ticks:
        _tick_answers(anchored, scored)
    own = anchored.fields | {"order": order}
    if goal != "state":
        own["no_change"] = _no_change(draft, anchored)
    with more:
        own |= _options(draft, anchored)
    return anchored, own


def _groups(draft: Draft, scored: Scored, anchor: Anchor, scope: tuple[Any, str]) -> dict[str, Choice]:
    """No answer starts in a group because of its patients' scores. A doubtful one starts in none."""
    answers = dict(enumerate(anchor.answers.values))
    on_scale = {code: value for code, value in answers.items() if code in anchor.on_scale}
    is_binary = {anchor.answers.keys[code] for code in on_scale} == {0, 1} and not anchor.rated_twice
    changed = [
        value
        for value in on_scale.values()
        if is_binary and scope[1] != "deterioration" and category_keys([value]) == [1]
    ]
    left_out = [answers[code] for code in sorted(anchor.non_answers)]
    if draft.loaded("changed") and draft.loaded("digest") in ("", scored.table.digest):
        # The spec was made for these data, so whatever it does not name was left out on purpose.
        left_out = list(answers.values())
    named = category_keys([*(draft.loaded("changed") or []), *(draft.loaded("unchanged") or [])])
    starts = {
        "changed": changed,
        "unchanged": [value for value in on_scale.values() if value not in changed],
        "left out": [value for value in left_out if category_keys([value])[0] not in named],
    }
    return {name: draft.choice(name, scope, starts[name]) for name in _GROUPS}


def _order_form(held: Choice, scale: Anchor, more: DeltaGenerator) -> list[Any]:
    """The user's order, once it has every answer. The field is in plain view if nothing else gives the order."""
    codes = [code for code in range(len(scale.wordings)) if code not in scale.non_answers]
    values, unknown = [scale.answers.values[code] for code in codes], scale.in_order(codes) is None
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
        lacking = set(category_keys(values)) - set(category_keys(order))
        if order and lacking:
            st.warning(f"The order is used once it has every answer. It lacks {len(lacking)}.")
    return [] if lacking else order


def _tick_answers(anchored: Anchored, scored: Scored) -> None:
    changed, left_out, unplaced = anchored.group("changed"), anchored.group("left out"), anchored.unplaced
    answers, judged = anchored.anchor.answers, scored.selection.scores.value
    codes = np.where(scored.selection.scored, answers.codes[scored.selection.rows], -1)
    scale, unit = Scale.of(float(np.nanstd(judged)) or 1), "%" if scored.scoring.change_as == "percent" else ""

    def ticked(value: Any) -> Choice:
        unticked = "left out" if anchored.code(value) in anchored.anchor.non_answers else "unchanged"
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
    st.markdown(f":small[Which {what} count as {_COUNTS_AS[anchored.goal]}?]", help=help)
    with st.container(gap="xxsmall"):
        for value in anchored.values:
            own, colour = judged[codes == anchored.code(value)], "gray"
            if value in left_out or value in unplaced:
                detail, colour = "left out" if value in left_out else "in no group yet", "orange"
            elif len(own):
                detail = f"{'score' if anchored.goal == 'state' else 'change'} {scale(own.mean())}{unit}"
            else:
                detail = "no score"
            name = show.markdown(quoted(anchored.name(value)), quotes=False)
            fields.tick(ticked(value), f"**{name}** :small[:{colour}[(n={len(own):,}, {detail})]]")


def _no_change(draft: Draft, anchored: Anchored) -> Any:
    """Only the user's own choice enters the spec. What the wording gives is found again from the file."""
    others, evident = anchored.group("unchanged"), anchored.anchor.no_change
    if len(anchored.values) - len(anchored.anchor.non_answers) <= 2:
        draft.ignore("no_change")
        return None
    stated = fields.among(draft.choice("no_change", anchored.question), others)
    order = [code for code in map(anchored.code, anchored.values) if code in anchored.anchor.on_scale]
    if evident is None and anchored.anchor.in_order(order):
        evident = middle_beside_cut(order, [anchored.code(value) for value in anchored.group("changed")])
    default = next((value for value in others if anchored.code(value) == evident), None)
    shown = Choice(stated.key, lambda: default if stated.get() is None else stated.get(), stated.set)
    help = "The threshold for comparing two groups is measured from this answer."
    options = [value for value in anchored.values if value in others]
    fields.select(shown, "Which answer means no change?", options, help, anchored.name, empty="Not stated")
    return stated.get()


def _options(draft: Draft, anchored: Anchored) -> dict[str, Any]:
    values, name = anchored.values, anchored.name

    def leave_out(chosen: list[Any]) -> None:
        anchored.move([value for value in anchored.group("left out") if value not in chosen], "unchanged")
        anchored.move(chosen, "left out")

    left_out = Choice(anchored.groups["left out"].key, lambda: anchored.group("left out"), leave_out)
    help = "Such as don't know, or the worse answers if you compare with unchanged patients only. They are counted."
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
    for value in anchored.values:
        name_field(
            labels.part(value), f"Name for the answer {quoted(value)}", label_of(value, dict(anchored.anchor.labels))
        )
    return {value: text for value, text in _typed_labels(labels).items() if value in anchored.values}


def _typed_labels(labels: Choice) -> dict[Any, str]:
    return {value: plain(text).strip() for value, text in (labels.get() or {}).items() if plain(text).strip()}
