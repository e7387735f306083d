"""Both halves together: each person's reliable declines, and how many healthy people show as many."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from mic_core.battery.base_rates import base_rate_range, base_rates
from mic_core.battery.exact import tail_sums
from mic_core.battery.norms import Controls, Measure, check_names, naming
from mic_core.battery.reliable_change import reliable_change
from mic_core.battery.sobol import subset_tails
from mic_core.checks import check_direction
from mic_core.errors import ExtremeScoresError, InputError, listed, plain, quoted
from mic_core.types import Array

EXTREME_SDS = 10


@dataclass(frozen=True, eq=False)
class Assessment:
    battery: tuple[Measure, ...]
    models: tuple[str, ...]
    z: float
    scores: Array
    """(people, 2, tests)"""
    tests: tuple[pd.DataFrame, ...]
    """What `reliable_change` gives for each test."""
    people: pd.DataFrame
    """Tests taken, declined and improved. Then the share of healthy people with at least that many declines on the same
    tests: expected, from `low` to `high`, and `observed` among the controls."""
    rates: pd.DataFrame
    """For the whole battery, by least number of declines: `low`, `high`, and counts of `controls` and of `people`."""
    controls: Controls | None
    correlations: Array | None
    """Between the controls' indices, oriented so that decline points the same way."""


def assess_battery(
    scores: Array,
    norms: Sequence[Measure] | Controls,
    *,
    model: str | None = None,
    z: float = 1.645,
    allow_extreme: bool = False,
) -> Assessment:
    """Assess (people, 2, tests) baseline and retest scores. Without controls the rates are ranges.

    A score more than EXTREME_SDS from its norms is refused, unless `allow_extreme` says that such scores are real.
    """
    controls = norms if isinstance(norms, Controls) else None
    battery = tuple(norms.battery if isinstance(norms, Controls) else norms)
    check_names([measure.name for measure in battery])
    scores = np.asarray(scores, dtype=float)
    if scores.shape[1:] != (2, len(battery)):
        raise InputError(f"Give each person a baseline and a retest score on each of the {len(battery)} tests.")
    if not allow_extreme:
        _check_extremes(scores, battery)
    tests = _indices(scores, battery, model, z)
    taken = np.column_stack([test["index"].notna() for test in tests])
    if not taken.any():
        raise InputError("No test has both a baseline and a retest score. Enter both for at least one test.")
    declined, improved = (_with_verdict(tests, verdict).sum(axis=1) for verdict in ("declined", "improved"))

    # People who missed the same tests share one shorter battery. The whole battery goes last.
    bits = 1 << np.arange(len(battery))
    masks, which = np.unique(np.append(taken @ bits, bits.sum()), return_inverse=True)
    subsets = (masks[:, None] & bits) > 0
    rates = np.full((len(subsets), 3, len(battery) + 1), np.nan)
    correlations = None
    if controls is None:
        by_size = cache(lambda size: base_rate_range(size, z))
        for row, size in zip(rates, subsets.sum(axis=1), strict=True):
            if size:
                row[:2, : size + 1] = by_size(size)
    else:
        theirs = _indices(controls.scores, battery, model, z)
        oriented = [
            check_direction(m.higher_is_better) * test["index"] for m, test in zip(battery, theirs, strict=True)
        ]
        correlations = np.atleast_2d(np.corrcoef(oriented))
        shorter = subset_tails(correlations, z, subsets[:-1]) if len(subsets) > 1 else []
        expected, flagged = [*shorter, base_rates(z=z, correlation=correlations)], _with_verdict(theirs, "declined")
        for row, subset, tails in zip(rates, subsets, expected, strict=True):
            if subset.any():
                row[:2, : len(tails)] = tails
                row[2] = _at_least(flagged[:, subset].sum(axis=1), len(battery)) / len(flagged)

    low, high, observed = rates[which[:-1], :, declined].T
    people = {"taken": taken.sum(axis=1), "declined": declined, "improved": improved}
    whole = {
        "low": rates[-1, 0],
        "high": rates[-1, 1],
        "controls": np.nan if controls is None else _at_least(flagged.sum(axis=1), len(battery)),
        "people": _at_least(declined[taken.all(axis=1)], len(battery)),
    }
    return Assessment(
        battery=battery,
        models=tuple(model or measure.norms.best_model for measure in battery),
        z=z,
        scores=scores,
        tests=tests,
        people=pd.DataFrame(people | {"low": low, "high": high, "observed": observed}),
        rates=pd.DataFrame(whole).rename_axis("at_least"),
        controls=controls,
        correlations=correlations,
    )


def _check_extremes(scores: Array, battery: Sequence[Measure]) -> None:
    found = []
    for measure, visits in zip(battery, scores.transpose(2, 0, 1), strict=True):
        norms = measure.norms
        # Without a mean, only the retest can be judged: against the person's own baseline.
        centre = visits[:, :1] if norms.mean_1 is None else norms.mean_1
        if (far := np.abs(visits - centre) > EXTREME_SDS * norms.sd_1).any():
            others = f" and {far.sum() - 1:,} more" if far.sum() > 1 else ""
            found.append(f"{plain(visits[far][0])}{others} on {quoted(measure.name)} (SD {norms.sd_1:.3g})")
    if found:
        raise ExtremeScoresError(
            f"Some scores lie more than {EXTREME_SDS} SDs from what the norms expect: {listed(found)}. Check them for "
            "typing errors, codes such as 999, and units such as milliseconds against seconds. If they are real, say "
            "so.",
            hint="allow_extreme=True",
        )


def _indices(scores: Array, battery: Sequence[Measure], model: str | None, z: float) -> tuple[pd.DataFrame, ...]:
    tests = []
    for measure, (first, second) in zip(battery, scores.transpose(2, 1, 0), strict=True):
        with naming(measure.name):
            better = measure.higher_is_better
            tests.append(reliable_change(first, second, norms=measure.norms, higher_is_better=better, model=model, z=z))
    return tuple(tests)


def _with_verdict(tests: Sequence[pd.DataFrame], verdict: str) -> Array:
    return np.column_stack([test["verdict"] == verdict for test in tests])


def _at_least(counts: Array, most: int) -> Array:
    return tail_sums(np.bincount(counts, minlength=most + 1))
