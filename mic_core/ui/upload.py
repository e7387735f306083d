"""Take a file from the visitor, and keep it in their session. A file that is refused leaves the last one in place."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from mic_core.errors import InputError, SheetChoiceError, ShortRowsError, quoted
from mic_core.examples import Example
from mic_core.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MEGABYTE
from mic_core.tables.reader import EXTENSIONS, read_file
from mic_core.tables.table import Table
from mic_core.ui import show, state
from mic_core.words.numbers import count_of

_HELP = (
    f"CSV, Excel, OpenDocument, SPSS, Stata or SAS, or a zip of one. Up to {MAX_BYTES // MEGABYTE} MB, {MAX_ROWS:,} "
    f"rows and {MAX_COLUMNS:,} columns. The file stays in the dashboard's memory, where only you can see it."
)


@dataclass
class Source:
    name: str
    data: bytes = field(repr=False)
    options: dict[str, Any] = field(default_factory=dict)
    about: str = ""
    choices: dict[str, Any] = field(default_factory=dict)
    """An example's answers to the page's questions."""


@dataclass
class Layout:
    """A set of columns, and what the user has said about their values."""

    columns: set[str]
    missing: dict[str, list[Any]]
    real: dict[str, list[Any]] = field(default_factory=dict)

    def fits(self, columns: set[str]) -> bool:
        """A corrected file may gain a few columns, or lose a few. One with other columns is another study."""
        fewer, more = sorted((self.columns, columns), key=len)
        return fewer <= more and len(fewer) >= 0.7 * len(more)


@dataclass
class Upload:
    """One place where a page takes a file."""

    slot: str
    source: Source | None = None
    opened: Table | None = None
    pending: Source | None = None
    refusal: InputError | None = None
    generation: int = 0
    """Which of `layouts` is open. Each has its own choices."""
    layouts: list[Layout] = field(default_factory=list)
    uploader: int = 0

    @property
    def table(self) -> Table | None:
        """None while a workbook waits for its sheet, so that the last file's results do not pass for the new one's."""
        return None if isinstance(self.refusal, SheetChoiceError) else self.opened

    @property
    def missing(self) -> dict[str, list[Any]]:
        return self.layouts[self.generation].missing

    @property
    def real(self) -> dict[str, list[Any]]:
        return self.layouts[self.generation].real

    def key(self, name: str) -> str:
        return f"{self.slot} {self.generation} {name}"

    @property
    def choices(self) -> dict[str, Any]:
        return self.source.choices if self.source else {}

    @property
    def reading(self) -> dict[str, Any]:
        return self.source.options if self.source else {}

    @property
    def identity(self) -> tuple[Any, ...]:
        return self.table and self.table.digest, self.reading

    def offer(self, source: Source) -> None:
        self.pending, self.refusal = source, None

    def read_again(self, source: Source | None, **options: Any) -> None:
        if source:
            changed = {name: value for name, value in (source.options | options).items() if value is not None}
            self.offer(replace(source, options=changed))

    def open_example(self, example: Example) -> None:
        self.close()
        self.offer(Source(example.file_name, example.data, about=example.about, choices=example.choices))

    def close(self) -> None:
        self.source = self.opened = self.pending = self.refusal = None
        self._retire_layouts()
        self.uploader += 1
        state.forget_results()

    def read_pending(self) -> None:
        if self.pending is None or self.refusal:
            return
        source = self.pending
        try:
            table = read_file(source.data, **source.options)
        except InputError as error:
            self.refusal = error.with_traceback(None)
            return
        if self.source and self.source.about != source.about:
            self._retire_layouts()
        columns = set(table.frame.columns)
        self.generation = next((i for i, layout in enumerate(self.layouts) if layout.fits(columns)), len(self.layouts))
        if self.generation == len(self.layouts):
            self.layouts.append(Layout(columns, dict(source.choices.get("missing", {}))))
        self.source, self.opened, self.pending = source, replace(table, name=source.name), None

    def _retire_layouts(self) -> None:
        """No later file inherits the choices made for an example or a closed file."""
        self.layouts = [Layout(set(), {}) for _ in self.layouts]


def get_upload(slot: str) -> Upload:
    return st.session_state.setdefault(f"upload {slot}", Upload(slot))


def pick_file(slot: str, label: str, examples: Sequence[Example] = (), **options: Any) -> Upload:
    """Show an uploader with its examples. `options` go to the reader."""
    upload = get_upload(slot)
    key = f"{slot} uploader {upload.uploader}"

    def received() -> None:
        if file := st.session_state[key]:
            upload.offer(Source(file.name, file.getvalue(), options))
        else:
            upload.pending = upload.refusal = None

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.file_uploader(label, EXTENSIONS, key=key, help=_HELP, on_change=received)
        if examples:
            with st.container(width="content", gap="xsmall"):
                for example in examples:
                    st.button(
                        example.title, help=example.about, on_click=upload.open_example, args=(example,), width=180
                    )
    with st.spinner("Reading the file…"):
        upload.read_pending()
    with st.container():
        _show_refusal(upload)
        _show_status(upload)
    return upload


def _show_refusal(upload: Upload) -> None:
    source, error = upload.pending, upload.refusal
    if source is None or error is None:
        return
    if isinstance(error, SheetChoiceError):
        _choose_sheet(upload, source, error.sheets, None, "Several sheets hold data. Which one is it?")
        return
    kept = " The previous file is still open." if upload.table else ""
    st.error(show.message(f"{quoted(source.name)} was not opened. {error.message}{kept}"))
    if isinstance(error, ShortRowsError):
        st.button(
            "Only empty cells at the end are left out",
            key=f"{upload.slot} pad",
            help="Read the file, and treat the cells that a row lacks at its end as gaps.",
            on_click=lambda: upload.read_again(source, pad_short_rows=True),
        )


def _choose_sheet(upload: Upload, source: Source, sheets: Sequence[str], current: str | None, label: str) -> None:
    key = f"{upload.slot} sheet {id(source)}"
    st.selectbox(
        label,
        sheets,
        None if current is None else sheets.index(current),
        key=key,
        help="The sheet with a row for each person.",
        on_change=lambda: upload.read_again(source, sheet=st.session_state[key]),
        width=360,
    )


def _show_status(upload: Upload) -> None:
    table, source = upload.table, upload.source
    if table is None or source is None:
        return
    size = f"{count_of(len(table.frame), 'row')}, {count_of(table.frame.shape[1], 'column')}"
    with st.container(horizontal=True, vertical_alignment="center"):
        show.caption(f"Open: {quoted(table.name)}, {size}. {' '.join([source.about, *table.notes])}")
        st.button(
            "Close file", key=f"{upload.slot} close", help="Forget this file.", on_click=upload.close, type="tertiary"
        )
    if len(table.sheets) > 1 and upload.pending is None:
        _choose_sheet(upload, source, table.sheets, table.sheet, "Sheet")
