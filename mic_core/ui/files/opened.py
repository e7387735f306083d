"""A visitor's file and the choices made for it. A file that is refused leaves the last one in place."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from mic_core.errors import InputError, Remedy, listed, quoted
from mic_core.examples import Example
from mic_core.patients.selection import absent_columns
from mic_core.specs.base import Spec
from mic_core.specs.frozen import thaw
from mic_core.specs.reshaping import Reshaping
from mic_core.tables.fingerprint import Fingerprint
from mic_core.tables.options import ROW_OPTIONS
from mic_core.tables.questions import SheetChoiceError
from mic_core.tables.reader import read_file
from mic_core.tables.table import Table
from mic_core.ui import state
from mic_core.ui.forms.draft import Draft

_STILL_WAITING = "The choices that you loaded are for other columns, and wait for their own file."
_SAVED, _COMPLETE = "saved", "complete"
"""Names of choices that a battery's draft holds in the place of a spec."""


@dataclass
class OpenFile:
    name: str
    data: bytes = field(repr=False)
    options: dict[str, Any] = field(default_factory=dict)
    about: str = ""
    """Only an example has this."""
    spec: Spec | None = None
    """An example's settings."""
    kept: Sequence[Spec] = ()
    """Those of each of its results, if it has several."""
    inherited: dict[str, Any] = field(default_factory=dict)
    """Options of the file before it, which apply if this is the same study."""
    is_correction: bool | None = None
    """The user's answer, if the file has the columns of an earlier one and mostly other rows."""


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
    """One place where a page takes a file."""

    slot: str
    source: OpenFile | None = None
    opened: Table | None = None
    pending: OpenFile | None = None
    refusal: InputError | None = None
    drafts: list[Draft] = field(default_factory=lambda: [Draft()])
    """One for each study of the user's own, with the latest last."""
    example_draft: Draft | None = None
    shelved: OpenFile | None = None
    """The user's own file, while an example is open."""
    note: str = ""
    """What became of the choices when the file was opened, or they were loaded."""
    waiting: Mapping[str, Any] = field(default_factory=dict)
    """What a loaded battery spec says about its file, until one that fits is opened. Then it is that draft's."""
    replaced: Draft | None = None
    """The choices that a reopened result or a loaded file took the place of."""
    uploader: int = 0

    @property
    def table(self) -> Table | None:
        """None while a new file waits for an answer, so that the last file's results do not pass for its own."""
        return None if self.refusal and self.refusal.remedies else self.opened

    @property
    def draft(self) -> Draft:
        return self.example_draft or self.drafts[-1]

    @property
    def missing(self) -> dict[str, list[Any]]:
        return self.draft.current("missing").get() or {}

    @property
    def real(self) -> dict[str, list[Any]]:
        return self.draft.current("real").get() or {}

    @property
    def reading(self) -> dict[str, Any]:
        return self.source.options if self.source else {}

    @property
    def identity(self) -> tuple[Any, ...]:
        return self.table and self.table.digest, self.reading

    @property
    def rows_key(self) -> str:
        """Tells the open rows from those of another file, version or sheet."""
        return _rows_key(self.table.digest if self.table else "", self.reading)

    @property
    def saved(self) -> Mapping[str, Any]:
        """What a loaded battery spec says about this study. Its form starts from that."""
        return self.draft.choice(_SAVED).get() or {}

    @property
    def saved_for_rows(self) -> Mapping[str, Any]:
        """The same, if it was saved with these very rows. Its visits and most of its answers hold for no others."""
        saved_with = _rows_key(self.saved.get("digest", ""), self.saved.get("reading", {}))
        return self.saved if saved_with == self.rows_key else {}

    def mark_complete(self) -> None:
        """For a form without a spec of its own: its choices pass to a file with other rows only if the user says so."""
        self.draft.choice(_COMPLETE).set(True)

    def key(self, name: str) -> str:
        return self.draft.key(name)

    def offer(self, source: OpenFile) -> None:
        self.pending, self.refusal = source, None

    def receive(self, name: str, data: bytes, options: Mapping[str, Any]) -> None:
        """Take a file of the user's own. It may be a corrected one, or the one that loaded choices wait for."""
        draft = self.drafts[-1]
        digest = hashlib.sha256(data).hexdigest()
        seen = [other for other in self.drafts if other.digest == digest]
        if draft.spec is not None and not draft.columns:
            inherited = reading_for(draft.spec, digest)
        elif self.waiting:
            inherited = self._waiting_reading(digest)
        else:
            inherited = seen[-1].reading if seen else _lasting(draft.reading)
        # The page's own options are no answers of the user's.
        inherited = {option: value for option, value in inherited.items() if option not in options}
        self.offer(OpenFile(name, data, dict(options), inherited=inherited))

    def read_again(self, source: OpenFile | None, options: Mapping[str, Any]) -> None:
        if source:
            given = {name: value for name, value in options.items() if value is not None}
            self.offer(replace(source, options=given, inherited={}))

    def read_sheet(self, source: OpenFile, sheet: str) -> None:
        self.read_again(source, _lasting(source.options) | {"sheet": sheet})

    def open_example(self, example: Example) -> None:
        self.open_sample(OpenFile(example.file_name, example.data, {}, example.about, example.spec, example.several))

    def open_sample(self, source: OpenFile) -> None:
        """Open synthetic data, with its `about` and `spec`. The user's own file and choices wait for `go_back`."""
        own = self.shelved if self.example_draft else self.pending if self.table is None else self.source
        self.close()
        self.shelved, self.example_draft = own, Draft(source.spec, kept=list(source.kept), listing=bool(source.kept))
        waiting = self.drafts[-1]
        if waiting.spec is not None and not waiting.columns:
            if absent_columns(waiting.spec, read_file(source.data, **source.options)):
                self.note = _STILL_WAITING
            else:
                self.example_draft, self.note = Draft(waiting.spec, kept=list(waiting.kept)), "Your choices are loaded."
                self.example_draft.listing = waiting.listing
        self.offer(source)

    def go_back(self) -> None:
        own = self.shelved
        self.close()
        if own:
            self.offer(own)

    def close(self) -> None:
        """Drop the data, and empty the uploader."""
        self.drop_data()
        self.uploader += 1

    def drop_data(self) -> None:
        """The results go too. The choices stay, for a corrected file."""
        self.source = self.opened = self.pending = self.refusal = self.shelved = self.example_draft = None
        self.note, self.replaced = "", None
        state.forget_results()

    def forget_choices(self) -> None:
        self.drafts, self.waiting, self.note = [Draft()], {}, ""

    def load(self, specs: Sequence[Spec], *, as_list: bool = False) -> None:
        """The first spec fills the form. Those of a list also join the kept results."""
        kept = list(dict.fromkeys([*self.draft.kept, *(specs if as_list else [])]))
        source = self.source if self.table else self.pending
        if self.example_draft and self.table and absent_columns(specs[0], self.table):
            self.go_back()
            self.load(specs, as_list=as_list)
            return
        self.reopen(specs[0], kept)
        self.draft.listing = as_list
        self.draft.columns = frozenset()
        self.note = "Your choices are loaded." if source else "Your choices are loaded. Now upload the data."
        if source:
            self.read_again(source, reading_for(specs[0], hashlib.sha256(source.data).hexdigest()))

    def start_from(self, saved: Mapping[str, Any]) -> None:
        """Begin the form afresh from a battery spec's choices, for the open file or the next one that they fit."""
        self.waiting = thaw(saved)
        if source := self.source if self.table else self.pending:
            digest = hashlib.sha256(source.data).hexdigest()
            options = {} if digest == saved.get("digest") else source.options
            self.offer(replace(source, options=options, inherited=self._waiting_reading(digest), is_correction=None))

    def _waiting_reading(self, digest: str) -> dict[str, Any]:
        reading = self.waiting.get("reading", {})
        return dict(reading) if digest == self.waiting.get("digest") else _lasting(reading)

    def reopen(self, spec: Spec, kept: list[Any]) -> None:
        """Fill the form from a spec. `undo_replacing` brings back what it held."""
        before = self.draft
        if before.columns or before.spec is not None:
            self.replaced = before
        self._use(
            Draft(
                spec, before.columns, kept, fingerprint=before.fingerprint, digest=before.digest, reading=before.reading
            )
        )
        self.note = ""
        if self.opened and (reading := reading_for(spec, self.opened.digest)) != self.reading:
            self.read_again(self.source, reading)

    def undo_replacing(self) -> None:
        if self.replaced:
            draft, self.replaced, self.note = self.replaced, None, ""
            draft.kept, draft.listing, draft.adding = self.draft.kept, False, None
            self._use(draft)
            if draft.reading != self.reading:
                self.read_again(self.source, draft.reading)

    def _use(self, draft: Draft) -> None:
        if self.example_draft:
            self.example_draft = draft
        else:
            self.drafts[-1] = draft

    def read_pending(self) -> None:
        if self.pending is None or self.refusal:
            return
        try:
            source, table = self._read(self.pending)
            if _saved_fits(self.waiting, table):
                self._take_waiting(table, is_example=bool(source.about))
            elif not source.about:
                self._choose_draft(table, source.is_correction)
            if not source.about:
                self.example_draft = self.shelved = None
        except InputError as error:
            self.refusal = error.with_traceback(None)
            return
        if self.waiting and not _saved_fits(self.waiting, table):
            self.note = _STILL_WAITING
        self.draft.reading = source.options
        self.source, self.opened, self.pending = source, replace(table, name=source.name), None

    def _read(self, source: OpenFile) -> tuple[OpenFile, Table]:
        if source.inherited and source.is_correction is not False:
            same_way = replace(source, options=source.options | source.inherited, inherited={})
            try:
                table = read_file(source.data, **same_way.options)
            except InputError as error:
                if error.remedies and "sheet" in source.inherited and not isinstance(error, SheetChoiceError):
                    # The sheet is there, and raises a question of its own.
                    source = self.pending = replace(same_way, options={"sheet": source.inherited["sheet"]})
            else:
                if self._is_expected(table):
                    return same_way, table
        return source, read_file(source.data, **source.options)

    def _is_expected(self, table: Table) -> bool:
        """Whether it fits the choices that its reading options were taken from."""
        if self.waiting:
            return _saved_fits(self.waiting, table)
        return not self.drafts[-1].columns or _fits(self.drafts[-1], table)

    def _take_waiting(self, table: Table, *, is_example: bool) -> None:
        """An example borrows the loaded choices, which go on waiting for a file of the user's own."""
        draft = Draft()
        draft.choice(_SAVED).set(self.waiting)
        self.note = "Your choices are loaded."
        if is_example:
            self.example_draft = draft
            return
        _belongs_to(draft, table)
        self.drafts.append(draft)
        self.waiting = {}

    def _choose_draft(self, table: Table, is_correction: bool | None) -> None:
        latest = self.drafts[-1]
        if latest.spec is not None and not latest.columns:
            self.note = _loading_note(latest.spec, table)
            # Choices that do not fit this file go on waiting for theirs.
            if not absent_columns(latest.spec, table):
                _belongs_to(latest, table)
            return
        draft = self._earlier_draft(table, is_correction) or Draft()
        corrected = draft.spec is not None and draft.spec.digest != table.digest
        self.note = "Your choices were kept for this file." if corrected else ""
        if latest.digest == table.digest:
            # Kept results can come from several sheets of one workbook.
            draft.kept = latest.kept
        else:
            self.replaced = None
            draft.answered = [answered for answered in draft.answered if "reading" not in answered.before]
        _belongs_to(draft, table)
        self.drafts = [*(other for other in self.drafts if other is not draft), draft]

    def _earlier_draft(self, table: Table, is_correction: bool | None) -> Draft | None:
        """The choices of an earlier version of this study. Raises the question if that is in doubt."""
        fitting = [draft for draft in reversed(self.drafts) if _fits(draft, table)]
        for draft in fitting:
            if draft.digest == table.digest or (draft.fingerprint and draft.fingerprint.matches(table.frame)):
                return draft
        if not fitting or is_correction is False:
            return None
        has_answers = _has_answers(fitting[0]) or (self.pending and self.pending.inherited)
        if is_correction is None and has_answers:
            raise SameStudyQuestion
        return fitting[0]


def get_upload(slot: str) -> Upload:
    return st.session_state.setdefault(f"upload {slot}", Upload(slot))


def reading_for(spec: Spec, digest: str) -> dict[str, Any]:
    """How to read the file with this digest for a spec, which may have been made for another."""
    return thaw(spec.reading) if spec.digest in (digest, "") else _lasting(thaw(spec.reading))


def _lasting(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that hold for a corrected file.

    An old last row would cut off its new patients, and it may have other formulas that were never calculated.
    """
    return {name: value for name, value in options.items() if name not in (*ROW_OPTIONS, "skip_uncalculated")}


def _belongs_to(draft: Draft, table: Table) -> None:
    draft.columns, draft.digest = frozenset(table.frame.columns), table.digest
    draft.fingerprint = Fingerprint.of(table.frame)


def _fits(draft: Draft, table: Table) -> bool:
    """A corrected file may gain, lose or rename a few columns. One with other columns is another study."""
    columns = frozenset(table.frame.columns)
    mostly = 2 * len(draft.columns & columns) > max(len(draft.columns), len(columns))
    return mostly or (draft.spec is not None and not absent_columns(draft.spec, table))


def _saved_fits(saved: Mapping[str, Any], table: Table) -> bool:
    """Whether a battery spec's choices are for a file like this one. It may lack some of their tests."""
    if not saved:
        return False
    if reshaping := saved.get("reshaping"):
        return all(name in table.frame.columns for name in Reshaping(**reshaping).key_columns)
    return any(columns[0] in table.frame.columns for columns in saved["columns"].values())


def _has_answers(draft: Draft) -> bool:
    is_battery = draft.choice(_SAVED).get() or draft.choice(_COMPLETE).get()
    return draft.spec is not None or bool(draft.answered or is_battery)


def _rows_key(digest: str, reading: Mapping[str, Any]) -> str:
    return state.key_for(digest, [thaw(reading.get(name)) for name in ("sheet", *sorted(ROW_OPTIONS))])


def _loading_note(spec: Spec, table: Table) -> str:
    said = ["Your choices are loaded."]
    if spec.digest:
        said.append(f"This is {'the' if spec.digest == table.digest else 'not the'} file that they were saved with.")
    if set(ROW_OPTIONS).intersection(spec.reading).difference(reading_for(spec, table.digest)):
        said.append("The rows that you had marked in that file are not marked in this one.")
    if absent := absent_columns(spec, table):
        said.append(f"It lacks {listed(map(quoted, absent), most=10)}.")
    return " ".join(said)
