"""Tell a corrected file from another study that has the same columns, without keeping either file's cells."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mic_core.types import Array

_MOST_COLUMNS = 60


@dataclass(frozen=True, eq=False)
class Fingerprint:
    """A hash of each row of a table, with its id if it has one."""

    columns: list[str]
    hashes: Array

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Fingerprint":
        frame = frame.loc[:, ~frame.columns.duplicated()].iloc[:, :_MOST_COLUMNS]
        # Correcting one cell can change the type of its whole column, so numbers are hashed alike in every type.
        cells = {
            name: pd.to_numeric(column, errors="coerce").astype(float)
            if column.dtype.kind in "iufb" or column.dtype == object
            else column
            for name, column in frame.items()
        }
        return cls(list(frame.columns), pd.util.hash_pandas_object(pd.DataFrame(cells), index=False).to_numpy())

    def matches(self, frame: pd.DataFrame) -> bool:
        """Whether most rows of this table were in the first. It may have gained columns, or renamed some."""
        hashes = Fingerprint.of(frame[self.columns] if set(self.columns) <= set(frame.columns) else frame).hashes
        before, after = (pd.Series(part).value_counts() for part in (self.hashes, hashes))
        shared = np.minimum(after, before.reindex(after.index, fill_value=0)).sum()
        # Without ids, rows of a few small numbers are alike in any two studies, so nearly all of them have to match.
        return bool(shared >= (0.5 if len(after) >= 0.95 * len(hashes) else 0.9) * len(hashes))
