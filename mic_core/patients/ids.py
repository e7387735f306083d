"""Find the people who have more than one row in a table that should have one each."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from mic_core.checks import check_choice
from mic_core.errors import InputError, Remedy, listed, quoted
from mic_core.tables.columns import get_column
from mic_core.tables.row_labels import is_id_name
from mic_core.tables.table import locate
from mic_core.types import Array

_FEWEST_IDS = 10
_MOST_ROWS_EACH = 12


def repeated_rows(
    frame: pd.DataFrame,
    choice: str | None,
    *,
    among: Array | None = None,
    id: str | None = None,
    in_use: Collection[str] = (),
) -> Array:
    """Mark the rows to leave out because an earlier row has their id.

    `choice` is "first", "all", or None to ask if any id is repeated. Only the rows that `among` marks are compared.
    Without an `id` the column is looked for, though not among those `in_use`.
    """
    repeats = np.zeros(len(frame), bool)
    if choice is not None and check_choice(choice, "choice for repeated ids", ("first", "all")) == "all":
        return repeats
    rows = np.arange(len(frame)) if among is None else np.flatnonzero(among)
    if id is not None:
        ids = get_column(frame, id).iloc[rows]
    elif (position := _id_column(frame, rows, in_use)) is not None:
        ids = frame.iloc[rows, position]
    else:
        return repeats
    repeats[rows] = (ids.duplicated() & ids.notna()).to_numpy()
    if choice is None and repeats.any():
        first = ids[repeats[rows]].iloc[0]
        where = listed((locate(frame, int(row)) for row in rows[ids.isin([first])][:50]), most=3)
        raise InputError(
            f"The column {quoted(ids.name)} has {quoted(first)} in {where}. Rows that repeat an earlier id: "
            f"{repeats.sum():,} of {len(rows):,}. Someone who is counted twice makes the result look more certain than "
            "it is. If the file has a row per visit, say so. Otherwise choose which rows count.",
            hint="repeated_ids='first' or 'all'",
            remedies=[
                Remedy("Keep the first row of each id", "The others are left out.", {"repeated_ids": "first"}),
                Remedy("Keep all rows", "Each row is a case of its own, such as a knee.", {"repeated_ids": "all"}),
            ],
        )
    return repeats


def id_column(frame: pd.DataFrame, in_use: Collection[str] = ()) -> pd.Series | None:
    """The column that holds the patients' ids, if there is one outside the columns that are `in_use`."""
    position = _id_column(frame, np.arange(len(frame)), in_use)
    return None if position is None else frame.iloc[:, position]


def _id_column(frame: pd.DataFrame, rows: Array, in_use: Collection[str]) -> int | None:
    """One that is named like an id or, in any language, a first column that tells rows apart as well as all do."""
    named = [position for position, name in enumerate(frame.columns) if is_id_name(name)]
    for position in named + ([0] if is_id_name(frame.columns[0], first=True) else []):
        if frame.columns[position] not in in_use:
            ids = frame.iloc[rows, position]
            if ids.nunique() > 1 and ids.count() <= _MOST_ROWS_EACH * ids.nunique():
                return position
    if frame.columns[0] in in_use:
        return None
    first = frame.iloc[rows, 0].dropna()
    distinct = first.nunique()
    if distinct == len(first) or distinct < max(_FEWEST_IDS, len(first) / _MOST_ROWS_EACH):
        return None
    coded = distinct >= 0.9 * len(first) and first.astype(str).str.fullmatch(r"[A-Za-z]+[-_ ]?\d[\d_-]*").all()
    return 0 if coded or len(frame.iloc[rows[frame.iloc[rows, 0].notna()]].drop_duplicates()) == distinct else None
