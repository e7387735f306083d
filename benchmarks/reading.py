"""How long reading a file takes beside pandas, and whether that grows in step with its size."""

import io
import tempfile
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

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


def _write_xlsx(table: pd.DataFrame, path: Path, *, percentages: bool) -> None:
    """With `percentages`, the first column of fractions is shown as percentages."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        if percentages:
            fractions = table.select_dtypes(float).abs().max().between(0, 1)
            place = table.columns.get_loc(fractions.idxmax())
            sheet.set_column(place, place, None, book.add_format({"num_format": "0%"}))
        sheet.write_row(0, 0, table.columns)
        for number, row in enumerate(table.to_numpy(object, na_value=None), 1):
            sheet.write_row(number, 0, row)


def _xlsx_beside_pandas(path: Path, name: str, most: float) -> Figure:
    """In processor time and by turns, so that other work on the computer weighs on both alike."""
    times = []
    for _ in range(5):
        start = time.process_time()
        pd.read_excel(path, engine="calamine")
        between = time.process_time()
        mc.read_table(path)
        times.append((between - start, time.process_time() - between))
    peer, ours = np.median(times, axis=0)
    detail = f"pandas.read_excel with calamine {peer:.2g} s, ours {ours:.2g} s"
    return Figure(f"{name}, beside pandas", ours / peer, "x", most=most, detail=detail)


def xlsx(nhs: Path | None) -> Iterator[Figure]:
    table = pd.read_csv(nhs or io.BytesIO(_synthetic()), low_memory=False)
    which = "NHS" if nhs else "synthetic"
    for kind, percentages, most in (("xlsx", False, 1.3), ("xlsx with a column of percentages", True, 2)):
        name = f"Reading the {which} file as {kind}"
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "table.xlsx"
            _write_xlsx(table, path, percentages=percentages)
            yield _xlsx_beside_pandas(path, name, most)
            _, before, after = in_new_process(f"mc.read_table({str(path)!r})")
            yield Figure(f"{name}, memory on top of the imports", after - before, " MB", most=300)
