"""Print how often 95% percentile intervals hold their own large-sample values.

This is the simulation behind the limits in mic_core/mic/classic/coverage.py. It takes about a quarter of an hour.

Run from the project's root: python -m scripts.interval_coverage
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import norm

from mic_core.intervals import with_interval
from mic_core.mic.classic import coverage
from mic_core.mic.classic.counts import Counts, tabulate
from mic_core.mic.fitting.batch import estimate_batch, resample_table
from mic_core.simulation.normal import skewed
from mic_core.types import Batch

STUDIES, RESAMPLES = 300, 500
RULES: dict[str, Callable[[Counts], bool]] = {
    "roc": coverage.roc_interval_holds,
    "predictive": coverage.logistic_interval_holds,
    "adjusted": coverage.logistic_interval_holds,
    "reliability_adjusted": coverage.logistic_interval_holds,
    "auc": coverage.auc_interval_holds,
    "mean_change": lambda counts: coverage.mean_interval_holds(counts.changed.sum()),
}
# The scale's step, in SDs of change: a rating from 0 to 10, a total from 0 to 100, and no step.
STEPS = {"coarse": 0.5, "integer": 0.08, "continuous": 0.0}
SKEWS = (-1.0, 0.0, 1.0)


@dataclass(frozen=True, order=True)
class Design:
    n: int
    proportion: float
    strength: float
    """The correlation of the change, before it is skewed and rounded, with what the patient answers from."""
    scale: str


def designs() -> Iterator[Design]:
    for smaller, proportion, strength, scale in product(
        (6, 12, 20, 35, 60), (0.25, 0.5, 0.9, 0.95), (0.35, 0.6, 0.85, 0.95), STEPS
    ):
        yield Design(round(smaller / min(proportion, 1 - proportion)), proportion, strength, scale)


def _population(design: Design, skew: float, rng: np.random.Generator) -> Counts:
    """The expected table of a billion patients. The scale's steps fall at random against the best cutoff."""
    normal = np.linspace(-5.5, 5.5, 20_001)
    weights = norm.pdf(normal) / norm.pdf(normal).sum()
    chance = norm.cdf((design.strength * normal + norm.ppf(design.proportion)) / np.sqrt(1 - design.strength**2))
    change = skewed(normal, skew)
    if step := STEPS[design.scale]:
        change = np.rint(change / step + rng.random())
    values, places = np.unique(change, return_inverse=True)
    return Counts(values, *(1e9 * np.bincount(places, weights * share)[None] for share in (chance, 1 - chance)))


def _statistics(counts: Counts, design: Design) -> Batch:
    return estimate_batch(counts, min(design.strength**2 / 0.7, 1))


def _judge(counts: Counts, truth: Batch, design: Design, resamples: int, rng: np.random.Generator) -> Iterator[tuple]:
    table, k = np.append(counts.changed, counts.unchanged).astype(int), len(counts.values)
    tables = np.vstack([table, resample_table(table, resamples, rng)])
    batch = _statistics(Counts(counts.values, tables[:, :k], tables[:, k:]), design)
    for key, rule in RULES.items():
        found = with_interval(batch[key][0], batch[key][1:], 0.95, counts.values if key == "roc" else None)
        if not np.isnan(found.low):
            yield key, found.low <= truth[key][0] <= found.high, rule(counts)


def simulate(design: Design, studies: int, resamples: int, rng: np.random.Generator) -> pd.DataFrame:
    """A row for each interval: whether it is `covered`, and whether it is `printed`. The studies share the skews."""
    rows: list[tuple] = []
    for skew in SKEWS:
        everyone = _population(design, skew, rng)
        truth, shares = _statistics(everyone, design), np.append(everyone.unchanged, everyone.changed)
        cells = rng.choice(len(shares), (studies // len(SKEWS), design.n), p=shares / shares.sum())
        for changed, places in zip(*np.divmod(cells, len(everyone.values)), strict=True):
            rows += _judge(tabulate(everyone.values[places], changed == 1), truth, design, resamples, rng)
    return pd.DataFrame(rows, columns=["statistic", "covered", "printed"])


def main() -> None:
    rng = np.random.default_rng(0)
    found = pd.concat(simulate(design, STUDIES, RESAMPLES, rng).assign(design=design) for design in designs())
    print(f"{found['design'].nunique()} designs, {STUDIES} studies of each, {RESAMPLES} resamples of each study.")
    for key, rows in found.groupby("statistic", sort=False):
        printed = rows[rows["printed"]]
        by_design = printed.groupby("design")["covered"].agg(["mean", "size"]).query(f"size >= {STUDIES / 3}")
        print(
            f"\n{key}: printed intervals cover {printed['covered'].mean():.1%}. Those withheld would cover "
            f"{rows.loc[~rows['printed'], 'covered'].mean():.1%}, and with no rule the worst design covers "
            f"{rows.groupby('design')['covered'].mean().min():.0%}."
        )
        # The lowest of many noisy shares is too low, so these are measured again.
        print(f"The lowest of the {len(by_design)} designs that print a third or more, and again on new studies:")
        for design, share in by_design["mean"].nsmallest(3).items():
            again = simulate(design, 6 * STUDIES, RESAMPLES, rng).query(f"printed and statistic == '{key}'")["covered"]
            print(f"  {design}: {share:.1%}, then {again.mean():.1%} (SE {again.sem():.1%})", flush=True)


if __name__ == "__main__":
    main()
