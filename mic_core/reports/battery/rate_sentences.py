"""The sentences and tables of a battery's base rates."""

from functools import cache

import numpy as np
import pandas as pd

from mic_core.battery.base_rates import UNKNOWN_CORRELATION, base_rate_range, base_rates, one_sided_rate
from mic_core.battery.nelson import PEOPLE
from mic_core.battery.sobol import TOLERANCE
from mic_core.reports.numbers import NOTHING, count_of, fixed, percent, percent_range
from mic_core.types import Array

WHY_TWO_INTERVALS = (
    "Battery base rates starts at the 80% interval, as Nelson's paper does. Assess reliable change starts at 90%, so "
    "that fewer healthy people are flagged. To compare their rates, choose the same interval on both."
)


def at_least(count: int) -> str:
    return f"at least {'one' if count == 1 else count} decline{'' if count == 1 else 's'}"


def base_rate_sentence(rates: Array, required: int) -> str:
    scores = count_of(len(rates) - 1, "score")
    if required >= len(rates):
        return f"Nobody can show {required} declines among {scores}."
    text = f"{percent(rates[required])} of healthy people show {at_least(required)} among {scores}."
    return text[0].upper() + text[1:]


def cutoff_sentence(z: float) -> str:
    rate = one_sided_rate(z)
    return (
        f"On each score, chance alone flags {percent(rate, 1)} of healthy people as declined, and as many as improved. "
        f"That follows from the cutoff of z = {fixed(z, 3)}, which gives the {percent(1 - 2 * rate)} interval."
    )


def precision_sentence(rates: Array, required: int, z: float, *, exact: bool) -> str:
    """For a common correlation, this also says what to expect when the correlation is not known."""
    if required >= len(rates):
        return "Require fewer declines, or add scores."
    if not exact:
        return f"The battery's rate is {percent(rates[required], 2)}, to within {100 * TOLERANCE:g} percentage points."
    low, high = (ends[required] for ends in base_rate_range(len(rates) - 1, z))
    return (
        f"The battery's exact rate is {percent(rates[required], 2)}. If the correlation is unknown, allow for "
        f"{UNKNOWN_CORRELATION[0]:g} to {UNKNOWN_CORRELATION[1]:g}, which gives {percent_range(low, high)}."
    )


@cache
def longest_sentences() -> tuple[str, str]:
    """As long as the headline and its details get, for a page that keeps their height during a drag."""
    rare, common = base_rates(20, z=2.6), base_rates(50, z=0.9)
    return base_rate_sentence(rare, 10), f"{cutoff_sentence(0.9)} {precision_sentence(common, 1, 0.9, exact=True)}"


def rules_table(rules: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (fixed(z, 3), percent(1 - 2 * rate, 1), percent(rate, 1), percent(sensitivity))
        if np.isfinite(z)
        else ("out of reach", NOTHING, NOTHING, NOTHING)
        for _, z, rate, sensitivity in rules.itertuples()
    ]
    table = pd.DataFrame(rows, columns=["Cutoff z", "Interval", "Flagged per score", "Sensitivity"])
    table.insert(0, "Rule", [at_least(required).capitalize() for required in rules.index])
    return table


def out_of_reach(rules: pd.DataFrame, loosest: Array) -> str:
    """`loosest` holds the base rates at a cutoff of 0."""
    return " ".join(
        f"No cutoff reaches the target with {at_least(required)}: even z = 0, which counts any worsening, flags only "
        f"{percent(loosest[required], 1)} of healthy people."
        for required in rules.index[rules["z"].isna()]
    )


def monte_carlo_sentence(simulated: pd.DataFrame, rate: float) -> str:
    return (
        f"Nelson counted declines among {PEOPLE:,} simulated healthy people. This run ends at "
        f"{percent(simulated['rate'].iloc[-1], 2)}, and the calculated rate is {percent(rate, 2)}."
    )
