"""Sections as plain text, for a script to print."""

from collections.abc import Sequence

from mic_core.documents.blocks import Grid, Section, Text
from mic_core.words.numbers import unquoted


def plain_text(sections: Sequence[Section]) -> str:
    """Every sentence and table. Figures are left out."""
    parts = []
    for section in sections:
        parts.append(f"{section.title}\n{'=' * len(section.title)}")
        for block in section.blocks:
            if isinstance(block, Text):
                parts.append(f"{block.lead} {block.text}".strip())
            elif isinstance(block, Grid) and block.shown is not None:
                table = block.shown.map(unquoted).rename(columns=unquoted)
                parts.append(f"{block.caption}\n{table.to_string(index=False)}")
    return "\n\n".join(parts) + "\n"
