"""The tables of a reliable change assessment: rounded to be read, and unrounded for a workbook."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mic_core.battery.assessment import Assessment
from mic_core.battery.norms import Measure
from mic_core.battery.norms_file import headings_for
from mic_core.battery.person import Person
from mic_core.errors import plain, quoted, significant
from mic_core.reports.battery.models import MODEL_NAMES
from mic_core.reports.numbers import NOTHING, Scale, fixed, percent, percent_range
from mic_core.specs.comparisons import Comparison

Typed = Mapping[str, Mapping[str, Any]]
"""Norms as they were typed, by test and column."""

PER_TEST = ("verdict", "index", "predicted", "se", "share_worse")

_LONGEST_TYPED = 12
DIRECTION = "Better is"
"""Heads the column of "higher" and "lower", which must not pass for a verdict."""


def score_text(value: float) -> str:
    return significant(value, 8)


def direction(measure: Measure) -> str:
    return "higher" if measure.higher_is_better else "lower"


def _share(count: float, total: float) -> str:
    return f"{count:,.0f} of {total:,.0f} ({percent(count / total, 1)})" if total else NOTHING


def retests_table(assessment: Assessment, person: Person) -> pd.DataFrame:
    """A column for each retest, with the score, the index and any reliable change. The counts come last."""
    rows = []
    for place, (measure, test) in enumerate(zip(assessment.battery, assessment.tests, strict=True)):
        baselines, retests = assessment.scores[:, :, place].T
        name = f"{quoted(measure.name)} ({direction(measure)} is better)"
        cells = map(_retest_cell, retests, test["index"], test["verdict"])
        rows.append([name, score_text(baselines[0]), *cells])
    people = assessment.people
    for verdict, prefix in (("declined", ""), ("improved", "improved_")):
        counts = [f"{count} of {taken}" for count, taken in zip(people[verdict], people["taken"], strict=True)]
        rows.append([verdict.capitalize(), "", *counts])
        rows.append([f"Healthy people with as many {verdict}", "", *_rates(people, verdict, prefix)])
    titles = [f"{title}, {quoted(date)}" if date else title for title, date in person.visits]
    return pd.DataFrame(rows, columns=["Test", *titles])


def _retest_cell(score: float, index: float, verdict: str) -> str:
    if np.isnan(index):
        return score_text(score)
    cell = f"{score_text(score)} ({fixed(index, signed=True)})"
    return cell if verdict == "unchanged" else f"{cell} {verdict}"


def _rates(people: pd.DataFrame, count: str, prefix: str) -> list[str]:
    """The healthy rate of each person's `count`. Many people share one, so each is put into words once."""
    lows = people[f"{prefix}low"].fillna(0)
    highs = people[f"{prefix}high"].fillna(0)
    ranges = list(zip(lows, highs, strict=True))
    texts = {ends: percent_range(*ends) for ends in set(ranges)}
    return [texts[ends] if number else NOTHING for ends, number in zip(ranges, people[count], strict=True)]


def person_values(assessment: Assessment, visits: Sequence[tuple[str, str]]) -> pd.DataFrame:
    """A row for each test at each of the judged `visits`, which are a title and a date."""
    names = [measure.name for measure in assessment.battery]
    directions = [direction(measure) for measure in assessment.battery]
    frames = []
    for row, (title, date) in enumerate(visits):
        scores = dict(zip(assessment.comparison.visits, assessment.scores[row], strict=True))
        start = pd.DataFrame({"visit": title, "date": date, "test": names, **scores, "better": directions})
        indices = pd.concat([test.iloc[[row]] for test in assessment.tests], ignore_index=True)
        frames.append(start.join(indices).assign(model=assessment.models))
    return pd.concat(frames, ignore_index=True)


def counts_values(assessment: Assessment, heading: str, labels: Sequence[Any]) -> pd.DataFrame:
    """The counts and rates of each row, under these labels."""
    rates = {"low": "healthy_rate_low", "high": "healthy_rate_high", "observed": "rate_in_controls"}
    better = assessment.comparison.counts.better
    people = assessment.people.rename(
        columns=rates | {f"{better}_{key}": f"{better}_{name}" for key, name in rates.items()}
    )
    if assessment.controls is None:
        people = people.drop(columns=["rate_in_controls", f"{better}_rate_in_controls"])
    people.insert(0, heading, pd.Series(labels, dtype=object))
    return people


def people_values(assessment: Assessment, ids: Sequence[Any]) -> pd.DataFrame:
    """A row of results per person, in the order of the file."""
    tests = {
        f"{measure.name}: {key}": test[key]
        for measure, test in zip(assessment.battery, assessment.tests, strict=True)
        for key in PER_TEST
        if key in test
    }
    names = [measure.name for measure in assessment.battery]
    unusual = (assessment.verdicts.worse, assessment.verdicts.better)
    changed = {f"{verdict}_on": _tests_with(assessment, verdict, names) for verdict in unusual}
    return counts_values(assessment, "person", ids).join(pd.DataFrame(changed | tests, copy=False))


def _tests_with(assessment: Assessment, verdict: str, names: Sequence[str]) -> list[str]:
    """For each person, the names of the tests that have this verdict."""
    chosen = np.array(names, object)
    return [", ".join(chosen[row]) for row in assessment.with_verdict(verdict)]


def people_table(assessment: Assessment, ids: Sequence[Any]) -> pd.DataFrame:
    """Everyone, with the most unusual results first."""
    people = assessment.people
    comparison = assessment.comparison
    worse, better = assessment.counts
    names = [quoted(measure.name) for measure in assessment.battery]
    worse_on = _tests_with(assessment, comparison.verdicts.worse, names)
    better_on = _tests_with(assessment, comparison.verdicts.better, names)
    counts = [f"{count} of {taken}" for count, taken in zip(people[worse], people["taken"], strict=True)]
    columns = {
        "Person": [quoted(plain(label)) for label in ids],
        comparison.labels.worse: counts,
        "Healthy people with as many": _rates(people, worse, ""),
        comparison.tests_with.worse: [text or NOTHING for text in worse_on],
        comparison.tests_with.better: [text or NOTHING for text in better_on],
    }
    healthy_rate = people["high"].where(people[worse] > 0, 1)
    not_assessed = people["taken"] == 0
    # The last key sorts first.
    order = np.lexsort([-people[better], healthy_rate, not_assessed])
    return pd.DataFrame(columns).iloc[order]


def tests_values(assessment: Assessment) -> pd.DataFrame:
    """How many people had each verdict on each test."""
    comparison = assessment.comparison
    columns: dict[str, Any] = {
        "test": [measure.name for measure in assessment.battery],
        "better": [direction(measure) for measure in assessment.battery],
    }
    for name, verdict in zip(comparison.counts, comparison.verdicts, strict=True):
        columns[name] = assessment.with_verdict(verdict).sum(axis=0)
    return pd.DataFrame(columns)


def tests_table(values: pd.DataFrame, comparison: Comparison) -> pd.DataFrame:
    """The `tests_values` as shares of those who took each test."""
    rows = [
        (quoted(name), better, *(_share(count, sum(counts)) for count in counts))
        for name, better, *counts in values.itertuples(index=False)
    ]
    return pd.DataFrame(rows, columns=["Test", DIRECTION, *comparison.labels])


def rates_table(assessment: Assessment, *, with_people: bool) -> pd.DataFrame:
    """Expected beside observed, down to the first count that nobody reaches and fewer than 1 in 1,000 would."""
    rates = assessment.rates
    comparison = assessment.comparison
    groups = {}
    if assessment.controls:
        groups["controls"] = "Observed in the controls"
    if with_people and rates.loc[0, "people"]:
        groups["people"] = "In this group"
    observed = {}
    for key, title in groups.items():
        observed[key] = f"{title}: {comparison.results.worse}"
        observed[f"{key}_{comparison.counts.better}"] = f"{title}: {comparison.results.better}"
    rows = []
    for count, row in rates.iloc[1:].iterrows():
        seen = [_share(row[key], rates.loc[0, key]) for key in observed]
        rows.append((f"{count} or more", percent_range(row["low"], row["high"], 1), *seen))
        if row["high"] < 0.001 and not any(row[key] for key in observed):
            break
    return pd.DataFrame(rows, columns=["Tests", "Expected in healthy people, each way", *observed.values()])


def norms_table(assessment: Assessment, typed: Typed) -> pd.DataFrame:
    """The norms that this kind of assessment uses, with each test's model if it has one."""
    headings = headings_for(assessment.comparison)
    rows = []
    for measure, model in zip(assessment.battery, assessment.models, strict=True):
        row = {"Test": quoted(measure.name), DIRECTION: direction(measure)}
        for name in assessment.comparison.norms:
            row[headings[name]] = _norm_text(measure, name, typed)
        if model in MODEL_NAMES:
            row["Model"] = MODEL_NAMES[model]
        rows.append(row)
    return pd.DataFrame(rows)


def _norm_text(measure: Measure, name: str, typed: Typed) -> str:
    """A norm that nobody typed, or that carries a computer's digits, is rounded."""
    value = getattr(measure.norms, name)
    if value is None:
        return NOTHING
    text = plain(typed.get(measure.name, {}).get(name, ""))
    if 0 < len(text) <= _LONGEST_TYPED:
        return quoted(text)
    decimals = {"n": 0, "reliability": 2}.get(name, Scale.of(measure.norms.sd_1).decimals)
    return fixed(value, decimals)


def correlations_values(assessment: Assessment) -> pd.DataFrame:
    names = [measure.name for measure in assessment.battery]
    correlations = pd.DataFrame(assessment.correlations, columns=names)
    correlations.insert(0, "", names)
    return correlations


def columns_table(files: Mapping[str, Mapping[str, Sequence[str]]], comparison: Comparison) -> pd.DataFrame:
    """Each test's columns in each file."""
    rows = [(role, *map(quoted, (test, *pair))) for role, tests in files.items() for test, pair in tests.items()]
    return pd.DataFrame(rows, columns=["File", "Test", *map(str.capitalize, comparison.visits)])
