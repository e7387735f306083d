"""The sheets of an OpenDocument file.

The workbook library reads an error cell as the 0 that is stored with it, knows no merged cells here, and expands every
repeated row before its size can be checked. So the XML is read directly.
"""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any
from xml.etree import ElementTree

from mic_core.errors import InputError
from mic_core.tables.grid import Merge, Position, Row
from mic_core.tables.limits import check_sheet
from mic_core.tables.percentages import Percentage

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_SHEET, _ROW, _VALUE, _PARAGRAPH = f"{_TABLE}table", f"{_TABLE}table-row", f"{_OFFICE}value", f"{_TEXT}p"
_COLUMNS_REPEATED, _ROWS_REPEATED = f"{_TABLE}number-columns-repeated", f"{_TABLE}number-rows-repeated"
_SPANS = (f"{_TABLE}number-rows-spanned", f"{_TABLE}number-columns-spanned")
_FORMULA = f"{_TABLE}formula"
_RESULTS = {f"{_OFFICE}{kind}value" for kind in ("", "string-", "boolean-", "date-", "time-")}
_ERROR = re.compile(r"#[^\W\d][\w/]*[!?]?|Err:\d+")


@dataclass
class OpenSheet:
    runs: list[tuple[Row, int]] = field(default_factory=list)
    """Each row up to its last filled cell, and how often it is repeated."""
    merges: list[Merge] = field(default_factory=list)
    uncalculated: list[Position] = field(default_factory=list)
    hidden: bool = False
    width: int = 0
    height: int = 0
    """Up to the last filled row."""
    position: int = 0

    def rows(self) -> Iterator[Row]:
        for row, repeats in self.runs:
            for _ in range(repeats):
                yield row + [""] * (self.width - len(row))

    def add(self, element: ElementTree.Element) -> None:
        row: Row = []
        column, repeats = 0, int(element.get(_ROWS_REPEATED, 1))
        for cell in element:
            value, times = _value(cell), int(cell.get(_COLUMNS_REPEATED, 1))
            if value != "":
                if column + times > self.width:
                    self.width = column + times
                    check_sheet(self.position + repeats, self.width)
                row += [""] * (column - len(row)) + [value] * times
                down, across = int(cell.get(_SPANS[0], 1)), int(cell.get(_SPANS[1], 1))
                if down * across > 1:
                    self.merges.append(((self.position, column), (self.position + down - 1, column + across - 1)))
            elif _lacks_result(cell):
                check_sheet(self.position + repeats, column + times)
                rows = range(self.position, self.position + repeats)
                self.uncalculated += product(rows, range(column, column + times))
            column += times
        if row:
            check_sheet(self.position + repeats, self.width)
            self.runs += [([], self.position - self.height), (row, repeats)]
            self.height = self.position + repeats
        self.position += repeats


def read_sheets(archive: zipfile.ZipFile) -> dict[str, OpenSheet]:
    sheets, sheet = {}, OpenSheet()
    hiding_styles = set()
    try:
        with archive.open("content.xml") as content:
            for _, element in ElementTree.iterparse(content):
                if element.tag == _ROW:
                    sheet.add(element)
                    element.clear()
                elif element.tag == f"{_STYLE}style" and _hides_sheet(element):
                    hiding_styles.add(element.get(f"{_STYLE}name"))
                elif element.tag == _SHEET:
                    sheet.hidden = element.get(f"{_TABLE}style-name") in hiding_styles
                    sheets[element.get(f"{_TABLE}name", "")], sheet = sheet, OpenSheet()
                    element.clear()
    except InputError:
        raise
    except (ElementTree.ParseError, ValueError) as error:
        raise InputError(
            "The OpenDocument file cannot be opened. It may be cut off, or protected by a password. Save a copy "
            "without one."
        ) from error
    return sheets


def _hides_sheet(style: ElementTree.Element) -> bool:
    return any(properties.get(f"{_TABLE}display") == "false" for properties in style)


def _lacks_result(cell: ElementTree.Element) -> bool:
    """A formula whose result is empty text has a paragraph, or an empty string as its value."""
    return _FORMULA in cell.attrib and cell.find(_PARAGRAPH) is None and _RESULTS.isdisjoint(cell.attrib)


def _value(cell: ElementTree.Element) -> Any:
    for part in cell.iter(f"{_TEXT}s"):
        part.text = " "
    text = "\n".join("".join(paragraph.itertext()) for paragraph in cell.findall(_PARAGRAPH))
    number = cell.get(_VALUE)
    if _ERROR.fullmatch(text) and (number is not None or _FORMULA in cell.attrib):
        return "#N/A"
    if number is not None:
        if cell.get(f"{_OFFICE}value-type") == "percentage":
            return Percentage.of(float(number), 100)
        return Percentage.of(float(number), 1) if text.endswith("%") else float(number)
    if truth := cell.get(f"{_OFFICE}boolean-value"):
        return truth.capitalize()
    return cell.get(f"{_OFFICE}date-value", "").replace("T", " ") or text or cell.get(f"{_OFFICE}string-value", "")
