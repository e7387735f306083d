"""Which character stands between the cells of a text file.

`csv.Sniffer` is no help here: a title above the table, or a decimal comma, misleads it.
"""

import csv
import re
from statistics import fmean

from mic_core.tables.cells import kind_of
from mic_core.tables.options import SEPARATORS

_SAMPLE_LINES = 60
# Names and answers hold spaces too, so spaces have to fit clearly better than any other separator.
_WEIGHT_OF_SPACES = 0.6
_QUOTED_CELL = re.compile(r'(?<![^\r\n,;\t| ])"(?:[^"]|"")*+"(?![^\r\n,;\t| ])')
_RARE_IN_TEXT = re.compile(r'[;\t|"]')


def find_separator(sample: str) -> str:
    """Excel's own first line `sep=;` states it. Otherwise it is the one that gives the best table, or else a comma."""
    if declared := re.match(r'"?sep=([\t -!#-~])"?[\r\n]', sample):
        return declared[1]
    # What stands between quotation marks says nothing about the separator.
    lines = _QUOTED_CELL.sub('"text"', sample).splitlines()[:_SAMPLE_LINES]
    fits = {separator: _fit(lines, separator) for separator in SEPARATORS}
    fits[" "] *= _WEIGHT_OF_SPACES
    return max(fits, key=lambda separator: fits[separator])


def _fit(lines: list[str], separator: str) -> float:
    """From 0 to 1: how far the lines fall into many cells, in rows of one length, with a single value in each cell."""
    rows = [row for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) if row]
    if not rows:
        return 0
    splitting = fmean(1 - 1 / len(row) for row in rows)
    regularity = 1 / len({len(row) for row in rows})
    completeness = fmean(0.5 if _RARE_IN_TEXT.search("".join(row)) else 1 for row in rows)
    likeness = fmean(_likeness_to_a_value(cell) for row in rows for cell in row)
    return splitting * regularity * completeness * likeness


def _likeness_to_a_value(cell: str) -> float:
    """Any cut gives text, but only the right one gives numbers. A wrong one leaves separators inside the cells."""
    if kind_of(cell) != "text":
        return 1
    if _RARE_IN_TEXT.search(cell):
        return 0.1
    return 0.3 if "," in cell else 0.5
