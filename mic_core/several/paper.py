"""A paper is stored as its parts: its scores, anchors, follow-ups and directions. `product.py` makes its specs."""

from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from mic_core.errors import plain
from mic_core.patients.visit_names import measure_name
from mic_core.several.parts import Fields, taken_apart
from mic_core.specs.frozen import thaw
from mic_core.specs.study import DIRECTIONS, StudySpec
from mic_core.tables.columns import category_keys
from mic_core.trial.visits import later_columns, visit_of

_WHAT_IS_MEASURED = ("baseline", "follow_up", "change", "score", "change_as", "anchor", "anchor_baseline")


class Combination(NamedTuple):
    """One result of a paper, by the numbers of its parts."""

    score: int = 0
    anchor: int = 0
    follow_up: int = 0
    direction: str = "improvement"


@dataclass
class MeasurePart:
    """A score or an anchor."""

    choices: Fields = field(default_factory=dict)
    """Those that hold at every follow-up and in both directions."""
    by_direction: dict[str, Fields] = field(default_factory=dict)
    """A score's threshold, or an anchor's cut."""
    columns: dict[int, list[str]] = field(default_factory=dict)
    """In a wide file: its columns at each follow-up. An empty list means that it was not measured there."""

    @property
    def size(self) -> int:
        """How many columns it has at one visit."""
        return len(self.choices.get("follow_up") or self.choices.get("score") or [None])

    def has_columns(self, follow_up: int) -> bool:
        """Whether a wide file has all of them at this follow-up."""
        return len(self.columns.get(follow_up, [])) == self.size


@dataclass
class AnchorPart(MeasurePart):
    """An answer is left out in both directions. Any other has to be placed in each, before its results are shown."""

    left_out: list[Any] = field(default_factory=list)

    @property
    def answers(self) -> list[Any]:
        """All that the user has placed."""
        in_groups = [answer for cut in self.by_direction.values() for answer in (*cut["changed"], *cut["unchanged"])]
        return list(dict.fromkeys([*in_groups, *self.left_out]))

    def cut(self, direction: str) -> Fields:
        """The spec's `changed`, `unchanged` and `minimal`. No answer is changed until the user has ticked one."""
        cut: Fields = self.by_direction.get(direction, {"changed": [], "unchanged": self.answers, "minimal": None})
        return cut | {"unchanged": without(cut["unchanged"], self.left_out)}


@dataclass
class FollowUp:
    """`visit` is its value in a long file's visit column, or a list of several."""

    visit: Any = None
    name: str = ""
    time_between: str = ""


@dataclass
class Kept:
    """A frozen copy of a result. Nothing is crossed or combined with it."""

    spec: StudySpec
    left_out: list[Any] = field(default_factory=list)
    """The anchor's answers that are in neither group on purpose. Any other is new to it."""


@dataclass
class WholePaper:
    """Its results are every combination of its parts that was not dropped. One result is a paper with one of each."""

    common: Fields = field(default_factory=dict)
    scores: dict[int, MeasurePart] = field(default_factory=dict)
    anchors: dict[int, AnchorPart] = field(default_factory=dict)
    follow_ups: dict[int, FollowUp] = field(default_factory=dict)
    directions: list[str] = field(default_factory=list)
    dropped: list[Combination] = field(default_factory=list)
    kept: list[Kept] = field(default_factory=list)

    @property
    def is_long(self) -> bool:
        """Whether the file has a row per visit."""
        return bool(self.common.get("reshaping"))

    @property
    def combinations(self) -> list[Combination]:
        """Those that were measured, whether or not they are dropped."""
        every = map(Combination._make, product(self.scores, self.anchors, self.follow_ups, self.directions))
        return list(filter(self._was_measured, every))

    def _was_measured(self, at: Combination) -> bool:
        if self.is_long:
            return self.follow_ups[at.follow_up].visit is not None
        return self.scores[at.score].has_columns(at.follow_up) and self.anchors[at.anchor].has_columns(at.follow_up)

    def describe(self, at: Combination, spec: StudySpec, left_out: list[Any]) -> None:
        """Take what the user says about one result as said about its parts. A part that is new joins the paper.

        `left_out` are the anchor's answers that the result has, and that are in neither of its groups.
        """
        score = self.scores.setdefault(at.score, MeasurePart())
        anchor = self.anchors.setdefault(at.anchor, AnchorPart())
        self.directions = [direction for direction in DIRECTIONS if direction in (*self.directions, at.direction)]
        common, of_score, of_anchor = taken_apart(spec)
        self.common |= common
        visit = thaw(spec.reshaping.get("follow_up"))
        name = spec.visit_names.get(plain(visit_of(spec)), "")
        self.follow_ups[at.follow_up] = FollowUp(visit, name, spec.time_between)

        if any(score.choices.get(name) != of_score[name] for name in ("higher_is_better", "change_as")):
            score.by_direction = {}
        _take(score, of_score, at.follow_up, [] if spec.reshaping else list(later_columns(spec)))
        score.by_direction[at.direction] = {"threshold": spec.threshold}

        before = anchor.choices
        if not _take(anchor, of_anchor, at.follow_up, [] if spec.reshaping else [spec.anchor]):
            anchor.left_out = []
        self._place_answers(anchor, at.direction, spec, left_out, before)

    def _place_answers(
        self, anchor: AnchorPart, direction: str, spec: StudySpec, left_out: list[Any], before: Fields
    ) -> None:
        """What was said of an answer that only other follow-ups have still holds."""
        here = [*spec.changed, *spec.unchanged, *left_out]
        elsewhere = without(anchor.answers, here) if len(self.follow_ups) > 1 else []
        # An answer that was left out in one direction stays so there when it counts in the other.
        still_out = elsewhere + list(spec.changed) if len(self.directions) > 1 else elsewhere
        cut = anchor.cut(direction)
        anchor.left_out = left_out + among(anchor.left_out, still_out)
        anchor.by_direction[direction] = {
            "changed": [*spec.changed, *among(cut["changed"], elsewhere)],
            "unchanged": [*spec.unchanged, *among(cut["unchanged"], elsewhere)],
            "minimal": cut["minimal"] if spec.minimal is None and cut["minimal"] in elsewhere else spec.minimal,
        }
        if spec.no_change is None and before.get("no_change") in elsewhere:
            anchor.choices["no_change"] = before["no_change"]
        anchor.choices["labels"] |= {key: name for key, name in before.get("labels", {}).items() if key in elsewhere}

    def twin_of(self, at: Combination, spec: StudySpec) -> tuple[str, int] | None:
        """Another part that the spec describes too, if there is one. It would count twice."""
        _, score, anchor = taken_apart(spec)
        later, visit = ([] if spec.reshaping else list(later_columns(spec))), thaw(spec.reshaping.get("follow_up"))
        for part, choices, columns in (("score", score, later), ("anchor", anchor, [spec.anchor] if later else [])):
            for number, other in self.parts(part).items():
                is_same = all(other.choices.get(name) == choices.get(name) for name in _WHAT_IS_MEASURED)
                if number != getattr(at, part) and is_same and other.columns.get(at.follow_up, []) == columns:
                    return part, number
        cells = self.scores.get(at.score, MeasurePart()).columns
        for number, other in self.follow_ups.items():
            if number != at.follow_up and (cells.get(number) == later if later else other.visit == visit):
                return "follow_up", number
        return None

    def is_in_use(self, follow_up: int) -> bool:
        """Whether anything is known to have been measured at it."""
        cells = (measure.columns.get(follow_up) for measure in (*self.scores.values(), *self.anchors.values()))
        return self.follow_ups[follow_up].visit is not None or any(cells)

    def can_do_without(self, follow_up: int) -> bool:
        """Whether another follow-up is in use."""
        return any(self.is_in_use(other) for other in self.follow_ups if other != follow_up)

    def given_name(self, part: str, number: int) -> str:
        """What the user calls a score, an anchor or a follow-up. It is empty if they have not named it."""
        if part == "follow_up":
            return self.follow_ups[number].name
        choices = self.parts(part)[number].choices
        return choices["instrument"] if part == "score" else choices["column_names"].get(choices["anchor"], "")

    def rename(self, part: str, number: int, name: str) -> None:
        """Set `given_name`."""
        if part == "follow_up":
            self.follow_ups[number].name = name
        elif part == "score":
            self.scores[number].choices["instrument"] = name
        else:
            choices = self.anchors[number].choices
            choices["column_names"] = {choices["anchor"]: name} if name else {}

    def remove(self, part: str, number: Any) -> None:
        """Take out a "score", an "anchor", a "follow_up" or a "direction", with all that was said about it."""
        measures = [*self.scores.values(), *self.anchors.values()]
        if part == "direction":
            self.directions.remove(number)
            for measure in measures:
                measure.by_direction.pop(number, None)
            for anchor in self.anchors.values():
                anchor.left_out = without(anchor.left_out, anchor.cut(self.directions[0])["changed"])
        else:
            del self.parts(part)[number]
        if part == "follow_up":
            for measure in measures:
                measure.columns.pop(number, None)
        self.dropped = [at for at in self.dropped if getattr(at, part) != number]

    def parts(self, part: str) -> dict[int, Any]:
        """The scores, the anchors or the follow-ups, by the name that a `Combination` has for one."""
        return getattr(self, f"{part}s")

    def new_number(self, part: str) -> int:
        """For one more score, anchor or follow-up."""
        return max(self.parts(part), default=-1) + 1


def _take(part: MeasurePart, choices: Fields, follow_up: int, columns: list[str]) -> bool:
    """Whether it is still the same measure. If not, what was said about it elsewhere goes with the old one."""
    is_same = _identity(choices, columns) == _identity(part.choices, part.columns.get(follow_up) or columns)
    if not is_same:
        part.columns, part.by_direction = {}, {}
    part.choices, part.columns[follow_up] = choices, columns
    return is_same


def _identity(choices: Fields, columns: list[str]) -> list[Any]:
    """A score with a baseline goes by that. Anything else goes by its later columns, whichever their visit."""
    later = [choices.get(name) for name in ("change", "score", "anchor", "anchor_baseline")]
    return choices.get("baseline") or [*later, *(measure_name(str(column)) for column in columns)]


def without(answers: list[Any], others: list[Any]) -> list[Any]:
    """The answers that are not among the others. Case and spacing make no difference."""
    keys = category_keys(others)
    return [answer for answer, key in zip(answers, category_keys(answers), strict=True) if key not in keys]


def among(answers: list[Any], others: list[Any]) -> list[Any]:
    """The answers that are among the others."""
    return without(answers, without(answers, others))
