"""Norms as a table: the file that a clinic saves and loads again. docs/reliable-change.md describes the format."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from mic_core.battery.norms import Measure, check_names, naming
from mic_core.battery.reliable_change import Norms
from mic_core.errors import InputError, listed, plain, quoted
from mic_core.patients.numbers import number_column
from mic_core.specs.comparisons import WITH_BASELINE, Comparison
from mic_core.tables.build import had_percent_sign
from mic_core.tables.export import unguard_text
from mic_core.tables.headings import match_headings, name_key, unused_headings
from mic_core.tables.typed import typed_number, typed_share

HEADINGS = {
    "test": "Test",
    "better": "Better",
    "mean_1": "Baseline mean",
    "sd_1": "Baseline SD",
    "reliability": "Reliability",
    "mean_2": "Retest mean",
    "sd_2": "Retest SD",
    "n": "Group size",
}
"""As pages and reports show the file's columns."""
NORM_COLUMNS = WITH_BASELINE.norms
"""A comparison with a baseline can use every norm."""
REQUIRED = ("test", "better", *WITH_BASELINE.needed_norms)

_SPELLINGS = {
    "test": "(?:test|measure|scale|subtest)(?:name)?|name",
    "better": "better|direction|betteris|whichwayisbetter",
    "reliability": "(?:test)?(?:retest)?(?:reliability|correlation|r)|r12|rxx|rtt|reliabilityr",
    "n": "n|(?:group|sample)?size|samplen|groupn",
    "synthetic": "synthetic",
}
_STATISTICS = {"mean": "mean|average|m", "sd": "sd|std|stdev|stddev|standarddeviation|s"}
_NUMBERED = "(?:t|time|visit|v)?"
_DIRECTIONS = {True: "h|(?:high|higher)(?:isbetter)?", False: "l|(?:low|lower)(?:isbetter)?"}


def norm_columns(headings: Sequence[object]) -> dict[str, int]:
    """The place of each column of norms among these headings, however it is spelled."""
    keys = [name_key(heading) for heading in headings]
    # Visits are numbered 1 and 2, unless one is numbered 0.
    first = (
        0 if any(re.fullmatch(_either_order(stat, f"{_NUMBERED}0"), key) for key in keys for stat in _STATISTICS) else 1
    )
    visits = {
        1: f"|baseline|pre|pretest|first|{_NUMBERED}{first}",
        2: f"retest|post|posttest|followup|second|{_NUMBERED}{first + 1}",
    }
    patterns = _SPELLINGS | {
        f"{stat}_{at}": _either_order(stat, visit) for stat in _STATISTICS for at, visit in visits.items()
    }
    return match_headings(headings, patterns)


def _either_order(statistic: str, visit: str) -> str:
    return f"(?:{_STATISTICS[statistic]})(?:at)?(?:{visit})|(?:{visit})(?:{_STATISTICS[statistic]})"


def battery_to_frame(battery: Sequence[Measure]) -> pd.DataFrame:
    """The column `synthetic` is only written if a test needs it."""
    rows = [{"test": m.name, "better": "higher" if m.higher_is_better else "lower", **asdict(m.norms)} for m in battery]
    frame = pd.DataFrame(rows).astype(dict.fromkeys(NORM_COLUMNS, float))
    marks = ["yes" if measure.synthetic else "no" for measure in battery]
    return frame.assign(synthetic=marks) if "yes" in marks else frame


def battery_from_frame(frame: pd.DataFrame) -> list[Measure]:
    """Read what `battery_to_frame` writes. Optional columns may be absent, and others are ignored."""
    places = norm_columns(frame.columns)
    required = REQUIRED[:-1] if "mean_1" in places else REQUIRED
    if absent := [quoted(HEADINGS[name]) for name in required if name not in places]:
        unused = listed(map(quoted, unused_headings(frame.columns, places)))
        raise InputError(
            f"This is not a table of norms: it lacks {listed(absent)}."
            + (f" These headings were not understood: {unused}." if unused else "")
            + " Download the example's norms to see the layout."
        )
    cells = {name: frame.iloc[:, place].tolist() for name, place in places.items()}
    if pd.isna(cells["test"]).any():
        raise InputError("A test has no name. Name it, or delete its row.")
    names = [unguard_text(plain(name).strip()) for name in cells["test"]]
    check_names(names)
    plain_numbers = [name for name in NORM_COLUMNS if name in places and name != "reliability"]
    numbers = {name: number_column(frame, frame.columns[places[name]]) for name in plain_numbers}
    if "reliability" in places:
        given = zip(cells["reliability"], had_percent_sign(frame, places["reliability"]), names, strict=True)
        typed = [typed_cell(f"{cell}%" if signed else cell, "reliability", test) for cell, signed, test in given]
        numbers["reliability"] = np.array(typed)
    marks = [
        not pd.isna(mark) and name_key(plain(mark)) not in ("", "no", "false", "0")
        for mark in cells.get("synthetic", [""] * len(names))
    ]
    return [
        measure_from(name, cells["better"][row], {key: values[row] for key, values in numbers.items()}, marks[row])
        for row, name in enumerate(names)
    ]


def headings_for(comparison: Comparison) -> dict[str, str]:
    """The headings of the columns that this comparison uses, by their keys."""
    headings = {**HEADINGS, **comparison.headings}
    return {key: headings[key] for key in ("test", "better", *comparison.norms)}


def typed_measure(name: str, norms: Mapping[str, Any], columns: Sequence[str] = NORM_COLUMNS) -> Measure:
    """From one test of a `BatterySpec`. Only these `columns` of its norms are read."""
    numbers = {column: typed_cell(norms.get(column), column, name) for column in columns}
    return measure_from(name, norms.get("better"), numbers, bool(norms.get("synthetic")))


def typed_cell(cell: object, column: str, test: str) -> float:
    """A norm or a score as someone typed it, and NaN if the cell is empty."""
    read = typed_share if column == "reliability" else typed_number
    number = read("" if pd.isna(cell) else cell, f"{HEADINGS.get(column, column.capitalize())} of {quoted(test)}")
    return np.nan if number is None else number


def is_higher_better(name: str, better: object) -> bool:
    """From a cell such as "higher" or "L"."""
    for answer, spellings in _DIRECTIONS.items():
        if re.fullmatch(spellings, name_key(better)):
            return answer
    raise InputError(f"Test {quoted(name)}: State whether a “higher” or a “lower” score is better.")


def measure_from(name: str, better: object, numbers: Mapping[str, float], synthetic: bool) -> Measure:
    """From one row of a table, in which an empty norm is NaN."""
    higher = is_higher_better(name, better)
    given: dict[str, Any] = {key: float(value) for key, value in numbers.items() if not np.isnan(value)}
    with naming(name):
        if "sd_1" not in given or not {"reliability", "mean_1"} & set(given):
            raise InputError(
                "Enter at least the reference group's baseline SD, and its retest reliability or its mean."
            )
        norms = Norms(given.pop("mean_1", None), **given)
    return Measure(name, higher, norms, synthetic)
