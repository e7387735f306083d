"""Numbers that someone types or pastes into a page. Each stands alone, with a point or a comma as its decimal mark."""

import numpy as np
import pandas as pd

from mic_core.errors import InputError, plain, quoted
from mic_core.tables.cells import read_cells


def typed_number(text: object, what: str) -> float | None:
    """None if the text is empty. `what` names the field in a message."""
    cells = read_cells(np.array(["" if pd.isna(text) else text], dtype=object))
    if cells.gap[0]:
        return None
    point, comma = cells.under["."][0], cells.under[","][0]
    if not cells.numeric[0] or cells.text[0].endswith("%"):
        raise InputError(f"{what} is {quoted(text)}, which is not a number. Enter the number alone, or leave it empty.")
    if "," in str(text) and abs(point) > abs(comma):
        raise InputError(f"{what} is {quoted(text)}, which reads two ways. Enter {plain(comma)} or {plain(point)}.")
    return float(comma if np.isnan(point) else point)


def typed_share(text: object, what: str) -> float | None:
    """68%, 0.68 and 0,68 are all 0.68. A bare 68 stays 68, for the caller's check of the range to refuse."""
    bare = str(text).strip()
    if bare.endswith(("%", "\uff05")):
        return round(required_number(bare[:-1], what) / 100, 14)
    return typed_number(bare.replace(",", ".") if isinstance(text, str) else text, what)


def required_number(text: object, what: str) -> float:
    if (number := typed_number(text, what)) is None:
        raise InputError(f"{what} is empty. Enter a number.")
    return number


def small_number(text: object, what: str) -> float:
    """A number that is never in the thousands, such as a cutoff, so that a comma can only be a decimal mark."""
    return required_number(plain(text).replace(",", "."), what)
