"""Item answers as ordered categories, ready for the factor models."""

from dataclasses import dataclass

import numpy as np

from mic_core.errors import InputError, listed, quoted
from mic_core.mic.details.reliability import items_against_rest
from mic_core.mic.study import Study
from mic_core.types import Array

ITEM_RANGE = (3, 40)
LEAST_PATIENTS = 100
MOST_CATEGORIES = 11
LEAST_ANSWERS = 5


@dataclass(frozen=True, eq=False)
class ItemData:
    """The variables are the baseline items, the follow-up items and the anchor, all rising with the oriented score."""

    complete: Array
    """Which of the study's patients answered every item."""
    codes: Array
    """(patients, variables), counting from 0."""
    sizes: Array
    """The number of categories of each variable."""
    points: list[Array]
    """The oriented score of each category of each item."""
    merged: dict[str, list[list[float]]]
    """By baseline item, the answers that share a category."""


def prepare_items(study: Study) -> ItemData:
    items, names = study.scores.items, study.spec.baseline
    if items is None or not ITEM_RANGE[0] <= len(names) <= ITEM_RANGE[1]:
        raise InputError(
            f"The item-level analysis needs {ITEM_RANGE[0]} to {ITEM_RANGE[1]} items at each visit, and has "
            f"{len(names)}. Choose the questionnaire's items instead of its total."
        )
    complete = np.asarray(~np.isnan(items).any(axis=(1, 2)))
    if complete.sum() < LEAST_PATIENTS:
        raise InputError(
            f"Too few patients for the item-level analysis: {complete.sum()} answered every item at both visits, and "
            f"it needs {LEAST_PATIENTS}. Enter an anchor reliability from a similar study instead."
        )
    items, changed = items[complete], study.changed[complete]
    if min(changed.sum(), (~changed).sum()) < LEAST_ANSWERS:
        raise InputError(
            f"Too few patients for the item-level analysis: each group of {quoted(study.spec.anchor)} needs "
            f"{LEAST_ANSWERS} who answered every item."
        )

    codes = np.empty(items.shape, np.int8)
    points, merged = [], {}
    for item, name in enumerate(names):
        answers, places = np.unique(study.sign * items[:, :, item], return_inverse=True)
        places = places.reshape(-1, 2)
        if len(answers) > MOST_CATEGORIES:
            raise InputError(
                f"The item {quoted(name)} has {len(answers):,} different values, so it looks continuous. The "
                f"item-level models take items with up to {MOST_CATEGORIES} ordered answers. Leave it out, or analyse "
                "the total."
            )
        counts = np.stack([np.bincount(places[:, visit], minlength=len(answers)) for visit in (0, 1)])
        groups = _merge_rare(counts)
        if len(groups) < 2:
            raise InputError(
                f"Nearly everyone gave the same answer to {quoted(name)} at one visit. Leave that item out."
            )
        codes[:, :, item] = np.repeat(range(len(groups)), [len(group) for group in groups])[places]
        points.append(np.array([np.average(answers[g], weights=counts[0, g] + 1e-9 * counts[1, g]) for g in groups]))
        if shared := [sorted((study.sign * answers[group]).tolist()) for group in groups if len(group) > 1]:
            merged[name] = shared

    if against := items_against_rest(items):
        raise InputError(
            f"{listed(quoted(names[item]) for item in against)} {'runs' if len(against) == 1 else 'run'} against the "
            "other items. Check whether it belongs to this scale, and whether it should be marked as reverse-keyed."
        )
    sizes = np.array([*(len(values) for values in points * 2), 2])
    return ItemData(complete, np.column_stack([codes.reshape(len(codes), -1), changed]), sizes, points, merged)


def _merge_rare(counts: Array) -> list[list[int]]:
    """Join the rarest category to its smaller neighbour until both visits have enough answers in each."""
    groups = [[category] for category in range(counts.shape[1])]
    while len(groups) > 1:
        fewest = [counts[:, group].sum(axis=1).min() for group in groups]
        rare = int(np.argmin(fewest))
        if fewest[rare] >= LEAST_ANSWERS:
            break
        neighbour = min((i for i in (rare - 1, rare + 1) if 0 <= i < len(groups)), key=fewest.__getitem__)
        first = min(rare, neighbour)
        groups[first : first + 2] = [groups[first] + groups[first + 1]]
    return groups
