"""Tell a block with headings that was pasted into the review's cells from rows of figures."""

import pandas as pd

from mic_core.review.table import likely_roles

_LEAST_HEADINGS = 3


def block_with_headings(before: pd.DataFrame, after: pd.DataFrame, direction: str) -> pd.DataFrame | None:
    """The cells that one edit filled, if their first row holds headings. Both tables have the grid's rows as texts."""
    is_new = after != before
    rows = after.index[is_new.any(axis=1)]
    if len(rows) < 2:
        return None
    columns = after.columns[is_new.any(axis=0)]
    block = after.loc[rows[0] : rows[-1], columns[0] : columns[-1]]
    roles = likely_roles(list(block.iloc[0]), direction)
    return block if len(roles) >= _LEAST_HEADINGS else None
