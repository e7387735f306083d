"""Compute all that a study's spec asks for."""

from dataclasses import replace

import pandas as pd

from mic_core.checks import check_progress
from mic_core.errors import InputError
from mic_core.mic.analysis import analyse
from mic_core.mic.details.subgroups import split_study
from mic_core.mic.entry_rule import check_entry_rule
from mic_core.mic.evidence import Evidence
from mic_core.mic.findings import Finding, FindingCode, by_urgency
from mic_core.mic.items.latent import LatentResult, analyse_items
from mic_core.mic.primary import check_lead
from mic_core.mic.result import MicResult
from mic_core.mic.study import same_patients, select_study
from mic_core.mic.version_1 import with_settled_lead
from mic_core.patients.characteristics import check_characteristics
from mic_core.patients.selection import select_rows
from mic_core.progress import part_of
from mic_core.specs.study import StudySpec
from mic_core.tables.table import Table
from mic_core.types import Progress


def run_study(
    spec: StudySpec, table: Table | pd.DataFrame, progress: Progress | None = None, latent: LatentResult | None = None
) -> MicResult:
    """If the item models or the subgroups fail, a finding says why, and the rest goes on without them.

    `latent` is an item-level analysis that was run before.
    """
    check_lead(spec)
    check_progress(progress)
    study = select_study(select_rows(table, spec), spec)
    check_entry_rule(study)
    if spec.threshold is not None:
        study.selection.scores.check_threshold(spec.threshold, spec.sign)
    check_characteristics(study.selection.table, spec.characteristics, spec)
    if latent and not same_patients(latent.study, study):
        raise InputError("The item-level result is from other patients, items or groups. Give both the same arguments.")
    fit_items = spec.item_level and not (latent and latent.spec.seed == spec.seed)
    steps, notes = 1 + fit_items + (spec.subgroup is not None), []
    if fit_items:
        try:
            latent = analyse_items(study, part_of(progress, 0, steps))
        except InputError as error:
            notes.append(Finding(FindingCode.NO_ITEM_LEVEL, {"why": error.message}))
    if spec.lead_is_unsettled or spec.lead_may_give_way:
        study = replace(study, spec=with_settled_lead(Evidence(study, latent)))
    result = analyse(Evidence(study, latent, progress=part_of(progress, fit_items, steps)), notes)
    if spec.subgroup is None:
        return result
    try:
        return replace(
            result, subgroups=split_study(study, result.anchor_reliability, part_of(progress, steps - 1, steps))
        )
    except InputError as error:
        note = Finding(FindingCode.NO_SUBGROUPS, {"why": error.message})
        return replace(result, findings=by_urgency([note, *result.findings]))
