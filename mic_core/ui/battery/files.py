"""Assess reliable change: what the forms for the controls' file and the group's file share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from mic_core.battery.norms import Measure
from mic_core.battery.norms_file import battery_to_frame
from mic_core.battery.pairing import retests_among
from mic_core.errors import quoted
from mic_core.specs.battery import ScoreFile
from mic_core.specs.frozen import thaw
from mic_core.tables.export import to_csv
from mic_core.tables.table import Table
from mic_core.ui import show
from mic_core.ui.files.opened import Upload
from mic_core.ui.forms import fields

PICKER_WIDTH = 280
"""Wide enough to show the end of a long name, which tells the visits apart."""


def file_choices(
    upload: Upload,
    table: Table,
    pairs: Mapping[str, Any],
    id: str | None = None,
    reshaping: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """A spec's `controls` or `group`: these columns, with the user's answers about this very file."""
    draft, columns = upload.draft, [name for pair in pairs.values() for name in pair]
    draft.in_use = (*columns, table.digest)
    saved = thaw(upload.saved) if upload.saved.get("digest") == table.digest else {}
    answers = {
        name: draft.choice(name, (table.digest, id), saved.get(name)).get()
        for name in ("confirmed", "repeated_ids", "keep", "drop")
    }
    for name in ("keep", "drop"):
        answers[name] = {test: rows for test, rows in (answers[name] or {}).items() if test in pairs}
    # A code for a missing score holds in any version of the file. A score is called real in one file only.
    for name, scope, start in (
        ("missing", None, thaw(upload.saved.get("missing"))),
        ("real", table.digest, saved.get("real")),
    ):
        codes = draft.choice(name, scope, start).get() or {}
        answers[name] = {column: codes[column] for column in columns if column in codes}
    file = {"reading": upload.reading, "reshaping": reshaping or {}, "digest": table.digest}
    return ScoreFile(columns=pairs, id=id, **file, **answers).arguments()  # type: ignore[arg-type]


def at_chosen_retest(upload: Upload, names: list[str]) -> tuple[list[str], str] | None:
    """Ask which retest to use, if there are several. Gives the columns without the other retests, and the answer."""
    if upload.saved or not (retests := retests_among(names)):
        return names, ""
    options = {key: show.markdown(quoted(columns[0]), quotes=False) for key, columns in retests.items()}
    help = "It is used for every test. Each option names one of that visit's columns."
    if (chosen := fields.radio(upload.draft.choice("which retest"), "Which retest?", options, help)) is None:
        st.info("This file has several visits after the first. Choose one.")
        return None
    others = {name for key, columns in retests.items() if key != chosen for name in columns}
    return [name for name in names if name not in others], chosen


def save_norms(battery: Callable[[], Sequence[Measure]], name: str = "battery-norms.csv", *, about: str = "") -> None:
    help = f"A CSV without any person's scores, to load again next time. {about}".strip()
    show.download("Download these norms", lambda: to_csv(battery_to_frame(battery())), name, help=help)
