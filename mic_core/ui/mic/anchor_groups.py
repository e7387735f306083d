"""Analyse a study: the group of each of the anchor's answers, and the questions about those that may be no rating."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from mic_core.errors import InputError, Remedy, listed, quoted
from mic_core.mic.anchor.answers import Anchor, treat_as_missing
from mic_core.patients.suggest import MOST_ANCHOR_VALUES
from mic_core.reports.mic.terms import answer_name
from mic_core.several.paper import among, without
from mic_core.tables.columns import category_keys
from mic_core.ui.forms.draft import Choice, Draft
from mic_core.ui.forms.offers import Unfinished
from mic_core.ui.forms.score_form import Scored

COUNTS_AS = {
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
    ratings: Choice
    """The answers that the user has confirmed as points of the scale, where no order shows that they are."""

    @property
    def values(self) -> list[Any]:
        """The answers in their order if that is known, followed by those that have no place in it."""
        anchor = self.anchor
        answers, on_scale = sorted(anchor.on_scale | anchor.doubtful), sorted(anchor.on_scale)
        codes = anchor.in_order(answers) or (anchor.in_order(on_scale) or on_scale) + sorted(anchor.doubtful)
        codes += sorted(anchor.non_answers)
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
    def analysed(self) -> set[int]:
        """The codes of the answers that are in the changed group or the comparison group."""
        return self.anchor.codes_of(self.group("changed") + self.group("unchanged"))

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
        """Ask until no answer is analysed that may be no rating, and one answer counts as changed."""
        if self.unplaced:
            raise self._question_about(self.unplaced[0])
        if not self.group("changed"):
            raise Unfinished(f"Tick the answers that count as {COUNTS_AS[self.goal]}.")
        others = self.group("unchanged")
        has_order = self.anchor.in_order(sorted(self.analysed & self.anchor.on_scale)) is not None
        with_a_place = self.anchor.on_scale | self.anchor.non_answers if has_order else set()
        confirmed = self.anchor.codes_of(self.ratings.get() or [])
        if len(others) > 1 and self.anchor.codes_of(others) - with_a_place - confirmed:
            raise self._question_about_comparison_group(others)

    def _question_about(self, value: Any) -> InputError:
        column, code, counts_as = self.columns["anchor"], self.code(value), COUNTS_AS[self.goal]
        name = quoted(self.name(value))
        compared = {"unchanged": [value], "ratings": [value]}
        left_out: dict[str, Any] = {"left out": [value]}
        why, remedies = "is in neither of your groups", []
        if code in self.anchor.doubtful:
            why = "has no place among the other answers, so it may stand for a missing answer"
            remedies.append(treat_as_missing([column], value, self.name(value)))
            if self.anchor.in_order([*self.anchor.on_scale, code]):
                why = "may be an end of the scale, or a code for a missing answer"
                left_out["real"] = {column: [value]}
        remedies += [
            Remedy(f"Yes, {name} counts", f"These patients have {counts_as}.", {"changed": [value]}),
            Remedy(f"No, {name} does not count", "These patients join the comparison group.", compared),
            Remedy(f"Leave out those who answered {name}", "They are counted, and not analysed.", left_out),
        ]
        message = f"The answer {name} of {quoted(column)} {why}. Does it count as {counts_as}?"
        return InputError(message, remedies=remedies)

    def _question_about_comparison_group(self, others: list[Any]) -> InputError:
        column = self.columns["anchor"]
        names = listed((quoted(self.name(value)) for value in others), most=MOST_ANCHOR_VALUES)
        ratings = {"ratings": others + self.group("changed")}
        return InputError(
            f"The comparison group would be those who answered {names} in {quoted(column)}. Are these all ratings, or "
            "does one of them mean that the patient gave none?",
            remedies=[
                Remedy("They are all ratings", "Those that you do not tick are the comparison group.", ratings),
                *(treat_as_missing([column], value, self.name(value)) for value in others),
            ],
        )


def group_choices(draft: Draft, scored: Scored, anchor: Anchor, scope: tuple[Any, str]) -> dict[str, Choice]:
    """No answer starts in a group because of its patients' scores. A doubtful one starts in none."""
    answers = dict(enumerate(anchor.answers.values))
    on_scale = {code: value for code, value in answers.items() if code in anchor.on_scale}
    is_binary = {anchor.answers.keys[code] for code in on_scale} == {0, 1} and not anchor.rated_twice
    changed = [
        value
        for value in on_scale.values()
        if is_binary and scope[1] != "deterioration" and category_keys([value]) == [1]
    ]
    # An answer that was left out for another goal stays out.
    out_before = draft.choice("left out before", scope[0])
    left_out = among(list(answers.values()), [*(out_before.get() or []), *map(answers.get, anchor.non_answers)])
    changed = without(changed, left_out)
    starts = {"changed": changed, "unchanged": without(list(on_scale.values()), changed + left_out)}
    groups = {name: draft.choice(name, scope, start) for name, start in (starts | {"left out": left_out}).items()}
    out_before.set(groups["left out"].get())
    return groups
