"""Propose what each row of a grid is: header, data, or skipped and why. The caller's word goes before the proposal."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from mic_core.errors import InputError, listed, quoted
from mic_core.tables.cells import kind_of
from mic_core.tables.grid import Column, Grid
from mic_core.tables.header import Head, names_of
from mic_core.tables.labels import FITS, ODD, Labels, judge_labels
from mic_core.tables.options import Options, reading_remedy
from mic_core.tables.summaries import find_summaries
from mic_core.types import Array

_HEAD_ROWS = 100
_HEAD_CELLS = 4_000
_MOST_REMARKS = 30


class Role(IntEnum):
    DATA = 0
    HEADER = 1
    ABOVE = 2
    WORDING = 3
    REPEAT = 4
    EMPTY = 5
    SUMMARY = 6
    REMARK = 7
    CHOICE = 8
    DOUBT = 9


@dataclass(eq=False)
class Layout:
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

    def doubt(self, positions: list[int], question: InputError) -> InputError:
        self.roles[positions] = Role.DOUBT
        return question


def propose_layout(grid: Grid, options: Options) -> Layout:
    """The layout as far as it is clear. What stops it is its `question`, and is not raised."""
    layout = Layout(np.where(grid.blank_rows(), Role.EMPTY, Role.DATA).astype(np.int8))
    try:
        _propose(layout, grid, options)
    except InputError as question:
        layout.question = question.with_traceback(None)
    layout.question = grid.fault or layout.question
    return layout


def _propose(layout: Layout, grid: Grid, options: Options) -> None:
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
    has_header = options.header and options.header_rows != ()
    head = _find_header(layout, grid, options, vouched) if has_header else None
    if options.first_row:
        _skip(roles[: options.first_row - 1], Role.CHOICE)
    if not has_header:
        layout.names = [""] * int(grid.widths[_data(layout)].max())
    labels = _take_data(layout, grid)
    if options.header and not options.last_row and _mark_remarks(layout, grid, labels, vouched):
        labels = _take_data(layout, grid)
    if _check_widths(layout, grid, options):
        labels = _take_data(layout, grid)
    if options.header:
        _mark_summaries(layout, options, labels, vouched, head)


def _skip(roles: Array, role: Role) -> None:
    roles[roles == Role.DATA] = role


def _data(layout: Layout) -> Array:
    if not len(rows := layout.rows(Role.DATA)):
        raise InputError("The file has column names but no rows of data. Check that it is the right file or sheet.")
    return rows


def _take_data(layout: Layout, grid: Grid) -> Labels:
    rows = _data(layout)
    layout.columns = [column.take(rows) for column in grid.columns[: len(layout.names)]]
    return judge_labels(layout.columns, layout.names, rows)


def _find_header(layout: Layout, grid: Grid, options: Options, vouched: Array) -> Head:
    roles = layout.roles
    if stated := [row - 1 for row in options.header_rows or ()]:
        _skip(roles[: stated[-1]], Role.ABOVE)
        roles[stated] = Role.DATA
    positions = _data(layout)[: max(40, min(_HEAD_ROWS, _HEAD_CELLS // len(grid.columns)))]
    head = Head([grid.row(position) for position in positions])
    span = list(range(len(options.header_rows))) if options.header_rows else head.header()
    if not span:
        first = int(positions[0])
        raise layout.doubt(
            [first],
            InputError(
                "The file seems to start with data and no column names. Add a first row that names each column, or "
                "say what the first row is.",
                hint=f"header_rows=[] or header_rows={first + 1}",
                remedies=[
                    reading_remedy("There are no column names", "The columns get numbers.", header_rows=[]),
                    reading_remedy(f"Row {first + 1} holds the names", "Data start below.", header_rows=[first + 1]),
                ],
            ),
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
    return head


def _mark_remarks(layout: Layout, grid: Grid, labels: Labels, vouched: Array) -> bool:
    """Last rows that hold a phrase and no score, and that do not start like a person's row."""
    rows, width = layout.rows(Role.DATA), sum(map(bool, layout.names))
    for i in range(len(rows) - 1, max(len(rows) - 1 - _MOST_REMARKS, 0), -1):
        filled = [cell for cell in grid.row(rows[i]) if cell != ""]
        first, verdict, short = str(filled[0]), labels.verdict[i], grid.widths[rows[i]] < width
        phrase = first.startswith(("#", "*", "```")) or ": " in first or len(first.split()) > 3
        wordless = "number" not in map(kind_of, filled)
        if vouched[rows[i]] or kind_of(filled[0]) != "text" or (verdict == FITS and not phrase):
            break
        if len(filled) == 1 and width > 1:
            is_remark = phrase or labels.apart[i] or (" " in first and (verdict == ODD or short))
        else:
            is_remark = (short and (phrase or first.endswith(":"))) or (wordless and verdict == ODD and labels.apart[i])
        if not is_remark:
            break
        layout.roles[rows[i]] = Role.REMARK
    return bool(layout.roles[rows[-1]] == Role.REMARK)


def _check_widths(layout: Layout, grid: Grid, options: Options) -> bool:
    """Raise if a row's values could land in the wrong columns. Returns whether the rows turn out to have names."""
    rows, width = layout.rows(Role.DATA), len(layout.names)
    long = rows[~grid.blank_rows(width)[rows]]
    one_more = len(long) > 0 and (grid.widths[rows] == width + 1).all()
    from_r = (grid.quotes_row_names or grid.separator == " ") and len(np.unique(grid.columns[0].codes[rows])) == len(
        rows
    )
    if one_more and (from_r if options.row_names is None else options.row_names):
        layout.names.insert(0, "")
        return True
    if len(long):
        row = int(long[0]) + 1
        named = reading_remedy("The first cell names the row", "As R writes it, with no header.", row_names=True)
        raise layout.doubt(
            [row - 1],
            InputError(
                f"Row {row} has {grid.widths[row - 1]} cells, but the header has {width}. A decimal comma or a "
                "separator inside a value can cause that. Mend the row, or save the file as an Excel workbook.",
                hint="row_names=True if each row starts with its name" if one_more else "",
                remedies=[named if one_more else options.skipping(f"Leave row {row} out", [row])],
            ),
        )
    needed = max((j + 1 for j, name in enumerate(layout.names) if name), default=width)
    if len(short := rows[grid.widths[rows] < needed]) and options.header and not options.pad_short_rows:
        row = int(short[0]) + 1
        pad = reading_remedy(
            "Only empty cells at the end are left out",
            "Read the file, and treat the cells that a row lacks at its end as gaps.",
            pad_short_rows=True,
        )
        raise layout.doubt(
            short.tolist(),
            InputError(
                f"Row {row} has {grid.widths[row - 1]} of the header's {needed} cells, so its values could land in the "
                "wrong columns. The file may be cut off. Mend the row or, if only empty cells at the end of rows are "
                "left out, say so.",
                hint="pad_short_rows=True",
                remedies=[pad, options.skipping(f"Leave row {row} out", [row])][: 1 + (len(short) <= 3)],
            ),
        )
    return False


def _mark_summaries(layout: Layout, options: Options, labels: Labels, vouched: Array, head: Head | None) -> None:
    rows = layout.rows(Role.DATA)
    labels.verdict[vouched[rows]] = FITS
    summaries, doubtful = find_summaries(layout.columns, labels, options.decimal, search_end=not options.last_row)
    layout.statistics = {int(rows[i]): statistic for i, statistic in summaries.items()}
    layout.roles[list(layout.statistics)] = Role.SUMMARY
    if head and 0 not in summaries and not vouched[rows[0]]:
        _check_first_row(layout, options, labels, head)
    if doubtful:
        numbers = [int(rows[i]) + 1 for i in doubtful]
        first, statistic = next(iter(doubtful.items()))
        label = labels.column.cell(first)
        sign = f"repeats the {statistic} of other rows" if statistic else "does not look like the rows above it"
        others = f" The same doubt holds for {'rows' if len(numbers) > 2 else 'row'} {listed(map(str, numbers[1:]))}."
        one = len(numbers) == 1
        raise layout.doubt(
            [number - 1 for number in numbers],
            InputError(
                f"Row {numbers[0]}{f', {quoted(label)},' if label != '' else ''} {sign}, so it may be a summary and "
                f"not a person.{'' if one else others} Say which it is.",
                hint=f"skip_rows={numbers} or keep_rows={numbers}",
                remedies=[
                    options.skipping("It is a summary" if one else "They are summaries", numbers),
                    options.keeping("It is a person" if one else "They are people", numbers),
                ],
            ),
        )
    if summaries:
        kept = np.flatnonzero(layout.roles[rows] == Role.DATA)
        layout.columns = [column.take(kept) for column in layout.columns]


def _check_first_row(layout: Layout, options: Options, labels: Labels, head: Head) -> None:
    """Numbers under the names, such as weeks, are told from a first person only by the cell that starts the row."""
    header, row = (layout.rows(Role.HEADER) + 1).tolist(), int(layout.rows(Role.DATA)[0]) + 1
    column = labels.column
    if labels.verdict[0] == ODD and column.counts[column.codes[0]] == 1 and (labels.verdict[1:6] != ODD).all():
        label = column.cell(0)
        start = f"starts with {quoted(label)}" if label != "" else "has no id"
        raise layout.doubt(
            [row - 1],
            InputError(
                f"Row {row} {start}, unlike the rows below it. It may be a second row of headings and not a person. "
                "Say which it is.",
                hint=f"skip_rows=[{row}], header_rows={[*header, row]} or keep_rows=[{row}]",
                remedies=[
                    options.skipping("Leave it out", [row]),
                    reading_remedy("It is part of the names", "Join it to the names.", header_rows=[*header, row]),
                    options.keeping("It is a person", [row]),
                ],
            ),
        )
