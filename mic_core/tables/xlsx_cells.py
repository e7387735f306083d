"""Search the XML of an xlsx sheet for cells of one kind.

Parsing the XML in Python takes several times as long as loading its values. So it is searched as bytes, in blocks of
whole rows in which every cell starts in the same way: `<c r="B2"`.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import IO

from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name, xl_rowcol_to_cell

from mic_core.tables.grid import Position
from mic_core.tables.limits import check_sheet

_BLOCK_BYTES = 500_000
_BLOCK_END = 2_000

_ADDRESS = rb'<c r="([A-Z]++)([0-9]++)"'
_NOT_EMPTY = rb"[^<>]*+(?<!/)>"
_UP_TO_CLOSING_TAG = rb"[^<]*+(?:<(?!/?c[\s>])[^<]*+)*+"
_FILLED_CELL = re.compile(_ADDRESS + _NOT_EMPTY)
_WHOLE_CELL = re.compile(rb"%s(%s)(%s)" % (_ADDRESS, _NOT_EMPTY, _UP_TO_CLOSING_TAG))
_WHOLE_FORMULA_CELL = re.compile(rb"%s(%s)\s*+(<f\b%s)" % (_ADDRESS, _NOT_EMPTY, _UP_TO_CLOSING_TAG))
_FORMULA = re.compile(rb"<f\b([^<>]*)>")
_VALUE = re.compile(rb"<v\b[^<>]*>([^<]*)")

_PREFIXED_NAME = re.compile(rb":(?:row|c|f|v|is)[\s/>]")
_PREFIX = re.compile(rb"(?<=[</])[\w.-]+:(?=(?:row|c|f|v|is)[\s/>])")
_UNUSUAL_CELL = re.compile(rb'<c(?! r="[A-Z]{1,3}+[0-9]++")[\s/>]')
_ROW_OR_CELL = re.compile(rb"<(row|c)(?=[\s/>])([^<>]*)>")


class Stored(Enum):
    """What a cell holds as the result of its formula."""

    NOTHING = auto()
    ZERO = auto()
    OTHER = auto()


@dataclass(frozen=True, slots=True)
class Result:
    """One cell of a formula."""

    position: Position
    stored: Stored
    starts_array: bool


def blocks(sheet: IO[bytes]) -> Iterator[bytes]:
    """The sheet's XML in blocks of whole rows, with an address first in each cell and no prefixes on its tags."""
    addresses = _Addresses()
    for block in _whole_rows(sheet):
        if _PREFIXED_NAME.search(block):
            block = _PREFIX.sub(b"", block)
        if _UNUSUAL_CELL.search(block):
            block = addresses.put_first(block)
        else:
            # Only the last row matters to the next block.
            addresses.put_first(block[block.rfind(b"<row ") :])
        yield block


def _whole_rows(sheet: IO[bytes]) -> Iterator[bytes]:
    pending: list[bytes] = []
    while piece := sheet.read(_BLOCK_BYTES):
        rows, closing_tag, rest = piece.rpartition(b"</row>" if b"</row>" in piece else b":row>")
        if closing_tag:
            yield b"".join([*pending, rows, closing_tag])
            pending.clear()
        pending.append(rest)
    yield b"".join(pending)


@dataclass
class _Addresses:
    """A row or cell without an address follows the one before."""

    row: int = -1
    column: int = -1

    def put_first(self, block: bytes) -> bytes:
        return _ROW_OR_CELL.sub(self._addressed, block)

    def _addressed(self, tag: re.Match[bytes]) -> bytes:
        name, attributes = tag.groups()
        stated = _attribute(attributes, b"r")
        if name == b"row":
            self.row = int(stated) - 1 if stated else self.row + 1
            self.column = -1
            return tag[0]
        row, self.column = _parse_address(stated) if stated else (self.row, self.column + 1)
        return b'<c r="%s"%s>' % (xl_rowcol_to_cell(row, self.column).encode(), attributes)


@dataclass
class Extent:
    """How far the filled cells reach. Calamine holds a sheet as a full rectangle, so one far cell can use up memory."""

    rows: int = 0
    columns: int = 0

    def include(self, block: bytes) -> None:
        """Refuses a sheet that is too large. As a rule a block's end shows its extent, and one search proves that."""
        self._include_each_cell(block[-_BLOCK_END:])
        if self._cell_beyond().search(block):
            self._include_each_cell(block)

    def _include_each_cell(self, text: bytes) -> None:
        for letters, number in _FILLED_CELL.findall(text):
            self.rows = max(self.rows, int(number))
            self.columns = max(self.columns, _column(letters) + 1)
        check_sheet(self.rows, self.columns)

    def _cell_beyond(self) -> re.Pattern[bytes]:
        later_column = _later_than(xl_col_to_name(max(self.columns - 1, 0)), "A-Z")
        later_row = _later_than(str(self.rows), "0-9")
        return re.compile(f'<c r="(?:{later_column}|[A-Z]++(?:{later_row}))'.encode() + _NOT_EMPTY)


def _later_than(label: str, signs: str) -> str:
    """A pattern for the column letters or row numbers after `label`: longer ones, or those with a higher sign."""
    patterns = [f"[{signs}]{{{len(label) + 1}}}"]
    for place, sign in enumerate(label):
        if sign != signs[-1]:
            higher = f"[{chr(ord(sign) + 1)}-{signs[-1]}]"
            patterns.append(label[:place] + higher + f"[{signs}]" * (len(label) - place - 1))
    return "|".join(patterns)


def styled_cells(block: bytes, styles: Collection[int]) -> Iterator[tuple[Position, int]]:
    """The filled cells that have one of these styles, each with its style. A cell that states none has style 0."""
    if not styles:
        return
    numbers = b"|".join(b"%d" % style for style in styles)
    stated = rb"""[^<>]*?\ss\s*=\s*["'](%s)["']""" % numbers
    unstated = rb"|(?![^<>]*\ss\s*=)" if 0 in styles else b""
    for letters, number, style in re.findall(_ADDRESS + b"(?:" + stated + unstated + b")" + _NOT_EMPTY, block):
        yield (int(number) - 1, _column(letters)), int(style or 0)


class Formulas:
    """The results of a sheet's formulas, block by block."""

    def __init__(self) -> None:
        self._in_arrays: set[Position] = set()

    def results(self, block: bytes) -> Iterator[Result]:
        """Only the first cell of an array formula holds the formula itself, but each holds a result."""
        if not self._in_arrays and not _FORMULA.search(block):
            return
        cells = _WHOLE_CELL if self._in_arrays or b"array" in block else _WHOLE_FORMULA_CELL
        for letters, number, attributes, content in cells.findall(block):
            position = int(number) - 1, _column(letters)
            formula = _FORMULA.search(content)
            if formula is None and position not in self._in_arrays:
                continue
            array = _array_cells(formula[1]) if formula else []
            self._in_arrays.update(array)
            self._in_arrays.discard(position)
            yield Result(position, _stored(attributes, content), starts_array=len(array) > 1)


def _stored(attributes: bytes, content: bytes) -> Stored:
    value = _VALUE.search(content)
    if value is None:
        return Stored.OTHER if b"<is" in content else Stored.NOTHING
    text = value[1].strip()
    if text == b"":
        # A formula such as IF(A2="", "", A2) really has empty text as its result.
        return Stored.OTHER if _attribute(attributes, b"t") == b"str" else Stored.NOTHING
    is_zero = text in (b"0", b"0.0") and _attribute(attributes, b"t") in (b"", b"n")
    return Stored.ZERO if is_zero else Stored.OTHER


def _array_cells(formula_attributes: bytes) -> list[Position]:
    """The cells of a range such as C2:C61, if the formula is an array formula."""
    if b"array" not in formula_attributes:
        return []
    first, _, last = _attribute(formula_attributes, b"ref").partition(b":")
    top, left = _parse_address(first)
    bottom, right = _parse_address(last or first)
    check_sheet(bottom + 1, right + 1)
    return [(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)]


def _attribute(attributes: bytes, name: bytes) -> bytes:
    found = re.search(rb"""\s%s\s*=\s*["']([^"']*)""" % name, attributes)
    return found[1] if found else b""


def _parse_address(address: bytes) -> Position:
    parts = re.fullmatch(rb"\$?([A-Z]{1,3})\$?([0-9]+)", address.upper())
    if parts is None:
        raise ValueError("A cell has an impossible address.")
    return int(parts[2]) - 1, _column(parts[1])


@cache
def _column(letters: bytes) -> int:
    """Column A is 0."""
    if len(letters) > 3:
        raise ValueError("A cell lies beyond the last column that a sheet can have.")
    _, column = xl_cell_to_rowcol(f"{letters.decode()}1")
    return column
