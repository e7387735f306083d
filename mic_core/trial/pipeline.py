"""Count the patients whose change, or state, reaches a threshold."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mic_core.patients.characteristics import check_characteristics
from mic_core.specs.base import spec_fields
from mic_core.specs.trial import TrialSpec
from mic_core.tables.columns import get_column
from mic_core.tables.table import Table
from mic_core.trial.jacobson import classify
from mic_core.trial.patients import TrialPatients, select_patients
from mic_core.trial.result import TrialResult
from mic_core.trial.shares import tally
from mic_core.trial.thresholds import Ranking
from mic_core.types import Codes, Progress


def count_responders(
    table: pd.DataFrame,
    *,
    threshold: float,
    higher_is_better: bool,
    baseline: str | Sequence[str] = (),
    follow_up: str | Sequence[str] = (),
    change: str | None = None,
    change_reversed: bool = False,
    change_as: str = "points",
    direction: str = "improvement",
    score: str | Sequence[str] = (),
    arm: str | None = None,
    reference: Any = None,
    threshold_interval: Sequence[float] = (),
    threshold_source: str = "",
    between_groups: float | None = None,
    score_reliability: float | None = None,
    healthy: Sequence[float] = (),
    confidence_level: float = 0.95,
    id_column: str | None = None,
    characteristics: Sequence[str] = (),
    scale: Sequence[float] = (),
    combine: str = "sum",
    reverse: Sequence[str] = (),
    prorate: float | None = None,
    points: Mapping[Any, float | None] | None = None,
    missing: Codes | None = None,
    real: Codes | None = None,
    where: Codes | None = None,
    reshaping: Mapping[str, Any] | None = None,
    patient_id: str | Sequence[str] = (),
    repeated_ids: str | None = None,
    confirmed: Sequence[str] = (),
    instrument: str = "",
    unit: str = "",
    column_names: Mapping[str, str] | None = None,
    value_names: Mapping[str, Mapping[Any, str]] | None = None,
    visit_names: Mapping[Any, str] | None = None,
) -> TrialResult:
    """Count the responders in each arm, and compare the arms.

    A responder reaches the threshold or goes beyond it. Shares have Wilson's intervals and differences Newcombe's.

    Parameters
    ----------
    table : DataFrame
        A row per patient. Keep the dropouts in it: they are counted.
    threshold : float
        Follow-up minus baseline, with its sign, as `estimate_mic` gives it: -7.5 is a fall of 7.5 or more.
    higher_is_better : bool
        Which way the score runs.
    baseline, follow_up : str or list of str
        A column each, or lists of items in the same order.
    arm : str, optional
        The column that holds the arms. Without it all patients are one group.
    reference : optional
        The arm that the others are compared with. It can be left out if exactly one arm is evidently the control,
        such as "Placebo", or the 0 of a column of 0 and 1. Otherwise the error asks for it.
    change_as : {"points", "percent"}
        With "percent", a threshold of -30 is a fall of 30% of the baseline. Patients with a baseline of 0 or less have
        no percentage, and are counted in `dropouts`.
    confidence_level : float
        Of every interval.
    change, change_reversed
        In the place of both visits: a column of changes, and whether it holds baseline minus follow-up.
    score : str or list of str
        In the place of both visits: the column or items of one. The threshold is then an acceptable state.
    direction : {"improvement", "deterioration"}
        With "deterioration", count those who got worse by the threshold.
    threshold_interval, threshold_source
        The threshold's own interval, to find how the differences vary within it, and its source, for the report.
    between_groups : float, optional
        The smallest difference between two arms' means that matters, such as a study's ``uses`` gives. It is a size.
    score_reliability, healthy
        These add the categories of `classify_change`, as `classes`.
    id_column, characteristics
        The column that names the patients in the dashboard's list, and those that the report describes the arms by.
    scale, combine, reverse, prorate, points, missing, real, where, reshaping, patient_id, repeated_ids, confirmed
        How the patients and their scores are taken from the table, as in `estimate_mic`.
    instrument, unit, column_names, value_names, visit_names
        What the report calls the score, its unit, columns, codes such as the arms', and visits, as in `estimate_mic`.

    Returns
    -------
    TrialResult
        With `arms` and `differences` for complete cases, `missing_as_no_response` beside them, and `mean_differences`.

    Raises
    ------
    InputError
        If the threshold's sign runs against `higher_is_better`, or the table cannot be used as it is. Also if
        patients miss the threshold by what may be only rounding: the error gives the two answers for `confirmed`.

    Examples
    --------
    >>> table = pd.DataFrame({"group": [0, 0, 0, 1, 1, 1], "pre": [8, 7, 6, 8, 7, 6], "post": [7, 5, 6, 4, 5, 5]})
    >>> count_responders(table, baseline="pre", follow_up="post", arm="group", threshold=-2, higher_is_better=False)
    TrialResult(threshold=-2, 0: 1 of 3, 1: 2 of 3)
    """
    return run_trial(TrialSpec(**spec_fields(locals())), table)


def run_trial(spec: TrialSpec, table: Table | pd.DataFrame, progress: Progress | None = None) -> TrialResult:
    """The result that the spec describes, from the table as it was read. It is too quick to report progress."""
    patients = select_patients(table, spec)
    check_characteristics(patients.table, spec.characteristics, spec)
    if spec.id_column is not None:
        get_column(patients.table.frame, spec.id_column)
    patients.scores.check_threshold(spec.threshold, spec.sign)
    ranking, dropouts = Ranking(patients, spec), _dropouts(patients)
    responded = ranking.reached()
    complete, everyone = (
        tally(patients.index, patients.count(responded), dropouts[among].to_numpy(), spec.confidence_level)
        for among in ("analysed", "patients")
    )
    return TrialResult(
        spec=spec,
        patients=patients,
        responded=responded,
        complete=complete,
        missing_as_no_response=everyone,
        dropouts=dropouts,
        curve=ranking.curve(),
        across_interval=ranking.across_interval(),
        classes=None if spec.score_reliability is None else classify(patients, spec),
    )


def _dropouts(patients: TrialPatients) -> pd.DataFrame:
    """Each patient is counted once, under the first reason that applies."""
    value, visits = patients.scores.value, patients.scores.visits
    gaps = np.isnan(value[:, None] if visits is None else visits)
    rows = {
        "patients": np.ones(len(value), bool),
        "no_follow_up": gaps[:, -1],
        "no_baseline": gaps[:, 0] & ~gaps[:, -1],
        "undefined": np.isnan(value) & ~gaps.any(axis=1),
        "analysed": ~np.isnan(value),
    }
    return pd.DataFrame({reason: patients.count(marked) for reason, marked in rows.items()}, patients.index)
