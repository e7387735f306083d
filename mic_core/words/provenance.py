"""What a reader needs to make the same report again."""

from collections.abc import Mapping
from datetime import date

import pandas as pd

from mic_core.errors import quoted
from mic_core.tables.table import Table
from mic_core.version import __version__


def provenance(files: Mapping[str, Table], seed: int | str) -> pd.DataFrame:
    rows = [("Software", f"MIC Dashboard {__version__}"), ("Date", date.today().isoformat()), ("Seed", str(seed))]
    for role, table in files.items():
        rows += [(role, quoted(table.name) + (f", sheet {quoted(table.sheet)}" if table.sheet else ""))] * bool(
            table.name
        )
        rows += [("SHA-256", table.digest)] * bool(table.digest)
        rows += [("On reading", note) for note in table.notes]
    return pd.DataFrame(rows, columns=["Item", "Value"])
