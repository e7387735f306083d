"""Long format, a row per visit, to wide format, a row per person."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mic_core.checks import check_choice
from mic_core.errors import InputError, Remedy, listed, plain, quoted
from mic_core.tables.columns import Categories, as_list, category_column, get_column
from mic_core.tables.questions import Clash
from mic_core.tables.table import Table, locate
from mic_core.types import Array


def to_wide(
    frame: pd.DataFrame,
    *,
    id: str,
    visit: str,
    baseline: Any,
    follow_up: Any,
    repeated_visits: str | None = None,
    similar_ids: str | None = None,
) -> pd.DataFrame:
    """Turn a table with a row per visit into one with a row per person.

    Rows of one person and visit that fill different columns, as the forms of a REDCap export do, are joined. Where
    they disagree in a column, that is raised when the column is used.

    Parameters
    ----------
    frame : DataFrame
        As `read_table` returns it.
    id, visit : str
        The columns that say whose row it is, and of which visit.
    baseline, follow_up : value or list of values
        What the column `visit` calls the two visits. List several if, say, each arm has its own event name.
    repeated_visits : {"first", "last"}, optional
        Which value counts if a person has several at one visit. By default that is an error.
    similar_ids : {"same", "different"}, optional
        Whether 001 with only a baseline and 1 with only a follow-up are one person. By default that is an error.

    Returns
    -------
    DataFrame
        The id, and every other column twice, as "column (visit)" with the first name that was given for the visit.
        People who lack a visit keep their row.

    Examples
    --------
    >>> long = pd.DataFrame({"id": ["a", "a"], "week": [0, 12], "score": [40, 52]})
    >>> to_wide(long, id="id", visit="week", baseline=0, follow_up=12).to_dict("list")
    {'id': ['a'], 'score (0)': [40], 'score (12)': [52]}
    """
    choices = {"repeated_visits": repeated_visits, "similar_ids": similar_ids}
    return widen(Table(frame), id=id, visit=visit, baseline=baseline, follow_up=follow_up, **choices).frame


def widen(
    table: Table,
    *,
    id: str,
    visit: str,
    baseline: Any,
    follow_up: Any,
    repeated_visits: str | None = None,
    similar_ids: str | None = None,
) -> Table:
    """As `to_wide`, carrying the labels over and counting the rows that are not used."""
    frame = table.frame
    if repeated_visits is not None:
        check_choice(repeated_visits, "choice for repeated visits", ("first", "last"))
    if similar_ids is not None:
        check_choice(similar_ids, "choice for similar ids", ("same", "different"))
    people, ids = pd.factorize(get_column(frame, id))
    visits = category_column(frame, visit)
    if id == visit:
        raise InputError(f"The column {quoted(id)} cannot be both the id and the visit. Choose two columns.")
    events = [as_list(baseline), as_list(follow_up)]
    chosen = [_rows_of(visits, names, visit) for names in events]
    if (chosen[0] & chosen[1]).any():
        raise InputError("Baseline and follow-up are the same visit. Choose two different visits.")
    if similar_ids != "different":
        people, ids = _join_spellings(people, ids, chosen, ask=similar_ids is None)

    others = frame.loc[:, ~frame.columns.isin([id, visit])]
    parts, joined = [pd.DataFrame({id: ids})], 0
    origin: dict[str, str] = {}
    for (name, *_), rows in zip(events, chosen, strict=True):
        positions = np.flatnonzero(rows & (people >= 0))
        part = others.iloc[positions].set_axis(people[positions]).set_axis(range(others.shape[1]), axis=1)
        if part.index.has_duplicates:
            part = _one_row_each(part, repeated_visits, name, ids, frame, positions)
            joined += len(positions) - len(part)
        names = [f"{column} ({plain(name)})" for column in others.columns]
        origin |= dict(zip(names, others.columns, strict=True))
        parts.append(part.set_axis(names, axis=1).reindex(range(len(ids))))

    used = chosen[0] | chosen[1]
    note = (
        f"Reshaped {len(frame):,} rows to {len(ids):,} people. Rows of other visits, or of none: {(~used).sum():,}. "
        f"Rows without an id: {(used & (people < 0)).sum():,}."
    )
    if joined:
        rule = f", keeping the {repeated_visits} value" if repeated_visits else ""
        note += f" Rows joined to another of the same id and visit{rule}: {joined:,}."
    return replace(
        table,
        frame=pd.concat(parts, axis=1),
        variable_labels={
            new: table.variable_labels[old] for new, old in origin.items() if old in table.variable_labels
        },
        value_labels={new: table.value_labels[old] for new, old in origin.items() if old in table.value_labels},
        notes=(*table.notes, note),
    )


def _rows_of(visits: Categories, names: list[Any], visit: str) -> Array:
    if not names:
        raise InputError(f"Choose at least one value of {quoted(visit)} for each of the two visits.")
    for name in names:
        if not visits.rows_with([name]).any():
            found = listed(map(quoted, visits.values))
            raise InputError(f"No row has {quoted(name)} in the column {quoted(visit)}, which holds {found}.")
    return visits.rows_with(names)


def _one_row_each(
    part: pd.DataFrame, keep: str | None, visit: Any, ids: pd.Index, frame: pd.DataFrame, positions: Array
) -> pd.DataFrame:
    """Each column's value from whichever of a person's rows has one. `part` is `positions` of `frame`, by person."""

    def clash(rows: Array) -> Clash:
        person = part.index[rows.argmax()]
        where = listed(locate(frame, int(row)) for row in positions[rows & (part.index == person)])
        return Clash(f"The id {quoted(ids[person])} has the visit {quoted(visit)} more than once, in {where}.")

    groups = part.groupby(level=0)
    merged = groups.last() if keep == "last" else groups.first()
    if keep is not None:
        return merged
    filled = groups.count()
    common = filled.loc[:, (filled > 0).mean() >= 0.5]
    # With none of the usual columns to tell them apart, the rows are the same visit twice.
    if common.size and (common > 1).any().all():
        raise clash(part.index == (common > 1).sum(axis=1).idxmax()).question()
    for j in filled.columns[(filled > 1).any()]:
        if (differ := groups[j].nunique() > 1).any():
            cells = merged[j].to_numpy(object, copy=True)
            cells[differ.to_numpy()] = clash(part.index.isin(differ.index[differ]) & part[j].notna().to_numpy())
            merged[j] = pd.Series(cells, merged.index, dtype=object)
    return merged


def _spelling(name: Any) -> str:
    """What is left of an id without case, spaces, leading zeros, and the zeros that a spreadsheet cuts from its end."""
    text = re.sub(r"(?<![\d.])0+(?=\d)", "", "".join(plain(name).casefold().split()))
    return text.rstrip("0").rstrip(".") if re.fullmatch(r"\d+\.\d+", text) else text


def _join_spellings(people: Array, ids: pd.Index, chosen: list[Array], *, ask: bool) -> tuple[Array, pd.Index]:
    """001 with only a baseline and 1 with only a follow-up are probably one person."""
    present = [np.isin(np.arange(len(ids)), people[rows]) for rows in chosen]
    first, second = (
        {_spelling(name): i for i, name in zip(np.flatnonzero(here & ~there), ids[here & ~there], strict=True)}
        for here, there in (present, present[::-1])
    )
    pairs = np.array([(first[key], second[key]) for key in first if key in second], int).reshape(-1, 2)
    if len(pairs) and ask:
        raise InputError(
            f"The id {quoted(ids[pairs[0, 0]])} has only a baseline and {quoted(ids[pairs[0, 1]])} only a follow-up. "
            f"Such pairs, which differ only in case, spacing or zeros: {len(pairs):,}. Say whether each is one person.",
            hint="similar_ids='same' or 'different'",
            remedies=[
                Remedy("They are the same person", "Join each pair.", {"reshaping": {"similar_ids": "same"}}),
                Remedy("They are different people", "Each lacks a visit.", {"reshaping": {"similar_ids": "different"}}),
            ],
        )
    kept = np.ones(len(ids), bool)
    kept[pairs[:, 1]] = False
    recode = np.append(np.cumsum(kept) - 1, -1)
    recode[pairs[:, 1]] = recode[pairs[:, 0]]
    return recode[people], ids[kept]
