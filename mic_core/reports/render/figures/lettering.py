"""The width of a figure's text, and fonts that can print it."""

import re
import unicodedata
from contextlib import suppress

from matplotlib.font_manager import FontEntry, findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font

from mic_core.reports.markup import KEPT_INVISIBLE

_USUAL = "DejaVu Sans"


def inches(text: str) -> float:
    """About the width of the longest line, in small print."""
    return 0.066 * max(sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line) for line in text.split("\n"))


def families_for(text: str) -> list[str]:
    """The usual font, then installed fonts for the characters that it lacks."""
    families, missing = [_USUAL], set(text) - set(KEPT_INVISIBLE)
    missing -= _printable(missing, FT2Font(fontManager.findfont(_USUAL)))
    if not missing:
        return families
    _notice_new_fonts()
    # Chinese, Japanese and Korean print some shared characters differently.
    region = "JP" if re.search("[\u3040-\u30ff]", text) else "KR" if re.search("[\uac00-\ud7af]", text) else "SC"
    offers: dict[str, set[str]] = {}
    for entry in sorted(filter(_is_plain, fontManager.ttflist), key=lambda e: _preference(e.name, region)):
        with suppress(OSError, RuntimeError):
            offers.setdefault(entry.name, _printable(missing, FT2Font(entry.fname, face_index=entry.index)))
    while offers[best := max(offers, key=lambda name: len(offers[name] & missing))] & missing:
        families.append(best)
        missing -= offers[best]
    return families


def _printable(characters: set[str], font: FT2Font) -> set[str]:
    return {character for character in characters if font.get_char_index(ord(character))}


def _is_plain(entry: FontEntry) -> bool:
    """The font of last resort claims every character, and prints a box."""
    return entry.style == "normal" and entry.weight in (300, 400) and "lastresort" not in entry.fname.lower()


def _preference(name: str, region: str) -> tuple[bool, bool, int, str]:
    return "Sans" not in name, region not in name, len(name), name


def _notice_new_fonts() -> None:
    """Matplotlib lists the fonts once, on its first use, and would never see one that is installed later."""
    for path in set(findSystemFonts()) - {entry.fname for entry in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):
            fontManager.addfont(path)
