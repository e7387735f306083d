"""Ask about values that could be read two ways, and settle each with one click."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from mic_core.errors import AmbiguousNumberError, InputError, StrayTextError, SuspectCodesError, listed, plain, quoted
from mic_core.ui import show
from mic_core.ui.upload import Upload

T = TypeVar("T")

_MOST_TEXTS = 20


def settled(upload: Upload, compute: Callable[[], T]) -> T | None:
    """The result of `compute`, which reads `upload.missing` and `upload.real`, or None while a question is open."""
    with st.container():
        _show_settled(upload)
        try:
            return compute()
        except SuspectCodesError as error:
            _ask_about_codes(upload, error)
        except StrayTextError as error:
            show.problem(error)
            if len(error.texts) <= _MOST_TEXTS:
                found = {error.column: error.texts}
                _button(
                    upload,
                    "Treat this text as missing",
                    "These cells become gaps.",
                    lambda: _add(upload.missing, found),
                )
        except AmbiguousNumberError as error:
            st.warning(show.message(error))
            with st.container(horizontal=True):
                _button(
                    upload, "Decimal point", "1.234 is about 1, and 1,234 is over a thousand.", _decimal(upload, ".")
                )
                _button(
                    upload, "Decimal comma", "1,234 is about 1, and 1.234 is over a thousand.", _decimal(upload, ",")
                )
        except InputError as error:
            show.problem(error)
    return None


def _decimal(upload: Upload, mark: str) -> Callable[[], None]:
    return lambda: upload.read_again(upload.source, decimal=mark)


def _button(upload: Upload, label: str, help: str, action: Callable[[], None]) -> None:
    st.button(label, key=upload.key(label), help=help, on_click=action)


def _add(codes: dict[str, list[Any]], found: dict[str, list[Any]]) -> None:
    for column, values in found.items():
        codes[column] = [*codes.get(column, []), *values]


def _ask_about_codes(upload: Upload, error: SuspectCodesError) -> None:
    st.warning(show.message(error))
    pairs = [(column, code) for column, codes in error.codes.items() for code in codes]
    if len(pairs) > 1:
        with st.expander("Answer for some of these only"):
            pairs = st.multiselect(
                "The answer below is for",
                pairs,
                pairs,
                format_func=lambda pair: f"{plain(pair[1])} in {pair[0]}",
                help="A value can be a code in one column and real in another. You will be asked about the rest next.",
            )
    found = {column: [code for name, code in pairs if name == column] for column, _ in pairs}
    with st.container(horizontal=True):
        _button(upload, "Treat as missing", "These cells become gaps.", lambda: _add(upload.missing, found))
        _button(upload, "They are real values", "Analyse them as they stand.", lambda: _add(upload.real, found))


def _show_settled(upload: Upload) -> None:
    said = []
    for verdict, codes in (("Missing", upload.missing), ("Real", upload.real)):
        if parts := [f"{listed(map(quoted, values))} in {quoted(name)}" for name, values in codes.items() if values]:
            said.append(f"{verdict}: {listed(parts, most=2)}.")
    if mark := upload.reading.get("decimal"):
        said.append(f"Decimal mark: {quoted(mark)}.")

    def undo() -> None:
        upload.missing.clear()
        upload.real.clear()
        if mark:
            upload.read_again(upload.source, decimal=None)

    if said:
        with st.container(horizontal=True, vertical_alignment="center"):
            show.caption(" ".join(said))
            st.button(
                "Undo", key=upload.key("undo"), help="Ask about these values again.", on_click=undo, type="tertiary"
            )
