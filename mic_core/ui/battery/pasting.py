"""Assess reliable change: put a pasted block of cells into the table, by its tests' names and its headings.

Only what the block does not say is taken from the place where it was pasted. No cell outside the block changes.
"""

import csv
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mic_core.battery.correlation import MAX_INDICES
from mic_core.battery.norms_file import NORM_COLUMNS, norm_columns
from mic_core.errors import InputError, listed, quoted
from mic_core.reports.blocks import Text
from mic_core.tables.cells import kind_of
from mic_core.tables.headings import match_headings, name_key
from mic_core.ui.battery.sheet import ONLY_SCORE, SCORES, TITLES, Row, Sheet, as_row, with_own
from mic_core.ui.forms.editor import Paste

Line = Sequence[str]

_ANY_RETEST = "retest"
"""Stands for a heading that does not say which retest it is."""
_VISITS = {
    "baseline": "(baseline|pre(test)?)(score)?",
    _ANY_RETEST: "(retest|post(test)?|followup)(score)?|score",
    **{visit: name_key(visit) for visit in SCORES[1:]},
}
_MOST_NAMED = 12


@dataclass(frozen=True)
class ShownTable:
    """What the table shows."""

    columns: Sequence[str]
    tests: Sequence[str] | None = None
    """Its rows, if the user can neither rename nor add any, as when the norms come from controls."""

    @property
    def retests(self) -> list[str]:
        """Its columns of retests."""
        return [name for name in self.columns if name in SCORES[1:]]

    def can_keep(self, column: str) -> bool:
        """A norm can be kept while it is hidden, and a further retest gets a column. No score is kept out of sight."""
        if column in self.columns:
            return True
        if column in SCORES:
            return "baseline" in self.columns
        return column in TITLES and self.tests is None


def with_paste(sheet: Sheet, paste: Paste, shown: ShownTable) -> tuple[Sheet, Text]:
    """The sheet with the pasted cells, and a note on where they went. Raises InputError if that is in doubt."""
    lines = _lines(paste.text)
    names = [row["test"] for row in sheet.rows] if shown.tests is None else shown.tests
    if places := _under_headings(lines, names, paste, shown):
        headings, *lines = lines
        labels = [heading or f"column {place}" for place, heading in enumerate(headings, 1)]
    else:
        places = _from_selected_cell(lines, names, paste, shown)
        labels = [f"column {place}" for place in range(1, len(lines[0]) + 1)]
    places = {column: place for column, place in places.items() if shown.can_keep(column)}
    unused = [
        label for place, label in enumerate(labels) if place not in places.values() and any(_column(lines, place))
    ]
    block = [{column: line[place] for column, place in places.items()} for line in lines]
    if "test" in places:
        sheet, warnings = _by_name(sheet, [cells for cells in block if any(cells.values())], shown)
        said = "The pasted rows were matched to the tests by name."
    else:
        sheet, warnings = _by_position(sheet, block, paste.row, shown), []
        said = "The pasted rows name no tests, so they went into the table in their order, from the selected row."
    if unused:
        warnings.append(f"These pasted columns were not used: {_listed(unused)}.")
    filled = [number for number, visit in enumerate(SCORES) if any(cells.get(visit) for cells in block)]
    sheet = replace(sheet, retests=max([sheet.retests, *filled]))
    return sheet, Text(" ".join([said, *warnings]), "warning" if warnings else "note")


def _lines(text: str) -> list[Line]:
    """The cells as a spreadsheet copies them, with every line as long as the longest."""
    try:
        lines = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True))
    except csv.Error as error:
        raise InputError("The text is not a block of cells. Copy the cells from a spreadsheet or a table.") from error
    if not any(map(any, lines)):
        raise InputError("The copied cells are empty.")
    if len(lines) > MAX_INDICES + 1:
        raise InputError(f"A battery has at most {MAX_INDICES} tests, and the block has {len(lines):,} rows.")
    width = max(map(len, lines))
    return [[" ".join(cell.split()) for cell in line] + [""] * (width - len(line)) for line in lines]


def _column(lines: Sequence[Line], place: int) -> list[str]:
    return [line[place] for line in lines]


def _names_a_test(cells: Sequence[str], names: Sequence[str]) -> bool:
    """A number is not taken for a name, even if a test is called by it."""
    keys = {name_key(cell) for cell in cells if kind_of(cell) == "text"}
    return any(name_key(name) in keys for name in names if name)


def _holds_only_words(cells: Sequence[str]) -> bool:
    return any(cells) and all(kind_of(cell) == "text" for cell in cells if cell)


def _under_headings(lines: Sequence[Line], names: Sequence[str], paste: Paste, shown: ShownTable) -> dict[str, int]:
    """The place in the block of each column of the table. Empty unless the first line holds headings."""
    headings, *rows = lines
    if any(kind_of(cell) == "number" for cell in headings):
        return {}
    if sum(_names_a_test([heading], names) for heading in headings) > 1:
        raise InputError("The block has a column for each test. The table needs a row for each.")
    places = match_headings(headings, _VISITS) | norm_columns(headings)
    if not places:
        return {}
    if not rows:
        raise InputError("The block holds only headings. Copy the rows below them too.")
    if _ANY_RETEST in places:
        retest = _which_retest(places, paste, shown)
        places[retest] = places.pop(_ANY_RETEST)
    if "test" in places and name_key(headings[places["test"]]) != "name":
        return places
    # The tests' names can stand under any heading, or under none, while "Name" can be the person's.
    free = [place for place in range(len(headings)) if place == places.get("test") or place not in places.values()]
    naming = [place for place in free if _names_a_test(_column(rows, place), names)]
    if naming and places.get("test") not in naming:
        places["test"] = naming[0]
    elif "test" not in places and 0 in free and _holds_only_words(_column(rows, 0)):
        places["test"] = 0
    return places


def _which_retest(places: Mapping[str, int], paste: Paste, shown: ShownTable) -> str:
    """The column for a heading such as "Retest". Of several, the user chooses one by selecting it."""
    if ONLY_SCORE in places:
        raise InputError("Two of the block's columns could be the first retest. Number the retests in their headings.")
    if len(shown.retests) <= 1 or any(visit in places for visit in SCORES[2:]):
        return ONLY_SCORE
    if paste.column not in shown.retests:
        raise InputError("The table has several retests. Click a cell of the one that you mean, and paste again.")
    return paste.column


def _from_selected_cell(lines: Sequence[Line], names: Sequence[str], paste: Paste, shown: ShownTable) -> dict[str, int]:
    """The places of a block without headings. It can bring its tests' names along to any column."""
    columns = shown.columns[shown.columns.index(paste.column) :]
    if paste.column != "test" and len(lines[0]) > 1 and _names_a_test(_column(lines, 0), names):
        columns = ["test", *columns]
    return {column: place for place, column in enumerate(columns[: len(lines[0])])}


def _by_name(sheet: Sheet, block: Sequence[Row], shown: ShownTable) -> tuple[Sheet, list[str]]:
    """A test that the table lacks gets a row of its own, if the table can take one."""
    pasted = [cells["test"] for cells in block]
    if "" in pasted:
        raise InputError("One of the block's rows has no test's name. Name it, or leave it out.")
    if repeated := [name for name, count in Counter(pasted).items() if count > 1]:
        raise InputError(f"The block has {quoted(repeated[0])} more than once. Paste one row for each test.")
    if shown.tests is None and _is_another_battery(sheet, block):
        sheet = sheet.without_example()
    rows = list(sheet.rows)
    known = _rows_of(pasted, [row["test"] for row in rows] if shown.tests is None else shown.tests)
    new = [cells for cells in block if cells["test"] not in known]
    for cells in block:
        if (place := known.get(cells["test"])) is not None:
            rows[place] = with_own(rows[place], {column: text for column, text in cells.items() if column != "test"})
    strangers = _listed([cells["test"] for cells in new])
    if shown.tests is not None:
        warnings = [f"These rows were not used, as the controls have no such test: {strangers}."] if new else []
        return replace(sheet, rows=rows), warnings
    while new and rows and not any(rows[-1][column] for column in TITLES):
        rows.pop()
    warnings = [f"These tests were not in the table, and are added to it: {strangers}."] if new and rows else []
    return replace(sheet, rows=[*rows, *map(as_row, new)]), warnings


def _is_another_battery(sheet: Sheet, block: Sequence[Row]) -> bool:
    """Whether the example gives way: the block has none of its tests, or has a new one with norms."""
    known = _rows_of([cells["test"] for cells in block], [row["test"] for row in sheet.rows])
    new = [cells for cells in block if cells["test"] not in known]
    return not known or any(cells.get(column) for cells in new for column in NORM_COLUMNS)


def _rows_of(pasted: Sequence[str], names: Sequence[str]) -> dict[str, int]:
    """The row of each pasted name. Case and punctuation only matter where they tell two tests apart."""
    rows = {}
    for name in pasted:
        alike = [place for place, other in enumerate(names) if other and name_key(other) == name_key(name)]
        rivals = [other for other in pasted if name_key(other) == name_key(name)]
        if name in names:
            rows[name] = names.index(name)
        elif len(alike) == len(rivals) == 1:
            rows[name] = alike[0]
    return rows


def _by_position(sheet: Sheet, block: Sequence[Row], start: int | None, shown: ShownTable) -> Sheet:
    if start is None:
        raise InputError("The table is sorted, and the block names no tests. Copy it with the tests' names.")
    if shown.tests is not None and start + len(block) > len(shown.tests):
        raise InputError("The block has more rows than there are tests from the selected row down.")
    rows = [*sheet.rows, *[as_row({})] * (start + len(block) - len(sheet.rows))]
    for place, cells in enumerate(block, start):
        rows[place] = with_own(rows[place], cells)
    return replace(sheet, rows=rows)


def _listed(names: Sequence[str]) -> str:
    return listed(map(quoted, names), most=_MOST_NAMED)
