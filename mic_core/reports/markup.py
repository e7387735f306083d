"""Plotly's marked-up text as plain text."""

import html
import re
from typing import Any

_TAG = re.compile(r"</?(?:b|i|em|sub|sup|span)\b[^>]*>")
# The joiners are invisible, but they choose the forms of Indian and Persian letters.
KEPT_INVISIBLE = "\n\u200c\u200d"


def without_markup(marked_up: Any) -> str:
    """Tags are dropped, entities are written out, and what cannot be printed becomes a space."""
    text = html.unescape(_TAG.sub("", "" if marked_up is None else str(marked_up)).replace("<br>", "\n"))
    return "".join(character if character.isprintable() or character in KEPT_INVISIBLE else " " for character in text)
