"""SPSS, Stata and SAS files, which declare their own missing values and labels."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError, quoted
from mic_core.tables.limits import MAX_CELLS, MAX_ROWS, check_shape
from mic_core.tables.options import Options, reading_remedy
from mic_core.tables.questions import choose_sheet
from mic_core.tables.sheets import SheetList
from mic_core.tables.table import Table
from mic_core.tables.transport import check_complete, split_datasets

PORTABLE = "SPSS portable"
"""The one kind whose encoding cannot be chosen."""

_SAS_CPORT = b"**COMPRESSED**"
_SAS_SIGNATURE = bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011")
# By kind of file: the program that writes it, and pyreadstat's function.
_KINDS = {
    "SPSS": ("SPSS", "read_sav"),
    PORTABLE: ("SPSS", "read_por"),
    "Stata": ("Stata", "read_dta"),
    "SAS": ("SAS", "read_sas7bdat"),
    "SAS transport": ("SAS", "read_xport"),
}
# SAS counts seconds under the first formats, and days under the second. IS8601DA is an older name of E8601DA.
_SAS_DATETIMES = "(?i)DATETIME|DATEAMPM|MDYAMPM|NLDATM|(E|B|IS|ND)8601(D[NTXZ]|LX)"
_SAS_DATES = "(?i)DATE|YYMM|MMDDYY|DDMMYY|MMYY|MONYY|WEEKDAT|WORDDAT|NLDATE|(E|B|IS|ND)8601DA"
# By program: its first day, and for each kind of display format the seconds in its unit and what is shown of it.
_CALENDARS = {
    "SPSS": ("1582-10-14", [("DATETIME|YMDHMS", 1.0, "s"), ("[AEJS]?DATE", 1.0, "D")]),
    "Stata": ("1960-01-01", [("%-?t[cC]", 0.001, "s"), ("%-?t?d", 86400.0, "D")]),
    "SAS": ("1960-01-01", [(_SAS_DATETIMES, 1.0, "s"), (_SAS_DATES, 86400.0, "D")]),
}


def statistical_format(data: bytes) -> str | None:
    """Name the kind of file from its first bytes, if a statistical program wrote it."""
    if data.startswith((b"HEADER RECORD*******LIB", _SAS_CPORT)):
        return "SAS transport"
    if b"SPSSPORT" in data[400:520].replace(b"\r", b"").replace(b"\n", b""):
        return PORTABLE
    if data.startswith((b"$FL2", b"$FL3")):
        return "SPSS"
    old_stata = len(data) > 3 and 104 <= data[0] <= 115 and data[1] in (1, 2) and data[2] == 1
    if data.startswith(b"<stata_dta>") or old_stata:
        return "Stata"
    return "SAS" if data[12:32] == _SAS_SIGNATURE else None


def read_statistical(data: bytes, kind: str, options: Options) -> Table:
    """Read a file of the `kind` that `statistical_format` names."""
    if kind == "SAS transport":
        return _read_transport(data, options)
    if kind == PORTABLE:
        return _read_portable(data, options.encoding)
    return _read_dataset(data, kind, options.encoding)


def _read_transport(data: bytes, options: Options) -> Table:
    if data.startswith(_SAS_CPORT):
        raise InputError(
            "This transport file was made by PROC CPORT, which only SAS can read. Save it with the XPORT engine, or as "
            "sas7bdat or CSV."
        )
    datasets = split_datasets(data)
    sheet_list = SheetList(tuple(datasets), kind="dataset")
    name = choose_sheet(options.sheet, sheet_list, list(datasets))
    table = _read_dataset(datasets[name], "SAS transport", options.encoding)
    return table if len(datasets) == 1 else replace(table, sheet=name, sheet_list=sheet_list)


def _read_portable(data: bytes, encoding: str | None) -> Table:
    """The format has a character set of its own, without accents. pyreadstat replaces any other letter."""
    table = _read_dataset(data, PORTABLE, None)
    if not any("\ufffd" in text for text in texts_of(table)):
        return table
    problem = "Letters with accents cannot be read from an SPSS portable file in any encoding, and show as \ufffd."
    advice = "To keep them, save the file from SPSS as sav."
    if encoding:
        go_on = reading_remedy("Read it without those letters", "Numbers are not affected.", encoding=None)
        raise InputError(f"{problem} {advice}", hint="encoding=None", remedies=[go_on])
    return replace(table, notes=(f"{problem} {advice}",))


def texts_of(table: Table) -> Iterator[str]:
    """The names, the labels and the distinct cells of text of a statistical file."""
    yield from table.frame.columns
    yield from table.variable_labels.values()
    for labels in table.value_labels.values():
        yield from labels.values()
    for _, column in table.frame.select_dtypes("str").items():
        yield from column.dropna().unique()


def _read_dataset(data: bytes, kind: str, encoding: str | None) -> Table:
    import pyreadstat

    program, reader = _KINDS[kind]
    read = getattr(pyreadstat, reader)
    # The library's own conversion of dates refuses the whole file for one impossible date.
    options: dict[str, Any] = {"disable_datetime_conversion": True}
    if encoding:
        if not _keeps_ascii(encoding):
            raise _encoding_error(program, encoding)
        options["encoding"] = "macintosh" if encoding == "mac_roman" else encoding
    try:
        _, meta = read(io.BytesIO(data), metadataonly=True, **options)
        check_shape(meta.number_rows or 0, meta.number_columns)
        if kind == "SAS transport":
            check_complete(data, row_bytes=sum(meta.variable_storage_width.values()))
        # Not every file states its number of rows.
        most = min(MAX_ROWS, MAX_CELLS // max(meta.number_columns, 1))
        frame, meta = read(io.BytesIO(data), row_limit=0 if meta.number_rows else most + 1, **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        if isinstance(error, UnicodeError) or re.search("encoding|character set", str(error)):
            raise _encoding_error(program, encoding) from error
        raise InputError(
            f"The {program} file cannot be read. It may be damaged or cut off. Save it again from {program}."
        ) from error
    check_shape(*frame.shape)
    if frame.empty:
        raise InputError(f"The {program} file has no rows of data.")
    for name, stored_as in meta.readstat_variable_types.items():
        frame[name] = _tidy(frame[name], stored_as, program, meta.original_variable_types.get(name) or "")
    return Table(
        frame,
        variable_labels={name: label for name, label in meta.column_names_to_labels.items() if label},
        value_labels=dict(meta.variable_value_labels),
    )


def _keeps_ascii(encoding: str) -> bool:
    """These files store a plain letter as one byte. Read as UTF-16, their names are garbled or lost."""
    try:
        return b"name".decode(encoding) == "name"
    except (LookupError, ValueError):
        return False


def _encoding_error(program: str, encoding: str | None) -> InputError:
    western = reading_remedy("Read it as Western European", "The Windows encoding cp1252.", encoding="cp1252")
    return InputError(
        f"Some text in the {program} file is not in the encoding {quoted(encoding) if encoding else 'that it declares'}"
        ". Choose the encoding that it was typed in. Numbers are not affected.",
        hint="encoding=, such as 'cp1252'",
        remedies=[] if encoding == "cp1252" else [western],
    )


def _tidy(column: pd.Series, stored_as: str, program: str, shown_as: str) -> Any:
    if stored_as == "string":
        text = column.astype("str").str.strip()
        return text.mask(text == "")
    first_day, formats = _CALENDARS[program]
    for pattern, seconds, unit in formats:
        if re.match(pattern, shown_as):
            return _dates(column.to_numpy(float, na_value=np.nan) * seconds, first_day, unit)
    if stored_as == "float" and column.dtype == np.float64:
        # Stata stores 0.1 as 0.100000001490116, and shows it as 0.1.
        distinct, codes = np.unique(column.to_numpy(np.float32), return_inverse=True)
        return distinct.astype(str).astype(float)[codes]
    return column.infer_objects()


def _dates(seconds: Any, first_day: str, unit: str) -> Any:
    """A date outside the years 1 to 9999 is a gap."""
    start = np.datetime64(first_day, "s")
    low, high = ((np.datetime64(day, "s") - start).astype(float) for day in ("0001-01-01", "9999-12-31"))
    times = start + np.where((seconds >= low) & (seconds <= high), seconds.round(), np.nan).astype("timedelta64[s]")
    return times if unit == "s" else times.astype("datetime64[D]").astype(object)
