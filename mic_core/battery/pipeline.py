"""From a battery's spec and its tables to the assessment: first the norms, then the people."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from mic_core.battery.assessment import Assessment, assess_battery
from mic_core.battery.dates import Order, possible_orders, retests_before_baseline
from mic_core.battery.norms import Controls, Measure, estimate_norms, paired_scores, single_scores
from mic_core.battery.norms_file import HEADINGS, REQUIRED, is_higher_better, typed_measure
from mic_core.battery.person import Person, read_person
from mic_core.battery.plausibility import Implausible, find_doubts, first_topic, question
from mic_core.display import Displayed
from mic_core.errors import InputError, Remedy, listed, quoted
from mic_core.patients.filters import describe_wanted, matching_rows
from mic_core.patients.ids import repeated_rows
from mic_core.patients.reshape import widen
from mic_core.specs.battery import BatterySpec, ScoreFile
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.columns import get_column
from mic_core.tables.table import FILE_ROW, Table
from mic_core.types import Array, Progress


@dataclass(frozen=True, eq=False, repr=False)
class BatteryResult(Displayed):
    """An assessment with what its report needs, as `run` returns it for a `BatterySpec`.

    Attributes
    ----------
    assessment : Assessment
        As `assess_battery` returns it.
    who : Person or list
        The one person whose retests were assessed, or the id of each row.
    spec : BatterySpec or None
        The choices behind it, without answers to questions that did not arise.
    files : dict of Table
        The files of the "Controls" and the "Group", where there are any.
    repeats : dict of int
        For each of those, the rows that were left out for repeating an id.
    removed : tuple
        The implausible scores that were left out. Each has a `text`.
    synthetic_scores : str
        Names the scores that come from an example.
    rows_note : str
        If the group's file was reshaped or filtered: which of its rows were used, and how many were not.
    """

    assessment: Assessment
    who: Person | Sequence[Any]
    spec: BatterySpec | None = None
    files: Mapping[str, Table] = field(default_factory=dict)
    repeats: Mapping[str, int] = field(default_factory=dict)
    removed: tuple[Implausible, ...] = ()
    synthetic_scores: str = ""
    rows_note: str = ""


def run_battery(
    spec: BatterySpec, table: Table, progress: Progress | None = None, controls: Table | None = None
) -> BatteryResult:
    """`table` holds the group or the one person."""
    norms, files, repeats, rows_note = battery_norms(spec, controls), {}, {}, ""
    battery = norms.battery if isinstance(norms, Controls) else norms
    tests = [test.name for test in battery if not spec.group or test.name in spec.group["columns"]]
    if isinstance(norms, Controls) and controls is not None:
        files["Controls"] = controls
        repeats["Controls"] = len(_people(controls, ScoreFile(**spec.controls)).frame) - norms.received
    who: Person | Sequence[Any]
    if spec.group:
        file = ScoreFile(**{**spec.group, "columns": {test: spec.group["columns"][test] for test in tests}})
        people = _people(table, file)
        scores, rows = _scores(people.frame, file)
        files["Group"], repeats["Group"] = table, len(people.frame) - len(rows)
        rows_note = " ".join(people.notes[len(table.notes) :])
        who, synthetic = _ids(rows, file.id), "the group's scores" if is_synthetic(table) else ""
    else:
        if spec.no_baseline and len(table.frame) != 1:
            raise InputError("With no baseline, one person's table has one row. For several people, give a group.")
        scores, who, synthetic = read_person(table.frame, tests, no_baseline=spec.no_baseline)
    norms = norms.only(tests) if isinstance(norms, Controls) else [test for test in norms if test.name in tests]
    doubts = _settle_implausible(scores, norms, who, spec.implausible)
    answers = {key: spec.implausible[key] for key in doubts}
    removed = tuple(doubt for key, doubt in doubts.items() if not answers[key])
    for doubt in removed:
        scores[doubt.cells] = np.nan
    if isinstance(who, Person) and (orders := _orders_in_question(who)):
        key = _settle_order(who, orders, spec.implausible)
        answers[key] = True
        scores = scores[list(orders[key])]
        who = replace(who, retests=tuple(who.retests[place] for place in orders[key]))
    options: dict[str, Any] = {"model": spec.model, "z": spec.z, "no_baseline": spec.no_baseline}
    assessment = assess_battery(scores, norms, **options, allow_extreme=True, progress=progress)
    return BatteryResult(
        assessment, who, spec.replace(implausible=answers), files, repeats, removed, synthetic, rows_note
    )


def battery_norms(spec: BatterySpec, controls: Table | None) -> Sequence[Measure] | Controls:
    """From the controls if the spec has any, and otherwise the typed norms of the tests that have enough."""
    if not spec.controls:
        unfinished = unfinished_tests(spec)
        ready = {name: norms for name, norms in spec.tests.items() if name not in unfinished}
        return [typed_measure(name, norms, no_baseline=spec.no_baseline) for name, norms in ready.items()]
    if controls is None:
        raise InputError("These norms come from a control group. Give its file too.", hint="controls=")
    file = ScoreFile(**spec.controls)
    if file.digest and controls.digest and file.digest != controls.digest:
        file = replace(file, keep={}, drop={})
    directions = [is_higher_better(name, spec.tests[name].get("better")) for name in file.columns]
    scores, _ = file_scores(controls, file)
    answers: dict[str, Any] = {"keep": file.keep, "drop": file.drop, "synthetic": is_synthetic(controls)}
    return estimate_norms(scores, list(file.columns), directions, **answers, no_baseline=spec.no_baseline)


def norms_to_save(spec: BatterySpec) -> list[Measure]:
    """Every typed test that is finished for people with a baseline or without one, with all of its norms."""
    with_baseline = unfinished_tests(spec.replace(no_baseline=False))
    without_baseline = unfinished_tests(spec.replace(no_baseline=True))
    useless = with_baseline.keys() & without_baseline.keys()
    return [typed_measure(name, norms) for name, norms in spec.tests.items() if name not in useless]


def unfinished_tests(spec: BatterySpec) -> dict[str, list[str]]:
    """The typed tests that cannot be assessed yet, with the headings of what each lacks."""
    needed = {key: HEADINGS[key] for key in REQUIRED[1:]}
    if spec.no_baseline:
        needed = {"better": HEADINGS["better"], "mean_1": "Mean", "sd_1": "SD"}
    lacking = {
        name: [heading for key, heading in needed.items() if norms.get(key) in (None, "")]
        for name, norms in spec.tests.items()
    }
    return {} if spec.controls else {name: headings for name, headings in lacking.items() if headings}


def skipped_tests(spec: BatterySpec) -> list[str]:
    """The finished tests that the group is not assessed on."""
    if not spec.group:
        return []
    accounted_for = {*spec.group["columns"], *unfinished_tests(spec)}
    return [name for name in spec.tests if name not in accounted_for]


def file_scores(table: Table, file: ScoreFile) -> tuple[Array, pd.DataFrame]:
    """The (people, visits, tests) scores, and the rows that they come from."""
    return _scores(_people(table, file).frame, file)


def _scores(frame: pd.DataFrame, file: ScoreFile) -> tuple[Array, pd.DataFrame]:
    visits = list(zip(*file.columns.values(), strict=True))
    if len(visits) == 1:
        scores = single_scores(frame, visits[0], missing=file.missing, real=file.real)
    else:
        scores = paired_scores(frame, *visits, missing=file.missing, real=file.real, confirmed=file.confirmed)
    in_use = [name for visit in visits for name in visit]
    again = repeated_rows(frame, file.repeated_ids, id=[] if file.id is None else [file.id], in_use=in_use)
    return scores[~again], frame[~again]


def _people(table: Table, file: ScoreFile) -> Table:
    """A row per person. Reshaping and filtering each add a note that counts the rows they leave out."""
    table = widen(table, Reshaping(**file.reshaping)) if file.reshaping else table
    if not file.where:
        return table
    kept = matching_rows(table.frame, file.where)
    wanted = " and ".join(f"{describe_wanted(values)} in {quoted(name)}" for name, values in file.where.items())
    note = f"Only the rows with {wanted} were used. Other rows: {(~kept).sum():,}."
    return replace(table, frame=table.frame[kept], notes=(*table.notes, note))


def is_synthetic(table: Table) -> bool:
    """The examples say so in their first heading, which also holds if they are saved and uploaded."""
    return "synthetic_id" in table.frame.columns


def _ids(rows: pd.DataFrame, column: str | None) -> list[Any]:
    """A person without an id is named by their row."""
    places = rows.index if rows.index.name == FILE_ROW else range(1, len(rows) + 1)
    numbers = pd.Series([f"row {place}" for place in places], rows.index)
    ids = numbers if column is None else get_column(rows, column).astype(object).fillna(numbers)
    return [int(id) if isinstance(id, float) and id.is_integer() else id for id in ids]


def _settle_implausible(
    scores: Array, norms: Sequence[Measure] | Controls, who: Person | Sequence[Any], answers: Mapping[str, bool]
) -> dict[str, Implausible]:
    """The doubts, by the keys of their answers. Raises the question about those that have no answer yet."""
    found = find_doubts(scores, norms)
    if isinstance(who, Person):
        found.extend(retests_before_baseline(who))
    doubts = {_answer_key(doubt.text.encode() + scores[doubt.cells].tobytes()): doubt for doubt in found}
    if not (unanswered := {key: doubt for key, doubt in doubts.items() if key not in answers}):
        return doubts
    topic = first_topic(unanswered.values())
    unanswered = {key: doubt for key, doubt in unanswered.items() if doubt.about == topic}
    real, not_real = ({"implausible": dict.fromkeys(unanswered, answer)} for answer in (True, False))
    label = f"These {topic} are {'real' if topic == 'scores' else 'right'}"
    remedies = [Remedy(label, "Assess them as they stand.", real)]
    if topic == "scores" and not isinstance(who, Person):
        remedies.append(Remedy("Leave these scores out", "Those people are judged on their other tests.", not_real))
    message = question(unanswered.values(), () if isinstance(who, Person) else who)
    raise InputError(message, hint=f"implausible={real['implausible']} in the spec if they are real", remedies=remedies)


def _orders_in_question(person: Person) -> dict[str, Order]:
    """The orders that the dates allow, by the keys of their answers. Empty if the typed order is the only one."""
    orders = possible_orders(person)
    if orders == [tuple(range(len(person.retests)))]:
        return {}
    return {_answer_key(repr((person.retests, order)).encode()): order for order in orders}


def _settle_order(person: Person, orders: Mapping[str, Order], answers: Mapping[str, bool]) -> str:
    """The key of the order that the user has chosen. Raises the question if there is none yet."""
    for key in orders:
        if answers.get(key):
            return key
    retests = person.visits[1:]
    remedies, hints = [], []
    for key, order in orders.items():
        titles = [retests[place][0].lower() for place in order]
        label = ", then ".join(titles)
        answer = {key: True}
        remedies.append(Remedy(label.capitalize(), f"The answer is about {titles[-1]}.", {"implausible": answer}))
        hints.append(f"implausible={answer} in the spec for {label}")
    dated = listed((f"{title.lower()} is dated {quoted(text)}" for title, text in retests if text), most=len(retests))
    doubt = "The retests are not in the order of their dates"
    if len(orders) > 1:
        doubt = "The order of the retests depends on how their dates are read"
    raise InputError(
        f"{doubt}: {dated}. The answer is about the latest retest. Say in which order they were taken, or correct the "
        "dates, written like 2026-03-04 or 4 March 2026.",
        hint="; ".join(hints),
        remedies=remedies,
    )


def _answer_key(doubted: bytes) -> str:
    """An answer is stored under a digest of what was doubted, so it holds for nothing else and shows no score."""
    return hashlib.sha256(doubted).hexdigest()[:12]
