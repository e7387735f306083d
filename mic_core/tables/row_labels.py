"""Whether the cell that names a row is like those of the other rows: 61 after 60, or "Mean" after P60."""

import re
from dataclasses import dataclass

import numpy as np

from mic_core.tables.grid import Column
from mic_core.types import Array

_PERSON = "patient|pat|pt|participant|subject|subj|usubj|person|respondent|client|athlete|player|record|case|study|p"
_ID_WORD = "id|identifier|nr|no|num|number|nummer|code"
_ID_NAME = re.compile(
    f"(?:{_PERSON})(?:{_ID_WORD})|id(?:{_PERSON}|{_ID_WORD})?|patient|participant|subject|athlete|mrn"
)

FITS, UNKNOWN, ODD = range(3)
_GAP, _NUMBER, _CODE, _WORD = range(4)
_FEW = 15


@dataclass(frozen=True, eq=False)
class Labels:
    column: Column
    verdict: Array
    """For each row: FITS, ODD, or UNKNOWN as in a column of names or of scores."""
    worded: Array
    """Marks the rows whose label is a word, and not one of a few categories."""
    apart: Array
    """Marks the rows below a table's only empty row."""


def judge_labels(columns: list[Column], names: list[str], positions: Array) -> Labels:
    """By the column that is named like an id, or else the first. `positions` are those of the rows in their sheet."""
    used = [j for j, column in enumerate(columns) if column.counts[~column.cells.gap].sum() > len(positions) / 4]
    j = next((j for j in used if is_id_name(names[j])), used[0] if used else 0)
    column, cells, size = columns[j], columns[j].cells, len(positions)
    coded = cells.match(r"[^ ]*[0-9][^ ]*|[^ ]+ [0-9][^ ]*")
    kinds = np.select([cells.gap, cells.numeric, coded], [_GAP, _NUMBER, _CODE], _WORD)
    usual = np.bincount(kinds[column.codes[: (size + 1) // 2]], minlength=4)[1:].argmax() + 1
    counts, verdict = column.counts, np.full(len(kinds), UNKNOWN)
    is_id = is_id_name(names[j], first=True) or usual != _NUMBER
    common = (kinds == _WORD) & (counts > max(2, 0.02 * size))
    if usual == _NUMBER:
        numbers = np.nan_to_num(cells.numbers(usual="."), nan=0.5)
        whole = numbers % 1 == 0
        is_id = is_id or (size >= 10 and (whole & (counts == 1)).sum() >= max(size - _FEW, 0.8 * size))
        near = np.abs(numbers) <= 3 * np.abs(numbers[column.codes[: (size + 1) // 2]]).max() + _FEW
        verdict[is_id & whole & near & (counts <= np.median(counts))] = FITS
        verdict[(kinds == _WORD) | (kinds == _CODE)] = ODD
    elif usual == _CODE:
        verdict[kinds == _CODE], verdict[kinds == _WORD] = FITS, ODD
    elif counts[common].sum() > 0.6 * size > 8:
        verdict[(kinds == _WORD) & (counts <= 1 + (size > 30))] = ODD
    if counts[kinds == usual].sum() < 3:
        verdict[verdict == ODD] = UNKNOWN
    # Gaps between the rows of a text column are ordinary, such as those of dropouts in a follow-up's answers.
    is_gap = cells.gap[column.codes]
    has_inner_gaps = (is_gap[1:-1] & ~is_gap[2:]).any()
    names_everyone = is_id_name(names[j], first=True) or usual == _NUMBER or not has_inner_gaps
    verdict[cells.gap] = ODD if is_id and names_everyone else UNKNOWN
    for kind in (_GAP, _CODE, _WORD):
        if counts[often := (kinds == kind) & (verdict == ODD)].sum() > max(_FEW, 0.3 * size):
            verdict[often] = UNKNOWN
    verdict[(usual == _CODE) & (verdict == UNKNOWN) & (counts > _FEW)] = FITS

    breaks = np.flatnonzero(np.diff(positions) > 1) + 1
    apart = np.zeros(size, bool)
    if len(breaks) and size - breaks[0] <= min(_FEW, breaks[0]):
        apart[breaks[0] :] = True
    return Labels(column, verdict[column.codes], ((kinds == _WORD) & ~common)[column.codes], apart)


def is_id_name(name: object, *, first: bool = False) -> bool:
    """Further right, a name such as "surgeon_id" is seldom that of the row's own id. In the `first` column it is."""
    if first and re.search(r"(?i:(?<![a-z])id(?![a-z]))|[a-z]I[Dd]$", str(name)):
        return True
    return _ID_NAME.fullmatch(re.sub(r"[\W_]", "", str(name)).casefold()) is not None
