"""A battery's tests and their norms: from a table, to a table, or estimated from a control group."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from mic_core.battery.correlation import MAX_INDICES
from mic_core.battery.reliable_change import Norms
from mic_core.errors import InputError, listed, plain, quoted
from mic_core.tables.columns import category_keys, check_chosen_once, get_column, number_column, score_columns
from mic_core.tables.export import unguard_text
from mic_core.types import Array, Codes

NORM_COLUMNS = ("mean_1", "sd_1", "reliability", "mean_2", "sd_2", "n")
BETTER = {"higher": True, "lower": False}
LEAST_CONTROLS = 10


@dataclass(frozen=True)
class Measure:
    """One test of a battery."""

    name: str
    higher_is_better: bool
    norms: Norms


@contextmanager
def naming(test: str) -> Iterator[None]:
    """Say which test a message is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"Test {quoted(test)}: {error}") from error


def check_names(names: Sequence[str]) -> None:
    if not 1 <= len(names) <= MAX_INDICES:
        raise InputError(f"A battery has 1 to {MAX_INDICES} tests, and this one has {len(names):,}.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Two tests are named {quoted(repeated[0])}. Give each its own name.")


def battery_to_frame(battery: Sequence[Measure]) -> pd.DataFrame:
    rows = [{"test": m.name, "better": "higher" if m.higher_is_better else "lower", **asdict(m.norms)} for m in battery]
    return pd.DataFrame(rows).astype(dict.fromkeys(NORM_COLUMNS, float))


def battery_from_frame(frame: pd.DataFrame) -> list[Measure]:
    """Read the columns that `battery_to_frame` writes. Those of optional norms may be absent."""
    frame = frame.rename(columns=lambda name: str(name).strip().lower())
    if absent := [name for name in ("test", "better", "sd_1", "reliability") if name not in frame.columns]:
        raise InputError(
            f"This is not a table of norms: it lacks {listed(map(quoted, absent))}. Download the example's norms to "
            "see the layout."
        )
    if get_column(frame, "test").isna().any():
        raise InputError("A test has no name. Name it, or delete its row.")
    names = [unguard_text(plain(name).strip()) for name in frame["test"]]
    check_names(names)
    numbers = {name: number_column(frame, name) for name in NORM_COLUMNS if name in frame.columns}
    battery = []
    for row, (name, better) in enumerate(zip(names, category_keys(get_column(frame, "better")), strict=True)):
        with naming(name):
            if not isinstance(better, str) or better not in BETTER:
                raise InputError("State whether a “higher” or a “lower” score is better.")
            given = {key: float(values[row]) for key, values in numbers.items() if not np.isnan(values[row])}
            if "sd_1" not in given or "reliability" not in given:
                raise InputError("Enter at least the reference group's baseline SD and its retest reliability.")
            battery.append(Measure(name, BETTER[better], Norms(**{"mean_1": None, **given})))  # type: ignore[arg-type]
    return battery


def paired_scores(
    frame: pd.DataFrame,
    baseline: Sequence[str],
    retest: Sequence[str],
    *,
    missing: Codes | None = None,
    real: Codes | None = None,
) -> Array:
    """(people, 2, tests) scores from a file with a column for each test and visit."""
    if len(baseline) != len(retest):
        raise InputError(
            f"There are {len(baseline)} baseline and {len(retest)} retest columns. Choose one of each per test."
        )
    check_chosen_once([*baseline, *retest])
    return score_columns(frame, [*baseline, *retest], missing=missing, real=real).reshape(len(frame), 2, -1)


@dataclass(frozen=True, eq=False)
class Controls:
    battery: tuple[Measure, ...]
    scores: Array
    """(people, 2, tests), of those who took every test twice."""
    received: int


def estimate_norms(scores: Array, names: Sequence[str], higher_is_better: Sequence[bool]) -> Controls:
    """Only complete controls are used, so that norms, correlations and observed rates describe the same people."""
    check_names(names)
    complete = scores[~np.isnan(scores).any(axis=(1, 2))]
    if len(complete) < LEAST_CONTROLS:
        raise InputError(
            f"Only {len(complete)} controls took every test twice, and norms need {LEAST_CONTROLS}. Leave out the "
            "tests with many gaps, or type in published norms."
        )
    battery = []
    for name, better, (first, second) in zip(names, higher_is_better, complete.transpose(2, 1, 0), strict=True):
        with naming(name):
            if np.ptp(first) == 0 or np.ptp(second) == 0:
                raise InputError("The controls' scores do not vary, so their SD is 0. Leave this test out.")
            if not 0 < (r := float(np.corrcoef(first, second)[0, 1])) < 1 - 1e-9:
                raise InputError(
                    f"The controls' two scores correlate by {r:.2f}. Check that both columns are this test."
                )
            norms = Norms(first.mean(), first.std(ddof=1), r, second.mean(), second.std(ddof=1), len(complete))
        battery.append(Measure(name, better, norms))
    return Controls(tuple(battery), complete, len(scores))
