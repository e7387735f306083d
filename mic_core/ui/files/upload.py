"""The widgets that take a file, an example or saved choices from the visitor."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mic_core.errors import InputError, Remedy, listed, plain, quoted
from mic_core.examples import Example, bundled_name
from mic_core.reports.numbers import count_of
from mic_core.reports.render.script import SCRIPT_NAME, script
from mic_core.specs.base import Spec
from mic_core.specs.frozen import thaw
from mic_core.specs.saving import AnySpec, load_specs
from mic_core.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MEGABYTE
from mic_core.tables.options import ROW_OPTIONS
from mic_core.tables.questions import SheetChoiceError
from mic_core.tables.reader import EXTENSIONS
from mic_core.tables.sheets import SheetList
from mic_core.tables.table import Table
from mic_core.ui import downloads, faults, show
from mic_core.ui.files import reading
from mic_core.ui.files.opened import OpenFile, SameStudyQuestion, Upload, get_upload
from mic_core.ui.files.work import Loaded, lasting, reading_for
from mic_core.ui.forms.draft import merged
from mic_core.ui.state import key_for

_MOST_SHOWN = 200
_HELP = (
    f"CSV, Excel, OpenDocument, SPSS, Stata or SAS, or a zip of one. Up to {MAX_BYTES // MEGABYTE} MB, {MAX_ROWS:,} "
    f"rows and {MAX_COLUMNS:,} columns. The file stays in the dashboard's memory, where only you can see it."
)


def pick_file(
    slot: str,
    label: str,
    examples: Sequence[Example] = (),
    *,
    kind: type[Spec] | None = None,
    details: DeltaGenerator | None = None,
    **options: Any,
) -> Upload:
    """Show an uploader with its examples.

    With the `kind` of spec that the page edits, saved choices can be loaded too. Refusals and notes on the file go to
    `details`, or else under the uploader. `options` go to the reader.
    """
    upload = get_upload(slot)
    key = f"{slot} uploader {upload.uploader}"

    def received() -> None:
        """The uploader is also empty for a moment while one file replaces another, so it must stay on the page."""
        if isinstance(file := st.session_state[key], UploadedFile):
            upload.receive(file.name, file.getvalue(), options)
        elif upload.pending and (last := upload.example or upload.own) and upload.pending.data != last.source.data:
            upload.pending = upload.refusal = None
        else:
            upload.close(empty_uploader=False)

    with st.container(gap="xsmall"):
        st.file_uploader(label, EXTENSIONS, key=key, help=_HELP, on_change=received)
        with st.container(horizontal=True, gap="xsmall"):
            for example in examples:
                # A tooltip would stay open over the answer. The file's status says what the example is.
                st.button(example.title, on_click=upload.open_example, args=(example,))
            if kind is not None:
                load_choices(slot, kind, upload.load)
    with (details or st).container(gap="xsmall"):
        with st.spinner("Reading the file…"):
            upload.read_pending()
        _show_refusal(upload)
        _show_status(upload)
        _show_waiting(upload)
    return upload


def script_files(
    spec: AnySpec | Sequence[Spec], upload: Upload, controls: str | None = None, *, lacking: Sequence[str] = ()
) -> dict[str, downloads.Build]:
    """The script for the open file, with that file if the user does not have it yet, as with a simulated sample."""
    assert upload.source is not None and upload.table is not None
    source, table = upload.source, upload.table
    files: dict[str, downloads.Build] = {SCRIPT_NAME: lambda: script(spec, table.name, controls, lacking)}
    if source.about and not bundled_name(table.digest):
        files[source.name] = lambda: source.data
    return files


def first_rows(table: Table) -> None:
    """A look at the data, for choosing columns by."""
    head = table.frame.iloc[:10, :_MOST_SHOWN]
    shown = pd.DataFrame({str(i): head.iloc[:, i].map(plain, na_action="ignore") for i in range(head.shape[1])})
    names = {str(place): st.column_config.TextColumn(str(name)) for place, name in enumerate(head.columns)}
    st.caption("The first rows:")
    st.dataframe(shown, column_config=names, hide_index=True, placeholder="")


def remedy_buttons(remedies: Sequence[Remedy], apply: Callable[[Remedy], None], key: str) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for place, remedy in enumerate(remedies):
            label, help = show.markdown(remedy.label), show.markdown(remedy.help)
            st.button(label, key=key_for(key, place, label), help=help, on_click=apply, args=(remedy,), wrap=True)


def load_choices(slot: str, kind: type[AnySpec], load: Callable[[list[Any], Any], None]) -> None:
    """A button that gives `load` the specs of this kind in a choices file, and what that holds as its paper.

    The popover and its uploader start anew after each file, so that it closes and takes the same file again.
    """
    held = st.session_state.setdefault(f"{slot} loading", {"count": 0, "problem": None})
    key = f"{slot} choices {held['count']}"

    def received() -> None:
        held["problem"] = None
        if not isinstance(file := st.session_state[key], UploadedFile):
            return
        try:
            specs = [spec for spec in load_specs(file.getvalue()) if isinstance(spec, kind)]
            if not specs:
                raise InputError("This file holds no choices for this page. Load it on the page that saved it.")
            load(specs, json.loads(file.getvalue()).get("paper"))
        except InputError as error:
            held["problem"] = error.message
        except Exception as error:
            # A callback runs outside the page's own handler.
            faults.log(error)
            held["problem"] = faults.NO_CHOICES
        else:
            held["count"] += 1
            st.session_state[f"{slot} load"] = False

    help = "A file that Save choices gave you. Load it before or after the data."
    with st.popover("Load choices", help=help, key=f"{slot} load", on_change="rerun"):
        st.file_uploader("Saved choices", key=key, help=help, on_change=received, width=320)
        if held["problem"]:
            st.error(show.message(held["problem"]))


def _show_refusal(upload: Upload) -> None:
    source, error = upload.pending, upload.refusal
    if source is None or error is None:
        return
    if isinstance(error, SheetChoiceError):
        _choose_sheet(upload, source, error.sheets, None, f"Several {error.sheets.kind}s hold data. Which one is it?")
        return
    if error.remedies:
        st.warning(show.message(f"{quoted(source.name)} is not open yet. {error.message}"))
    else:
        kept = " The previous file is still open." if upload.table else ""
        st.error(show.message(f"{quoted(source.name)} was not opened. {error.message}{kept}"))
    key = f"{upload.slot} refusal"
    if isinstance(error, SameStudyQuestion):
        remedy_buttons(error.remedies, lambda remedy: upload.offer(replace(source, **remedy.changes)), key)
        return
    remedy_buttons(
        error.remedies,
        lambda remedy: upload.read_again(source, merged(source.options, thaw(remedy.changes["reading"]))),
        key,
    )
    with st.container(horizontal=True):
        _reading_panel(upload, source, "refused")
        if "sheet" in source.options:
            help = "Go back to the list of this file's sheets or datasets."
            back = partial(upload.read_again, source, source.options | {"sheet": None})
            st.button("Choose another sheet", key=f"{key} sheet", help=help, on_click=back, type="tertiary")


def _reading_panel(upload: Upload, source: OpenFile, which: str) -> None:
    reading.panel(source.data, source.options, lambda new: upload.read_again(source, new), f"{upload.slot} {which}")


def _choose_sheet(upload: Upload, source: OpenFile, sheets: SheetList, current: str | None, label: str) -> None:
    key = f"{upload.slot} sheet {id(source)} {current}"
    st.selectbox(
        label,
        sheets.names,
        None if current is None else sheets.names.index(current),
        lambda name: name + sheets.mark(name),
        key=key,
        help=f"The {sheets.kind} with a row for each person.",
        on_change=lambda: upload.read_again(source, lasting(source.options) | {"sheet": st.session_state[key]}),
        width=360,
    )


def _link(upload: Upload, label: str, help: str, action: Callable[[], None]) -> None:
    key = f"{upload.slot} {action.__name__}"
    st.button(show.markdown(label), key=key, help=help, on_click=action, type="tertiary")


def _show_status(upload: Upload) -> None:
    if upload.shown is None:
        return
    table, source, work = upload.shown.table, upload.shown.source, upload.work
    size = f"{count_of(len(table.frame), 'row')}, {count_of(table.frame.shape[1], 'column')}"
    with st.container(horizontal=True, vertical_alignment="center", key=f"file-status-{upload.slot}"):
        said = [f"Open: {quoted(table.name)}, {size}.", source.about, *table.notes, _origin(upload, table)]
        show.caption(" ".join(filter(None, said)))
        if upload.pending is None:
            _reading_panel(upload, source, "open")
        if work.replaced:
            _link(upload, "Back to my earlier choices", "Undo Load choices.", upload.undo_loading)
        if upload.example and upload.own:
            label = f"Back to {quoted(upload.own.source.name)}"
            _link(upload, label, "Your own file, with your choices.", upload.go_back)
        else:
            _link(upload, "Close file", "Forget the data and the results. Your choices stay.", upload.close)
    if len(table.sheets) > 1 and upload.pending is None:
        _choose_sheet(upload, source, table.sheet_list, table.sheet, table.sheet_list.kind.capitalize())


def _origin(upload: Upload, table: Table) -> str:
    """Where the choices come from, unless they were made for this very file or came with the example."""
    work = upload.work
    if work.was_corrected:
        return "Your choices were kept for this file."
    if work.loaded is None or (upload.example and work.loaded is not upload.waiting):
        return ""
    return f"Your choices are loaded. {_comparison(work.loaded, table)}"


def _comparison(loaded: Loaded, table: Table) -> str:
    """How the file differs from the one that the choices were saved with."""
    spec, said = loaded.specs[0], []
    if spec.digest:
        said.append(f"This is {'the' if spec.digest == table.digest else 'not the'} file that they were saved with.")
    if set(ROW_OPTIONS).intersection(spec.reading).difference(reading_for(spec, table.digest)):
        said.append("The rows that you had marked in that file are not marked in this one.")
    if lacking := loaded.lacking(table):
        said.append(f"It lacks {listed(map(quoted, lacking), most=10)}.")
    return " ".join(said)


def _show_waiting(upload: Upload) -> None:
    """The choices that have no file: those that were loaded, or those of a file that was closed."""
    waiting, table = upload.waiting, upload.table
    if table is None and upload.pending is None and (waiting or upload.work.has_choices):
        said = "Your choices are loaded. Now upload the data." if waiting else "Your choices wait for a corrected file."
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info(said)
            _link(upload, "Forget the choices", "Start afresh, without any kept result.", upload.forget_choices)
    elif table is not None and waiting and upload.work.loaded is not waiting:
        said = "The choices that you loaded are for other columns, and wait for their own file."
        st.warning(show.markdown(f"{said} {_comparison(waiting, table)}"))
        with st.container(horizontal=True, vertical_alignment="center"):
            help = "You then choose a column in the place of each that it lacks."
            st.button("Use them for this file", key=f"{upload.slot} use", help=help, on_click=upload.use_waiting)
            help = "Go on with the choices in the form."
            st.button(
                "Forget them", key=f"{upload.slot} drop", help=help, on_click=setattr, args=(upload, "waiting", None)
            )
