"""A thin layer over python-docx that gives every report the same look."""

import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import pandas as pd
from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from plotly.graph_objects import Figure

from mic_core.charts.export import to_image
from mic_core.documents.blocks import Chart, Grid, Section, Text
from mic_core.types import Progress

_TEXT_WIDTH = 16.5
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _clean(text: object) -> str:
    return _NOT_XML.sub("\ufffd", str(text))


def word_report(title: str, sections: Sequence[Section], progress: Progress | None = None) -> bytes:
    """The first section is the answer, and stands under the title without a heading."""
    report = Report(title)
    for place, section in enumerate(sections):
        if place:
            report.heading(section.title)
        for block in section.blocks:
            match block:
                case Text(role="answer"):
                    report.paragraph(bold=block.text)
                case Text(role="heading"):
                    report.heading(block.text, 2)
                case Text():
                    report.paragraph(block.text, bold=block.lead)
                case Grid() if block.shown is not None:
                    report.table(block.shown, block.caption)
                case Chart():
                    report.figure(block.figure, block.caption)
        if progress:
            progress((place + 1) / len(sections))
    return report.to_bytes()


class Report:
    def __init__(self, title: str) -> None:
        self._document = document = Document()
        self._numbers = {"Table": 0, "Figure": 0}
        properties = document.core_properties
        properties.title, properties.author, properties.comments = title, "", ""
        properties.created = properties.modified = datetime.now(UTC)
        page = document.sections[0]
        page.page_width, page.page_height = Cm(21), Cm(29.7)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm((21 - _TEXT_WIDTH) / 2)
        document.styles["Normal"].font.name, document.styles["Normal"].font.size = "Calibri", Pt(10.5)
        document.styles["Normal"].paragraph_format.space_after = Pt(6)
        document.styles["Caption"].font.color.rgb = RGBColor(0x40, 0x40, 0x40)
        number = OxmlElement("w:fldSimple")
        number.set(qn("w:instr"), "PAGE")
        page.footer.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
        page.footer.paragraphs[0]._p.append(number)
        document.add_heading(title, 0)

    def heading(self, text: str, level: int = 1) -> None:
        self._document.add_heading(_clean(text), level)

    def paragraph(self, text: str = "", *, bold: str = "") -> None:
        if text or bold:
            paragraph = self._document.add_paragraph()
            paragraph.add_run(_clean(bold)).bold = True
            paragraph.add_run(_clean(f" {text}" if bold and text else text))

    def paragraphs(self, texts: Iterable[str]) -> None:
        for text in texts:
            self.paragraph(text)

    def table(self, frame: pd.DataFrame, caption: str) -> None:
        self._caption("Table", caption, keep_with_next=True)
        rows = [[_unquoted(cell) for cell in row] for row in (frame.columns, *frame.itertuples(index=False))]
        # Room for the longest word of each column, and the rest shared out by the length of the cells.
        wanted = [
            max(
                3 + max(len(word) for cell in column for word in f"{cell} .".split()),
                min(max(map(len, column[1:] or [""])), 45),
            )
            for column in zip(*rows, strict=True)
        ]
        table = self._document.add_table(0, len(wanted), "Light Shading")
        table.autofit = False
        look = table._tbl.tblPr.find(qn("w:tblLook"))
        look.set(qn("w:noHBand"), "1")
        look.set(qn("w:val"), "06A0")  # The same flags as a bit mask, which is what LibreOffice reads.
        for column, share in zip(table.columns, wanted, strict=True):
            column.width = Cm(_TEXT_WIDTH * share / sum(wanted))
        for number, row in enumerate(rows):
            added = table.add_row()
            added._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit" if number else "w:tblHeader"))
            for cell, text in zip(added.cells, row, strict=True):
                paragraph = cell.paragraphs[0]
                run = paragraph.add_run(text)
                run.font.size, run.bold = Pt(9), number == 0
                paragraph.paragraph_format.space_after = paragraph.paragraph_format.space_before = Pt(1)
                paragraph.paragraph_format.keep_with_next = number < min(len(rows) - 1, 15)
        self._document.add_paragraph().paragraph_format.space_after = Pt(0)

    def figure(self, figure: Figure, caption: str) -> None:
        self._document.add_picture(io.BytesIO(to_image(figure, "png")), width=Cm(_TEXT_WIDTH - 1))
        self._document.paragraphs[-1].paragraph_format.keep_with_next = True
        self._caption("Figure", caption, keep_with_next=False)

    def _caption(self, kind: str, text: str, *, keep_with_next: bool) -> None:
        self._numbers[kind] += 1
        caption = self._document.add_paragraph(_clean(f"{kind} {self._numbers[kind]}. {text}"), "Caption")
        caption.paragraph_format.keep_with_next = keep_with_next

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        self._document.save(buffer)
        return buffer.getvalue()


def _unquoted(cell: object) -> str:
    return _clean(cell).replace("“", "").replace("”", "")
