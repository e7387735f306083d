"""Analyse a study: run specs on the open file, each once."""

from mic_core.errors import InputError
from mic_core.mic.result import MicResult
from mic_core.run import run
from mic_core.specs.base import Spec
from mic_core.tables.reader import read_file
from mic_core.tables.table import Table
from mic_core.ui import state
from mic_core.ui.layout_form import absent_message
from mic_core.ui.opened import Upload, absent_columns, reading_for


def for_file(spec: Spec, table: Table) -> Spec:
    """A kept spec may have been made for an earlier version of the file."""
    return spec.replace(reading=reading_for(spec, table.digest), digest=table.digest)


def result_of(upload: Upload, table: Table, spec: Spec, doing: str = "Analysing…") -> MicResult:
    """The session holds the results of this spec and of the kept ones, so that keeping and reopening are instant."""
    spec = for_file(spec, table)
    outcomes: dict[Spec, MicResult | InputError] = state.remember("study results", table.digest, lambda _: {})
    if spec not in outcomes:
        for other in set(outcomes).difference(for_file(kept, table) for kept in upload.draft.kept):
            del outcomes[other]
        with state.progress_bar(doing) as progress:
            try:
                outcomes[spec] = run(spec, _read_for(upload, table, spec), progress)
            except InputError as error:
                outcomes[spec] = error
    if isinstance(outcome := outcomes[spec], InputError):
        raise outcome.with_traceback(None)
    return outcome


def _read_for(upload: Upload, table: Table, spec: Spec) -> Table:
    """Kept results may come from several sheets."""
    reading = reading_for(spec, table.digest)
    if upload.source and reading != upload.reading:
        table = read_file(upload.source.data, **reading)
    if absent := absent_columns(spec, table):
        raise InputError(absent_message(absent))
    return table
