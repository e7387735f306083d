"""Assess reliable change: what the forms for the controls' file and the group's file share."""

from collections.abc import Mapping, Sequence
from typing import Any

from mic_core.battery.norms import Measure
from mic_core.battery.norms_file import battery_to_frame
from mic_core.specs.battery import ScoreFile
from mic_core.specs.frozen import thaw
from mic_core.tables.export import to_csv
from mic_core.tables.table import Table
from mic_core.ui import show
from mic_core.ui.files.opened import Upload

PICKER_WIDTH = 280
"""Wide enough to show the end of a long name, which tells the visits apart."""


def file_choices(upload: Upload, table: Table, pairs: Mapping[str, Any], id: str | None = None) -> dict[str, Any]:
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
    for name in ("missing", "real"):
        codes = draft.choice(name, start=thaw(upload.saved.get(name))).get() or {}
        answers[name] = {column: codes[column] for column in columns if column in codes}
    return ScoreFile(columns=pairs, id=id, reading=upload.reading, digest=table.digest, **answers).arguments()


def save_norms(battery: Sequence[Measure], *, unfinished: bool = False) -> None:
    help = "A CSV without any person's scores, to load again next time."
    help += " It lacks the unfinished rows." if unfinished else ""
    show.download("Download these norms", lambda: to_csv(battery_to_frame(battery)), "battery-norms.csv", help=help)
