"""One score against a healthy group's, for a person who has no baseline."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr, stdtrit

from mic_core.battery.base_rates import check_z, one_sided_rate
from mic_core.battery.reliable_change import as_scores, judge
from mic_core.checks import check_count, check_direction, check_number, check_positive
from mic_core.specs.comparisons import WITH_NORMS

SINGLE_SCORE = "single_score"
"""Stands in the place of a model of reliable change."""


def compare_with_norms(
    scores: Any, *, mean: float, sd: float, higher_is_better: bool, n: int | None = None, z: float = 1.645
) -> pd.DataFrame:
    """Judge whether scores on one test are unusual among healthy people. A worse score does not show a decline.

    Parameters
    ----------
    scores : float or array_like
        A score for each person, with NaN or None for a missing one.
    mean, sd : float
        Of the healthy group.
    higher_is_better : bool
        False for times, errors and symptoms.
    n : int, optional
        The size of the healthy group. With it the index follows Crawford and Howell 1998, which allows for small norms.
    z : float, optional
        The cutoff, without its minus sign. With `n` it sets the tail probability of a cutoff in Student's t.

    Returns
    -------
    pandas.DataFrame
        A row per person: `index`, `cutoff`, `share_worse` and `verdict`. The index is (score - mean) / SE, and
        `share_worse` is the share of healthy people with a worse score. The verdict is "worse", "ordinary" or
        "better", and is missing if the score is.

    Examples
    --------
    >>> compare_with_norms([70], mean=100, sd=15, n=20, higher_is_better=True).round(3)
       index  cutoff  share_worse verdict
    0 -1.952   1.729        0.033   worse
    """
    sign = check_direction(higher_is_better)
    cutoff = check_z(z)
    index = (as_scores(scores, "test") - check_number(mean, "mean")) / check_positive(sd, "SD")
    if n is None:
        share = ndtr(sign * index)
    else:
        n = check_count(n, "size of the reference group", 2, 10**9)
        # Crawford and Howell 1998: the person is a sample of one, in a t test on n - 1 degrees of freedom.
        index = index / np.sqrt((n + 1) / n)
        cutoff = float(-stdtrit(n - 1, one_sided_rate(z)))
        share = stdtr(n - 1, sign * index)
    verdict = judge(sign * index, cutoff, WITH_NORMS.verdicts)
    columns = {"index": index, "cutoff": cutoff, "share_worse": share, "verdict": verdict}
    return pd.DataFrame(columns, index=scores.index if isinstance(scores, pd.Series) else None)
