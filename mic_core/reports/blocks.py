"""A result as sections of text, tables and figures. The page, the report and the workbook render the same ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Literal

import pandas as pd

from mic_core.reports.markup import without_markup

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
    leads: bool = False
    """Whether it is the chart of the page's answer, which stands beside the answer's texts."""

    @property
    def full_caption(self) -> str:
        """For a document, whose image has no title: the title, and then the caption."""
        title = without_markup(self.figure.layout.title.text)
        return f"{title.rstrip('.')}. {self.caption}" if title else self.caption


Block = Text | TableBlock | Chart


Blocks = Iterable[Block] | Callable[[], Iterable[Block]]
"""Blocks, or a function that makes them when they are first needed."""

ANSWER, APPENDIX = "Answer", "Appendix"
"""In a report, the answer has no heading, and the appendix starts a page and numbers its tables and figures anew."""


class Section:
    """A heading in the report, and a tab on the page. The first on a page is the answer. Empty texts are dropped."""

    def __init__(self, title: str, blocks: Blocks) -> None:
        self.title, self._blocks = title, blocks

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        blocks = self._blocks() if callable(self._blocks) else self._blocks
        return tuple(block for block in blocks if not isinstance(block, Text) or block.text)


@dataclass(frozen=True, eq=False)
class Report:
    """All that a result offers on its page."""

    title: str
    name: str
    """The words that begin the name of each of its files."""
    sections: Sequence[Section]
    document: Callable[..., Sequence[Section]] | None = None
    """Builds the sections of the Word report and the workbook, if those are not the page's. It may be given a progress.
    """
    further_tables: Callable[[], Iterable[Block]] = tuple
    """Builds what the workbook holds besides. Only the tables are used."""


def sections(*parts: tuple[str, Blocks]) -> list[Section]:
    """From titles and their blocks. A section that has none is dropped."""
    made = [(Section(title, blocks), callable(blocks)) for title, blocks in parts]
    return [section for section, is_deferred in made if is_deferred or section.blocks]


def numbered(parts: Sequence[Section]) -> Iterator[tuple[Section, list[tuple[str, Block]]]]:
    """Each section with its blocks, and with the name of each table and figure that is shown, such as "Table A2"."""
    prefix, tables, figures = "", count(1), count(1)
    for section in parts:
        if section.title == APPENDIX:
            prefix, tables, figures = "A", count(1), count(1)
        named: list[tuple[str, Block]] = []
        for block in section.blocks:
            if isinstance(block, Text):
                named.append(("", block))
            elif isinstance(block, Chart):
                named.append((f"Figure {prefix}{next(figures)}", block))
            elif block.shown is not None and not block.shown.columns.empty:
                named.append((f"Table {prefix}{next(tables)}", block))
        yield section, named
