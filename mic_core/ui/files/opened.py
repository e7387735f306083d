"""A place where a page takes a file, and which work goes with that file. docs/design.md draws its states."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from mic_core.errors import InputError, Remedy
from mic_core.examples import Example
from mic_core.specs.base import Spec
from mic_core.specs.battery import ScoreFile
from mic_core.tables.questions import SheetChoiceError
from mic_core.tables.reader import read_file
from mic_core.tables.table import Table
from mic_core.ui import state
from mic_core.ui.files.work import Loaded, Work, lasting, reading_for
from mic_core.ui.forms.draft import Draft


@dataclass(frozen=True)
class OpenFile:
    """A file's content, and how to read it."""

    name: str
    data: bytes = field(repr=False)
    options: dict[str, Any] = field(default_factory=dict)
    about: str = ""
    """Only an example has this."""
    specs: Sequence[Spec] = ()
    """An example's settings, for each of its results."""
    inherited: dict[str, Any] = field(default_factory=dict)
    """Options of earlier or loaded choices, which apply if the file is the one that those are for."""
    is_correction: bool | None = None
    """The user's answer, if the file has the columns of an earlier one and mostly other rows."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def read_with(self, options: Mapping[str, Any]) -> "OpenFile":
        """The same file with only these options. None takes an option away."""
        given = {name: value for name, value in options.items() if value is not None}
        return replace(self, options=given, inherited={})


@dataclass(frozen=True, eq=False)
class Opened:
    """A file that was read, and the work that goes with it."""

    source: OpenFile
    table: Table
    work: Work


class SameStudyQuestion(InputError):
    """Whether a file is a corrected version of an earlier one. Its remedies hold the answer as `is_correction`."""

    def __init__(self) -> None:
        super().__init__(
            "It has the columns of the file before it, but most of its rows differ. Is it the same study?",
            remedies=[
                Remedy("It is another study", "Start afresh. Nothing is taken over.", {"is_correction": False}),
                Remedy("It is the same study, corrected", "Keep all choices and answers.", {"is_correction": True}),
            ],
        )


@dataclass
class Upload:
    """It is empty, or shows the user's `own` file, or an `example` in front of that.

    In each of the three, a new file can be `pending`, and loaded choices can be `waiting`.
    """

    slot: str
    own: Opened | None = None
    example: Opened | None = None
    pending: OpenFile | None = None
    """A file that is not open yet. It is read on the next run, unless it has a `refusal`."""
    refusal: InputError | None = None
    waiting: Loaded | None = None
    """Loaded choices that no file of the user's own has taken yet."""
    works: list[Work] = field(default_factory=lambda: [Work()])
    """One for each study of the user's own, with the latest last."""
    uploader: int = 0
    """A new number empties the widget."""

    @property
    def shown(self) -> Opened | None:
        """None while a new file waits for an answer, so that the last file's results do not pass for its own."""
        if self.refusal and self.refusal.remedies:
            return None
        return self.example or self.own

    @property
    def source(self) -> OpenFile | None:
        return self.shown.source if self.shown else None

    @property
    def table(self) -> Table | None:
        return self.shown.table if self.shown else None

    @property
    def reading(self) -> dict[str, Any]:
        return self.source.options if self.source else {}

    @property
    def identity(self) -> tuple[Any, ...]:
        """Differs whenever the table does."""
        return self.table and self.table.digest, self.reading

    @property
    def work(self) -> Work:
        return self.example.work if self.example else self.works[-1]

    @property
    def draft(self) -> Draft:
        return self.work.draft

    def offer(self, source: OpenFile) -> None:
        """Make this the pending file."""
        self.pending, self.refusal = source, None

    def receive(self, name: str, data: bytes, options: Mapping[str, Any]) -> None:
        """Offer a file of the user's own, with the page's `options`. It may be one that there are choices for."""
        source = OpenFile(name, data, dict(options))
        if known := self._work_on(source.digest):
            self.offer(source.read_with(known.file.reading | source.options))
        else:
            reading = lasting(self.works[-1].file.reading)
            inherited = {option: value for option, value in reading.items() if option not in options}
            self.offer(replace(source, inherited=inherited))
        self._offer_to_waiting(self.pending)

    def read_again(self, source: OpenFile | None, options: Mapping[str, Any]) -> None:
        """Offer the same file with other options."""
        if source:
            self.offer(source.read_with(options))

    def open_example(self, example: Example) -> None:
        """Offer one of the bundled examples."""
        specs = example.several or ([example.spec] if example.spec else [])
        self.open_sample(OpenFile(example.file_name, example.data, about=example.about, specs=specs))

    def open_sample(self, source: OpenFile) -> None:
        """Offer synthetic data, which have an `about`. The user's own file and work stay behind them."""
        self.go_back()
        self.offer(source)

    def go_back(self, example: Opened | None = None) -> None:
        """Show the user's own file again, or an `example` that was open before."""
        if example is not self.example:
            state.forget_results()
        self.example, self.pending, self.refusal = example, None, None
        self.uploader += 1
        self._offer_to_waiting(self.source)

    def close(self, *, empty_uploader: bool = True) -> None:
        """Forget the data and the results. The work stays, for a corrected file."""
        self.own = self.example = self.pending = self.refusal = None
        state.forget_results()
        if empty_uploader:
            self.uploader += 1

    def forget_choices(self) -> None:
        """Start afresh. No file may be open."""
        self.works, self.waiting = [Work()], None

    def load(self, specs: Sequence[Spec | ScoreFile], parts: Any = None) -> None:
        """The choices wait for a file with their columns. The open file is offered to them first."""
        self.waiting = Loaded(tuple(specs), parts)
        self._offer_to_waiting(self.source or self.pending)

    def _offer_to_waiting(self, source: OpenFile | None) -> None:
        """Try the file as the waiting choices would read it."""
        if source and self.waiting:
            spec = self.waiting.specs[0]
            inherited = reading_for(spec, source.digest)
            if spec.digest in (source.digest, ""):
                # They say all about how this file is read, so its other options are taken away.
                inherited = dict.fromkeys(source.options) | inherited
            self.offer(replace(source, inherited=inherited, is_correction=None))

    def use_waiting(self) -> None:
        """Give the waiting choices to the open file, although it lacks some of their columns."""
        if self.shown and self.waiting:
            source, table = self.shown.source, self.shown.table
            self._open(source, table, self._loaded_work(self.waiting, source))

    def undo_loading(self) -> None:
        """Bring back the work that Load choices replaced, and read the file as it did."""
        if earlier := self.work.replaced:
            if self.example:
                self.example = replace(self.example, work=earlier)
            else:
                self.works[-1] = earlier
            self.waiting = None
            self.read_again(self.source, earlier.file.reading)

    def read_pending(self) -> None:
        """Open the pending file, or note its refusal. A file that is refused leaves the last one in place."""
        if self.pending is None or self.refusal:
            return
        try:
            source, table = self._read(self.pending)
            work = self._work_for(source, table)
        except InputError as error:
            self.refusal = error.with_traceback(None)
        else:
            self._open(source, replace(table, name=source.name), work)

    def _open(self, source: OpenFile, table: Table, work: Work) -> None:
        """An example only borrows loaded choices. They go on waiting for a file of the user's own."""
        work.move_to(table, source.options)
        self.pending = self.refusal = None
        if source.about:
            self.example = Opened(source, table, work)
            return
        self.own, self.example = Opened(source, table, work), None
        self.works = [*(other for other in self.works if other not in (work, work.replaced)), work]
        if work.loaded is self.waiting:
            self.waiting = None

    def _read(self, source: OpenFile) -> tuple[OpenFile, Table]:
        """Read it with its inherited options, if that gives the columns that those were chosen for."""
        if source.inherited and source.is_correction is not False:
            same_way = source.read_with(source.options | source.inherited)
            try:
                table = read_file(source.data, **same_way.options)
            except InputError as error:
                if error.remedies and source.inherited.get("sheet") and not isinstance(error, SheetChoiceError):
                    # The sheet is there, and raises a question of its own.
                    source = self.pending = replace(same_way, options={"sheet": source.inherited["sheet"]})
            else:
                latest = self.works[-1]
                is_expected = not self.waiting.lacking(table) if self.waiting else latest.has_columns_of(table)
                if is_expected:
                    return same_way, table
        return source, read_file(source.data, **source.options)

    def _work_for(self, source: OpenFile, table: Table) -> Work:
        """The waiting choices, the work on an earlier version of the file, or a new one. Asks if that is in doubt."""
        is_borrowed = source.about and self.work.loaded is self.waiting
        if self.waiting and not is_borrowed and not self.waiting.lacking(table):
            return self._loaded_work(self.waiting, source)
        if source.about:
            if self.example:
                return self.example.work
            return Work.starting_from(Loaded(tuple(source.specs))) if source.specs else Work()

        alike = [work for work in reversed(self.works) if work.has_columns_of(table)]
        if same := next((work for work in alike if work.has_rows_of(table)), None):
            return same
        if alike and source.is_correction is not False:
            would_inherit = alike[0].has_choices or (self.pending and self.pending.inherited)
            if would_inherit and source.is_correction is None:
                raise SameStudyQuestion
            return alike[0]
        other_sheet = self._work_on(table.digest)
        return Work(earlier_paper=other_sheet.paper if other_sheet else None)

    def _loaded_work(self, loaded: Loaded, source: OpenFile) -> Work:
        work = Work.starting_from(loaded)
        if not source.about:
            work.replaced = self._work_on(source.digest)
        elif self.example:
            work.replaced = self.example.work
        return work

    def _work_on(self, digest: str) -> Work | None:
        """The user's latest work on this very file."""
        return next((work for work in reversed(self.works) if work.file.digest == digest), None)


def get_upload(slot: str) -> Upload:
    """This visitor's upload of that name."""
    return st.session_state.setdefault(f"upload {slot}", Upload(slot))
