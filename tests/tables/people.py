"""A synthetic study of 60 patients, and ways to write it down."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import mic_core as mc

_rng = np.random.default_rng(13)
_pre = _rng.normal(45, 14, 60).round().astype(int)
_change = _rng.normal(8, 10, 60).round().astype(int)
_rating = np.clip((3 + (_change - 8) / 10 + _rng.normal(0, 0.7, 60)).round(), 1, 5).astype(int)
STUDY = pd.DataFrame({"id": range(1, 61), "pre": _pre, "post": _pre + _change, "rating": _rating})
SCORES = ["pre", "post", "rating"]
NAMES = [
    first + last
    for first in ("Al", "Be", "Ca", "Do", "El", "Fa")
    for last in ["na", "ra", "la", "to", "mi", "si", "ko", "lu", "ve", "zo"]
]
CODES = [f"P{number}" for number in range(1, 61)]
CHOICES = {"baseline": "pre", "follow_up": "post", "anchor": "rating", "changed": [4, 5], "unchanged": [1, 2, 3]}


def rows_of(frame):
    return [list(frame.columns), *frame.to_numpy(object).tolist()]


def text_of(rows, separator=","):
    return "".join(separator.join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows).encode()


def sheet_of(rows, *merges):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merges:
        book.active.merge_cells(cells)
    book.save(buffer)
    return buffer.getvalue()


def estimate(frame, **choices):
    defaults = {"higher_is_better": True, "n_resamples": 0, "entry_rule": False}
    return mc.estimate_mic(frame, **CHOICES | defaults | choices)


def assert_everyone(frame, names=SCORES):
    np.testing.assert_array_equal(frame[names].to_numpy(float), STUDY[SCORES])


def question(match, function, *arguments, **options):
    """The changes of the question's remedies, by label."""
    with pytest.raises(mc.InputError, match=match) as asked:
        function(*arguments, **options)
    assert asked.value.hint
    return {remedy.label: remedy.changes for remedy in asked.value.remedies}
