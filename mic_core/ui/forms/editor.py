"""A table that the user types in. It outlives a change of page, and whatever replaces it can be undone."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

import pandas as pd
import streamlit as st

from mic_core.reports.blocks import Text
from mic_core.ui.component import component

T = TypeVar("T")

_FINISH_EDITS = component(Path(__file__).with_suffix(".js"), isolated=False)


@dataclass(frozen=True)
class Paste:
    """A block of cells as the clipboard holds it, and the cell that was selected."""

    text: str
    row: int | None
    """None if the user has sorted the table, since only the browser knows that order."""
    column: str


@dataclass(eq=False)
class Editor(ABC, Generic[T]):
    name: str
    sheet: T
    """What the table holds, with the latest edits."""
    earlier: list[T] = field(default_factory=list)
    """Those that were put aside, with the latest last."""
    note: Text | None = None
    """About what last replaced the table."""
    drawn: tuple[T, Any] | None = None
    """What the grid on the page started from, and how it looks."""
    grids: int = 0
    replacements: int = 0
    """How often another sheet has taken this one's place. A field about the sheet needs it in its key: a closed
    popover keeps its fields' old text in the browser, and would send that back as if it had been typed."""

    @property
    @abstractmethod
    def has_work(self) -> bool:
        """Whether the table holds anything of the user's."""

    @property
    def key(self) -> str:
        return f"{self.name} table {self.grids}"

    def put_aside(self, new: T, note: Text | None = None) -> None:
        """Show `new`, with a way back."""
        if self.has_work:
            self.earlier.append(self.sheet)
        self._show(new, note)

    def go_back(self) -> None:
        """What is in the table now goes to the back of the queue."""
        if not self.earlier:
            return
        if self.has_work:
            self.earlier.insert(0, self.sheet)
        self._show(self.earlier.pop(), None)

    def _show(self, sheet: T, note: Text | None) -> None:
        self.sheet = sheet
        self.note = note
        self.drawn = None
        self.replacements += 1

    def begin(self, look: object = None) -> T:
        """What the grid starts from. Call it before `grid`.

        Whenever the grid appears anew it gets a new key. Under its old one, the browser could show other cells than the
        server reads.
        """
        if self.drawn is None or self.drawn[1] != look or self.key not in st.session_state:
            self.drawn, self.grids = (self.sheet, look), self.grids + 1
        return self.drawn[0]

    def grid(
        self, cells: pd.DataFrame, on_paste: Callable[[Paste], None] | None = None, **options: Any
    ) -> pd.DataFrame:
        """Draw the cells as text, and return them as edited. `on_paste` places a block with names or headings."""
        key = f"{self.name} edits"

        def pasted() -> None:
            if on_paste and (sent := st.session_state[key].get("pasted")):
                columns = {config["label"]: name for name, config in options["column_config"].items()}
                on_paste(Paste(sent["text"], sent["row"], columns.get(sent["heading"], cells.columns[0])))

        _FINISH_EDITS(key=key, data={"name": self.name, "takesBlocks": bool(on_paste)}, on_pasted_change=pasted)
        return st.data_editor(cells.astype("str"), key=self.key, placeholder="", **{"hide_index": True, **options})
