"""A file's first and last rows as they stand in it, each marked with what became of it."""

import numpy as np
import pandas as pd
import streamlit as st
from xlsxwriter.utility import xl_col_to_name

from mic_core.errors import plain
from mic_core.reports.numbers import count_of
from mic_core.tables.build import skipped_rows
from mic_core.tables.grid import Grid
from mic_core.tables.layout import Role, RowLayout
from mic_core.tables.table import Table
from mic_core.ui import show

_FIRST_ROWS, _LAST_ROWS = 5, 4
_MOST_MARKED = 300
_MOST_COLUMNS = 100
_LONGEST_CELL = 200
_ROW_HEIGHT = 26
_ROLES = {
    Role.DATA: "Data",
    Role.HEADER: "Header",
    Role.ABOVE: "Skipped: above the header",
    Role.WORDING: "Skipped: question wording",
    Role.REPEAT: "Skipped: header again",
    Role.EMPTY: "Skipped: empty",
    Role.REMARK: "Skipped: remark",
    Role.CHOICE: "Skipped: your choice",
    Role.DOUBT: "In doubt",
}
# Translucent, to suit both themes. The words say the same.
_TINTS = {
    "Header": "rgba(0, 114, 178, 0.22)",
    "Skipped": "rgba(128, 128, 128, 0.22)",
    "In doubt": "rgba(230, 159, 0, 0.3)",
}


def summary(content: Grid | Table, layout: RowLayout | None) -> str:
    if isinstance(content, Table):
        return f"This kind of file names its own columns, so all **{count_of(len(content.frame), 'row')}** are data."
    assert layout is not None
    data = layout.rows(Role.DATA) + 1
    extent = f"**{count_of(len(data), 'row')} of data**, from row {data[0]:,} to row {data[-1]:,}."
    return " ".join([extent, *(skipped_rows(layout) or ["No row was skipped."])])


def show_rows(content: Grid | Table, layout: RowLayout | None) -> None:
    if isinstance(content, Table):
        positions = _shown(np.full(len(content.frame), Role.DATA))
        part = content.frame.iloc[positions, :_MOST_COLUMNS]
        cells = [["" if pd.isna(cell) else cell for cell in row] for row in part.to_numpy(object)]
        names, roles, width = list(map(str, part.columns)), ["Data"] * len(part), content.frame.shape[1]
    else:
        assert layout is not None
        positions, width = _shown(layout.roles), len(content.columns)
        cells = [[column.cell(position) for column in content.columns[:_MOST_COLUMNS]] for position in positions]
        names = [xl_col_to_name(j) for j in range(min(width, _MOST_COLUMNS))]
        roles = [_ROLES.get(layout.roles[i]) or f"Skipped: {layout.statistics[i]}" for i in positions]
    lines, last = [], -1
    for position, role, row in zip(positions, roles, cells, strict=True):
        if position > last + 1:
            lines.append(["⋮", count_of(position - last - 1, "more row"), *[""] * len(names)])
        lines.append([str(position + 1), role, *(plain(cell)[:_LONGEST_CELL] for cell in row)])
        last = position
    frame = pd.DataFrame(lines).rename(columns=str)
    # The table sizes its columns by a few rows only, which would cut off the names.
    widths = (7 * frame.map(len).max().clip(3, 28) + 24).tolist()
    config = {
        str(j): st.column_config.TextColumn(name, width=max(widths[j], 7 * len(name) + 24), pinned=j == 0)
        for j, name in enumerate(["Row", "Read as", *names])
    }
    height = min(len(lines), 14) * _ROW_HEIGHT + 38
    st.dataframe(
        frame.style.apply(_tint, axis=1), column_config=config, hide_index=True, row_height=_ROW_HEIGHT, height=height
    )
    if width > _MOST_COLUMNS:
        show.caption(f"These are the first {_MOST_COLUMNS} of {width:,} columns.")


def _shown(roles: np.ndarray) -> list[int]:
    """Both ends of the data and every other row. Of very many, the doubtful come first and the empty last."""
    data, end = np.flatnonzero(roles == Role.DATA), np.flatnonzero(roles != Role.EMPTY).max(initial=0)
    marked = np.flatnonzero(roles[: end + 1] != Role.DATA)
    rank = np.select([roles[marked] == role for role in (Role.HEADER, Role.DOUBT, Role.EMPTY)], [0, 1, 3], 2)
    marked = marked[np.argsort(rank, kind="stable")[:_MOST_MARKED]]
    return np.unique([*data[:_FIRST_ROWS], *data[-_LAST_ROWS:], *marked, end]).tolist()


def _tint(line: pd.Series) -> list[str]:
    tint = _TINTS.get(line["1"].partition(":")[0])
    return [f"background-color: {tint}" if tint else ""] * len(line)
