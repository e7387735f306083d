"""Numbers as a reader wants to see them."""

import math
import re
from dataclasses import dataclass

import numpy as np

from mic_core.errors import contained, quoted
from mic_core.errors import count_of as count_of
from mic_core.intervals import Estimate

NOTHING = "–"
OF_BASELINE = "% of baseline"
"""The unit of a change in percent. A bare "%" could be taken for points of a score that is itself in percent."""
PLAIN_WORDS = re.compile(r"(?:[^\W_]+(?:[ -][^\W_]+)*)?")


def fixed(value: float, decimals: int = 2, *, signed: bool = False) -> str:
    if not math.isfinite(value):
        return NOTHING
    rounded = round(float(value), decimals) + 0.0
    return f"{rounded:{'+' if signed and rounded else ''},.{decimals}f}".replace("-", "−")


def in_full(value: float) -> str:
    """A threshold as it was given. Rounding it would state another rule than the one that was counted."""
    return np.format_float_positional(value + 0.0, 9, fractional=False, trim="-").replace("-", "−")


def percent(share: float, decimals: int | None = None) -> str:
    """Whole percentages, with a decimal near either end. A share that is not 0 or 1 never rounds to one."""
    if not math.isfinite(share):
        return NOTHING
    if decimals is None:
        decimals = 1 if 0 < min(share, 1 - share) < 0.0095 else 0
    least = 10.0**-decimals
    if 0 < 100 * share < least / 2:
        return f"under {least:g}%"
    if 0 < 100 * (1 - share) < least / 2:
        return f"over {100 - least:g}%"
    return f"{100 * share:.{decimals}f}%"


def percent_range(low: float, high: float, decimals: int | None = None) -> str:
    ends = percent(low, decimals), percent(high, decimals)
    if ends[0] != ends[1] and ends[0].startswith("under"):
        return f"at most {ends[1]}"
    return ends[0] if ends[0] == ends[1] else f"{ends[0]} to {ends[1]}"


def unquoted(cell: object) -> str:
    """Without the marks of `errors.quoted`, for a cell that needs none."""
    return str(cell).replace("“", "").replace("”", "")


def own_words(text: str) -> str:
    """A name that the user typed, for running text. It gets quotation marks only if it could pass for markup."""
    tidy = " ".join(text.split())
    return tidy if PLAIN_WORDS.fullmatch(tidy) and contained(tidy) == tidy else quoted(tidy)


@dataclass(frozen=True)
class Scale:
    """Rounds to suit a score: three significant digits of its SD, which gives EQ-5D three decimals."""

    decimals: int = 2

    @classmethod
    def of(cls, sd: float) -> "Scale":
        return cls(max(2 - math.floor(math.log10(sd)), 0))

    def __call__(self, value: float) -> str:
        return fixed(value, self.decimals)

    def span(self, low: float, high: float) -> str:
        """With more decimals if both ends would otherwise print alike."""
        if math.isnan(low):
            return NOTHING
        finer = (Scale(self.decimals + more) for more in range(4))
        shown = next((scale for scale in finer if scale(low) != scale(high)), self)
        return f"{shown(low)} to {shown(high)}"

    def with_interval(self, estimate: Estimate) -> str:
        interval = "" if math.isnan(estimate.low) else f" ({self.span(estimate.low, estimate.high)})"
        return self(estimate.estimate) + interval


def capital(text: str) -> str:
    return text[0].upper() + text[1:]
