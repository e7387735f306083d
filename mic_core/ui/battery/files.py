"""Assess reliable change: what the forms for the controls' file and the group's file share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mic_core.battery.norms import Measure
from mic_core.battery.norms_file import battery_to_frame
from mic_core.battery.pairing import column_of_test, retests_among
from mic_core.errors import InputError, quoted
from mic_core.specs.battery import ScoreFile
from mic_core.specs.comparisons import WITH_BASELINE, Comparison
from mic_core.specs.frozen import thaw
from mic_core.tables.columns import as_list
from mic_core.tables.export import to_csv
from mic_core.tables.headings import name_key
from mic_core.tables.options import ROW_OPTIONS
from mic_core.tables.table import Table
from mic_core.types import Codes
from mic_core.ui import show
from mic_core.ui.files.opened import Upload
from mic_core.ui.forms import fields, questions
from mic_core.ui.forms.draft import Choice
from mic_core.ui.forms.layout_form import PatientTable, layout_form, one_visit_form
from mic_core.ui.forms.newer_columns import check_no_newer_columns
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


@dataclass(frozen=True, eq=False)
class Rows:
    """How a file comes to have a row per person."""

    layout: PatientTable
    where: Codes
    """With no baseline: the filter that keeps one visit."""

    @property
    def names(self) -> list[str]:
        """The columns to choose among."""
        return list(dict.fromkeys(self.layout.table.frame.columns))


def rows_key(upload: Upload) -> str:
    """Tells the open rows from those of another file, version or sheet."""
    return _rows_key(upload.table.digest if upload.table else "", upload.reading)


def _rows_key(digest: str, reading: Mapping[str, Any]) -> str:
    return key_for(digest, [thaw(reading.get(name)) for name in ("sheet", *sorted(ROW_OPTIONS))])


def saved_choices(upload: Upload) -> Mapping[str, Any]:
    """What a loaded battery spec says about this study. Its form starts from that."""
    loaded = upload.work.loaded
    return loaded.specs[0].arguments() | loaded.parts if loaded else {}


def saved_for_rows(upload: Upload) -> Mapping[str, Any]:
    """The same, if it was saved with these very rows. Its visits and most of its answers hold for no others."""
    saved = saved_choices(upload)
    saved_with = _rows_key(saved.get("digest", ""), saved.get("reading", {}))
    return saved if saved_with == rows_key(upload) else {}


def choose_rows(upload: Upload, table: Table, comparison: Comparison) -> Rows | None:
    """A file with a row per visit is reshaped or, with no baseline, filtered. None until its visits are chosen."""
    saved = saved_choices(upload)
    if saved:
        upload.draft.choice("long", start=bool(saved.get("reshaping") or saved.get("where")))
        upload.draft.choice("reshaping", start=saved.get("reshaping"))
    _forget_visit_of_another_file(upload)
    try:
        if comparison.has_baseline:
            return Rows(layout_form(upload, table), {})
        where = saved_for_rows(upload).get("where") or {column: [] for column in saved.get("where", {})}
        return Rows(PatientTable(table, {}, {}), one_visit_form(upload, table, where))
    except InputError:
        with questions.asking(upload):
            raise
    return None


def _forget_visit_of_another_file(upload: Upload) -> None:
    """The visit to assess is chosen for one file, since the next may have a newer one."""
    draft = upload.draft
    chosen_for = draft.choice("file of the visit", start=rows_key(upload) if saved_for_rows(upload) else None)
    if chosen_for.get() != rows_key(upload):
        chosen_for.set(rows_key(upload))
        draft.choice("reshaping").part("follow_up").set(None)
        draft.current("one visit").set(None)


def choose_ids(upload: Upload, rows: Rows, label: str, help: str, likely: list[str], empty: str) -> list[str]:
    """The columns that together name a person. In a reshaped file they start as those that it was reshaped by."""
    reshaped_by = _reshaped_by(rows.layout.reshaping)
    start = reshaped_by or likely
    saved = saved_choices(upload)
    if saved and _reshaped_by(saved.get("reshaping", {})) == reshaped_by:
        start = as_list(saved.get("id") or [])
    choice = upload.draft.choice("id", (*reshaped_by, *rows.where), start)
    empty = "The patient id" if reshaped_by else empty
    help = f"{help} If ids start again at each site, choose the site's column too."
    return fields.columns(choice, label, rows.layout.table, rows.names, help, empty=empty)


def _reshaped_by(reshaping: Mapping[str, Any]) -> list[str]:
    return as_list(reshaping.get("id", []))


def file_choices(upload: Upload, table: Table, rows: Rows, pairs: Columns, ids: list[str]) -> dict[str, Any]:
    """A spec's `controls` or `group`: these columns, with the user's answers about this very file."""
    draft = upload.draft
    columns = [name for pair in pairs.values() for name in pair]
    file = ScoreFile(
        columns=pairs,
        id=ids,
        reading=upload.reading,
        reshaping=rows.layout.reshaping,
        where=rows.where,
        digest=table.digest,
    )
    # An outlier is kept or left out by its place among the people, and another visit has other people.
    chosen = file.arguments()
    which_scores = ("columns", "reshaping", "where")
    scores_key = key_for(rows_key(upload), [chosen.get(name) for name in which_scores])
    people_key = key_for(rows_key(upload), ids)
    draft.in_use = (*columns, scores_key)
    draft.spec = file
    saved = saved_for_rows(upload)
    same_people = saved if as_list(saved.get("id") or []) == ids else {}
    same_scores = saved if all(saved.get(name) == chosen.get(name) for name in which_scores) else {}
    answers = {
        "confirmed": draft.choice("confirmed", rows_key(upload), saved.get("confirmed")).get(),
        "repeated_ids": draft.choice("repeated_ids", people_key, same_people.get("repeated_ids")).get(),
        "keep": draft.choice("keep", scores_key, same_scores.get("keep")).get(),
        "drop": draft.choice("drop", scores_key, same_scores.get("drop")).get(),
    }
    # A code for a missing score holds in any version of the file. A score is called real in one file only.
    for name, scope, start in (
        ("missing", None, saved_choices(upload).get("missing")),
        ("real", rows_key(upload), saved.get("real")),
    ):
        codes = draft.choice(name, scope, start).get() or {}
        answers[name] = {column: codes[column] for column in columns if column in codes}
    return file.replace(**answers).arguments()


def choose_retest(upload: Upload, rows: Rows, comparison: Comparison, tests: Sequence[str] = ()) -> Retest | None:
    """Ask which retest to use, if there are several. The answer holds for one file: the next may have a newer one.

    Columns such as "Trial 2" and "Trial 3" are no retests, if they have the names of `tests`.
    """
    names = rows.names
    tests_of_their_own = {name_key(test) for test in tests if test[-1:].isdecimal()}
    candidates = [name for name in names if name_key(name) not in tests_of_their_own]
    retests = retests_among(candidates, has_baseline=comparison.has_baseline)
    saved = saved_choices(upload).get("columns", {})
    if not retests:
        return Retest("", names, _at_retest(saved, names, names, is_chosen=False))
    saved_retest = _retest_in(saved_for_rows(upload).get("columns", {}), retests)
    choice = upload.draft.choice("which retest", rows_key(upload), saved_retest)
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


def has_settled_retest(upload: Upload, rows: Rows, retest: Retest, tests: Sequence[Sequence[Choice]]) -> bool:
    """Ask about newer columns whose names gave no retest to choose. `tests` holds the choice of each test's columns."""
    if rows.layout.reshaping:
        return True
    in_use = [choice.get() for test in tests for choice in test]
    names = [name for name in retest.names if name not in in_use]
    is_another_file = bool(saved_choices(upload)) and not saved_for_rows(upload)
    try:
        check_no_newer_columns(upload.draft, [test[-1] for test in tests], names, is_another_file=is_another_file)
    except InputError:
        with questions.asking(upload):
            raise
        return False
    return True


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
        moves = is_chosen or retest not in usable
        column = (moves and column_of_test(retest, names, usable)) or retest
        if column in usable and set(baseline) <= set(names):
            tests[test] = [*baseline, column]
    return tests


def save_norms(battery: Callable[[], Sequence[Measure]], about: str, name: str = WITH_BASELINE.norms_file) -> None:
    """The button that downloads the norms. `about` ends its help."""
    help = f"A CSV without any person's scores, to load again next time. {about}".strip()
    show.download("Download these norms", lambda: to_csv(battery_to_frame(battery())), name, help=help)
