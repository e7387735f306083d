"""A result as sections of text, tables and figures. The page, the report and the workbook render the same ones."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import pandas as pd

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True)
class Text:
    """A paragraph. The user's own words in it are marked by `errors.quoted`."""

    text: str
    role: Literal["answer", "heading", "body", "note", "warning", "point"] = "body"
    """A warning is a box on the page, a note is small print, and a point is one of a list."""
    lead: str = ""
    """Words in bold before the text."""


@dataclass(frozen=True, eq=False)
class TableBlock:
    """A table. Its first column names the rows."""

    caption: str
    shown: pd.DataFrame | None
    """Rounded text, for the page and the report. None keeps the table to the workbook."""
    sheet: str = ""
    """Its name in the workbook. Without one it is left out of the workbook."""
    values: pd.DataFrame | None = None
    """Unrounded, for the workbook. None takes `shown`."""
    searchable: bool = False
    """For a list of people, which can be long. On the page it scrolls, under a search box."""


@dataclass(frozen=True, eq=False)
class Chart:
    """A figure. Neighbours stand side by side on the page, unless they are `wide`."""

    name: str
    """Unique on the page. It names the saved files."""
    caption: str
    figure: "Figure"
    wide: bool = False


Block = Text | TableBlock | Chart


@dataclass(frozen=True, eq=False)
class Section:
    """A heading in the report, and a tab on the page. The first of a result is its answer, and has neither."""

    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True, eq=False)
class Report:
    """All that a result offers on its page."""

    title: str
    name: str
    """The words that begin the name of each of its files."""
    sections: Sequence[Section]
    document: Callable[[], Sequence[Section]] | None = None
    """Builds the sections of the Word report and the workbook, if those are not the page's."""


def sections(*parts: tuple[str, Iterable[Block]]) -> list[Section]:
    """From titles and their blocks. Empty texts are dropped, and so is a section with nothing left."""
    kept = [(title, [b for b in blocks if not isinstance(b, Text) or b.text]) for title, blocks in parts]
    return [Section(title, tuple(blocks)) for title, blocks in kept if blocks]
