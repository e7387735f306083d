"""Rows of cells, from a text file or a sheet, to a typed table. Every row that is skipped is counted in a note."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pandas as pd

from mic_core.errors import InputError, Remedy, ShortRowsError
from mic_core.tables.cells import Cells, kind_of, read_cells
from mic_core.tables.header import Header, Row, find_header, is_blank
from mic_core.tables.limits import check_shape
from mic_core.tables.table import FILE_ROW, Table
from mic_core.types import Array

Numbered = tuple[int, Row]

_HEAD_ROWS = 100
_TAIL_ROWS = 10
_CHUNK_CELLS = 250_000
_SUMMARY = re.compile(
    r"(grand )?totals?|sum|mean|average|avg|median|mode|sd|st\.? ?d\.? ?(ev)?|min(imum)?|max(imum)?|n|count"
)


@dataclass(frozen=True)
class Options:
    """What the caller has said about the file."""

    decimal: str | None = None
    pad_short_rows: bool = False
    header: bool = True


def build_table(rows: Iterable[Row], options: Options, *, usual_decimal: str) -> Table:
    skipped = {"above": 0, "empty": 0, "labels": 0, "repeats": 0, "below": 0}
    stream = _filled_rows(rows, skipped)
    head = list(islice(stream, _HEAD_ROWS))
    if not head:
        raise InputError("The file is empty. Choose a file with column names and a row for each person.")
    if not options.header:
        head.insert(0, (0, [f"Column {j + 1}" for j in range(max(len(row) for _, row in head))]))
    header = find_header([row for _, row in head]) if options.header else Header(0, list(head[0][1]), 0)
    start = header.position + 1 + header.label_rows
    skipped["above"], skipped["labels"] = header.position, header.label_rows

    body = _without_footer(chain(head[start:], stream), len(header.names), skipped)
    body = _rectangular(body, head[header.position][1], options.pad_short_rows, skipped)
    row_numbers, columns = _collect(body, len(header.names))

    used = [j for j, (_, cells) in enumerate(columns) if (options.header and header.names[j]) or not cells.gap.all()]
    marks = frozenset(mark for _, cells in columns if _is_numeric(cells) for mark in cells.marks)
    data = {}
    for j in used:
        codes, cells = columns[j]
        data[j] = _typed(cells, cells.numbers(stated=options.decimal, elsewhere=marks, usual=usual_decimal)).take(codes)
    frame = pd.DataFrame(data, index=pd.Index(row_numbers, name=FILE_ROW), copy=False)
    frame.columns = [header.names[j] or f"Column {j + 1}" for j in used]
    return Table(frame, variable_labels=_labels(header, head), notes=_notes(skipped))


def _filled_rows(rows: Iterable[Row], skipped: dict[str, int]) -> Iterator[Numbered]:
    empty_run = 0
    for number, row in enumerate(rows, 1):
        if all(map(is_blank, row)):
            empty_run += 1
            if empty_run % 100_000 == 0:
                check_shape(empty_run, 1)
            continue
        if number <= _HEAD_ROWS:
            check_shape(0, len(row))
        skipped["empty"] += empty_run
        empty_run = 0
        yield number, row


def _without_footer(rows: Iterable[Numbered], width: int, skipped: dict[str, int]) -> Iterator[Numbered]:
    """Hold back the last rows, and drop those that are a remark or a spreadsheet's totals."""
    tail: deque[Numbered] = deque()
    for numbered in rows:
        tail.append(numbered)
        if len(tail) > _TAIL_ROWS:
            yield tail.popleft()
    while len(tail) > 1 and _is_footer(tail[-1][1], tail[0][1], width):
        tail.pop()
        skipped["below"] += 1
    yield from tail


def _is_footer(row: Row, data_row: Row, width: int) -> bool:
    filled = [cell for cell in row if not is_blank(cell)]
    if kind_of(filled[0]) != "text":
        return False
    first = filled[0].strip().lower()
    if len(row) < width and ": " in first:
        return True
    if len(filled) == 1:
        return width > 2 and (" " in first or first.startswith("#"))
    # A long table can have "total" as the name of a score, but then it is not followed by numbers alone.
    numbers_only = all(kind_of(cell) != "text" for cell in filled[1:])
    return bool(_SUMMARY.fullmatch(first.rstrip(":"))) and numbers_only and filled[0] not in data_row


def _rectangular(rows: Iterable[Numbered], names: Row, pad: bool, skipped: dict[str, int]) -> Iterator[Numbered]:
    width = len(names)
    named = max(j for j, name in enumerate(names) if not is_blank(name)) + 1
    for number, row in rows:
        if row == names:
            skipped["repeats"] += 1
            continue
        if len(row) > width:
            if not all(map(is_blank, row[width:])):
                raise InputError(
                    f"Row {number} has {len(row)} cells, but the header has {width}. A decimal comma or a separator "
                    "inside a value can cause that. Mend the row, or save the file as an Excel workbook."
                )
            row = row[:width]
        elif len(row) < width:
            if len(row) < named and not pad:
                raise ShortRowsError(
                    f"Row {number} has {len(row)} of the header's {named} cells, so its values could land in the wrong "
                    "columns. The file may be cut off. Mend the row or, if only empty cells at the end of rows are "
                    "left out, say so.",
                    hint="pad_short_rows=True",
                    remedies=[
                        Remedy(
                            "Only empty cells at the end are left out",
                            "Read the file, and treat the cells that a row lacks at its end as gaps.",
                            {"reading": {"pad_short_rows": True}},
                        )
                    ],
                )
            row = [*row, *[""] * (width - len(row))]
        yield number, row


def _collect(rows: Iterator[Numbered], width: int) -> tuple[Array, list[tuple[Array, Cells]]]:
    """Store each column as codes into its distinct cells, so that memory and parsing follow the distinct values."""
    numbers: list[Array] = []
    pieces: list[list[tuple[Array, Array]]] = [[] for _ in range(width)]
    count = 0
    while chunk := list(islice(rows, max(_CHUNK_CELLS // width, 500))):
        count += len(chunk)
        check_shape(count, width)
        numbers.append(np.array([number for number, _ in chunk]))
        block = np.array([row for _, row in chunk], dtype=object)
        for j, piece in enumerate(pieces):
            codes, distinct = pd.factorize(block[:, j], use_na_sentinel=False)
            piece.append((codes.astype(np.int32), distinct))
    if not count:
        raise InputError("The file has column names but no rows of data. Check that it is the right file or sheet.")
    return np.concatenate(numbers), [_join(pieces.pop(0)) for _ in range(width)]


def _join(pieces: list[tuple[Array, Array]]) -> tuple[Array, Cells]:
    recode, distinct = pd.factorize(np.concatenate([cells for _, cells in pieces]), use_na_sentinel=False)
    recode = recode.astype(np.min_scalar_type(-len(distinct)))
    starts = np.cumsum([0, *(len(cells) for _, cells in pieces[:-1])])
    codes = np.concatenate([recode[start + codes] for start, (codes, _) in zip(starts, pieces, strict=True)])
    return codes, read_cells(distinct)


def _is_numeric(cells: Cells) -> bool:
    return bool((cells.gap | ~np.isnan(cells.under["."]) | ~np.isnan(cells.under[","])).mean() > 0.5)


def _typed(cells: Cells, numbers: Array) -> "pd.api.extensions.ExtensionArray | Array":
    """Numbers where every cell is one, text where none is, and otherwise both, for the column's user to judge."""
    is_number = ~np.isnan(numbers)
    if cells.identifiers and (numbers[is_number] % 1 == 0).all():
        is_number &= cells.text == ""
    if (is_number | cells.gap).all():
        whole = is_number.all() and (numbers % 1 == 0).all() and np.abs(numbers).max() < 2**53
        return numbers.astype(np.int64) if whole else numbers
    mixed = np.where(is_number | cells.gap, numbers.astype(object), cells.text)
    return mixed if is_number.any() else pd.array(mixed, dtype="str")


def _labels(header: Header, head: list[Numbered]) -> dict[str, str]:
    if not header.label_rows:
        return {}
    return {name: str(label) for name, label in zip(header.names, head[header.position + 1][1], strict=False)}


def _notes(skipped: dict[str, int]) -> tuple[str, ...]:
    what = {
        "above": "Rows above the column names",
        "labels": "Rows of question wording under the column names",
        "repeats": "Rows that repeat the column names",
        "empty": "Empty rows",
        "below": "Rows of remarks or totals under the data",
    }
    return tuple(f"{words}, skipped: {skipped[key]:,}." for key, words in what.items() if skipped[key])
