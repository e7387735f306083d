"""The public functions for a study. Each turns its keywords into a spec, and runs that."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from mic_core.errors import InputError
from mic_core.mic.details.subgroups import split_study
from mic_core.mic.items.latent import LatentResult, analyse_items
from mic_core.mic.pipeline import run_study
from mic_core.mic.result import MicResult, Subgroups
from mic_core.mic.study import same_patients, select_study
from mic_core.patients.selection import select_rows
from mic_core.specs.base import spec_fields
from mic_core.specs.study import StudySpec
from mic_core.tables.columns import as_list
from mic_core.types import Codes, Progress


def estimate_mic(
    table: pd.DataFrame,
    *,
    anchor: str,
    changed: Iterable[Any],
    unchanged: Iterable[Any],
    higher_is_better: bool,
    baseline: str | Sequence[str] = (),
    follow_up: str | Sequence[str] = (),
    change: str | None = None,
    change_reversed: bool = False,
    change_as: str = "points",
    direction: str = "improvement",
    anchor_baseline: str | None = None,
    minimal: Any = None,
    no_change: Any = None,
    anchor_reliability: float | LatentResult | None = None,
    item_level: bool = False,
    item_resamples: int = 2000,
    entry_rule: bool | None = None,
    entry_limit: float | None = None,
    time_between: str = "",
    label: str = "",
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
    labels: Mapping[Any, str] | None = None,
    order: Sequence[Any] = (),
    score_reliability: float | None = None,
    lead: str | None = None,
    model_based: bool = True,
    threshold: float | None = None,
    characteristics: Sequence[str] = (),
    anchor_wording: str = "",
    anchor_respondent: str = "",
    subgroup: str | None = None,
    leave_out: Sequence[Any] = (),
    reference: Any = None,
    n_resamples: int = 2000,
    confidence_level: float = 0.95,
    seed: int = 0,
    progress: Progress | None = None,
) -> MicResult:
    """Estimate the minimal important change (MIC) by every method that the inputs allow.

    Parameters
    ----------
    table : DataFrame
        A row per patient, such as `read_table` returns.
    baseline, follow_up : str or list of str
        The score's column at each visit, or its items in the same order.
    change : str
        In the place of those: a column of follow-up minus baseline. Add ``change_reversed=True`` if it is the reverse.
    anchor : str
        The column in which patients rated their own change.
    anchor_baseline : str, optional
        If patients rated their severity at both visits: the baseline column. The answers are then `anchor` minus this,
        such as -1. Ratings in words count as steps along their `order`, so that 1 is one step better.
    changed, unchanged : list
        The answers of each group. Patients with any other answer are left out, and counted. They count as having no
        answer if theirs is one such as "don't know", a number far off the scale or among words, or is in `missing`.
    higher_is_better : bool
        Which way the score runs. It is never guessed.
    direction : {"improvement", "deterioration"}
        What the changed group did. The default is improvement.
    scale : (float, float), optional
        The lowest and highest possible value of the score, or of each item. It settles what is out of range, how items
        are reversed, and where the floor and the ceiling are. Without it, values that stand apart raise a question.
    score_reliability : float, optional
        In (0, 1], of the recorded score at baseline. It narrows the model-based interval and gives the smallest
        detectable change. With items, the default is Cronbach's alpha.
    anchor_reliability : float or LatentResult, optional
        In (0, 1], for the 2022 formula. A result of `estimate_latent_mic` also adds the latent MIC.
    item_level : bool
        Run that item-level analysis here, with `item_resamples` (2000) draws. If it fails, a finding says why.
    entry_limit : float, optional
        If only patients on one side of a baseline score were admitted: the last score that was. The model-based MIC
        then allows for that, and `score_reliability` should be that of unselected patients.
    entry_rule : bool, optional
        True for such a rule whose limit is unknown, and False for none. By default, baselines that look cut off give a
        finding, and the model-based MIC is then left out of the sensitivity analysis.
    lead : str, optional
        The key of the primary method, such as ``"roc"`` or ``"model_based"``. By default it is ``"adjusted"``, the
        formula of 2017. If that method has no value, the ROC cutoff takes its place.
    model_based : bool
        False leaves out the model-based MIC, which has not been peer reviewed. It is then not fitted or mentioned.
    threshold : float, optional
        Your own threshold for responders, as follow-up minus baseline. By default it is the first change that the scale
        can record at or beyond the primary estimate.
    order : list, optional
        The anchor's answers from the worst to the best. Numbers order themselves, and so do usual English answers such
        as "A little better". Without an order, there is no result at the other cuts of the anchor.
    minimal : optional
        The answer behind ``minimal_change``. By default it is the changed answer beside the cut.
    no_change : optional
        The answer that means no change. By default it is the one whose wording says so, or the 0 of a signed scale.
        Without one there is no threshold between groups, and that for responders uses the comparison group.
    change_as : {"points", "percent"}
        A percentage of baseline leaves out the model-based and latent MICs, and patients with a baseline of 0 or less.
    where : dict, optional
        Keeps only the rows with these values, such as ``{"sex": ["F"]}``.
    reshaping : dict, optional
        If the table has a row per visit: the arguments of `to_wide`.
    combine, reverse, prorate, points
        For items: ``"sum"`` or ``"mean"``; the reverse-keyed ones; the share that must be answered (all); and the
        points of answers in words, such as ``{"Never": 0, "Rarely": 1}``.
    missing, real : dict, optional
        By column, the values that are codes for a gap, such as ``{"post": [999]}``, and those that only look so. An
        empty `missing` list says that all of a column's values are real.
    patient_id : str or list of str, optional
        The columns that together name a patient, such as ``["site", "id"]``. By default a column of ids is looked for.
    repeated_ids, confirmed
        Answers to questions about the columns. The error that asks names the value to give.
    subgroup, leave_out, reference
        As `by` and the rest in `compare_subgroups`. The result's ``subgroups`` holds them.
    instrument, unit, labels
        Your names for the score, its unit and the anchor's codes, such as ``{1: "much better"}``, for the words.
    column_names, value_names, visit_names : dict, optional
        What the report calls columns, as in ``{"gpe": "Global rating"}``; their codes, as in ``{"sex": {1: "Male"}}``;
        and the visits, by their value in a long file or else by their first column. The file's labels are the default.
    characteristics, anchor_wording, anchor_respondent, time_between
        For the report: the columns of its Table 1, the anchor's question, who answered it, and the time between visits.
    label : str, optional
        Among several `Results`: what sets this one apart, if that is not its score, anchor, visit or direction.
    n_resamples, confidence_level, seed
        2000, 0.95 and 0. No resamples means no intervals.
    progress : callable, optional
        Called with the share that is done.

    Returns
    -------
    MicResult
        Every MIC is on your own scale, so an improvement in pain is negative. See ``headline`` with its
        ``sensitivity`` analysis, ``triangulation`` and ``uses``.

    Raises
    ------
    InputError
        If the data or the choices have a fault, or leave a question open.

    References
    ----------
    Terluin B, Eekhout I, Terwee CB. J Clin Epidemiol 2017. doi:10.1016/j.jclinepi.2016.12.015

    Examples
    --------
    >>> import mic_core as mc
    >>> patients = mc.simulate(mc.Settings(gmic=15, proportion=0.7, n=20_000)).to_frame()
    >>> groups = dict(anchor="improved", changed=[1], unchanged=[0], higher_is_better=True)
    >>> result = mc.estimate_mic(patients, baseline="baseline", follow_up="follow_up", score_reliability=0.8, **groups)
    >>> result.headline_method, round(result.headline.estimate), result.sensitivity_methods
    ('adjusted', 15, ('model_based',))
    """
    choices = spec_fields(locals())
    latent = anchor_reliability if isinstance(anchor_reliability, LatentResult) else None
    if latent:
        choices |= {"item_level": True, "item_resamples": latent.spec.item_resamples, "anchor_reliability": None}
    return run_study(StudySpec(**choices), table, progress, latent)


def estimate_threshold(
    table: pd.DataFrame,
    *,
    score: str | Sequence[str],
    anchor: str,
    acceptable: Iterable[Any],
    unacceptable: Iterable[Any],
    higher_is_better: bool,
    anchor_reliability: float | None = None,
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
    labels: Mapping[Any, str] | None = None,
    order: Sequence[Any] = (),
    score_reliability: float | None = None,
    lead: str | None = None,
    model_based: bool = True,
    threshold: float | None = None,
    characteristics: Sequence[str] = (),
    anchor_wording: str = "",
    anchor_respondent: str = "",
    subgroup: str | None = None,
    leave_out: Sequence[Any] = (),
    reference: Any = None,
    n_resamples: int = 2000,
    confidence_level: float = 0.95,
    seed: int = 0,
    progress: Progress | None = None,
) -> MicResult:
    """Estimate the score at which patients find their state acceptable (PASS).

    Parameters
    ----------
    table : DataFrame
        A row per patient.
    score : str or list of str
        The score's column, or its items, at the visit of the anchor.
    anchor : str
        The column in which patients rated their present state.
    acceptable, unacceptable : list
        The answers of each group. Patients with any other answer are left out, and counted.
    higher_is_better : bool
        Which way the score runs.
    scale, combine, reverse, prorate, points, missing, real, where, reshaping, patient_id, repeated_ids, confirmed
        How the patients and their scores are taken from the table, as in `estimate_mic`.
    score_reliability, anchor_reliability, order, lead, model_based, subgroup, leave_out, reference
        As in `estimate_mic`.
    threshold : float, optional
        Your own threshold for responders: the worst score that still counts.
    instrument, unit, labels, characteristics, anchor_wording, anchor_respondent, n_resamples, confidence_level, seed
        As in `estimate_mic`.
    column_names, value_names, visit_names, progress
        As in `estimate_mic`.

    Returns
    -------
    MicResult
        Its estimates are scores: at the headline or better, a state is acceptable.

    Examples
    --------
    >>> import mic_core as mc
    >>> patients = mc.simulate(mc.Settings(n=20_000)).to_frame()
    >>> patients["content"] = patients["true_baseline"] > 45
    >>> groups = dict(anchor="content", acceptable=[True], unacceptable=[False], higher_is_better=True)
    >>> round(mc.estimate_threshold(patients, score="baseline", score_reliability=0.8, **groups).headline.estimate)
    45
    """
    choices = spec_fields(locals())
    if score is None or not as_list(score):
        raise InputError("Choose the column, or the items, that hold the score.")
    groups = {"changed": choices.pop("acceptable"), "unchanged": choices.pop("unacceptable")}
    return run_study(StudySpec(**choices, **groups), table, progress)


def estimate_latent_mic(
    table: pd.DataFrame,
    *,
    baseline: Sequence[str],
    follow_up: Sequence[str],
    anchor: str,
    changed: Iterable[Any],
    unchanged: Iterable[Any],
    higher_is_better: bool,
    n_resamples: int = 2000,
    progress: Progress | None = None,
    **choices: Any,
) -> LatentResult:
    """Estimate the MIC, the anchor's reliability and its present-state bias from a questionnaire's items.

    Parameters
    ----------
    table : DataFrame
        A row per patient. The models use those who answered every item at both visits, and need 100.
    baseline, follow_up : list of str
        From 3 to 40 items, with up to 11 ordered answers each. They pair up by position.
    anchor, changed, unchanged, higher_is_better, progress, **choices
        As in `estimate_mic`.
    n_resamples : int
        The draws behind the intervals. 0 gives none.

    Returns
    -------
    LatentResult
        Pass it to `estimate_mic` as `anchor_reliability` to see it beside the other methods.

    Raises
    ------
    InputError
        If the items do not suit the models, or the solution is impossible.

    References
    ----------
    Griffiths 2022, doi:10.1016/j.jclinepi.2021.08.029. Terluin 2024, doi:10.1007/s11136-023-03577-w

    Examples
    --------
    >>> import mic_core as mc
    >>> from mic_core.examples import ITEMS
    >>> items = {visit: [f"mobility_{i}_{visit}" for i in range(1, 9)] for visit in ("baseline", "follow_up")}
    >>> groups = dict(anchor="improved", changed=[1], unchanged=[0], higher_is_better=True)
    >>> mc.estimate_latent_mic(mc.read_table(ITEMS.data), **items, **groups).n
    800
    """
    given = spec_fields(locals())
    spec = StudySpec(**given.pop("choices"), item_resamples=given.pop("n_resamples"), item_level=True, **given)
    return analyse_items(select_study(select_rows(table, spec), spec), progress)


def compare_subgroups(
    table: pd.DataFrame,
    result: MicResult,
    *,
    by: str,
    leave_out: Iterable[Any] = (),
    reference: Any = None,
    progress: Progress | None = None,
) -> Subgroups:
    """Repeat an analysis in each subgroup, and compare each with a reference.

    Parameters
    ----------
    table : DataFrame
        The one that `result` came from, with its rows in the same order.
    result : MicResult
        From `estimate_mic` or `estimate_threshold`.
    by : str
        A column with 2 to 12 values. One that was cut from the score itself is refused.
    leave_out : list
        Its values that count as gaps.
    reference : optional
        The value that the others are compared with. By default, the first in natural order.
    progress : callable, optional
        Called with the share that is done.

    Returns
    -------
    Subgroups
        With a result for each subgroup, and their differences. No correction is made for several comparisons.

    Examples
    --------
    >>> import mic_core as mc
    >>> patients = mc.simulate(mc.Settings(n=400)).to_frame().assign(site=["North", "South"] * 200)
    >>> groups = dict(anchor="improved", changed=[1], unchanged=[0], higher_is_better=True)
    >>> result = mc.estimate_mic(patients, baseline="baseline", follow_up="follow_up", **groups)
    >>> mc.compare_subgroups(patients, result, by="site")
    Subgroups(by='site', sizes={'North': 200, 'South': 200})
    """
    if not isinstance(result, MicResult):
        raise InputError("The result must be one that estimate_mic or estimate_threshold returned.")
    spec = result.spec.replace(subgroup=by, leave_out=leave_out, reference=reference)
    study = select_study(select_rows(table, spec), spec)
    if not same_patients(study, result.study):
        raise InputError(
            "The table is not the one that the result came from: its patients, or their order, differ. Estimate the "
            "MIC again on this table."
        )
    return split_study(study, result.anchor_reliability, progress)
