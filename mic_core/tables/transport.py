"""The datasets of a SAS transport file, which is laid out in records of 80 bytes.

pyreadstat reads a second dataset as more rows of the first, and reads a file that is cut off as a shorter one. So each
dataset is handed to it alone, and its end is checked here.
"""

import re
from itertools import pairwise

from mic_core.errors import InputError

_RECORD = 80
_LIBRARY_HEADER = 3 * _RECORD
# Version 5 and version 8 name their headers differently. Files that were joined end to end repeat the library's.
_START = re.compile(rb"HEADER RECORD\*{7}(LIBRARY |LIBV8   |MEMBER  |MEMBV8  )HEADER RECORD!{7}")
_ROWS_HEADER = re.compile(rb"HEADER RECORD\*{7}OBS(?:  |V8)   HEADER RECORD!{7}(.{15}).{17}", re.DOTALL)
# By the kind of a dataset's header: where its name stands, in its third record.
_NAME = {b"MEMBER  ": slice(168, 176), b"MEMBV8  ": slice(168, 200)}
_CUT_OFF = "The SAS transport file is cut off or damaged, so rows may be missing. Copy or download it again."


def split_datasets(data: bytes) -> dict[str, bytes]:
    """Each dataset as a transport file of its own, by name. A name that is taken gets a number."""
    if len(data) % _RECORD:
        raise InputError(_CUT_OFF)
    kinds = {header.start(): header[1] for header in _START.finditer(data) if header.start() % _RECORD == 0}
    datasets: dict[str, bytes] = {}
    library = b""
    for start, end in pairwise([*kinds, len(data)]):
        if kinds[start] not in _NAME:
            library = data[start : start + _LIBRARY_HEADER]
            continue
        dataset = data[start:end]
        if not _ROWS_HEADER.search(dataset):
            raise InputError(_CUT_OFF)
        name = dataset[_NAME[kinds[start]]].decode("latin-1").strip(" \0")
        if name in datasets:
            name = f"{name} ({len(datasets) + 1})"
        datasets[name] = library + dataset
    if not datasets:
        raise InputError(_CUT_OFF)
    return datasets


def check_complete(dataset: bytes, row_bytes: int) -> None:
    """Only spaces may follow the last whole row. Version 8 also states how many rows there are."""
    header = _ROWS_HEADER.search(dataset)
    assert header is not None
    rows, spare_bytes = divmod(len(dataset) - header.end(), max(row_bytes, 1))
    ends_within_a_row = bool(dataset[len(dataset) - spare_bytes :].strip(b" "))
    stated_rows = header[1].strip()
    if ends_within_a_row or (stated_rows.isdigit() and int(stated_rows) > rows):
        raise InputError(_CUT_OFF)
