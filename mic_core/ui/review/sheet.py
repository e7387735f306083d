"""The papers of a review, as a value that can be put aside whole.

A row keeps what its file says apart from what was typed over it. So the file can be read in another way, under other
headings or for the other direction, and no correction is lost.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Self

import pandas as pd

from mic_core.errors import InputError
from mic_core.review.papers import HEADINGS
from mic_core.review.table import MOST_PAPERS, as_texts, check_size, column_roles, likely_roles, paper_table
from mic_core.specs.study import DIRECTIONS
from mic_core.tables.table import Table
from mic_core.ui.forms.draft import Draft

Cells = Mapping[str, str]
"""Texts under the keys of `HEADINGS`."""

BLANK: Cells = dict.fromkeys(HEADINGS, "")


@dataclass(frozen=True)
class SourceReading:
    """What a file gives for one direction."""

    rows: Sequence[Cells] = ()
    unused: Sequence[str] = ()
    problem: str = ""
    """Why it gives no rows."""


@dataclass(frozen=True, eq=False)
class Source:
    """A file or a paste, with what the user has said that its headings hold."""

    table: Table
    stated: Mapping[str, Mapping[str, str | None]] = field(default_factory=lambda: {name: {} for name in DIRECTIONS})
    """For each direction."""

    @property
    def headings(self) -> list[object]:
        return list(self.table.frame.columns)

    def roles(self, direction: str) -> dict[int, str]:
        return column_roles(self.headings, direction, self.stated[direction])

    @cached_property
    def readings(self) -> dict[str, SourceReading]:
        """For each direction."""
        readings = {}
        for direction in DIRECTIONS:
            try:
                texts, unused = paper_table(self.table.frame, direction, self.stated[direction])
            except InputError as error:
                readings[direction] = SourceReading(problem=error.message)
            else:
                readings[direction] = SourceReading(texts.to_dict("records"), unused)
        return readings

    def cells(self, place: int, direction: str) -> Cells:
        rows = self.readings[direction].rows
        return rows[place] if rows else BLANK

    @cached_property
    def naming_headings(self) -> set[str]:
        """Those that tell one paper from another. A year still does so when the user leaves it out of the names."""
        roles = [*likely_roles(self.headings, DIRECTIONS[0]).items(), *self.roles(DIRECTIONS[0]).items()]
        return {str(self.headings[place]) for place, role in roles if role in ("paper", "year")}

    @cached_property
    def as_given(self) -> list[Cells]:
        """The rows under their own headings, whatever the user has said that these hold."""
        return as_texts(self.table.frame.head(MOST_PAPERS)).rename(columns=str).to_dict("records")

    @cached_property
    def names(self) -> list[set[str]]:
        """Each row's name as it is read, and as it would be if the user had said nothing about the headings."""
        versions = list(product((self, Source(self.table)), DIRECTIONS))
        return [
            {source.cells(place, direction)["paper"] for source, direction in versions} - {""}
            for place in range(len(self.as_given))
        ]

    def depends_on_direction(self, column: str) -> bool:
        """Whether this column of the table does, as the proportion does in a file that counts the improved."""
        one, other = ([row[column] for row in reading.rows] for reading in self.readings.values())
        return one != other

    def with_role(self, place: int, role: str | None, direction: str) -> Self:
        """What is said about a heading that names a direction, such as "Improved", holds for one direction only."""
        likely = {likely_roles(self.headings, name).get(place) for name in DIRECTIONS}
        stated = dict(self.stated)
        for name in DIRECTIONS if len(likely) == 1 else [direction]:
            others = {heading: held for heading, held in stated[name].items() if held is None or held != role}
            stated[name] = others | {str(self.headings[place]): role}
        return replace(self, stated=stated)


@dataclass(frozen=True, eq=False)
class PaperRow:
    source: Source | None = None
    place: int = 0
    """Among the source's rows."""
    typed: Mapping[str, Cells] = field(default_factory=lambda: {name: {} for name in DIRECTIONS})
    """For each direction: the cells that were typed by hand."""
    is_older: bool = False
    """Whether it was in the table before the latest source, whose row for the same paper takes its place."""
    is_hidden: bool = False
    """Whether it has given way to such a row, or its source gives nothing for it. Other headings can change that."""

    def as_read(self, direction: str) -> Cells:
        return self.source.cells(self.place, direction) if self.source else BLANK

    def cells(self, direction: str) -> Cells:
        return {**self.as_read(direction), **self.typed[direction]}

    @property
    def is_blank(self) -> bool:
        return not any(text for direction in DIRECTIONS for text in self.cells(direction).values())

    def edited(self, cells: Cells, direction: str) -> Self:
        """A figure that the source gives for one direction is corrected for that direction only."""
        shown = self.cells(direction)
        if cells == shown:
            return self
        if not any(cells.values()):
            return type(self)()
        typed = {name: dict(held) for name, held in self.typed.items()}
        for column in (column for column in HEADINGS if cells[column] != shown[column]):
            is_directed = self.source is not None and self.source.depends_on_direction(column)
            for name in [direction] if is_directed else DIRECTIONS:
                typed[name][column] = cells[column]
                if cells[column] == self.as_read(name)[column]:
                    del typed[name][column]
        return replace(self, typed=typed)

    def is_in(self, source: Source) -> bool:
        """Whether the source has this paper: by any of its names or, without a name, by all of its figures."""
        if not any(reading.rows for reading in source.readings.values()):
            return False
        typed_names = {typed.get("paper", "") for typed in self.typed.values()}
        if any(typed_names & names for names in source.names):
            return True
        if self.source is not None:
            own = self.source.as_given[self.place]
            naming = self.source.naming_headings | source.naming_headings
            shared = set(own) & set(map(str, source.headings))
            if naming <= shared and any(own[heading] for heading in naming):
                return any(all(row[heading] == own[heading] for heading in naming) for row in source.as_given)
            if any(self.source.names[self.place] & names for names in source.names):
                return True
        return any(
            cells != BLANK and cells in reading.rows
            for direction, reading in source.readings.items()
            for cells in (self.as_read(direction), self.cells(direction))
        )


@dataclass(frozen=True, eq=False)
class ReviewSheet:
    rows: Sequence[PaperRow] = ()
    source: Source | None = None
    """The one that rows were last added from."""
    overflow: str = ""
    """Says that its rows are not in the table, if they are too many."""
    draft: Draft = field(default_factory=Draft)
    """Which way is better, and what the MICs are for. Every version of one review shares it."""

    @property
    def shown(self) -> list[PaperRow]:
        return [row for row in self.rows if not row.is_hidden]

    @property
    def size(self) -> int:
        """The number of papers."""
        return sum(not row.is_blank for row in self.shown)

    def texts(self, direction: str) -> pd.DataFrame:
        return pd.DataFrame([row.cells(direction) for row in self.shown], columns=list(HEADINGS), dtype=object)

    def edited(self, grid: Mapping[int, Cells], direction: str) -> Self:
        """`grid` has the cells by the place of their row among those shown. A deleted row is absent from it."""
        places = {row: place for place, row in enumerate(self.shown)}
        rows = []
        for row in self.rows:
            if row.is_hidden:
                rows.append(row)
            elif places[row] in grid:
                rows.append(row.edited(grid[places[row]], direction))
        rows += [PaperRow().edited(cells, direction) for place, cells in grid.items() if place >= len(places)]
        while rows and rows[-1].source is None and rows[-1].is_blank:
            rows.pop()
        return replace(self, rows=rows)

    def adding(self, table: Table) -> Self:
        """A new row takes the place of one for the same paper, so that a corrected file counts no paper twice.

        What the user said about the last source's headings holds for one with the same headings.
        """
        source = Source(table)
        if self.source is not None and self.source.headings == source.headings:
            source = replace(source, stated=self.source.stated)
        older = [replace(row, is_older=True) for row in self.shown if not row.is_blank]
        new = [PaperRow(source, place) for place in range(min(len(table.frame), MOST_PAPERS))]
        return replace(self, rows=[*older, *new], source=source).read_as(source)

    def read_as(self, source: Source) -> Self:
        """With the latest source under other headings. Its deleted rows stay deleted."""
        rows = []
        for row in self.rows:
            if row.is_older:
                rows.append(replace(row, is_hidden=row.is_in(source)))
            elif row.source is not None:
                is_blank = PaperRow(source, row.place).is_blank
                rows.append(replace(row, source=source, is_hidden=is_blank))
            else:
                rows.append(row)
        sheet = replace(self, rows=rows, source=source, overflow="")
        try:
            check_size(len(sheet.shown))
        except InputError as error:
            without = [replace(row, is_hidden=row.source is source) for row in rows]
            return replace(sheet, rows=without, overflow=error.message)
        return sheet
