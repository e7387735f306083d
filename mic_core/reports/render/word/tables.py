"""Tables that fit the page. They are written as XML, which is far quicker than adding cell after cell."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, takewhile
from typing import Any

import pandas as pd
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from mic_core.reports.numbers import unquoted
from mic_core.reports.render.word.look import TEXT_WIDTH, clean

# Widths are in twentieths of a point. Text is measured in digits of DejaVu Sans at 9 points: it is the widest font that
# commonly stands in for Calibri, so a column that holds a word in it holds that word in any.
_PAGE, _LETTER, _MARGIN = int(TEXT_WIDTH * 566), 116, 70
_LONGEST_WORD, _LONGEST_LINE = 40, 60
_MOST_STRETCH = 1.4
# A table is set in 8 points, if that keeps it whole.
_SMALL = 8 / 9
# A table up to this long is kept on one page, and so is a group of rows in a longer one.
_KEPT_ROWS = 16
_NUMBERS = re.compile(r"(?:[\d\s.,%()<>≤≥+−–-]|to)+")
# Columns with these headings name the rows too, if they follow the first.
_LABELS = {"Score", "Anchor", "Visit", "Direction", "Label", "Threshold", "Arm"}
_LABEL_ROOM = _LONGEST_WORD * _LETTER + 2 * _MARGIN


@dataclass(frozen=True)
class _Column:
    cells: list[str]
    """The heading first."""
    least: int
    wanted: int

    @classmethod
    def of(cls, cells: list[str]) -> "_Column":
        """At its narrowest, no word or number is broken, and no cell takes more than about four lines."""
        heading, body = _letters(cells[0], "bold"), set(cells[1:])
        widths = [_letters(word, "bold") for word in cells[0].split()]
        widths += [_letters(word) for cell in body for word in cell.split()]
        # An interval stays on one line in Calibri, which is a fifth narrower.
        widths += [0.8 * _letters(cell) for cell in body if _NUMBERS.fullmatch(cell)]
        unbroken, longest = max(widths, default=0) + 0.3, max(map(_letters, body), default=0) + 0.3
        least = min(max(unbroken, longest / 4, heading / 4), _LONGEST_WORD)
        wanted = min(max(least, longest, heading * 0.65, min(heading + 1, 12)), _LONGEST_LINE)
        return cls(cells, *(round(letters * _LETTER) + 2 * _MARGIN for letters in (least, wanted)))


def _letters(text: str, weight: str = "normal") -> float:
    """Its width, in digits."""
    return sum(_advance(character, weight) for character in text) / _advance("0", "normal")


@cache
def _advance(character: str, weight: str) -> float:
    """A character's width in thousandths of the font size. One that the font lacks is taken as a full square."""
    from matplotlib.font_manager import FontProperties, findfont
    from matplotlib.ft2font import FT2Font

    font = FT2Font(findfont(FontProperties(family="DejaVu Sans", weight=weight)))
    font.set_size(1000, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 if font.get_char_index(ord(character)) else 1000


def table_parts(frame: pd.DataFrame) -> Iterator[Any]:
    """One table, or several if the columns do not fit across the page. Each starts with those that name the rows."""
    first, *rest = (
        _Column.of([clean(unquoted(cell)) for cell in (name, *cells.astype(object).fillna(""))])
        for name, cells in frame.items()
    )
    subheadings = _subheadings([first, *rest])
    labels = _narrowed([first, *takewhile(lambda column: column.cells[0] in _LABELS, rest)])
    others, taken = rest[len(labels) - 1 :], sum(label.least for label in labels)
    usual, small = (_split(others, int(_PAGE / scale) - taken) for scale in (1, _SMALL))
    is_small = len(usual) > len(small) == 1
    for part in small if is_small else usual:
        yield parse_xml(_table([*labels, *part], subheadings, is_small))


def _subheadings(columns: list[_Column]) -> set[int]:
    """The rows that head those below them: in a table of three columns or more, they have only their first cell."""
    if len(columns) < 3:
        return set()
    rows = list(zip(*(column.cells for column in columns), strict=True))
    return {number for number, (first, *rest) in enumerate(rows[1:-1], 1) if first and not any(rest)}


def _narrowed(labels: list[_Column]) -> list[_Column]:
    """Together they leave room for any other column, even if that breaks their words."""
    factor = min(_LABEL_ROOM / sum(label.least for label in labels), 1)
    return [replace(label, least=int(factor * label.least)) for label in labels]


def _kept_with_next(first_cells: list[str], subheadings: set[int]) -> set[int]:
    """The rows that no page break may follow, so that a row stays with the one that names it. Row 0 is the header."""
    last = len(first_cells) - 1
    if last <= _KEPT_ROWS:
        return set(range(last))
    starts = sorted(subheadings) or [row for row in range(1, last + 1) if first_cells[row]]
    # The first few rows stay together, and so do the last two.
    kept = {1, 2, last - 1, *subheadings}
    for start, end in pairwise([*starts, last + 1]):
        if end - start <= _KEPT_ROWS:
            kept.update(range(start, end - 1))
    return kept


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


def _table(columns: Sequence[_Column], subheadings: set[int], is_small: bool) -> str:
    scale, size = (_SMALL, "Small") if is_small else (1, "")
    widths, margin = [int(scale * width) for width in _widths(columns, int(_PAGE / scale))], int(scale * _MARGIN)
    head, body = (f'<w:pStyle w:val="{size}Table{part}"/>' for part in ("Head", "Text"))
    rows, kept = [], _kept_with_next(columns[0].cells, subheadings)
    for number, cells in enumerate(zip(*(column.cells for column in columns), strict=True)):
        if number == 0:
            box = f'<w:tcBorders>{_rule("bottom", 6)}</w:tcBorders><w:vAlign w:val="bottom"/>'
            rows.append(_row(cells, widths, head, box, is_header=True))
        elif number in subheadings:
            rows.append(_row(cells[:1], [sum(widths)], head, f'<w:gridSpan w:val="{len(widths)}"/>'))
        else:
            rows.append(_row(cells, widths, body + ("<w:keepNext/>" if number in kept else "")))
    borders = _rule("top", 8) + _rule("bottom", 8) + _rule("insideH", 2, "DDDDDD")
    margins = "".join(f'<w:{side} w:w="{margin}" w:type="dxa"/>' for side in ("left", "right"))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:tblInd w:w="{margin}" w:type="dxa"/>'
        f'<w:tblBorders>{borders}</w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def _row(cells: Sequence[str], widths: Sequence[int], look: str, box: str = "", *, is_header: bool = False) -> str:
    """`look` holds the settings of each cell's paragraph, and `box` those of the cell."""
    drawn = (
        f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{box}</w:tcPr>{_paragraph(text, look)}</w:tc>'
        for width, text in zip(widths, cells, strict=True)
    )
    return f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' if is_header else ''}</w:trPr>{''.join(drawn)}</w:tr>"


def _paragraph(text: str, look: str) -> str:
    lines = (f'<w:t xml:space="preserve">{html.escape(line, quote=False)}</w:t>' for line in text.splitlines())
    return f"<w:p><w:pPr>{look}</w:pPr><w:r>{'<w:br/>'.join(lines)}</w:r></w:p>"
