"""Propose what each row of a grid is: header, data, or skipped and why. The caller's word goes before the proposal."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NoReturn

import numpy as np

from mic_core.errors import InputError, Remedy, count_of, listed, quoted
from mic_core.tables.cells import kind_of
from mic_core.tables.grid import Column, Grid
from mic_core.tables.header import Head, names_of
from mic_core.tables.options import Options, reading_remedy
from mic_core.tables.row_labels import FITS, ODD, Labels, judge_labels
from mic_core.tables.summaries import TAIL_ROWS, find_summaries, is_summary_label
from mic_core.types import Array

_HEAD_ROWS = 100
_HEAD_CELLS = 4_000
_MOST_REMARKS = 30


class Role(IntEnum):
    DATA, HEADER, ABOVE, WORDING, REPEAT, EMPTY, SUMMARY, REMARK, CHOICE, DOUBT = range(10)


@dataclass(eq=False)
class RowLayout:
    roles: Array
    """Each row's Role."""
    names: list[str] = field(default_factory=list)
    statistics: dict[int, str] = field(default_factory=dict)
    """What each summary row repeats, by its position."""
    question: InputError | None = None
    """What has to be settled before the table can be built."""
    columns: list[Column] = field(default_factory=list)
    """The rows of data alone."""

    def rows(self, role: Role) -> Array:
        return np.flatnonzero(self.roles == role)

    def ask(self, rows: list[int], message: str, hint: str, *remedies: Remedy) -> NoReturn:
        """Mark the rows with these numbers as doubtful, and stop."""
        self.roles[np.array(rows) - 1] = Role.DOUBT
        raise InputError(message, hint=hint, remedies=remedies)


def propose_layout(grid: Grid, options: Options) -> RowLayout:
    """The layout as far as it is clear. What stops it is its `question`, and is not raised."""
    layout = RowLayout(np.where(grid.blank_rows(), Role.EMPTY, Role.DATA).astype(np.int8))
    try:
        _propose(layout, grid, options)
    except InputError as question:
        layout.question = question.with_traceback(None)
    layout.question = grid.fault or layout.question
    return layout


def _propose(layout: RowLayout, grid: Grid, options: Options) -> None:
    roles = layout.roles
    if not (roles == Role.DATA).any():
        raise InputError("The file is empty. Choose a file with column names and a row for each person.")
    stated = [*(options.header_rows or ()), *options.skip_rows, *options.keep_rows, options.first_row or 1]
    if max(stated) > len(grid):
        raise InputError(f"There is no row {max(stated):,}: the file ends at row {len(grid):,}. Choose another row.")
    roles[[row - 1 for row in options.skip_rows if roles[row - 1] == Role.DATA]] = Role.CHOICE
    if options.last_row:
        _skip(roles[options.last_row :], Role.CHOICE)
    vouched = np.zeros(len(grid), bool)
    vouched[[row - 1 for row in (*options.keep_rows, options.first_row) if row]] = True
    if options.header and options.header_rows != ():
        _find_header(layout, grid, options, vouched)
    _skip(roles[: (options.first_row or 1) - 1], Role.CHOICE)
    layout.names = layout.names or [""] * len(grid.columns)
    labels = _take_data(layout, grid)
    if not options.header:
        return
    has_remarks = not options.last_row and _mark_remarks(layout, grid, labels, vouched)
    if _check_widths(layout, grid, options) or has_remarks:
        labels = _take_data(layout, grid)
    _mark_summaries(layout, options, labels, vouched)


def _skip(roles: Array, role: Role) -> None:
    roles[roles == Role.DATA] = role


def _data(layout: RowLayout) -> Array:
    if not len(rows := layout.rows(Role.DATA)):
        raise InputError("The file has column names but no rows of data. Check that it is the right file or sheet.")
    return rows


def _take_data(layout: RowLayout, grid: Grid) -> Labels:
    rows = _data(layout)
    layout.columns = [column.take(rows) for column in grid.columns[: len(layout.names)]]
    return judge_labels(layout.columns, layout.names, rows)


def _find_header(layout: RowLayout, grid: Grid, options: Options, vouched: Array) -> None:
    roles = layout.roles
    if stated := [row - 1 for row in options.header_rows or ()]:
        _skip(roles[: stated[-1]], Role.ABOVE)
        roles[stated] = Role.DATA
    positions = _data(layout)[: max(40, min(_HEAD_ROWS, _HEAD_CELLS // len(grid.columns)))]
    head = Head([grid.row(position) for position in positions])
    span = list(range(len(options.header_rows))) if options.header_rows else head.header()
    if not span:
        row = int(positions[0]) + 1
        layout.ask(
            [row],
            "The file seems to start with data and no column names. Add a row of names, or say what the first row is.",
            f"header_rows=[] or header_rows={row}",
            reading_remedy("There are no column names", "The columns get numbers.", header_rows=[]),
            reading_remedy(f"Row {row} holds the names", "The data start below it.", header_rows=[row]),
        )
    header = positions[span]
    if options.first_row and options.first_row <= header[-1] + 1:
        raise InputError(f"The data cannot start at row {options.first_row}: the names reach to row {header[-1] + 1}.")
    roles[positions[: span[0]]], roles[header] = Role.ABOVE, Role.HEADER
    layout.names = names_of([head.rows[i] for i in span], int(grid.widths[header].max()))
    if not options.first_row:
        roles[[row for row in positions[head.wording(span[-1] + 1)] if not vouched[row]]] = Role.WORDING
    for position in header:
        roles[grid.copies(position, np.flatnonzero((roles == Role.DATA) & ~vouched))] = Role.REPEAT


def _mark_remarks(layout: RowLayout, grid: Grid, labels: Labels, vouched: Array) -> bool:
    """Last rows that hold a phrase in place of a person's cells."""
    rows, width = layout.rows(Role.DATA), sum(map(bool, layout.names))
    for i in range(len(rows) - 1, max(len(rows) - 1 - _MOST_REMARKS, 0), -1):
        first, *others = (cell for cell in grid.row(rows[i]) if cell != "")
        alone, short, verdict = not others and width > 1, grid.widths[rows[i]] < width, labels.verdict[i]
        if vouched[rows[i]] or kind_of(first) != "text" or not (alone or short):
            break
        set_off = labels.apart[i] or (" " in first and (verdict == ODD or short)) or first.count(" ") > 2
        if not (re.search(r"^[#*`]|:( |$)", first) or (alone and verdict != FITS and set_off)):
            break
        layout.roles[rows[i]] = Role.REMARK
    return bool(layout.roles[rows[-1]] == Role.REMARK)


def _check_widths(layout: RowLayout, grid: Grid, options: Options) -> bool:
    """Ask if a row's values could land in the wrong columns. Returns whether the rows turn out to have names."""
    rows, width = layout.rows(Role.DATA), len(layout.names)
    if len(long := rows[~grid.blank_rows(width)[rows]]):
        row, one_more = int(long[0]) + 1, (grid.widths[rows] == width + 1).all()
        if one_more and (options.row_names or (options.row_names is None and grid.like_r)):
            layout.names.insert(0, "")
            return True
        named = reading_remedy("The first cell names the row", "As R writes it, with no header.", row_names=True)
        layout.ask(
            [row],
            f"Row {row} has {count_of(grid.widths[row - 1], 'cell')}, but the header has {width}. A decimal comma or a "
            "separator inside a value can cause that. Mend the row, or save the file as an Excel workbook.",
            "row_names=True if each row starts with its name" if one_more else f"skip_rows=[{row}] to leave it out",
            named if one_more else options.skipping(f"Leave row {row} out", [row]),
        )
    needed = max((j + 1 for j, name in enumerate(layout.names) if name), default=grid.widths[rows].max())
    if (short := (rows[grid.widths[rows] < needed] + 1).tolist()) and not options.pad_short_rows:
        help = "Read the file, and treat the cells that a row lacks at its end as gaps."
        layout.ask(
            short,
            f"Row {short[0]} has {grid.widths[short[0] - 1]} of the header's {needed} cells, so its values could land "
            "in the wrong columns. The file may be cut off. Mend the row or, if only empty cells at the end of rows "
            "are left out, say so.",
            "pad_short_rows=True",
            reading_remedy("Only empty cells at the end are left out", help, pad_short_rows=True),
            options.skipping(f"Leave row {short[0]} out", short[:1]),
        )
    return False


def _mark_summaries(layout: RowLayout, options: Options, labels: Labels, vouched: Array) -> None:
    rows, column = layout.rows(Role.DATA), labels.column
    labels.verdict[vouched[rows]] = FITS
    summaries, doubtful = find_summaries(layout.columns, labels, options.decimal, search_end=not options.last_row)
    if options.as_text:
        # A table that is typed by hand has few rows, whose numbers often coincide. So only a label raises a doubt.
        labels.verdict[:] = FITS
        labelled = (
            i for i in range(len(rows))[-TAIL_ROWS:] if is_summary_label(column.cell(i)) and not vouched[rows[i]]
        )
        summaries, doubtful = {}, dict.fromkeys(labelled)
    layout.statistics = {int(rows[i]): statistic for i, statistic in summaries.items()}
    layout.roles[list(layout.statistics)] = Role.SUMMARY

    def name(i: int) -> str:
        return f"Row {rows[i] + 1}, {quoted(label)}," if (label := column.cell(i)) != "" else f"Row {rows[i] + 1}"

    # Numbers under the names, such as weeks, are told from a first person only by the cell that starts the row.
    if 0 not in summaries and labels.verdict[0] == ODD and (labels.verdict[1:6] != ODD).all():
        row = int(rows[0]) + 1
        header = [*(layout.rows(Role.HEADER) + 1).tolist(), row]
        layout.ask(
            [row],
            f"{name(0)} does not start like the rows below it, so it may be a row of headings and not a person. Say "
            "which it is.",
            f"skip_rows=[{row}], header_rows={header} or keep_rows=[{row}]",
            options.skipping("Leave it out", [row]),
            reading_remedy("It is part of the names", "Join it to the column names.", header_rows=header),
            options.keeping("It is a person", [row]),
        )
    if doubtful:
        (first, statistic), numbers = next(iter(doubtful.items())), [int(rows[i]) + 1 for i in doubtful]
        sign = f"repeats the {statistic} of other rows" if statistic else "does not look like the rows above it"
        one = len(numbers) == 1
        others = "" if one else f" This doubt is about rows {listed(map(str, numbers))}."
        layout.ask(
            numbers,
            f"{name(first)} {sign}, so it may be a summary and not a person.{others} Say which it is.",
            f"skip_rows={numbers} or keep_rows={numbers}",
            options.skipping("It is a summary" if one else "They are summaries", numbers),
            options.keeping("It is a person" if one else "They are people", numbers),
        )
    if summaries:
        kept = np.flatnonzero(layout.roles[rows] == Role.DATA)
        layout.columns = [column.take(kept) for column in layout.columns]
