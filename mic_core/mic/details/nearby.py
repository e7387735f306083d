"""A check with no model: how many of the patients near a given change count as changed."""

from dataclasses import dataclass

import numpy as np

from mic_core.mic.study import Study
from mic_core.types import Array

TYPICAL = 0.5
"""A typical baseline lies within this many SDs of the mean."""

_NEAR = 0.15
"""In SDs of change, on either side."""
_ENOUGH = 30


@dataclass(frozen=True)
class Nearby:
    """The patients whose change, or whose score for a state, lies from `low` to `high`."""

    low: float
    high: float
    n: int
    changed: int

    @property
    def proportion(self) -> float:
        return self.changed / self.n


def typical_baselines(study: Study) -> Array | None:
    """Marks the patients near the mean baseline, whose answers present-state bias distorts least."""
    if study.scores.visits is None or study.spec.is_state:
        return None
    baseline = study.scores.visits[:, 0]
    return np.abs(baseline - baseline.mean()) <= TYPICAL * baseline.std(ddof=1)


def near_both(study: Study, one: float, other: float) -> tuple[list[Nearby | None], tuple[float, float] | None]:
    """The patients near each of two changes, and the baselines that they were taken from, or None for all.

    Only typical patients count, if there are enough. Nobody is counted near both, and None stands for nobody at all.
    """
    values = study.scores.value
    halfway = 0.499 * abs(one - other)
    narrow = min(_NEAR * values.std(), halfway)
    if (typical := typical_baselines(study)) is not None and study.scores.visits is not None:
        found = [_within(study, typical & (np.abs(values - centre) <= narrow)) for centre in (one, other)]
        if all(part and part.n >= _ENOUGH for part in found):
            baselines = study.scores.visits[typical, 0]
            return found, (float(baselines.min()), float(baselines.max()))
    distances = [np.abs(values - centre) for centre in (one, other)]
    return [_within(study, row <= np.clip(_reach_of_enough(row), narrow, halfway)) for row in distances], None


def without_change(study: Study) -> Nearby:
    """The patients whose score did not move or, if they are too few, those whose score moved least."""
    distances = np.abs(study.scores.value)
    found = _within(study, distances <= _reach_of_enough(distances))
    assert found is not None
    return found


def _reach_of_enough(distances: Array) -> float:
    return float(np.sort(distances)[:_ENOUGH][-1])


def _within(study: Study, rows: Array) -> Nearby | None:
    if not rows.any():
        return None
    values = study.scores.value[rows]
    return Nearby(float(values.min()), float(values.max()), int(rows.sum()), int(study.changed[rows].sum()))
