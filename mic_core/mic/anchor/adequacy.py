"""Whether an anchor agrees well enough with the score to give a MIC."""

import numpy as np
import pandas as pd

from mic_core.intervals import Estimate, correlation_interval
from mic_core.mic.classic.coverage import mean_interval_holds
from mic_core.mic.details.answers import whole_scale
from mic_core.mic.study import Study
from mic_core.types import Array

LEAST_CORRELATION = 0.3
"""Revicki 2008."""


def is_weak(correlation: float) -> bool:
    """Judged at the two decimals that a report prints."""
    return round(correlation, 2) < LEAST_CORRELATION


def ranked_patients(study: Study) -> tuple[Array, Array]:
    """The selected rows whose answer has a place in the order, ticked or not, and that place from the least changed.

    If the order is unknown, they are the analysed patients, and their two groups.
    """
    if (order := whole_scale(study)) is None:
        return study.rows, study.changed.astype(int)
    place_of_code = np.full(len(study.answers.values) + 1, -1)
    place_of_code[order] = range(len(order))
    places = place_of_code[study.anchor.answers.codes]
    rows = np.flatnonzero(study.among & study.selection.scored & (places >= 0))
    return rows, places[rows]


def rank_correlation(study: Study, values: Array | None = None) -> Estimate:
    """Spearman's, of the answers with the change or with other `values` of the selected rows. Agreement is positive.

    Its interval is Fisher's, with the variance widened by the factor 1 + r² / 2.
    """
    rows, places = ranked_patients(study)
    oriented = study.sign * (study.selection.scores.value if values is None else values)[rows]
    r = correlation(_ranks(oriented), _ranks(places))
    if not mean_interval_holds(len(rows)) or abs(r) >= 1:
        return Estimate(r)
    return correlation_interval(r, len(rows), study.spec.confidence_level, 1 + r * r / 2)


def _ranks(values: Array) -> Array:
    """Ties share their mean rank. Loading scipy.stats for this alone would hold up the first answer."""
    places, _ = pd.factorize(values, sort=True)
    ties = np.bincount(places)
    return (ties.cumsum() - (ties - 1) / 2)[places]


def correlation(x: Array, y: Array) -> float:
    """Pearson's, and 0 if `x` does not vary."""
    return float(np.corrcoef(x, y)[0, 1]) if np.ptp(x) else 0.0
