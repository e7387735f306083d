"""Whatever path a visitor takes, their result and report equal those of someone who makes only the final choices.

Each walk keeps its own account of what every choice belongs to, and never reads that back from the page.
"""

import random
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pytest

from mic_core.reports.text import plain_text
from tests.ui.analysing import chosen, csv

VISITS = ("Week 6", "Week 24")
HIGHER_IS_BETTER = {"pain": False, "mood": True}
EXAMPLES = {"analyse": "Back pain example", "responders": "Example trial"}


def make_table(seed, is_long, *, corrected=False):
    rng, n = np.random.default_rng(seed), 70
    level = rng.normal(50, 9, n)
    rows = {"Baseline": {"pain": level + rng.normal(0, 3, n), "mood": 100 - level + rng.normal(0, 3, n)}}
    for visit in VISITS:
        gain = rng.normal(7, 9, n)
        rows[visit] = {
            "pain": level - gain + rng.normal(0, 3, n),
            "mood": 100 - level + gain + rng.normal(0, 3, n),
            "rating": pd.cut(gain + rng.normal(0, 4, n), [-99, 0, 8, 99], labels=["Worse", "Same", "Better"]),
            "acceptable": (level - gain + rng.normal(0, 5, n) < 44).astype(int),
        }
    rows[VISITS[0]]["pain"][:2] += 3 * corrected
    people = pd.DataFrame({"id": range(n), "arm": np.resize(["Placebo", "Drug"], n)})
    if is_long:
        return pd.concat([people.assign(visit=visit, **columns) for visit, columns in rows.items()]).round()
    return people.assign(**{f"{name} {visit}": rows[visit][name] for visit in rows for name in rows[visit]}).round()


@dataclass
class Choices:
    """Those for one study. `typed` holds each value by its field's label and by the thing that it belongs to."""

    score: str = "pain"
    visit: str = VISITS[-1]
    is_state: bool = False
    typed: dict = field(default_factory=dict)

    def owners(self, page_name):
        """The fields that are on the page, and what each belongs to."""
        owners = dict.fromkeys(["Which way is better", "Name of the instrument"], self.score)
        if page_name == "responders":
            return owners | {"Threshold": (self.score, self.is_state)}
        owners |= {"Score reliability": self.score, "The anchor's question": self.is_state}
        return owners if self.is_state else owners | {"Time between the visits": self.visit, "**Better": "rating"}

    def in_force(self, page_name):
        return {key: self.typed[key] for key in self.owners(page_name).items() if key in self.typed}


class Walk:
    def __init__(self, visit, page_name, is_long, seed):
        self.new_visitor, self.page_name, self.is_long = lambda: visit(page_name), page_name, is_long
        self.random, self.page = random.Random(seed), self.new_visitor()
        self.study, self.corrected, self.by_study = 0, False, {0: Choices()}
        self.saved = self.before_loading = None
        self.steps = []
        self.start(self.page.upload(self.data))
        self.finish()

    @property
    def data(self):
        return csv(make_table(self.study, self.is_long, corrected=self.corrected))

    @property
    def choices(self):
        return self.by_study[self.study]

    def column(self, visit):
        return f"{self.choices.score} ({visit})" if self.is_long else f"{self.choices.score} {visit}"

    def start(self, page):
        if self.is_long:
            page.enter("Baseline visit", ["Baseline"])
        return self.show_columns(page)

    def show_columns(self, page):
        """Bring the kind of result, the visit and the score's columns into line, as a user would."""
        choices = self.choices
        wanted = {"A response is": choices.is_state}
        if self.page_name == "analyse":
            wanted = {"Find the threshold for": "state" if choices.is_state else "improvement"}
        if self.is_long:
            wanted["Follow-up visit"] = [choices.visit]
        if choices.is_state:
            wanted["Score"] = self.column(choices.visit)
        else:
            wanted |= {"Baseline score": self.column("Baseline"), "Follow-up score": self.column(choices.visit)}
        if self.page_name == "analyse":
            anchor = "acceptable" if choices.is_state else "rating"
            wanted["Anchor"] = self.column(choices.visit).replace(choices.score, anchor)
        for label, value in wanted.items():
            if "only in its number" in page.text:
                page.click("Keep “")
            if page.widget(label).value != value:
                page.set(label, value)
        return page

    def type(self, label):
        values = {
            "Which way is better": [HIGHER_IS_BETTER[self.choices.score]],
            "**Better": [True],
            "Score reliability": ["0.8", "0.9", ""],
            "Threshold": ["45", "52"] if self.choices.is_state else ["5", "9"],
        }
        value = self.random.choice(values.get(label, [f"Text {len(self.steps)}"]))
        self.page.set(label, value)
        self.choices.typed[label, self.choices.owners(self.page_name)[label]] = value

    def finish(self):
        """Answer what a result needs, unless it has been answered."""
        for label, owner in self.choices.owners(self.page_name).items():
            if label in ("Which way is better", "**Better", "Threshold") and (label, owner) not in self.choices.typed:
                assert not self.page.answer, f"An answer without {label} after {self.steps}"
                self.type(label)

    def edit(self):
        self.type(self.random.choice(list(self.choices.owners(self.page_name))))

    def other_score(self):
        self.choices.score = "mood" if self.choices.score == "pain" else "pain"

    def other_visit(self):
        self.choices.visit = VISITS[1 - VISITS.index(self.choices.visit)]

    def other_kind(self):
        self.choices.is_state = not self.choices.is_state

    def corrected_file(self):
        self.corrected = not self.corrected
        self.page.upload(self.data)
        self.before_loading = None

    def other_study(self):
        self.study, self.before_loading = 1 - self.study, None
        self.page.upload(self.data)
        if self.study not in self.by_study:
            self.by_study[self.study] = Choices()
            self.start(self.page.click("It is another study"))

    def example_and_back(self):
        self.page.click(EXAMPLES[self.page_name]).click("Back to “")
        self.before_loading = None

    def save_or_load(self):
        if self.saved is None:
            final = replace(self.choices, typed=self.choices.in_force(self.page_name))
            self.saved = self.page.download("Save choices"), final
        else:
            self.page.load(self.saved[0])
            self.before_loading = self.choices
            self.by_study[self.study], self.saved = self.saved[1], None

    def undo_or_edit(self):
        if self.before_loading is None:
            return self.edit()
        self.page.click("Back to my earlier choices")
        self.by_study[self.study], self.before_loading = self.before_loading, None

    def step(self):
        moves = [self.other_score, self.other_visit, self.other_kind, self.corrected_file, self.other_study]
        moves += [self.example_and_back, *[self.edit, self.save_or_load, self.undo_or_edit] * 2]
        move = self.random.choice(moves)
        self.steps.append(move.__name__)
        move()
        self.show_columns(self.page)
        self.finish()

    def newcomer(self):
        page = self.start(self.new_visitor().upload(self.data))
        final = {label: value for (label, _), value in self.choices.in_force(self.page_name).items()}
        page.set("Which way is better", final.pop("Which way is better"))
        for label, value in final.items():
            page.enter(label, value)
        return page.run()


def outcome(page):
    """The answer, and all the text of the report that the page would download."""
    remembered = page.app.session_state["remembered"]
    _, report = remembered.get("study report") or remembered["trial report"]
    return page.answer, plain_text(report.document())


@pytest.mark.parametrize("seed", range(1))
@pytest.mark.parametrize("is_long", [False, True])
@pytest.mark.parametrize("page_name", EXAMPLES)
def test_a_result_depends_on_the_final_choices_alone(visit, page_name, is_long, seed):
    walk = Walk(visit, page_name, is_long, f"{page_name} {is_long} {seed}")
    for _ in range(10):
        walk.step()
        assert walk.page.answer, (walk.steps, walk.page.text)
        assert outcome(walk.page) == outcome(walk.newcomer()), walk.steps


def test_the_time_between_visits_belongs_to_the_visits(visit):
    page = visit("analyse").upload(csv(make_table(0, is_long=True)))
    page.set("Baseline visit", ["Baseline"]).set("Follow-up visit", ["Week 24"]).click("“` pain")
    page.set("Time between", "24 weeks")
    assert page.set("Baseline score", "mood (Baseline)").widget("Time between").value == "24 weeks"
    assert page.set("Follow-up visit", ["Week 6"]).widget("Time between").value == ""
    assert page.set("Follow-up visit", ["Week 24"]).widget("Time between").value == "24 weeks"


def test_a_state_keeps_what_was_said_about_its_score(visit):
    table = make_table(0, is_long=False).rename(columns={"pain Baseline": "pk1", "pain Week 24": "pk5"})
    page = visit("analyse").upload(csv(table)).set("Baseline score", "pk1").set("Follow-up score", "pk5")
    page.set("Anchor", "rating Week 24").set("Which way is better", False).set("Lowest possible", "0").set(
        "Highest possible", "100"
    )
    page.set("Score reliability", "0.8").set("Find the threshold for", "state")
    spec = chosen(page.set("Anchor", "rating Week 24").tick("Better"))
    assert (spec.score, spec.higher_is_better, spec.scale, spec.score_reliability) == (("pk5",), False, (0, 100), 0.8)


def test_ticks_and_directions_stay_with_their_value_column(visit):
    wide = make_table(0, is_long=True)
    wide["rating"] = wide["rating"].map({"Worse": 1, "Same": 2, "Better": 3}).astype(float)
    long = wide.melt(["id", "visit"], ["pain", "rating"], "param", "aval").dropna()
    long["turned"] = np.where(long["param"] == "rating", 4, 100) - long["aval"]
    page = visit("analyse").upload(csv(long)).set("Baseline visit", ["Baseline"]).set("Follow-up visit", ["Week 6"])
    answer = page.click("“param” names the measure").set("Which way is better", False).tick("3").answer
    page.set("Value column", "turned")
    assert answer and page.widget("Which way is better").value is None
    assert not any(box.value for box in page.app.checkbox)
    assert page.set("Value column", "aval").answer == answer


def test_visits_keep_their_names_and_the_users_order(visit):
    names = {"Week 6": "Après", "Week 24": "Mois 12"}
    page = visit("responders").upload(csv(make_table(0, is_long=True).replace({"visit": names})))
    page.set("Baseline visit", ["Baseline"]).set("Follow-up visit", ["Mois 12"]).click("“` pain")
    page.set("Which way is better", False).set("Threshold", "5").set("Other follow-up visits", ["Après"])
    assert not page.answer and "Which came first?" in page.text
    page.click("“Après”")
    assert page.widget("Their order").value == ["Après", "Mois 12"] and page.answer.startswith("At “Mois 12”")
    assert [tab.label for tab in page.app.tabs] == ["At “Après”", "At “Mois 12”", "Methods", "Who is analysed"]
    assert page.set("Their order", ["Mois 12"]).answer.startswith("At “Après”")
    later = visit("responders").load(page.download("Save choices"))
    assert later.upload(csv(make_table(0, is_long=True).replace({"visit": names}))).answer == page.answer
    assert [tab.label for tab in later.app.tabs] == [tab.label for tab in page.app.tabs]


def test_any_numeric_column_can_be_a_further_visit(visit):
    table = make_table(0, is_long=False).assign(einde=lambda rows: rows["pain Week 24"] - 2)
    page = visit("responders").upload(csv(table)).click("“pain Baseline”").click("“pain Week 24”")
    page.set("Which way is better", False).set("Threshold", "5").set("Other follow-up visits", ["einde"])
    assert page.click("“pain Week 24”").answer.startswith("At “einde”")
