"""How a file was read."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from mic_core.errors import plain
from mic_core.tables.delimited import ENCODINGS
from mic_core.tables.table import Table
from mic_core.ui import state


def panel(data: bytes, options: Mapping[str, Any], apply: Callable[[dict[str, Any]], None], key: str) -> None:
    """A button that opens the layout of the file. `apply` gets the whole new set of options for `read_file`."""

    @st.dialog("How this file was read", width="large")
    def dialog() -> None:
        encoding = st.selectbox("Encoding", ENCODINGS, None, placeholder="Detected", help="If letters look wrong.")
        if st.button("Read it this way", help="Read the file again.", type="primary"):
            apply({name: value for name, value in {**options, "encoding": encoding}.items() if value is not None})
            st.rerun()

    if st.button("How this file was read", key=key, help="See and correct the layout.", type="tertiary"):
        dialog()


def preview(upload: Any, table: Table) -> None:
    head = table.frame.head(50)
    shown = pd.DataFrame({place: head.iloc[:, place].map(plain, na_action="ignore") for place in range(head.shape[1])})
    names = {str(place): st.column_config.TextColumn(str(name)) for place, name in enumerate(head.columns)}
    st.dataframe(shown.rename(columns=str), column_config=names, height=178, hide_index=True, placeholder="")
    is_text = table.sheet is None and not table.variable_labels and upload.source and not upload.source.data.isascii()
    if is_text:
        key = f"{upload.slot} encoding {table.digest}"
        st.selectbox(
            "Letters look wrong? Choose the file's encoding",
            ENCODINGS,
            None,
            placeholder="Detected",
            help="cp1252 is Western European, cp1250 Central European and cp1251 Cyrillic. Numbers are not affected.",
            on_change=lambda: upload.read_again(upload.source, encoding=st.session_state[key]),
            width=360,
            **state.kept(key),
        )
