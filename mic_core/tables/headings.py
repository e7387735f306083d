"""Find what each column of a table holds, by its heading."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from mic_core.errors import InputError, listed, quoted


def name_key(name: object) -> str:
    """What makes two names the same: their letters and digits, without regard to case or width."""
    return "".join(letter for letter in unicodedata.normalize("NFKC", str(name)).casefold() if letter.isalnum())


def match_headings(headings: Sequence[object], spellings: Mapping[str, str]) -> dict[str, int]:
    """The place of each column among the headings. `spellings` has a pattern for the `name_key` of each column."""
    keys = [name_key(re.sub(r"\((points|%)\)", "", str(heading))) for heading in headings]
    places = {}
    for column, pattern in spellings.items():
        matches = [place for place, key in enumerate(keys) if re.fullmatch(pattern, key)]
        # The column's own name wins, so that a column of notes called "name" does no harm beside "test".
        matches = [place for place in matches if str(headings[place]).strip() == column] or matches
        if len(matches) > 1:
            raise InputError(
                f"The columns {listed(quoted(headings[place]) for place in matches)} mean the same. Keep one of them."
            )
        if matches:
            places[column] = matches[0]
    return places


def unused_headings(headings: Sequence[object], places: Mapping[str, int]) -> list[str]:
    return [str(heading) for place, heading in enumerate(headings) if place not in places.values()]
