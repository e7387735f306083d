"""Analyse a study: run specs on the open file, each once."""

from dataclasses import replace

from mic_core.errors import InputError
from mic_core.mic.details.moved_threshold import with_threshold
from mic_core.mic.result import MicResult
from mic_core.patients.selection import absent_columns
from mic_core.runner import run
from mic_core.specs.base import Spec
from mic_core.specs.study import StudySpec
from mic_core.tables.reader import read_file
from mic_core.tables.table import Table
from mic_core.ui import state
from mic_core.ui.files.opened import Upload, reading_for
from mic_core.ui.forms.layout_form import absent_message


def for_file(spec: Spec, table: Table) -> Spec:
    """The spec as it applies to the open file. It may have been kept from an earlier version of that file."""
    return spec.replace(reading=reading_for(spec, table.digest), digest=table.digest)


def result_of(upload: Upload, table: Table, spec: Spec) -> MicResult:
    """The session holds the results of this spec and of the kept ones, so that keeping and reopening are instant.

    A study is fitted without its threshold, so that moving that fits nothing.
    """
    spec = for_file(spec, table)
    assert isinstance(spec, StudySpec)
    fitted = spec.replace(threshold=None)
    outcomes: dict[Spec, MicResult | InputError] = state.remember(
        "study results", (table.digest, table.name), lambda _: {}
    )
    # The bar's place is taken on every run. Otherwise all that follows would move, which closes an open menu.
    with state.progress_bar("Analysing…") as progress:
        if spec not in outcomes:
            wanted = [spec, *(for_file(kept, table) for kept in upload.draft.kept)]
            for other in set(outcomes).difference(wanted, (each.replace(threshold=None) for each in wanted)):
                del outcomes[other]
        if fitted not in outcomes:
            try:
                outcomes[fitted] = run(fitted, _read_for(upload, table, fitted), progress)
            except InputError as error:
                outcomes[fitted] = error
    if isinstance(outcome := outcomes[fitted], InputError):
        raise outcome.with_traceback(None)
    # Choices of format version 1 are asked for next with their settled method.
    outcomes.setdefault(outcome.spec, outcome)
    if spec not in outcomes:
        outcomes[spec] = with_threshold(outcome, spec.threshold)
    result = outcomes[spec]
    assert isinstance(result, MicResult)
    return result


def _read_for(upload: Upload, table: Table, spec: Spec) -> Table:
    """Kept results may come from several sheets."""
    reading = reading_for(spec, table.digest)
    if upload.source and reading != upload.reading:
        table = replace(read_file(upload.source.data, **reading), name=table.name)
    if absent := absent_columns(spec, table):
        raise InputError(absent_message(absent))
    return table
