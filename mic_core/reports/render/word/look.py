"""The page, styles and fonts that every Word report shares."""

import re
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Pt

TEXT_WIDTH = 17.0
"""In centimetres, on A4."""
ROLE_STYLES = {
    "answer": "Answer",
    "heading": "Heading 2",
    "body": "Normal",
    "note": "Note",
    "warning": "Warning",
    "point": "List Bullet",
}

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_PROPERTY = 255
_GREY = '<w:color w:val="484848"/>'


def _size(points: float) -> str:
    return f'<w:sz w:val="{2 * points:.0f}"/><w:szCs w:val="{2 * points:.0f}"/>'


def _spacing(before: int, after: int, lines: float = 1.1) -> str:
    return f'<w:spacing w:before="{20 * before}" w:after="{20 * after}" w:line="{240 * lines:.0f}" w:lineRule="auto"/>'


def _box(edge: str, fill: str) -> str:
    sides = (("top", 4, fill), ("left", 24, edge), ("bottom", 4, fill), ("right", 4, fill))
    borders = "".join(f'<w:{s} w:val="single" w:sz="{size}" w:space="5" w:color="{c}"/>' for s, size, c in sides)
    shade = f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>'
    return f'<w:keepLines/><w:pBdr>{borders}</w:pBdr>{shade}{_spacing(6, 10)}<w:ind w:left="160" w:right="110"/>'


# By name: the settings of the paragraph, and of its text. Each replaces the template's style of that name.
_STYLES = {
    "Normal": (_spacing(0, 6), _size(10.5)),
    "Title": (_spacing(0, 12), f'<w:color w:val="17365D"/>{_size(20)}'),
    "Answer": (_box("365F91", "EEF3F9"), f"<w:b/><w:bCs/>{_size(12)}"),
    "Warning": (_box("E69F00", "FFF6E0"), ""),
    "Note": ("", _GREY + _size(9)),
    "Figure": (f'<w:keepNext/>{_spacing(6, 2, 1)}<w:jc w:val="center"/>', ""),
    "Caption": (f"<w:keepLines/>{_spacing(0, 12)}", _size(9.5)),
    "Table Caption": (f"<w:keepNext/><w:keepLines/>{_spacing(6, 4)}", _size(9.5)),
    "Table Text": (_spacing(2, 2, 1), _size(9)),
    "Table Head": (f"<w:keepNext/>{_spacing(2, 2, 1)}", f"<w:b/><w:bCs/>{_size(9)}"),
    "Small Table Text": (_spacing(2, 2, 1), _size(8)),
    "Small Table Head": (f"<w:keepNext/>{_spacing(2, 2, 1)}", f"<w:b/><w:bCs/>{_size(8)}"),
    "After Table": (_spacing(0, 0, 1), _size(7)),
}

# The letters that mark a language, its code, and a font that comes with Word. Japanese also uses Chinese characters.
_EAST_ASIAN = (("[\u3040-\u30ff]", "ja-JP", "Yu Gothic"), ("[\uac00-\ud7af]", "ko-KR", "Malgun Gothic"))
_CHINESE = ("zh-CN", "Microsoft YaHei")
_COMPLEX = (("[\u0e00-\u0e7f]", "th-TH", "Tahoma"), ("[\u0900-\u0dff]", "hi-IN", "Nirmala UI"))
_ARABIC = ("ar-SA", "Arial")


def clean(text: object) -> str:
    """Without the characters that a Word file cannot hold."""
    return _NOT_XML.sub("\ufffd", str(text))


def new_document(title: str) -> Document:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = clean(title)[:_LONGEST_PROPERTY], "", ""
    properties.created = properties.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm((21 - TEXT_WIDTH) / 2)
    _define_styles(document)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="PAGE"/>'))
    document.add_heading(clean(title), 0)
    return document


def _define_styles(document: Document) -> None:
    styles = document.styles
    for name, (paragraph, text) in _STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        element = styles[name].element
        element.remove_all("w:pPr", "w:rPr", "w:link")
        element.append(parse_xml(f"<w:pPr {nsdecls('w')}>{paragraph}</w:pPr>"))
        element.append(parse_xml(f"<w:rPr {nsdecls('w')}>{text}</w:rPr>"))
    for name, before in (("Heading 1", 18), ("Heading 2", 10)):
        spacing = styles[name].paragraph_format
        spacing.space_before, spacing.space_after = Pt(before), Pt(4)
        styles[name].element.rPr.remove_all("w:rFonts")
    styles["Heading 2"].font.size = Pt(11.5)
    styles["List Bullet"].element.pPr.remove_all("w:contextualSpacing")


def choose_fonts(document: Document) -> None:
    """Word has one font for Latin letters, one for East Asian text and one for other scripts. Call this last."""
    text = "".join(document.element.xpath("//w:t/text()"))
    (east_language, east_font), (other_language, other_font) = (
        next(((code, font) for letters, code, font in scripts if re.search(letters, text)), usual)
        for scripts, usual in ((_EAST_ASIAN, _CHINESE), (_COMPLEX, _ARABIC))
    )
    fonts, languages = document.styles.element.xpath("w:docDefaults//w:rFonts | w:docDefaults//w:lang")
    fonts.attrib.clear()
    for element, values in (
        (fonts, {"ascii": "Calibri", "hAnsi": "Calibri", "eastAsia": east_font, "cs": other_font}),
        (languages, {"val": "en-GB", "eastAsia": east_language, "bidi": other_language}),
    ):
        element.attrib.update({qn(f"w:{name}"): value for name, value in values.items()})
