"""Assess reliable change: what the forms for the controls' file and the group's file share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mic_core.battery.norms import Measure
from mic_core.battery.norms_file import battery_to_frame
from mic_core.battery.pairing import columns_for_tests, retests_among
from mic_core.errors import quoted
from mic_core.specs.battery import ScoreFile
from mic_core.tables.export import to_csv
from mic_core.tables.table import Table
from mic_core.ui import show
from mic_core.ui.files.opened import Upload
from mic_core.ui.forms import fields
from mic_core.ui.state import key_for

PICKER_WIDTH = 280
"""Wide enough to show the end of a long name, which tells the visits apart."""


Columns = Mapping[str, Sequence[str]]
"""Each test's baseline and retest column, or its one column."""


@dataclass(frozen=True)
class Retest:
    """The visit that a file's people are assessed at."""

    key: str
    """Empty if the file has only one retest."""
    names: list[str]
    """The file's columns, without those of its other retests."""
    saved: Columns
    """The columns of loaded choices, at this visit."""


def file_choices(
    upload: Upload,
    table: Table,
    pairs: Mapping[str, Any],
    id: str | None = None,
    reshaping: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """A spec's `controls` or `group`: these columns, with the user's answers about this very file."""
    draft, columns = upload.draft, [name for pair in pairs.values() for name in pair]
    tests = {test: list(pair) for test, pair in pairs.items()}
    scores_key = key_for(upload.rows_key, tests)
    people_key = key_for(upload.rows_key, id)
    draft.in_use = (*columns, scores_key)
    upload.mark_complete()
    saved = upload.saved_for_rows
    same_people = saved if saved.get("id") == id else {}
    same_scores = saved if saved.get("columns") == tests else {}
    answers = {
        "confirmed": draft.choice("confirmed", upload.rows_key, saved.get("confirmed")).get(),
        "repeated_ids": draft.choice("repeated_ids", people_key, same_people.get("repeated_ids")).get(),
        "keep": draft.choice("keep", scores_key, same_scores.get("keep")).get(),
        "drop": draft.choice("drop", scores_key, same_scores.get("drop")).get(),
    }
    # A code for a missing score holds in any version of the file. A score is called real in one file only.
    for name, scope, start in (
        ("missing", None, upload.saved.get("missing")),
        ("real", upload.rows_key, saved.get("real")),
    ):
        codes = draft.choice(name, scope, start).get() or {}
        answers[name] = {column: codes[column] for column in columns if column in codes}
    file = {"reading": upload.reading, "reshaping": reshaping or {}, "digest": table.digest}
    return ScoreFile(columns=pairs, id=id, **file, **answers).arguments()  # type: ignore[arg-type]


def choose_retest(upload: Upload, names: list[str]) -> Retest | None:
    """Ask which retest to use, if there are several. The answer holds for one file: the next may have a newer one."""
    retests = retests_among(names)
    saved = upload.saved.get("columns", {})
    if not retests:
        return Retest("", names, _at_retest(saved, names, names, is_chosen=False))
    saved_retest = _retest_in(upload.saved_for_rows.get("columns", {}), retests)
    choice = upload.draft.choice("which retest", upload.rows_key, saved_retest)
    options = {key: show.markdown(quoted(columns[0]), quotes=False) for key, columns in retests.items()}
    help = "It is used for every test. Each option names one of that visit's columns."
    if (chosen := fields.radio(choice, "Which retest?", options, help)) is None:
        st.info("This file has several visits after the first. Choose one.")
        return None
    others = {name for key, columns in retests.items() if key != chosen for name in columns}
    usable = [name for name in names if name not in others]
    if chosen == saved_retest:
        return Retest(chosen, usable, saved)
    return Retest(chosen, usable, _at_retest(saved, names, usable, is_chosen=True))


def _retest_in(tests: Columns, retests: Mapping[str, list[str]]) -> str | None:
    """The retest that most of these tests use. None if there are no tests."""
    used = {columns[-1] for columns in tests.values()}
    return max(retests, key=lambda key: len(used.intersection(retests[key]))) if used else None


def _at_retest(saved: Columns, names: list[str], usable: list[str], *, is_chosen: bool) -> Columns:
    """The loaded tests that this file has columns for.

    A test moves to the `usable` retest with its name if the user chose that one, or if the file lacks the loaded one.
    """
    tests = {}
    for test, (*baseline, retest) in saved.items():
        (pair,) = columns_for_tests([retest], usable)
        column = pair[1] if pair and (is_chosen or retest not in usable) else retest
        if column in usable and set(baseline) <= set(names):
            tests[test] = [*baseline, column]
    return tests


def save_norms(battery: Callable[[], Sequence[Measure]], name: str = "battery-norms.csv", *, about: str = "") -> None:
    help = f"A CSV without any person's scores, to load again next time. {about}".strip()
    show.download("Download these norms", lambda: to_csv(battery_to_frame(battery())), name, help=help)
