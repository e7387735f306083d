"""Whatever path led to a review, its page and report are those of a new visitor who loads the final table."""

import copy
import random
from dataclasses import dataclass, field, replace

import pandas as pd
import pytest

from mic_core.ui.review import whole_review
from tests.support import word_text
from tests.ui.walks import Reports, Typist, Undoable, seeds

STEPS = 14
HEADINGS = ["Author", "Yr", "MIC", "SD", "Spread", "% improved", "% deteriorated", "r"]
FILES = {
    "first.csv": [
        ("Smith", "2011", "15", "19", "21", "82", "11", "0.36"),
        ("Jones", "2014", "9", "16", "12", "54", "23", "0.45"),
        ("Okafor", "2019", "6", "11", "14", "35", "31", "0.52"),
    ],
    "second.csv": [
        ("Smith", "2020", "12", "17", "15", "71", "14", "0.41"),
        ("Lindqvist", "2016", "8", "13", "18", "62", "19", "0.48"),
    ],
}
CORRECTIONS = {"mic": ["7", "10"], "sd_change": ["20", "25"], "proportion": ["40%", "66%"]}


@dataclass
class Load:
    """One loading of a file, with what its headings are said to hold."""

    name: str
    has_year: bool = False
    sd: str = "SD"

    def cells(self, row, direction):
        file = dict(zip(HEADINGS, row, strict=True))
        return {
            "paper": f"{file['Author']} {file['Yr']}" if self.has_year else file["Author"],
            "mic": file["MIC"],
            "sd_change": file[self.sd],
            "proportion": file["% improved" if direction == "improvement" else "% deteriorated"] + "%",
            "correlation": file["r"],
        }


@dataclass
class Entry:
    load: Load | None = None
    row: tuple = ()
    typed: dict = field(default_factory=lambda: {"improvement": {}, "deterioration": {}})
    is_older: bool = False

    def as_read(self, direction):
        return self.load.cells(self.row, direction) if self.load else {}

    def cells(self, direction):
        return self.as_read(direction) | self.typed[direction]


@dataclass
class Review:
    """The test's own account of the choices. Every version of one review shares its `ways`."""

    ways: dict = field(default_factory=lambda: {"better": None, "direction": "improvement"})
    entries: list = field(default_factory=list)
    latest: Load | None = None

    def __bool__(self):
        return bool(self.shown)

    @property
    def shown(self):
        return [entry for entry in self.entries if not (entry.is_older and self.is_replaced(entry))]

    def is_replaced(self, entry):
        """By a row with the same author and, if either file is said to have years, the same year."""
        if entry.load is None:
            return False
        naming = 2 if entry.load.has_year or self.latest.has_year else 1
        return any(row[:naming] == entry.row[:naming] for row in FILES[self.latest.name])

    def next_version(self):
        new = copy.deepcopy(self)
        new.ways = self.ways
        return new


def csv(rows, headings=None):
    return pd.DataFrame(rows, columns=headings).to_csv(index=False).encode()


def open_review():
    return Typist("adjust", papers="A whole review")


class ReviewWalk:
    """Each step acts on the page, and makes the same change to the account."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.page = open_review()
        self.table = Undoable(Review())

    def step(self):
        review = self.table.now
        if not review and not self.table.earlier:
            steps = [self.load]
        elif review and review.ways["better"] is None:
            steps = [self.say_better, self.say_better, self.load]
        else:
            steps = [self.load, self.type_a_paper, self.say_better, self.turn, self.turn, self.leave]
            steps += [self.correct, self.correct, self.rename, self.delete, self.clear] if review else []
            steps += [self.change_year, self.change_sd] if review.latest else []
            steps += [self.undo, self.undo] if self.table.earlier else []
        step = self.random.choice(steps)
        step()
        return step.__name__

    def load(self):
        name = self.random.choice(list(FILES))
        self.page.upload(csv(FILES[name], HEADINGS), name)
        review = self.table.now.next_version()
        review.entries = review.shown
        for entry in review.entries:
            entry.is_older = True
        review.latest = replace(review.latest, name=name) if review.latest else Load(name)
        review.entries += [Entry(review.latest, row) for row in FILES[name]]
        self.table.replace(review)

    def type_a_paper(self):
        review = self.table.now
        cells = {"paper": self.new_name(), "mic": "5", "sd_change": "12", "proportion": "0.6", "correlation": "0.4"}
        self.page.type_in({len(review.shown): cells})
        review.entries.append(Entry(typed={"improvement": dict(cells), "deterioration": dict(cells)}))

    def new_name(self):
        return f"Paper {self.random.randrange(10**6)}"

    def correct(self):
        column = self.random.choice(list(CORRECTIONS))
        self.type_over(column, self.random.choice(CORRECTIONS[column]))

    def rename(self):
        self.type_over("paper", self.new_name())

    def type_over(self, column, text):
        review = self.table.now
        place = self.random.randrange(len(review.shown))
        self.page.type_in({place: {column: text}})
        entry = review.shown[place]
        is_directed = column == "proportion" and entry.load
        for direction in [review.ways["direction"]] if is_directed else entry.typed:
            entry.typed[direction][column] = text

    def delete(self):
        review = self.table.now.next_version()
        place = self.random.randrange(len(review.shown))
        self.page.delete_row(place)
        gone = review.shown[place]
        review.entries = [entry for entry in review.entries if entry is not gone]
        self.table.replace(review)

    def change_year(self):
        load = self.table.now.latest
        load.has_year = not load.has_year
        self.page.set("“Yr”", "year" if load.has_year else None)

    def change_sd(self):
        load = self.table.now.latest
        load.sd = "Spread" if load.sd == "SD" else "SD"
        self.page.set(f"“{load.sd}”", "sd_change")

    def say_better(self):
        ways = self.table.now.ways
        ways["better"] = self.random.choice([True, False])
        self.page.set("Which way is better", ways["better"])

    def turn(self):
        ways = self.table.now.ways
        ways["direction"] = "deterioration" if ways["direction"] == "improvement" else "improvement"
        self.page.set("The MICs are for", ways["direction"])

    def clear(self):
        self.page.click("Clear the table")
        self.table.replace(Review())

    def undo(self):
        self.page.click("Bring back")
        self.table.go_back()

    def leave(self):
        self.page.go("home").go("adjust")

    def new_visitor(self):
        review, page = self.table.now, open_review()
        if review:
            page.enter("Which way is better", review.ways["better"])
            page.enter("The MICs are for", review.ways["direction"])
            page.upload(csv([entry.cells(review.ways["direction"]) for entry in review.shown]))
        return page


@pytest.mark.usefixtures("visit")
@pytest.mark.parametrize("seed", seeds(0, 1, 2))
def test_a_review_is_that_of_a_new_visitor_after_every_step(seed, monkeypatch):
    reports, walk, path = Reports(monkeypatch, whole_review), ReviewWalk(seed), []
    for _ in range(STEPS):
        path.append(walk.step())
        walked = reports.on(walk.page)
        fresh = walk.new_visitor()
        assert walked == reports.on(fresh), path
        review = walk.table.now
        assert (walked is None) == (bool(review) and review.ways["better"] is None), path
    if walked:
        assert word_text(walk.page.download("Word report")) == word_text(fresh.download("Word report"))
