"""The one way in for every file. The kind of file is told from its bytes, and nothing is written to disk."""

import hashlib
import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pandas as pd

from mic_core.errors import InputError, listed, quoted
from mic_core.tables.build import build_table
from mic_core.tables.delimited import read_delimited
from mic_core.tables.grid import Grid
from mic_core.tables.layout import propose_layout
from mic_core.tables.limits import MAX_BYTES, check_size
from mic_core.tables.options import ROW_OPTIONS, Options
from mic_core.tables.statistical import read_statistical, statistical_format
from mic_core.tables.table import Table
from mic_core.tables.workbook import read_workbook

Source = str | os.PathLike[str] | bytes | IO[Any]

EXTENSIONS = (
    "csv",
    "tsv",
    "txt",
    "dat",
    "xlsx",
    "xlsm",
    "xls",
    "ods",
    "sav",
    "zsav",
    "por",
    "dta",
    "sas7bdat",
    "xpt",
    "zip",
)

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"


def read_table(
    source: Source,
    sheet: str | int | None = None,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_rows: int | Iterable[int] | None = None,
    first_row: int | None = None,
    last_row: int | None = None,
    skip_rows: Iterable[int] = (),
    keep_rows: Iterable[int] = (),
    pad_short_rows: bool = False,
    multiline: bool | None = None,
    row_names: bool | None = None,
    skip_uncalculated: bool = False,
    as_text: bool = False,
) -> pd.DataFrame:
    """Read a data file into a DataFrame.

    Titles, empty rows and rows that provably summarise the others are skipped. Where a row could be a person or
    not, the error asks, and names the argument that answers it. Rows are numbered as a spreadsheet shows them, from 1.

    Parameters
    ----------
    source : path, open file or bytes
        Delimited text, an Excel or OpenDocument workbook, an SPSS, Stata or SAS file, or a zip of one of these.
    sheet : str or int, optional
        A workbook's sheet or a SAS transport file's dataset, by name or by position from 0. Needed if several hold
        data.
    header_rows : int or list of int, optional
        The numbers of the rows with the column names. Several are joined, and an empty list means there are none.
    first_row, last_row : int, optional
        Where the data start and end. With `last_row`, no row at the end is taken for a summary or a remark.
    skip_rows, keep_rows : list of int, optional
        Single rows that are no people, and rows that are people whatever they look like.
    separator : str, optional
        The character between the cells of a text file. A space stands for any number of spaces.
    decimal : {".", ","}, optional
        Settles numbers such as 1,234.
    encoding : str, optional
        Overrides the detected or declared one, for text, SPSS, Stata and SAS files. Not for SPSS portable files.
    pad_short_rows : bool, default False
        Accept rows that leave out their last cells.
    multiline : bool, optional
        Whether a quoted cell may run over several lines. By default it may, unless those lines look like rows.
    row_names : bool, optional
        Whether each row starts with a name that has no header cell, as R writes it.
    skip_uncalculated : bool, default False
        Read a workbook's formulas that were never calculated as empty cells. By default they raise an error.
    as_text : bool, default False
        Keep each cell of a sheet or text file as it was typed, as the dashboard does for the table of a review.

    Returns
    -------
    DataFrame
        A row per row of data. Coded columns keep their codes, and ids such as 007 or 1.10 stay as they were typed.
        A cell that shows as 45% is 45.

    Raises
    ------
    InputError
        If the file cannot be read, or its layout is in doubt. A fault in a column is raised when that column is used.

    See Also
    --------
    read_file : Also gives the labels, and notes on what was skipped.

    Examples
    --------
    >>> read_table(b"id;score\\n007;1,5\\n008;2").to_dict("list")
    {'id': ['007', '008'], 'score': [1.5, 2.0]}
    """
    return read_file(**locals()).labelled_frame()


def read_file(source: Source, sheet: str | int | None = None, *, header: bool = True, **options: Any) -> Table:
    """Read a data file, with its labels, its row numbers and notes on every row that was skipped.

    Parameters
    ----------
    source, sheet, **options
        As in `read_table`.
    header : bool, default True
        If False, every filled row is taken as it stands and the columns are numbered, as a matrix needs.

    Returns
    -------
    Table
        The data are its `frame`.

    Examples
    --------
    >>> read_file(b"Knee study\\nid,score\\n1,40\\n2,35").notes
    ('Rows above the column names, skipped: 1.',)
    """
    if unknown := set(options) - {option.name for option in fields(Options)}:
        raise InputError(
            f"There is no option {quoted(min(unknown))} for reading a file. See read_table for the options."
        )
    chosen = Options(sheet=sheet, header=header, **options)
    name, data = _load(source)
    content = open_content(data, chosen)
    if isinstance(content, Grid):
        content = build_table(content, propose_layout(content, chosen), chosen.decimal, as_text=chosen.as_text)
    return replace(content, name=name, digest=hashlib.sha256(data).hexdigest())


def open_content(data: bytes, options: Options) -> Grid | Table:
    """A statistical file is a table already. Any other is a grid, whose layout has yet to be found."""
    data = unpack(data)
    if not data or data.isspace():
        raise InputError("The file is empty. Choose a file with column names and a row for each person.")
    if kind := statistical_format(data):
        if stated := [name for name in ROW_OPTIONS if getattr(options, name)]:
            raise InputError(f"Every row of this {kind} file is data, so {stated[0]} cannot be chosen.")
        return read_statistical(data, kind, options)
    if not is_workbook(data):
        return read_delimited(data, options)
    with _unpacking():
        return read_workbook(data, options)


def is_workbook(data: bytes) -> bool:
    return data.startswith((*_ZIP_SIGNATURES, _XLS_SIGNATURE))


def _load(source: Source) -> tuple[str, bytes]:
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        try:
            check_size(path.stat().st_size)
            return path.name, path.read_bytes()
        except OSError as error:
            raise InputError(f"The file {quoted(path.name)} cannot be opened: {error.strerror}.") from error
    if isinstance(source, bytes):
        data = source
    elif not hasattr(source, "read"):
        raise InputError(f"Give a path, an open file or bytes to read, not a {type(source).__name__}.")
    else:
        if source.seekable():
            source.seek(0)
        content = source.read(MAX_BYTES + 1)
        data = content.encode() if isinstance(content, str) else content
    check_size(len(data))
    return Path(str(getattr(source, "name", ""))).name, data


def unpack(data: bytes, *, nested: bool = False) -> bytes:
    """Take the one data file out of a zip. A workbook is a zip too, and is passed on whole."""
    if not data.startswith(_ZIP_SIGNATURES):
        return data
    with _unpacking(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
            return data
        if nested:
            raise InputError("The zip holds another zip. Unpack it, and choose the data file itself.")
        member = _data_member(archive)
        check_size(member.file_size, "Unpacked, the file")
        with archive.open(member) as file:
            return unpack(file.read(member.file_size + 1), nested=True)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise InputError(
            "The zip is protected by a password, or packed in an unusual way. Unpack it, and choose the data file."
        ) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise InputError("The zip or workbook is damaged or cut off, and cannot be unpacked. Save it again.") from error


def _data_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    members = []
    for member in archive.infolist():
        path = PurePosixPath(member.filename)
        hidden = "__MACOSX" in path.parts or path.name.startswith((".", "~$")) or path.stem.lower() == "readme"
        if not hidden and not member.is_dir() and path.suffix.lower()[1:] in EXTENSIONS:
            members.append(member)
    if len(members) != 1:
        names = listed(quoted(member.filename) for member in members) or "none"
        raise InputError(f"A zip must hold one data file, and this one holds {names}. Choose the data file itself.")
    return members[0]
