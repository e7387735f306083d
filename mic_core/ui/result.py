"""A result on a page: its answer, its row of downloads, and a tab for each other section."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby, takewhile

import pandas as pd
import streamlit as st

from mic_core.reports.blocks import Block, Chart, Report, Section, TableBlock, Text
from mic_core.reports.render.files import word_file, workbook_file
from mic_core.reports.render.script import HOW_TO_RUN
from mic_core.ui import downloads, show, state

RESULT_TAB = "result tab"


def show_report(
    report: Report,
    *,
    choices: Callable[[], str] | None = None,
    script: Mapping[str, downloads.Build] | None = None,
    leading_chart: Callable[[Chart], None] | None = None,
    more_files: Callable[[], None] | None = None,
    next_steps: Callable[[], None] | None = None,
    tabs: Mapping[str, Callable[[], None]] | None = None,
    owner: str = "",
) -> None:
    """Draw a report. `choices` writes the saved choices, and `script` holds the script and any data that go with it.

    `more_files` and `next_steps` draw the page's own buttons in the two menus, and `tabs` are its own views.
    `leading_chart` draws the chart of the answer, if the page adds a control to it.
    `owner` is a key for the file behind the report: what is typed in a search box belongs to that.
    """
    answer, *details = report.sections
    name = partial(downloads.file_name, report.name)
    with st.container(key="report"):
        _show_answer(answer.blocks, leading_chart)
    with st.container(horizontal=True, gap="xsmall"):
        help = "The answer, the methods, the tables and the figures, with their references."
        show.download("Word report", partial(word_file, report), name("report", kind="docx"), help=help, primary=True)
        with show.menu("More downloads"):
            help = "Every table, unrounded."
            show.download("Workbook", partial(workbook_file, report), name("tables", kind="xlsx"), help=help)
            if more_files:
                more_files()
            if choices:
                save_choices(choices, report.name)
            if script:
                downloads.offer("Python script", script, help=HOW_TO_RUN, key="script")
        if next_steps:
            with show.menu("Next steps"):
                next_steps()
    views = {section.title: partial(_show_section, section, owner) for section in details} | dict(tabs or {})
    if views:
        show.tabs(views, key=RESULT_TAB)


def _show_answer(blocks: Sequence[Block], with_control: Callable[[Chart], None] | None) -> None:
    """The chart that leads stands beside the answer's texts, so that both are in view.

    If it follows the first sentence, that sentence has the whole width, and the next texts stand beside the chart.
    """
    chart = next((block for block in blocks if isinstance(block, Chart) and block.leads), None)
    if chart is None:
        show_blocks(blocks)
        return
    place = blocks.index(chart)
    beside, below = blocks[:place], blocks[place + 1 :]
    if len(beside) == 1:
        show_blocks(beside)
        # A control makes the chart's side taller, which leaves room for the small print too.
        roles = ("point", "body", "note") if with_control else ("point", "body")
        beside = list(takewhile(lambda block: isinstance(block, Text) and block.role in roles, below))
        below = below[len(beside) :]
    left, right = st.columns(2)
    with left:
        show_blocks(beside)
    with right:
        if with_control:
            with_control(chart)
        else:
            _show(chart, "")
    show_blocks(below)


def _show_section(section: Section, owner: str) -> None:
    show_blocks(section.blocks, owner)


def save_choices(write: Callable[[], str], name: str) -> None:
    """A button for the file that Load choices takes."""
    help = "A small file with every choice and no patient's row. Load it beside the data to get the same result."
    file = downloads.file_name(name, "choices", kind="json")
    show.download("Save choices", write, file, help=help)


def show_blocks(blocks: Iterable[Block], owner: str = "") -> None:
    """Show text, tables and figures in their order."""
    for kind, run in groupby(blocks, _kind):
        group = list(run)
        if kind == "pair":
            charts = [block for block in group if isinstance(block, Chart)]
            for start in range(0, len(charts), 2):
                for column, chart in zip(st.columns(2), charts[start : start + 2], strict=False):
                    with column:
                        _show(chart, owner)
        elif kind == "point":
            show.text("\n".join(f"- {_with_lead(block)}" for block in group if isinstance(block, Text)))
        else:
            for block in group:
                _show(block, owner)


def _kind(block: Block) -> str:
    return block.role if isinstance(block, Text) else "pair" if isinstance(block, Chart) and not block.wide else ""


def _with_lead(block: Text) -> str:
    return f"**{block.lead}** {block.text}" if block.lead else block.text


def _show(block: Block, owner: str) -> None:
    match block:
        case Text(role="answer"):
            show.answer(block.text)
        case Text(role="heading"):
            show.heading(_with_lead(block))
        case Text(role="warning"):
            st.warning(show.markdown(_with_lead(block)))
        case Text(role="note"):
            show.caption(_with_lead(block))
        case Text():
            show.text(_with_lead(block))
        case TableBlock() if block.shown is not None and block.searchable:
            _search(block.caption, block.shown, owner)
        case TableBlock() if block.shown is not None:
            with st.container(gap="xxsmall"):
                show.caption(block.caption)
                show.table(block.shown)
        case Chart():
            show.chart(block.figure, block.name, block.caption)


def _search(caption: str, table: pd.DataFrame, owner: str) -> None:
    help = "Shows the people whose name or id, or one of whose changed tests, holds this text."
    kept = state.kept(f"search {owner}")
    wanted = st.text_input("Search", help=help, width=320, autocomplete="off", **kept).strip()
    # Only the user's own words are searched, and those stand in quotation marks.
    own_words = table.apply(lambda column: column.where(column.str.startswith("“"), ""))
    rows = own_words.apply(lambda column: column.str.contains(wanted, case=False, regex=False)).any(axis=1)
    show.caption(f"{caption} Showing {rows.sum():,} of {len(table):,}.")
    st.dataframe(table[rows].apply(lambda column: column.str.replace("[“”]", "", regex=True)), hide_index=True)
