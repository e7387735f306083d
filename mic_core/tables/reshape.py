"""Long format, a row per visit, to wide format, a row per person."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError, listed, plain, quoted
from mic_core.tables.columns import category_column, get_column
from mic_core.tables.table import Table, locate
from mic_core.types import Array


def to_wide(frame: pd.DataFrame, *, id: str, visit: str, baseline: Any, follow_up: Any) -> pd.DataFrame:
    """A row per `id`, and every other column twice, named "column (visit)". People who lack a visit keep their row."""
    return widen(Table(frame), id=id, visit=visit, baseline=baseline, follow_up=follow_up).frame


def widen(table: Table, *, id: str, visit: str, baseline: Any, follow_up: Any) -> Table:
    """As `to_wide`, carrying the labels over and counting the rows that are not used."""
    frame = table.frame
    if id == visit:
        raise InputError(f"The column {quoted(id)} cannot be both the id and the visit. Choose two columns.")
    people, ids = pd.factorize(get_column(frame, id))
    visits = category_column(frame, visit)
    chosen = [visits.rows_with([baseline]), visits.rows_with([follow_up])]
    for value, rows in zip((baseline, follow_up), chosen, strict=True):
        if not rows.any():
            found = listed(map(quoted, visits.values))
            raise InputError(f"No row has {quoted(value)} in the column {quoted(visit)}, which holds {found}.")
    if (chosen[0] & chosen[1]).any():
        raise InputError("Baseline and follow-up are the same visit. Choose two different visits.")

    _check_spelling(ids, [np.isin(range(len(ids)), people[rows]) for rows in chosen])

    others = frame.loc[:, ~frame.columns.isin([id, visit])]
    parts = [pd.DataFrame({id: ids})]
    origin: dict[str, str] = {}
    for value, rows in zip((baseline, follow_up), chosen, strict=True):
        positions = np.flatnonzero(rows & (people >= 0))
        if (repeats := pd.Index(people[positions]).duplicated()).any():
            person = people[positions[repeats.argmax()]]
            where = listed(locate(frame, int(row)) for row in positions[people[positions] == person])
            raise InputError(
                f"The id {quoted(ids[person])} has the visit {quoted(value)} more than once, in {where}. "
                "Keep one row for each id and visit."
            )
        names = [f"{name} ({plain(value)})" for name in others.columns]
        origin |= dict(zip(names, others.columns, strict=True))
        part = others.iloc[positions].set_axis(people[positions]).set_axis(names, axis=1)
        parts.append(part.reindex(range(len(ids))))

    used = chosen[0] | chosen[1]
    note = (
        f"Reshaped {len(frame):,} rows to {len(ids):,} people. Rows of other visits, or of none: {(~used).sum():,}. "
        f"Rows without an id: {(used & (people < 0)).sum():,}."
    )
    return replace(
        table,
        frame=pd.concat(parts, axis=1),
        variable_labels={
            new: table.variable_labels[old] for new, old in origin.items() if old in table.variable_labels
        },
        value_labels={new: table.value_labels[old] for new, old in origin.items() if old in table.value_labels},
        notes=(*table.notes, note),
    )


def _check_spelling(ids: pd.Index, present: list[Array]) -> None:
    """P1 with only a baseline and p1 with only a follow-up are probably one person."""
    first, second = (
        {"".join(str(name).casefold().split()): name for name in ids[here & ~there]}
        for here, there in (present, present[::-1])
    )
    if shared := [key for key in first if key in second]:
        raise InputError(
            f"The id {quoted(first[shared[0]])} has only a baseline and {quoted(second[shared[0]])} only a follow-up. "
            f"Ids that differ only in case or spacing: {len(shared):,}. Write each person's id in one way."
        )
