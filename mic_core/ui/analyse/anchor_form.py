"""Analyse a study: the anchor, and the group of each of its answers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from mic_core.errors import InputError, Remedy, plain, quoted
from mic_core.mic.answers import Answer, list_answers
from mic_core.tables.columns import category_column, category_keys
from mic_core.tables.suggest import likely_anchor
from mic_core.ui import fields, show
from mic_core.ui.draft import Choice, Draft
from mic_core.ui.keys import key_for
from mic_core.ui.layout_form import require_columns
from mic_core.ui.questions import Unfinished
from mic_core.ui.score_form import Scored
from mic_core.words.numbers import Scale, count_of
from mic_core.words.terms import answer_name

_COUNTS_AS = {
    "improvement": "an important improvement",
    "deterioration": "an important deterioration",
    "state": "an acceptable state",
}


@dataclass(frozen=True, eq=False)
class Anchored:
    anchor: str
    question: str
    """What the anchor asks, whichever the visit."""
    goal: str
    answers: list[Answer]
    groups: dict[str, Choice]
    """The answers that are "changed", "unchanged" and "left out"."""
    name: Callable[[Any], str]

    def group(self, name: str) -> list[Any]:
        """Those of its answers that the file holds."""
        values = {answer.key: answer.value for answer in self.answers}
        return [values[key] for key in category_keys(self.groups[name].get() or []) if key in values]

    def move(self, values: list[Any], to: str) -> None:
        moved = set(category_keys(values))
        joined = [answer.value for answer in self.answers if answer.key in moved or answer.value in self.group(to)]
        for name, choice in self.groups.items():
            others = [value for value in choice.get() or [] if category_keys([value])[0] not in moved]
            choice.set(joined if name == to else others)

    @property
    def new(self) -> list[Answer]:
        """The answers that are in no group, because the file did not have them when the groups were made."""
        placed = [value for name in self.groups for value in self.group(name)]
        return [answer for answer in self.answers if answer.value not in placed]

    @property
    def fields(self) -> dict[str, Any]:
        direction = {} if self.goal == "state" else {"direction": self.goal}
        return {"anchor": self.anchor, **{name: self.group(name) for name in ("changed", "unchanged")}, **direction}

    def check(self) -> None:
        counts_as = _COUNTS_AS[self.goal]
        if self.new:
            value = self.new[0].value
            name = quoted(self.name(value))
            answers = (
                ("changed", f"Yes, {name} counts", f"These patients have {counts_as}."),
                ("unchanged", f"No, {name} does not count", "These patients join the comparison group."),
                ("left out", f"Leave out those who answered {name}", "They are counted, and not analysed."),
            )
            raise InputError(
                f"The answer {name} of {quoted(self.anchor)} is in neither of your groups. "
                f"Does it count as {counts_as}?",
                remedies=[Remedy(label, help, {group: [value]}) for group, label, help in answers],
            )
        if not self.group("changed"):
            raise Unfinished(f"Tick the answers that count as {counts_as}.")


def anchor_form(draft: Draft, scored: Scored, goal: str) -> Anchored:
    table, anchor = scored.table, _anchor(draft, scored, goal == "state")
    question = scored.layout.measure(anchor)
    gaps = scored.upload.missing.get(anchor, [])
    column = category_column(table.frame, anchor, missing=gaps)
    values = np.full(len(table.frame), np.nan)
    values[scored.rows] = np.where(scored.selection.scored, scored.selection.scores.value, np.nan)
    in_file = table.value_labels.get(anchor, {})
    answers = list_answers(anchor, column, values, in_file, one_is_changed=goal != "deterioration")
    labels = in_file | _typed_labels(draft.choice("labels", question))

    starts = {name: [a.value for a in answers if a.start == name] for name in ("changed", "unchanged", "left out")}
    if draft.loaded("changed") and draft.loaded("digest") in ("", table.digest):
        # The spec was made for these data, so whatever it does not name was left out on purpose.
        starts["left out"] = [answer.value for answer in answers]
    if named := set(category_keys([*(draft.loaded("changed") or []), *(draft.loaded("unchanged") or [])])):
        starts["left out"] = [value for value in starts["left out"] if category_keys([value])[0] not in named]
    groups = {name: draft.choice(name, (question, goal), start) for name, start in starts.items()}
    anchored = Anchored(anchor, question, goal, answers, groups, partial(answer_name, labels=labels))
    _tick_answers(anchored, Scale.of(float(np.nanstd(values)) or 1), scored.scoring.change_as)
    return anchored


def _anchor(draft: Draft, scored: Scored, is_state: bool) -> str:
    """The suggestion follows the score until the user picks an anchor."""
    scoring, likely = scored.scoring, scored.likely
    later = list(scoring.follow_up or scoring.columns)
    candidates = [
        name for name in (likely.state_anchors if is_state else likely.anchors) if name not in scoring.columns
    ]
    picked = draft.choice("anchor", (is_state, bool(scored.layout.reshaping)))
    suggested = draft.choice("suggested anchor", (is_state, *later), likely_anchor(candidates, later)).get()
    help = f"The question on which patients rated their own {'present state' if is_state else 'change'}, at follow-up."
    names = [name for name in likely.columns if name not in scoring.columns]
    shown = Choice(picked.key, lambda: picked.get() or suggested, picked.set)
    if (anchor := fields.column(shown, "Anchor", scored.table, names, help)) is None:
        raise Unfinished(f"Choose the anchor. {help}")
    require_columns(scored.table, [anchor])
    if suggested in names and likely_anchor([anchor, suggested], later) != anchor:
        st.warning(show.markdown(f"By its name, {quoted(suggested)} is the anchor for this score."))
    return anchor


def _tick_answers(anchored: Anchored, scale: Scale, change_as: str) -> None:
    changed, left_out, new = anchored.group("changed"), anchored.group("left out"), anchored.new
    mean, unit = "mean score" if anchored.goal == "state" else "mean change", "%" if change_as == "percent" else ""

    def ticked(answer: Answer) -> Choice:
        return Choice(
            f"{anchored.groups['changed'].key} {key_for(answer.key)}",
            lambda: answer.value in changed,
            lambda on: anchored.move(
                [answer.value], "changed" if on else "left out" if answer.outside else "unchanged"
            ),
        )

    help = (
        "This is your judgement. The other answers are the comparison group. More about the anchor can leave some out."
    )
    st.markdown(f":small[Which answers count as {_COUNTS_AS[anchored.goal]}?]", help=help)
    with st.container(gap="xxsmall"):
        for answer in anchored.answers:
            detail = f"{mean} {scale(answer.mean)}{unit}" if answer.count else "no score"
            detail = "left out" if answer.value in left_out else "in no group yet" if answer in new else detail
            name = show.markdown(quoted(anchored.name(answer.value)), quotes=False)
            fields.tick(ticked(answer), f"**{name}** :small[:gray[({count_of(answer.count, 'patient')}, {detail})]]")


def answer_options(draft: Draft, anchored: Anchored) -> dict[str, Any]:
    values, name = [answer.value for answer in anchored.answers], anchored.name

    def leave_out(chosen: list[Any]) -> None:
        anchored.move([value for value in anchored.group("left out") if value not in chosen], "unchanged")
        anchored.move(chosen, "left out")

    left_out = Choice(anchored.groups["left out"].key, lambda: anchored.group("left out"), leave_out)
    help = "Such as don't know, or the worse answers if you compare with unchanged patients only. They are counted."
    fields.several(left_out, "Answers to leave out", values, help, name, empty="None")
    help = "From 0 to 1: how much of the rating is signal. Real anchors have about 0.3 to 0.7. Empty if unknown."
    reliability = draft.choice("anchor_reliability", anchored.question)
    own = {"anchor_reliability": fields.number(reliability, "Anchor reliability", help, placeholder="Unknown")}
    if anchored.goal != "state":
        for field, group, label, help in (
            ("minimal", "changed", "The minimal answer", "Such as a little better. Its mean change is reported."),
            ("no_change", "unchanged", "The answer for no change", "The minimal answer is compared with it."),
        ):
            choice = fields.among(draft.choice(field, (anchored.question, anchored.goal)), anchored.group(group))
            own[field] = fields.select(choice, label, anchored.group(group), help, name, empty="The one beside the cut")
    labels = draft.choice("labels", anchored.question)
    for value in values:
        if not isinstance(value, str) or value in (labels.get() or {}):
            label = show.markdown(f"Name for the answer {quoted(value)}")
            fields.text(labels.part(value), label, "Sentences and legends use it, such as much better.", max_chars=60)
    return own | {"labels": {value: text for value, text in _typed_labels(labels).items() if value in values}}


def _typed_labels(labels: Choice) -> dict[Any, str]:
    return {value: plain(text).strip() for value, text in (labels.get() or {}).items() if plain(text).strip()}
