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
from mic_core.battery.single_score import SINGLE_SCORE, compare_with_norms
from mic_core.battery.sobol import subset_tails
from mic_core.checks import check_direction
from mic_core.display import Displayed
from mic_core.errors import InputError, Remedy
from mic_core.specs.comparisons import Comparison, Ways, chosen_comparison
from mic_core.tables.columns import as_list
from mic_core.types import Array, Progress

_WHOLE_BATTERY = -1
"""Its place among the subsets of tests."""


@dataclass(frozen=True, eq=False, repr=False)
class Assessment(Displayed):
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
    no_baseline : bool
        Whether single scores were compared with the norms. The `tests` are then what `compare_with_norms` gives, and
        in every column's name, "worse_scores" stands for "declined" and "better_scores" for "improved".
    comparison
        The visits and words of this kind of assessment.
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
    comparison: Comparison

    @property
    def no_baseline(self) -> bool:
        """Whether single scores were compared with the norms."""
        return not self.comparison.has_baseline

    @property
    def verdicts(self) -> Ways:
        """The worse, the ordinary and the better one."""
        return self.comparison.verdicts

    @property
    def counts(self) -> tuple[str, str]:
        """The columns of `people` that count the worse verdicts and the better ones."""
        return self.comparison.counts.worse, self.comparison.counts.better

    def with_verdict(self, verdict: str) -> Array:
        """(people, tests): whether the verdict is this one."""
        return _with_verdict(self.tests, verdict)

    @property
    def oriented(self) -> Array:
        """(people, tests) indices, signed so that a negative one is worse."""
        return _oriented(self.tests, self.battery)

    def __repr__(self) -> str:
        sizes = f"people={len(self.people)}, tests={len(self.battery)}, z={self.z:g}"
        with_any = ", ".join(f"any_{name}={(self.people[name] > 0).sum()}" for name in self.counts)
        return f"Assessment({sizes}, {with_any})"


def assess_battery(
    scores: Any,
    norms: Sequence[Measure] | Controls,
    *,
    model: str | None = None,
    z: float = 1.645,
    no_baseline: bool = False,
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
    no_baseline : bool, optional
        Compare single scores, in the shape (people, tests), with each test's `mean_1`, `sd_1` and `n`, as
        `compare_with_norms` does. Unknown correlations then run from 0 to 0.6.
    allow_extreme : bool, optional
        A score over 5 SDs from its norms, one that seems to be in another unit, a visit of nothing but zeros, and
        norms that do not fit each other raise `InputError`, unless this says that they are real.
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
    comparison = chosen_comparison(no_baseline)
    scores = check_scores(scores, len(battery), comparison)
    z = check_z(z)
    if controls is not None:
        controls = controls.at_first_visits(len(comparison.visits))
    doubts = find_doubts(scores, controls or battery)
    if doubts and not allow_extreme:
        real = Remedy("These scores are real", "Assess them as they stand.", {"allow_extreme": True})
        raise InputError(question(doubts), hint="allow_extreme=True", remedies=[real])
    tests = _indices(scores, battery, model, z)
    taken = np.column_stack([test["index"].notna() for test in tests])
    if not taken.any():
        raise InputError(f"No test has {comparison.scores_wanted}. Enter the scores of at least one test.")

    subsets, own_subset = _subsets(taken)
    control_tests: tuple[pd.DataFrame, ...] = ()
    correlations = None
    if controls is not None:
        control_tests = _indices(controls.scores, battery, model, z)
        correlations = np.atleast_2d(np.corrcoef(_oriented(control_tests, battery).T))
    expected = _expected(subsets, z, correlations, comparison, progress)

    counts = {"taken": taken.sum(axis=1)}
    shares = {}
    lowest, highest = expected[_WHOLE_BATTERY]
    whole = {"low": lowest, "high": highest}
    worse, _, better = comparison.counts
    # The normal model is symmetric, so healthy people improve as often as they decline.
    for name, verdict, prefix, suffix in (
        (worse, comparison.verdicts.worse, "", ""),
        (better, comparison.verdicts.better, f"{better}_", f"_{better}"),
    ):
        count = _with_verdict(tests, verdict).sum(axis=1)
        seen = _seen_in_controls(control_tests, verdict, subsets)
        n_controls = seen[_WHOLE_BATTERY, 0]
        counts[name] = count
        shares[f"{prefix}low"], shares[f"{prefix}high"] = expected[own_subset, :, count].T
        shares[f"{prefix}observed"] = np.where(counts["taken"], seen[own_subset, count] / n_controls, np.nan)
        whole[f"controls{suffix}"] = seen[_WHOLE_BATTERY]
        whole[f"people{suffix}"] = _at_least(count[taken.all(axis=1)], len(battery))
    if comparison.has_baseline:
        models = tuple(model or measure.norms.best_model for measure in battery)
    else:
        models = (SINGLE_SCORE,) * len(battery)
    return Assessment(
        battery=battery,
        models=models,
        z=z,
        scores=scores,
        tests=tests,
        people=pd.DataFrame(counts | shares),
        rates=pd.DataFrame(whole).rename_axis("at_least"),
        controls=controls,
        correlations=correlations,
        doubts=tuple(doubts),
        comparison=comparison,
    )


def _subsets(taken: Array) -> tuple[Array, Array]:
    """The (subsets, tests) batteries that people took, with the whole one last, and the place of each person's."""
    bits = 1 << np.arange(taken.shape[1])
    masks, places = np.unique(np.append(taken @ bits, bits.sum()), return_inverse=True)
    subsets = (masks[:, None] & bits) > 0
    return subsets, places[: len(taken)]


def _seen_in_controls(tests: Sequence[pd.DataFrame], verdict: str, subsets: Array) -> Array:
    """(subsets, tests + 1): how many controls have this verdict at least so often. NaN if there are no controls."""
    n_subsets, n_tests = subsets.shape
    if not tests:
        return np.full((n_subsets, n_tests + 1), np.nan)
    flagged = _with_verdict(tests, verdict)
    return np.array([_at_least(flagged[:, subset].sum(axis=1), n_tests) for subset in subsets], float)


def _expected(
    subsets: Array, z: float, correlations: Array | None, comparison: Comparison, progress: Progress | None
) -> Array:
    """(subsets, 2, tests + 1): the lowest and highest healthy rate of at least each count, on each subset of tests."""
    rates = np.full((len(subsets), 2, subsets.shape[1] + 1), np.nan)
    sizes = subsets.sum(axis=1)
    if correlations is None:
        for size in np.unique(sizes[sizes > 0]):
            rates[sizes == size, :, : size + 1] = base_rate_range(int(size), z, comparison.unknown_correlation)
        return rates
    shorter = subset_tails(correlations, z, subsets[:_WHOLE_BATTERY], progress) if len(subsets) > 1 else []
    whole = base_rates(z=z, correlation=correlations)
    for row, size, tails in zip(rates, sizes, [*shorter, whole], strict=True):
        if size:
            row[:, : size + 1] = tails
    return rates


def _indices(scores: Array, battery: Sequence[Measure], model: str | None, z: float) -> tuple[pd.DataFrame, ...]:
    tests = []
    for measure, visits in zip(battery, scores.transpose(2, 1, 0), strict=True):
        norms, better = measure.norms, measure.higher_is_better
        with naming(measure.name):
            if len(visits) == 2:
                tests.append(reliable_change(*visits, norms=norms, higher_is_better=better, model=model, z=z))
            elif norms.mean_1 is None:
                raise InputError("Without a baseline, the norms need their mean.")
            else:
                tests.append(
                    compare_with_norms(
                        visits[0], mean=norms.mean_1, sd=norms.sd_1, n=norms.n, higher_is_better=better, z=z
                    )
                )
    return tuple(tests)


def _oriented(tests: Sequence[pd.DataFrame], battery: Sequence[Measure]) -> Array:
    signs = [check_direction(measure.higher_is_better) for measure in battery]
    return np.column_stack([test["index"] for test in tests]) * signs


def _with_verdict(tests: Sequence[pd.DataFrame], verdict: str) -> Array:
    return np.column_stack([test["verdict"] == verdict for test in tests])


def _at_least(counts: Array, most: int) -> Array:
    return tail_sums(np.bincount(counts, minlength=most + 1))
