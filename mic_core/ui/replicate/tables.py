"""Replicate the papers: a table with its download."""

from collections.abc import Sequence

import pandas as pd

from mic_core.agreement import Check
from mic_core.tables.export import to_csv
from mic_core.ui import downloads, show
from mic_core.words import replication as words


def offer_table(shown: pd.DataFrame, saved: pd.DataFrame, name: str) -> None:
    """`name` is unique on the page, and names the file."""
    show.table(shown)
    files = {downloads.file_name(name, kind="csv"): lambda: to_csv(saved)}
    downloads.offer("Download this table", files, help="This table as a CSV file, unrounded.", key=f"table {name}")


def offer_checks(checks: Sequence[Check], name: str) -> None:
    offer_table(words.checks_table(checks), words.checks_file(checks), name)
