"""Tables that fit the page. They are written as XML, which is far quicker than adding cell after cell."""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from mic_core.reports.numbers import unquoted
from mic_core.reports.render.word.look import TEXT_WIDTH, clean

# Widths are in twentieths of a point. A letter is a little wider than a digit of Calibri at 9 points.
_PAGE, _LETTER, _MARGIN = int(TEXT_WIDTH * 566), 94, 80
_LONGEST_WORD, _LONGEST_LINE = 24, 70
_MOST_STRETCH = 1.4
# A table is set in 8 points, if that keeps it whole.
_SMALL = 8 / 9
# A table up to this long is kept on one page.
_KEPT_ROWS = 16
_NARROW, _BROAD = re.compile(r"[ .,:;()ijl]"), re.compile("[mw%A-Z]")
_NUMBERS = re.compile(r"(?:[\d\s.,%()<>≤≥+−–-]|to)+")


@dataclass(frozen=True)
class _Column:
    cells: list[str]
    """The heading first."""
    least: int
    wanted: int

    @classmethod
    def of(cls, cells: list[str]) -> "_Column":
        """At its narrowest, no word or interval is broken, and no cell takes more than about three lines."""
        heading, body = _letters(cells[0]), set(cells[1:])
        words = (word for cell in (cells[0], *body) for word in ([cell] if _NUMBERS.fullmatch(cell) else cell.split()))
        unbroken, longest = (max(map(_letters, texts), default=0) + 1 for texts in (words, body))
        least = min(max(unbroken, longest / 3, heading / 3, min(longest, 12)), _LONGEST_WORD)
        wanted = min(max(least, longest, heading * 0.65, min(heading + 1, 14)), _LONGEST_LINE)
        return cls(cells, *(round(letters * _LETTER) + 2 * _MARGIN for letters in (least, wanted)))


def _letters(text: str) -> float:
    """Its width, in digits."""
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - 0.45 * len(_NARROW.findall(text)) + 0.4 * len(_BROAD.findall(text))


def table_parts(frame: pd.DataFrame) -> Iterator[Any]:
    """One table, or several if the columns do not fit across the page. Each starts with the first column."""
    first, *others = (
        _Column.of([clean(unquoted(cell)) for cell in (name, *cells.astype(object).fillna(""))])
        for name, cells in frame.items()
    )
    usual, small = (_split(others, int(_PAGE / scale) - first.least) for scale in (1, _SMALL))
    is_small = len(usual) > len(small) == 1
    for part in small if is_small else usual:
        yield parse_xml(_table([first, *part], is_small))


def _split(columns: list[_Column], room: int) -> list[list[_Column]]:
    """As few parts as will fit, and about equally wide."""

    def fill(limit: int) -> list[list[_Column]]:
        parts: list[list[_Column]] = [[]]
        for column in columns:
            if parts[-1] and sum(other.least for other in parts[-1]) + column.least > limit:
                parts.append([])
            parts[-1].append(column)
        return parts

    fewest = len(fill(room))
    return next(parts for limit in range(room % _LETTER, room + 1, _LETTER) if len(parts := fill(limit)) == fewest)


def _widths(columns: Sequence[_Column], room: int) -> list[int]:
    """Spare room goes first to the columns that need little of it, so that numbers stay on one line."""
    wanted = sum(column.wanted for column in columns)
    if wanted <= room:
        return [int(column.wanted * min(room / wanted, _MOST_STRETCH)) for column in columns]
    widths = [column.least for column in columns]
    order = sorted(range(len(columns)), key=lambda place: columns[place].wanted - columns[place].least)
    for done, place in enumerate(order):
        widths[place] = min(columns[place].wanted, widths[place] + (room - sum(widths)) // (len(order) - done))
    return widths


def _rule(side: str, size: int, colour: str = "404040") -> str:
    return f'<w:{side} w:val="single" w:sz="{size}" w:space="0" w:color="{colour}"/>'


def _table(columns: Sequence[_Column], is_small: bool) -> str:
    scale, size = (_SMALL, "Small") if is_small else (1, "")
    widths, margin = [int(scale * width) for width in _widths(columns, int(_PAGE / scale))], int(scale * _MARGIN)
    rows, last = [], len(columns[0].cells) - 1
    for number, cells in enumerate(zip(*(column.cells for column in columns), strict=True)):
        if number:
            # The last two rows stay together, and so do the first few of a long table.
            kept = number < last and (last <= _KEPT_ROWS or number < 3 or number == last - 1)
            row, box, look = "", "", f'<w:pStyle w:val="{size}TableText"/>' + ("<w:keepNext/>" if kept else "")
        else:
            box = f'<w:tcBorders>{_rule("bottom", 6)}</w:tcBorders><w:vAlign w:val="bottom"/>'
            row, look = "<w:tblHeader/>", f'<w:pStyle w:val="{size}TableHead"/>'
        drawn = (
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{box}</w:tcPr>{_paragraph(text, look)}</w:tc>'
            for width, text in zip(widths, cells, strict=True)
        )
        rows.append(f"<w:tr><w:trPr><w:cantSplit/>{row}</w:trPr>{''.join(drawn)}</w:tr>")
    borders = _rule("top", 8) + _rule("bottom", 8) + _rule("insideH", 2, "DDDDDD")
    margins = "".join(f'<w:{side} w:w="{margin}" w:type="dxa"/>' for side in ("left", "right"))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:tblInd w:w="{margin}" w:type="dxa"/>'
        f'<w:tblBorders>{borders}</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def _paragraph(text: str, look: str) -> str:
    lines = (f'<w:t xml:space="preserve">{html.escape(line, quote=False)}</w:t>' for line in text.splitlines())
    return f"<w:p><w:pPr>{look}</w:pPr><w:r>{'<w:br/>'.join(lines)}</w:r></w:p>"
