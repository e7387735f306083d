"""A result in a notebook: the answer that its page leads with, its main table and its main chart."""

import html
from collections.abc import Iterator
from typing import TYPE_CHECKING

from mic_core.display import Displayed, as_html, main_chart
from mic_core.errors import InputError
from mic_core.reports.blocks import Block, Chart, Report, TableBlock, Text
from mic_core.reports.numbers import unquoted
from mic_core.reports.text import report_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_MOST_ROWS = 30


@as_html.register(Displayed)
def _answer_and_table(result: Displayed) -> str:
    try:
        report = report_of(result)
    except InputError:
        return f"<pre>{_literal(repr(result))}</pre>"
    parts = [_paragraph(block) for block in report.sections[0].blocks if isinstance(block, Text)]
    for block in _blocks(report):
        if isinstance(block, TableBlock) and block.shown is not None:
            table = block.shown.map(unquoted).rename(columns=unquoted).to_html(index=False, max_rows=_MOST_ROWS)
            parts += [f"<p>{_literal(block.caption)}</p>", table]
            break
    # Jupyter would otherwise read the text between two dollar signs as a formula.
    return f'<div class="mathjax_ignore tex2jax_ignore">{"".join(parts)}</div>'


@main_chart.register(Displayed)
def _first_chart(result: Displayed) -> "Figure":
    for block in _blocks(report_of(result)):
        if isinstance(block, Chart):
            return block.figure
    raise InputError("This result has no chart.")


def _blocks(report: Report) -> Iterator[Block]:
    """A section is built only when its blocks are asked for."""
    for section in report.sections:
        yield from section.blocks


def _paragraph(block: Text) -> str:
    if block.role == "answer":
        return f"<p><strong>{_literal(block.text)}</strong></p>"
    return f"<p><strong>{_literal(block.lead)}</strong> {_literal(block.text)}</p>"


def _literal(text: str) -> str:
    return html.escape(text, quote=False)
