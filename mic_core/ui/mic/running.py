"""Analyse a study: run specs on the open file, each once."""

from dataclasses import replace
from typing import Any

from mic_core.errors import InputError
from mic_core.mic.items.latent import LatentResult
from mic_core.mic.pipeline import run_study
from mic_core.mic.result import MicResult
from mic_core.patients.selection import absent_columns
from mic_core.specs.base import Spec
from mic_core.specs.study import StudySpec
from mic_core.tables.reader import read_file
from mic_core.tables.table import Table
from mic_core.types import Progress
from mic_core.ui import state
from mic_core.ui.files.opened import Upload, reading_for
from mic_core.ui.forms.layout_form import absent_message

# The item models take seconds, and none of these fields bears on them. Any other field has them fitted again.
_BESIDE_THE_ITEMS = (
    *("instrument", "unit", "labels", "lead", "minimal", "no_change", "score_reliability", "anchor_reliability"),
    *("subgroup", "leave_out", "reference", "n_resamples"),
)


def for_file(spec: Spec, table: Table) -> Spec:
    """The spec as it applies to the open file. It may have been kept from an earlier version of that file."""
    return spec.replace(reading=reading_for(spec, table.digest), digest=table.digest)


def result_of(upload: Upload, table: Table, spec: Spec, doing: str = "Analysing…") -> MicResult:
    """The session holds the results of this spec and of the kept ones, so that keeping and reopening are instant."""
    spec = for_file(spec, table)
    outcomes: dict[Spec, MicResult | InputError] = state.remember(
        "study results", (table.digest, table.name), lambda _: {}
    )
    if spec not in outcomes:
        for other in set(outcomes).difference(for_file(kept, table) for kept in upload.draft.kept):
            del outcomes[other]
        with state.progress_bar(doing) as progress:
            try:
                outcomes[spec] = _run(spec, _read_for(upload, table, spec), progress)
            except InputError as error:
                outcomes[spec] = error
    if isinstance(outcome := outcomes[spec], InputError):
        raise outcome.with_traceback(None)
    return outcome


def _run(spec: Any, table: Table, progress: Progress) -> MicResult:
    """As `run`, but with the last item models if they still apply."""
    if not spec.item_level:
        return run_study(spec, table, progress)
    bare = spec.replace(**{name: getattr(StudySpec, name) for name in _BESIDE_THE_ITEMS})
    held: dict[str, LatentResult | None] = state.remember("item models", bare, lambda _: {"latent": None})
    result = run_study(spec, table, progress, held["latent"])
    held["latent"] = result.latent
    return result


def _read_for(upload: Upload, table: Table, spec: Spec) -> Table:
    """Kept results may come from several sheets."""
    reading = reading_for(spec, table.digest)
    if upload.source and reading != upload.reading:
        table = replace(read_file(upload.source.data, **reading), name=table.name)
    if absent := absent_columns(spec, table):
        raise InputError(absent_message(absent))
    return table
