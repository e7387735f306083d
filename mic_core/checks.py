"""Checks on single arguments. Each returns the value, or raises InputError with the cause and the remedy."""

import math
from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np

from mic_core.errors import InputError, listed, plain, quoted


def check_number(value: Any, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"The {name} must be a number, but it is {quoted(value)}.")
    return float(value)


def check_positive(value: Any, name: str) -> float:
    if check_number(value, name) <= 0:
        raise InputError(f"The {name} must be above 0, but it is {plain(value)}.")
    return float(value)


def check_between(value: Any, name: str, low: float, high: float, *, ends: str = "[]") -> float:
    """`ends` is in interval notation: "(]" leaves `low` out and takes `high` in."""
    number = check_number(value, name)
    if (number > low or (ends[0] == "[" and number == low)) and (number < high or (ends[1] == "]" and number == high)):
        return number
    lower = f"{'at least' if ends[0] == '[' else 'above'} {plain(low)}"
    upper = f"{'at most' if ends[1] == ']' else 'below'} {plain(high)}"
    hint = f" If that is a percentage, enter {plain(number / 100)}." if high == 1 and 2 <= number <= 100 else ""
    raise InputError(f"The {name} must be {lower} and {upper}, but it is {plain(number)}.{hint}")


def check_reliability(value: Any, name: str) -> float:
    return check_between(value, name, 0, 1, ends="(]")


def check_count(value: Any, name: str, low: int, high: int) -> int:
    number = check_number(value, name)
    if number != int(number) or not low <= number <= high:
        raise InputError(f"The {name} must be a whole number from {low:,} to {high:,}, but it is {plain(value)}.")
    return int(value)


def check_seed(value: Any) -> int:
    return check_count(value, "seed", 0, 2**63)


def check_choice(value: Any, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"The {name} must be {listed(map(quoted, choices), last='or')}, but it is {quoted(value)}.")
    return value


def check_progress(progress: Any) -> None:
    if progress is not None and not callable(progress):
        raise InputError("The argument progress must be a function that takes the share that is done.")


def check_direction(higher_is_better: Any) -> int:
    """Return the sign that makes a higher score the better one."""
    if not isinstance(higher_is_better, bool | np.bool_):
        raise InputError("State whether a higher score is better: higher_is_better must be True or False.")
    return 1 if higher_is_better else -1
