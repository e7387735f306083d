"""Whether reading a file grows in step with its size."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Figure, in_new_process


def _synthetic() -> bytes:
    """The NHS file's shape: 45,635 rows of 81 columns, most of them short codes."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(5, size=(45_635, 78))).assign(
        text="Synthetic", a=rng.random(45_635), b=rng.random(45_635)
    )
    return table.add_prefix("column ").to_csv(index=False).encode()


def scaling(nhs: Path | None) -> Iterator[Figure]:
    header, _, rows = (nhs.read_bytes() if nhs else _synthetic()).partition(b"\n")
    times, megabytes = [], []
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            (path := Path(folder) / "table.csv").write_bytes(header + b"\n" + rows * copies)
            elapsed, before, after = np.median(
                [in_new_process(f"mc.read_table({str(path)!r})") for _ in range(3)], axis=0
            )
            times.append(elapsed)
            megabytes.append(after - before)
    name = f"Reading ten times the {'NHS' if nhs else 'synthetic'} file"
    yield Figure(f"{name}, time", times[1] / times[0], "x", most=12, detail=f"{times[0]:.2g} s and {times[1]:.3g} s")
    detail = f"{megabytes[0]:.0f} MB and {megabytes[1]:.0f} MB on top of the imports"
    yield Figure(f"{name}, memory", megabytes[1] / megabytes[0], "x", most=12, detail=detail)
