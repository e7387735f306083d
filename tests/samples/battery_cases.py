"""The synthetic people behind the sample reports of reliable change. Each function gives one result."""

import numpy as np
import pandas as pd

import mic_core as mc
from mic_core import examples

ATHLETE = mc.read_table(examples.ATHLETE.data).set_index("test")
TESTS = list(ATHLETE.index)
TYPED_NORMS = ATHLETE.drop(columns=["baseline", "retest"]).assign(synthetic=True).to_dict("index")
DIRECTIONS = ATHLETE[["better"]].to_dict("index")
BOTH_VISITS = {test: [f"{test} baseline", f"{test} retest"] for test in TESTS}


def one_person(visits, **about):
    """The table of a person with one retest. `visits` holds each visit's scores, by test."""
    scores = {f"{test} {visit}": score for visit, by_test in visits.items() for test, score in by_test.items()}
    return pd.DataFrame([about | scores])


def row_per_visit(example):
    """An example's people at two sites, each of which numbers its own from 1."""
    wide = mc.read_table(example.data)
    people = {"site": np.resize(["East", "West"], len(wide)), "synthetic_id": np.arange(len(wide)) // 2 + 1}
    visits = []
    for visit in ("baseline", "retest"):
        scores = {test: wide[f"{test} {visit}"].to_numpy() for test in TESTS}
        visits.append(pd.DataFrame({**people, "visit": visit, **scores}))
    return pd.concat(visits, ignore_index=True)


def battery_of_one_person():
    """With norms that allow different models, and one test that lacks a norm."""
    tests = TYPED_NORMS | {
        "Design memory": {"better": "higher", "mean_1": 74, "sd_1": 10, "reliability": "0,660", "synthetic": True},
        "Naming": {"better": "higher", "reliability": 0.7},
    }
    about = {"name": "A-17", "baseline date": "3 March", "retest date": "9 May", "synthetic": "the scores"}
    person = one_person({"baseline": ATHLETE["baseline"], "retest": ATHLETE["retest"]}, **about)
    return mc.run(mc.BatterySpec(tests=tests, z=1.282), person)


def battery_of_one_person_over_three_retests():
    """The last retest lacks a test that had declined."""
    retests = {1: [74, 75, 40.2, 0.74, 12], 2: [75, 78, 41, 0.62, 11], 4: [np.nan, 95, 42, 0.58, 10]}
    rows = []
    for number, scores in retests.items():
        visits = {"baseline": ATHLETE["baseline"], "retest": dict(zip(TESTS, scores, strict=True))}
        rows.append(one_person(visits, retest=number, synthetic="the scores"))
    return mc.run(mc.BatterySpec(tests=TYPED_NORMS), pd.concat(rows, ignore_index=True))


def battery_of_one_person_with_no_baseline():
    """A poor memory score, a slow time, a fast speed and a missed test."""
    scores = dict(zip(TESTS, [66, 75, 52, 0.78, np.nan], strict=True))
    person = one_person({"score": scores}, **{"retest date": "9 May", "synthetic": "the scores"})
    return mc.run(mc.BatterySpec(tests=TYPED_NORMS, no_baseline=True), person)


def battery_of_a_group():
    spec = mc.BatterySpec(tests=TYPED_NORMS, group={"columns": BOTH_VISITS, "id": "synthetic_id"}, model="chelune")
    return mc.run(spec, examples.SQUAD.data)


def battery_with_norms_from_controls():
    """Both files have a row per visit."""
    file = {
        "columns": {test: [f"{test} (baseline)", f"{test} (retest)"] for test in TESTS},
        "reshaping": {"id": ["site", "synthetic_id"], "visit": "visit", "baseline": "baseline", "follow_up": "retest"},
    }
    spec = mc.BatterySpec(tests=DIRECTIONS, controls=file, group=file)
    return mc.run(spec, row_per_visit(examples.SQUAD), controls=row_per_visit(examples.CONTROLS))


def battery_of_a_group_with_no_baseline():
    """The group's second visit against the controls' first."""
    file = {"columns": {test: [test] for test in TESTS}, "id": ["site", "synthetic_id"]}
    spec = mc.BatterySpec(
        tests=DIRECTIONS,
        controls=file | {"where": {"visit": ["baseline"]}},
        group=file | {"where": {"visit": ["retest"]}},
        no_baseline=True,
    )
    return mc.run(spec, row_per_visit(examples.SQUAD), controls=row_per_visit(examples.CONTROLS))


BATTERY_CASES = (
    battery_of_one_person,
    battery_of_one_person_over_three_retests,
    battery_of_one_person_with_no_baseline,
    battery_of_a_group,
    battery_with_norms_from_controls,
    battery_of_a_group_with_no_baseline,
)
