import io

import pandas as pd
import pytest
from docx import Document
from docx.oxml.ns import qn
from hypothesis import given, settings
from hypothesis import strategies as st

from mic_core.reports import style
from mic_core.reports.blocks import Chart, Section, TableBlock, Text
from mic_core.reports.render.word import word_report

INTERVAL = "−12.66 (−13.57 to −11.75)"


def report(*blocks, title="Title"):
    return Document(io.BytesIO(word_report(title, [Section("Answer", blocks)])))


def cells(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def text_width(document):
    page = document.sections[0]
    return page.page_width - page.left_margin - page.right_margin


@settings(max_examples=15)
@given(
    st.lists(st.sampled_from(["7", INTERVAL, "word " * 40 + "end", "f" * 64, "很好" * 9, ""]), min_size=1, max_size=25)
)
def test_any_table_fits_the_page_and_keeps_every_cell(row):
    names = [f"Column {place}" for place in range(len(row))]
    row = [*row[:-1], row[-1] or "7"]  # A row with only its first cell would be a subheading.
    document = report(TableBlock("Caption.", pd.DataFrame([row, row], columns=names)))
    parts = [list(zip(*cells(table), strict=True)) for table in document.tables]
    expected = list(zip(names, row, row, strict=True))
    assert {part[0] for part in parts} == {expected[0]}
    assert [column for part in parts for column in part[1:]] == expected[1:]
    assert all(sum(column.width for column in table.columns) <= text_width(document) for table in document.tables)


def test_twelve_subgroups_are_split_evenly_and_no_interval_wraps():
    frame = pd.DataFrame({"Method": ["Adjusted (2017)"]} | {f"Site {site}": [INTERVAL] for site in range(12)})
    document = report(
        TableBlock("By site.", frame), TableBlock("Not shown.", None), TableBlock("Next.", frame.iloc[:, :2])
    )
    assert [len(table.columns) for table in document.tables] == [4, 4, 4, 4, 2]
    # The interval is 95 points wide in Calibri at 9 points, and the cell has 8 points of margins.
    assert all(column.width.pt > 103 for table in document.tables for column in list(table.columns)[1:])
    captions = [paragraph.text for paragraph in document.paragraphs if paragraph.style.name == "Table Caption"]
    assert captions == ["Table 1. By site.", *["Table 1, continued."] * 3, "Table 2. Next."]


@pytest.mark.parametrize("score", ["Pain", "f" * 64])
def test_every_part_of_a_split_table_keeps_the_columns_that_name_its_rows(score):
    labels = {"Score": score, "Anchor": "Global change", "Visit": "3 months", "Direction": "improvement"}
    frame = pd.DataFrame([labels | {f"Method {place}": INTERVAL for place in range(6)}])
    document = report(TableBlock("", frame))
    parts = [cells(table) for table in document.tables]
    assert len(parts) > 1
    assert all(dict(zip(header[:4], row[:4], strict=True)) == labels for header, row in parts)
    assert [name for header, _ in parts for name in header[4:]] == list(frame.columns[4:])
    assert all(sum(column.width for column in table.columns) <= text_width(document) for table in document.tables)


def test_a_subheading_is_in_every_part_and_on_the_page_of_its_rows():
    rows = [row for score in "ABCDEF" for row in ([score] + [""] * 6, *[["by anchor"] + [INTERVAL] * 6] * 3)]
    tables = report(TableBlock("", pd.DataFrame(rows).add_prefix("Column "))).tables
    assert len(tables) > 1
    for table in tables:
        subheadings = [row.cells[0].paragraphs[0] for row in table.rows if len(row._tr.tc_lst) == 1]
        assert [paragraph.text for paragraph in subheadings] == list("ABCDEF")
        assert all(one.style.font.bold and one.style.paragraph_format.keep_with_next for one in subheadings)
        estimates = [row for row in table.rows[1:] if len(row._tr.tc_lst) > 1]
        assert [bool(row._tr.xpath(".//w:keepNext")) for row in estimates] == [True, True, False] * 6


def test_a_table_that_is_a_little_too_wide_is_set_smaller_and_kept_whole():
    frame = pd.DataFrame({"Subgroup": ["Knee"]} | dict.fromkeys("abcd", INTERVAL))
    document = report(TableBlock("", frame), TableBlock("", frame.iloc[:, :3]))
    assert [table.cell(1, 1).paragraphs[0].style.font.size.pt for table in document.tables] == [8, 9]
    assert sum(column.width for column in document.tables[0].columns) <= text_width(document)


def test_a_long_table_repeats_its_header_and_can_break_across_pages():
    (table,) = report(TableBlock("", pd.DataFrame({"Person": range(300), "Score": [None, 2.5, 3] * 100}))).tables
    assert [bool(row._tr.xpath("w:trPr/w:tblHeader")) for row in table.rows] == [True] + [False] * 300
    assert len(table._tbl.xpath(".//w:tr[.//w:keepNext]")) < 5
    assert cells(table)[1:3] == [["0", ""], ["1", "2.5"]]


def test_a_table_without_rows_keeps_its_header():
    assert cells(report(TableBlock("", pd.DataFrame(columns=["a", "b"]))).tables[0]) == [["a", "b"]]


def test_each_role_has_its_style():
    roles = {"answer": "Answer", "heading": "Heading 2", "note": "Note", "warning": "Warning", "point": "List Bullet"}
    paragraphs = report(*(Text("Rest.", role, "Lead.") for role in roles)).paragraphs[1:]
    assert [paragraph.style.name for paragraph in paragraphs] == list(roles.values())
    assert {(paragraph.text, paragraph.runs[0].style.font.bold) for paragraph in paragraphs} == {("Lead. Rest.", True)}


def test_the_users_text_stays_text():
    typed = '</w:t><w:fldSimple w:instr="DATE"/> &amp; ]]> \x07' + "x" * 300
    document = report(Text(typed), TableBlock(typed, pd.DataFrame({typed: [typed]})), title=typed)
    kept = typed.replace("\x07", "\ufffd")
    assert [paragraph.text for paragraph in document.paragraphs[:3]] == [kept, kept, f"Table 1. {kept}"]
    assert cells(document.tables[0]) == [[kept], [kept]]
    assert not document.element.xpath("//w:fldSimple")


@pytest.mark.parametrize(
    ("text", "kind", "font"),
    [
        ("明显好转", "eastAsia", "Microsoft YaHei"),
        ("良くなった", "eastAsia", "Yu Gothic"),
        ("좋아짐", "eastAsia", "Malgun Gothic"),
        ("ดีขึ้น", "cs", "Tahoma"),
        ("बेहतर", "cs", "Nirmala UI"),
    ],
)
def test_the_script_of_a_cell_gets_a_font(text, kind, font):
    (fonts,) = report(TableBlock("", pd.DataFrame({"Answer": [text]}))).styles.element.xpath("w:docDefaults//w:rFonts")
    assert fonts.get(qn(f"w:{kind}")) == font


def test_a_tall_figure_fits_the_page_and_its_title_is_in_the_caption():
    figure = style.figure("Pain &amp; sleep", [style.line([0, 1], [0, 1], "", "#000000")], {}, {}, height=1400)
    document = report(Chart("tall", "One line.", figure))
    (picture,) = document.inline_shapes
    assert picture.height.cm < 22 and picture.width / picture.height == pytest.approx(7 * 115 / 1400, rel=0.01)
    assert document.paragraphs[-1].text == "Figure 1. Pain & sleep. One line."
