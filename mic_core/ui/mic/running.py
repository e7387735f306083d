"""Analyse a study: a paper's specs on the open file. Each is run once, and only when its result is asked for."""

from dataclasses import replace

from mic_core.errors import InputError, listed, quoted
from mic_core.mic.details.moved_threshold import with_threshold
from mic_core.mic.result import MicResult
from mic_core.patients.selection import absent_columns
from mic_core.runner import run
from mic_core.several.paper import Combination, Kept, WholePaper, without
from mic_core.several.product import kept_specs, specs_of
from mic_core.several.saved import save_paper
from mic_core.specs.study import StudySpec
from mic_core.tables.reader import read_file
from mic_core.tables.table import Table
from mic_core.ui import state
from mic_core.ui.files.opened import Upload
from mic_core.ui.files.work import reading_for
from mic_core.ui.forms.layout_form import absent_message

Which = Combination | int
"""One of the paper's own results, or the number of a kept one."""


class Analyses:
    """The session holds the results of the paper's present specs, and forgets all others."""

    def __init__(self, upload: Upload, table: Table, paper: WholePaper) -> None:
        self.upload, self.table, self.paper = upload, table, paper
        own, self.copies = state.remember("study specs", (paper, upload.identity), lambda _: self._make_specs())
        self.specs: dict[Which, StudySpec | InputError] = dict([*own.items(), *self.copies.items()])
        self._outcomes: dict[StudySpec, MicResult | InputError] = state.remember(
            "study results", (table.digest, table.name), lambda _: {}
        )
        wanted = [spec for spec in self.specs.values() if isinstance(spec, StudySpec)]
        wanted += [spec.replace(threshold=None) for spec in wanted if spec.threshold is not None]
        for spec in set(self._outcomes).difference(wanted):
            del self._outcomes[spec]

    def _make_specs(self) -> tuple[dict[Combination, StudySpec | InputError], dict[int, StudySpec]]:
        """A kept result may come from an earlier version of the open file."""
        own, digest = specs_of(self.paper, self.table), self.table.digest
        copies = kept_specs(self.paper, [spec for spec in own.values() if isinstance(spec, StudySpec)], self.table)
        return own, {n: spec.replace(reading=reading_for(spec, digest), digest=digest) for n, spec in copies.items()}

    def result(self, which: Which, *, with_own_threshold: bool = True) -> MicResult:
        """Raises InputError if it fails, or needs an answer. Moving a threshold fits nothing again."""
        if isinstance(spec := self.specs[which], InputError):
            raise spec.with_traceback(None)
        result = self._fitted(spec.replace(threshold=None) if spec.threshold is not None else spec)
        self._check_every_answer_is_placed(which, result)
        if spec.threshold is None or not with_own_threshold:
            return result
        if not isinstance(moved := self._outcomes.get(spec), MicResult):
            result.study.selection.scores.check_threshold(spec.threshold, spec.sign)
            moved = self._outcomes[spec] = with_threshold(result, spec.threshold)
        return moved

    def _fitted(self, spec: StudySpec) -> MicResult:
        # The bar's place is taken on every run. Otherwise all that follows would move, which closes an open menu.
        with state.progress_bar("Analysing…") as progress:
            if spec not in self._outcomes:
                try:
                    self._outcomes[spec] = run(spec, self._read_for(spec), progress)
                except InputError as error:
                    self._outcomes[spec] = error
        if isinstance(outcome := self._outcomes[spec], InputError):
            raise outcome.with_traceback(None)
        return outcome

    def _read_for(self, spec: StudySpec) -> Table:
        """Kept results may come from other sheets."""
        table, source, reading = self.table, self.upload.source, reading_for(spec, self.table.digest)
        if source and reading != self.upload.reading:
            table = replace(read_file(source.data, **reading), name=table.name)
        if absent := absent_columns(spec, table):
            raise InputError(absent_message(absent))
        return table

    def _check_every_answer_is_placed(self, which: Which, result: MicResult) -> None:
        """Another visit or another file may have an answer that the user has not seen."""
        owner = self.paper.anchors[which.anchor] if isinstance(which, Combination) else self.paper.kept[which]
        if isinstance(owner, Kept) and owner.spec.digest in ("", self.table.digest):
            return
        if new := without(list(result.study.flow.left_out), owner.left_out):
            raise InputError(f"Neither of its groups has the answer {listed(map(quoted, new), last='or')}.")

    def saved_choices(self) -> str:
        """The text of the file that Load choices takes."""
        return save_paper(self.paper, self.table)
