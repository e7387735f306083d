"""Comma, semicolon and tab separated text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import chardet

from mic_core.errors import InputError, quoted
from mic_core.tables.grid import Options, build_table
from mic_core.tables.limits import check_shape
from mic_core.tables.table import Table

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "gb18030", "cp949", "big5"),
)

_SAMPLE_CHARACTERS = 500_000
_SPARE_LINES = 100
_SENTINEL = "\uffff"


def read_delimited(data: bytes, encoding: str | None, options: Options) -> Table:
    check_shape(data.count(b"\n") - _SPARE_LINES, 1)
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
        delimiter = _delimiter(sample)
        return build_table(_rows(text, delimiter), options, usual_decimal="" if delimiter == ";" else ".")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The file cannot be read as {quoted(encoding)} text. It may be cut off. Save it again as CSV in UTF-8."
        ) from error


def _delimiter(sample: str) -> str:
    """A tab or a semicolon on most lines beats the comma, which also stands inside numbers and sentences.

    The exception is a file whose commas are regular on more lines, such as a header above remarks with semicolons.
    """
    if declared := re.match(r'"?sep=([^\r\n"])"?[\r\n]', sample):
        return declared[1]
    unquoted = re.sub(r'(?<![^,;\t\r\n ])"[^"]*(?:""[^"]*)*"', "x", sample)
    lines = [line for line in re.split("[\r\n]+", unquoted)[:200] if re.search("[,;\t]", line)]
    commas = Counter(line.count(",") for line in lines).most_common(1)
    for mark in "\t;":
        split = [line for line in lines if mark in line]
        if split and 2 * len(split) >= len(lines):
            usual, regular_lines = commas[0]
            if not (usual and split[0].count(",") == usual and regular_lines > len(split)):
                return mark
    return ","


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
