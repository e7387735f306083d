"""The tables of a reliable change assessment: rounded to be read, and unrounded for a workbook."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mic_core.battery.assessment import Assessment
from mic_core.battery.norms import Measure
from mic_core.battery.norms_file import HEADINGS, NORM_COLUMNS
from mic_core.battery.person import Person
from mic_core.errors import plain, quoted
from mic_core.reports.battery.models import MODEL_NAMES
from mic_core.reports.numbers import NOTHING, Scale, fixed, percent, percent_range

Typed = Mapping[str, Mapping[str, Any]]
"""Norms as they were typed, by test and column."""

PER_TEST = ("verdict", "index", "predicted", "se")

_LONGEST_TYPED = 12


def _score(value: float) -> str:
    return NOTHING if np.isnan(value) else f"{value:.8g}".replace("-", "−")


def _share(count: float, total: float) -> str:
    return f"{count:,.0f} of {total:,.0f} ({percent(count / total, 1)})" if total else NOTHING


def person_table(assessment: Assessment) -> pd.DataFrame:
    rows = []
    for place, measure in enumerate(assessment.battery):
        row, scale = assessment.tests[place].iloc[0], Scale.of(measure.norms.sd_1)
        verdict = "not taken" if pd.isna(row["verdict"]) else row["verdict"]
        cutoff = f"±{fixed(row['cutoff'])}"
        numbers = [scale(row["predicted"]), scale(row["se"]), fixed(row["index"], signed=True), cutoff]
        rows.append((quoted(measure.name), verdict, *map(_score, assessment.scores[0, :, place]), *numbers))
    return pd.DataFrame(rows, columns=["Test", "Verdict", "Baseline", "Retest", "Predicted", "SE", "Index", "Cutoff"])


def retests_table(assessment: Assessment, person: Person) -> pd.DataFrame:
    """A column for each retest, with the score, the index and any reliable change. The counts come last."""
    rows = []
    for place, (measure, test) in enumerate(zip(assessment.battery, assessment.tests, strict=True)):
        cells = [
            _score(score) if np.isnan(index) else f"{_score(score)} ({fixed(index, signed=True)}) {verdict}"
            for score, index, verdict in zip(
                assessment.scores[:, 1, place], test["index"], test["verdict"], strict=True
            )
        ]
        baseline = _score(assessment.scores[0, 0, place])
        rows.append([quoted(measure.name), baseline, *(cell.removesuffix(" unchanged") for cell in cells)])
    people = assessment.people
    for verdict, prefix in (("declined", ""), ("improved", "improved_")):
        counts = [f"{count} of {taken}" for count, taken in zip(people[verdict], people["taken"], strict=True)]
        rows.append([verdict.capitalize(), "", *counts])
        rows.append([f"Healthy people with as many {verdict}", "", *_rates(people, verdict, prefix)])
    titles = [f"{title}, {quoted(date)}" if date else title for title, date in person.visits]
    return pd.DataFrame(rows, columns=["Test", *titles])


def _rates(people: pd.DataFrame, verdict: str, prefix: str) -> list[str]:
    ends = list(
        zip(people[verdict] > 0, people[f"{prefix}low"].fillna(0), people[f"{prefix}high"].fillna(0), strict=True)
    )
    texts = {rate: percent_range(*rate[1:]) if rate[0] else NOTHING for rate in set(ends)}
    return [texts[rate] for rate in ends]


def person_values(assessment: Assessment, person: Person) -> pd.DataFrame:
    """A row for each retest and test."""
    frames = []
    for row, (visit, date) in enumerate(person.visits[1:]):
        scores = dict(zip(("baseline", "retest"), assessment.scores[row], strict=True))
        start = pd.DataFrame({"visit": visit, "date": date, "test": [m.name for m in assessment.battery], **scores})
        indices = pd.concat([test.iloc[[row]] for test in assessment.tests], ignore_index=True)
        frames.append(start.join(indices).assign(model=assessment.models))
    return pd.concat(frames, ignore_index=True)


def counts_values(assessment: Assessment, heading: str, labels: Sequence[Any]) -> pd.DataFrame:
    """The counts and rates of each row, under these labels."""
    rates = {"low": "healthy_rate_low", "high": "healthy_rate_high", "observed": "rate_in_controls"}
    people = assessment.people.rename(
        columns=rates | {f"improved_{key}": f"improved_{name}" for key, name in rates.items()}
    )
    if assessment.controls is None:
        people = people.drop(columns=["rate_in_controls", "improved_rate_in_controls"])
    people.insert(0, heading, pd.Series(labels, dtype=object))
    return people


def people_values(assessment: Assessment, ids: Sequence[Any]) -> pd.DataFrame:
    """A row of results per person, in the order of the file."""
    tests = {
        f"{measure.name}: {key}": test[key]
        for measure, test in zip(assessment.battery, assessment.tests, strict=True)
        for key in PER_TEST
    }
    names = [measure.name for measure in assessment.battery]
    changed = {f"{verdict}_on": _tests_with(assessment, verdict, names) for verdict in ("declined", "improved")}
    return counts_values(assessment, "person", ids).join(pd.DataFrame(changed | tests, copy=False))


def _tests_with(assessment: Assessment, verdict: str, names: Sequence[str]) -> list[str]:
    """For each person, the names of the tests that have this verdict."""
    chosen = np.array(names, object)
    return [", ".join(chosen[row]) for row in assessment.with_verdict(verdict)]


def people_table(assessment: Assessment, ids: Sequence[Any]) -> pd.DataFrame:
    """Everyone, with the most unusual declines first."""
    people, names = assessment.people, [quoted(measure.name) for measure in assessment.battery]
    declined, improved = (
        [text or NOTHING for text in _tests_with(assessment, verdict, names)] for verdict in ("declined", "improved")
    )
    columns = {
        "Person": [quoted(plain(label)) for label in ids],
        "Declined": [f"{count} of {taken}" for count, taken in zip(people["declined"], people["taken"], strict=True)],
        "Healthy people with as many": _rates(people, "declined", ""),
        "Tests that declined": declined,
        "Tests that improved": improved,
    }
    return pd.DataFrame(columns).iloc[
        np.lexsort([-people["improved"], people["high"].where(people["declined"] > 0, 1), people["taken"] == 0])
    ]


def tests_values(assessment: Assessment) -> pd.DataFrame:
    """How many people had each verdict on each test."""
    counts = {way: assessment.with_verdict(way).sum(axis=0) for way in ("declined", "unchanged", "improved")}
    return pd.DataFrame({"test": [measure.name for measure in assessment.battery], **counts})


def tests_table(values: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (quoted(name), *(_share(count, sum(counts)) for count in counts))
        for name, *counts in values.itertuples(index=False)
    ]
    return pd.DataFrame(rows, columns=["Test", "Declined", "Unchanged", "Improved"])


def rates_table(assessment: Assessment, *, with_people: bool) -> pd.DataFrame:
    """Expected beside observed, down to the first count that nobody reaches and fewer than 1 in 1,000 would."""
    rates, rows = assessment.rates, []
    groups = {"controls": "Observed in the controls"} if assessment.controls else {}
    groups |= {"people": "In this group"} if with_people and rates.loc[0, "people"] else {}
    observed = {
        f"{key}{ending}": f"{title}: {kind}"
        for key, title in groups.items()
        for ending, kind in (("", "declines"), ("_improved", "improvements"))
    }
    for count, row in rates.iloc[1:].iterrows():
        seen = [_share(row[key], rates.loc[0, key]) for key in observed]
        rows.append((f"{count} or more", percent_range(row["low"], row["high"], 1), *seen))
        if row["high"] < 0.001 and not any(row[key] for key in observed):
            break
    return pd.DataFrame(rows, columns=["Tests", "Expected in healthy people, each way", *observed.values()])


def norms_table(battery: Sequence[Measure], models: Sequence[str], typed: Typed) -> pd.DataFrame:
    """Norms that nobody typed, or that carry a computer's digits, are rounded."""
    rows = []
    for measure, model in zip(battery, models, strict=True):
        cells = []
        for name in NORM_COLUMNS:
            value, text = getattr(measure.norms, name), plain(typed.get(measure.name, {}).get(name, ""))
            decimals = {"n": 0, "reliability": 2}.get(name, Scale.of(measure.norms.sd_1).decimals)
            rounded = NOTHING if value is None else fixed(value, decimals)
            cells.append(quoted(text) if value is not None and 0 < len(text) <= _LONGEST_TYPED else rounded)
        rows.append(
            (quoted(measure.name), "higher" if measure.higher_is_better else "lower", *cells, MODEL_NAMES[model])
        )
    return pd.DataFrame(rows, columns=[*HEADINGS.values(), "Model"])


def correlations_values(assessment: Assessment) -> pd.DataFrame:
    names = [measure.name for measure in assessment.battery]
    correlations = pd.DataFrame(assessment.correlations, columns=names)
    correlations.insert(0, "", names)
    return correlations


def columns_table(files: Mapping[str, Mapping[str, tuple[str, str]]]) -> pd.DataFrame:
    rows = [(role, *map(quoted, (test, *pair))) for role, tests in files.items() for test, pair in tests.items()]
    return pd.DataFrame(rows, columns=["File", "Test", "Baseline", "Retest"])
