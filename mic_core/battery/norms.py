"""A battery's tests, and their norms as a control group gives them."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from mic_core.battery.correlation import MAX_INDICES
from mic_core.battery.outliers import check_outliers
from mic_core.battery.reliable_change import Norms, check_norms
from mic_core.checks import check_count, check_direction
from mic_core.errors import InputError, count_of, quoted
from mic_core.patients.codes import check_no_codes
from mic_core.patients.doubts import check_same_scale
from mic_core.patients.numbers import number_columns
from mic_core.patients.pairs import check_names_agree, check_visits_agree
from mic_core.specs.comparisons import Comparison, chosen_comparison
from mic_core.tables.columns import as_list, check_chosen_once, get_column
from mic_core.types import Array, Codes

LEAST_CONTROLS = 10

Rows = Mapping[str, Iterable[int]]
"""Places of people, counted from 0, by the name of a test."""


@dataclass(frozen=True)
class Measure:
    """One test of a battery.

    Parameters
    ----------
    name : str
    higher_is_better : bool
        False for times, errors and symptoms.
    norms : Norms
    synthetic : bool, optional
        Marks invented norms. Reports and saved norms then say so.

    Examples
    --------
    >>> import mic_core as mc
    >>> mc.Measure("Recall", True, mc.Norms(mean_1=100, sd_1=15, reliability=0.6)).norms.best_model
    'jacobson_truax'
    """

    name: str
    higher_is_better: bool
    norms: Norms
    synthetic: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise InputError(f"A test's name must be text, but it is {quoted(self.name)}.")
        with naming(self.name):
            check_direction(self.higher_is_better)
            check_norms(self.norms)


@contextmanager
def naming(test: str) -> Iterator[None]:
    """Say which test a message is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Test {quoted(test)}: {error.message}", hint=error.hint, remedies=error.remedies) from error


def check_names(names: Sequence[str]) -> None:
    if not 1 <= len(names) <= MAX_INDICES:
        raise InputError(f"A battery has 1 to {MAX_INDICES} tests, and this one has {len(names):,}.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Two tests are named {quoted(repeated[0])}. Give each its own name.")


def check_scores(scores: Any, n_tests: int, comparison: Comparison) -> Array:
    """(people, visits, tests). Scores of one visit may come without its axis."""
    n_visits = len(comparison.visits)
    wanted = f"The scores must be numbers in the shape {comparison.scores_shape.format(tests=n_tests)}"
    try:
        checked = np.array(scores, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{wanted}.") from error
    if n_visits == 1 and checked.ndim == 2:
        checked = checked[:, None]
    if checked.shape[1:] != (n_visits, n_tests):
        raise InputError(f"{wanted}, but their shape is {checked.shape}.")
    if np.isinf(checked).any():
        raise InputError("A score is infinite. Correct it, or leave it empty.")
    return checked


def paired_scores(
    frame: pd.DataFrame,
    baseline: Sequence[str],
    retest: Sequence[str],
    *,
    missing: Codes | None = None,
    real: Codes | None = None,
    confirmed: Sequence[str] = (),
) -> Array:
    """Take a battery's scores out of a table that has a row per person.

    Parameters
    ----------
    frame : pandas.DataFrame
    baseline, retest : list of str
        A column for each test, in the same order.
    missing, real : dict, optional
        By column: codes for a missing score, such as ``{"recall_2": [999]}``, and real values that look like codes.
    confirmed : list of str, optional
        A pair raises `InputError` if its names suggest two tests or the wrong order, or its values two scales. That
        error says what to list here if the pair is right.

    Returns
    -------
    numpy.ndarray
        Of shape (people, 2 visits, tests), with NaN for a missing score.

    Examples
    --------
    >>> import pandas as pd, mic_core as mc
    >>> mc.paired_scores(pd.DataFrame({"recall_1": [30, 28], "recall_2": [31, 22]}), ["recall_1"], ["recall_2"]).shape
    (2, 2, 1)
    """
    baseline, retest = as_list(baseline), as_list(retest)
    if len(baseline) != len(retest) or not baseline:
        raise InputError(
            f"Baseline has {count_of(len(baseline), 'column')} and retest has {len(retest)}. "
            "Choose one of each per test."
        )
    for name in (columns := [*baseline, *retest]):
        get_column(frame, name)
    check_chosen_once(columns)
    for first, second in zip(baseline, retest, strict=True):
        check_names_agree(frame, [first], [second], as_list(confirmed))
    values = number_columns(frame, columns, missing=missing)
    tests = len(baseline)
    same_test = [(place, tests + place) for place in range(tests)]
    check_no_codes(frame, columns, values, same_test, missing=missing, real=real, pass_outliers=True)
    scores = values.reshape(len(frame), 2, tests)
    for test, pair in enumerate(zip(baseline, retest, strict=True)):
        check_same_scale(scores[:, 0, test], scores[:, 1, test], pair, as_list(confirmed))
        check_visits_agree(scores[:, :, test], pair, as_list(confirmed))
    return scores


def single_scores(frame: pd.DataFrame, columns: Sequence[str], *, missing: Codes, real: Codes) -> Array:
    """As `paired_scores`, for people who took each test once: (people, 1, tests)."""
    check_chosen_once(columns)
    values = number_columns(frame, columns, missing=missing)
    alone = [(place,) for place in range(len(columns))]
    check_no_codes(frame, columns, values, alone, missing=missing, real=real, pass_outliers=True)
    return values[:, None]


@dataclass(frozen=True, eq=False, repr=False)
class Controls:
    """Healthy people who took a battery, and the norms that they give. `estimate_norms` returns this.

    Attributes
    ----------
    battery : tuple of Measure
    scores : numpy.ndarray
        (people, visits, tests), of those behind the norms.
    incomplete : numpy.ndarray
        The same of those who were left out for a missing score.
    dropped, kept : int
        How many with outlying scores were left out, and kept, at the user's word.
    """

    battery: tuple[Measure, ...]
    scores: Array
    incomplete: Array
    dropped: int = 0
    kept: int = 0

    @property
    def received(self) -> int:
        """The number of controls, used or not."""
        return len(self.scores) + len(self.incomplete) + self.dropped

    def only(self, tests: Collection[str]) -> "Controls":
        """The same people and norms, on the tests with these names."""
        places = [place for place, measure in enumerate(self.battery) if measure.name in tests]
        battery = tuple(self.battery[place] for place in places)
        return replace(
            self, battery=battery, scores=self.scores[:, :, places], incomplete=self.incomplete[:, :, places]
        )

    def at_first_visits(self, count: int) -> "Controls":
        """The same people and norms, with their scores of this many visits."""
        return replace(self, scores=self.scores[:, :count], incomplete=self.incomplete[:, :count])

    def __repr__(self) -> str:
        return f"Controls(tests={len(self.battery)}, used={len(self.scores)}, received={self.received})"


def estimate_norms(
    scores: Array,
    names: Sequence[str],
    higher_is_better: Sequence[bool],
    *,
    keep: Rows | None = None,
    drop: Rows | None = None,
    synthetic: bool = False,
    no_baseline: bool = False,
) -> Controls:
    """Estimate a battery's norms from healthy people who took it twice.

    Only controls with every score are used, so that norms, correlations and observed rates describe the same people.
    There must be ten.

    Parameters
    ----------
    scores : array_like
        Of shape (people, 2 visits, tests), as `paired_scores` gives.
    names : list of str
    higher_is_better : list of bool
        One for each test.
    keep, drop : dict, optional
        By test, the rows of `scores` to keep or to leave out, such as ``{"Recall": [17]}``. A score or a change that
        lies 6 SDs from the others' and widens their SD by a quarter raises `InputError` until it is in one of these.
    synthetic : bool, optional
        Marks the norms as invented.
    no_baseline : bool, optional
        The controls were tested once, and `scores` is (people, tests). Such norms serve people who have no baseline.

    Returns
    -------
    Controls
        To pass to `assess_battery`. Its `battery` holds each test's norms.

    Examples
    --------
    >>> import numpy as np, mic_core as mc
    >>> scores = np.random.default_rng(0).multivariate_normal([50, 52], [[100, 70], [70, 100]], 80)[:, :, None]
    >>> mc.estimate_norms(scores, ["Recall"], [True])
    Controls(tests=1, used=80, received=80)
    """
    names, directions = as_list(names), as_list(higher_is_better)
    check_names(names)
    if len(directions) != len(names):
        raise InputError(
            f"Say for each of the {len(names)} tests whether higher is better, in a list of True or False."
        )
    comparison = chosen_comparison(no_baseline)
    scores = check_scores(scores, len(names), comparison)
    kept = _rows(keep, "keep", names, len(scores))
    dropped = _rows(drop, "drop", names, len(scores))
    wanted = ~np.isin(np.arange(len(scores)), [row for rows in dropped.values() for row in rows])
    complete = ~np.isnan(scores).any(axis=(1, 2))
    used = np.flatnonzero(wanted & complete)
    if len(used) < LEAST_CONTROLS:
        raise InputError(
            f"Only {count_of(len(used), 'control')} took every test{comparison.how_often}, and norms need "
            f"{LEAST_CONTROLS}. Leave out the tests with many missing scores, or type in published norms."
        )
    tests = scores[used].transpose(2, 0, 1)
    for place, (name, pairs) in enumerate(zip(names, tests, strict=True)):
        check_outliers(name, place, pairs, used, kept.get(name, []))
    battery = []
    for name, better, pairs in zip(names, directions, tests, strict=True):
        with naming(name):
            norms = _norms(*pairs.T)
        battery.append(Measure(name, better, norms, synthetic))
    vouched = np.isin(used, [row for rows in kept.values() for row in rows])
    return Controls(
        battery=tuple(battery),
        scores=scores[used],
        incomplete=scores[wanted & ~complete],
        dropped=int((~wanted).sum()),
        kept=int(vouched.sum()),
    )


def _rows(given: Rows | None, argument: str, names: Sequence[str], people: int) -> dict[str, list[int]]:
    if given is not None and (not isinstance(given, Mapping) or set(given) - set(names)):
        raise InputError(f"Give {argument} as rows by the name of a test, such as {{{names[0]!r}: [17]}}.")
    return {name: [check_count(row, "row", 0, people - 1) for row in as_list(given[name])] for name in given or {}}  # type: ignore[index]


def _norms(first: Array, second: Array | None = None) -> Norms:
    if np.ptp(first) == 0 or (second is not None and np.ptp(second) == 0):
        raise InputError("The controls' scores do not vary, so their SD is 0. Leave this test out.")
    if second is None:
        return Norms(float(first.mean()), float(first.std(ddof=1)), n=len(first))
    if not 0 < (r := float(np.corrcoef(first, second)[0, 1])) < 1 - 1e-9:
        raise InputError(f"The controls' two scores correlate by {r:.2f}. Check that both columns are this test.")
    mean_1, mean_2 = np.mean([first, second], axis=1).tolist()
    sd_1, sd_2 = np.std([first, second], axis=1, ddof=1).tolist()
    return Norms(mean_1, sd_1, r, mean_2, sd_2, len(first))
