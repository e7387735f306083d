"""Sections as a Word report."""

import io
from collections.abc import Iterator, Sequence
from itertools import count

from docx.document import Document
from docx.shared import Cm
from docx.text.paragraph import Paragraph

from mic_core.reports.blocks import ANSWER, APPENDIX, Chart, Section, TableBlock, Text, numbered
from mic_core.reports.markup import without_markup
from mic_core.reports.render.figures import to_image
from mic_core.reports.render.word.look import ROLE_STYLES, TEXT_WIDTH, choose_fonts, clean, new_document
from mic_core.reports.render.word.tables import table_parts
from mic_core.types import Progress

MOST_ROWS = 300
_FIGURE_WIDTH, _FIGURE_HEIGHT = Cm(TEXT_WIDTH - 1.5), Cm(21)


def word_report(title: str, sections: Sequence[Section], progress: Progress | None = None) -> bytes:
    document = new_document(title)
    named_blocks = list(numbered(sections))
    done, total = count(1), sum(len(blocks) for _, blocks in named_blocks)
    for section, blocks in named_blocks:
        if section.title != ANSWER:
            document.add_heading(clean(section.title)).paragraph_format.page_break_before = section.title == APPENDIX
        for name, block in blocks:
            match block:
                case Text():
                    _add_text(document, block)
                case TableBlock():
                    _add_table(document, block, name)
                case Chart():
                    _add_figure(document, block, name)
            if progress:
                progress(next(done) / total)
    choose_fonts(document)
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _paragraph(document: Document, style: str) -> Paragraph:
    """The style is set by its id. Looking each one up by its name would take a fifth of a long report's time."""
    paragraph = document.add_paragraph()
    paragraph._p.style = style.replace(" ", "")
    return paragraph


def _add_text(document: Document, block: Text) -> None:
    paragraph = _paragraph(document, ROLE_STYLES[block.role])
    if block.lead:
        paragraph.add_run(clean(f"{block.lead} "), "Strong")
    paragraph.add_run(clean(block.text))


def _add_table(document: Document, block: TableBlock, name: str) -> None:
    assert block.shown is not None
    text = block.caption
    if len(block.shown) > MOST_ROWS:
        text += f" These are the first {MOST_ROWS} of {len(block.shown):,}; the workbook has all."
    for place, table in enumerate(table_parts(block.shown.head(MOST_ROWS))):
        caption = _paragraph(document, "Table Caption")
        caption.add_run(f"{name}, continued." if place else f"{name}. ", "Strong")
        caption.add_run("" if place else clean(text))
        caption._p.addnext(table)
        _paragraph(document, "After Table")


def _add_figure(document: Document, block: Chart, name: str) -> None:
    image = io.BytesIO(to_image(block.figure, "png"))
    picture = _paragraph(document, "Figure").add_run().add_picture(image)
    factor = min(_FIGURE_WIDTH / picture.width, _FIGURE_HEIGHT / picture.height)
    picture.width, picture.height = Cm(picture.width.cm * factor), Cm(picture.height.cm * factor)
    picture._inline.docPr.set("descr", clean(without_markup(block.figure.layout.title.text) or block.caption))
    caption = _paragraph(document, "Caption")
    caption.add_run(f"{name}. ", "Strong")
    caption.add_run(clean(block.full_caption))
