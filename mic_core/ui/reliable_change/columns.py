"""Assess reliable change: a file's scores, from the columns that the user chose for each test."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from mic_core.battery.norms import paired_scores
from mic_core.tables.ids import repeated_rows
from mic_core.tables.table import Table
from mic_core.types import Array
from mic_core.ui import state
from mic_core.ui.upload import Upload

PICKER_WIDTH = 280
"""Wide enough to show the end of a long name, which tells the visits apart."""

Pairs = Sequence[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class FileScores:
    scores: Array
    rows: pd.DataFrame
    """Those of the file that the scores come from."""
    notes: list[str]
    identity: str


def is_synthetic(table: Table) -> bool:
    """The examples say so in their first heading, which also holds if they are saved and uploaded."""
    return "synthetic_id" in table.frame.columns


def file_scores(upload: Upload, table: Table, pairs: Pairs, who: str, id: str | None = None) -> FileScores:
    """Raises the questions about them. `who` names the file's people in a note."""
    draft, (baseline, retest) = upload.draft, zip(*pairs, strict=True)
    draft.in_use = (*baseline, *retest, table.digest)
    missing, real = (
        {name: said[name] for name in said if name in table.frame} for said in (upload.missing, upload.real)
    )
    confirmed = draft.choice("confirmed", table.digest).get() or []
    repeats = draft.choice("repeated_ids", (table.digest, id)).get()
    identity = repr((upload.identity, pairs, missing, real, confirmed, repeats, id))

    def compute(_: object) -> FileScores:
        scores = paired_scores(table.frame, baseline, retest, missing=missing, real=real, confirmed=confirmed)
        again = repeated_rows(table.frame, repeats, id=id, in_use=[*baseline, *retest])
        notes = [f"Rows of the {who} left out for repeating an id: {again.sum():,}."] if again.any() else []
        return FileScores(scores[~again], table.frame[~again], notes, identity)

    return state.remember(f"{upload.slot} scores", identity, compute)
