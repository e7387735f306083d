"""Comma, semicolon and tab separated text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import chardet

from mic_core.errors import InputError, quoted
from mic_core.tables.grid import Options, build_table
from mic_core.tables.table import Table

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "gb18030", "cp949", "big5"),
)

# Commas come last, because they also stand inside numbers.
_DELIMITERS = "\t;,"
_SAMPLE_CHARACTERS = 500_000
_SENTINEL = "\uffff"


def read_delimited(data: bytes, encoding: str | None, options: Options) -> Table:
    encoding = encoding or chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(
            "This is not a kind of file that can be read. Save the data as CSV, Excel, OpenDocument, SPSS, Stata or "
            "SAS."
        )
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding=encoding, newline="")
        sample = text.read(_SAMPLE_CHARACTERS)
        text.seek(0)
        if re.match(r"\s*(<[!?a-zA-Z][^,;\t]*>|\{\s*\"|\[\s*\{|\{\\rtf|%PDF)", sample):
            raise InputError("This file holds a document or a web page, not a table. Save the data as CSV or Excel.")
        declared = re.match(r'"?sep=([^\r\n"])"?[\r\n]', sample)
        delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda mark: _regular_rows(sample, mark))
        return build_table(_rows(text, delimiter), options, usual_decimal="" if delimiter == ";" else ".")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The file cannot be read as {quoted(encoding)} text. It may be cut off. Save it again as CSV in UTF-8."
        ) from error


def _regular_rows(sample: str, delimiter: str) -> int:
    """How many of the first rows `delimiter` splits into the same number of cells, two or more."""
    lines = (re.sub(r'"[^"]*"', "", line) for line in islice(io.StringIO(sample, newline=None), 200))
    widths = Counter(line.count(delimiter) for line in lines if delimiter in line)
    # Every row that has the delimiter at all counts too, so that a few ragged rows do not tip the choice.
    return max(widths.values(), default=0) + 10 * widths.total()


def _rows(text: io.TextIOWrapper, delimiter: str) -> Iterator[list[str]]:
    count = 0
    # Strict mode refuses a space after a closing quote, so an open quote is caught by a sentinel row instead.
    reader = csv.reader(_lines_then_sentinel(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if row and row[-1].endswith(_SENTINEL):
                if row == [_SENTINEL]:
                    return
                break
            count += 1
            yield row
    except csv.Error:
        pass
    raise InputError(
        f"Row {count + 1} opens a quotation mark that is never closed, or has a cell too long to be data. "
        "The file may be cut off. Mend the row, or save the file again."
    )


def _lines_then_sentinel(text: io.TextIOWrapper) -> Iterator[str]:
    yield from text
    yield _SENTINEL
