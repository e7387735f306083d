"""Errors that the user can mend. The subclasses carry what a page needs to offer the remedy in one click."""

import copyreg
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

_DIRECTION_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_LEFT_TO_RIGHT_MARK = "\u200e"


@dataclass(frozen=True)
class Remedy:
    """One answer to the question that an error asks. A page shows it as a button."""

    label: str
    help: str
    changes: Mapping[str, Any]
    """By field of the spec. A dict or a list is added to what the field holds, and another value replaces it."""


class InputError(ValueError):
    """Something in the file or the choices stops the analysis, and the user can mend it.

    Attributes
    ----------
    message : str
        The cause and the remedy, in words for someone who does not program.
    hint : str
        The argument that settles it in Python, if there is one. ``str(error)`` adds it to the message.
    remedies : tuple of Remedy
        If the error is a question: its answers, as changes to the spec.
    """

    def __init__(self, message: str, *, hint: str = "", remedies: Iterable[Remedy] = ()) -> None:
        super().__init__(f"{message} In Python, use {hint}." if hint else message)
        self.message, self.hint, self.remedies = message, hint, tuple(remedies)

    def __reduce__(self) -> tuple[Any, ...]:
        """Unpickling must not call `__init__`, whose arguments differ between the subclasses."""
        return copyreg.__newobj__, (type(self), *self.args), vars(self)  # type: ignore[attr-defined]


def plain(value: object) -> str:
    """A cell as the user would type it: 3, not 3.0."""
    if isinstance(value, Real) and not isinstance(value, bool):
        return f"{float(value):.15g}"
    return str(value)


def significant(value: float, digits: int = 4) -> str:
    """With this many significant digits at most, but with every digit before the point: 143,250, not 1.4e+05."""
    if not math.isfinite(value) or value == 0:
        return "0" if value == 0 else "–"
    decimals = max(digits - 1 - math.floor(math.log10(abs(value))), 0)
    text = f"{value:,.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if decimals else text).replace("-", "−")


def contained(text: str) -> str:
    """The user's text, unable to change the direction of the words and numbers around it."""
    text = _DIRECTION_MARKS.sub("", text)
    if text.isascii() or not any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text):
        return text
    return text + _LEFT_TO_RIGHT_MARK


QUOTED = re.compile("“([^”]*)”")
"""Finds what `quoted` has marked. Its one group is the user's text."""


def quoted(value: object, longest: int | None = 80) -> str:
    """Mark text that came from the user. Pages show whatever stands between these quotes literally."""
    text = " ".join(plain(value).replace("“", '"').replace("”", '"').split())
    if longest is not None and len(text) > longest:
        text = f"{text[:longest]}…"
    return f"“{contained(text)}”"


def count_of(count: int, one: str, many: str | None = None) -> str:
    """A count with the words that agree with it: "1 row" and "2 rows", or "1 is" and "2 are"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(words: Iterable[str], *, most: int = 6, last: str = "and") -> str:
    """Join words as a sentence does, counting those past `most`."""
    parts = list(words)
    if len(parts) > most:
        parts = [*parts[:most], f"{len(parts) - most:,} more"]
    return "".join(parts) if len(parts) < 2 else f"{', '.join(parts[:-1])} {last} {parts[-1]}"
