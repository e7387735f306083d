"""Whatever path a visitor takes, their paper equals that of someone who enters only its final parts, in another order.

Each walk keeps its own account of the parts, and never reads that back from the page.
"""

import random
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import product

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.reports.text import plain_text
from tests.ui.analysing import csv
from tests.ui.papers import drop, open_part, saved_specs, show_all

VISITS = ("Week 6", "Week 24")
HIGHER_IS_BETTER = {"pain": False, "mood": True, "gait": True}
ANSWERS = ["Much worse", "A little worse", "No change", "A little better", "Much better"]
TICKED = {"improvement": ANSWERS[3:], "deterioration": ANSWERS[:2]}
ANCHORS = ("rating", "overall")


def make_table(is_long, *, corrected):
    """Pain has the code 999 at every follow-up."""
    rng, n = np.random.default_rng(1), 120
    level = rng.normal(50, 9, n)
    rows = {}
    for visit in ("Baseline", *VISITS):
        gain = rng.normal(3, 11, n) * (visit != "Baseline")
        rows[visit] = {
            name: level + (gain if is_higher else -gain) + rng.normal(0, 3, n)
            for name, is_higher in HIGHER_IS_BETTER.items()
        }
        if visit != "Baseline":
            rows[visit]["pain"][5:8] = 999
            for name in ANCHORS:
                rows[visit][name] = np.array(ANSWERS)[np.digitize(gain + rng.normal(0, 4, n), [-12, -4, 4, 12])]
    rows[VISITS[0]]["mood"][:2] += 3 * corrected
    people = pd.DataFrame({"id": range(n), "sex": np.resize(["F", "M"], n)})
    if is_long:
        return pd.concat([people.assign(visit=visit, **columns) for visit, columns in rows.items()]).round()
    return people.assign(**{f"{name} {visit}": rows[visit][name] for visit in rows for name in rows[visit]}).round()


@dataclass
class Parts:
    """Each score and anchor has what was typed for it, by the field's label."""

    scores: dict = field(default_factory=lambda: {"pain": {}})
    anchors: dict = field(default_factory=lambda: {"rating": {}})
    visits: list = field(default_factory=lambda: [VISITS[0]])
    directions: list = field(default_factory=lambda: ["improvement"])
    common: dict = field(default_factory=dict)
    dropped: set = field(default_factory=set)
    kept: list = field(default_factory=list)

    @property
    def combinations(self):
        return list(product(self.scores, self.anchors, self.visits, self.directions))


class Visitor:
    """Enters parts on a page. A name that they give a part starts with the name of its column."""

    def __init__(self, page, is_long, data):
        self.page, self.is_long = page.upload(data), is_long

    def column(self, name, visit):
        return f"{name} ({visit})" if self.is_long else f"{name} {visit}"

    @property
    def visit(self):
        if self.is_long:
            return self.page.widget("Follow-up visit").value[0]
        chosen = self.page.widget("Follow-up score").value
        return next(visit for visit in VISITS if chosen.endswith(visit))

    @property
    def has_several(self):
        return any(switch.label == "Score in the form" for switch in self.page.app.segmented_control)

    def open(self, kind, name):
        if self.has_several:
            open_part(self.page, kind, name)

    def start(self, score, anchor, visit, direction):
        if self.is_long:
            self.page.enter("Baseline visit", ["Baseline"]).set("Follow-up visit", [visit])
        self.page.set("Find the threshold for", direction)
        self.describe_score(score, visit)
        self.page.set("Anchor", self.column(anchor, visit)).tick(*TICKED[direction])
        self.page.set("Resamples", 500)

    def describe_score(self, score, visit):
        self.page.set("Baseline score", self.column(score, "Baseline"))
        self.page.set("Follow-up score", self.column(score, visit)).set("Which way is better", HIGHER_IS_BETTER[score])
        if score == "pain":
            self.page.click("Treat")

    def add_score(self, score):
        visit = self.visit
        self.page.click("Add a score")
        self.describe_score(score, visit)

    def add_anchor(self, anchor, directions):
        if len(directions) > 1:
            self.open("Direction", directions[0])
        visit = self.visit
        self.page.click("Add an anchor").set("Anchor", self.column(anchor, visit)).tick(*TICKED[directions[0]])
        for direction in directions[1:]:
            self.open("Direction", direction)
            self.page.tick(*TICKED[direction])

    def add_visit(self, visit, score):
        self.page.click("Add a follow-up")
        if self.is_long:
            self.page.set("Visit of New", [visit])
        else:
            cells = (box for box in self.page.app.selectbox if box.label.endswith("at New follow-up"))
            next(cell for cell in cells if cell.label.startswith(score)).set_value(self.column(score, visit))
            self.page.run()

    def add_direction(self, direction, anchors):
        self.open("Anchor", anchors[0])
        self.page.click("Add the other direction").tick(*TICKED[direction])
        for anchor in anchors[1:]:
            self.open("Anchor", anchor)
            self.page.tick(*TICKED[direction])

    def type(self, kind, part, label, value):
        if kind:
            self.open(kind, part)
        if label.startswith("Name of this") and not self.has_several:
            label = "Name of the instrument" if kind == "Score" else f"Name of “` {part}"
        self.page.set(label, value)

    def drop(self, parts):
        if len(parts.combinations) > 1:
            options = show_all(self.page).widget("Dropped results").options
            varying = [True, True, len(parts.visits) > 1, len(parts.directions) > 1]
            words = [[word for word, varies in zip(at, varying, strict=True) if varies] for at in parts.dropped]
            drop(self.page, *(name for name in options if any(all(w in name for w in one) for one in words)))


def in_any_order(specs):
    """The order in which a spec lists the answers of a group means nothing."""
    return [spec.replace(changed=sorted(spec.changed), unchanged=sorted(spec.unchanged)) for spec in specs]


class Walk:
    def __init__(self, visit, is_long, seed):
        self.new_page, self.is_long, self.random = lambda: visit("analyse"), is_long, random.Random(seed)
        self.parts, self.corrected, self.saved, self.before_loading, self.steps = Parts(), False, None, None, []
        self.visitor = Visitor(self.new_page(), is_long, self.data)
        self.visitor.start(*self.parts.combinations[0])
        self.page = self.visitor.page

    @property
    def data(self):
        return csv(make_table(self.is_long, corrected=self.corrected))

    def add(self):
        parts, visitor = self.parts, self.visitor
        every = [*HIGHER_IS_BETTER, *ANCHORS, *VISITS, *TICKED]
        used = [*parts.scores, *parts.anchors, *parts.visits, *parts.directions]
        new = self.random.choice([name for name in every if name not in used] or [None])
        if new in HIGHER_IS_BETTER:
            visitor.add_score(new)
            parts.scores[new] = {}
        elif new in ANCHORS:
            visitor.add_anchor(new, parts.directions)
            parts.anchors[new] = {}
        elif new in VISITS:
            visitor.add_visit(new, next(iter(parts.scores)))
            parts.visits.append(new)
        elif new in TICKED:
            visitor.add_direction(new, list(parts.anchors))
            parts.directions.append(new)

    def edit(self):
        score, anchor = self.random.choice(list(self.parts.scores)), self.random.choice(list(self.parts.anchors))
        number = len(self.steps)
        kind, part, typed, label, value = self.random.choice(
            [
                ("Score", score, self.parts.scores[score], "Score reliability", self.random.choice(["0.8", "0.9"])),
                ("Score", score, self.parts.scores[score], "Name of this score", f"{score} scale {number}"),
                ("Anchor", anchor, self.parts.anchors[anchor], "Name of this anchor", f"{anchor} item {number}"),
                ("Anchor", anchor, self.parts.anchors[anchor], "The anchor's question", f"Question {number}"),
                ("Anchor", anchor, self.parts.anchors[anchor], "Answers to leave out", ["No change"]),
                ("", "", self.parts.common, "Seed", str(number)),
            ]
        )
        self.visitor.type(kind, part, label, value)
        typed[label] = value

    def remove(self):
        parts = self.parts
        lists = {"Score": parts.scores, "Anchor": parts.anchors, "Follow-up": parts.visits}
        lists["Direction"] = parts.directions
        if choices := [(kind, name) for kind, names in lists.items() if len(names) > 1 for name in names]:
            kind, name = self.random.choice(choices)
            self.visitor.open(kind, name)
            self.page.click(f"Remove this {kind.lower()}")
            lists[kind].remove(name) if isinstance(lists[kind], list) else lists[kind].pop(name)
            parts.dropped = {at for at in parts.dropped if name not in at}
            if len(parts.combinations) == 1:
                parts.dropped = set()

    def drop(self):
        if len(self.parts.combinations) > 2:
            self.parts.dropped = {self.random.choice(self.parts.combinations)}
            self.visitor.drop(self.parts)

    def keep(self):
        """A copy with a filter that the paper then loses again."""
        if self.parts.kept or self.parts.dropped:
            return
        self.visitor.open("Score", next(iter(self.parts.scores)))
        sex = next(name for name in self.page.widget("Only patients where").options if name.startswith("sex"))
        self.page.set("Only patients where", [sex]).set("“", ["F"]).click("Keep this result")
        self.page.set("Only patients where", [])
        self.parts.kept = [spec for spec in saved_specs(self.page) if spec.label]
        assert len(self.parts.kept) == 1

    def corrected_file(self):
        self.corrected, self.before_loading = not self.corrected, None
        self.page.upload(self.data)

    def save_or_load(self):
        if self.saved is None:
            self.saved = self.page.offered_file("Save choices"), deepcopy(self.parts)
        else:
            if "only in its number" in self.page.load(self.saved[0]).text:
                self.page.click("Keep “")
            self.before_loading, self.parts, self.saved = self.parts, self.saved[1], None

    def undo(self):
        if self.before_loading is not None:
            self.page.click("Back to my earlier choices")
            self.parts, self.before_loading = self.before_loading, None

    def step(self, name=None):
        moves = ["add"] * 4 + ["edit"] * 3 + ["save_or_load"] * 2 + ["remove", "drop", "keep", "corrected_file", "undo"]
        self.steps.append(name or self.random.choice(moves))
        getattr(self, self.steps[-1])()

    def newcomer(self):
        parts, visitor = self.parts, Visitor(self.new_page(), self.is_long, self.data)
        lists = (parts.scores, parts.anchors, parts.visits, parts.directions)
        scores, anchors, visits, directions = (list(names)[::-1] for names in lists)
        visitor.start(scores[0], anchors[0], visits[0], directions[0])
        for visit in visits[1:]:
            visitor.add_visit(visit, scores[0])
        for anchor in anchors[1:]:
            visitor.add_anchor(anchor, directions[:1])
        for score in scores[1:]:
            visitor.add_score(score)
        for direction in directions[1:]:
            visitor.add_direction(direction, anchors)
        for kind, typed_by_part in (("Anchor", parts.anchors), ("Score", parts.scores), ("", {"": parts.common})):
            for part, typed in typed_by_part.items():
                for label, value in typed.items():
                    visitor.type(kind, part, label, value)
        visitor.drop(parts)
        return visitor.page

    def check(self):
        parts, newcomer = self.parts, self.newcomer()
        if len(parts.combinations) > 1:
            show_all(self.page)
        specs = saved_specs(self.page)
        own = [spec for spec in specs if not spec.label]
        assert len(own) == len(parts.combinations) - len(parts.dropped), self.steps
        assert in_any_order(own) == in_any_order(saved_specs(newcomer)), self.steps
        assert [spec for spec in specs if spec.label] == parts.kept, self.steps
        assert "is lacking" not in self.page.text, self.steps
        if parts.kept:
            with_kept, alone = (mc.run(some, self.data).combined for some in (specs, own))
            pd.testing.assert_frame_equal(with_kept.query("label == ''")[alone.columns].reset_index(drop=True), alone)
        else:
            slot = "report of all results" if len(parts.combinations) > 1 else "study report"
            pages = (self.page, newcomer)
            reports = [plain_text(page.app.session_state["remembered"][slot][1].document()) for page in pages]
            assert (self.page.answer, reports[0]) == (newcomer.answer, reports[1]), self.steps


WALKS = {
    False: ["add", "keep", "edit", "save_or_load", "add", "remove", "save_or_load", "undo"],
    True: ["add", "add", "edit", "drop", "corrected_file", "save_or_load", "edit", "save_or_load"],
}
"""Between them they make every kind of move. The seed picks what each move is made on."""


@pytest.mark.parametrize("is_long", [False, True], ids=["wide", "long"])
def test_any_path_gives_the_paper_of_its_final_parts(visit, is_long):
    walk = Walk(visit, is_long, seed=3)
    for move in WALKS[is_long]:
        walk.step(move)
        walk.check()
