"""The kinds of setting that a link can hold. Each reads its text as a value, and says so if that does not fit."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from mic_core.errors import listed, plain, quoted

Reading = tuple[Any, str]
"""The value to use, and why it is not the one that the link asked for. The reason is empty if it is."""


@dataclass(frozen=True)
class Number:
    """Whole if `low` is an int. It may be empty if it starts as None."""

    label: str
    low: float
    high: float
    start: float | None

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int)

    def nearest(self, number: float) -> float:
        within = min(max(number, self.low), self.high)
        return round(within) if self.whole else float(within)

    def read(self, text: str) -> Reading:
        if not text and self.start is None:
            return None, ""
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        value = self.start if math.isnan(number) else self.nearest(number)
        rule = f"a {'whole ' if self.whole else ''}number from {plain(self.low)} to {plain(self.high)}"
        return value, "" if value == number else f"it must be {rule}"


@dataclass(frozen=True)
class Slider(Number):
    """The thumb moves by `step`. A link or the box beside the slider may give any value in the range."""

    step: float
    help: str
    track: tuple[float, float] | None = None
    """The ends of the slider, if they are not those of the range."""
    empty_at: float | None = None
    """The end of the track that stands for None."""
    stops: tuple[float, ...] = ()
    """If there are any, the thumb moves between these, evenly spaced, in the place of a track."""

    def positions_from(self, value: float | None) -> list[float | None]:
        """Every value that the thumb can take. Each fourth comes first, so that the whole track is soon covered."""
        low, high = self.track or (self.low, self.high)
        steps = range(math.floor((high - low) / self.step + 1e-9) + 1)
        places = self.stops or [round(low + count * self.step, 10) for count in steps]
        now = self.empty_at if value is None else value
        order = sorted(range(len(places)), key=lambda i: (i % 4 > 0, i % 2, abs(places[i] - (now or 0))))
        return [None if places[i] == self.empty_at else self.nearest(places[i]) for i in order]


@dataclass(frozen=True)
class OneOf:
    """One of `options`: the first, unless `first` names another."""

    label: str
    options: Collection[Any]
    first: Any = None

    @property
    def start(self) -> Any:
        return next(iter(self.options)) if self.first is None else self.first

    def read(self, text: str) -> Reading:
        by_text = {link_text(option).casefold(): option for option in self.options}
        if text.casefold() in by_text:
            return by_text[text.casefold()], ""
        return self.start, f"it must be {listed((quoted(link_text(o)) for o in self.options), most=10, last='or')}"


@dataclass(frozen=True)
class Switch(OneOf):
    options: Collection[Any] = (False, True)


@dataclass(frozen=True)
class FreeText:
    """What was typed in a field. The page checks it."""

    label: str
    start: str

    def read(self, text: str) -> Reading:
        return text, ""


Setting = Number | OneOf | FreeText


def link_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else "" if value is None else plain(value)
