"""How this file was read: the raw rows with what became of each, and the controls that correct it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import streamlit as st

from mic_core.errors import InputError, quoted
from mic_core.tables.columns import as_list
from mic_core.tables.delimited import encoding_matters
from mic_core.tables.grid import Grid
from mic_core.tables.layout import Role, RowLayout, propose_layout
from mic_core.tables.options import SEPARATORS, Options
from mic_core.tables.reader import is_workbook, open_content, unpack
from mic_core.tables.statistical import PORTABLE, statistical_format, texts_of
from mic_core.tables.table import Table
from mic_core.ui import faults, show, state
from mic_core.ui.files import raw_rows

Apply = Callable[[dict[str, Any]], None]

_TITLE = "How this file was read"
_OPEN = "open reading"
_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "mac_roman": "Mac Roman",
    "cp437": "DOS, United States",
    "cp850": "DOS, Western European",
    "cp852": "DOS, Central European",
    "cp866": "DOS, Cyrillic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
}
_ROW_CONTROLS = {
    "first_row": ("First row of data", "Rows between the header and this one are left out."),
    "last_row": ("Last row of data", "Rows below it are left out, and none just above it is taken for a summary."),
    "skip_rows": ("Rows to leave out", "Rows that are no people, such as 31, 62-63."),
    "keep_rows": ("Rows to keep", "Rows that are people, although they were skipped or doubted."),
    "header_rows": ("Header rows", "The rows with the column names, such as 1, or 1-2 to join two. 0 means none."),
}
_PARSING = ("sheet", "encoding", "separator", "multiline", "skip_uncalculated")
_MOST_ROWS = 1000
_WIDTH = 148


def panel(data: bytes, options: Mapping[str, Any], apply: Apply, key: str) -> None:
    """A button that opens the layout of the file. `apply` gets the whole new set of options for `read_file`."""
    help = "See the rows of the file and which were skipped, and correct the header, the separator or the encoding."
    st.button(_TITLE, key=f"{key} reading", help=help, on_click=_open, args=(key,), type="tertiary")
    if st.session_state.get(_OPEN) != key:
        return

    # Only the open dialog holds the parsed file, so it goes when the dialog does.
    @lru_cache(maxsize=1)
    def content(*values: Any) -> Grid | Table | InputError:
        try:
            return open_content(data, Options(**dict(zip(_PARSING, values, strict=True))))
        except InputError as error:
            return error.with_traceback(None)

    @st.dialog(_TITLE, width="large", on_dismiss=_close)
    def dialog() -> None:
        if _OPEN not in st.session_state:
            st.rerun()
        try:
            _show(data, dict(options), content, apply)
        except Exception as error:
            faults.log(error)
            st.error(faults.UNEXPECTED)

    dialog()


def _open(key: str) -> None:
    state.set_values({_OPEN: key, "readings": st.session_state.get("readings", 0) + 1})


def _close() -> None:
    st.session_state.pop(_OPEN, None)


def _key(name: str) -> str:
    """Each time the dialog opens, its controls start from the options that are in force."""
    return f"reading {st.session_state['readings']} {name}"


def _chosen(options: dict[str, Any]) -> dict[str, Any]:
    """The options as the controls now have them."""
    chosen = dict(options)
    for name in (*_ROW_CONTROLS, "separator", "encoding", "decimal"):
        if _key(name) in st.session_state:
            value = st.session_state[_key(name)]
            chosen[name] = _row_numbers(value, name) if name in _ROW_CONTROLS else value
    return {name: value for name, value in chosen.items() if value is not None}


def _row_numbers(text: str, name: str) -> list[int] | int | None:
    if not text.strip():
        return None
    label = _ROW_CONTROLS[name][0]
    if not name.endswith("rows"):
        if not re.fullmatch(r"[0-9]{1,7}", digits := re.sub(r"[\s,.]", "", text)):
            raise InputError(f"{label}: {quoted(text)} is no row. Type one row number.")
        return int(digits)
    rows: list[int] = []
    for part in re.split(r"[,;\s]+|and", re.sub(r"\s*(?:[-–]|to)\s*", "-", text)):
        match = re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", part)
        if match and 0 <= int(match[2] or match[1]) - int(match[1]) < _MOST_ROWS:
            rows += range(int(match[1]), int(match[2] or match[1]) + 1)
        elif part:
            raise InputError(f"{label}: {quoted(part)} is no row. Type row numbers, such as 2, or 5-7.")
    return [row for row in rows if row]


@dataclass
class _Trial:
    """The file as the controls would have it read."""

    options: dict[str, Any]
    content: Grid | Table | None = None
    layout: RowLayout | None = None
    problem: InputError | None = None


def _try(options: dict[str, Any], content: Callable[..., Grid | Table | InputError]) -> _Trial:
    trial = _Trial(options)
    try:
        trial.options = _chosen(options)
        checked = Options(**trial.options)
    except InputError as error:
        trial.problem, checked = error, Options(**options)
    parsed = content(*(getattr(checked, name) for name in _PARSING))
    if isinstance(parsed, InputError):
        trial.problem = parsed
        return trial
    trial.content = parsed
    if isinstance(parsed, Grid):
        trial.layout = propose_layout(parsed, checked)
        trial.problem = trial.problem or trial.layout.question
    return trial


def _show(data: bytes, options: dict[str, Any], content: Callable[..., Any], apply: Apply) -> None:
    def finish(new: Mapping[str, Any]) -> None:
        apply(dict(new))
        _close()

    trial = _try(options, content)
    with st.container(gap="xsmall"):
        if trial.problem:
            st.warning(show.message(trial.problem))
            with st.container(horizontal=True, gap="xsmall"):
                for remedy in trial.problem.remedies:
                    changed = trial.options | dict(remedy.changes["reading"])
                    label = show.markdown(remedy.label)
                    st.button(label, key=_key(label), help=remedy.help, on_click=finish, args=(changed,))
        elif trial.content is not None:
            show.text(raw_rows.summary(trial.content, trial.layout))
    rows, controls = st.columns([2.2, 1]) if isinstance(trial.content, Grid) else (st.container(), st.container())
    with rows:
        if trial.content is not None:
            raw_rows.show_rows(trial.content, trial.layout)
    with controls, st.container(horizontal=True, gap="xsmall"):
        if trial.layout is not None and options.get("header", True):
            _row_controls(options, trial.layout)
        _text_controls(data, options, trial)
    with st.container(horizontal=True, vertical_alignment="center"):
        help = "Read the file again as it is shown here."
        if st.button("Read it this way", key=_key("apply"), help=help, type="primary"):
            if not trial.problem:
                finish(trial.options)
                st.rerun()
            st.caption("It cannot be read this way yet. See the message at the top.", width="content")
        plain = {name: value for name, value in options.items() if name in ("sheet", "header", "as_text")}
        if options != plain:
            help = "Forget every correction and answer about this file's layout."
            st.button("Start again", key=_key("reset"), help=help, on_click=finish, args=(plain,), type="tertiary")


def _row_controls(options: dict[str, Any], layout: RowLayout) -> None:
    """An empty control follows the proposal, which shows in it in grey."""
    data, stated = layout.rows(Role.DATA) + 1, Options(**options)
    proposed = {
        "header_rows": ", ".join(map(str, layout.rows(Role.HEADER) + 1)),
        "first_row": str(data[0]) if len(data) else "",
        "last_row": str(data[-1]) if len(data) else "",
    }
    for name, (label, help) in _ROW_CONTROLS.items():
        value = getattr(stated, name)
        typed = "0" if name == "header_rows" and value == () else ", ".join(map(str, as_list(value or ())))
        st.text_input(label, typed, key=_key(name), help=help, placeholder=proposed.get(name) or "None", width=_WIDTH)


def _text_controls(data: bytes, options: dict[str, Any], trial: _Trial) -> None:
    """Each of these is offered only where it has an effect."""

    def choose(name: str, label: str, names: dict[str, str], detected: str | None, help: str) -> None:
        values = list(dict.fromkeys([*names, *filter(None, [options.get(name)])]))
        index = values.index(options[name]) if name in options else None
        placeholder = names.get(detected or "", detected) or "Detected"
        st.selectbox(
            label,
            values,
            index,
            lambda value: names.get(value) or str(value),
            key=_key(name),
            help=help,
            placeholder=placeholder,
            width=_WIDTH,
        )

    try:
        data = unpack(data)
    except InputError:
        return
    grid = trial.content if isinstance(trial.content, Grid) else None
    kind = statistical_format(data)
    if kind == PORTABLE:
        letters = False
    elif kind:
        letters = "encoding" in options or _key("encoding") in st.session_state or not _all_ascii(trial)
    elif letters := not is_workbook(data):
        choose("separator", "Separator", SEPARATORS, grid.separator if grid else None, "What stands between the cells.")
        letters = encoding_matters(data)
    if letters:
        help = "Choose another if letters look wrong. Numbers are not affected."
        choose("encoding", "Encoding", _ENCODINGS, (grid.encoding or "").lower() if grid else None, help)
    if "decimal" in options or (grid and any(column.cells.two_ways.any() for column in grid.columns)):
        choose("decimal", "Decimal mark", {".": "Point", ",": "Comma"}, None, "Settles numbers such as 1,234.")


def _all_ascii(trial: _Trial) -> bool:
    """Whether a statistical file's text would be the same in every encoding."""
    if not isinstance(table := trial.content, Table):
        return not (trial.problem and "encoding" in trial.problem.hint)
    return all(text.isascii() for text in texts_of(table))
