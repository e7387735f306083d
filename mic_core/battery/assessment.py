"""Both halves together: each person's reliable changes, and how many healthy people show as many."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mic_core.battery.base_rates import base_rate_range, base_rates, check_z
from mic_core.battery.exact import tail_sums
from mic_core.battery.norms import Controls, Measure, check_names, check_scores, naming
from mic_core.battery.plausibility import Implausible, find_doubts, question
from mic_core.battery.reliable_change import reliable_change
from mic_core.battery.sobol import subset_tails
from mic_core.checks import check_direction
from mic_core.errors import InputError, Remedy
from mic_core.tables.columns import as_list
from mic_core.types import Array, Progress


@dataclass(frozen=True, eq=False, repr=False)
class Assessment:
    """Reliable change on a battery, for one person or many. `assess_battery` returns this.

    Attributes
    ----------
    people : pandas.DataFrame
        A row per person, with the numbers of tests `taken`, `declined` and `improved`. Then the share of healthy
        people with at least that many declines on the same tests: expected, from `low` to `high`, and `observed`
        among the controls. `improved_low`, `improved_high` and `improved_observed` say the same of improvements.
    tests : tuple of pandas.DataFrame
        What `reliable_change` gives for each test.
    rates : pandas.DataFrame
        For the whole battery, by least number of changes in one direction: the healthy rate from `low` to `high`, and
        the counts of `controls` and of `people` with that many declines. `controls_improved` and `people_improved`
        count improvements. Only those who took every test are counted.
    correlations : numpy.ndarray or None
        Between the controls' indices, oriented so that decline points the same way.
    doubts : tuple
        The implausible scores that `allow_extreme` let through. Each has a `text`.
    battery, models, z, scores, controls
        What was assessed, and how.
    """

    battery: tuple[Measure, ...]
    models: tuple[str, ...]
    z: float
    scores: Array
    tests: tuple[pd.DataFrame, ...]
    people: pd.DataFrame
    rates: pd.DataFrame
    controls: Controls | None
    correlations: Array | None
    doubts: tuple[Implausible, ...]

    def with_verdict(self, verdict: str) -> Array:
        """(people, tests): whether the verdict is this one."""
        return _with_verdict(self.tests, verdict)

    @property
    def oriented(self) -> Array:
        """(people, tests) indices, signed so that a negative one is worse."""
        return _oriented(self.tests, self.battery)

    def __repr__(self) -> str:
        declined, improved = (int((self.people[way] > 0).sum()) for way in ("declined", "improved"))
        sizes = f"people={len(self.people)}, tests={len(self.battery)}, z={self.z:g}"
        return f"Assessment({sizes}, any_decline={declined}, any_improvement={improved})"


def assess_battery(
    scores: Any,
    norms: Sequence[Measure] | Controls,
    *,
    model: str | None = None,
    z: float = 1.645,
    allow_extreme: bool = False,
    progress: Progress | None = None,
) -> Assessment:
    """Count each person's reliable changes on a battery, and say how many healthy people show as many.

    A test that someone missed shrinks that person's battery. To follow one person over several retests, give a row
    for each retest, all with the same baseline.

    Parameters
    ----------
    scores : array_like
        Of shape (people, 2 visits, tests), with NaN for a missing score. `paired_scores` takes them from a table.
    norms : list of Measure, or Controls
        Controls also give the correlations between the indices. Without them, each healthy rate is a range over
        correlations from 0 to 0.3.
    model : str, optional
        As in `reliable_change`. By default each test gets the most complete one that its norms allow.
    z : float, optional
        The cutoff, without its minus sign. 1.645 flags 5% of healthy people on each test, in each direction.
    allow_extreme : bool, optional
        A score over 5 SDs from its norms, one that seems to be in another unit, and a visit of nothing but zeros
        raise `InputError`, unless this says that they are real.
    progress : callable, optional
        Called with the share of the work that is done.

    Returns
    -------
    Assessment

    Examples
    --------
    >>> import mic_core as mc
    >>> battery = [mc.Measure(name, True, mc.Norms(100, 15, 0.8)) for name in ("Recall", "Naming")]
    >>> found = mc.assess_battery([[[104, 98], [80, 101]]], battery)
    >>> found.people[["declined", "low", "high"]].round(3).to_numpy().tolist()
    [[1.0, 0.093, 0.097]]
    """
    controls = norms if isinstance(norms, Controls) else None
    battery = tuple(as_list(norms) if controls is None else controls.battery)
    if not all(isinstance(measure, Measure) for measure in battery):
        raise InputError("The norms must be a list with a Measure for each test, or what estimate_norms returns.")
    check_names([measure.name for measure in battery])
    scores, z = check_scores(scores, len(battery)), check_z(z)
    doubts = find_doubts(scores, controls or battery)
    if doubts and not allow_extreme:
        real = Remedy("These scores are real", "Assess them as they stand.", {"allow_extreme": True})
        raise InputError(question(doubts), hint="allow_extreme=True", remedies=[real])
    tests = _indices(scores, battery, model, z)
    taken = np.column_stack([test["index"].notna() for test in tests])
    if not taken.any():
        raise InputError("No test has both a baseline and a retest score. Enter both for at least one test.")

    # People who missed the same tests share one shorter battery. The whole battery goes last.
    bits = 1 << np.arange(len(battery))
    masks, which = np.unique(np.append(taken @ bits, bits.sum()), return_inverse=True)
    subsets, which = (masks[:, None] & bits) > 0, which[:-1]
    theirs = () if controls is None else _indices(controls.scores, battery, model, z)
    correlations = np.atleast_2d(np.corrcoef(_oriented(theirs, battery).T)) if theirs else None
    expected = _expected(subsets, z, correlations, progress)

    counts, shares, whole = {"taken": taken.sum(axis=1)}, {}, {"low": expected[-1, 0], "high": expected[-1, 1]}
    # The normal model is symmetric, so healthy people improve as often as they decline.
    for verdict, before, after in (("declined", "", ""), ("improved", "improved_", "_improved")):
        counts[verdict] = count = _with_verdict(tests, verdict).sum(axis=1)
        seen = np.full((len(subsets), len(battery) + 1), np.nan)
        if theirs:
            flagged = _with_verdict(theirs, verdict)
            seen[:] = [_at_least(flagged[:, subset].sum(axis=1), len(battery)) for subset in subsets]
        shares[f"{before}low"], shares[f"{before}high"] = expected[which, :, count].T
        shares[f"{before}observed"] = np.where(counts["taken"], seen[which, count] / seen[-1, 0], np.nan)
        whole[f"controls{after}"] = seen[-1]
        whole[f"people{after}"] = _at_least(count[taken.all(axis=1)], len(battery))
    return Assessment(
        battery=battery,
        models=tuple(model or measure.norms.best_model for measure in battery),
        z=z,
        scores=scores,
        tests=tests,
        people=pd.DataFrame(counts | shares),
        rates=pd.DataFrame(whole).rename_axis("at_least"),
        controls=controls,
        correlations=correlations,
        doubts=tuple(doubts),
    )


def _expected(subsets: Array, z: float, correlations: Array | None, progress: Progress | None) -> Array:
    """(subsets, 2, tests + 1): the lowest and highest healthy rate of at least each count, on each subset of tests."""
    rates = np.full((len(subsets), 2, subsets.shape[1] + 1), np.nan)
    sizes = subsets.sum(axis=1)
    if correlations is None:
        for size in np.unique(sizes[sizes > 0]):
            rates[sizes == size, :, : size + 1] = base_rate_range(int(size), z)
        return rates
    shorter = subset_tails(correlations, z, subsets[:-1], progress) if len(subsets) > 1 else []
    for row, size, tails in zip(rates, sizes, [*shorter, base_rates(z=z, correlation=correlations)], strict=True):
        if size:
            row[:, : size + 1] = tails
    return rates


def _indices(scores: Array, battery: Sequence[Measure], model: str | None, z: float) -> tuple[pd.DataFrame, ...]:
    tests = []
    for measure, (first, second) in zip(battery, scores.transpose(2, 1, 0), strict=True):
        with naming(measure.name):
            better = measure.higher_is_better
            tests.append(reliable_change(first, second, norms=measure.norms, higher_is_better=better, model=model, z=z))
    return tuple(tests)


def _oriented(tests: Sequence[pd.DataFrame], battery: Sequence[Measure]) -> Array:
    signs = [check_direction(measure.higher_is_better) for measure in battery]
    return np.column_stack([test["index"] for test in tests]) * signs


def _with_verdict(tests: Sequence[pd.DataFrame], verdict: str) -> Array:
    return np.column_stack([test["verdict"] == verdict for test in tests])


def _at_least(counts: Array, most: int) -> Array:
    return tail_sums(np.bincount(counts, minlength=most + 1))
