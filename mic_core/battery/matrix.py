"""A correlation matrix as people type it, and as journals, SPSS and R print it: whole or as one triangle."""

import csv
import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from mic_core.errors import InputError, listed, plain, quoted
from mic_core.tables.cells import kind_of
from mic_core.tables.typed import required_number
from mic_core.types import Array

_MOST_TESTS = 60
_LEAST_RELIABILITY = 0.5
_MOST_LINES = 5 * _MOST_TESTS
_DASH = re.compile("[-–—−]+")
_STARS = "*†‡"
_LABEL = re.compile(r"[^\W\d].*|.*[^\W\d]{2}.*|.*[\[\]].*")
_BESIDE_STATISTIC = r"(?:[\W\d]|\b(?:lower|upper|limit|bound|one|two|tailed|sided|seitig)\b)*"
_OTHER_ROW = re.compile(
    rf"(?i){_BESIDE_STATISTIC}(?:sig|signif\w+|p.(?:value|wert)|df|ci){_BESIDE_STATISTIC}|means?|sd"
)
"""A label that names a statistic and nothing else. "Stroop CI" is a test."""
_DESCRIPTIVE = re.compile(r"(?i)m|mean|sd|\(sd\)|n|α|alpha")
_TEST_NAME = "<test>"
"""Stands for a test's name among the words of a header."""


@dataclass
class _Line:
    label: list[str]
    entries: list[str]

    @property
    def values(self) -> list[float]:
        """NaN for a dash, and for whatever is no number."""
        return [
            required_number(bare, "") if kind_of(bare := _bare(cell)) == "number" else np.nan for cell in self.entries
        ]


def typed_matrix(text: str) -> Array:
    """Cells may be separated by tabs, semicolons, commas or spaces."""
    if not text.strip():
        raise InputError("Type or paste the correlations, one row of the matrix on each line.")
    _check_size(text.count("\n"), len(text) // _MOST_LINES // 20)
    separator = "\t" if "\t" in text else ";" if re.search(r"[\d*\"]; *[-−.,\d]", text) else ","
    # Between cells that spaces separate, a comma is a decimal mark unless a space follows it or points are in use.
    if separator == "," and re.search(r"[\d*] +[-−]?[\d,]", text) and not re.search(r"\.\d+\**,", text):
        return _matrix([re.split(r",? +|,$", line.strip()) for line in text.splitlines()])
    return _matrix([next(csv.reader([line], delimiter=separator), []) for line in text.splitlines()])


def matrix_from_frame(frame: pd.DataFrame) -> Array:
    """From a table that was read without a header."""
    _check_size(*frame.shape)
    return _matrix([[plain(cell) for cell in row if not pd.isna(cell)] for row in frame.to_numpy(object)])


def _check_size(lines: int, cells: int) -> None:
    if lines > _MOST_LINES or cells > _MOST_TESTS + 10:
        raise InputError(
            "This table is too large to be a battery's correlation matrix. Check that it is the right one."
        )


def _matrix(rows: list[list[str]]) -> Array:
    lines = [line for line in map(_split, rows) if line.label or line.entries]
    names = [" ".join(line.label) for line in lines]
    lines = _correlations(lines)
    if not lines:
        raise InputError("The correlation matrix holds no numbers.")
    for i, line in enumerate(lines):
        for cell, value in zip(line.entries, line.values, strict=True):
            if np.isnan(value) and not _DASH.fullmatch(cell):
                raise InputError(f"Row {i + 1} of the matrix holds {quoted(cell)}, which is not a number. Correct it.")
    numbered = any(re.match(rf"\(?{len(lines) + 1}\b", name) for name in names)
    return _square(lines, numbered)


def _bare(cell: str) -> str:
    """No correlation has a thousands mark."""
    return cell.rstrip(_STARS).strip("()").replace(",", ".")


def _split(cells: list[str]) -> _Line:
    """A row's label runs to its last word. A cell that ends in a word or a whole number is not split."""
    tokens = []
    for cell in map(str.strip, cells):
        whole = _LABEL.fullmatch(cell) and not re.search(r"\s[-–—−]?(\d*[.,]\d+\**)?$", cell) and any(cells[1:])
        tokens += [cell] if whole else re.sub(f" +(?=[{_STARS}]+(?: |$))", "", cell).split()
    words = [i for i, token in enumerate(tokens) if _LABEL.fullmatch(token) and kind_of(_bare(token)) == "text"]
    # Titles and notes are full of signs, as in "*p < .05", but do not end in a run of numbers.
    if signs := [i + 1 for i, token in enumerate(tokens) if token[0] in _STARS or set(token) & set("<=≤>")]:
        rest = tokens[signs[-1] :]
        is_row = len(rest) > 1 and all(_DASH.fullmatch(cell) or kind_of(_bare(cell)) == "number" for cell in rest)
        return _Line(tokens[: signs[-1]], rest) if is_row else _Line(tokens, [])
    # A word among the correlations is a slip, and stays there to be named.
    first = next((i for i, token in enumerate(tokens) if re.fullmatch(r"[-−]?[01]?[.,]\d+\**", token)), len(tokens))
    end = max((i + 1 for i in words if i < first or (first == 0 and words[0] == 1 and len(tokens) > 3)), default=0)
    return _Line(tokens[:end], tokens[end:])


def _correlations(lines: list[_Line]) -> list[_Line]:
    """Leave out titles, headers, notes, means, p-values and counts, and join the parts of a matrix that R wrapped."""
    if _is_whole(rows := [line for line in lines if line.entries]):
        return rows
    lines = [line for line in _below_header(lines) if line.entries]
    if not _is_whole(lines):
        lines = [line for line in lines if not _is_other(line)]
    if len(lines) > 1 and [line.entries[0].strip("().") for line in lines] == [str(n + 1) for n in range(len(lines))]:
        lines = [_Line(line.label + line.entries[:1], line.entries[1:]) for line in lines if line.entries[1:]]
    first = next((i for i, line in enumerate(lines) if any(abs(value) < 1 for value in line.values)), 0)
    # Only a lower triangle has a row of the matrix before its first correlation. Otherwise a 1 there is "Table 1".
    has_top = first > 0 and _is_diagonal(lines[first - 1].entries[-1]) and not _is_diagonal(lines[first].entries[0])
    lines = lines[first - has_top :]
    joined: dict[object, _Line] = {}
    for i, line in enumerate(lines):
        joined.setdefault(tuple(line.label) or i, _Line(line.label, [])).entries.extend(line.entries)
    return list(joined.values()) if all(len(line.entries) == len(joined) for line in joined.values()) else lines


def _below_header(lines: list[_Line]) -> list[_Line]:
    """The lines under the header, without the columns of means and SDs that it names.

    The header is the last line above the correlations that numbers the tests or has an SD. One before it is a title.
    """
    top = next((i for i, line in enumerate(lines) if _is_row(line)), len(lines))
    for i in reversed(range(top)):
        rows = lines[i + 1 :]
        words = _header_words(lines[i], rows)
        described = [bool(_DESCRIPTIVE.fullmatch(word)) for word in words]
        if _counts_tests(words):
            start = words.index("1")
        elif _heads_sds(words):
            start = len(words) if not described[-1] or all(described[1:]) else 1
        else:
            continue
        before, after = sum(described[:start]), sum(described[start:])
        return [_Line(row.label, row.entries[before : len(row.entries) - after]) for row in rows]
    return lines


def _is_row(line: _Line) -> bool:
    """Whether it holds a correlation, or a dash or 1.00 for the diagonal, which no header does."""
    has_diagonal = any(_DASH.fullmatch(cell) or re.fullmatch("1[.,]0+", cell) for cell in line.entries)
    return has_diagonal or any(abs(value) < 1 for value in line.values)


def _header_words(line: _Line, rows: list[_Line]) -> list[str]:
    """A line's words, with one placeholder for each test's name, so that "RT SD" is not taken for a column of SDs."""
    text = " ".join([*line.label, *line.entries])
    names = [" ".join(row.label) for row in rows if row.label and row.entries]
    for name in sorted(names, key=len, reverse=True):
        text = re.sub(rf"(?<!\S){re.escape(name)}(?!\S)", _TEST_NAME, text, count=1)
    return [word.strip("().") for word in text.split()]


def _counts_tests(words: list[str]) -> bool:
    numbers = [word for word in words if word.isdigit()]
    return len(numbers) > 1 and numbers == [str(n + 1) for n in range(len(numbers))]


def _heads_sds(words: list[str]) -> bool:
    """In a header, "SD" stands among the tests' names or after the means. In a name or a title, it does neither."""
    if _TEST_NAME in words:
        return "SD" in words[1:]
    return any(word == "SD" and _DESCRIPTIVE.fullmatch(before) for before, word in pairwise(words))


def _is_whole(lines: list[_Line]) -> bool:
    """Whether every line has its cell of the diagonal, so that each is a test, even one that is called "SD"."""
    size, lengths = len(lines), [len(line.entries) for line in lines]
    rising = list(range(1, size + 1))
    if lengths == rising[::-1]:
        return all(_is_diagonal(line.entries[0]) for line in lines)
    return lengths in (rising, [size] * size) and all(_is_diagonal(line.entries[i]) for i, line in enumerate(lines))


def _is_other(line: _Line) -> bool:
    label = " ".join(line.label)
    large = [value > 1 for value in line.values]
    counts = bool(label) and (all(large) or (any(large) and _DESCRIPTIVE.fullmatch(label) is not None))
    return counts or _OTHER_ROW.fullmatch(label) is not None


def _is_diagonal(cell: str) -> bool:
    """Journals print a dash there, or a reliability in brackets."""
    return bool(_DASH.fullmatch(cell) or re.fullmatch(r"1(?:[.,]0*)?|\(.*\)", cell))


def _lacks_diagonal(edge: list[str], numbered: bool) -> bool:
    """From the cells along a triangle's long edge. Some journals print reliabilities there, without brackets."""
    if numbered:
        return not _is_diagonal(edge[0])
    if any(map(_is_diagonal, edge)):
        return False
    if min(_Line([], edge).values) >= _LEAST_RELIABILITY:
        raise InputError(
            f"The triangle's edge holds {listed(map(quoted, edge))}, which could be correlations or reliabilities. "
            "Write the matrix with 1 on its diagonal."
        )
    return True


def _square(lines: list[_Line], numbered: bool) -> Array:
    """An empty triangle is the mirror image of the other. `numbered`: the labels count a row that has no entries."""
    rows = [line.entries for line in lines]
    size, lengths = len(rows), [len(row) for row in rows]
    rising = list(range(1, size + 1))
    if size > 1 and lengths == [*rising[:-1], size - 1] and all(_is_diagonal(row[-1]) for row in rows[:-1]):
        rows[-1] = [*rows[-1], "1"]
    elif size > 1 and lengths == [size - 1] * size:
        rows = [[*row[:i], "1", *row[i:]] for i, row in enumerate(rows)] if not _is_diagonal(rows[0][0]) else rows
    elif lengths == rising and _lacks_diagonal([row[-1] for row in rows], numbered):
        rows = [[*row, "1"] for row in [[], *rows]]
    elif lengths == rising[::-1] and _lacks_diagonal([row[0] for row in rows], numbered):
        rows = [["1", *row] for row in [*rows, []]]
    size, lengths = len(rows), [len(row) for row in rows]
    rising = list(range(1, size + 1))
    if lengths not in (rising, rising[::-1], [size] * size):
        raise InputError(
            f"The matrix must be square, or one triangle of a square, but its {size} rows hold "
            f"{listed(map(str, lengths), most=12)} numbers. Check that no cell is missing."
        )
    matrix = np.full((size, size), np.nan)
    for i, row in enumerate(rows):
        start = i if lengths[0] > lengths[-1] else 0
        matrix[i, start : start + len(row)] = _Line([], row).values
        if _is_diagonal(row[i - start]):
            matrix[i, i] = 1
        if bracketed := [cell for j, cell in enumerate(row, start) if j != i and cell.startswith("(")]:
            raise InputError(
                f"Row {i + 1} of the matrix holds {quoted(bracketed[0])}. Brackets can mean a negative number or "
                "something else. Write the correlation without them."
            )
    for triangle in (np.triu_indices(size, 1), np.tril_indices(size, -1)):
        if np.isnan(matrix[triangle]).all():
            matrix[triangle] = matrix.T[triangle]
    return matrix
