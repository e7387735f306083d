"""The range of values that a score or its items can take, and the questions that it raises or settles."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mic_core.errors import InputError, Remedy, listed, plain, quoted
from mic_core.patients.codes import MOST_ITEM_ANSWERS, describe_others, describe_values, values_apart
from mic_core.patients.doubts import MIXED_SCALES, doubt_name
from mic_core.patients.wording import says_no_answer
from mic_core.specs.base import Scoring
from mic_core.tables.columns import category_keys
from mic_core.types import Array

Range = tuple[float, float]
ValueLabels = Mapping[str, Mapping[Any, str]]

_MOST_TO_DECLARE = 20
_EXPECTED_BEYOND = 25


def labelled_range(columns: Sequence[str], labels: ValueLabels, values: Array) -> Range | None:
    """The range that the value labels of every column give, unless ordinary `values` lie outside it.

    Labels often mark only some points of a total, such as where its bands start. Those give no range.
    """
    ranges, no_answers = set(), []
    for name in columns:
        codes = dict(zip(category_keys(labels.get(name, {})), labels.get(name, {}).values(), strict=True))
        no_answers += [code for code, label in codes.items() if says_no_answer(label)]
        points = sorted(code for code in codes if isinstance(code, float) and code not in no_answers)
        if len(points) < 2 or len(set(np.diff(points))) > 1:
            return None
        ranges.add((points[0], points[-1]))
    low, high = ranges.pop()
    outside = set(values[(values < low) | (values > high)].tolist()).difference(no_answers)
    return None if ranges or (outside and not outside.issubset(values_apart(values))) else (low, high)


def check_in_range(values: Array, scoring: Scoring) -> None:
    """Ask about the values that the stated scale does not allow. `values` holds the scoring's columns."""
    low, high = scoring.scale
    allowed = f"The scale runs from {plain(low)} to {plain(high)}"
    if scoring.change is not None:
        low, high, allowed = low - high, high - low, f"{allowed}, so no change can exceed {plain(high - low)}"
    # A total that was stored in single precision can pass its own limit by a hair.
    slack = 1e-6 * (high - low)
    beyond = (values < low - slack) | (values > high + slack)
    outside = {
        name: np.unique(column[rows]).tolist()
        for name, column, rows in zip(scoring.columns, values.T, beyond.T, strict=True)
        if rows.any()
    }
    if not outside:
        return
    name, codes = next(iter(outside.items()))
    few = len(np.unique(values[beyond])) <= _MOST_TO_DECLARE
    raise InputError(
        f"{describe_values(name, codes, values[:, scoring.columns.index(name)])}. {allowed}.{describe_others(outside)} "
        f"{'Treat these values as missing' if few else 'Check the columns'}, or correct the range"
        f"{', which is that of one item' if scoring.has_items else ''}.",
        hint="missing= or scale=",
        remedies=[Remedy("Treat as missing", "These cells count as empty.", {"missing": outside})] if few else [],
    )


def mixed_scales(scoring: Scoring) -> str:
    """The entry of `confirmed` that allows these columns to be combined although their scales differ."""
    return doubt_name(MIXED_SCALES, scoring.columns)


def check_items_share_scale(items: Array, scoring: Scoring) -> None:
    """Ask before combining columns that are on different scales. `items` is (people, visits, items)."""
    if mixed_scales(scoring) in scoring.confirmed:
        return
    answers = [item[~np.isnan(item)] for item in items.reshape(-1, items.shape[2]).T]
    ranges = np.array([(item.min(), item.max()) for item in answers])
    if (pair := _unlike_totals(answers, ranges) or _unlike_items(answers, ranges)) is None:
        return
    confirm = {"confirmed": [mixed_scales(scoring)]}
    remedies = [Remedy("Combine them as they stand", "The instrument's own scoring does that.", confirm)]
    low, high = ranges[pair[1]]
    visits = {
        scoring.columns[pair[0] + visit * items.shape[2]]: items[:, visit, pair[0]] for visit in range(items.shape[1])
    }
    beyond = {name: np.unique(item[(item < low) | (item > high)]).tolist() for name, item in visits.items()}
    # The message names columns, so it gives each one's own range, at the first visit that shows the difference.
    visit = next((visit for visit, values in enumerate(beyond.values()) if values), 0)
    wide, narrow = (_describe_range(items, scoring, visit, item) for item in pair)
    if len(codes := sorted({code for item in beyond.values() for code in item})) <= 2:
        missing = {name: item for name, item in beyond.items() if item}
        label = f"Treat {listed(map(plain, codes))} as missing"
        remedies.append(Remedy(label, "In this item they are codes for a missing answer.", {"missing": missing}))
    raise InputError(
        f"{wide}, but {narrow}. They seem to be on different scales, so their {scoring.combine} may mean nothing. "
        "Choose only the items of one score, or recode the item in the file.",
        hint=f"confirmed={confirm['confirmed']} if they do belong together",
        remedies=remedies,
    )


def _describe_range(items: Array, scoring: Scoring, visit: int, item: int) -> str:
    name = scoring.columns[visit * items.shape[2] + item]
    answers = items[:, visit, item]
    return f"{quoted(name)} runs from {plain(np.nanmin(answers))} to {plain(np.nanmax(answers))}"


def _unlike_totals(answers: list[Array], ranges: Array) -> tuple[int, int] | None:
    """A column with too many values for an item, and one with about half its range or less."""
    spans = np.ptp(ranges, axis=1)
    wide, narrow = int(spans.argmax()), int(spans.argmin())
    is_total = max(len(np.unique(answers[item])) for item in (wide, narrow)) > MOST_ITEM_ANSWERS
    return (wide, narrow) if is_total and spans[wide] >= 1.8 * spans[narrow] else None


def _unlike_items(answers: list[Array], ranges: Array) -> tuple[int, int] | None:
    """An item with answers beyond the point at which another item clearly ends."""
    for side, ends in ((1, ranges[:, 1]), (-1, -ranges[:, 0])):
        wide = int(ends.argmax())
        for end in np.unique(ends)[:-1]:
            ending = np.flatnonzero(ends == end)
            pooled = side * np.concatenate([answers[item] for item in ending])
            *_, before_end, at_end = [1, *np.unique(pooled, return_counts=True)[1]]
            # If the scale went on, the next answer's count would fall by about the same factor as the last one's.
            clearly_ends = at_end**2 / before_end >= _EXPECTED_BEYOND or len(ending) >= 0.75 * len(answers)
            if clearly_ends and at_end >= 10 and (side * answers[wide] > end).sum() >= 5:
                return wide, int(ending[0])
    return None


def reverse_items(items: Array, scoring: Scoring, known: Range | None) -> Array:
    """Mirror the reverse-keyed items between the ends of their scale. `items` is (people, visits, items).

    Without a `known` range the lowest and highest answers stand in. If nobody chose an end, that shifts every score by
    the same amount, which leaves a change in points as it is. For any other use the ends have to be evident.
    """
    keyed = np.isin(scoring.columns, scoring.reverse).reshape(items.shape[1:]).any(axis=0)
    if not keyed.any():
        return items
    low, high = known or (np.nanmin(items), np.nanmax(items))
    if mixed_scales(scoring) in scoring.confirmed:
        low, high = np.nanmin(items, axis=(0, 1)), np.nanmax(items, axis=(0, 1))
    elif known is None and scoring.uses_score_levels:
        well_used = min((items == end).sum() for end in (low, high)) >= 5
        if not (well_used and low in (0, 1, -high)):
            ends = f"{plain(low)} to {plain(high)}"
            raise InputError(
                f"The answers to the items run from {ends}, but the scale may have an end that nobody chose. A "
                "reverse-keyed item is mirrored between the two ends, so state the lowest and highest possible answer.",
                hint="scale=(lowest, highest)",
                remedies=[
                    Remedy(
                        f"The items run from {ends}",
                        "No other answer is possible.",
                        {"scale": [float(low), float(high)]},
                    )
                ],
            )
    return np.where(keyed, low + high - items, items)
