"""From a grid and its layout to a typed table. Every row that is skipped is counted in a note."""

import numpy as np
import pandas as pd

from mic_core.errors import listed, plain
from mic_core.tables.cells import Cells
from mic_core.tables.grid import Grid
from mic_core.tables.layout import Role, RowLayout
from mic_core.tables.row_labels import is_id_name
from mic_core.tables.table import FILE_ROW, Table
from mic_core.types import Array

_PERCENTAGES = "percentages"
_SKIPPED = {
    Role.ABOVE: "Rows above the column names",
    Role.WORDING: "Rows of question wording under the column names",
    Role.REPEAT: "Rows that repeat the column names",
    Role.EMPTY: "Empty rows",
    Role.SUMMARY: "Summary rows",
    Role.REMARK: "Rows of remarks under the data",
    Role.CHOICE: "Rows left out by choice",
}


def build_table(grid: Grid, layout: RowLayout, decimal: str | None, *, as_text: bool = False) -> Table:
    if layout.question:
        raise layout.question
    used = [j for j, column in enumerate(layout.columns) if layout.names[j] or not column.cells.gap.all()]
    cells = {j: layout.columns[j].cells for j in used}
    ids = {j for j in used if as_text or _holds_ids(cells[j], layout.names[j], j == used[0])}
    marks = frozenset(mark for j in used if j not in ids for mark in _proven_marks(cells[j]))
    usual = "" if grid.separator in (None, ";") else "."
    data = {}
    for j in used:
        typed = (
            _as_typed(cells[j])
            if j in ids
            else _typed(cells[j], cells[j].numbers(stated=decimal, elsewhere=marks, usual=usual))
        )
        data[j] = typed.take(layout.columns[j].codes)
    frame = pd.DataFrame(data, index=pd.Index(layout.rows(Role.DATA) + 1, name=FILE_ROW), copy=False)
    frame.columns = [layout.names[j] or f"Column {j + 1}" for j in used]
    if percent := {name: j for name, j in zip(frame, used, strict=True) if j not in ids and cells[j].percent.any()}:
        frame.attrs["percent_columns"] = list(percent)
        values = {name: pd.Series(data[j])[cells[j].percent[layout.columns[j].codes]] for name, j in percent.items()}
        # As bytes, because pandas copies every attribute in each operation on the frame.
        frame.attrs[_PERCENTAGES] = {name: np.unique(_as_floats(column)).tobytes() for name, column in values.items()}
    wording = grid.row(layout.rows(Role.WORDING)[0]) if Role.WORDING in layout.roles else []
    labels = {name: plain(label) for name, label in zip(layout.names, wording, strict=False)}
    notes = grid.notes + skipped_rows(layout)
    return Table(frame, sheet=grid.sheet, sheet_list=grid.sheet_list, variable_labels=labels, notes=notes)


def had_percent_sign(frame: pd.DataFrame, place: int) -> Array:
    """Marks the numbers of a column, as `read_table` gave it, that were followed by a percent sign there."""
    signed = frame.attrs.get(_PERCENTAGES, {}).get(frame.columns[place], b"")
    return np.isin(_as_floats(frame.iloc[:, place]), np.frombuffer(signed))


def _as_floats(column: pd.Series) -> Array:
    return pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan)


def _holds_ids(cells: Cells, name: str, is_first: bool) -> bool:
    """Whether the cells are names that would change, or fall together, if they became numbers."""
    numeric = cells.numeric
    if not numeric.any():
        return False
    if is_id_name(name, first=is_first) or (is_first and numeric.mean() < 0.5):
        return not (cells.match("-?[1-9][0-9]{0,14}|0|") | cells.gap).all()
    values = np.fmin(*cells.under.values())[numeric]
    if (values == np.round(values)).all():
        return bool(cells.match("0[0-9]+|[0-9]{16,}").any())
    # 1.9, 1.10, 1.11: a score would also have a 0 after its mark, or as many decimals everywhere.
    if not (is_first or len(np.unique(values)) < len(values)):
        return False
    numbered = cells.match("[0-9]+[.][1-9][0-9]*")[numeric].all()
    return bool(numbered and cells.match("[0-9]+[.][0-9]").any() and cells.match("[0-9]+[.][0-9]+0").any())


def _proven_marks(cells: Cells) -> set[str]:
    """The decimal marks that this column shows the file to use. A column of months such as 03.2021 shows none."""
    marks = cells.marks if (cells.gap | cells.numeric).mean() > 0.5 else set()
    months = "." in marks and np.nanmax(cells.under["."]) < 13
    return set() if months and (cells.match("[01]?[0-9][.](?:19|20)[0-9]{2}") | cells.gap).all() else marks


def _as_typed(cells: Cells) -> "pd.api.extensions.ExtensionArray":
    texts = np.where(cells.gap, np.nan, cells.text)
    stored = np.flatnonzero(texts == "")
    texts[stored] = [plain(number) for number in cells.under["."][stored]]
    return pd.array(texts, dtype="str")


def _typed(cells: Cells, numbers: Array) -> "pd.api.extensions.ExtensionArray | Array":
    """Numbers where every cell is one, text where none is, and otherwise both, for the column's user to judge."""
    is_number = ~np.isnan(numbers)
    if (is_number | cells.gap).all():
        whole = is_number.all() and (numbers == np.round(numbers)).all() and np.abs(numbers).max() < 2**53
        return numbers.astype(np.int64) if whole else numbers
    mixed = np.where(is_number | cells.gap, numbers.astype(object), cells.text)
    return mixed if is_number.any() else pd.array(mixed, dtype="str")


def skipped_rows(layout: RowLayout) -> tuple[str, ...]:
    roles = layout.roles[: np.flatnonzero(layout.roles != Role.EMPTY).max(initial=-1) + 1]
    counts = np.bincount(roles, minlength=len(Role))
    what = _SKIPPED | {Role.SUMMARY: f"Summary rows ({listed(dict.fromkeys(layout.statistics.values()))})"}
    return tuple(f"{words}, skipped: {counts[role]:,}." for role, words in what.items() if counts[role])
