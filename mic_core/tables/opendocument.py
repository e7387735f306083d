"""The sheets of an OpenDocument file.

The workbook library reads an error cell as the 0 that is stored with it, knows no merged cells here, and expands every
repeated row before its size can be checked. So the XML is read directly.
"""

import re
import zipfile
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import product
from typing import Any
from xml.etree import ElementTree

from mic_core.errors import InputError
from mic_core.tables.grid import Merge, Position, Row
from mic_core.tables.limits import check_sheet
from mic_core.tables.opendocument_styles import OFFICE, TABLE, TEXT, Styles
from mic_core.tables.percentages import Percentage

_SHEET, _ROW, _VALUE, _PARAGRAPH = f"{TABLE}table", f"{TABLE}table-row", f"{OFFICE}value", f"{TEXT}p"
_COLUMNS_REPEATED, _ROWS_REPEATED = f"{TABLE}number-columns-repeated", f"{TABLE}number-rows-repeated"
_SPANS = (f"{TABLE}number-rows-spanned", f"{TABLE}number-columns-spanned")
_COLUMN, _OWN_STYLES = f"{TABLE}table-column", f"{OFFICE}automatic-styles"
_FORMULA = f"{TABLE}formula"
_RESULTS = {f"{OFFICE}{kind}value" for kind in ("", "string-", "boolean-", "date-", "time-")}
_ERROR = re.compile(r"#[^\W\d][\w/]*[!?]?|Err:\d+")
_STYLE_NAME, _DEFAULT_STYLE = f"{TABLE}style-name", f"{TABLE}default-cell-style-name"
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")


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
    column_starts: list[int] = field(default_factory=lambda: [0])
    column_styles: list[str] = field(default_factory=list)
    """From each start on, the style of the cells that have none of their own."""

    def rows(self) -> Iterator[Row]:
        for row, repeats in self.runs:
            for _ in range(repeats):
                yield row + [""] * (self.width - len(row))

    def add_columns(self, element: ElementTree.Element) -> None:
        self.column_styles.append(element.get(_DEFAULT_STYLE, ""))
        self.column_starts.append(self.column_starts[-1] + int(element.get(_COLUMNS_REPEATED, 1)))

    def _column_style(self, column: int) -> str:
        run = bisect_right(self.column_starts, column) - 1
        return self.column_styles[run] if run < len(self.column_styles) else ""

    def add_rows(self, element: ElementTree.Element, styles: Styles) -> None:
        row: Row = []
        column, repeats = 0, int(element.get(_ROWS_REPEATED, 1))
        for cell in element:
            value, times = _value(cell), int(cell.get(_COLUMNS_REPEATED, 1))
            if value != "":
                if column + times > self.width:
                    self.width = column + times
                    check_sheet(self.position + repeats, self.width)
                row += [""] * (column - len(row))
                own_style = cell.get(_STYLE_NAME) or element.get(_DEFAULT_STYLE)
                for place in range(column, column + times):
                    in_percent = styles.percent and (own_style or self._column_style(place)) in styles.percent
                    row.append(_value(cell, in_percent=True) if in_percent else value)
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
    styles = Styles()
    try:
        if "styles.xml" in archive.namelist():
            for style_list in ElementTree.fromstring(archive.read("styles.xml")).iterfind(f"{OFFICE}styles"):
                styles.add(style_list)
        with archive.open("content.xml") as content:
            for _, element in ElementTree.iterparse(content):
                if element.tag == _ROW:
                    sheet.add_rows(element, styles)
                    element.clear()
                elif element.tag == _COLUMN:
                    sheet.add_columns(element)
                elif element.tag == _OWN_STYLES:
                    styles.add(element)
                elif element.tag == _SHEET:
                    sheet.hidden = element.get(_STYLE_NAME) in styles.hiding
                    sheets[element.get(f"{TABLE}name", "")], sheet = sheet, OpenSheet()
                    element.clear()
    except InputError:
        raise
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(
            "The OpenDocument file cannot be opened. It may be cut off, or protected by a password. Save a copy "
            "without one."
        ) from error
    return sheets


def _lacks_result(cell: ElementTree.Element) -> bool:
    """A formula whose result is empty text has a paragraph, or an empty string as its value."""
    return _FORMULA in cell.attrib and cell.find(_PARAGRAPH) is None and _RESULTS.isdisjoint(cell.attrib)


def _value(cell: ElementTree.Element, *, in_percent: bool = False) -> Any:
    for part in cell.iter(f"{TEXT}s"):
        part.text = " "
    text = "\n".join("".join(paragraph.itertext()) for paragraph in cell.findall(_PARAGRAPH))
    number = cell.get(_VALUE)
    if _ERROR.fullmatch(text) and (number is not None or _FORMULA in cell.attrib):
        return "#N/A"
    if number is not None:
        if in_percent or cell.get(f"{OFFICE}value-type") == "percentage":
            return Percentage.of(float(number), 100)
        # In a format such as 0"%", the sign is only text.
        return Percentage.of(float(number), 1) if text.endswith("%") else float(number)
    if duration := cell.get(f"{OFFICE}time-value"):
        return _time(duration)
    if truth := cell.get(f"{OFFICE}boolean-value"):
        return truth.capitalize()
    return cell.get(f"{OFFICE}date-value", "").replace("T", " ") or text or cell.get(f"{OFFICE}string-value", "")


def _time(duration: str) -> str:
    """PT00H01M15.5S as calamine gives it from an xlsx file. The cell itself may show only a part, such as 15.5."""
    parts = _DURATION.fullmatch(duration)
    if parts is None:
        return duration
    sign, *amounts = parts.groups(default="0")
    days, hours, minutes, seconds = (float(sign + amount) for amount in amounts)
    try:
        length = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds)
    except OverflowError:
        return duration
    return str(length if length.days else (datetime.min + length).time())
