"""The tables of a reliable change assessment: rounded to be read, and unrounded for a workbook."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mic_core.battery.assessment import Assessment
from mic_core.battery.norms import Measure
from mic_core.battery.norms_file import HEADINGS, NORM_COLUMNS, SINGLE_SCORE_NORMS
from mic_core.battery.person import Person, score_names
from mic_core.battery.single_score import SINGLE_SCORE
from mic_core.errors import plain, quoted, significant
from mic_core.reports.battery.models import MODEL_NAMES
from mic_core.reports.numbers import NOTHING, Scale, fixed, percent, percent_range

Typed = Mapping[str, Mapping[str, Any]]
"""Norms as they were typed, by test and column."""

PER_TEST = ("verdict", "index", "predicted", "se", "share_worse")

SINGLE_SCORE_TITLES = {HEADINGS["mean_1"]: "Mean", HEADINGS["sd_1"]: "SD"}

_LONGEST_TYPED = 12


def score_text(value: float) -> str:
    return significant(value, 8)


def direction(measure: Measure) -> str:
    return "higher" if measure.higher_is_better else "lower"


def _share(count: float, total: float) -> str:
    return f"{count:,.0f} of {total:,.0f} ({percent(count / total, 1)})" if total else NOTHING


def person_table(assessment: Assessment) -> pd.DataFrame:
    rows = []
    for place, measure in enumerate(assessment.battery):
        row, scale = assessment.tests[place].iloc[0], Scale.of(measure.norms.sd_1)
        verdict = "not taken" if pd.isna(row["verdict"]) else row["verdict"]
        cutoff = f"±{fixed(row['cutoff'])}"
        numbers = [scale(row["predicted"]), scale(row["se"]), fixed(row["index"], signed=True), cutoff]
        rows.append(
            (
                quoted(measure.name),
                direction(measure),
                verdict,
                *map(score_text, assessment.scores[0, :, place]),
                *numbers,
            )
        )
    return pd.DataFrame(
        rows, columns=["Test", "Better", "Verdict", "Baseline", "Retest", "Predicted", "SE", "Index", "Cutoff"]
    )


def retests_table(assessment: Assessment, person: Person) -> pd.DataFrame:
    """A column for each retest, with the score, the index and any reliable change. The counts come last."""
    rows = []
    for place, (measure, test) in enumerate(zip(assessment.battery, assessment.tests, strict=True)):
        cells = [
            score_text(score) if np.isnan(index) else f"{score_text(score)} ({fixed(index, signed=True)}) {verdict}"
            for score, index, verdict in zip(
                assessment.scores[:, 1, place], test["index"], test["verdict"], strict=True
            )
        ]
        baseline = score_text(assessment.scores[0, 0, place])
        rows.append(
            [
                f"{quoted(measure.name)} ({direction(measure)} is better)",
                baseline,
                *(cell.removesuffix(" unchanged") for cell in cells),
            ]
        )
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
        scores = dict(zip(score_names(assessment.no_baseline), assessment.scores[row], strict=True))
        scores["better"] = [direction(measure) for measure in assessment.battery]
        start = pd.DataFrame(
            {
                "visit": "Test" if assessment.no_baseline else visit,
                "date": date,
                "test": [m.name for m in assessment.battery],
                **scores,
            }
        )
        indices = pd.concat([test.iloc[[row]] for test in assessment.tests], ignore_index=True)
        frames.append(start.join(indices).assign(model=assessment.models))
    return pd.concat(frames, ignore_index=True)


def counts_values(assessment: Assessment, heading: str, labels: Sequence[Any]) -> pd.DataFrame:
    """The counts and rates of each row, under these labels."""
    rates = {"low": "healthy_rate_low", "high": "healthy_rate_high", "observed": "rate_in_controls"}
    better = assessment.counts[1]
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
    changed = {f"{verdict}_on": _tests_with(assessment, verdict, names) for verdict in assessment.verdicts[::2]}
    return counts_values(assessment, "person", ids).join(pd.DataFrame(changed | tests, copy=False))


def _tests_with(assessment: Assessment, verdict: str, names: Sequence[str]) -> list[str]:
    """For each person, the names of the tests that have this verdict."""
    chosen = np.array(names, object)
    return [", ".join(chosen[row]) for row in assessment.with_verdict(verdict)]


def people_table(assessment: Assessment, ids: Sequence[Any]) -> pd.DataFrame:
    """Everyone, with the most unusual results first."""
    people, names = assessment.people, [quoted(measure.name) for measure in assessment.battery]
    (worse, better), verdicts = assessment.counts, assessment.verdicts[::2]
    counts = [f"{count} of {taken}" for count, taken in zip(people[worse], people["taken"], strict=True)]
    columns = {
        "Person": [quoted(plain(label)) for label in ids],
        verdicts[0].capitalize(): counts,
        "Healthy people with as many": _rates(people, worse, ""),
    }
    for verdict in verdicts:
        title = f"Tests that {'are ' if assessment.no_baseline else ''}{verdict}"
        columns[title] = [text or NOTHING for text in _tests_with(assessment, verdict, names)]
    return pd.DataFrame(columns).iloc[
        np.lexsort([-people[better], people["high"].where(people[worse] > 0, 1), people["taken"] == 0])
    ]


def tests_values(assessment: Assessment) -> pd.DataFrame:
    """How many people had each verdict on each test."""
    counts = {way: assessment.with_verdict(way).sum(axis=0) for way in assessment.verdicts}
    battery = assessment.battery
    return pd.DataFrame(
        {"test": [measure.name for measure in battery], "better": list(map(direction, battery)), **counts}
    )


def tests_table(values: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (quoted(name), better, *(_share(count, sum(counts)) for count in counts))
        for name, better, *counts in values.itertuples(index=False)
    ]
    return pd.DataFrame(rows, columns=values.columns.str.capitalize())


def rates_table(assessment: Assessment, *, with_people: bool) -> pd.DataFrame:
    """Expected beside observed, down to the first count that nobody reaches and fewer than 1 in 1,000 would."""
    rates, rows = assessment.rates, []
    groups = {"controls": "Observed in the controls"} if assessment.controls else {}
    groups |= {"people": "In this group"} if with_people and rates.loc[0, "people"] else {}
    kinds = ("low scores", "high scores") if assessment.no_baseline else ("declines", "improvements")
    observed = {
        f"{key}{ending}": f"{title}: {kind}"
        for key, title in groups.items()
        for ending, kind in zip(("", f"_{assessment.counts[1]}"), kinds, strict=True)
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
        rows.append((quoted(measure.name), direction(measure), *cells, MODEL_NAMES.get(model, "")))
    table = pd.DataFrame(rows, columns=[*HEADINGS.values(), "Model"])
    if SINGLE_SCORE not in models:
        return table
    return table[[HEADINGS[key] for key in ("test", "better", *SINGLE_SCORE_NORMS)]].rename(columns=SINGLE_SCORE_TITLES)


def correlations_values(assessment: Assessment) -> pd.DataFrame:
    names = [measure.name for measure in assessment.battery]
    correlations = pd.DataFrame(assessment.correlations, columns=names)
    correlations.insert(0, "", names)
    return correlations


def columns_table(files: Mapping[str, Mapping[str, tuple[str, str]]]) -> pd.DataFrame:
    rows = [(role, *map(quoted, (test, *pair))) for role, tests in files.items() for test, pair in tests.items()]
    return pd.DataFrame(rows, columns=["File", "Test", *(("Baseline", "Retest") if len(rows[0]) == 4 else ("Score",))])
