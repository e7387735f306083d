"""Home's card for a page. scripts/make_home_pictures.py draws the pictures, so a visit computes nothing."""

import base64
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import streamlit as st

from mic_core.ui import frame

PICTURES = Path(__file__).parent

# The link reaches over its whole card.
_STYLE = """<style>
[class*="st-key-card-"] { position: relative; padding: 0.7rem; }
[class*="st-key-card-"]:hover { border-color: currentColor; }
[class*="st-key-card-"] :has(a) { position: static; }
[class*="st-key-card-"] a { padding: 0; margin: 0; background: none !important; }
[class*="st-key-card-"] a::after { content: ""; position: absolute; inset: 0; z-index: 1; }
[class*="st-key-card-"] a :is(span, div, p) { white-space: normal; line-height: 1.3; }
[class*="st-key-card-"] img { display: block; width: 100%; }
[class*="st-key-card-"] p { line-height: 1.35; }
[data-testid="stColumn"]:has([class*="st-key-card-"]) { min-width: min(280px, 100%); }
[data-testid="stMain"] h2 { font-size: 1.15rem !important; padding: 0.5rem 0 0.9rem !important; }
</style>"""


@dataclass(frozen=True)
class Card:
    """What Home says about a page."""

    page: str
    question: str
    picture_shows: str
    """For those who cannot see the picture."""


def style_cards() -> None:
    """Call once, before the first card."""
    st.html(_STYLE)


def show_card(card: Card) -> None:
    """The page's picture beside its link and its question."""
    key = f"card-{card.page}"
    with st.container(key=key, border=True, horizontal=True, wrap=False, height="stretch", vertical_alignment="center"):
        st.html(f'<img src="{_picture(card.page)}" alt="{card.picture_shows}">', width=96)
        with st.container(gap="xsmall"):
            st.page_link(frame.path(card.page), label=f"**:primary[{frame.PAGES[card.page]} →]**")
            st.markdown(card.question)


@cache
def _picture(page: str) -> str:
    data = (PICTURES / f"{page}.png").read_bytes()
    return f"data:image/png;base64,{base64.b64encode(data).decode()}"
