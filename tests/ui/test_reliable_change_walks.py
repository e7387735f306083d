"""Whatever path led to an assessment, its page and report are those of a new visitor who makes the final choices."""

import copy
import hashlib
import random
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.ui.battery import result
from tests.support import word_text
from tests.ui.walks import Reports, Typist, Undoable, seeds

STEPS = 14
TESTS = ("memory", "speed")
CUTOFFS = (1.282, 1.645, 1.96)
SLIP = "140"
"""Nine SDs above the mean of memory, so it is questioned."""


def norms(reliability):
    shared = {"mean_1": "50", "sd_1": "10", "reliability": reliability}
    return {"memory": {"better": "higher", **shared}, "speed": {"better": "lower", **shared}}


def norms_file(reliability):
    return pd.DataFrame.from_dict(norms(reliability), "index").to_csv(index_label="test").encode()


class BatteryWalk:
    """Each step acts on the page, and makes the same change to the test's own account of the choices."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.page = Typist("reliable_change").upload(norms_file("0.5"))
        self.z = 1.645
        self.no_baseline = False

    def step(self):
        step = self.random.choice([*self.steps(), self.change_cutoff, self.change_baseline, self.leave])
        step()
        self.drop_needless_answers()
        return step.__name__

    def change_cutoff(self):
        self.z = self.random.choice(CUTOFFS)
        self.page.set("Interval", self.z)

    def change_baseline(self):
        self.no_baseline = not self.no_baseline
        self.page.set("They have", "No baseline" if self.no_baseline else "A baseline")

    def leave(self):
        self.page.go("home").go("reliable_change")

    def load_spec(self, reliability, **choices):
        self.z, self.no_baseline = self.random.choice(CUTOFFS), False
        self.page.load(mc.save_specs([mc.BatterySpec(tests=norms(reliability), z=self.z, **choices)]))

    def arrive(self, reliability, who):
        page = Typist("reliable_change")
        page.enter("Interval", self.z)
        page.enter("They have", "No baseline" if self.no_baseline else "A baseline")
        page.enter("Assess", who)
        return page.upload(norms_file(reliability))


@dataclass
class Patient:
    reliability: str = "0.5"
    retests: int = 1
    scores: dict = field(default_factory=dict)
    """By the place of the test, and the visit."""
    labels: dict = field(default_factory=dict)


class PersonWalk(BatteryWalk):
    def __init__(self, seed):
        super().__init__(seed)
        self.table = Undoable(Patient())
        self.answers = set()

    @property
    def visits(self):
        later = [f"retest {number + 1}" for number in range(self.table.now.retests)]
        return ["retest 1"] if self.no_baseline else ["baseline", *later]

    @property
    def assessed(self):
        """The retests that have a score to judge."""
        scores = self.table.now.scores
        judged = {visit for test, visit in scores if self.no_baseline or (test, "baseline") in scores}
        return [visit for visit in self.visits if visit in judged - {"baseline"}]

    @property
    def questions(self):
        """The button that answers each question, with the person and the values that it is about."""
        patient, asked = self.table.now, []
        name = patient.labels.get("name")
        if "retest 1" in self.assessed and patient.scores.get((0, "retest 1")) == SLIP:
            asked.append(("These scores are real", name))
        dates = [patient.labels.get(visit) for visit in self.assessed]
        if len(dates) == 2 and all(dates) and dates[1] < dates[0]:
            asked.append(("Retest 2, then retest 1", name, *dates))
        return asked

    @property
    def open_questions(self):
        return [question for question in self.questions if question not in self.answers]

    @property
    def has_result(self):
        return bool(self.assessed) and not self.open_questions

    def drop_needless_answers(self):
        if self.assessed and not self.questions:
            self.answers = {answer for answer in self.answers if answer[1] != self.table.now.labels.get("name")}

    def steps(self):
        steps = [
            self.type_scores,
            self.slip,
            self.name,
            self.date,
            self.next_person,
            self.load_norms,
            self.load_choices,
        ]
        steps += [self.type_scores] * 12 if not self.assessed else []
        steps += [self.answer] * 8 if self.open_questions else []
        steps += [self.undo, self.undo] if self.table.earlier else []
        if not self.no_baseline:
            steps += [self.add_a_retest] * 2 if self.table.now.retests == 1 else [self.date]
        return steps

    def type_scores(self):
        test = self.random.randrange(len(TESTS))
        cells = {visit: str(self.random.randrange(25, 75)) for visit in self.visits}
        self.page.type_in({test: cells})
        self.table.now.scores |= {(test, visit): text for visit, text in cells.items()}

    def slip(self):
        self.page.type_in({0: {"retest 1": SLIP}})
        self.table.now.scores[0, "retest 1"] = SLIP

    def add_a_retest(self):
        self.page.click("Add a retest")
        self.table.now.retests = 2
        self.type_scores()

    def label(self, name):
        if name == "name":
            return "Name or id"
        return "Date of the test" if self.no_baseline else f"{name.capitalize()}: date"

    def write(self, name, text):
        self.page.set(self.label(name), text)
        self.table.now.labels[name] = text

    def name(self):
        self.write("name", self.random.choice(["A-17", "B-2"]))

    def date(self):
        for visit in self.visits[-self.table.now.retests :]:
            self.write(visit, f"2026-0{self.random.randrange(3, 9)}-15")

    def answer(self):
        question = self.open_questions[0]
        self.page.click(question[0])
        self.answers.add(question)

    def start_over(self, patient):
        if patient != self.table.now:
            self.table.replace(patient)
        self.answers = set()

    def next_person(self):
        self.page.click("Next person")
        self.start_over(Patient(self.table.now.reliability))

    def other_norms(self):
        patient = copy.deepcopy(self.table.now)
        patient.reliability = self.random.choice(["0.5", "0.8"])
        self.start_over(patient)
        return patient.reliability

    def load_norms(self):
        self.page.upload(norms_file(self.other_norms()))

    def load_choices(self):
        self.load_spec(self.other_norms())

    def undo(self):
        self.page.click("Bring back my table")
        self.table.go_back()
        self.answers = set()

    def new_visitor(self):
        patient = self.table.now
        page = self.arrive(patient.reliability, "One person")
        if "retest 2" in self.visits:
            page.click("Add a retest")
        for name in patient.labels.keys() & {"name", *self.visits}:
            page.enter(self.label(name), patient.labels[name])
        rows = {}
        for (test, visit), text in patient.scores.items():
            if visit in self.visits:
                rows.setdefault(test, {})[visit] = text
        page.type_in(rows)
        for question in self.questions:
            if question not in self.answers:
                break
            page.click(question[0])
        return page


@dataclass(frozen=True)
class SquadFile:
    """A squad's scores so far. A later week's file has the same rows, and more columns."""

    squad: int
    visits: int

    @property
    def data(self):
        scores = np.random.default_rng(self.squad).integers(30, 70, (4, len(TESTS), 6))
        if self.squad == 2:
            scores[2, 0, 0] = int(SLIP)
        columns = {"id": [f"S{self.squad}-{number}" for number in range(6)]}
        for visit in range(self.visits):
            columns |= {f"{test}_t{visit + 1}": scores[visit, place] for place, test in enumerate(TESTS)}
        return pd.DataFrame(columns).to_csv(index=False).encode()

    @property
    def retests(self):
        return [f"t{visit}" for visit in range(2, self.visits + 1)]


FILES = [SquadFile(1, 2), SquadFile(1, 3), SquadFile(1, 4), SquadFile(2, 3)]


@dataclass
class Study:
    file: SquadFile
    loaded: tuple = (None, None, ())
    """The file, the retest and the skipped tests of loaded choices."""
    has_choices: bool = False
    skipped: dict = field(default_factory=dict)
    retests: dict = field(default_factory=dict)
    answers: dict = field(default_factory=dict)
    searches: dict = field(default_factory=dict)
    """The last three are by file."""


class GroupWalk(BatteryWalk):
    def __init__(self, seed):
        super().__init__(seed)
        self.page.set("Assess", "A group")
        self.studies = []
        self.is_open = False
        self.waiting = None

    @property
    def study(self):
        return self.studies[-1]

    @property
    def retest(self):
        if not self.is_open:
            return None
        return "t2" if self.study.file.visits == 2 else self.study.retests.get(self.study.file)

    @property
    def has_columns(self):
        return self.retest is not None and not all(self.study.skipped.get(test) for test in TESTS)

    @property
    def has_slip(self):
        return self.retest == "t3" and self.study.file.squad == 2 and not self.study.skipped.get("memory")

    @property
    def has_result(self):
        return self.has_columns and (not self.has_slip or self.study.file in self.study.answers)

    def drop_needless_answers(self):
        if self.has_columns:
            self.study.has_choices = True
            if not self.has_slip:
                self.study.answers.pop(self.study.file, None)

    def steps(self):
        if not self.is_open:
            return [self.upload] * 8 + [self.load_choices] * 3
        steps = [self.upload, self.upload, self.upload, self.load_choices, self.close]
        if self.retest is None:
            return steps + [self.choose_retest] * 12
        steps += [self.skip]
        steps += [self.choose_retest] if self.study.file.visits > 2 else []
        steps += [self.search] if self.has_result else []
        if self.has_slip:
            steps += [self.undo_answer] if self.has_result else [self.answer] * 8
        return steps

    def upload(self):
        file = self.random.choice([file for file in FILES if not self.is_open or file != self.study.file])
        self.page.upload(file.data, "squad.csv", 1)
        self.is_open = True
        study = self.take_waiting(file) if self.waiting else self.study_of(file)
        self.open(study, file)

    def take_waiting(self, file):
        loaded, self.waiting = self.waiting, None
        return Study(file, loaded, has_choices=True)

    def study_of(self, file):
        for study in reversed(self.studies):
            if study.file.squad == file.squad and study.file.visits <= file.visits:
                return study
        if not self.studies:
            return Study(file)
        if not self.study.has_choices:
            return self.study
        is_same = self.random.choice([True, False])
        self.page.click("It is the same study" if is_same else "It is another study")
        return self.study if is_same else Study(file)

    def open(self, study, file):
        self.studies = [*(other for other in self.studies if other is not study), study]
        study.file = file
        saved_with, retest, skipped = study.loaded
        if file == saved_with:
            study.retests.setdefault(file, retest)
            study.skipped = dict.fromkeys(skipped, True) | study.skipped

    def close(self):
        self.page.click("Close file")
        self.is_open = False

    def load_choices(self):
        file = self.random.choice(FILES)
        retest, skipped = self.random.choice(file.retests), self.random.choice([(), ("speed",)])
        columns = {test: [f"{test}_t1", f"{test}_{retest}"] for test in TESTS if test not in skipped}
        self.load_spec("0.5", group={"columns": columns, "id": "id", "digest": hashlib.sha256(file.data).hexdigest()})
        self.waiting = (file, retest, skipped)
        if self.is_open:
            self.open(self.take_waiting(self.study.file), self.study.file)

    def choose_retest(self):
        retest = self.random.choice(self.study.file.retests)
        self.page.set("Which retest", retest)
        self.study.retests[self.study.file] = retest

    def skip(self):
        test = self.random.choice(TESTS)
        self.study.skipped[test] = not self.study.skipped.get(test)
        self.page.set(f"Skip “{test}", self.study.skipped[test])

    def search(self):
        self.study.searches[self.study.file] = "-3"
        self.page.set("Search", "-3")

    def answer(self):
        self.study.answers[self.study.file] = self.random.choice(["These scores are real", "Leave these scores out"])
        self.page.click(self.study.answers[self.study.file])

    def undo_answer(self):
        self.page.click("Undo")
        del self.study.answers[self.study.file]

    def new_visitor(self):
        page = self.arrive("0.5", "A group")
        if not self.is_open:
            return page
        study = self.study
        page.upload(study.file.data, "squad.csv", 1)
        if self.retest is None:
            return page
        if study.file.visits > 2:
            page.set("Which retest", self.retest)
        for test in filter(study.skipped.get, TESTS):
            page.set(f"Skip “{test}", True)
        if self.has_slip and self.has_result:
            page.click(study.answers[study.file])
        if self.has_result and study.file in study.searches:
            page.set("Search", study.searches[study.file])
        return page


def people_listed(page):
    return [table.value.to_csv() for table in page.app.dataframe if table.editing_mode == "read_only"]


@pytest.mark.usefixtures("visit")
@pytest.mark.parametrize("seed", seeds(1, 5))
@pytest.mark.parametrize("kind", [PersonWalk, GroupWalk])
def test_an_assessment_is_that_of_a_new_visitor_after_every_step(kind, seed, monkeypatch):
    reports, walk, path = Reports(monkeypatch, result), kind(seed), []
    for _ in range(STEPS):
        path.append(walk.step())
        walked = reports.on(walk.page)
        assert (walked is not None) == walk.has_result, path
        fresh = walk.new_visitor()
        assert walked == reports.on(fresh), path
        assert people_listed(walk.page) == people_listed(fresh), path
    if walked:
        assert word_text(walk.page.download("Word report")) == word_text(fresh.download("Word report"))
