"""Assess reliable change: what was typed about one person and their tests, as a value that can be put aside whole.

Its cells hold text, which is read here. Streamlit's number cells drop a decimal comma or a leading point, and keep
their old value when they refuse a new one.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from mic_core.battery.norms import check_names
from mic_core.battery.norms_file import HEADINGS, NORM_COLUMNS, typed_cell
from mic_core.battery.person import Person
from mic_core.errors import plain, quoted
from mic_core.specs.comparisons import Comparison
from mic_core.tables.headings import name_key
from mic_core.types import Array

MOST_RETESTS = 8
SCORES = ("baseline", *(f"retest {number}" for number in range(1, MOST_RETESTS + 1)))
TITLES = HEADINGS | {name: name.capitalize() for name in SCORES}

ONLY_SCORE = SCORES[1]
"""The column of a person with no baseline. Their one test is the one that would have been the retest."""

_NUMBERS = (*SCORES, *NORM_COLUMNS)
_EXAMPLE = "example"
"""A hidden column, with the texts that an example put in the row. A cell that still holds its text is synthetic."""

Row = Mapping[str, str]


def as_row(cells: Mapping[str, Any], *, synthetic: bool = False) -> Row:
    row = {name: "" if pd.isna(cells.get(name)) else plain(cells[name]).strip() for name in (*TITLES, _EXAMPLE)}
    return row | {_EXAMPLE: json.dumps(row)} if synthetic else row


def _from_example(row: Row, columns: Sequence[str] = _NUMBERS) -> list[str]:
    given = json.loads(row[_EXAMPLE] or "{}")
    return [name for name in columns if row[name] and row[name] == given.get(name)]


def _own(row: Row, columns: Sequence[str]) -> dict[str, str]:
    return {name: row[name] for name in columns if row[name] and name not in _from_example(row, columns)}


def with_own(row: Row, cells: Mapping[str, str]) -> Row:
    """These cells are the user's from now on, even if they come to hold the example's text again."""
    if not row[_EXAMPLE]:
        return {**row, **cells}
    given = json.loads(row[_EXAMPLE]) | dict.fromkeys(cells, "")
    return {**row, **cells, _EXAMPLE: json.dumps(given)}


def _direction(row: Row) -> str:
    """Which way is better. An example's answer ends when its test is typed over with another."""
    return "" if _from_example(row, ["better"]) and _own(row, ["test"]) else row["better"]


@dataclass(frozen=True)
class Sheet:
    rows: Sequence[Row] = ()
    retests: int = 1
    """How many columns of retests are shown."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The person's "name", and the date of each column of scores."""

    @property
    def visits(self) -> tuple[str, ...]:
        return SCORES[: self.retests + 1]

    def score_columns(self, comparison: Comparison) -> tuple[str, ...]:
        """The columns of scores that this kind of assessment shows."""
        return self.visits if comparison.has_baseline else (ONLY_SCORE,)

    def titles(self, comparison: Comparison) -> dict[str, str]:
        """The heading of each column. A retest is only numbered if there are several."""
        titles = {**TITLES, **comparison.headings}
        if self.retests == 1 or not comparison.has_baseline:
            titles[ONLY_SCORE] = comparison.visits[-1].capitalize()
        return titles

    @property
    def has_work(self) -> bool:
        """Whether it holds anything that is not an example's."""
        return any(self.labels.values()) or any(_own(row, tuple(TITLES)) for row in self.rows)

    def from_example(self, columns: Sequence[str]) -> list[str]:
        """Name the cells of these columns that an example filled, a test at a time."""
        described = []
        for row in self.rows:
            names = _from_example(row, columns)
            norms = [_inline(name) for name in names if name in NORM_COLUMNS]
            parts = [*(name for name in names if name in SCORES), *(norms if len(norms) < 4 else ["norms"])]
            described += [f"{quoted(row['test'])} ({', '.join(parts)})"] if parts else []
        return described

    def without_example(self) -> Self:
        """With the example's numbers cleared, and without its rows that were never touched."""
        touched = [row for row in self.rows if not row[_EXAMPLE] or _own(row, tuple(TITLES))]
        rows = [as_row({"test": row["test"], "better": _direction(row)} | _own(row, _NUMBERS)) for row in touched]
        return replace(self, rows=rows)

    def as_own(self) -> Self:
        """The rows that were edited no longer count as the example's."""
        rows = [
            {**row, "better": _direction(row), _EXAMPLE: ""} if _own(row, tuple(TITLES)) else row for row in self.rows
        ]
        return replace(self, rows=rows)

    @property
    def undirected(self) -> list[str]:
        """The tests that were typed over an example's, and still show its direction."""
        return [row["test"] for row in self.rows if row["better"] != _direction(row)]

    def with_direction(self, test: str, better: str) -> Self:
        rows = [with_own(row, {"better": better}) if row["test"] == test else row for row in self.rows]
        return replace(self, rows=rows)

    def for_next_person(self) -> Self:
        return type(self)([with_own(row, dict.fromkeys(SCORES, "")) for row in self.rows])

    def with_norms(self, tests: Mapping[str, Mapping[str, Any]]) -> Self:
        """Typed scores stay with their tests, and keep a row of their own if these norms lack the test."""
        scored = [{"test": row["test"], **own} for row in self.rows if (own := _own(row, SCORES))]
        rows = []
        for name, norms in tests.items():
            matches = [row for row in scored if name_key(row["test"]) == name_key(name)]
            match = min(matches, key=lambda row: row["test"] != name, default={})
            scored = [row for row in scored if row is not match]
            cells = as_row({**norms, "test": name}, synthetic=norms.get("synthetic") in (True, "yes"))
            rows.append({**match, **{key: text for key, text in cells.items() if text}})
        return replace(self, rows=[*map(as_row, rows), *map(as_row, scored)])

    def with_tests(self, names: Sequence[str]) -> Self:
        """These tests come first. The others keep their scores, in case they come back."""
        by_name = {name: as_row({"test": name}) for name in names} | {row["test"]: row for row in self.rows}
        return replace(self, rows=list(by_name.values()))

    def test_rows(self, *, with_scores: bool) -> Sequence[Row]:
        """The rows that hold anything. One without a name is called by its number."""
        columns = (*HEADINGS, *SCORES) if with_scores else HEADINGS
        rows = [
            {**row, "test": row["test"] or f"Row {place}"}
            for place, row in enumerate(self.rows, 1)
            if any(row[name] for name in columns)
        ]
        if rows:
            check_names([row["test"] for row in rows])
        return rows

    def person(self, rows: Sequence[Row], comparison: Comparison) -> tuple[Array, Person] | None:
        """(retests, visits, tests) scores from these rows, without the retests at which no test can be judged."""
        if comparison.has_baseline:
            baseline, *retests = [_typed_scores(rows, visit, visit) for visit in self.visits]
            occasions = [np.array([baseline, retest]) for retest in retests]
            baseline_date = self._label("baseline")
        else:
            occasions = [np.array([_typed_scores(rows, ONLY_SCORE, "score")])]
            baseline_date = ""
        taken = {number: scores for number, scores in enumerate(occasions, 1) if np.isfinite(scores).all(axis=0).any()}
        if not taken:
            return None
        dates = tuple((number, self._label(SCORES[number])) for number in taken)
        return np.array(list(taken.values())), Person(self._label("name"), baseline_date, dates)

    def _label(self, name: str) -> str:
        return self.labels.get(name, "").strip()


def _typed_scores(rows: Sequence[Row], column: str, name: str) -> list[float]:
    """One column's scores. A message about one of them calls it by this `name`."""
    return [typed_cell(row[column], name, row["test"]) for row in rows]


def _inline(column: str) -> str:
    return TITLES[column][0].lower() + TITLES[column][1:]


def typed_tests(rows: Sequence[Row]) -> dict[str, dict[str, Any]]:
    """A spec's `tests`, with the norms as they were typed."""
    return {
        row["test"]: ({"better": row["better"]} if _direction(row) else {})
        | {name: row[name] for name in NORM_COLUMNS if row[name]}
        | ({"synthetic": True} if _from_example(row, NORM_COLUMNS) else {})
        for row in rows
    }
