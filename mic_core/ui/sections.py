"""Sections on a page: the first as the answer, and the others as tabs."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

import streamlit as st

from mic_core.documents.blocks import Block, Chart, Grid, Section, Text
from mic_core.ui import show


def show_blocks(blocks: Iterable[Block]) -> None:
    """Show text, tables and figures in their order."""
    for kind, run in groupby(blocks, _kind):
        group = list(run)
        if kind == "pair":
            charts = [block for block in group if isinstance(block, Chart)]
            for start in range(0, len(charts), 2):
                for column, chart in zip(st.columns(2), charts[start : start + 2], strict=False):
                    with column:
                        _show(chart)
        elif kind == "point":
            st.markdown("\n".join(f"- {_markdown(block)}" for block in group if isinstance(block, Text)))
        else:
            for block in group:
                _show(block)


def show_tabs(sections: Sequence[Section], key: str) -> None:
    """A tab for each section. Only the open one is drawn."""
    show.tabs({section.title: partial(show_blocks, section.blocks) for section in sections}, key=key)


def _kind(block: Block) -> str:
    return block.role if isinstance(block, Text) else "pair" if isinstance(block, Chart) and not block.wide else ""


def _markdown(block: Text) -> str:
    return show.markdown(f"**{block.lead}** {block.text}" if block.lead else block.text)


def _show(block: Block) -> None:
    match block:
        case Text(role="answer"):
            show.answer(block.text)
        case Text(role="heading"):
            st.markdown(f"#### {_markdown(block)}")
        case Text():
            {"warning": st.warning, "note": st.caption}.get(block.role, st.markdown)(_markdown(block))  # type: ignore[operator]
        case Grid() if block.shown is not None:
            with st.container(gap="xxsmall"):
                show.caption(block.caption)
                show.table(block.shown)
        case Chart():
            show.chart(block.figure, block.name, block.caption)
