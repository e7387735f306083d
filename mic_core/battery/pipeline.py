"""From a battery's spec and its tables to the assessment: first the norms, then the people."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mic_core.battery.assessment import Assessment, assess_battery
from mic_core.battery.dates import Order, possible_orders, retests_before_baseline
from mic_core.battery.norms import Controls, Measure, estimate_norms
from mic_core.battery.norms_file import headings_for, is_higher_better, typed_measure
from mic_core.battery.person import Person, read_person
from mic_core.battery.plausibility import Implausible, find_doubts, first_topic, question
from mic_core.battery.score_files import file_scores, is_synthetic
from mic_core.display import Displayed
from mic_core.errors import InputError, Remedy, listed, quoted
from mic_core.specs.battery import BatterySpec, ScoreFile
from mic_core.specs.comparisons import COMPARISONS, Comparison
from mic_core.tables.table import Table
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
    rows_notes : dict of str
        For each file that was reshaped or filtered: which of its rows were used, and how many were not.
    """

    assessment: Assessment
    who: Person | Sequence[Any]
    spec: BatterySpec | None = None
    files: Mapping[str, Table] = field(default_factory=dict)
    repeats: Mapping[str, int] = field(default_factory=dict)
    removed: tuple[Implausible, ...] = ()
    synthetic_scores: str = ""
    rows_notes: Mapping[str, str] = field(default_factory=dict)


def run_battery(
    spec: BatterySpec, table: Table, progress: Progress | None = None, controls: Table | None = None
) -> BatteryResult:
    """`table` holds the group or the one person."""
    norms = battery_norms(spec, controls)
    battery = norms.battery if isinstance(norms, Controls) else norms
    tests = [test.name for test in battery if not spec.group or test.name in spec.group["columns"]]
    files = {}
    people = {}
    if isinstance(norms, Controls) and controls is not None:
        files["Controls"] = controls
        people["Controls"] = file_scores(controls, ScoreFile(**spec.controls))
    who: Person | Sequence[Any]
    if spec.group:
        columns = {test: spec.group["columns"][test] for test in tests}
        file = ScoreFile(**{**spec.group, "columns": columns})
        group = file_scores(table, file)
        files["Group"] = table
        people["Group"] = group
        scores = group.scores
        who = group.labels
        synthetic = "the group's scores" if is_synthetic(table) else ""
    else:
        scores, who, synthetic = read_person(table.frame, tests, spec.comparison)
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
    return BatteryResult(
        assessment=assess_as_chosen(spec, scores, norms, progress),
        who=who,
        spec=spec.replace(implausible=answers),
        files=files,
        repeats={role: read.repeats for role, read in people.items()},
        removed=removed,
        synthetic_scores=synthetic,
        rows_notes={role: read.note for role, read in people.items() if read.note},
    )


def assess_as_chosen(
    spec: BatterySpec, scores: Array, norms: Sequence[Measure] | Controls, progress: Progress | None = None
) -> Assessment:
    """Assess scores that need no more questioning, by the spec's model and cutoff."""
    return assess_battery(
        scores, norms, model=spec.model, z=spec.z, no_baseline=spec.no_baseline, allow_extreme=True, progress=progress
    )


def battery_norms(spec: BatterySpec, controls: Table | None) -> Sequence[Measure] | Controls:
    """From the controls if the spec has any, and otherwise the typed norms of the tests that have enough."""
    if not spec.controls:
        unfinished = unfinished_tests(spec)
        ready = {name: norms for name, norms in spec.tests.items() if name not in unfinished}
        return [typed_measure(name, norms, spec.comparison.norms) for name, norms in ready.items()]
    if controls is None:
        raise InputError("These norms come from a control group. Give its file too.", hint="controls=")
    file = ScoreFile(**spec.controls)
    if file.digest and controls.digest and file.digest != controls.digest:
        file = replace(file, keep={}, drop={})
    directions = [is_higher_better(name, spec.tests[name].get("better")) for name in file.columns]
    return estimate_norms(
        file_scores(controls, file).scores,
        list(file.columns),
        directions,
        keep=file.keep,
        drop=file.drop,
        synthetic=is_synthetic(controls),
        no_baseline=spec.no_baseline,
    )


def norms_to_save(spec: BatterySpec) -> list[Measure]:
    """Every typed test that is finished for people with a baseline or without one, with all of its norms."""
    return [
        typed_measure(name, norms)
        for name, norms in spec.tests.items()
        if not all(_lacking(norms, comparison) for comparison in COMPARISONS)
    ]


def unfinished_tests(spec: BatterySpec) -> dict[str, list[str]]:
    """The typed tests that cannot be assessed yet, with the headings of what each lacks."""
    if spec.controls:
        return {}
    lacking = {name: _lacking(norms, spec.comparison) for name, norms in spec.tests.items()}
    return {name: headings for name, headings in lacking.items() if headings}


def _lacking(norms: Mapping[str, Any], comparison: Comparison) -> list[str]:
    headings = headings_for(comparison)
    return [headings[key] for key in ("better", *comparison.needed_norms) if norms.get(key) in (None, "")]


def skipped_tests(spec: BatterySpec) -> list[str]:
    """The finished tests that the group is not assessed on."""
    if not spec.group:
        return []
    accounted_for = {*spec.group["columns"], *unfinished_tests(spec)}
    return [name for name in spec.tests if name not in accounted_for]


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
