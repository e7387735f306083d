"""SPSS, Stata and SAS files, which declare their own missing values and labels."""

import io
from typing import Any

import numpy as np
import pandas as pd

from mic_core.errors import InputError
from mic_core.tables.limits import MAX_CELLS, MAX_ROWS, check_shape
from mic_core.tables.table import Table

_SAS_SIGNATURE = bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011")
_READERS = {"SPSS": "read_sav", "Stata": "read_dta", "SAS": "read_sas7bdat"}


def statistical_format(data: bytes) -> str | None:
    """Name the program that wrote the file, from its first bytes."""
    if data.startswith((b"$FL2", b"$FL3")):
        return "SPSS"
    old_stata = len(data) > 3 and 104 <= data[0] <= 115 and data[1] in (1, 2) and data[2] == 1
    if data.startswith(b"<stata_dta>") or old_stata:
        return "Stata"
    return "SAS" if data[12:32] == _SAS_SIGNATURE else None


def read_statistical(data: bytes, program: str) -> Table:
    import pyreadstat

    read = getattr(pyreadstat, _READERS[program])
    try:
        _, meta = read(io.BytesIO(data), metadataonly=True)
        check_shape(meta.number_rows or 0, meta.number_columns)
        # Not every file states its number of rows.
        most = min(MAX_ROWS, MAX_CELLS // max(meta.number_columns, 1))
        frame, meta = read(io.BytesIO(data), row_limit=0 if meta.number_rows else most + 1)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise InputError(
            f"The {program} file cannot be read. It may be damaged or cut off. Save it again from {program}."
        ) from error
    check_shape(*frame.shape)
    if frame.empty:
        raise InputError(f"The {program} file has no rows of data.")
    for name, kind in meta.readstat_variable_types.items():
        frame[name] = _tidy(frame[name], kind)
    return Table(
        frame,
        variable_labels={name: label for name, label in meta.column_names_to_labels.items() if label},
        value_labels=dict(meta.variable_value_labels),
    )


def _tidy(column: pd.Series, kind: str) -> Any:
    if kind == "string":
        text = column.astype("str").str.strip()
        return text.mask(text == "")
    if kind == "float" and column.dtype == np.float64:
        # Stata stores 0.1 as 0.100000001490116, which would split equal changes into unequal ones.
        distinct, codes = np.unique(column.to_numpy(np.float32), return_inverse=True)
        return distinct.astype(str).astype(float)[codes]
    return column.infer_objects()
