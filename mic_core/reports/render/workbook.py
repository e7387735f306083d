"""Sections as a workbook: a sheet for each table, unrounded, and one for all the text."""

from collections.abc import Sequence

import pandas as pd

from mic_core.reports.blocks import Section, TableBlock, Text
from mic_core.reports.numbers import unquoted
from mic_core.tables.export import to_workbook
from mic_core.types import Progress


def workbook(sections: Sequence[Section], progress: Progress | None = None) -> bytes:
    """Tables that name the same sheet are stacked on it."""
    tables: dict[str, list[pd.DataFrame]] = {}
    texts = []
    for section in sections:
        for block in section.blocks:
            if isinstance(block, Text):
                texts.append((unquoted(section.title), f"{block.lead} {block.text}".strip()))
            elif isinstance(block, TableBlock) and block.sheet:
                if block.values is not None:
                    tables.setdefault(block.sheet, []).append(block.values)
                elif block.shown is not None:
                    tables.setdefault(block.sheet, []).append(block.shown.map(unquoted).rename(columns=unquoted))
    sheets = {name: frames[0] if len(frames) == 1 else pd.concat(frames) for name, frames in tables.items()}
    return to_workbook(sheets | {"Text": pd.DataFrame(texts, columns=["section", "text"])}, progress)
