"""Find the controls whose scores on a test move its norms far more than a healthy person's would."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from mic_core.errors import InputError, Remedy, listed, plain, quoted, significant
from mic_core.types import Array

_MOST_SINGLY = 4
FAR_SDS = 6
LEAST_INFLATION = 1.25
"""Real reaction times have outliers 7 SDs out that widen an SD by a factor of 1.18. They are part of the norms."""


class OutlierError(InputError):
    """The question whether to keep these `rows` of the controls, which stand out on the test at place `test`."""

    def __init__(self, name: str, test: int, rows: Array, pairs: Array, others: Array) -> None:
        everyone, count = np.concatenate([pairs, others]), len(rows)
        each = [" then ".join(map(plain, pair)) for pair in pairs]
        scores = listed(each, most=3)
        answer, them = {name: rows.tolist()}, "this control" if count == 1 else "these controls"
        singly = [
            Remedy(f"{label} only {text}", "You are then asked about the others.", {choice: {name: [row]}})
            for row, text in zip(rows[:_MOST_SINGLY].tolist() if count > 1 else [], each, strict=False)
            for label, choice in (("Leave out", "drop"), ("Keep", "keep"))
        ]
        super().__init__(
            f"On {quoted(name)}, {'one control' if count == 1 else f'{count:,} controls'} scored {scores}, far from "
            f"the others. With {them} the norms have {_summary(everyone)}. Without, they have {_summary(others)}. "
            "A typing error here would hide a real loss. Correct the file, or say what to do.",
            hint=f"drop={answer} or keep={answer}",
            remedies=[
                Remedy(f"Leave {them} out", "The norms of every test come from the others.", {"drop": answer}),
                Remedy("Keep the scores", "They are real, and belong in the norms.", {"keep": answer}),
                *singly,
            ],
        )
        self.test, self.rows = test, rows


def _summary(pairs: Array) -> str:
    if pairs.shape[1] == 1:
        return f"an SD of {significant(pairs.std(ddof=1), 3)}"
    first, second = pairs.std(axis=0, ddof=1)
    reliability = np.corrcoef(pairs.T)[0, 1]
    return f"SDs of {significant(first, 3)} and {significant(second, 3)} and a reliability of {reliability:.2f}"


def check_outliers(name: str, test: int, pairs: Array, rows: Array, kept: Sequence[int]) -> None:
    """`pairs` are one test's (controls, visits) scores, from these `rows`. The `kept` ones count as ordinary."""
    doubted = outlying(pairs, np.isin(rows, kept))
    if doubted.any() and np.ptp(pairs[~doubted], axis=0).all():
        raise OutlierError(name, test, rows[doubted], pairs[doubted], pairs[~doubted])


def outlying(pairs: Array, kept: Array | bool = False) -> Array:
    """Marks the rows of one test's (people, visits) scores that move its norms too far."""
    doubted = np.zeros(len(pairs), bool)
    for values in (*pairs.T, *np.diff(pairs).T):
        far = _far(values) & ~np.asarray(kept)
        if far.any() and values.std(ddof=1) > LEAST_INFLATION * values[~far].std(ddof=1):
            doubted |= far
    return doubted


def _far(values: Array) -> Array:
    """Marks the outliers. The SD comes from the middle 80%, so that a few wild values cannot hide each other."""
    ordered, cut = np.sort(values), max(len(values) // 10, 1)
    sd = (ordered[-cut - 1] - ordered[cut]) / (2 * ndtri(1 - (cut + 1) / (len(values) + 1)))
    # Where most people score the same, as on a count of errors, one step of the scale stands in for the SD.
    steps = np.diff(np.unique(ordered.round(9)))
    return np.abs(values - np.median(values)) > FAR_SDS * max(sd, steps.min() if len(steps) else np.inf)
