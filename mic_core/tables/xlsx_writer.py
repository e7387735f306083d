"""Write tables as an .xlsx file, a few rows at a time, straight into the zip in memory.

The usual libraries either keep an object for every cell, or stream through temporary files, where patient data must
not go. A cell here is a number, a truth value or a string. There is no way to write a formula.
"""

import io
import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mic_core.types import Progress

_CELLS_AT_ONCE = 50_000
_LONGEST_TEXT, _LONGEST_TITLE, _WIDEST = 32_767, 31, 90
_BOLD, _WRAPPED = ' s="1"', ' s="2"'
_EMPTY = "<c/>"

# Excel spells a character that XML cannot hold as _x0001_, so text that looks like that is escaped too.
_NEEDS_CODE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_NOT_IN_TITLE = re.compile("[][:*?/\\\\\x00-\x1f\ud800-\udfff\ufffe\uffff]")

_HEAD = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_FONT = '<sz val="11"/><name val="Calibri"/>'
_PLAIN = 'numFmtId="0" fillId="0" borderId="0"'
_STYLES = (
    f'<styleSheet {_MAIN}><fonts count="2"><font>{_FONT}</font><font><b/>{_FONT}</font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    '</fills><borders count="1"><border/></borders><cellStyleXfs count="1">'
    f'<xf {_PLAIN} fontId="0"/></cellStyleXfs><cellXfs count="3"><xf {_PLAIN} fontId="0" xfId="0"/>'
    f'<xf {_PLAIN} fontId="1" xfId="0" applyFont="1"/><xf {_PLAIN} fontId="0" xfId="0" '
    'applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


def write_xlsx(sheets: Mapping[str, pd.DataFrame], progress: Progress | None = None) -> bytes:
    buffer, done, total = io.BytesIO(), 0, max(sum(frame.size for frame in sheets.values()), 1)
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        for name, xml in _frame_parts(_titles(sheets)).items():
            book.writestr(name, _HEAD + xml)
        for number, frame in enumerate(sheets.values(), 1):
            with book.open(f"xl/worksheets/sheet{number}.xml", "w") as part:
                for xml, cells in _sheet(frame):
                    part.write(xml.encode())
                    done += cells
                    if progress and cells:
                        progress(done / total)
    return buffer.getvalue()


def _titles(wanted: Iterable[str]) -> list[str]:
    """Excel demands short titles that differ in more than case, and keeps "History" for itself."""
    titles: dict[str, str] = {}
    for text in wanted:
        stem = _cut(_NOT_IN_TITLE.sub(" ", str(text)).strip("' "), _LONGEST_TITLE).rstrip("' ") or "Sheet"
        title, copy = stem, 1
        while title.casefold() in (*titles, "history"):
            copy += 1
            title = f"{_cut(stem, _LONGEST_TITLE - len(f' ({copy})'))} ({copy})"
        titles[title.casefold()] = title
    return list(titles.values())


def _cut(text: str, length: int) -> str:
    """Excel counts in UTF-16."""
    return text.encode("utf-16-le", "surrogatepass")[: 2 * length].decode("utf-16-le", "ignore")


def _frame_parts(titles: list[str]) -> dict[str, str]:
    """The parts that hold the sheets together."""
    parts = {f"worksheets/sheet{number}.xml": "worksheet" for number in range(1, len(titles) + 1)}
    parts["styles.xml"] = "styles"
    types = "".join(
        f'<Override PartName="/xl/{name}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for name, kind in (parts | {"workbook.xml": "sheet.main"}).items()
    )
    tabs = "".join(
        f'<sheet name="{_escaped(title)}" sheetId="{number}" r:id="rId{number}"/>'
        for number, title in enumerate(titles, 1)
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{types}</Types>',
        "_rels/.rels": _links({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{tabs}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _links(parts),
        "xl/styles.xml": _STYLES,
    }


def _links(targets: Mapping[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _sheet(frame: pd.DataFrame) -> Iterator[tuple[str, int]]:
    """Stretches of XML, each with the number of the table's cells in it."""
    widths = "".join(
        f'<col min="{place}" max="{place}" width="{_width(name, values)}" customWidth="1"/>'
        for place, (name, values) in enumerate(frame.head(200).items(), 1)
    )
    heading = "".join(_text(str(name), _BOLD) for name in frame.columns)
    yield (
        f'{_HEAD}<worksheet {_MAIN}><sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" '
        f'activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>{widths and f"<cols>{widths}</cols>"}'
        f'<sheetData><row r="1">{heading}</row>',
        0,
    )
    step = max(_CELLS_AT_ONCE // max(frame.shape[1], 1), 1)
    for start in range(0, len(frame), step):
        chunk = frame.iloc[start : start + step]
        rows = enumerate(zip(*(_cells(values) for _, values in chunk.items()), strict=True), start + 2)
        yield "".join(f'<row r="{number}">{"".join(cells)}</row>' for number, cells in rows), chunk.size
    yield "</sheetData></worksheet>", 0


def _width(name: object, values: pd.Series) -> int:
    lengths = [11] if pd.api.types.is_numeric_dtype(values) else [len(str(value)) for value in values]
    return min(max([len(str(name)), *lengths]) + 2, _WIDEST)


def _cells(values: pd.Series) -> list[str]:
    if values.dtype == np.float64:
        return [f"<c><v>{value!r}</v></c>" if math.isfinite(value) else _cell(value) for value in values.tolist()]
    if values.dtype == object:  # Its cells cannot be looked up by value: True equals 1.
        return [_cell(value) for value in values]
    codes, distinct = pd.factorize(values)
    return np.array([*map(_cell, distinct), _EMPTY], object)[codes].tolist()


def _cell(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return f'<c t="b"><v>{int(value)}</v></c>'
    if pd.isna(value) is True:
        return _EMPTY
    if isinstance(value, int | np.integer) and abs(int(value)) >= 10**15:
        return _text(str(value))  # An id, whose last digits a number would lose.
    if isinstance(value, Real):
        return f"<c><v>{float(value)!r}</v></c>".replace(".0<", "<") if math.isfinite(value) else _text(str(value))
    text = str(value)
    return _text(text, _WRAPPED if len(text) > _WIDEST else "")


def _text(text: str, style: str = "") -> str:
    kept = text if len(text) <= _LONGEST_TEXT // 2 else _cut(text, _LONGEST_TEXT)
    return f'<c t="inlineStr"{style}><is><t xml:space="preserve">{_escaped(kept)}</t></is></c>'


def _escaped(text: str) -> str:
    return escape(_NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
