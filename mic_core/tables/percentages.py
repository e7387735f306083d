"""Numbers that a spreadsheet shows with a percent sign."""

import re
from dataclasses import dataclass

from mic_core.errors import plain

# Quoted text, an escaped character, padding as wide as a character, a colour or condition, or a bare percent sign.
_FORMAT_PARTS = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|%')


@dataclass(frozen=True, slots=True)
class Percentage:
    """A cell that shows as 45%. It reads as that text does, except that its decimal mark is never in doubt."""

    shown: float

    @classmethod
    def of(cls, stored: float, factor: int) -> "Percentage":
        """Rounding to a spreadsheet's 15 digits makes 0.07 exactly 7, and not 7.000000000000001."""
        return cls(float(plain(stored * factor)))

    def __str__(self) -> str:
        return f"{plain(self.shown)}%"


def percent_factor(number_format: str) -> int | None:
    """What Excel multiplies a number by to show it as a percentage, or None if the format shows no percent sign.

    The format `0%` shows 0.45 as 45%. In `0"%"` the sign is only text, and it is 45 that shows as 45%.
    """
    parts = _FORMAT_PARTS.findall(number_format)
    if "%" in parts:
        return 100
    if any(part.strip('"\\ ') == "%" for part in parts):
        return 1
    return None
