"""Text with a separator between its cells. Arrow's parser does the bulk, and hands back rows of another length."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.csv

from mic_core.errors import InputError, quoted
from mic_core.tables.cells import kind_of, read_texts
from mic_core.tables.grid import Column, Grid, Row, small_codes
from mic_core.tables.limits import MAX_CELLS, MAX_ROWS, check_shape
from mic_core.tables.options import SEPARATORS, Options, reading_remedy
from mic_core.tables.separator import find_separator

ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "gb18030", "cp949", "big5"),
)
"""Those that are told apart without being named."""

# chardet knows languages from running text, in which no separator or digit touches a word. It is shown the words alone.
_BETWEEN_WORDS = b'0123456789,;\t\r"'
_WORDS_ALONE = bytes.maketrans(_BETWEEN_WORDS, b"\n" * len(_BETWEEN_WORDS))
_SAMPLE_BYTES = 100_000
_SAMPLE_LINES = 200
_SPARE_LINES = 100
_CODED = pa.dictionary(pa.int32(), pa.string())
_BLOCK_BYTES = 1 << 20
_SENTINEL = "\uffff"
_ON_ITS_LINE = reading_remedy(
    "Every line is a row", "A quotation mark that is not closed on its own line is ordinary text.", multiline=False
)


def read_delimited(data: bytes, options: Options) -> Grid:
    _check_extent(data)
    encoding = options.encoding or _detect_encoding(data)
    if encoding is None:
        raise InputError(
            "This is not a kind of file that can be read. Save the data as CSV, Excel, OpenDocument, SPSS, Stata or "
            "SAS."
        )
    try:
        text = data.decode(encoding).removeprefix("\ufeff").encode()
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The file cannot be read as {quoted(encoding)} text. It may be cut off. Choose another encoding, or save "
            "it again as CSV in UTF-8.",
            hint="encoding=",
        ) from error
    sample = text[:_SAMPLE_BYTES].decode(errors="ignore")
    if re.match(r"\s*(<[!?a-zA-Z][^,;\t]*>|\{\s*\"|\[\s*\{|\{\\rtf|%PDF)", sample):
        raise InputError("This file holds a document or a web page, not a table. Save the data as CSV or Excel.")
    separator = options.separator or find_separator(sample)
    grid = _parse(_tidy(text, separator, options.multiline), separator)
    return replace(
        grid,
        encoding=encoding,
        like_r=separator == " " or all(line.startswith('"') for line in sample.splitlines()[:-1]),
        fault=grid.fault or (_swallowed_rows(grid, separator) if options.multiline is None and b'"' in text else None),
    )


def _detect_encoding(data: bytes) -> str | None:
    words = data.translate(_WORDS_ALONE)
    return chardet.detect(words, max_bytes=len(words), include_encodings=ENCODINGS)["encoding"]


def encoding_matters(data: bytes) -> bool:
    return not data.isascii() or b"\0" in data[:_SAMPLE_BYTES]


def _check_extent(data: bytes) -> None:
    """Refuse an oversized file by counting its line ends and separators, which is far quicker than parsing it."""
    lines = (data.count(b"\n") or data.count(b"\r")) if len(data) > MAX_ROWS else 0
    check_shape(lines - _SPARE_LINES, 1)
    if len(data) > MAX_CELLS:
        sample = data[:_SAMPLE_BYTES]
        mark = max(SEPARATORS, key=lambda mark: sample.count(mark.encode()) / (10 if mark == " " else 1))
        marks = np.frombuffer(data, np.uint8) == ord(mark)
        cells = lines + np.count_nonzero(marks[1:] > marks[:-1] if mark == " " else marks)
        check_shape(int(cells) // 1000 - _SPARE_LINES, 1000)


def _tidy(text: bytes, separator: str, multiline: bool | None) -> bytes:
    """Remove the stray spaces, and escape the loose quotation marks, that the parser would misread."""
    mark = re.escape(separator.encode())
    start = rb"(?<![^\r\n" + mark + rb"])"
    if separator == " ":
        text = re.sub(rb"(?<![^\r\n]) +| +(?![^ \r\n])", b"", text)
    if b'"' not in text:
        return text
    if separator != " " and f'{separator} "'.encode() in text:
        text = re.sub(start + rb' *("[^"]*+(?:""[^"]*+)*+")', rb"\1", text)
    if multiline is False:
        closed = rb'"[^"\r\n]*+(?:""[^"\r\n]*+)*+" *(?![^\r\n' + mark + rb"])"
        text = re.sub(
            start + rb"(?:" + closed + rb'|("[^\r\n' + mark + rb"]*))",
            lambda match: b'"%s"' % match[1].replace(b'"', b'""') if match[1] else match[0],
            text,
        )
    return text


def _parse(text: bytes, separator: str) -> Grid:
    sample = csv.reader(io.StringIO(text[:_SAMPLE_BYTES].decode(errors="ignore"), newline=""), delimiter=separator)
    lengths = Counter(len(row) for row in islice(sample, _SAMPLE_LINES) if row)
    width = max(lengths, key=lambda length: lengths[length] * length, default=1)
    check_shape(0, width)
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names, batches = [str(j) for j in range(width)], []
    # A quotation mark that is never closed swallows the sentinel, or overruns a block.
    end = b"" if text.endswith((b"\n", b"\r")) else b"\n"
    try:
        for batch in pyarrow.csv.open_csv(
            pa.BufferReader(b"".join([text, end, _SENTINEL.encode(), separator.encode() * width])),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, _CODED), check_utf8=False),
        ):
            batches.append(batch)
        height = sum(map(len, batches)) + len(odd)
        closed = odd.get(height - 1, "").startswith(_SENTINEL)
        rows = list(csv.reader(odd.values(), delimiter=separator))
    except (pa.ArrowInvalid, csv.Error) as error:
        row = sum(map(len, batches)) + len(odd) + isinstance(error, pa.ArrowInvalid)
        raise _open_quote(row) from error
    if not closed:
        raise _open_quote(height)
    table = pa.Table.from_batches(batches, pa.schema(dict.fromkeys(names, _CODED)))
    return _assemble(table, list(odd)[:-1], rows[:-1], separator)


def _assemble(table: pa.Table, positions: list[int], odd_rows: list[Row], separator: str) -> Grid:
    """Put the rows of another length back among the rest."""
    widths = np.full(len(table) + len(positions), table.num_columns)
    widths[positions] = [len(row) for row in odd_rows]
    check_shape(max(len(widths) - _SPARE_LINES, 0), widths.max(initial=0))
    regular = np.ones(len(widths), bool)
    regular[positions] = False
    order = np.argsort(np.argsort(~regular, kind="stable")) if positions else slice(None)
    columns = []
    for j in range(widths.max(initial=0)):
        chunks = table.column(j).chunks if j < table.num_columns else [pa.repeat("", len(table)).dictionary_encode()]
        chunks.append(pa.array([row[j] if j < len(row) else "" for row in odd_rows], _CODED))
        joined = pa.concat_arrays(chunks)
        codes = small_codes(joined.indices.to_numpy(), len(joined.dictionary))
        columns.append(Column(codes[order], read_texts(joined.dictionary)))
    return Grid(columns, widths, separator)


def _open_quote(row: int) -> InputError:
    return InputError(
        f"Row {row} opens a quotation mark that is never closed, or has a cell too long to be data. The file may be "
        "cut off. Mend the row or, if the mark is only part of a remark, say so.",
        hint="multiline=False",
        remedies=[_ON_ITS_LINE],
    )


def _swallowed_rows(grid: Grid, separator: str) -> InputError | None:
    """A cell over several lines that holds a row's worth of separators, with a number between them."""
    width = np.bincount(grid.widths).argmax()
    swallowing = []
    for column in grid.columns:
        for code in np.flatnonzero(column.cells.match(r"(?s:.*[\r\n].*)")):
            text = column.cells.text[code]
            parts = re.split(f"[\r\n{re.escape(separator)}]", text)
            if text.count(separator) >= width - 1 and "number" in map(kind_of, parts):
                swallowing.append((int((column.codes == code).argmax()) + 1, len(text.splitlines())))
                break
    if not swallowing:
        return None
    row, lines = min(swallowing)
    return InputError(
        f"Row {row} opens a quotation mark that closes {lines - 1:,} {'line' if lines == 2 else 'lines'} further down, "
        "and what lies between looks like rows of data. They would all become one cell. Say which it is.",
        hint="multiline=False or True",
        remedies=[_ON_ITS_LINE, reading_remedy("It is one cell", "The text runs over several lines.", multiline=True)],
    )
