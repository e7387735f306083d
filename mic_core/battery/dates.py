"""What a person's typed dates say about the order of their visits. Whether the day or the month comes first is never
assumed, and nor is a missing year.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from dateutil.parser import parse

from mic_core.battery.person import Person
from mic_core.battery.plausibility import Implausible
from mic_core.errors import quoted

Order = tuple[int, ...]
"""The places of a person's retests, counted from 0, with the earliest retest first."""

_DAY_AND_MONTH = re.compile(r"(\d{1,2})[./ -]+(\d{1,2})\b")
_LEAP_YEARS = (2000, 2004)
"""They stand in for a missing year, and have every day that a date can name."""


def retests_before_baseline(person: Person) -> Iterator[Implausible]:
    """The retests that are dated before the baseline, however the dates are read."""
    texts = [text for _, text in person.visits]
    if _stated_year(person.baseline_date) is None:
        return
    readings = list(_readings(texts))
    for place, (title, text) in enumerate(person.visits[1:], 1):
        if _stated_year(text) is None:
            continue
        if all(place in dates and 0 in dates and dates[place] < dates[0] for dates in readings):
            doubt = f"{title.lower()} is dated {quoted(text)}, before the baseline of {quoted(person.baseline_date)}"
            yield Implausible(doubt, about="dates")


def possible_orders(person: Person) -> list[Order]:
    """Every order of the retests that their dates allow. A retest without a date keeps its place."""
    texts = [text for _, text in person.visits]
    as_typed = tuple(range(len(person.retests)))
    orders = set()
    for dates in _readings(texts):
        dated = [place for place in as_typed if place + 1 in dates]
        by_date = iter(sorted(dated, key=lambda place: dates[place + 1]))
        orders.add(tuple(next(by_date) if place in dated else place for place in as_typed))
        if any(_stated_year(texts[place + 1]) is None for place in dated):
            # A new year may have begun between two of them.
            orders.add(as_typed)
    return sorted(orders)


def _readings(texts: Sequence[str]) -> Iterator[dict[int, datetime]]:
    """Each way to read these texts together: the date of each that is one, by its place."""
    years = {year for text in texts if (year := _stated_year(text))}
    for day_first in _day_first_options(texts):
        for year in years or _LEAP_YEARS[:1]:
            dates = {place: _date(text, day_first=day_first, year=year) for place, text in enumerate(texts)}
            yield {place: date for place, date in dates.items() if date is not None}


def _day_first_options(texts: Sequence[str]) -> set[bool]:
    """A number over 12 is no month, so one such date shows how the others are written."""
    shown = set()
    for text in texts:
        if numbers := _DAY_AND_MONTH.match(text):
            first, second = map(int, numbers.groups())
            if max(first, second) > 12:
                shown.add(first > 12)
    return shown or {True, False}


def _stated_year(text: str) -> int | None:
    one, other = (_date(text, day_first=True, year=year) for year in _LEAP_YEARS)
    return one.year if one is not None and one == other else None


def _date(text: str, *, day_first: bool, year: int) -> datetime | None:
    """None unless the text names at least a month. `year` is for a date that lacks its own."""
    starts_with_year = re.match(r"\d{4}", text) is not None
    options = {"dayfirst": day_first and not starts_with_year, "ignoretz": True}
    try:
        one, other = (parse(text, default=datetime(year, month, 1), **options) for month in (1, 3))
    except (ValueError, OverflowError):
        return None
    return one if one == other else None
