"""The one way in for every file. The kind of file is told from its bytes, and nothing is written to disk."""

import hashlib
import io
import os
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pandas as pd

from mic_core.checks import check_choice
from mic_core.errors import InputError, listed, quoted
from mic_core.tables.delimited import read_delimited
from mic_core.tables.grid import Options
from mic_core.tables.limits import MAX_BYTES, check_size
from mic_core.tables.statistical import read_statistical, statistical_format
from mic_core.tables.table import Table
from mic_core.tables.workbook import check_packed_workbook, read_workbook

Source = str | os.PathLike[str] | bytes | IO[Any]

EXTENSIONS = ("csv", "tsv", "txt", "dat", "xlsx", "xlsm", "xls", "ods", "sav", "zsav", "dta", "sas7bdat", "zip")

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"


def read_table(
    source: Source,
    sheet: str | int | None = None,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
    pad_short_rows: bool = False,
) -> pd.DataFrame:
    """Read a path, an open file or bytes into a DataFrame. Coded columns keep their codes.

    `sheet` is needed when several sheets of a workbook hold data. `decimal` ("." or ",") settles numbers such as
    1,234. `encoding` overrides the detected one. `pad_short_rows` accepts rows that leave out their last cells.
    A fault in a column is raised when that column is used, not here.
    """
    table = read_file(source, sheet, decimal=decimal, encoding=encoding, pad_short_rows=pad_short_rows)
    return table.frame.reset_index(drop=True)


def read_file(
    source: Source,
    sheet: str | int | None = None,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
    pad_short_rows: bool = False,
    header: bool = True,
) -> Table:
    """As `read_table`, but keep the labels, the notes on skipped rows, the row numbers and the file's digest.

    Without a `header`, every row is data and the columns are numbered.
    """
    if decimal is not None:
        check_choice(decimal, "decimal mark", (".", ","))
    options = Options(decimal, pad_short_rows, header)
    name, data = _load(source)
    digest = hashlib.sha256(data).hexdigest()
    data = _unzip(data)
    if not data or data.isspace():
        raise InputError("The file is empty. Choose a file with column names and a row for each person.")
    if program := statistical_format(data):
        table = read_statistical(data, program)
    elif data.startswith((*_ZIP_SIGNATURES, _XLS_SIGNATURE)):
        table = read_workbook(data, sheet, options)
    else:
        table = read_delimited(data, encoding, options)
    return replace(table, name=name, digest=digest)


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
    else:
        if source.seekable():
            source.seek(0)
        content = source.read(MAX_BYTES + 1)
        data = content.encode() if isinstance(content, str) else content
    check_size(len(data))
    return Path(str(getattr(source, "name", ""))).name, data


def _unzip(data: bytes, *, nested: bool = False) -> bytes:
    """Take the one data file out of a zip. A workbook is a zip too, and is passed on whole."""
    if not data.startswith(_ZIP_SIGNATURES):
        return data
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                check_packed_workbook(archive)
                return data
            if nested:
                raise InputError("The zip holds another zip. Unpack it, and choose the data file itself.")
            member = _data_member(archive)
            check_size(member.file_size, "Unpacked, the file")
            with archive.open(member) as file:
                return _unzip(file.read(member.file_size + 1), nested=True)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise InputError(
            "The zip or workbook cannot be unpacked. It may be cut off, damaged or protected by a password. "
            "Save it again."
        ) from error


def _data_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    members = []
    for member in archive.infolist():
        path = PurePosixPath(member.filename)
        hidden = "__MACOSX" in path.parts or path.name.startswith((".", "~$")) or path.stem.lower() == "readme"
        if not hidden and not member.is_dir() and path.suffix.lower()[1:] in EXTENSIONS:
            members.append(member)
    if len(members) != 1:
        found = listed(quoted(member.filename) for member in members) or "none"
        raise InputError(f"A zip must hold one data file, and this one holds {found}. Choose the data file itself.")
    return members[0]
