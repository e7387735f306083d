"""How long reading a file takes beside pandas, and whether that grows in step with its size."""

import io
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import mic_core as mc
from benchmarks.measure import Figure, in_new_process, seconds


def _synthetic() -> bytes:
    """The NHS file's shape: 45,635 rows of 81 columns, most of them short codes."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(5, size=(45_635, 78))).assign(
        text="Synthetic", a=rng.random(45_635), b=rng.random(45_635)
    )
    return table.add_prefix("column ").to_csv(index=False).encode()


def _beside_pandas(data: bytes, name: str) -> Figure:
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        peer = seconds(lambda: pd.read_csv(io.BytesIO(data)))
    ours = seconds(lambda: mc.read_table(data))
    detail = f"pandas.read_csv {peer:.2g} s, ours {ours:.2g} s"
    return Figure(f"Reading the {name} file, beside pandas", ours / peer, "x", most=4, detail=detail)


def _refusal() -> Figure:
    data = (b"1," * 99 + b"1\n") * 1_010_000

    def refuse() -> None:
        try:
            mc.read_table(data)
        except mc.InputError:
            return
        raise AssertionError("A file over the limit was read.")

    return Figure("Refusing a CSV of 101 million cells", seconds(refuse, 3), " s", most=2)


def scaling(nhs: Path | None) -> Iterator[Figure]:
    data, which = (nhs.read_bytes(), "NHS") if nhs else (_synthetic(), "synthetic")
    yield _beside_pandas(data, which)
    yield _refusal()
    header, _, rows = data.partition(b"\n")
    times, megabytes = [], []
    with tempfile.TemporaryDirectory() as folder:
        for copies in (1, 10):
            (path := Path(folder) / "table.csv").write_bytes(header + b"\n" + rows * copies)
            elapsed, before, after = np.median(
                [in_new_process(f"mc.read_table({str(path)!r})") for _ in range(3)], axis=0
            )
            times.append(elapsed)
            megabytes.append(after - before)
    name = f"Reading ten times the {which} file"
    yield Figure(f"{name}, time", times[1] / times[0], "x", most=12, detail=f"{times[0]:.2g} s and {times[1]:.3g} s")
    detail = f"{megabytes[0]:.0f} MB and {megabytes[1]:.0f} MB on top of the imports"
    yield Figure(f"{name}, memory", megabytes[1] / megabytes[0], "x", most=12, detail=detail)
