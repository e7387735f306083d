"""Define each term of a document or a page where it first appears."""

import re
from collections.abc import Iterator, Sequence

from mic_core.errors import QUOTED
from mic_core.reports.blocks import Block, Section, Text
from mic_core.reports.glossary import GLOSSARY, Term


def take_terms(text: str, undefined: list[Term]) -> list[Term]:
    """Those of `undefined` that our own words in this text use. They are taken out of that list."""
    our_words = QUOTED.sub("", text)
    used = [term for term in undefined if term.pattern and re.search(term.pattern, our_words)]
    for term in used:
        undefined.remove(term)
    return used


def with_definitions(sections: Sequence[Section]) -> list[Section]:
    """The same sections, with a note after the first paragraph that uses each term."""
    undefined = [term for term in GLOSSARY if not term.is_in_methods]
    return [Section(section.title, list(_with_notes(section.blocks, undefined))) for section in sections]


def _with_notes(blocks: Sequence[Block], undefined: list[Term]) -> Iterator[Block]:
    """Takes each term that it defines out of `undefined`."""
    for block in blocks:
        yield block
        # A note would part a heading or the answer from its text, or break a list.
        if not isinstance(block, Text) or block.role not in ("body", "warning"):
            continue
        for term in take_terms(f"{block.lead} {block.text}", undefined):
            yield Text(term.definition, "note", f"{term.name}.")
